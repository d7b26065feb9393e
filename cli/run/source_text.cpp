#include "cli/run/source_text.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "model/system/wording.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

/// Lines that lie up to twice this far apart share an excerpt.
constexpr size_t kContextLines = 8;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// Empty if the file is gone, too large, or something that a read could hang on.
std::vector<std::string> read_lines(const std::string& path) {
  if (!is_regular_file(path)) return {};
  try {
    std::string text = read_file(path, kMaxQuotedFileBytes);
    if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
    return model::split(text, '\n');
  } catch (const std::runtime_error&) {
    return {};
  }
}

std::string with_indentation(const std::string& line) {
  return line.substr(0, std::min(line.find_last_not_of(" \t\r") + 1, kMaxQuotedLineBytes));
}

/// `lines` are sorted, and lie within the source.
void add_excerpts(std::vector<SourceExcerpt>& excerpts, const std::vector<std::string>& source,
                  const std::vector<LineResult*>& lines) {
  size_t quoted = 0;  // the number of the last line that an excerpt has
  for (const LineResult* line : lines) {
    const size_t first = line->line - std::min<size_t>(line->line - 1, kContextLines);
    if (quoted == 0 || first > quoted + 1) {
      excerpts.push_back({.file = line->file, .first_line = static_cast<uint32_t>(first), .lines = {}});
      quoted = first - 1;
    }
    for (; quoted < std::min(line->line + kContextLines, source.size()); ++quoted)
      excerpts.back().lines.push_back(with_indentation(source[quoted]));
  }
}

}  // namespace

void quote_sources(Result& result, const std::map<std::string, std::string>& copies) {
  std::map<std::string, std::vector<LineResult*>> wanted;
  for (KernelResult& kernel : result.kernels) {
    for (LineResult& line : kernel.lines) {
      if (line.line != 0) wanted[line.file].push_back(&line);
    }
  }
  for (auto& [path, lines] : wanted) {
    const auto copy = copies.find(std::filesystem::path(path).lexically_normal());
    const std::vector<std::string> source = read_lines(copy != copies.end() ? copy->second : path);
    std::erase_if(lines, [&](const LineResult* line) { return line->line > source.size(); });
    std::ranges::sort(lines, {}, &LineResult::line);
    for (LineResult* const line : lines)
      line->text = model::trim(source[line->line - 1]).substr(0, kMaxQuotedLineBytes);
    add_excerpts(result.sources, source, lines);
  }
}

}  // namespace heddle::cli
