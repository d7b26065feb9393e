#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/system/gpu.h"

namespace heddle::test {

/// The default machine with one SM and one clock, so that cycles are easy to add up by hand.
model::Config one_sm();

std::string repeat(const std::string& text, unsigned times);

/// Runs snippets of PTX. A snippet has registers %p, %r, %f, %d and %a (64 bits) 0 to 15, `scratch`
/// (16 KiB of shared memory if it names that), its buffer's address in %a0 and its thread's index in %r0.
class TestGpu {
 public:
  explicit TestGpu(const model::Config& settings = one_sm(), uint64_t buffer_bytes = 1 << 20);

  model::Launch prepare(const std::string& snippet, uint32_t threads, uint32_t blocks = 1) const;
  model::LaunchResult run(const model::Launch& launch);
  model::LaunchResult run(const std::string& snippet, uint32_t threads = 32, uint32_t blocks = 1);

  /// The second of two runs, which finds its code cached.
  model::Metrics warm(const std::string& snippet, uint32_t threads = 32, uint32_t blocks = 1);

  /// The cycles that one more `step` adds between `before` and `after`.
  double cycles_per_step(const std::string& before, const std::string& step, const std::string& after,
                         uint32_t threads = 32);

  template <typename T>
  void write(const std::vector<T>& values) {
    gpu.copy_to_device(buffer, std::as_bytes(std::span(values)));
  }

  template <typename T>
  std::vector<T> read(size_t count) {
    std::vector<T> values(count);
    gpu.copy_to_host(std::as_writable_bytes(std::span(values)), buffer);
    return values;
  }

  model::Config config;
  model::Gpu gpu;
  model::Address buffer;
};

}  // namespace heddle::test
