#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace heddle::cli {

/// The values are the terminal's codes.
enum class Ink : uint8_t {
  kPlain = 0,
  kBold = 1,
  kFaint = 2,
  kRed = 31,
  kGreen = 32,
  kYellow = 33,
  kBlue = 34,
  kMagenta = 35,
  kCyan = 36
};

/// What the reader's screen can show.
struct Style {
  bool colour = false;
  bool unicode = false;

  std::string paint(Ink ink, std::string_view text) const;

  /// Fills that share of the columns, and adds no padding.
  std::string bar(double share, size_t columns) const;
};

}  // namespace heddle::cli
