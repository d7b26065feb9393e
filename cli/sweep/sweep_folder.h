// A sweep's folder, which docs/sweeps.md describes.
//
// Only the holder of the lock writes outside the batches, and everything arrives by renaming. So a kill at
// any moment leaves whole points, and the tasks of a dead sweep cannot touch those of the next.
#pragma once

#include <optional>
#include <string>

#include "cli/sweep/point.h"
#include "runtime/host/descriptor.h"

namespace heddle::cli {

inline constexpr unsigned kSweepFormat = 1;
inline constexpr const char* kOutcomeFile = "point.json";

/// Failures are std::runtime_error.
class SweepFolder {
 public:
  /// Changes nothing yet. Refuses a folder that is neither empty nor a sweep's.
  explicit SweepFolder(const std::string& path);

  static bool is_at(const std::string& path);

  /// Creates the folder if need be, and waits until no other sweep is using it.
  void lock();

  /// An absolute path.
  std::string file(const std::string& name) const { return root_ + '/' + name; }

  /// Empty unless the point's files are all there.
  std::optional<PointReport> find(const std::string& key) const;

  /// Moves a finished attempt in, in place of an earlier one.
  void adopt(const std::string& attempt, const std::string& key) const;

  /// Keeps copies of the job's files, for machines that see only this folder and against later edits.
  /// What a kill leaves half copied is in `scratch`.
  void store(const Job& job, const std::string& scratch) const;
  std::string copy_of(const Snapshot& snapshot) const;

 private:
  void store(const Snapshot& snapshot, const std::string& scratch) const;

  std::string root_;
  Descriptor lock_;
};

}  // namespace heddle::cli
