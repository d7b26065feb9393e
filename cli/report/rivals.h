// What any report of several results needs to know about them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/result/result.h"

namespace heddle::cli {

struct StoredResult {
  std::string path;
  Result result;

  /// A result.json goes by the path of its folder.
  std::string name() const;
};

/// The names, without the folders that all of them are in.
std::vector<std::string> short_names(std::span<const StoredResult> results);

/// The cycles of a run that stopped early say nothing about its speed.
inline bool has_speed(const Result& result) {
  return result.total.cycles > 0 && result.status == record::Status::kOk;
}

/// In kernel time, or in elapsed time if both trace the CPU. Empty unless both have a speed.
std::optional<double> speedup(const Result& baseline, const Result& result);

struct DifferingKey {
  std::string name;
  std::vector<std::optional<std::string>> values;  ///< empty for a result whose version had no such key
};

std::vector<DifferingKey> differing_keys(std::span<const StoredResult> results);

}  // namespace heddle::cli
