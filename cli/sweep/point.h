// One simulation of a sweep, and how it ended.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/result/result.h"
#include "cli/result/sweep_results.h"
#include "cli/sweep/workload.h"
#include "model/system/config.h"

namespace heddle::cli {

/// A file as it was when the sweep began.
struct Snapshot {
  std::string source;  ///< an absolute path
  std::string hash;    ///< see hash_of_file
};

struct InputFile {
  std::string name;  ///< in the working folder
  Snapshot file;     ///< without a source for a folder
};

/// A workload that is ready to run.
struct Job {
  std::string build;   ///< of heddle: see hash_of_build
  CudaSources target;  ///< as the user named it
  Snapshot program;
  std::string compiler;
  std::map<std::string, Snapshot> sources;  ///< the user's, by the path that the compiler knew
  Words arguments;                          ///< valid in the working folder
  std::vector<InputFile> inputs;            ///< a folder comes before what it holds
  std::vector<Snapshot> shared;             ///< inputs that it reads where they are
  Snapshot standard_input;                  ///< without a source if there is none
  PointLimits limits;
  std::vector<Snapshot> verilated_blocks;  ///< as in rtl::Setup; one that is off has no source
};

struct Point {
  std::string key;  ///< a hash of all that decides its result
  std::shared_ptr<const Job> job;
  model::Config config;
};

struct PointOutcome {
  std::string status;
  std::string reason{};
  bool settled = false;  ///< whether another attempt would end the same way
  double wall_seconds = 0;
};

struct PointReport {
  PointOutcome outcome;
  std::string folder{};            ///< from the sweep's; empty if the point left no files
  std::optional<Result> result{};  ///< as in a SweepRow
};

}  // namespace heddle::cli
