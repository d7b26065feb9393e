// Groups the lanes of a global, local, constant or stash access into one transaction for each line.
#pragma once

#include <array>
#include <span>

#include "model/memory/line.h"
#include "model/sm/warp_access.h"

namespace heddle::model {

/// Which of each lane's bytes a transaction moves: all, or one word of a split lane.
struct Piece {
  unsigned first_byte;
  unsigned bytes;

  static constexpr uint8_t kWhole = 0xff;
  static Piece of(uint8_t word, unsigned access_bytes) {
    if (word == kWhole) return {0, access_bytes};
    return {word * kWordBytes, kWordBytes};
  }
};

struct Transaction {
  Address line;  ///< virtual
  ptx::LaneMask lanes;
  SectorMask sectors;
  uint8_t word;  ///< for Piece::of
  bool local;
  bool stashed = false;
};

class Coalescer {
 public:
  explicit Coalescer(const Config& config) : format_(config.memory) {}

  /// The transactions, good until the next call; they are also counted. The constant cache serves one
  /// address at a time, so there each distinct address is a transaction.
  std::span<const Transaction> coalesce(const ptx::Op& op, const WarpAccess& access, LineCounters& counters);

 private:
  Address line_of(Address address) const { return address - format_.offset(address); }
  void add_consecutive(const WarpAccess& access, unsigned bytes);
  void add_scattered(const WarpAccess& access, ptx::LaneMask lanes, uint8_t word);
  void add_by_word(const WarpAccess& access, ptx::LaneMask lanes, unsigned bytes);
  void add_single_address(const WarpAccess& access, ptx::LaneMask lanes);

  LineFormat format_;
  std::array<Transaction, size_t{4} * ptx::kMaxLanes> transactions_;
  size_t count_ = 0;
};

}  // namespace heddle::model
