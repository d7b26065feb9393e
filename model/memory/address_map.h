// Which set, slice, channel and bank an address belongs to.
#pragma once

#include <bit>
#include <cstdint>

#include "model/memory/line.h"
#include "model/system/config.h"

namespace heddle::model {

/// Deals numbers out to buckets. Each aligned group of as many numbers as there are buckets covers
/// them all; with hashing, each group is rotated, so that a stride does not land on a few buckets.
class Interleaver {
 public:
  Interleaver(uint32_t buckets, bool hash)
      : buckets_(buckets),
        bits_(std::bit_width(buckets - 1)),
        power_of_two_(std::has_single_bit(buckets)),
        hash_(hash) {}

  uint64_t group(uint64_t number) const { return power_of_two_ ? number >> bits_ : number / buckets_; }

  uint32_t bucket(uint64_t number) const {
    if (hash_) {
      const uint64_t upper = group(number);
      number += upper + (upper >> bits_) + (upper >> 2 * bits_);
    }
    return static_cast<uint32_t>(power_of_two_ ? number & (buckets_ - 1) : number % buckets_);
  }

 private:
  uint32_t buckets_;
  unsigned bits_;
  bool power_of_two_;
  bool hash_;
};

/// Slice s is wired to channel s % channels.
class AddressMap {
 public:
  explicit AddressMap(const Config& config)
      : slices_(config.l2.slices, config.memory.hash_addresses),
        banks_(config.dram.banks, config.memory.hash_addresses),
        chunk_shift_(std::countr_zero(config.memory.interleave_bytes / config.memory.line_bytes)),
        row_shift_(std::countr_zero(config.dram.row_bytes / config.memory.interleave_bytes)),
        group_shift_(std::countr_zero(config.dram.bank_groups)),
        channels_(config.dram.channels),
        slices_per_channel_(config.l2.slices / config.dram.channels) {}

  uint32_t slice(LineNumber line) const { return slices_.bucket(chunk(line)); }

  /// Numbers the lines of one slice without gaps.
  uint64_t index_in_slice(LineNumber line) const {
    const uint64_t within_chunk = static_cast<uint64_t>(line) & low_bits<uint64_t>(chunk_shift_);
    return slices_.group(chunk(line)) << chunk_shift_ | within_chunk;
  }

  struct DramPlace {
    uint32_t bank;
    uint64_t row;
  };

  DramPlace place_in_channel(LineNumber line) const {
    const uint64_t chunk_in_channel =
        slices_.group(chunk(line)) * slices_per_channel_ + slice(line) / channels_;
    // Consecutive chunks go to different bank groups, so that a stream is not held to t_ccd_long.
    const uint64_t page = chunk_in_channel >> (row_shift_ + group_shift_) << group_shift_ |
                          (chunk_in_channel & low_bits<uint64_t>(group_shift_));
    return {banks_.bucket(page), banks_.group(page)};
  }

 private:
  uint64_t chunk(LineNumber line) const { return static_cast<uint64_t>(line) >> chunk_shift_; }

  Interleaver slices_;
  Interleaver banks_;
  unsigned chunk_shift_;
  unsigned row_shift_;
  unsigned group_shift_;
  uint32_t channels_;
  uint32_t slices_per_channel_;
};

}  // namespace heddle::model
