// What the advisor found: the content of advice.json.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/advise/hardware_cost.h"
#include "cli/advise/relief.h"
#include "cli/advise/remedies.h"
#include "cli/advise/trials.h"

namespace heddle::cli {

inline constexpr unsigned kAdviceFormat = 1;
inline constexpr const char* kAdviceFile = "advice.json";

/// A smaller speed-up is no reason to change anything.
inline constexpr double kWorthwhile = 1.02;

struct Change {
  std::string name;
  std::string symptom;
  Trial trial;  ///< it has a result
  double speedup = 0;
  double energy_ratio = 0;
  bool output_matches = false;
  Relief relief{};
  std::vector<model::RtlBlock> blocks{};
  HardwareCost cost{};

  bool helps() const { return speedup >= kWorthwhile; }
};

struct Advice {
  Trial baseline;
  std::vector<Change> changes{};  ///< one for each remedy, the fastest first
  std::optional<Change> combination{};
  std::optional<Change> ideal_memory{};  ///< tried only if no change helps
  std::vector<Trial> failures{};         ///< the program did not end as it had
};

}  // namespace heddle::cli
