// The words of a command line.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace heddle {

using Words = std::vector<std::string>;

inline void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

/// Splits at blanks outside quotes. Throws std::runtime_error, which names `origin`, for an open quote.
Words split_words(std::string_view text, std::string_view origin);
/// The same for a compiler's flags, where an empty word means nothing.
Words split_flags(std::string_view text, std::string_view origin);

/// Quoted where a shell needs that.
std::string shell_line(const Words& words);

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes);

}  // namespace heddle
