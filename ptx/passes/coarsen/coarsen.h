// Thread coarsening: each thread does the work of several, and does only once what they had in common.
#pragma once

#include <memory>

#include "ptx/code/kernel_library.h"
#include "ptx/passes/coarsen/scheme.h"

namespace heddle::ptx::coarsen {

std::shared_ptr<Pass> make_pass(const Settings& settings);

}  // namespace heddle::ptx::coarsen
