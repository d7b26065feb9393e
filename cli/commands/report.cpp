#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <stdexcept>

#include "cli/commands/commands.h"
#include "cli/report/comparison.h"
#include "cli/report/page.h"
#include "cli/report/result_table.h"
#include "cli/report/summary.h"
#include "cli/result/result_json.h"
#include "cli/sweep/sweep_folder.h"
#include "cli/terminal.h"
#include "model/system/wording.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;
using Results = std::span<const StoredResult>;

std::string text_report(Results results, const Style& style) {
  const StoredResult& first = results.front();
  return results.size() > 1 ? compare(results, style)
                            : summarize(first.result, first.path, style, page_beside(first.path));
}

struct Format {
  const char* name;
  std::string (*write)(Results results);
  bool (*may_replace)(const std::string& path);
};

/// Text replaces any file, as a redirection would.
constexpr Format kText{"a text", [](Results results) { return text_report(results, {}); },
                       [](const std::string&) { return true; }};
constexpr Format kCsv{"a CSV", result_table, is_result_table};
constexpr Format kHtml{"an HTML",
                       [](Results results) {
                         return results.size() > 1 ? comparison_page(results)
                                                   : run_page(results.front().result);
                       },
                       is_page};

/// An ending that promises another format must not get text. That also keeps a result or a source from being
/// overwritten.
const Format& format_of(const std::string& output) {
  const std::string ending = model::lower_case(fs::path(output).extension().string());
  if (ending == ".html" || ending == ".htm") return kHtml;
  if (ending == ".csv") return kCsv;
  for (const char* other : {".json", ".toml", ".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h"}) {
    if (ending != other) continue;
    throw std::runtime_error(
        fmt::format("-o {}: a report cannot be {}; try .html, .csv or .txt", output, ending));
  }
  return kText;
}

/// An empty file, as mktemp leaves it, has nothing to lose.
void check_replaceable(const std::string& output, const Format& format) {
  if (!is_regular_file(output) || fs::is_empty(output) || format.may_replace(output)) return;
  throw std::runtime_error(
      fmt::format("-o {}: that file exists, and is not {} report; choose another name", output, format.name));
}

StoredResult load(const std::string& name) {
  if (SweepFolder::is_at(name) && !is_regular_file(fs::path(name) / kResultFile)) {
    throw std::runtime_error(
        fmt::format("{} is the folder of a sweep or of advice, not one result; open its report.html, or name "
                    "folders in its points/",
                    name));
  }
  std::error_code unreachable;
  const std::string path =
      fs::is_directory(name, unreachable) ? (fs::path(name) / kResultFile).string() : name;
  return {.path = path, .result = read_result(path)};
}

}  // namespace

void report_command(const ReportOptions& options) {
  const Format& format = format_of(options.output);
  check_replaceable(options.output, format);
  std::vector<StoredResult> stored;
  stored.reserve(options.results.size());
  for (const std::string& name : options.results) stored.push_back(load(name));

  if (options.output.empty()) {
    print(text_report(stored, style_for(STDOUT_FILENO)));
  } else {
    write_file(options.output, format.write(stored));
  }
}

}  // namespace heddle::cli
