#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cli/result/result.h"
#include "cli/run/trace_writer.h"
#include "runtime/host/files.h"
#include "runtime/host/temporary_folder.h"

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

  /// The first call starts a trace.
  TraceWriter& trace();

  /// Where co-simulation may leave its files. The waveforms among them are kept.
  std::string rtl_folder();

  /// Replaces the earlier result and its page, if any. Returns the path of result.json.
  std::string commit(const Result& result);

 private:
  std::string file(const std::string& name) const;
  void commit_waveform(const std::string& name);

  std::string path_;
  std::optional<AtomicFile> launches_;
  std::optional<TraceWriter> trace_;
  std::optional<TemporaryFolder> rtl_folder_;
};

}  // namespace heddle::cli
