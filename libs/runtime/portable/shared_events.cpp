#include "portable/shared_events.h"

#include <cstring>
#include <random>

#include "os/shared_pages.h"
#include "portable/streams.h"

namespace scalepy::portable {
namespace {

constexpr uint32_t most_shared_events = 1 << 15, most_pending_records = 1 << 15;

// Each record takes a ticket, which stands in `pending` until its stream writes zero over it. So records
// may complete in any order, and a wait is not affected by later ones.
struct Tickets {
  uint64_t identity;  // the system gives an ended process's number to other pages
  std::atomic<uint64_t> last_taken;
  std::atomic<uint64_t> latest[most_shared_events];
  std::atomic<uint64_t> pending[most_pending_records];

  std::atomic<uint64_t> &place_of(uint64_t ticket) { return pending[ticket % most_pending_records]; }

  uint64_t take() {
    for (uint32_t tries = 0; tries < most_pending_records; tries++) {
      uint64_t ticket = ++last_taken, vacant = 0;
      if (place_of(ticket).compare_exchange_strong(vacant, ticket)) return ticket;
    }
    fail(CUDA_ERROR_OUT_OF_MEMORY);
  }
};

struct EventAddress {
  uint64_t identity;
  int pages;
  uint32_t index;
};

}  // namespace

// The tickets of all the events that one process has made.
class EventBoard {
 public:
  EventBoard() : pages(sizeof(Tickets)) {
    require(pages.start() != nullptr, CUDA_ERROR_OPERATING_SYSTEM);
    std::random_device random;
    tickets().identity = std::uniform_int_distribution<uint64_t>(1)(random);
  }

  explicit EventBoard(EventAddress address) : pages(address.pages, sizeof(Tickets)) {
    require(pages.start() && tickets().identity == address.identity, CUDA_ERROR_INVALID_HANDLE);
  }

  Tickets &tickets() const { return *static_cast<Tickets *>(pages.start()); }

  const os::SharedPages pages;
};

namespace {

struct EventBoards {
  // Unregistering would wait for the device, so a board that streams write to is kept.
  Tickets *for_devices(const std::shared_ptr<EventBoard> &board) {
    std::lock_guard lock(mutex);
    if (!registered.contains(board))
      registered.emplace(board, platform().register_memory(board->pages.start(), sizeof(Tickets)));
    return static_cast<Tickets *>(registered.at(board));
  }

  std::mutex mutex;
  std::shared_ptr<EventBoard> own;
  uint32_t used_indices = 0;
  std::vector<uint32_t> spare_indices;
  std::map<uint64_t, std::weak_ptr<EventBoard>> imported;  // by identity
  std::map<std::shared_ptr<EventBoard>, void *> registered;
};

}  // namespace

SharedEvent::SharedEvent() {
  EventBoards &boards = the<EventBoards>();
  std::lock_guard lock(boards.mutex);
  if (!boards.own) boards.own = std::make_shared<EventBoard>();
  if (boards.spare_indices.empty()) {
    require(boards.used_indices < most_shared_events, CUDA_ERROR_OUT_OF_MEMORY);
    boards.spare_indices.push_back(boards.used_indices++);
  }
  board_ = boards.own;
  index_ = boards.spare_indices.back();
  boards.spare_indices.pop_back();
  board_->tickets().latest[index_] = 0;
}

SharedEvent::SharedEvent(CUipcEventHandle of_another_process) {
  EventAddress address;
  std::memcpy(&address, &of_another_process, sizeof address);
  require(address.index < most_shared_events, CUDA_ERROR_INVALID_HANDLE);
  EventBoards &boards = the<EventBoards>();
  std::lock_guard lock(boards.mutex);
  require(!boards.own || boards.own->tickets().identity != address.identity, CUDA_ERROR_INVALID_CONTEXT);
  std::erase_if(boards.imported, [](const auto &entry) { return entry.second.expired(); });
  std::weak_ptr<EventBoard> &known = boards.imported[address.identity];
  board_ = known.lock();
  if (!board_) known = board_ = std::make_shared<EventBoard>(address);
  index_ = address.index;
}

SharedEvent::~SharedEvent() {
  EventBoards &boards = the<EventBoards>();
  std::lock_guard lock(boards.mutex);
  if (board_ == boards.own) boards.spare_indices.push_back(index_);
}

CUipcEventHandle SharedEvent::handle() const {
  const EventAddress address = {board_->tickets().identity, board_->pages.number(), index_};
  CUipcEventHandle handle = {};
  std::memcpy(&handle, &address, sizeof address);
  return handle;
}

void SharedEvent::record(Stream &stream) {
  Tickets *const on_device = the<EventBoards>().for_devices(board_);
  const uint64_t ticket = board_->tickets().take();
  platform().write_value(stream.native, &on_device->place_of(ticket), 0, sizeof ticket);
  board_->tickets().latest[index_] = ticket;
}

std::function<bool()> SharedEvent::latest_record() const {
  const uint64_t ticket = board_->tickets().latest[index_];
  return [board = board_, ticket] { return ticket == 0 || board->tickets().place_of(ticket) != ticket; };
}

}  // namespace scalepy::portable
