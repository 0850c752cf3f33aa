// With SCALEPY_FAIL_ON_FAULT=1, which `scalepy run` sets, a program that ignores a kernel's fault cannot end
// with success. It has not ignored the fault if it has asked for the name or the text of that error.
#pragma once

namespace scalepy {

// Call once the back end has started.
void watch_for_ignored_faults();

void note_error_returned(int error);
void note_error_examined(int error);

}  // namespace scalepy
