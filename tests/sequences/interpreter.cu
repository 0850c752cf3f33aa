// Makes random but race-free sequences of runtime calls, and prints their statuses and the bytes that they
// leave.
//
// interpreter FIRST COUNT [calls] runs those seeds. Each gives a line: its digest, or every call with its
// result.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

using Byte = unsigned char;

__global__ void scramble(Byte *bytes, unsigned count, unsigned key) {
  for (unsigned index = threadIdx.x; index < count; index += blockDim.x)
    bytes[index] = bytes[index] * 5 + key + index;
}

unsigned digest_of(const void *data, size_t size) {
  unsigned digest = 2166136261;
  for (size_t index = 0; index < size; index++)
    digest = (digest ^ static_cast<const Byte *>(data)[index]) * 16777619;
  return digest;
}

#define CALL(function, ...) note(#function, cuda##function(__VA_ARGS__))

class Sequence {
 public:
  // One that is not alone runs beside others, so it neither captures nor resets.
  Sequence(uint64_t seed, bool is_alone) : state_(seed), is_alone_(is_alone) {}

  std::string run(int steps) {
    while (steps-- > 0) step();
    tidy_up();
    return log_;
  }

 private:
  enum class Kind { device, pinned, pooled };
  struct Buffer {
    Byte *data;
    size_t size;
    Kind kind;
    cudaStream_t user;  // the last stream to be given work on it
  };

  // Compilers differ in the order of a call's arguments, so no expression draws twice.
  size_t below(size_t limit) {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (bits ^ bits >> 31) % limit;
  }

  template <class T> T &any(std::vector<T> &all) { return all[below(all.size())]; }

  template <class T> T take_any(std::vector<T> &all) {
    std::swap(any(all), all.back());
    const T taken = all.back();
    all.pop_back();
    return taken;
  }

  bool note(const char *name, unsigned result) {
    log_ += std::string(" ") + name + "=" + std::to_string(result);
    return result == 0;
  }

  cudaStream_t any_stream() {
    const size_t choice = below(streams_.size() + 2);
    return choice == 0 ? nullptr : choice == 1 ? cudaStreamPerThread : streams_[choice - 2];
  }

  static bool is_blocking(cudaStream_t stream) {
    unsigned flags;
    return cudaStreamGetFlags(stream, &flags) == cudaSuccess && flags == cudaStreamDefault;
  }

  void follow(cudaStream_t later, cudaStream_t earlier) {
    cudaEvent_t event;
    CALL(EventCreateWithFlags, &event, cudaEventDisableTiming);
    CALL(EventRecord, event, earlier);
    CALL(StreamWaitEvent, later, event);
    CALL(EventDestroy, event);
  }

  // Orders a stream after a buffer's last user, in one of the ways that CUDA offers.
  Buffer &claim(Buffer &buffer, cudaStream_t stream) {
    const cudaStream_t earlier = buffer.user;
    buffer.user = stream;
    if (earlier == stream) return buffer;
    if ((!earlier || !stream) && is_blocking(earlier ?: stream))
      scramble<<<1, 1, 0, stream>>>(buffer.data, 1,
                                    1);  // the legacy stream's order holds only between real work
    else
      below(3) ? follow(stream, earlier) : void(CALL(StreamSynchronize, earlier));
    return buffer;
  }

  // For when streams are about to go out of reach.
  void hand_over(cudaStream_t from) {
    for (Buffer &buffer : buffers_) {
      if (buffer.user == from) claim(buffer, nullptr);
    }
  }

  std::vector<Byte> pattern(size_t size) {
    std::vector<Byte> bytes(size);
    unsigned value = below(1 << 30);
    for (Byte &byte : bytes) byte = (value = value * 1664525 + 1013904223) >> 24;
    return bytes;
  }

