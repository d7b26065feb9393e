#include "cli/report/pass_notes.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/report/figures.h"
#include "cli/report/summary.h"

namespace heddle::cli {
namespace {

constexpr size_t kMaxNotes = 3;
constexpr size_t kNameColumns = 40;

}  // namespace

Lines pass_notes(const Result& result) {
  Lines notes;
  for (const KernelResult* const kernel : kernels_by_cost(result)) {
    for (const auto& [name, applied, reason] : kernel->passes) {
      const std::string note =
          fmt::format(fmt::runtime(applied ? "{} changed {}: {}." : "{} left {} alone: {}."), name,
                      shorten(kernel_label(kernel->name), kNameColumns), reason);
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  }
  if (notes.size() > kMaxNotes) {
    const size_t rest = notes.size() - (kMaxNotes - 1);
    notes.resize(kMaxNotes - 1);
    notes.push_back(fmt::format("The page and the result have {} more decisions of passes.", rest));
  }
  Lines lines;
  for (const std::string& note : notes) append(lines, wrap(note, kScreenColumns));
  return lines;
}

}  // namespace heddle::cli
