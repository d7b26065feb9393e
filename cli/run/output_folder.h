#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cli/files.h"
#include "cli/result/result.h"

namespace heddle::cli {

/// Where a run's files go. Failures are std::runtime_error.
class OutputFolder {
 public:
  /// Changes nothing yet. Refuses a folder that holds anything but an earlier result.
  explicit OutputFolder(std::string path);

  /// Call before the program starts, so that a long run cannot end with nowhere to write.
  void create() const;

  /// For each launch past kMaxListedLaunches.
  void add_launch(uint64_t index, const LaunchResult& launch, const model::Config& config);

  /// Replaces the earlier result, if any. Returns the path of result.json.
  std::string commit(const Result& result);

 private:
  std::string file(const char* name) const;

  std::string path_;
  std::optional<AtomicFile> launches_;
};

}  // namespace heddle::cli
