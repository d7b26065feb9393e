// Loads just outside an allocation that are no fault.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/memory/allocation.h"
#include "ptx/code/program.h"

namespace heddle::model {

struct Fault;
struct KernelRun;
struct LaneWindow;
struct Warp;

/// Stencils often stage a whole halo in shared memory, and then overwrite the part that lay outside the
/// array. Hardware allows that, so such a load yields a marker, and faults only when the marker is used.
class StrayLoads {
 public:
  /// The marker for one lane of the warp's next instruction, or nothing if its fault cannot wait.
  std::optional<uint32_t> defer(const KernelRun& run, const Warp& warp, Address address, const Fault& fault);

  /// Whether one lane of the warp's next instruction loads from the launch's padding, and so gets zeros.
  bool reads_padding(const KernelRun& run, const Warp& warp, Address address);

  /// One for each instruction that strayed.
  std::vector<std::string> warnings(const ptx::Program& program) const;

  bool any() const { return !deferred_.empty(); }

  /// The deferred fault, if these lanes are about to do more with a marker than put it in shared memory.
  std::optional<Fault> check_use(const Warp& warp, const ptx::Op& op, ptx::LaneMask lanes) const;
  /// The same, for a load of less than a word from shared memory, which would take a marker apart.
  std::optional<Fault> check_narrow_load(const Warp& warp, const LaneWindow& window) const;

 private:
  std::optional<Fault> check_word(uint32_t word, unsigned lane) const;

  struct Deferred {
    uint32_t pc;
    std::string cause;  ///< of the first lane that strayed there
  };

  std::vector<Deferred> deferred_;
  std::map<uint32_t, std::string> padded_;  ///< by program counter, the name of the allocation
};

}  // namespace heddle::model
