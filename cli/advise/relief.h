// Where a change saves SM cycles.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/result/result.h"

namespace heddle::cli {

struct Saving {
  uint64_t before = 0;
  uint64_t after = 0;

  int64_t cycles() const { return static_cast<int64_t>(before) - static_cast<int64_t>(after); }
};

struct StallSaving : Saving {
  model::Stall label{};
};

struct LineSaving : Saving {
  std::string file;
  uint32_t line = 0;
  std::string place;  ///< as short_place
};

/// The few largest savings, the largest first.
struct Relief {
  std::vector<StallSaving> stalls;
  std::vector<LineSaving> lines;
};

Relief relief_between(const Result& before, const Result& after);

}  // namespace heddle::cli
