// The append-only file that the command and the processes of a run share.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "runtime/host/descriptor.h"
#include "runtime/record/records.h"
#include "runtime/record/settings.h"

namespace heddle::record {

/// The environment variable that holds the journal's path.
inline constexpr const char* kJournalVariable = "HEDDLE_JOURNAL";

/// Failures are std::runtime_error.
class Journal {
 public:
  /// Starts one in a folder. It has no name there, so it vanishes with the last process that uses it.
  static Journal create(const std::string& folder, const Settings& settings);
  /// Opens the one at another process's path().
  static Journal join(const std::string& path);

  /// Leads to the journal for as long as its creator lives.
  const std::string& path() const { return path_; }
  const Settings& settings() const { return settings_; }

  /// One write, so that the records of several processes do not mix.
  void append(Record record) const;

  /// The next entry after the settings. Empty where what follows is missing, incomplete or damaged; a
  /// later call looks there again.
  std::optional<Entry> next();

  /// Gives the disk space of the entries that next() has returned back, so that a long run cannot fill it.
  void free_consumed() const;

 private:
  explicit Journal(std::string path);

  bool buffer_holds(size_t bytes);

  std::string path_;
  Descriptor reader_;
  Descriptor writer_;
  Descriptor anchor_;  ///< in the creator, what the path names
  Settings settings_;
  std::string buffer_;
  size_t consumed_ = 0;
};

}  // namespace heddle::record
