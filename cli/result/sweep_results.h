// What a sweep found: the content of its results.csv and of its page.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/result/result.h"

namespace heddle::cli {

struct SweepAxis {
  std::string key;
  std::vector<std::string> values;  ///< as ConfigKey::text() spells them; the first is the baseline
};

/// Figures from synthesis, under their columns' names. If there are any, the first is kAreaPerSm.
using Costs = std::vector<std::pair<std::string, double>>;
inline constexpr const char* kAreaPerSm = "synth.area_um2_per_sm";

/// A point's status is one of these, or the status of its result.
namespace point_status {
inline constexpr const char* kOk = "ok";
inline constexpr const char* kFailed = "failed";  ///< the program's exit code is not 0
inline constexpr const char* kTimeout = "timeout";
inline constexpr const char* kInterrupted = "interrupted";
inline constexpr const char* kError = "error";      ///< the program could not be run
inline constexpr const char* kPending = "pending";  ///< the sweep was stopped first
}  // namespace point_status

struct SweepRow {
  std::string workload;             ///< a label that no other workload of the plan has
  std::vector<std::string> values;  ///< one for each axis
  std::string status;               ///< "ok" only if the program ran to its end and exited with 0
  std::string reason;               ///< unless "ok"
  std::string folder;               ///< of the point's files, from the sweep's folder
  std::optional<Result> result;     ///< without launches, sources, timelines and the kernels' lines
  Costs costs{};
};

inline bool is_ok(const SweepRow& row) { return row.status == point_status::kOk; }

struct SweepResults {
  std::string name;  ///< the plan's file name, without its ending
  std::string machine;
  std::vector<SweepAxis> axes;
  std::vector<SweepRow> rows;  ///< by workload, then by the axes, the last changing fastest
};

}  // namespace heddle::cli
