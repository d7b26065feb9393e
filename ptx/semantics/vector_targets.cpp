// Chooses among the host's vector instruction sets.
#include <hwy/detect_targets.h>

#include "ptx/semantics/semantics.h"
#include "ptx/semantics/vector_dispatch.h"

namespace heddle::ptx {
namespace {

/// Best first, as in HEDDLE_DISPATCH.
constexpr std::array<std::string_view, 3> kTargets{"avx512", "avx2", "portable"};
constexpr size_t kPortable = 2;

/// The extensions are those that Highway compiles each target with, but for F16C, which comes with FMA.
bool host_runs(size_t target) {
#if HWY_ARCH_X86_64
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("aes");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  return std::array{avx512 && (HWY_TARGETS & HWY_AVX3) != 0, avx2 && (HWY_TARGETS & HWY_AVX2) != 0,
                    true}[target];
#else
  return target == kPortable;
#endif
}

}  // namespace

constinit size_t selected_vector_target = kPortable;

std::vector<std::string> vector_targets() {
  std::vector<std::string> names;
  for (size_t target = 0; target < kTargets.size(); ++target) {
    if (host_runs(target)) names.emplace_back(kTargets[target]);
  }
  return names;
}

bool select_vector_target(std::string_view name) {
  for (size_t target = 0; target < kTargets.size(); ++target) {
    if (host_runs(target) && (name == "auto" || name == kTargets[target])) {
      selected_vector_target = target;
      return true;
    }
  }
  return false;
}

}  // namespace heddle::ptx
