#include "cli/report/page.h"

#include "cli/report/lead.h"
#include "cli/report/page_data.h"
#include "cli/resources.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

constexpr std::string_view kPageStart = "<!doctype html>\n<!-- A report of heddle. -->\n";
constexpr uint64_t kMaxFrameBytes = 1 << 22;

JsonObject point_data(const SweepRow& row, const SweepRow* baseline) {
  JsonObject data;
  data.add("workload", row.workload)
      .add("values", row.values)
      .add("status", row.status)
      .add("reason", row.reason);
  if (!row.costs.empty()) data.add("area_um2", row.costs.front().second);
  if (row.result) data.add("folder", row.folder);
  if (baseline != nullptr)
    data.add("total", metrics_data(Scope(*row.result, speedup(*baseline->result, *row.result))));
  return data;
}

}  // namespace

std::string page(const char* kind, const Lead& lead, JsonObject data) {
  data.add("kind", kind)
      .add("findings", lead.findings)
      .add("notes", lead.notes)
      .add("glossary", glossary_data());
  std::string html =
      read_file(page_frame(), kMaxFrameBytes) + R"(<script type="application/json" id="data">)";
  // Only a '<' can end a script or change how it is parsed, and JSON has one only within a string.
  for (const char letter : data.text()) {
    if (letter == '<') {
      html += "\\u003c";
    } else {
      html += letter;
    }
  }
  return html + "</script>\n";
}

std::string run_page(const Result& result) { return page("run", lead_of(result), run_data(result)); }

std::string comparison_page(std::span<const StoredResult> results) {
  const std::vector<std::string> names = short_names(results);
  const auto rival = [&](const StoredResult& stored) {
    return rival_data(stored.result, speedup(results.front().result, stored.result))
        .add("label", names[&stored - results.data()]);
  };
  const auto name = [](const DifferingKey& key) { return key.name; };
  return page("comparison", lead_of(results),
              JsonObject()
                  .add("runs", json_array(results, rival))
                  .add("differing_keys", json_array(differing_keys(results), name)));
}

std::string sweep_page(const SweepResults& sweep) {
  const std::vector<const SweepRow*> baselines = baselines_of(sweep);
  const auto axis = [](const SweepAxis& one) {
    return JsonObject().add("key", one.key).add("values", one.values);
  };
  const auto point = [&](const SweepRow& row) {
    return point_data(row, baselines[&row - sweep.rows.data()]);
  };
  return page("sweep", lead_of(sweep),
              JsonObject()
                  .add("name", sweep.name)
                  .add("machine", sweep.machine)
                  .add("axes", json_array(sweep.axes, axis))
                  .add("points", json_array(sweep.rows, point)));
}

bool is_page(const std::string& path) { return file_starts_with(path, kPageStart); }

std::string page_beside(const std::string& result_path) {
  const size_t name = result_path.rfind('/') + 1;
  const std::string path = result_path.substr(0, name) + kPageFile;
  return result_path.substr(name) == kResultFile && is_page(path) ? path : "";
}

}  // namespace heddle::cli
