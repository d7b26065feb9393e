// Collaborative context collection (Khorasani, Gupta and Bhuyan): lanes that would take a costly path park
// their registers on a stack, and the warp runs the path when it has a task for every lane.
#pragma once

#include <memory>

#include "ptx/code/kernel_library.h"

namespace heddle::ptx::ccc {

struct Settings {
  bool follows_marks = true;  ///< or else finds paths itself, and ignores marks
  bool compresses = true;
  bool loads_early = true;
  bool takes_costliest_first = true;
  bool keeps_occupancy = true;
};

std::shared_ptr<Pass> make_pass(const Settings& settings);

}  // namespace heddle::ptx::ccc
