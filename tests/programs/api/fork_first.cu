// Until its first CUDA call, a program may fork and change its environment. After it, a child gets errors.
#include <sys/wait.h>
#include <unistd.h>

#include <string>

#include "check.h"

void use_gpu() {
  int *value = upload({4});
  append<<<1, 1>>>(value, 2);
  EXPECT(fetch(value, 1) == Ints{42});
}

void hide_gpu() {
  int count;
  setenv("CUDA_VISIBLE_DEVICES", "-1", 1);
  FAILS(cudaGetDeviceCount(&count), cudaErrorNoDevice);
}

void find_it_refused() {
  int *value;
  int number;
  alarm(60);
  OK(cudaGetDeviceCount(&number));
  FAILS(cudaGetDevice(&number), cudaErrorInitializationError);
  FAILS(cudaMalloc(&value, 4), cudaErrorInitializationError);
  append<<<1, 1>>>(nullptr, 1);
  FAILS(cudaGetLastError(), cudaErrorInitializationError);
  FAILS(cudaDeviceSynchronize(), cudaErrorInitializationError);
}

std::vector<std::string> variables() {
  std::vector<std::string> found;
  for (char **variable = environ; *variable; ++variable) found.push_back(*variable);
  return found;
}

int main() {
  const auto before = variables();
  usleep(300000);
  for (const auto action : {use_gpu, hide_gpu}) {
    int status;
    if (fork() == 0) return action(), 0;
    EXPECT(wait(&status) > 0 && status == 0);
  }
  use_gpu();
  EXPECT(variables() == before);
  int status;
  fflush(stdout);
  if (fork() == 0) return find_it_refused(), 0;
  EXPECT(wait(&status) > 0 && status == 0);
  use_gpu();
  puts("done");
}
