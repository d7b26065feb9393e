// A run's trace, in the JSON trace event format that Perfetto opens. A cycle is shown as a microsecond.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "runtime/host/files.h"
#include "runtime/record/records.h"

namespace heddle::cli {

inline constexpr const char* kTraceFile = "trace.json";
/// Tells a trace of ours from any other file.
inline constexpr std::string_view kTraceStart = R"({"otherData":{"generator":"heddle",)";

class TraceWriter {
 public:
  explicit TraceWriter(std::string path);

  /// `first_cycle` is where the clock of the launch's process starts.
  void add(const record::KernelRecord& kernel, const record::LaunchRecord& launch, uint64_t first_cycle);
  bool empty() const { return empty_; }
  void commit();

 private:
  /// A row of the display, in a group of rows.
  struct Track {
    uint32_t group;
    uint32_t row;
  };

  struct Slice {
    std::string name;
    std::string_view category;
    uint64_t begin;
    uint64_t end;
    std::string details;  ///< members of a JSON object
  };

  struct OpText {
    std::string opcode;
    std::string details;
  };

  static OpText describe(const record::KernelRecord& kernel, uint32_t pc);
  void add_sm_event(const model::TraceEvent& event, const OpText& op);
  void add_memory_event(const model::TraceEvent& event);

  /// On a row where no two overlap.
  void write(Track track, const Slice& slice);
  /// Among others of its name, which it may overlap.
  void write_overlapping(uint32_t group, const Slice& slice);
  void name_group(uint32_t group);
  void write_event(std::string_view members);

  AtomicFile file_;
  std::set<uint32_t> named_;  ///< processes and threads
  uint64_t last_id_ = 0;
  bool empty_ = true;
};

}  // namespace heddle::cli
