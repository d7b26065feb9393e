#include "cli/report/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <cwchar>

#include <cctype>
#include "model/system/wording.h"
#include "ptx/link/names.h"

namespace heddle::cli {
namespace {

constexpr std::string_view kEllipsis = "...";

struct Glyph {
  std::string_view bytes;
  size_t columns = 1;
};

bool changes_direction(wchar_t code) {
  return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/// Takes one character off the front.
Glyph take_glyph(std::string_view& text) {
  wchar_t code = 0;
  std::mbstate_t state{};
  const size_t length = std::mbrtowc(&code, text.data(), text.size(), &state);
  const bool valid = length > 0 && length <= text.size();
  const std::string_view bytes = text.substr(0, valid ? length : 1);
  text.remove_prefix(bytes.size());
  const int width = valid && !changes_direction(code) ? wcwidth(code) : -1;
  if (width < 0) return {.bytes = bytes == "\t" ? " " : "?"};
  return {.bytes = bytes, .columns = static_cast<size_t>(width)};
}

std::vector<Glyph> glyphs(std::string_view text) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(utf8);
  std::vector<Glyph> result;
  while (!text.empty()) result.push_back(take_glyph(text));
  uselocale(before);
  return result;
}

/// How many of the glyphs fit beside an ellipsis.
template <typename Iterator>
Iterator end_of_fit(Iterator glyph, size_t max_columns) {
  for (size_t used = kEllipsis.size(); used + glyph->columns <= max_columns; ++glyph) used += glyph->columns;
  return glyph;
}

std::string spell(std::span<const Glyph> glyphs) {
  std::string text;
  for (const Glyph& glyph : glyphs) text += glyph.bytes;
  return text;
}

}  // namespace

std::string harmless(std::string_view text) { return spell(glyphs(text)); }

Lines harmless_lines(std::string_view text) {
  Lines lines = model::split(text, '\n');
  for (std::string& line : lines) line = harmless(line);
  return lines;
}

size_t columns(std::string_view text) {
  size_t sum = 0;
  for (const Glyph& glyph : glyphs(text)) sum += glyph.columns;
  return sum;
}

std::string shorten(std::string_view text, size_t max_columns) {
  if (columns(text) <= max_columns) return harmless(text);
  const std::vector<Glyph> all = glyphs(text);
  return spell({all.begin(), end_of_fit(all.begin(), max_columns)}).append(kEllipsis);
}

std::string shorten_front(std::string_view text, size_t max_columns) {
  if (columns(text) <= max_columns) return harmless(text);
  const std::vector<Glyph> all = glyphs(text);
  return spell({end_of_fit(all.rbegin(), max_columns).base(), all.end()}).insert(0, kEllipsis);
}

Lines wrap(std::string_view text, size_t max_columns, std::string_view indent) {
  Lines lines;
  for (const std::string& word : model::split(harmless(text), ' ')) {
    if (lines.empty() || columns(lines.back()) + 1 + columns(word) > max_columns) {
      lines.push_back(std::string(indent) + word);
    } else {
      lines.back() += ' ' + word;
    }
  }
  return lines;
}

std::string join_lines(const Lines& lines) { return lines.empty() ? "" : join(lines, "\n") + '\n'; }

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < parts.size(); ++i) text.append(i > 0 ? separator : "").append(parts[i]);
  return text;
}

std::string grouped(uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(uint64_t number, std::string_view noun) {
  const char* const plural = noun.ends_with("ch") ? "es" : "s";
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : plural);
}

std::string percent(double share, int decimals) { return fmt::format("{:.{}f}%", 100 * share, decimals); }

std::string times(double factor) { return fmt::format("{:.2f}x", factor); }

std::string capitalized(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(text[0]));
  return text;
}

std::string kernel_label(std::string_view name) {
  name = ptx::without_result_type(name);
  // The parameters are the last parenthesis, and may hold further ones.
  int depth = 0;
  for (size_t end = name.size(); name.ends_with(')') && end-- > 0;) {
    depth += (name[end] == ')') - (name[end] == '(');
    if (depth == 0) return std::string(name.substr(0, end));
  }
  return std::string(name);
}

}  // namespace heddle::cli
