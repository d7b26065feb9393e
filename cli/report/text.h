// Text and numbers, made fit for a terminal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/host/words.h"

namespace heddle::cli {

using Lines = std::vector<std::string>;

/// Turns whatever could steer a terminal, and whatever is not UTF-8, into '?'; a tab becomes a space.
/// Names, paths and source text pass through this before they are shown.
std::string harmless(std::string_view text);
Lines harmless_lines(std::string_view text);

/// The screen columns that harmless text takes.
size_t columns(std::string_view text);

/// Harmless, and ending in "..." if it had to be cut to fit.
std::string shorten(std::string_view text, size_t max_columns);
/// Likewise, but it is the start that goes, as suits a path.
std::string shorten_front(std::string_view text, size_t max_columns);

/// Harmless, and broken at spaces. A word that is too long stays whole.
Lines wrap(std::string_view text, size_t max_columns, std::string_view indent = "");

/// Each line ends in a newline.
std::string join_lines(const Lines& lines);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// "1,234,567"
std::string grouped(uint64_t number);
/// "1 cycle", "1,234 cycles", "2 launches"
std::string counted(uint64_t number, std::string_view noun);
/// "43%" for 0.43
std::string percent(double share, int decimals = 0);
/// "1.25x"
std::string times(double factor);

std::string capitalized(std::string text);

/// A demangled name without its return type and parameters.
std::string kernel_label(std::string_view name);

}  // namespace heddle::cli
