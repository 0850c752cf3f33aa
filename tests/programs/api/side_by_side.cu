// flags: -lcuda
// Work that NVIDIA runs side by side may wait for each other, and calls that NVIDIA returns from at once do
// so.
#include <atomic>
#include <chrono>
#include <thread>

#include "check.h"

// Only a failing check waits this long.
template <class Condition> bool comes_true(Condition condition) {
  for (int tries = 0; tries < 20000 && !condition(); tries++)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return condition();
}

volatile int *flags;  // one to wait for, and one to say that it came

__global__ void await(volatile int *flags) {
  while (!flags[0]) continue;
  flags[1] = flags[0];
}
__global__ void release(volatile int *flags) {
  if (!flags[0]) flags[0] = 1;
}

template <class Queue> bool they_meet(Queue queue) {
  flags[0] = flags[1] = 0;
  queue();
  if (!comes_true([] { return flags[1] != 0; })) flags[0] = -1;
  OK(cudaDeviceSynchronize());
  return flags[1] == 1;
}

void many_streams() {
  cudaStream_t streams[20];
  for (auto &stream : streams) OK(cudaStreamCreate(&stream));
  for (int other = 1; other < 20; other++) {
    EXPECT(they_meet([&] {
      await<<<1, 1, 0, streams[0]>>>(flags);
      release<<<1, 1, 0, streams[other]>>>(flags);
    }));
  }
  for (auto &stream : streams) OK(cudaStreamDestroy(stream));
}

void streams_of_threads() {
  EXPECT(they_meet([] {
    await<<<1, 1, 0, cudaStreamPerThread>>>(flags);
    std::thread([] { release<<<1, 1, 0, cudaStreamPerThread>>>(flags); }).join();
  }));
}

void branches_of_a_graph() {
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  int *digits = upload({0});
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreate(&second));
  OK(cudaEventCreate(&event));
  const auto follow = [&](cudaStream_t later, cudaStream_t earlier) {
    OK(cudaEventRecord(event, earlier));
    OK(cudaStreamWaitEvent(later, event));
  };
  OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, first>>>(digits, 1);
  follow(second, first);
  await<<<1, 1, 0, first>>>(flags);
  append<<<1, 1, 0, second>>>(digits, 2);
  release<<<1, 1, 0, second>>>(flags);
  append<<<1, 1, 0, second>>>(digits, 3);
  follow(first, second);
  append<<<1, 1, 0, first>>>(digits, 4);
  OK(cudaStreamEndCapture(first, &graph));
  OK(cudaGraphInstantiate(&executable, graph, 0));
  for (int launches = 0; launches < 2; launches++)
    EXPECT(they_meet([&] { OK(cudaGraphLaunch(executable, first)); }));
  EXPECT(fetch(digits, 1) == Ints{12341234});
}

std::atomic<bool> may_go, gave_up;

// `queue` gets a stream that stands still until it has returned, and a number to append digits to.
template <class Queue> int digits_after_hold(Queue queue) {
  cudaStream_t stream;
  int *digits = upload({0});
  may_go = false;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaLaunchHostFunc(
      stream, [](void *) { gave_up = !comes_true([] { return may_go.load(); }); }, nullptr));
  append<<<1, 1, 0, stream>>>(digits, 1);
  queue(stream, digits);
  OK(cudaStreamDestroy(stream));
  may_go = true;
  const int result = fetch(digits, 1)[0];
  return gave_up ? -1 : result;
}

