// Two processes record, query and wait for one event. No record waits for its stream.
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#define CHECK(call) \
  if (const int status = call) printf("line %d: %d\n", __LINE__, status)
#define SHOW(what, call) printf("%s: %d\n", what, int(call))

int other_process;
void hand_over() { send(other_process, "", 1, 0); }
void await_turn() {
  char byte;
  if (recv(other_process, &byte, 1, 0) != 1) _exit(1);
}

__global__ void hold(volatile int *is_open) {
  while (!*is_open) {
  }
}

struct HeldStream {
  HeldStream() {
    CHECK(cudaMallocHost(&is_open, sizeof *is_open));
    *is_open = false;
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    hold<<<1, 1, 0, stream>>>(is_open);
  }
  void release() { __atomic_store_n(is_open, true, __ATOMIC_SEQ_CST); }

  int *is_open;
  cudaStream_t stream;
};

void owner() {
  cudaEvent_t event, refused;
  cudaIpcEventHandle_t handle;
  cudaStream_t idle;
  CHECK(cudaStreamCreateWithFlags(&idle, cudaStreamNonBlocking));
  CHECK(cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
  SHOW("before any record", cudaEventQuery(event));
  CHECK(cudaIpcGetEventHandle(&handle, event));
  SHOW("its own handle is refused", cudaIpcOpenEventHandle(&refused, handle) != cudaSuccess);
  HeldStream held;
  CHECK(cudaEventRecord(event, held.stream));
  SHOW("behind a kernel", cudaEventQuery(event));
  send(other_process, &handle, sizeof handle, 0);

  await_turn();
  held.release();
  CHECK(cudaEventSynchronize(event));
  hand_over();

  await_turn();
  SHOW("behind the other's kernel", cudaEventQuery(event));
  CHECK(cudaStreamWaitEvent(idle, event));
  SHOW("a stream that waits for it", cudaStreamQuery(idle));
  hand_over();
  CHECK(cudaStreamSynchronize(idle));
  SHOW("after that stream", cudaEventQuery(event));
  hand_over();
  int status;
  wait(&status);
  SHOW("child", status);
  CHECK(cudaEventDestroy(event));
}

void guest() {
  cudaEvent_t event;
  cudaIpcEventHandle_t handle;
  cudaStream_t waiting;
  recv(other_process, &handle, sizeof handle, 0);
  CHECK(cudaIpcOpenEventHandle(&event, handle));
  SHOW("seen by the other process", cudaEventQuery(event));
  CHECK(cudaStreamCreateWithFlags(&waiting, cudaStreamNonBlocking));
  CHECK(cudaStreamWaitEvent(waiting, event));
  SHOW("its stream", cudaStreamQuery(waiting));
  hand_over();

  await_turn();
  SHOW("after the kernel", cudaEventQuery(event));
  CHECK(cudaStreamSynchronize(waiting));
  HeldStream held;
  CHECK(cudaEventRecord(event, held.stream));
  hand_over();

  await_turn();
  held.release();
  await_turn();
  CHECK(cudaEventDestroy(event));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  int sockets[2];
  socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets);
  const bool is_child = fork() == 0;
  close(sockets[is_child]);
  other_process = sockets[!is_child];
  is_child ? guest() : owner();
}
