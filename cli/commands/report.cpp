#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <stdexcept>

#include "cli/commands/commands.h"
#include "cli/files.h"
#include "cli/report/comparison.h"
#include "cli/report/summary.h"
#include "cli/result/result_json.h"
#include "cli/terminal.h"
#include "model/system/wording.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

/// An ending that promises another format must not get text. That also keeps a result or a source from being
/// overwritten.
void check_ending(const std::string& output) {
  const std::string ending = model::lower_case(fs::path(output).extension().string());
  for (const char* other :
       {".html", ".htm", ".csv", ".json", ".toml", ".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h"}) {
    if (ending != other) continue;
    throw std::runtime_error(fmt::format("-o {}: report writes only text, not {}; try .txt", output, ending));
  }
}

StoredResult load(const std::string& name) {
  std::error_code unreachable;
  const std::string path =
      fs::is_directory(name, unreachable) ? (fs::path(name) / kResultFile).string() : name;
  return {.path = path, .result = read_result(path)};
}

}  // namespace

void report_command(const ReportOptions& options) {
  check_ending(options.output);
  std::vector<StoredResult> stored;
  stored.reserve(options.results.size());
  for (const std::string& name : options.results) stored.push_back(load(name));

  const Style style = options.output.empty() ? style_for(STDOUT_FILENO) : Style{};
  const std::string text =
      stored.size() == 1 ? summarize(stored[0].result, stored[0].path, style) : compare(stored, style);
  if (options.output.empty()) {
    print(text);
  } else {
    write_file(options.output, text);
  }
}

}  // namespace heddle::cli
