// The indices of a thread whose block is one row of a work-group. index_by_rows.py calls these.
#include "ptx/routine.h"

namespace {

// A number is counted along x, then y, then z, which has no end.
PTX_INLINE u32 coordinate(u32 number, const unsigned (&sizes)[3], u32 axis) {
  if (axis == 0) return number % sizes[0];
  return axis == 1 ? number / sizes[0] % sizes[1] : number / sizes[0] / sizes[1];
}

}  // namespace

SPIRV_ROUTINE(u64, thread_index_by_rows)(u32 axis) {
  return coordinate(primitive::thread_index(0), scalepy::launch_info().block, axis);
}

// Either there is one work-group, with the whole grid, or each has one row.
SPIRV_ROUTINE(u64, block_index_by_rows)(u32 axis) {
  const u32 by_row = coordinate(primitive::block_in_group(), scalepy::launch_info().grid, axis);
  return primitive::block_index(axis) + by_row;
}
