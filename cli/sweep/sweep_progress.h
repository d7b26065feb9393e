#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace heddle::cli {

/// Tells on standard error how far a sweep is. A terminal gets one line that changes; anything else gets a
/// new line now and then.
class SweepProgress {
 public:
  struct Counts {
    size_t total = 0;
    size_t reused = 0;
    size_t ran = 0;
    size_t failed = 0;  ///< of both
  };

  SweepProgress();
  SweepProgress(const SweepProgress&) = delete;
  SweepProgress& operator=(const SweepProgress&) = delete;
  ~SweepProgress() { erase(); }

  void show(const Counts& counts);
  /// A line that stays.
  void note(const std::string& text);

 private:
  using Clock = std::chrono::steady_clock;

  std::string describe(const Counts& counts) const;
  void erase();

  bool on_terminal_;
  bool visible_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_line_ = start_;
  size_t ran_at_last_line_ = 0;
};

}  // namespace heddle::cli
