// Cache lines, their sectors and their bytes.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>

#include "model/system/arithmetic.h"
#include "model/system/config.h"

namespace heddle::model {

/// A physical address divided by the line size.
enum class LineNumber : uint64_t {};

using LineTest = std::function<bool(LineNumber)>;

inline constexpr unsigned kMaxLineBytes = 128;
using SectorMask = uint8_t;
__extension__ using ByteMask = unsigned __int128;

constexpr ByteMask byte_range(unsigned first, unsigned count) { return low_bits<ByteMask>(count) << first; }

inline constexpr unsigned kWordBytes = 4;
inline constexpr unsigned kMaxLineWords = kMaxLineBytes / kWordBytes;
using WordMask = uint32_t;

constexpr ByteMask bytes_of_words(WordMask words) {
  ByteMask bytes = 0;
  for (const unsigned word : SetBits(words)) bytes |= byte_range(word * kWordBytes, kWordBytes);
  return bytes;
}

/// The words that hold any of these bytes, and those that hold only such.
constexpr WordMask words_touched(ByteMask bytes) {
  WordMask words = 0;
  for (unsigned word = 0; bytes != 0; ++word, bytes >>= kWordBytes)
    words |= WordMask{(bytes & byte_range(0, kWordBytes)) != 0} << word;
  return words;
}
constexpr WordMask words_covered(ByteMask bytes) { return ~words_touched(~bytes); }

inline void copy_words(std::byte* to, const std::byte* from, WordMask words) {
  for (const unsigned word : SetBits(words))
    std::memcpy(to + word * kWordBytes, from + word * kWordBytes, kWordBytes);
}

/// The machine's line and sector sizes.
class LineFormat {
 public:
  explicit LineFormat(const MemoryConfig& config)
      : line_shift_(std::countr_zero(config.line_bytes)),
        sector_shift_(std::countr_zero(config.sector_bytes)) {}

  unsigned bytes() const { return 1U << line_shift_; }
  unsigned sector_bytes() const { return 1U << sector_shift_; }
  unsigned offset(uint64_t address) const { return address & (bytes() - 1); }
  LineNumber line_of(uint64_t physical) const { return LineNumber{physical >> line_shift_}; }
  uint64_t address_of(LineNumber line) const { return static_cast<uint64_t>(line) << line_shift_; }

  SectorMask all_sectors() const { return sectors_between(0, bytes() - 1); }
  SectorMask sector_at(unsigned offset) const { return 1U << (offset >> sector_shift_); }
  SectorMask sectors_between(unsigned first, unsigned last) const {
    return 2 * sector_at(last) - sector_at(first);
  }
  unsigned bytes_in(SectorMask sectors) const { return std::popcount(sectors) << sector_shift_; }

  ByteMask bytes_of(SectorMask sectors) const {
    ByteMask mask = 0;
    for (const unsigned sector : SetBits(sectors))
      mask |= byte_range(sector << sector_shift_, sector_bytes());
    return mask;
  }

  /// The sectors that hold any of `mask`'s bytes.
  SectorMask sectors_touched(ByteMask mask) const {
    const auto one_sector = low_bits<ByteMask>(sector_bytes());
    SectorMask sectors = 0;
    for (unsigned first = 0; first < bytes(); first += sector_bytes()) {
      if (((mask >> first) & one_sector) != 0) sectors |= sector_at(first);
    }
    return sectors;
  }

  SectorMask sectors_covered(ByteMask mask) const { return all_sectors() & ~sectors_touched(~mask); }

  void copy_sectors(std::byte* to, const std::byte* from, SectorMask sectors) const {
    if (sectors == all_sectors()) {
      std::memcpy(to, from, bytes());
      return;
    }
    for (const unsigned sector : SetBits(sectors)) {
      std::memcpy(to + (sector << sector_shift_), from + (sector << sector_shift_), sector_bytes());
    }
  }

 private:
  unsigned line_shift_;
  unsigned sector_shift_;
};

constexpr unsigned first_byte(ByteMask mask) {
  const auto low = static_cast<uint64_t>(mask);
  return low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(static_cast<uint64_t>(mask >> 64));
}

constexpr unsigned end_byte(ByteMask mask) {
  const auto high = static_cast<uint64_t>(mask >> 64);
  return high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<uint64_t>(mask));
}

/// Copies, and says whether that changed any byte.
inline bool overwrite(std::byte* to, const void* from, size_t bytes) {
  const bool changed = std::memcmp(to, from, bytes) != 0;
  std::memcpy(to, from, bytes);
  return changed;
}

/// Copies the bytes in `mask` between two lines, and says whether that changed any. It does not look if told
/// that something has `changed` already.
inline bool merge_bytes(std::byte* to, const std::byte* from, ByteMask mask, bool changed = false) {
  while (mask != 0) {
    const unsigned first = first_byte(mask);
    const unsigned count = first_byte(~(mask >> first));
    changed = changed || std::memcmp(to + first, from + first, count) != 0;
    std::memcpy(to + first, from + first, count);
    mask &= ~byte_range(first, count);
  }
  return changed;
}

}  // namespace heddle::model
