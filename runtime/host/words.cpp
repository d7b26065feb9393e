#include "runtime/host/words.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <utility>

namespace heddle {

Words split_words(std::string_view text, std::string_view origin) {
  Words words;
  char quote = 0;
  bool in_word = false;
  for (const char letter : text) {
    const bool separates = quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0;
    if (!std::exchange(in_word, !separates) && !separates) words.emplace_back();
    if (quote != 0 ? letter == quote : letter == '\'' || letter == '"') {
      quote = quote != 0 ? '\0' : letter;
    } else if (!separates) {
      words.back() += letter;
    }
  }
  if (quote != 0) throw std::runtime_error(std::string(origin) + " has a quote that is not closed");
  return words;
}

Words split_flags(std::string_view text, std::string_view origin) {
  Words flags = split_words(text, origin);
  std::erase(flags, "");
  return flags;
}

std::string shell_line(const Words& words) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("%+,-./:=@_").find(letter) != std::string_view::npos;
  };
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
      line += word;
      continue;
    }
    line += '\'';
    for (const char letter : word) line += letter == '\'' ? R"('\'')" : std::string(1, letter);
    line += '\'';
  }
  return line;
}

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

}  // namespace heddle
