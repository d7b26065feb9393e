// The vector code behind memory instructions.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "ptx/code/op.h"

namespace heddle::model {

/// Where some lanes access a small memory that starts at zero. The other lanes' offsets are harmless
/// copies of an active one's.
struct LaneWindow {
  alignas(64) std::array<uint32_t, ptx::kMaxLanes> offsets;
  ptx::LaneMask lanes = 0;
  uint32_t lowest = 0;
  uint32_t highest = 0;
  bool aligned = true;  ///< all are multiples of the access's size
};

enum class AddressPattern : uint8_t {
  kUniform,
  kConsecutive,  ///< lane i is i accesses past where lane 0 is, or would be
  kScattered,
};

/// For `lanes`, which is not empty, adds `displacement` to `bases`.
void compute_offsets(const uint32_t* bases, uint32_t displacement, ptx::LaneMask lanes, unsigned access_bytes,
                     LaneWindow& window);
AddressPattern compute_addresses(const uint64_t* bases, uint64_t displacement, ptx::LaneMask lanes,
                                 unsigned access_bytes, uint64_t* addresses);

/// Loads a word for each of a window's lanes.
void gather_words(const std::byte* memory, const LaneWindow& window, uint32_t* row);

}  // namespace heddle::model
