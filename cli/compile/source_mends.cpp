#include "cli/compile/source_mends.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>

#include "model/system/wording.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool is_digit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }
bool is_letter(char letter) { return std::isalpha(static_cast<unsigned char>(letter)) != 0; }
bool is_in_word(char letter) { return is_letter(letter) || is_digit(letter) || letter == '_'; }

size_t literal_length(std::string_view text) {
  size_t at = 1;
  while (at < text.size() && text[at] != text[0] && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return at + 1;
}

/// A comment, a literal, a word, a run of blanks or of one chevron, or else one character.
std::string_view first_token(std::string_view text) {
  const auto through = [&](std::string_view end) {
    return text.substr(0, std::min(text.find(end, 2), text.size()) + end.size());
  };
  if (text.starts_with("//")) return through("\n");
  if (text.starts_with("/*")) return through("*/");
  if (text[0] == '"' || text[0] == '\'') return text.substr(0, literal_length(text));
  if (text[0] == '<' || text[0] == '>') return text.substr(0, text.find_first_not_of(text[0]));
  if (text[0] == ' ' || text[0] == '\t') return text.substr(0, text.find_first_not_of(" \t"));
  return text.substr(0, std::max<size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin(), 1));
}

Words tokens_of(std::string_view text) {
  Words tokens;
  for (; !text.empty(); text.remove_prefix(tokens.back().size())) tokens.emplace_back(first_token(text));
  return tokens;
}

bool is_blank(const std::string& token) { return token.find_first_not_of(" \t") == kNone; }

/// Empties the blanks within three chevrons, unless they follow `operator`.
void join_chevrons(Words& tokens, size_t first) {
  const char chevron = tokens[first][0];
  size_t count = 0, end = first;
  for (; end < tokens.size() && count < 3 && (is_blank(tokens[end]) || tokens[end][0] == chevron); ++end)
    count += std::ranges::count(tokens[end], chevron);
  size_t before = first - std::min<size_t>(first, 1);
  while (before > 0 && is_blank(tokens[before])) --before;
  if (count != 3 || tokens[before] == "operator") return;
  for (size_t i = first; i < end; ++i) {
    if (is_blank(tokens[i])) tokens[i].clear();
  }
}

/// An operand's modifier, as in %k0 or %l[label], is one letter.
void escape_register_names(std::string& literal) {
  for (size_t at = literal.find('%'); at != kNone && at + 2 < literal.size();
       at = literal.find('%', at + 2)) {
    if (is_letter(literal[at + 1]) && !is_digit(literal[at + 2]) && literal[at + 2] != '[')
      literal.insert(at, 1, '%');
  }
}

void mend_assembly(Words& tokens, size_t keyword) {
  const auto begin = tokens.begin() + static_cast<std::ptrdiff_t>(keyword);
  const auto end = std::find_if(begin, tokens.end(),
                                [](const std::string& token) { return token == ":" || token == ";"; });
  if (end == tokens.end() || *end != ":") return;
  for (auto token = begin; token != end; ++token) {
    if (token->starts_with('"')) escape_register_names(*token);
  }
}

/// Whether a program has a use of its own for the names that our headers keep for texture references.
bool clashes_with_references(std::string_view diagnostics) {
  return std::ranges::any_of(std::array{"redefinition of 'texture'", "redefinition of 'surface'",
                                        "'texture' is ambiguous", "'surface' is ambiguous"},
                             [&](const char* complaint) { return diagnostics.find(complaint) != kNone; });
}

}  // namespace

std::string mend_source(std::string_view text) {
  Words tokens = tokens_of(text);
  std::string mended;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (starts_with_any(tokens[i], {"<", ">"})) join_chevrons(tokens, i);
    if (tokens[i] == "asm" || tokens[i] == "__asm" || tokens[i] == "__asm__") mend_assembly(tokens, i);
    mended += tokens[i];
  }
  return mended;
}

bool SourceMends::learn_from(std::string_view diagnostics) {
  const size_t known = flags_.size();
  const std::string no_references = "-DHEDDLE_NO_REFERENCES";
  if (clashes_with_references(diagnostics) && seen_.insert(no_references).second)
    flags_.push_back(no_references);
  for (const std::string& line : model::split(diagnostics, '\n')) {
    const std::string path = line.substr(0, line.find(':'));
    if (!is_regular_file(path) || !seen_.insert(path).second) continue;
    const std::string text = read_file(path, UINT64_MAX);
    const std::string mended = mend_source(text);
    if (mended == text) continue;
    const std::string copy = stem_ + ".mended" + std::to_string(seen_.size());
    write_file(copy, mended);
    append(flags_, {"-Xclang", "-remap-file", "-Xclang", std::string(path).append(";").append(copy)});
  }
  return flags_.size() > known;
}

}  // namespace heddle::cli
