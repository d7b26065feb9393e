#include "cli/compile/clang_flags.h"

#include <algorithm>
#include <array>

#include "cli/resources.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

/// What we have clang generate code for. The first has all that our headers use.
constexpr std::array kCodeTargets{70U, 72U, 75U, 80U, 86U, 87U, 89U, 90U};

unsigned code_target(unsigned architecture) {
  return *(std::ranges::upper_bound(kCodeTargets, std::max(architecture, kCodeTargets[0])) - 1);
}

bool holds_nvidia_headers(const std::string& folder) {
  return is_regular_file(folder + "/crt/host_defines.h");
}

}  // namespace

// Given no path, clang looks for a toolkit, whatever it compiles.
Words clang_base_flags() { return {"--cuda-path=/nonexistent", "-Qunused-arguments", "-pthread"}; }

// Beside the language, these accept what nvcc and gcc accept and clang would refuse.
Words clang_language_flags(Language language, unsigned architecture) {
  if (language == Language::kC) {
    return {"-xc",
            "-fcommon",
            "-Wno-implicit-int",
            "-Wno-implicit-function-declaration",
            "-Wno-deprecated-non-prototype",
            "-Wno-error=int-conversion",
            "-Wno-error=return-type",
            "-Wno-error=incompatible-function-pointer-types"};
  }
  Words flags{language == Language::kCuda ? "-xcuda" : "-xc++",
              "-fno-strict-return",
              "-Wno-unknown-warning-option",
              "-Wno-ignored-optimization-argument",
              "-Wno-register",
              "-Wno-c++11-narrowing",
              "-Wno-reserved-user-defined-literal",
              "-Wno-dynamic-exception-spec",
              "-Wno-enum-constexpr-conversion",
              "-Wno-missing-template-arg-list-after-template-kw",
              "-Wno-vla-cxx-extension",
              "-Wno-error=non-pod-varargs",
              "-Wno-error=address-of-temporary",
              "-Wno-error=return-type"};
  if (language == Language::kCuda) {
    // Without an SDK version clang would emit the launch calls of CUDA 9. The header's detour makes it a
    // system header, which an absolute path would not, and one that no file of the user's shadows.
    append(flags,
           {"-nocudainc", "-nocudalib", "--cuda-gpu-arch=sm_" + std::to_string(code_target(architecture)),
            "-fuse-cuid=none", "-Xclang", "-target-sdk-version=12.0", "-Xclang",
            "-fcuda-allow-variadic-functions", "-include", "heddle/../cuda_runtime.h"});
  }
  return flags;
}

// The host pass sees the same code, so one set of warnings is enough. nvcc lets device code reinterpret
// memory through a pointer of any type, and programs rely on that.
Words clang_device_flags(unsigned architecture, const std::string& libclc) {
  return {"--cuda-device-only",
          "-w",
          "-O2",
          "-fno-strict-aliasing",
          code_target(architecture) <= 80 ? "--cuda-feature=+ptx73" : "--cuda-feature=+ptx80",
          "-fcheck-new",  // on the device, new returns null
          "-U__CUDA_ARCH__",
          "-D__CUDA_ARCH__=" + std::to_string(10 * architecture),
          "-gline-directives-only",
          "-Xclang",
          "-mlink-builtin-bitcode",
          "-Xclang",
          libclc};
}

Words preprocessor_flags(const CompileOptions& options) {
  Words flags{"-isystem", include_directory(), "-D__NVCC__"};
  if (options.relocatable) flags.emplace_back("-D__CUDACC_RDC__");
  // Makefiles name an installed toolkit's headers, which must not take the place of ours.
  for (const std::string& folder : options.include_directories)
    append(flags, {holds_nvidia_headers(folder) ? "-idirafter" : "-I", folder});
  return flags;
}

}  // namespace heddle::cli