  void allocate() {
    const size_t most = below(60) == 0 ? 3500000 : below(2) ? 5000 : 70;
    Buffer buffer = {nullptr, 1 + below(most), Kind(below(4) % 3), any_stream()};
    switch (buffer.kind) {
      case Kind::device: CALL(Malloc, &buffer.data, buffer.size); break;
      case Kind::pinned: CALL(MallocHost, &buffer.data, buffer.size); break;
      case Kind::pooled: CALL(MallocAsync, &buffer.data, buffer.size, buffer.user); break;
    }
    buffers_.push_back(buffer);
    upload(buffer.data, buffer.size, buffer.user);
  }

  // Pageable memory may be read at any time until the copy ends, so it lasts as long as the sequence.
  void upload(Byte *target, size_t size, cudaStream_t stream) {
    const Byte *source = sources_.emplace_back(pattern(size)).data();
    stream ? CALL(MemcpyAsync, target, source, size, cudaMemcpyDefault, stream)
           : CALL(Memcpy, target, source, size, cudaMemcpyDefault);
  }

  void download(const Byte *source, size_t size, cudaStream_t stream) {
    std::vector<Byte> bytes(size + 2, 0xee);
    stream ? CALL(MemcpyAsync, &bytes[1], source, size, cudaMemcpyDefault, stream) &&
                 CALL(StreamSynchronize, stream)
           : CALL(Memcpy, &bytes[1], source, size, cudaMemcpyDefault);
    note("bytes", digest_of(bytes.data(), bytes.size()));
  }

  void release(Buffer buffer) {
    if (buffer.kind == Kind::pooled) {
      const cudaStream_t stream = any_stream();
      return void(CALL(FreeAsync, claim(buffer, stream).data, stream));
    }
    buffer.kind == Kind::pinned ? CALL(FreeHost, buffer.data) : CALL(Free, buffer.data);
  }

  struct Range {
    Byte *start;
    size_t size;
  };

  Range part_of(const Buffer &buffer, size_t most) {
    const size_t offset = below(2) ? below(buffer.size) : 0;
    return {buffer.data + offset, 1 + below(std::min(most, buffer.size - offset))};
  }

  // Work that a capture can hold, on a buffer that the stream has claimed.
  void change(const Buffer &buffer, cudaStream_t stream) {
    const auto [start, size] = part_of(buffer, 600);
    const int value = below(256);
    const size_t width = 1 + below(std::min<size_t>(size, 20)), pitch = width + below(4), half = size / 2;
    switch (below(5)) {
      case 0: CALL(MemsetAsync, start, value, size, stream); break;
      case 1: CALL(Memset2DAsync, start, pitch, value, width, size / pitch, stream); break;
      case 2: CALL(MemcpyAsync, start, start + half, half, cudaMemcpyDefault, stream); break;
      case 3:
        if (buffer.kind == Kind::pinned && value % 2) {
          CALL(LaunchHostFunc, stream, [](void *byte) { *static_cast<Byte *>(byte) ^= 0x5a; }, start);
          break;
        }
        [[fallthrough]];
      default: scramble<<<1, 1 + value % 70, 0, stream>>>(start, size, value); CALL(GetLastError);
    }
  }

  void copy_between_buffers(cudaStream_t stream) {
    const Buffer &target = claim(any(buffers_), stream), &source = claim(any(buffers_), stream);
    if (&target == &source) return;
    const Range to = part_of(target, 9000), from = part_of(source, 9000);
    const size_t size = std::min(to.size, from.size), width = 1 + below(std::min<size_t>(size, 40));
    if (below(3) == 0)
      CALL(Memcpy2DAsync, to.start, width + 1, from.start, width + 3, width,
           std::min<size_t>(size / (width + 3), 9), cudaMemcpyDefault, stream);
    else if (stream)
      CALL(MemcpyAsync, to.start, from.start, size, cudaMemcpyDefault, stream);
    else
      CALL(Memcpy, to.start, from.start, size, cudaMemcpyDefault);
  }

  void use_streams() {
    if (streams_.size() < 2 || below(2)) {
      const unsigned flags = below(2);
      CALL(StreamCreateWithPriority, &streams_.emplace_back(), flags, -int(below(2)));
    } else {
      const cudaStream_t stream = take_any(streams_);
      hand_over(stream);
      CALL(StreamDestroy, stream);
    }
  }

