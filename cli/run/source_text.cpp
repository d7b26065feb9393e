#include "cli/run/source_text.h"

#include <map>
#include <stdexcept>

#include "cli/files.h"
#include "model/system/wording.h"

namespace heddle::cli {
namespace {

/// Empty if the file is gone, too large, or something that a read could hang on.
std::vector<std::string> read_lines(const std::string& path) {
  if (!is_regular_file(path)) return {};
  try {
    return model::split(read_file(path, kMaxQuotedFileBytes), '\n');
  } catch (const std::runtime_error&) {
    return {};
  }
}

}  // namespace

void quote_sources(Result& result) {
  std::map<std::string, std::vector<LineResult*>> wanted;
  for (KernelResult& kernel : result.kernels) {
    for (LineResult& line : kernel.lines) {
      if (line.line != 0) wanted[line.file].push_back(&line);
    }
  }
  for (const auto& [path, lines] : wanted) {
    const std::vector<std::string> source = read_lines(path);
    for (LineResult* const line : lines) {
      if (line->line <= source.size())
        line->text = model::trim(source[line->line - 1]).substr(0, kMaxQuotedLineBytes);
    }
  }
}

}  // namespace heddle::cli
