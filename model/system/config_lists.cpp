#include "model/system/config_lists.h"

#include <charconv>
#include "ptx/link/names.h"

namespace heddle::model {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr uint64_t kMostRegisters = 255;

int nesting_change(char c) { return c == '<' || c == '(' ? 1 : c == '>' || c == ')' ? -1 : 0; }

std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(' ');
  return first == kNowhere ? "" : text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

std::optional<uint64_t> parse_number(std::string_view text) {
  text = trimmed(text);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

bool fits(std::string_view pattern, std::string_view text) {
  const size_t star = pattern.find('*');
  if (star == kNowhere) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  for (size_t next = pattern.find('*'); next != kNowhere; next = pattern.find('*')) {
    const size_t found = text.find(pattern.substr(0, next));
    if (found == kNowhere) return false;
    text.remove_prefix(found + next);
    pattern.remove_prefix(next + 1);
  }
  return text.ends_with(pattern);
}

/// Drops the bracketed group that ends a name, if `closer` ends it.
std::string_view without_last_group(std::string_view name, char closer) {
  if (!name.ends_with(closer)) return name;
  int depth = 0;
  for (size_t length = name.size(); length-- > 0;) {
    depth += nesting_change(name[length]);
    if (depth == 0) return name.substr(0, length);
  }
  return name;
}

}  // namespace

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items;
  if (trimmed(text).empty()) return items;
  int depth = 0;
  size_t start = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    depth += nesting_change(text[at]);
    if (text[at] != ',' || depth > 0) continue;
    items.emplace_back(trimmed(text.substr(start, at - start)));
    start = at + 1;
  }
  items.emplace_back(trimmed(text.substr(start)));
  return items;
}

bool names_kernel(std::string_view pattern, std::string_view demangled) {
  const std::string_view function = ptx::without_result_type(without_last_group(demangled, ')'));
  const std::string_view qualified = without_last_group(function, '>');
  const size_t plain = qualified.rfind(':') + 1;
  return fits(pattern, demangled) || fits(pattern, function) || fits(pattern, function.substr(plain)) ||
         fits(pattern, qualified) || fits(pattern, qualified.substr(plain));
}

std::optional<std::vector<KernelCount>> parse_kernel_counts(std::string_view text) {
  std::vector<KernelCount> counts;
  for (const std::string& item : split_list(text)) {
    const size_t equals = item.rfind('=');
    if (equals == kNowhere || equals == 0) return std::nullopt;
    const std::optional<uint64_t> count = parse_number(item.substr(equals + 1));
    if (!count || *count == 0 || *count > kMostRegisters) return std::nullopt;
    counts.push_back({std::string(trimmed(item.substr(0, equals))), static_cast<uint32_t>(*count)});
  }
  return counts;
}

std::optional<std::vector<NumberRange>> parse_ranges(std::string_view text) {
  std::vector<NumberRange> ranges;
  for (const std::string& item : split_list(text)) {
    const size_t dash = item.find('-');
    const std::optional<uint64_t> first = parse_number(item.substr(0, dash));
    const std::optional<uint64_t> last = dash == kNowhere ? first
                                         : item.ends_with('-') && dash + 1 == item.size()
                                             ? UINT64_MAX
                                             : parse_number(item.substr(dash + 1));
    if (!first || !last || *last < *first) return std::nullopt;
    ranges.push_back({*first, *last});
  }
  return ranges;
}

}  // namespace heddle::model
