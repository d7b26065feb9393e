#include "model/sm/coalescer.h"

#include "model/sm/lane_data.h"

namespace heddle::model {

using ptx::LaneMask;

std::span<const Transaction> Coalescer::coalesce(const ptx::Op& op, const WarpAccess& access,
                                                 LineCounters& counters) {
  count_ = 0;
  if (op.memory.space == ptx::Space::kConstant) {
    for (LaneMask left = access.global_lanes; left != 0; left &= ~transactions_[count_ - 1].lanes) {
      add_single_address(access, access.pattern == AddressPattern::kUniform
                                     ? left
                                     : lanes_like_first(access.addresses, left));
    }
    counters[Counter::kConstantAccesses] += count_;
    return {transactions_.data(), count_};
  }

  if (access.pattern == AddressPattern::kUniform) {
    add_single_address(access, access.global_lanes);
  } else if (access.pattern == AddressPattern::kConsecutive) {
    add_consecutive(access, access_bytes(op));
  } else {
    add_scattered(access, access.global_lanes, Piece::kWhole);
  }
  if (access.local_lanes != 0) add_by_word(access, access.local_lanes, access_bytes(op));
  // An atomic in a mapped tile goes wherever the protocol does atomics.
  if (op.kind == ptx::OpKind::kAtomic) add_scattered(access, access.stash_lanes, Piece::kWhole);

  const auto count = [&](Counter instructions, Counter transactions) {
    counters[instructions] += count_ > 0 ? 1 : 0;
    counters[transactions] += count_;
  };
  if (op.kind == ptx::OpKind::kLoad) count(Counter::kLoadInstructions, Counter::kLoadTransactions);
  if (op.kind == ptx::OpKind::kStore) count(Counter::kStoreInstructions, Counter::kStoreTransactions);
  if (op.kind == ptx::OpKind::kAtomic) count(Counter::kAtomicInstructions, Counter::kAtomicTransactions);
  if (access.stash_lanes != 0 && op.kind != ptx::OpKind::kAtomic) [[unlikely]] {
    const size_t first = count_;
    add_by_word(access, access.stash_lanes, access_bytes(op));
    for (size_t index = first; index < count_; ++index) transactions_[index].stashed = true;
  }
  return {transactions_.data(), count_};
}

void Coalescer::add_single_address(const WarpAccess& access, LaneMask lanes) {
  const Address address = access.addresses[std::countr_zero(lanes)];
  transactions_[count_++] = {line_of(address), lanes, format_.sector_at(format_.offset(address)),
                             Piece::kWhole, false};
}

void Coalescer::add_consecutive(const WarpAccess& access, unsigned bytes) {
  for (LaneMask left = access.global_lanes; left != 0;) {
    const unsigned first = std::countr_zero(left);
    const unsigned offset = format_.offset(access.addresses[first]);
    const LaneMask lanes =
        left & low_bits<LaneMask>(first + ((format_.bytes() - offset) >> std::countr_zero(bytes)));
    SectorMask sectors = 0;
    if (is_one_run(lanes)) {
      sectors = format_.sectors_between(offset, offset + std::popcount(lanes) * bytes - 1);
    } else {
      for (const unsigned lane : SetBits(lanes))
        sectors |= format_.sector_at(format_.offset(access.addresses[lane]));
    }
    transactions_[count_++] = {line_of(access.addresses[first]), lanes, sectors, Piece::kWhole, false};
    left &= ~lanes;
  }
}

void Coalescer::add_scattered(const WarpAccess& access, LaneMask lanes, uint8_t word) {
  const WarpAccess::Addresses& addresses = access.addresses_of(word);
  const size_t first = count_;
  size_t count = count_;
  const LineFormat format = format_;
  uint64_t lines_seen = 0;  // a hashed set, which spares most searches for a new line
  while (lanes != 0) {
    // Neighbours often share their line, and then make one entry together.
    const Address line = line_of(addresses[std::countr_zero(lanes)]);
    LaneMask run = 0;
    SectorMask sectors = 0;
    for (const unsigned lane : SetBits(lanes)) {
      const Address offset = addresses[lane] - line;
      if (offset >= format.bytes()) break;
      run |= 1U << lane;
      sectors |= format.sector_at(static_cast<unsigned>(offset));
    }
    lanes &= ~run;
    const uint64_t line_bit = uint64_t{1} << (line * kGoldenRatio >> 58);
    size_t after = (lines_seen & line_bit) != 0 ? count : first;
    while (after > first && transactions_[after - 1].line != line) --after;
    if (after == first) {
      transactions_[count] = {line, 0, 0, word, (access.local_lanes & run) != 0};
      after = ++count;
      lines_seen |= line_bit;
    }
    transactions_[after - 1].lanes |= run;
    transactions_[after - 1].sectors |= sectors;
  }
  count_ = count;
}

void Coalescer::add_by_word(const WarpAccess& access, LaneMask lanes, unsigned bytes) {
  add_scattered(access, lanes & ~access.split_lanes, Piece::kWhole);
  for (unsigned word = 0; word < bytes / kWordBytes; ++word)
    add_scattered(access, lanes & access.split_lanes, static_cast<uint8_t>(word));
}

}  // namespace heddle::model
