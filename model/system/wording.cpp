#include "model/system/wording.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace heddle::model {
namespace {

constexpr size_t kLongestName = 100;

/// Levenshtein's distance, but cheap for letters that `typed` leaves out, since people abbreviate.
size_t distance(std::string_view typed, std::string_view name) {
  constexpr size_t kOmitted = 1, kWrong = 3;
  std::vector<size_t> row(name.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : typed) {
    size_t diagonal = row[0];
    row[0] += kWrong;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == name[i - 1] ? 0 : kWrong);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + kWrong, row[i - 1] + kOmitted});
    }
  }
  return row.back();
}

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    parts.emplace_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
  }
  return parts;
}

std::string one_of(std::span<const std::string> words) {
  std::string result;
  for (size_t i = 0; i < words.size(); ++i) {
    if (i > 0) result += i + 1 < words.size() ? ", " : " or ";
    result += words[i];
  }
  return result;
}

std::string nearest(std::string_view typed, std::span<const std::string> names) {
  const std::string word = lower_case(typed.substr(0, kLongestName));
  return *std::ranges::min_element(names, {}, [&](const std::string& name) {
    return distance(word, name) + 2 * distance(last_part(word), last_part(name));
  });
}

}  // namespace heddle::model
