// One kernel at each factor.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "ptx/passes/coarsen/reuse.h"
#include "ptx/passes/coarsen/time_model.h"
#include "ptx/passes/coarsen/variation.h"
#include "ptx/passes/pass.h"

namespace heddle::ptx::coarsen {

inline constexpr std::array kFactors{1U, 2U, 4U, 8U, 16U, 32U};

struct Candidate {
  std::string obstacle;  ///< unless it is empty, there is no such kernel, and the rest means nothing
  Footprint footprint{};
  uint32_t spill_bytes = 0;
  double cycles = 0;  ///< estimated
};

/// Keeps what does not depend on the size of the grid, since a program may launch many.
class Candidates {
 public:
  /// Throws Refusal if the kernel cannot be flattened.
  Candidates(const ir::Function& kernel, const ir::Module& module, const Settings& settings);

  const ir::Function& original() const { return original_; }

  Scheme scheme(uint32_t factor, const Launch& launch, const Target& target) const {
    return scheme_for(settings_, factor, launch.shape, target.warp_width);
  }

  /// Changes the launch to suit. Throws Refusal if that scheme is unsafe, or the result too large.
  ir::Function merged(const Scheme& scheme, Launch& launch, const Target& target);

  Candidate at(uint32_t factor, const Launch& launch, const Pass::Context& context);

  const std::map<analysis::Site, Reuse>& accesses();
  std::string describe_access(analysis::Site site) {
    return describe(accesses().at(site), structure_[site], module_);
  }

 private:
  struct Code {
    std::string obstacle;
    Footprint footprint{};  ///< without dynamic shared memory
    uint32_t spill_bytes = 0;
    Effort effort{};
  };

  const Variation& variation(uint32_t axis);
  Code measure(const Scheme& scheme, Launch launch, const Pass::Context& context);
  double bytes_per_thread();

  const ir::Module& module_;
  const Settings settings_;
  const ir::Function original_;
  const ir::Function flat_;
  const analysis::Structure structure_;
  std::array<std::unique_ptr<Variation>, 3> variations_;  ///< by axis
  std::optional<std::map<analysis::Site, Reuse>> accesses_;
  std::map<Scheme, Code> codes_;
};

}  // namespace heddle::ptx::coarsen
