// Events that other processes can record and wait for. Not every platform has ones that order work.
#pragma once

#include "portable/contexts.h"

namespace scalepy::portable {

class EventBoard;

class SharedEvent {
 public:
  SharedEvent();
  explicit SharedEvent(CUipcEventHandle of_another_process);
  SharedEvent(const SharedEvent &) = delete;
  ~SharedEvent();

  CUipcEventHandle handle() const;
  void record(Stream &stream);

  // Gives a test of whether the record that is now the latest, in whichever process, has completed.
  std::function<bool()> latest_record() const;

 private:
  std::shared_ptr<EventBoard> board_;
  uint32_t index_;
};

}  // namespace scalepy::portable