  void use_events() {
    if (events_.empty() || below(4) == 0) {
      CALL(EventCreateWithFlags, &events_.emplace_back(), below(4));
    }
    const cudaEvent_t event = any(events_), other = any(events_);
    const cudaStream_t stream = any_stream();
    float milliseconds;
    switch (below(6)) {
      case 0: CALL(StreamWaitEvent, stream, event); break;
      case 1: CALL(EventDestroy, take_any(events_)); break;
      case 2:
        CALL(EventSynchronize, event), CALL(EventSynchronize, other), CALL(EventQuery, event);
        CALL(EventElapsedTime, &milliseconds, event, other);
        break;
      default: CALL(EventRecord, event, stream);
    }
  }

  void make_mistake(const Buffer &buffer, cudaStream_t stream) {
    void *pointer;
    cudaGraph_t graph;
    cudaStream_t new_stream;
    std::vector<Byte> room(64);
    switch (below(12)) {
      case 0: CALL(Free, room.data()); break;
      case 1: CALL(FreeHost, room.data()); break;
      case 2: CALL(Malloc, &pointer, size_t(1) << 50); break;
      case 3: CALL(Malloc, &pointer, 0), CALL(Free, pointer); break;
      case 4: CALL(MemcpyAsync, buffer.data, nullptr, 1, cudaMemcpyHostToDevice, stream); break;
      case 5: CALL(MemcpyAsync, buffer.data, room.data(), 1, cudaMemcpyKind(9), stream); break;
      case 6: CALL(Memcpy2DAsync, buffer.data, 1, room.data(), 8, 4, 2, cudaMemcpyDefault, stream); break;
      case 7: scramble<<<0, 1, 0, stream>>>(buffer.data, 0, 0); break;
      case 8: scramble<<<1, 1025, 0, stream>>>(buffer.data, 0, 0); break;
      case 9: CALL(StreamEndCapture, stream, &graph); break;
      case 10: CALL(StreamCreateWithFlags, &new_stream, 6); break;
      case 11:
        if (buffer.kind == Kind::device) CALL(MemsetAsync, buffer.data, 0, size_t(1) << 40, stream);
    }
    below(2) ? CALL(GetLastError) : CALL(PeekAtLastError);
  }

  // Whether each of these spoils a capture depends on its mode and its stream.
  void disturb_capture(cudaStream_t stream) {
    void *pointer;
    cudaStreamCaptureStatus status;
    cudaEvent_t event;
    switch (below(11)) {
      case 0: CALL(StreamSynchronize, stream); break;
      case 1: CALL(StreamQuery, stream); break;
      case 2: CALL(DeviceSynchronize); break;
      case 3:
        if (CALL(Malloc, &pointer, 100)) unused_.push_back(pointer);
        break;
      case 4: CALL(StreamIsCapturing, nullptr, &status); break;
      case 5: CALL(StreamBeginCapture, stream, cudaStreamCaptureModeRelaxed); break;
      case 6: CALL(StreamSynchronize, cudaStreamPerThread); break;
      case 7: CALL(EventCreate, &event), CALL(EventSynchronize, event), CALL(EventDestroy, event); break;
      case 8: CALL(EventCreate, &event), CALL(EventQuery, event), CALL(EventDestroy, event); break;
      case 9: CALL(Memcpy, &pointer, &event, 0, cudaMemcpyDefault); break;
      case 10:
        CALL(EventCreate, &event), CALL(EventRecord, event, stream), CALL(EventQuery, event);
        CALL(EventDestroy, event);
    }
    CALL(StreamIsCapturing, stream, &status);
    note("status", status);
  }

