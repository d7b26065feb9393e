// pass_timer MACHINE KEY=VALUE FILE.ptx...: the milliseconds that passes take on each kernel of a large
// launch.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <span>

#include "cli/resources.h"
#include "model/system/config_loader.h"
#include "ptx/ir/limits.h"
#include "ptx/link/names.h"
#include "runtime/device/target.h"
#include "runtime/host/files.h"

namespace heddle {
namespace {

double least_milliseconds(const ptx::KernelLibrary& library, const std::string& kernel,
                          const model::Config& config) {
  std::chrono::duration<double, std::milli> least = std::chrono::hours(1);
  for (int attempt = 0; attempt < 3; ++attempt) {
    ptx::Launch launch{{{1 << 16}, {256}, 1024}};
    const auto start = std::chrono::steady_clock::now();
    library.rewrite(kernel, runtime::passes_of(config), runtime::target_of(config, kernel), launch);
    least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
  }
  return least.count();
}

}  // namespace
}  // namespace heddle

int main(int count, char** words) try {
  using namespace heddle;
  if (count < 4) throw std::runtime_error("usage: pass_timer MACHINE KEY=VALUE FILE.ptx...");
  const model::Config config = model::load_config({words[1], {words[2]}}, cli::machine_directory());
  for (const char* path : std::span(words, count).subspan(3)) {
    const ptx::KernelLibrary library(read_file(path, ptx::ir::kMaxTextBytes), path);
    for (const std::string& kernel : library.kernel_names())
      fmt::print("{:8.1f}  {}\n", least_milliseconds(library, kernel, config), ptx::demangle(kernel));
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