void calls_that_do_not_wait() {
  EXPECT(digits_after_hold([](cudaStream_t, int *) {}) == 1);
  EXPECT(12 == digits_after_hold([](cudaStream_t stream, int *digits) {
           int least, greatest, priority;
           cudaStreamAttrValue value;
           OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
           value.priority = greatest;
           OK(cudaStreamSetAttribute(stream, cudaStreamAttributePriority, &value));
           OK(cudaStreamGetPriority(stream, &priority));
           EXPECT(priority == greatest);
           append<<<1, 1, 0, stream>>>(digits, 2);
         }));
  EXPECT(12 == digits_after_hold([](cudaStream_t, int *digits) {
           CUcontext context;
           cudaEvent_t event;
           cudaStream_t later;
           OK(cuCtxGetCurrent(&context));
           OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
           OK(cuCtxRecordEvent(context, event));
           FAILS(cudaEventQuery(event), cudaErrorNotReady);
           OK(cuCtxWaitEvent(context, event));
           OK(cudaEventDestroy(event));
           OK(cudaStreamCreateWithFlags(&later, cudaStreamNonBlocking));
           append<<<1, 1, 0, later>>>(digits, 2);
           OK(cudaStreamDestroy(later));
         }));
  EXPECT(1 == digits_after_hold([](cudaStream_t, int *) {
           int *elsewhere, value = 3;
           OK(cudaMalloc(&elsewhere, sizeof value));
           OK(cudaMemcpy(elsewhere, &value, sizeof value, cudaMemcpyHostToDevice));
           append<<<1, 1>>>(elsewhere, 4);
           OK(cudaMemcpy(&value, elsewhere, sizeof value, cudaMemcpyDeviceToHost));
           EXPECT(value == 34);
         }));
  EXPECT(52 == digits_after_hold([](cudaStream_t stream, int *digits) {
           int five = 5;
           OK(cudaMemcpyAsync(digits, &five, sizeof five, cudaMemcpyHostToDevice, stream));
           five = 0;
           append<<<1, 1, 0, stream>>>(digits, 2);
         }));
  // A first use may load code or map memory, and so wait.
  static int *pinned, *pooled, *plain = upload({0});
  static cudaMemPool_t pool;
  const cudaMemPoolProps kind = {
      cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeDevice, 0}};
  OK(cudaMemPoolCreate(&pool, &kind));
  OK(cudaMallocFromPoolAsync(&pooled, 100, pool, nullptr));
  OK(cudaFreeAsync(pooled, nullptr));
  OK(cudaMallocHost(&pinned, 4 * sizeof(int)));
  OK(cudaMemset(pinned, 0xff, 4 * sizeof(int)));
  OK(cudaMemset2D(pinned, 2 * sizeof(int), 0, sizeof(int), 2));
  OK(cudaDeviceSynchronize());
  EXPECT(Ints(pinned, pinned + 4) == Ints{0, -1, 0, -1});
  EXPECT(1 == digits_after_hold([](cudaStream_t stream, int *) {
           OK(cudaMemsetAsync(pinned + 1, 0, sizeof(int), stream));
           EXPECT(pinned[1] == -1);
           OK(cudaFreeAsync(plain, stream));
           OK(cudaMallocFromPoolAsync(&pooled, 100, pool, stream));
           OK(cudaFreeAsync(pooled, stream));
           OK(cudaMemPoolDestroy(pool));
           may_go = true;  // With frees pending, NVIDIA's cudaStreamDestroy waits.
         }));
  EXPECT(pinned[1] == 0);
  static std::atomic<bool> object_ended;
  EXPECT(
      12 == digits_after_hold([](cudaStream_t stream, int *digits) {
        cudaGraph_t graph;
        cudaGraphExec_t executable;
        cudaUserObject_t object;
        OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        append<<<1, 1, 0, stream>>>(digits, 2);
        OK(cudaStreamEndCapture(stream, &graph));
        OK(cudaUserObjectCreate(
            &object, &object_ended, [](void *) { object_ended = true; }, 1, cudaUserObjectNoDestructorSync));
        OK(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
        OK(cudaGraphInstantiate(&executable, graph, 0));
        OK(cudaGraphLaunch(executable, stream));
        OK(cudaGraphDestroy(graph));
        OK(cudaGraphExecDestroy(executable));
        EXPECT(!object_ended);
      }));
  EXPECT(comes_true([] { return object_ended.load(); }));
}

// A fill of device memory returns early, unless the memory or the context is marked.
void synchronous_memory() {
  const auto fill_waits = [](int *memory) {
    static std::atomic<bool> ended;
    ended = false;
    OK(cudaLaunchHostFunc(
        nullptr, [](void *) { std::this_thread::sleep_for(std::chrono::milliseconds(50)), ended = true; },
        nullptr));
    OK(cudaMemset(memory, 0, sizeof(int)));
    return ended.load();
  };
  const unsigned yes = 1;
  int *marked = upload({1});
  OK(cuPointerSetAttribute(&yes, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, address(marked)));
  EXPECT(fill_waits(marked));
  OK(cuCtxSetFlags(CU_CTX_SYNC_MEMOPS));
  EXPECT(fill_waits(upload({1})));
  OK(cuCtxSetFlags(0));
}

// The wait ends when the difference from the value, as a signed number, is not negative.
template <class Word> void cyclic_wait(bool on_device, Word before, Word value, Word after) {
  cudaStream_t waiter, writer;
  Word *word;
  OK(on_device ? cudaMalloc(&word, sizeof *word) : cudaMallocHost(&word, sizeof *word));
  OK(cudaMemcpy(word, &before, sizeof before, cudaMemcpyDefault));
  OK(cudaDeviceSynchronize());
  OK(cudaStreamCreate(&waiter));
  OK(cudaStreamCreate(&writer));
  constexpr bool is_wide = sizeof(Word) == 8;
  OK(is_wide ? cuStreamWaitValue64(waiter, address(word), value, CU_STREAM_WAIT_VALUE_GEQ)
             : cuStreamWaitValue32(waiter, address(word), value, CU_STREAM_WAIT_VALUE_GEQ));
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  FAILS(cudaStreamQuery(waiter), cudaErrorNotReady);
  OK(is_wide ? cuStreamWriteValue64(writer, address(word), after, 0)
             : cuStreamWriteValue32(writer, address(word), after, 0));
  EXPECT(comes_true([&] { return cudaStreamQuery(waiter) == cudaSuccess; }));
  OK(cudaStreamDestroy(waiter));
  OK(cudaStreamDestroy(writer));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  OK(cudaMallocHost(&flags, 2 * sizeof(int)));
  // Loading a kernel may wait for those that are running.
  release<<<1, 1>>>(flags);
  await<<<1, 1>>>(flags);
  append<<<1, 1>>>(upload({0}), 0);
  OK(cudaDeviceSynchronize());
  many_streams(), streams_of_threads(), branches_of_a_graph(), calls_that_do_not_wait(), synchronous_memory();
  for (const bool on_device : {false, true}) {
    cyclic_wait<cuuint32_t>(on_device, -16, 5, 5);
    cyclic_wait<cuuint32_t>(on_device, -16, -8, 3);
    cyclic_wait<cuuint32_t>(on_device, 0x7ffffff0, 0x7ffffff8, 0x80000002);
    cyclic_wait<cuuint64_t>(on_device, -16, -8, 3);
  }
  // A program may end while a stream waits, and what comes after the wait never happens.
  flags[0] = 0;
  OK(cuStreamWaitValue32(nullptr, address(const_cast<int *>(flags)), 1, CU_STREAM_WAIT_VALUE_GEQ));
  OK(cudaLaunchHostFunc(nullptr, [](void *) { puts("went on"); }, nullptr));
  puts("done");
}
