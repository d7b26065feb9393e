#include "cli/cc/host_tools.h"

#include <sys/stat.h>

#include <algorithm>

#include "cli/closed_libraries.h"
#include "cli/terminal.h"
#include "runtime/host/files.h"
#include "runtime/host/toolchain.h"

namespace heddle::cli::cc {
namespace {

constexpr const char* kOpenMp = "-fopenmp";

bool has(const Words& words, std::string_view word) { return std::ranges::count(words, word) > 0; }

bool is_folder(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

/// As under nvcc, g++ unless -ccbin names a compiler or its folder. Empty for clang.
std::string host_compiler(const Call& call) {
  const std::string& named = call.options.host_compiler;
  if (named.empty()) return find_program("g++").value_or("");
  return is_folder(named) ? named + "/g++" : named;
}

bool clang_has_openmp() {
  const Captured clang = run_captured({{Toolchain::find().clang, "-print-resource-dir"}});
  return is_regular_file(clang.output.substr(0, clang.output.find('\n')) + "/include/omp.h");
}

/// The others may decide what the preprocessor and the parser make of a source.
bool is_for_host_code_only(const std::string& flag) {
  return starts_with_any(flag, {"-O", "-g", "-pg", "-M", "-ffast-math", "-funsafe-math", "-ffinite-math",
                                "-ffp-contract", "-fstrict-aliasing", "-fsanitize", "-fstack-", "-fprofile",
                                "-finstrument", "-flto", "--coverage"});
}

Words for_clang(Words flags) {
  // A source that is free of gcc's warnings need not be free of clang's.
  std::erase_if(
      flags, [](const std::string& flag) { return starts_with_any(flag, {"-Werror", "-pedantic-errors"}); });
  if (has(flags, kOpenMp) && !clang_has_openmp()) {
    print_aside("heddle: OpenMP in CUDA sources runs on one thread, unless you install libomp-19-dev\n");
    std::erase(flags, kOpenMp);
  }
  return flags;
}

}  // namespace

CompileOptions compile_options(const Call& call, Language language) {
  CompileOptions options = call.options;
  options.host_compiler = host_compiler(call);
  const bool by_clang = language == Language::kCuda || options.host_compiler.empty();
  for (const std::string& flag : by_clang ? for_clang(call.host_compiler_flags) : call.host_compiler_flags) {
    options.host_flags.push_back(flag);
    if (!is_for_host_code_only(flag)) options.device_flags.push_back(flag);
  }
  return options;
}

CompileOptions link_options(const Call& call) {
  CompileOptions options = call.options;
  options.host_compiler = host_compiler(call);
  Words& flags = options.link_flags;
  append(flags, call.host_compiler_flags);
  // clang's OpenMP library also serves code from gcc, but not the other way round.
  const bool needs_libomp = (has(flags, kOpenMp) || has(call.libraries, "gomp")) && clang_has_openmp();
  if (needs_libomp) {
    options.host_compiler.clear();
    flags.emplace_back(kOpenMp);
  }
  flags.emplace_back("-Wl,--start-group");
  for (const std::string& library : call.libraries) {
    refuse_closed_library("lib" + library, "the program");
    const bool is_runtime = has({"cuda", "cudart", "cudart_static", "cudadevrt", "culibos"}, library);
    if (!is_runtime && !(needs_libomp && library == "gomp")) flags.push_back("-l" + library);
  }
  append(flags, {"-lstdc++", "-lm", "-Wl,--end-group"});  // -ccbin may name a C compiler
  return options;
}

}  // namespace heddle::cli::cc
