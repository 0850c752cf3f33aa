// In a file of its own, so that the calls to it are still there when the compiler looks for them.
#include "ptx/routine.h"

__attribute__((always_inline)) const __attribute__((address_space(4))) scalepy::ExtraLaunchInfo &
scalepy::extra_launch_info() {
  return reinterpret_cast<const __attribute__((address_space(4))) ExtraLaunchInfo *>(&launch_info())[-1];
}
