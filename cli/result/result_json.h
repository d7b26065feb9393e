#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cli/result/result.h"

namespace heddle::cli {

inline constexpr uint64_t kMaxResultBytes = uint64_t{1} << 28;
inline constexpr int kMaxResultDepth = 32;
inline constexpr uint64_t kMaxResultValues = uint64_t{1} << 25;

/// Bytes that are not UTF-8 become U+FFFD.
std::string to_json(const Result& result);
/// Parts of a result as it has them, but on one line.
std::string to_json(const Timeline& timeline);
std::string to_json(const LongestLaunch& launch);
std::string json_string(std::string_view text);
/// The same JSON, with a line for each value.
std::string indented(const std::string& json);

/// Throws std::runtime_error, which names the file and the place in it, unless it holds a result.
/// Keys that a later version may have added are skipped.
Result read_result(const std::string& path);

}  // namespace heddle::cli
