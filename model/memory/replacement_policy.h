// Chooses the line that a cache gives up. Implementations live in policies/.
#pragma once

#include <cstdint>

namespace heddle::model {

/// Bit i stands for way i of one set.
using WayMask = uint64_t;

/// Way w of set s is slot s * ways + w. The cache fills empty ways before it asks for a victim.
class ReplacementPolicy {
 public:
  struct Settings {
    uint32_t sets;
    uint32_t ways;
  };

  virtual ~ReplacementPolicy() = default;

  virtual void inserted(uint32_t slot) = 0;
  virtual void used(uint32_t slot) = 0;

  /// One of `candidates`, which is not empty, in the set that starts at `first_slot`. The cache may be
  /// unable to evict yet, and ask again.
  virtual uint32_t victim_way(uint32_t first_slot, WayMask candidates) const = 0;
};

}  // namespace heddle::model
