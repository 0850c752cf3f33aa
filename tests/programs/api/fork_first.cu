// Until its first CUDA call, a program may fork and change its environment.
#include <sys/wait.h>
#include <unistd.h>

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

int main() {
  usleep(300000);
  for (const auto action : {use_gpu, hide_gpu}) {
    int status;
    if (fork() == 0) return action(), 0;
    EXPECT(wait(&status) > 0 && status == 0);
  }
  use_gpu();
  puts("done");
}
