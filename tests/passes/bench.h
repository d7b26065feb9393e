// Runs a kernel on the model before and after passes.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/inspect/profile.h"
#include "model/system/config.h"
#include "ptx/code/kernel_library.h"

namespace heddle::model {
class Gpu;
}

namespace heddle::test {

/// A module with `declarations` and a kernel "k", whose parameters are `.u64 buffer` and `.u32 n`. Its body
/// finds %p, %r, %f and %a (64 bits) 0 to 999 declared, and these set:
///   %r0 the thread's number in the grid, %r1 in its block, %r2 the block's number, %r3 its size, %r4 n,
///   %a0 the buffer, and %a1 the thread's own word there.
std::string module_of(const std::string& body, const std::string& declarations = "");

/// The default machine, under `-s` settings.
model::Config config_with(const std::vector<std::string>& settings);

/// What the config's passes make of "k".
struct Rewritten {
  Rewritten(const std::string& module, const model::Config& config, const ptx::LaunchShape& shape);

  bool applied() const { return rewrite.kernel != nullptr; }
  const std::string& reason() const { return rewrite.reports.back().reason; }
  /// The instructions whose text has that part.
  size_t count(const std::string& part) const;

  ptx::Launch launch;
  ptx::Rewrite rewrite;
  std::string text;  ///< of the whole module
};

/// A process can have only one.
class Bench {
 public:
  static constexpr size_t kWords = 1 << 15;

  explicit Bench(const model::Config& config);
  ~Bench();

  /// Returns the buffer, whose word i starts as initial(i). It is empty if the launch fails.
  std::vector<uint32_t> run(const std::string& module, const ptx::Launch& launch, uint32_t n,
                            bool timed = false);
  static uint32_t initial(uint32_t i) { return (i * 2654435761U) >> 12; }

  model::Metrics metrics;  ///< of the last run
  std::string diagnosis;

 private:
  model::Config config_;
  std::unique_ptr<model::Gpu> gpu_;
  uint64_t buffer_;
};

/// What NVIDIA's assembler prints if it refuses one of the modules; empty if it takes them all.
std::string assembler_errors(const std::vector<std::string>& modules);
bool has_assembler();

}  // namespace heddle::test
