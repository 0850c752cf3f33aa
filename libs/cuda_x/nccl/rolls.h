// RCCL notices that a rank has died only if a socket leads to it, and within a machine none does. So there
// the ranks of a communicator sign a roll, which ncclCommGetAsyncError reads. These wrap `routine`.
#pragma once

#include <span>

#include "cuda_x/nccl/routine.h"

namespace scalepy::cuda_x::nccl {

// Each signs, and calls `make`, which gives the new communicator.
void join_roll(ncclComm_t *made, int size, const ncclUniqueId &id, int rank, Callback<void> make);
void split_roll(ncclComm_t *made, ncclComm_t whole, int colour, Callback<void> make);
void shrink_roll(ncclComm_t *made, ncclComm_t whole, std::span<const int> excluded, Callback<void> make);

// Unless it signs off, the others will find the rank missing.
void leave_roll(ncclComm_t comm, bool signs_off);
bool misses_a_rank(ncclComm_t comm);

void joining(const char *symbol, auto own, ncclComm_t *made, int size, ncclUniqueId id, int rank,
             auto... rest) {
  join_roll(made, size, id, rank, [&] { routine(symbol, own, made, size, id, rank, rest...); });
}

void joining(const char *symbol, auto own, ncclComm_t *made, int size, int rank, int count, ncclUniqueId *ids,
             ncclConfig_t *settings) {
  require(count > 0);
  join_roll(made, size, given(ids), rank,
            [&] { routine(symbol, own, made, size, rank, count, ids, settings); });
}

void splitting(const char *symbol, auto own, ncclComm_t whole, int colour, int key, ncclComm_t *made,
               ncclConfig_t *settings) {
  split_roll(made, whole, colour, [&] { routine(symbol, own, whole, colour, key, made, settings); });
}

void shrinking(const char *symbol, auto own, ncclComm_t whole, int *excluded, int count, ncclComm_t *made,
               auto... rest) {
  require(excluded && count > 0);
  shrink_roll(made, whole, {excluded, size_t(count)},
              [&] { routine(symbol, own, whole, excluded, count, made, rest...); });
}

template <bool SignsOff> void leaving(const char *symbol, auto own, ncclComm_t comm) {
  leave_roll(comm, SignsOff);
  routine(symbol, own, comm);
}

void polling(const char *symbol, auto own, ncclComm_t comm, ncclResult_t *state) {
  routine(symbol, own, comm, state);
  if ((*state == ncclSuccess || *state == ncclInProgress) && misses_a_rank(comm)) *state = ncclRemoteError;
}

}  // namespace scalepy::cuda_x::nccl
