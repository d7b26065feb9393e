// Helps to read what a user typed, and to say what would have been right.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::model {

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
/// A separator at the very end adds no empty part.
std::vector<std::string> split(std::string_view text, char separator);

/// "a", "a or b", "a, b or c".
std::string one_of(std::span<const std::string> words);

/// The name that was most likely meant. A dotted name also matches by its last part. `names` is not empty.
std::string nearest(std::string_view typed, std::span<const std::string> names);

}  // namespace heddle::model
