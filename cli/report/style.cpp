#include "cli/report/style.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace heddle::cli {

std::string Style::paint(Ink ink, std::string_view text) const {
  if (!colour || ink == Ink::kPlain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(ink), text);
}

std::string Style::bar(double share, size_t columns) const {
  const double length = std::clamp(share, 0.0, 1.0) * static_cast<double>(columns);
  std::string text;
  if (!unicode) return text.append(std::lround(length), '#');

  constexpr std::array kEighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const long eighths = std::lround(8 * length);
  for (long i = 0; i < eighths / 8; ++i) text += "█";
  return text + kEighths[eighths % 8];
}

}  // namespace heddle::cli
