// Groups the lanes of a global, local or constant access into one transaction for each line.
#pragma once

#include <array>
#include <span>

#include "model/memory/line.h"
#include "model/sm/warp_access.h"

namespace heddle::model {

/// Which of each lane's bytes a transaction moves: all, or one word of a wider local access.
struct Piece {
  unsigned first_byte;
  unsigned bytes;
  unsigned displacement;  ///< of the piece in memory, from the lane's address

  static constexpr uint8_t kWhole = 0xff;
  static Piece of(uint8_t word, unsigned access_bytes, unsigned warp_width) {
    if (word == kWhole) return {0, access_bytes, 0};
    return {word * kLocalWordBytes, kLocalWordBytes, word * kLocalWordBytes * warp_width};
  }
};

struct Transaction {
  Address line;  ///< virtual
  ptx::LaneMask lanes;
  SectorMask sectors;
  uint8_t word;  ///< for Piece::of
  bool local;
};

class Coalescer {
 public:
  explicit Coalescer(const Config& config) : format_(config.memory), warp_width_(config.sm.warp_width) {}

  /// The transactions, good until the next call; they are also counted. The constant cache serves one
  /// address at a time, so there each distinct address is a transaction.
  std::span<const Transaction> coalesce(const ptx::Op& op, const WarpAccess& access, LineCounters& counters);

 private:
  Address line_of(Address address) const { return address - format_.offset(address); }
  void add_consecutive(const WarpAccess& access, unsigned bytes);
  void add_scattered(const WarpAccess& access, ptx::LaneMask lanes, uint8_t word, unsigned displacement);
  void add_local(const WarpAccess& access, unsigned bytes);
  void add_single_address(const WarpAccess& access, ptx::LaneMask lanes);

  LineFormat format_;
  unsigned warp_width_;
  std::array<Transaction, size_t{4} * ptx::kMaxLanes> transactions_;
  size_t count_ = 0;
};

}  // namespace heddle::model
