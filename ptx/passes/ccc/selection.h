// Which paths may be collected, and are worth it.
#pragma once

#include <string>
#include <vector>

#include "ptx/passes/ccc/aliasing.h"
#include "ptx/passes/ccc/ccc.h"
#include "ptx/passes/ccc/cost.h"

namespace heddle::ptx::ccc {

struct Decision {
  std::string place;
  std::string obstacle{};  ///< empty if the path is to be collected
  Path path{};
  Cost cost{};
};

/// One for each mark, or without marks for each branch and loop that neighbouring lanes may take differently.
/// The best come first.
std::vector<Decision> decide(const Kernel& kernel, const ir::Module& module, const Settings& settings,
                             bool arguments_overlap);

}  // namespace heddle::ptx::ccc
