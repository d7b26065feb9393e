// Chooses among the host's vector instruction sets, through Highway's own dispatch.
#include <hwy/targets.h>

#include "ptx/semantics/semantics.h"

namespace heddle::ptx {
namespace {

struct Target {
  std::string_view name;
  int64_t bit;  ///< Highway gives better targets lower bits
};
constexpr Target kTargets[] = {{"avx512", HWY_AVX3}, {"avx2", HWY_AVX2}, {"portable", HWY_STATIC_TARGET}};

bool host_runs(const Target& target) {
  // Asked once, since the answer leaves out what a selection has disabled.
  static const int64_t supported = (hwy::SupportedTargets() & HWY_TARGETS) | HWY_STATIC_TARGET;
  return (supported & target.bit) != 0;
}

}  // namespace

std::vector<std::string> vector_targets() {
  std::vector<std::string> names;
  for (const Target& target : kTargets) {
    if (host_runs(target)) names.emplace_back(target.name);
  }
  return names;
}

bool select_vector_target(std::string_view name) {
  for (const Target& target : kTargets) {
    if (host_runs(target) && (name == "auto" || name == target.name)) {
      hwy::DisableTargets(target.bit - 1);
      return true;
    }
  }
  return false;
}

}  // namespace heddle::ptx
