// Where each lane of a memory instruction goes, checked against what it may touch.
#pragma once

#include <array>
#include <optional>

#include "model/memory/line.h"
#include "model/sm/kernel_run.h"
#include "model/sm/lane_addresses.h"
#include "model/system/arithmetic.h"

namespace heddle::model {

struct Location {
  ptx::Space space;
  uint64_t address;
};

/// Of a load, store or atomic; it is not checked.
Location locate(const Warp& warp, const ptx::Op& op, unsigned lane);

struct WarpAccess {
  using Addresses = std::array<Address, ptx::kMaxLanes>;

  /// The lanes in shared memory, or in the kernel's parameters.
  LaneWindow window;

  /// The lanes in global, constant or local memory, with their virtual addresses.
  alignas(64) Addresses addresses;
  std::array<Addresses, 3> later_words;  ///< of the split lanes
  ptx::LaneMask global_lanes = 0;
  ptx::LaneMask local_lanes = 0;
  ptx::LaneMask stash_lanes = 0;  ///< those of the window that lie in a mapped tile; they have addresses too
  ptx::LaneMask split_lanes = 0;  ///< local or stash lanes whose words are not side by side in memory
  AddressPattern pattern = AddressPattern::kScattered;  ///< of the global lanes
  const Allocation* allocation = nullptr;               ///< of the global lanes, if they share one

  ptx::LaneMask memory_lanes() const { return global_lanes | local_lanes | stash_lanes; }
  /// Takes a Transaction's word.
  const Addresses& addresses_of(uint8_t word) const {
    return word >= 1 && word <= later_words.size() ? later_words[word - 1] : addresses;
  }

  /// `lanes` is not empty.
  std::optional<Fault> resolve(KernelRun& run, const Warp& warp, const ptx::Op& op, ptx::LaneMask lanes);

 private:
  std::optional<Fault> find_places(KernelRun& run, const Warp& warp, const ptx::Op& op, ptx::LaneMask lanes);
  std::optional<Fault> follow_maps(const KernelRun& run, const Warp& warp, const ptx::Op& op);
  bool resolve_in_one_allocation(const KernelRun& run, const Warp& warp, const ptx::Op& op,
                                 ptx::LaneMask lanes);
  std::optional<Fault> resolve_each_lane(KernelRun& run, const Warp& warp, const ptx::Op& op,
                                         ptx::LaneMask lanes);
};

/// Those of some lanes that hold the same value as the first of them.
template <typename T>
ptx::LaneMask lanes_like_first(const std::array<T, ptx::kMaxLanes>& values, ptx::LaneMask lanes) {
  const T leader = values[std::countr_zero(lanes)];
  ptx::LaneMask alike = 0;
  for (const unsigned lane : SetBits(lanes)) alike |= ptx::LaneMask{values[lane] == leader} << lane;
  return alike;
}

}  // namespace heddle::model
