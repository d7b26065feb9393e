#include "tests/model/test_gpu.h"

#include <gtest/gtest.h>

#include "ptx/code/kernel_library.h"

namespace heddle::test {

model::Config one_sm() {
  model::Config config;
  config.gpu.sm_count = 1;
  config.dram.clock_mhz = config.gpu.clock_mhz;
  return config;
}

std::string repeat(const std::string& text, unsigned times) {
  std::string all;
  for (unsigned i = 0; i < times; ++i) all += text + "\n";
  return all;
}

TestGpu::TestGpu(const model::Config& settings, uint64_t buffer_bytes)
    : config(settings),
      gpu(config),
      buffer(gpu.allocate(buffer_bytes, model::Allocation::Kind::kDevice, "the buffer")->begin) {}

model::Launch TestGpu::prepare(const std::string& snippet, uint32_t threads, uint32_t blocks) const {
  const std::string shared =
      snippet.find("scratch") != std::string::npos ? ".shared .align 16 .b8 scratch[16384];" : "";
  const std::string text = R"(.version 7.0
    .target sm_70
    .address_size 64
    .visible .entry snippet(.param .u64 buffer) {
    .reg .pred %p<16>; .reg .b32 %r<16>; .reg .f32 %f<16>; .reg .f64 %d<16>; .reg .b64 %a<16>;)" +
                           shared + "ld.param.u64 %a0, [buffer]; mov.u32 %r0, %tid.x;\n" + snippet +
                           "\nret; }";
  ptx::CompileOptions options;
  options.target.warp_width = config.sm.warp_width;
  const auto arguments = std::as_bytes(std::span(&buffer, 1));
  return {.program =
              std::make_shared<ptx::Program>(ptx::KernelLibrary(text, "snippet").compile("snippet", options)),
          .display_name = "snippet",
          .shape = {{blocks}, {threads}},
          .arguments = {arguments.begin(), arguments.end()}};
}

model::LaunchResult TestGpu::run(const model::Launch& launch) {
  gpu.start(launch);
  model::LaunchResult result = gpu.advance(UINT64_MAX, model::Gpu::Host::kBlocked).at(0);
  const model::Metrics& metrics = result.profile.metrics;
  EXPECT_EQ(metrics.sm_cycles, metrics.cycles * config.gpu.sm_count);
  for (const uint64_t cycles : metrics.stalls.values) EXPECT_LE(cycles, metrics.sm_cycles);
  for (const uint64_t cycles : metrics.warp_stalls.values)
    EXPECT_LE(cycles, metrics.sm_cycles * config.sm.max_warps);
  return result;
}

model::LaunchResult TestGpu::run(const std::string& snippet, uint32_t threads, uint32_t blocks) {
  return run(prepare(snippet, threads, blocks));
}

model::Metrics TestGpu::warm(const std::string& snippet, uint32_t threads, uint32_t blocks) {
  const model::Launch launch = prepare(snippet, threads, blocks);
  run(launch);
  const model::LaunchResult result = run(launch);
  EXPECT_EQ(result.outcome, model::Outcome::kCompleted) << result.diagnosis;
  return result.profile.metrics;
}

double TestGpu::cycles_per_step(const std::string& before, const std::string& step, const std::string& after,
                                uint32_t threads) {
  constexpr unsigned kSteps = 12;
  const uint64_t few = warm(before + repeat(step, kSteps) + after, threads).cycles;
  const uint64_t many = warm(before + repeat(step, 2 * kSteps) + after, threads).cycles;
  return static_cast<double>(many - few) / kSteps;
}

}  // namespace heddle::test
