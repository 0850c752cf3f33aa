// The driver maps and unmaps each large allocation, which is slow. So some freed ones are kept for the next
// request of the same size. They go back before any call that could notice them, and when memory runs out.
#include <map>
#include <utility>

#include "core/handles.h"
#include "core/modules.h"
#include "nvidia/shortcuts.h"

namespace scalepy::nvidia {
namespace {

constexpr size_t smallest_kept = 1 << 20;
// As parts of the GPU's memory: the most that is kept, and the use above which nothing is.
constexpr size_t kept_share = 128, crowded_share = 4;

struct Block {
  ContextId context;
  size_t bytes;
};

struct Blocks {
  std::mutex mutex;
  std::map<CUdeviceptr, Block> live, spare;
  size_t live_bytes = 0, spare_bytes = 0;

  void add(CUdeviceptr address, Block block) {
    live_bytes += block.bytes - std::exchange(live[address], block).bytes;
  }

  std::optional<Block> take(CUdeviceptr address) {
    const auto entry = live.extract(address);
    if (!entry) return std::nullopt;
    live_bytes -= entry.mapped().bytes;
    return entry.mapped();
  }

  void give_back() {
    for (const auto &[address, block] : spare) {
      // Another library may have ended the context, and the address may be in use again.
      CUcontext owner;
      ContextId id;
      if (real().PointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, address) || !owner) continue;
      if (!real().CtxGetId(owner, &id) && id == block.context) real().MemFree(address);
    }
    spare.clear(), spare_bytes = 0;
  }
};

size_t memory_bytes() {
  static const size_t total = [] {
    size_t bytes = 0;
    CUdevice device;
    if (!real().CtxGetDevice(&device)) real().DeviceTotalMem(&bytes, device);
    return bytes;
  }();
  return total;
}

void allocate_block(CUdeviceptr *address, size_t bytes) {
  Blocks &blocks = the<Blocks>();
  Block wanted{0, bytes};
  const bool large = address && bytes >= smallest_kept && !real().CtxGetId(nullptr, &wanted.context);
  std::unique_lock lock(blocks.mutex);
  for (auto [spare, block] : blocks.spare) {
    if (!large || block.bytes != bytes || block.context != wanted.context) continue;
    blocks.spare.erase(spare), blocks.spare_bytes -= bytes;
    return blocks.add(*address = spare, block);
  }
  if (large && blocks.live_bytes + bytes > memory_bytes() / crowded_share) blocks.give_back();
  lock.unlock();
  CUresult status = real().MemAlloc(address, bytes);
  lock.lock();
  if (status == CUDA_ERROR_OUT_OF_MEMORY) blocks.give_back(), status = real().MemAlloc(address, bytes);
  check(status);
  large ? blocks.add(*address, wanted) : void(blocks.take(*address));
}

// Freeing waits for the GPU. And new memory of this size is zero, on which programs depend without knowing.
bool make_as_new(CUdeviceptr address, const Block &block) {
  ContextId context;
  return !real().CtxGetId(nullptr, &context) && context == block.context && !real().CtxSynchronize() &&
         !real().MemsetD8Async(address, 0, block.bytes, nullptr) && !real().StreamSynchronize(nullptr);
}

void free_block(CUdeviceptr address) {
  Blocks &blocks = the<Blocks>();
  std::unique_lock lock(blocks.mutex);
  require(!blocks.spare.contains(address));
  const auto block = blocks.take(address);
  const bool has_room = block && blocks.spare_bytes + block->bytes <= memory_bytes() / kept_share &&
                        blocks.live_bytes <= memory_bytes() / crowded_share;
  lock.unlock();
  if (!has_room || !make_as_new(address, *block)) return check(real().MemFree(address));
  lock.lock();
  blocks.spare[address] = *block, blocks.spare_bytes += block->bytes;
}

// Another process may go on using such a block.
void share_block(CUipcMemHandle *handle, CUdeviceptr address) {
  CUdeviceptr start;
  check(real().IpcGetMemHandle(handle, address));
  check(real().MemGetAddressRange(&start, nullptr, address));
  std::lock_guard lock(the<Blocks>().mutex);
  the<Blocks>().take(start);
}

template <auto Slot, int Table, class... Parameters>
void give_back_before(CUresult (*&function)(Parameters...)) {
  function = [](Parameters... arguments) {
    if (std::lock_guard lock(the<Blocks>().mutex); true) the<Blocks>().give_back();
    return (real(Table).*Slot)(arguments...);
  };
}

template <auto... Slots> void give_back_before(Drivers &drivers) {
  (give_back_before<Slots, 0>(drivers.tables[0].*Slots), ...);
  (give_back_before<Slots, 1>(drivers.tables[1].*Slots), ...);
}

}  // namespace

void add_spare_blocks(Drivers &drivers) {
  if (!has_single_stream()) return;  // waiting for the GPU would break another thread's capture
  for (Driver &table : drivers.tables) {
    table.MemAlloc = guarded<allocate_block>;
    table.MemFree = guarded<free_block>;
    table.IpcGetMemHandle = guarded<share_block>;
  }
  give_back_before<&Driver::MemGetInfo, &Driver::MemAllocPitch, &Driver::MemAllocManaged, &Driver::MemCreate,
                   &Driver::ArrayCreate, &Driver::Array3DCreate, &Driver::MipmappedArrayCreate,
                   &Driver::MemAllocAsync, &Driver::MemAllocFromPoolAsync, &Driver::MemGetAddressRange,
                   &Driver::PointerGetAttribute, &Driver::PointerGetAttributes>(drivers);
}

}  // namespace scalepy::nvidia
