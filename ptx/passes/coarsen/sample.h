// Runs the index arithmetic of a kernel on a small sample block, to see which addresses it touches.
#pragma once

#include <bitset>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "ptx/analysis/structure.h"

namespace heddle::ptx::coarsen {

inline constexpr uint32_t kSampleWarp = 32;
using SampleThreads = std::bitset<size_t{4} * kSampleWarp>;

/// A register of all the sample's threads.
struct SampleValue {
  enum class Kind : uint8_t { kKnown, kLoaded, kUnknown };
  static constexpr uint32_t kNoArray = 0;
  static constexpr uint32_t kOnChip = 1;  ///< shared, local or constant memory

  Kind kind = Kind::kKnown;
  uint32_t array = kNoArray;  ///< that it points into, if it is a pointer
  bool is_pointer = false;    ///< for certain; a 64-bit argument may be a number
  std::vector<uint64_t> threads{};
};

/// One execution of an access that may go to global memory.
struct SampleAccess {
  analysis::Site site;
  const SampleValue& base;
  int64_t offset;  ///< adding it to the base gives the place in the array
  SampleThreads threads;
  bool is_supposed;  ///< no thread came here, so all are taken to
};

struct SampleRun {
  bool is_complete = true;   ///< false if a loop has several entries, or loops nest too deep
  bool has_guessed = false;  ///< threads took both sides of a branch on loaded data
};

/// The block is 32 x 2 x 2 threads, in the dimensions whose index the kernel reads. It is the grid's only
/// one, every argument is 10,000, and a loop runs twice. Where guessed paths join, the first's or the last's
/// values go on.
SampleRun run_sample(const analysis::Structure& structure, const ir::Module& module, bool keeps_last,
                     const std::function<void(const SampleAccess&)>& visit);

}  // namespace heddle::ptx::coarsen
