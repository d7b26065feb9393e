#include "cli/sweep/sweep_progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cli/report/text.h"
#include "cli/terminal.h"

namespace heddle::cli {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";
constexpr std::chrono::steady_clock::duration kLeastLineSpacing = std::chrono::seconds(2);

std::string duration_in_words(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

SweepProgress::SweepProgress() : on_terminal_(is_terminal(STDERR_FILENO)) {}

void SweepProgress::show(const Counts& counts) {
  if (on_terminal_) {
    visible_ = !in_background();
    if (visible_) print_aside(fmt::format("{}{}", kEraseLine, describe(counts)));
    return;
  }
  const Clock::time_point now = Clock::now();
  if (now < next_line_ || counts.ran == ran_at_last_line_) return;
  note(describe(counts));
  ran_at_last_line_ = counts.ran;
  next_line_ = now + std::max(kLeastLineSpacing, (now - start_) / 5);  // a day's log stays short
}

void SweepProgress::note(const std::string& text) {
  erase();
  print_aside(harmless(text) + '\n');
}

std::string SweepProgress::describe(const Counts& counts) const {
  const size_t done = counts.reused + counts.ran;
  const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
  std::string text = fmt::format("{} of {} done", grouped(done), counted(counts.total, "point"));
  if (counts.failed > 0) text += fmt::format(", {} not ok", grouped(counts.failed));
  text += " after " + duration_in_words(elapsed);
  if (counts.ran > 0 && done < counts.total)
    text += fmt::format("; about {} left", duration_in_words(elapsed / counts.ran * (counts.total - done)));
  return text;
}

void SweepProgress::erase() {
  if (std::exchange(visible_, false)) print_aside(kEraseLine);
}

}  // namespace heddle::cli
