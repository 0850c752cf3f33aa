// PTX's special registers, but for those that tell of the hardware.
#include "ptx/routine.h"

using scalepy::launch_info;

namespace {

// CUDA's limits on a launch. They let the optimiser do index arithmetic in narrower types.
PTX_INLINE u32 between(u32 value, u32 lowest, u32 highest) {
  __builtin_assume(value >= lowest && value <= highest);
  return value;
}

}  // namespace

PTX_ROUTINE(u32, tid_x)() { return thread_index(0); }
PTX_ROUTINE(u32, tid_y)() { return thread_index(1); }
PTX_ROUTINE(u32, tid_z)() { return thread_index(2); }
PTX_ROUTINE(u32, ntid_x)() { return between(launch_info().block[0], 1, 1024); }
PTX_ROUTINE(u32, ntid_y)() { return between(launch_info().block[1], 1, 1024); }
PTX_ROUTINE(u32, ntid_z)() { return between(launch_info().block[2], 1, 64); }
PTX_ROUTINE(u32, ctaid_x)() { return between(block_index(0) + launch_info().first_block_x, 0, 0x7ffffffe); }
PTX_ROUTINE(u32, ctaid_y)() { return between(block_index(1), 0, 0xfffe); }
PTX_ROUTINE(u32, ctaid_z)() { return between(block_index(2), 0, 0xfffe); }
PTX_ROUTINE(u32, nctaid_x)() { return between(launch_info().grid[0], 1, 0x7fffffff); }
PTX_ROUTINE(u32, nctaid_y)() { return between(launch_info().grid[1], 1, 0xffff); }
PTX_ROUTINE(u32, nctaid_z)() { return between(launch_info().grid[2], 1, 0xffff); }

PTX_ROUTINE(u32, laneid)() { return warp_lane(); }
PTX_ROUTINE(u32, lanemask_eq)() { return 1u << warp_lane(); }
PTX_ROUTINE(u32, lanemask_lt)() { return ~(~0u << warp_lane()); }
PTX_ROUTINE(u32, lanemask_le)() { return ~(~1u << warp_lane()); }
PTX_ROUTINE(u32, lanemask_ge)() { return ~0u << warp_lane(); }
PTX_ROUTINE(u32, lanemask_gt)() { return ~1u << warp_lane(); }

PTX_ROUTINE(u32, warpid)() {
  u32 row = __scalepy_ptx_tid_z() * __scalepy_ptx_ntid_y() + __scalepy_ptx_tid_y();
  return (row * __scalepy_ptx_ntid_x() + __scalepy_ptx_tid_x()) / kWarpSize;
}

PTX_ROUTINE(u32, dynamic_smem_size)() { return launch_info().dynamic_shared_bytes; }
PTX_ROUTINE(u32, envreg1)() { return u32(launch_info().grid_workspace >> 32); }
PTX_ROUTINE(u32, envreg2)() { return u32(launch_info().grid_workspace); }

extern "C" u64 __scalepy_ptx_clock64(), __scalepy_ptx_globaltimer();
PTX_ROUTINE(u32, clock)() { return u32(__scalepy_ptx_clock64()); }
PTX_ROUTINE(u32, clock_hi)() { return u32(__scalepy_ptx_clock64() >> 32); }
PTX_ROUTINE(u32, globaltimer_lo)() { return u32(__scalepy_ptx_globaltimer()); }
PTX_ROUTINE(u32, globaltimer_hi)() { return u32(__scalepy_ptx_globaltimer() >> 32); }
