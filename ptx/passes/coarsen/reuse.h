// The cache line re-use analysis of Stawinoga and Field. Merged threads have more lines in use at once, which
// may push out those that a kernel comes back to.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "ptx/analysis/structure.h"

namespace heddle::ptx::coarsen {

/// From the most harmless on.
enum class Reuse : uint8_t {
  kUniform,
  kCoalescedStore,
  kNone,
  kUnknownIndex,  ///< this and the rest are unsafe
  kTexture,
  kLoadedIndex,
  kBetweenWarps,
  kOfEarlierAccess,
};

inline bool is_safe(Reuse reuse) { return reuse <= Reuse::kNone; }

/// The verdict on each access to global memory.
std::map<analysis::Site, Reuse> find_reuse(const analysis::Structure& structure, const ir::Module& module);

/// "the load at a.cu:7 re-uses lines of an earlier access"
std::string describe(Reuse reuse, const ir::Instruction& access, const ir::Module& module);

}  // namespace heddle::ptx::coarsen
