// The platform while a program is checked. All work and all waiting pass through here, so the checker hears
// of every way in which the runtime orders work.
#pragma once

#include "backends/rocm/platform.h"
#include "interface/checker.h"

namespace scalepy::rocm {

class CheckedPlatform final : public Platform {
 public:
  void synchronize() override {
    Platform::synchronize();
    checker()->all_is_done();
  }

  void prepare_for_exit() override {
    checker()->program_ends();
    Platform::prepare_for_exit();
  }

  void free(Memory kind, void *start) override {
    Platform::free(kind, start);
    checker()->all_is_done();
  }

  Stream create_stream(bool blocking, int priority) override {
    const Stream stream = Platform::create_stream(blocking, priority);
    checker()->created(stream, blocking);
    return stream;
  }

  bool is_idle(Stream stream) override {
    const bool idle = Platform::is_idle(stream);
    if (idle) checker()->stream_is_done(stream);
    return idle;
  }

  void wait(Stream stream) override {
    Platform::wait(stream);
    checker()->stream_is_done(stream);
  }

  void copy(Stream stream, Rows target, Rows source, size_t row_bytes, size_t rows) override {
    checker()->transfers(stream, {target.start, target.pitch, row_bytes, rows},
                         {source.start, source.pitch, row_bytes, rows});
    Platform::copy(stream, target, source, row_bytes, rows);
  }

  void fill(Stream stream, void *target, unsigned value, unsigned element_bytes, size_t count) override {
    checker()->transfers(stream, {target, 0, element_bytes * count, 1}, {});
    Platform::fill(stream, target, value, element_bytes, count);
  }

  void fill_rows(Stream stream, Rows target, uint8_t value, size_t row_bytes, size_t rows) override {
    checker()->transfers(stream, {target.start, target.pitch, row_bytes, rows}, {});
    Platform::fill_rows(stream, target, value, row_bytes, rows);
  }

  void launch(Stream stream, const gpu::Launch &launch) override {
    checker()->launches(stream);
    const CUresult status = attempt([&] { Platform::launch(stream, launch); });
    checker()->has_launched(status == CUDA_SUCCESS);
    scalepy::check(status);
  }

  void call_on_host(Stream stream, void (*function)(void *), void *argument) override {
    checker()->signals(stream);
    Platform::call_on_host(stream, function, argument);
  }

  void write_value(Stream stream, void *address, uint64_t value, size_t bytes) override {
    checker()->signals(stream);
    Platform::write_value(stream, address, value, bytes);
  }

  void wait_for_value(Stream stream, void *address, uint64_t value, size_t bytes,
                      CUstreamWaitValue_flags condition) override {
    checker()->signals(stream);
    Platform::wait_for_value(stream, address, value, bytes, condition);
  }

  void record(Event event, Stream stream) override {
    checker()->records(event, stream);
    Platform::record(event, stream);
  }

  void make_wait(Stream stream, Event event) override {
    checker()->awaits(stream, event);
    Platform::make_wait(stream, event);
  }

  bool is_done(Event event) override {
    const bool done = Platform::is_done(event);
    if (done) checker()->event_is_done(event);
    return done;
  }

  void wait(Event event) override {
    Platform::wait(event);
    checker()->event_is_done(event);
  }
};

}  // namespace scalepy::rocm
