#include "cli/result/launch_table.h"

#include <fmt/format.h>

#include "cli/result/result_fields.h"
#include "model/system/wording.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

constexpr std::string_view kFirstColumns = "launch,kernel,stream,mode,grid.x,";

/// Flattens a launch into cells. No name or value needs quotes.
class Flattener {
 public:
  enum class Wanted : uint8_t { kNames, kValues };

  Flattener(Wanted wanted, const model::Config& config) : wanted_(wanted), config_(config) {}

  const model::Config& config() const { return config_; }
  bool holds(std::string_view, const auto& optional) const { return optional.has_value(); }
  void object(std::string_view key, const auto& visit) {
    prefix_ = fmt::format("{}.", key);
    visit(*this);
    prefix_.clear();
  }
  void newer_field(std::string_view key, const auto& value) { field(key, value); }
  void derived(std::string_view key, const auto& value) { field(key, value); }
  void field(std::string_view key, const auto& value) { cell(key, "", value); }
  void field(std::string_view key, const ptx::Dim3& size) {
    cell(key, "x", size.x);
    cell(key, "y", size.y);
    cell(key, "z", size.z);
  }
  template <typename Key, size_t Size>
  void field(std::string_view key, const model::Tally<Key, Size>& tally) {
    for (size_t i = 0; i < Size; ++i) cell(key, tally_keys(Key{})[i].key, tally.values[i]);
  }

  std::string line(uint64_t index, const LaunchResult& launch) && {
    field("launch", index);
    visit_fields(*this, launch);
    line_.back() = '\n';
    return std::move(line_);
  }

  std::vector<std::string> cells(const MetricsResult& metrics) && {
    visit_fields(*this, metrics);
    return model::split(line_, ',');
  }

 private:
  void cell(std::string_view key, std::string_view part, const auto& value) {
    line_ += wanted_ == Wanted::kValues
                 ? fmt::to_string(value)
                 : fmt::format("{}{}{}{}", prefix_, key, part.empty() ? "" : ".", part);
    line_ += ',';
  }

  Wanted wanted_;
  const model::Config& config_;
  std::string prefix_;  ///< of the names in the object being visited
  std::string line_;
};

MetricsResult complete_metrics() {
  MetricsResult metrics;
  metrics.energy.emplace();
  metrics.resources.emplace();
  return metrics;
}

}  // namespace

std::string launch_table_header() {
  LaunchResult any;
  any.metrics = complete_metrics();
  return Flattener(Flattener::Wanted::kNames, {}).line(0, any);
}

std::string launch_table_row(uint64_t index, const LaunchResult& launch, const model::Config& config) {
  return Flattener(Flattener::Wanted::kValues, config).line(index, launch);
}

std::vector<std::string> metric_names() {
  return Flattener(Flattener::Wanted::kNames, {}).cells(complete_metrics());
}

std::vector<std::string> metric_values(const MetricsResult& metrics, const model::Config& config) {
  return Flattener(Flattener::Wanted::kValues, config).cells(metrics);
}

bool is_launch_table(const std::string& path) { return file_starts_with(path, kFirstColumns); }

}  // namespace heddle::cli
