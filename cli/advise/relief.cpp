#include "cli/advise/relief.h"

#include <algorithm>
#include <functional>
#include <map>

#include "cli/report/figures.h"

namespace heddle::cli {
namespace {

constexpr size_t kMostSavings = 3;
constexpr double kLeastShare = 0.01;

void keep_largest(auto& savings, uint64_t all_cycles) {
  std::erase_if(savings,
                [&](const Saving& saving) { return ratio(saving.cycles(), all_cycles) < kLeastShare; });
  std::ranges::stable_sort(savings, std::greater{}, &Saving::cycles);
  savings.resize(std::min(savings.size(), kMostSavings));
}

}  // namespace

Relief relief_between(const Result& before, const Result& after) {
  Relief relief;
  for (size_t index = 0; index < model::kStallCount; ++index) {
    const auto label = static_cast<model::Stall>(index);
    relief.stalls.push_back({{before.total.stalls[label], after.total.stalls[label]}, label});
  }
  std::map<std::pair<std::string, uint32_t>, uint64_t> later;
  for (const LineResult& line : merged_lines(after))
    later[{line.file, line.line}] = line.profile.stalls.sum();
  for (const LineResult& line : merged_lines(before)) {
    if (line.line == 0) continue;
    relief.lines.push_back({{line.profile.stalls.sum(), later[{line.file, line.line}]},
                            line.file,
                            line.line,
                            short_place(line)});
  }
  keep_largest(relief.stalls, before.total.sm_cycles);
  keep_largest(relief.lines, before.total.sm_cycles);
  return relief;
}

}  // namespace heddle::cli
