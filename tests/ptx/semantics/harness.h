// Runs one instruction on a warp's registers and compares it with an oracle.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "ptx/semantics/semantics.h"

namespace heddle::ptx::testing {

using Exact = __int128_t;
using Words = std::vector<std::string>;

/// One lane's sources as zero-extended bit patterns, with the carry flag last.
using Sources = std::array<uint64_t, 5>;

/// One lane's results; those that the instruction lacks are ignored, and so are surplus bits.
struct Results {
  template <typename... Values>
  Results(Values... values)
      : bits{static_cast<uint64_t>(values)...} {}  // NOLINT(google-explicit-constructor)
  std::array<uint64_t, 4> bits;
};

struct Warp {
  std::array<Sources, kMaxLanes> lanes;
  LaneMask active;
  unsigned width;
};

using LaneOracle = std::function<Results(const Sources&)>;
using WarpOracle = std::function<Results(const Warp&, unsigned lane)>;

/// Requires the oracle's results, and no other change to any register, on every vector target. The
/// trials are seeded, and mix edge values, partial masks, narrow warps and overlapping operands.
void check(const std::string& mnemonic, const LaneOracle& oracle);

/// As check(), for instructions that look across lanes. `prepare` may rewrite the random sources.
void check_warp(const std::string& mnemonic, const WarpOracle& oracle,
                const std::function<void(Warp&)>& prepare = {});

/// The first result of each lane, on the selected target.
std::array<uint64_t, kMaxLanes> run_warp(const std::string& mnemonic, const Warp& warp);

/// The first result for one set of sources.
uint64_t run(const std::string& mnemonic, const Sources& sources);

/// Values worked out by hand.
struct Example {
  const char* mnemonic;
  Sources sources;
  uint64_t result;
};
void check_examples(std::initializer_list<Example> examples);

struct IntegerType {
  std::string name;  ///< with its dot, such as ".s32"
  unsigned bits;
  bool is_signed;

  Exact min() const { return is_signed ? -(Exact{1} << (bits - 1)) : 0; }
  Exact max() const { return min() + (Exact{1} << bits) - 1; }
  Exact clamp(Exact value) const { return value < min() ? min() : (value > max() ? max() : value); }

  /// The number that the low bits of a pattern stand for.
  Exact value(uint64_t pattern) const {
    const Exact low = pattern % (Exact{1} << bits);
    return low > max() ? low - (Exact{1} << bits) : low;
  }
};

/// One type for each letter ('b', 'u' or 's') and size.
std::vector<IntegerType> integer_types(const std::string& letters, std::initializer_list<unsigned> sizes);

inline uint64_t bits(float value) { return std::bit_cast<uint32_t>(value); }
inline uint64_t bits(double value) { return std::bit_cast<uint64_t>(value); }
inline float f32(uint64_t pattern) { return std::bit_cast<float>(static_cast<uint32_t>(pattern)); }
inline double f64(uint64_t pattern) { return std::bit_cast<double>(pattern); }
inline bool bit(uint64_t pattern, uint64_t position) {
  return position < 64 && (pattern >> position & 1) != 0;
}

}  // namespace heddle::ptx::testing
