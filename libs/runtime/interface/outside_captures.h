// While one exists, the thread's calls do not count against a capture that some thread has begun.
#pragma once

#include "interface/driver.h"

namespace scalepy {

class OutsideCaptures {
 public:
  explicit OutsideCaptures(const Driver &driver) : driver_(driver) {
    driver_.ThreadExchangeStreamCaptureMode(&mode_);
  }
  ~OutsideCaptures() { driver_.ThreadExchangeStreamCaptureMode(&mode_); }

 private:
  const Driver &driver_;
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

}  // namespace scalepy
