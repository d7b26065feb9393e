// The subcommands. Each throws std::runtime_error for a wrong call or a wrong file.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cli/run/simulation.h"
#include "model/system/config_loader.h"
#include "ptx/code/program.h"

namespace heddle::cli {

inline constexpr int kExitWrongCall = 2;
inline constexpr int kExitDeviceFailure = 3;

struct RunOptions : RunRequest {
  model::ConfigRequest config;
  std::string output = "heddle-out";
};

/// Returns the exit status.
int run_command(const RunOptions& options);

/// Of a command whose program ended so.
int exit_status(const Result& result);

struct AdviseOptions : RunRequest {
  model::ConfigRequest config;
  std::string output = "heddle-advice";
  std::vector<std::string> inputs;
  std::optional<size_t> at_once;
};

/// Returns the exit status.
int advise_command(const AdviseOptions& options);

/// Takes nvcc's command line, and returns the exit status.
int cc_command(const std::vector<std::string>& words);

struct OptOptions {
  std::string input;
  std::string output;
  model::ConfigRequest config;
  /// The grid is large, and every factor up to 16 and every power of two up to 32 divides it.
  ptx::LaunchShape shape{{1'441'440}, {256}};
};

void opt_command(const OptOptions& options);

struct ReportOptions {
  std::vector<std::string> results;
  std::string output;  ///< empty for standard output
};

void report_command(const ReportOptions& options);

struct SweepOptions {
  std::string plan;  ///< a file, or a bundled study's name
  std::string output;
  std::optional<size_t> at_once;
  bool slurm = false;
};

/// Returns the exit status.
int sweep_command(const SweepOptions& options);

/// Its request is for the program that power is measured on.
struct SynthOptions : RunRequest {
  std::string block;
  model::ConfigRequest config;
  std::string output = "heddle-synth";
  std::string liberty;
};

void synth_command(const SynthOptions& options);

struct ConfigOptions {
  model::ConfigRequest config;
  bool reference = false;
};

void config_command(const ConfigOptions& options);

void list_command();

}  // namespace heddle::cli
