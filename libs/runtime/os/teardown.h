// Lets a process end though a library's exit handler waits for work that never ends.
#pragma once

namespace scalepy::os {

// For an exit handler. From now on, when the exit stays in the library that holds this function, it goes on
// with the next handler, so the program's own still run.
void abandon_teardown_of(const void *function);

}  // namespace scalepy::os
