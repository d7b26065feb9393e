// The changes that a run's stalls suggest.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cli/result/result.h"

namespace heddle::cli {

/// Config keys with their values, as -s takes them.
using Settings = std::vector<std::pair<std::string, std::string>>;

struct Remedy {
  std::string name;
  std::string symptom;                    ///< a clause on what suggests it
  std::vector<Settings> choices;          ///< the cheapest first; the machine may not allow all
  std::vector<model::RtlBlock> blocks{};  ///< the Verilog that it changes
};

/// The result is of a timed run, with its lines.
std::vector<Remedy> remedies_for(const Result& result);

/// Whether the settings leave the hardware as it is.
bool is_software(const Settings& settings);

/// "KEY=VALUE" for each.
std::vector<std::string> assignments(const Settings& settings);

}  // namespace heddle::cli
