// Each line that ends with a number must be counted that often, in two runs.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>
#include <string>

int in_gccs_object(int number);
__global__ void nothing() {}

static int checked(int number) {
  if (number == 3)                      // 10
    throw std::runtime_error("three");  // 2
  return in_gccs_object(number);        // 8
}

static void leave(int status) {
  std::exit(status);  // 2
}

int main(int count, char **) {
  std::string text = "needs a destructor";  // 2
  int sum = 0;
  for (int number = 0; number < 5; number++) {  // 12
    try {
      sum += checked(number);  // 10
      sum++;                   // 8
    } catch (const std::exception &) {
      sum += 100;  // 2
    }
  }
  if (count > 1) {
    nothing<<<1, 1>>>();  // 0
  }
  if (fork() == 0) {
    execlp("true", "true", nullptr);  // 2
  }
  wait(nullptr);     // 2
  leave(sum - 111);  // 2
  return 1;          // 0
}
