// Runs one program on variations of one machine, through the sweep engine.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cli/advise/remedies.h"
#include "cli/sweep/point_maker.h"
#include "cli/sweep/sweep_folder.h"
#include "model/system/config_loader.h"

namespace heddle::cli {

struct Trial {
  Settings settings;
  std::string command;  ///< repeats it, in a shell in the same folder
  PointOutcome outcome;
  std::string folder;  ///< from the advice's
  std::optional<Result> result;
  bool differs_in_place = false;  ///< its command gives another result
};

/// What a signal makes a run throw. The finished trials stay in the folder.
struct Interruption {
  int signal;
};

/// Failures are std::runtime_error.
class Trials {
 public:
  /// The folder is locked by the time of the first run.
  Trials(Workload workload, model::ConfigRequest machine, const SweepFolder& folder,
         std::optional<size_t> at_once);

  /// Whether the settings give a valid machine, and another one.
  bool can_try(const Settings& settings) const;

  /// Later trials end at that many cycles, if the user's limit does not end them first.
  void give_up_after(uint64_t cycles);

  /// First in the user's folder and then as any trial, so that what trials cannot see comes to light.
  Trial run_baseline();

  std::vector<Trial> run(const std::vector<Settings>& variations);

 private:
  model::Config config_with(const Settings& settings) const;
  /// Those after "heddle run".
  Words words_for(const Settings& settings) const;
  std::string command_for(const Settings& settings, const Job& job) const;
  std::string fingerprint_in_place() const;

  Workload workload_;
  model::ConfigRequest machine_;
  const SweepFolder& folder_;
  std::optional<size_t> at_once_;
  std::string build_;
  PointMaker maker_;
};

}  // namespace heddle::cli