  void capture() {
    const cudaStream_t stream = any(streams_), side = any(streams_), launcher = any_stream();
    Buffer &first = any(buffers_), &second = any(buffers_);
    const bool forks = side != stream && &first != &second;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CALL(StreamBeginCapture, stream, cudaStreamCaptureMode(below(3)));
    change(first, stream);
    if (forks) follow(side, stream);
    for (size_t count = below(4); count > 0; count--) {
      change(first, stream);
      if (forks) change(second, side);
    }
    if (forks) follow(stream, side);
    if (below(4) == 0) disturb_capture(stream);
    change(second, stream);
    if (!CALL(StreamEndCapture, stream, &graph)) return;
    CALL(GraphInstantiate, &executable, graph, 0);
    CALL(GraphDestroy, graph);
    claim(first, launcher), claim(second, launcher);
    for (size_t count = 1 + below(2); count > 0; count--) CALL(GraphLaunch, executable, launcher);
    CALL(GraphExecDestroy, executable);
  }

  // The default stream of one thread is not another's.
  void move_to_another_thread() {
    hand_over(cudaStreamPerThread);
    std::thread([this] {
      for (size_t count = below(4); count > 0; count--) step();
      hand_over(cudaStreamPerThread);
    }).join();
  }

  void run_threads_side_by_side() {
    std::vector<std::string> logs(2 + below(3));
    std::vector<std::thread> threads;
    for (std::string &log : logs)
      threads.emplace_back([&log, seed = below(1 << 30)] { log = Sequence(seed, false).run(6); });
    for (std::thread &thread : threads) thread.join();
    for (const std::string &log : logs) log_ += " {" + log + " }";
  }

  // A reset does not free what came from a pool.
  void reset() {
    for (const Buffer &buffer : buffers_) {
      if (buffer.kind == Kind::pooled) release(buffer);
    }
    CALL(DeviceSynchronize), CALL(DeviceReset);
    buffers_.clear(), streams_.clear(), events_.clear(), unused_.clear();
  }

  void step() {
    if (buffers_.empty()) return allocate();
    const size_t choice = below(1000);
    const cudaStream_t stream = any_stream();
    Buffer &buffer = any(buffers_);
    const auto [start, size] = part_of(buffer, SIZE_MAX);
    if (choice < 120) return allocate();
    if (choice < 170) return release(take_any(buffers_));
    if (choice < 260) return claim(buffer, stream), upload(start, size, stream);
    if (choice < 340) return claim(buffer, stream), download(start, size, stream);
    if (choice < 520) return change(claim(buffer, stream), stream);
    if (choice < 620) return copy_between_buffers(stream);
    if (choice < 720) return use_streams();
    if (choice < 820) return use_events();
    if (choice < 870) return make_mistake(buffer, stream);
    if (choice < 890)
      return void(CALL(StreamSynchronize, stream) && (!is_alone_ || CALL(StreamQuery, stream)));
    if (choice < 900) return void(CALL(DeviceSynchronize));
    if (!is_alone_) return;
    if (choice < 960) return streams_.empty() ? use_streams() : capture();
    if (choice < 989) return move_to_another_thread();
    if (choice < 999) return run_threads_side_by_side();
    reset();
  }

  void tidy_up() {
    for (Buffer &buffer : buffers_) {
      download(claim(buffer, nullptr).data, buffer.size, nullptr);
      release(buffer);
    }
    for (void *pointer : unused_) CALL(Free, pointer);
    for (const cudaEvent_t event : events_) CALL(EventDestroy, event);
    for (const cudaStream_t stream : streams_) CALL(StreamDestroy, stream);
    CALL(DeviceSynchronize), CALL(GetLastError);
  }

  uint64_t state_;
  const bool is_alone_;
  std::string log_;
  std::vector<Buffer> buffers_;
  std::vector<cudaStream_t> streams_;
  std::vector<cudaEvent_t> events_;
  std::vector<void *> unused_;
  std::vector<std::vector<Byte>> sources_;
};

int main(int count, char **arguments) {
  if (count < 3) return fprintf(stderr, "usage: %s FIRST COUNT [calls]\n", arguments[0]), 2;
  const long first = atol(arguments[1]), end = first + atol(arguments[2]);
  for (long seed = first; seed < end; seed++) {
    const std::string log = Sequence(seed * 0x2545f4914f6cdd1dull, true).run(30);
    count > 3 ? printf("%ld%s\n", seed, log.c_str()) : printf("%08x\n", digest_of(log.data(), log.size()));
    fflush(stdout);
  }
}
