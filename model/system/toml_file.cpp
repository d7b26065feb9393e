// The only file that sees toml++, which is slow to compile.
#include "model/system/toml_file.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "model/system/wording.h"

namespace heddle::model {
namespace {

std::string read_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxTomlBytes + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) refuse(path, fmt::format("cannot read it: {}", std::strerror(errno)));
  text.resize(file.gcount());
  if (text.size() > kMaxTomlBytes)
    refuse(path, fmt::format("a config or a plan may have at most {} bytes", kMaxTomlBytes));
  if (static_cast<size_t>(std::ranges::count(text, '.')) > kMaxTomlDots) {
    refuse(path, fmt::format("a config or a plan may have at most {} dots, which limits how deep it nests",
                             kMaxTomlDots));
  }
  return text;
}

/// For what word processors and Windows do to a file, where the parser's own words would not name the cause.
std::string_view likely_cause(const std::string& text, size_t line_number) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return "; the file is UTF-16";
  const std::vector<std::string> lines = split(text, '\n');
  const std::string line = line_number - 1 < lines.size() ? lines[line_number - 1] : "";
  const auto has = [&](const char* part) { return line.find(part) != std::string::npos; };
  if (has("“") || has("”") || has("‘") || has("’")) return "; the line has curly quotes";
  return has("\u00A0") ? "; the line has a no-break space" : "";
}

std::optional<std::string> spell(const toml::node& node) {
  if (const auto* const text = node.as_string()) return text->get();
  if (const auto* const flag = node.as_boolean()) return fmt::format("{}", flag->get());
  if (const auto* const integer = node.as_integer()) return fmt::format("{}", integer->get());
  if (const auto* const real = node.as_floating_point()) return fmt::format("{:#}", real->get());
  if (const auto* const time = node.as_time())
    return fmt::format("{:02}:{:02}:{:02}", time->get().hour, time->get().minute, time->get().second);
  return std::nullopt;
}

TomlValue convert(const toml::node& node, std::string_view key, const std::string& path, unsigned depth = 0) {
  if (depth > kMaxTomlDepth)
    refuse(fmt::format("{}:{}", path, node.source().begin.line),
           fmt::format("values may be nested at most {} deep", kMaxTomlDepth));
  TomlValue value{.key = std::string(key),
                  .text = spell(node),
                  .file = path,
                  .line = node.source().begin.line,
                  .column = node.source().begin.column};
  if (node.is_string()) value.kind = TomlValue::Kind::kString;
  if (const toml::array* const array = node.as_array()) {
    value.kind = TomlValue::Kind::kArray;
    for (const toml::node& item : *array) value.items.push_back(convert(item, key, path, depth + 1));
  }
  if (const toml::table* const table = node.as_table()) {
    value.kind = TomlValue::Kind::kTable;
    for (const auto& [name, item] : *table) value.items.push_back(convert(item, name.str(), path, depth + 1));
    sort_by_place(value.items);
  }
  return value;
}

/// A message may quote all of a long line.
std::string abridged(const std::string& text) {
  constexpr size_t kEndBytes = 500;
  return text.size() <= 3 * kEndBytes
             ? text
             : text.substr(0, kEndBytes) + " ... " + text.substr(text.size() - kEndBytes);
}

}  // namespace

std::string TomlValue::place() const { return fmt::format("{}:{}", file, line); }

const TomlValue* TomlValue::find(const std::string& name) const {
  const auto item = std::ranges::find(items, name, &TomlValue::key);
  return item != items.end() ? &*item : nullptr;
}

TomlValue read_toml(const std::string& path) {
  const std::string text = read_text(path);
  try {
    return convert(toml::parse(text), "", path);
  } catch (const toml::parse_error& error) {
    const size_t line = error.source().begin.line;
    refuse(fmt::format("{}:{}", path, line),
           fmt::format("not valid TOML, which is UTF-8 with words in double quotes{} ({})",
                       likely_cause(text, line), error.description()));
  }
}

void sort_by_place(std::vector<TomlValue>& values) {
  std::ranges::sort(values, {}, [](const TomlValue& value) { return std::pair{value.line, value.column}; });
}

void refuse(const std::string& place, const std::string& problem) {
  throw std::runtime_error(place.empty() ? abridged(problem) : abridged(place) + ": " + abridged(problem));
}

}  // namespace heddle::model
