#include "os/shared_pages.h"

#include <sys/shm.h>

namespace scalepy::os {

// Linux lets a removed segment be attached until its last user has gone.
SharedPages::SharedPages(size_t bytes) : number_(shmget(IPC_PRIVATE, bytes, 0600)) {
  attach(bytes);
  shmctl(number_, IPC_RMID, nullptr);
}

SharedPages::SharedPages(int number, size_t bytes) : number_(number) { attach(bytes); }

SharedPages::~SharedPages() {
  if (start_) shmdt(start_);
}

void SharedPages::attach(size_t bytes) {
  shmid_ds segment;
  if (shmctl(number_, IPC_STAT, &segment) != 0 || segment.shm_segsz != bytes) return;
  if (void *const start = shmat(number_, nullptr, 0); start != reinterpret_cast<void *>(-1)) start_ = start;
}

}  // namespace scalepy::os
