#include "tests/passes/bench.h"

#include <gtest/gtest.h>

#include <cstring>

#include "model/sm/occupancy.h"
#include "model/system/config_loader.h"
#include "model/system/gpu.h"
#include "ptx/ir/parser.h"
#include "ptx/ir/printer.h"
#include "ptx/passes/pass.h"
#include "runtime/device/target.h"
#include "runtime/host/process.h"
#include "tests/support/scratch.h"

namespace heddle::test {

std::string module_of(const std::string& body, const std::string& declarations) {
  return ".version 7.0\n.target sm_75\n.address_size 64\n.file 1 \"/src/k.cu\"\n" + declarations + R"(
    .visible .entry k(.param .u64 buffer, .param .u32 n) {
      .reg .pred %p<1000>; .reg .b32 %r<1000>; .reg .f32 %f<1000>; .reg .b64 %a<1000>; .reg .b32 %s<10>;
      .loc 1 1 0
      mov.u32 %s0, %tid.x; mov.u32 %s1, %tid.y; mov.u32 %s2, %ntid.x; mov.u32 %s3, %ntid.y;
      mov.u32 %s4, %ctaid.x; mov.u32 %s5, %ctaid.y; mov.u32 %s6, %nctaid.x;
      mad.lo.u32 %r1, %s1, %s2, %s0; mad.lo.u32 %r2, %s5, %s6, %s4; mul.lo.u32 %r3, %s2, %s3;
      mad.lo.u32 %r0, %r2, %r3, %r1;
      ld.param.u32 %r4, [n]; ld.param.u64 %a2, [buffer]; cvta.to.global.u64 %a0, %a2;
      mad.wide.u32 %a1, %r0, 4, %a0;
      .loc 1 7 0
    )" + body +
         "\nret; }\n";
}

model::Config config_with(const std::vector<std::string>& settings) {
  model::ConfigRequest request;
  request.overrides = settings;
  return model::load_config(request, source_path("configs/machines"));
}

Rewritten::Rewritten(const std::string& module, const model::Config& config, const ptx::LaunchShape& shape)
    : launch{shape} {
  ptx::ir::Module parsed = ptx::ir::parse(module, "k.ptx");
  ptx::ir::Function& kernel = *std::ranges::find(parsed.functions, "k", &ptx::ir::Function::name);
  rewrite =
      ptx::run_passes(runtime::passes_of(config), kernel, launch, {parsed, runtime::target_of(config, "k")});
  if (applied()) kernel = *rewrite.kernel;
  text = ptx::ir::print(parsed);
}

size_t Rewritten::count(const std::string& part) const {
  size_t found = 0;
  for (const std::vector<std::string>& block : ptx::ir::print_instructions(*rewrite.kernel))
    found += std::ranges::count_if(
        block, [&](const std::string& each) { return each.find(part) != std::string::npos; });
  return found;
}

Bench::Bench(const model::Config& config)
    : config_(config),
      gpu_(std::make_unique<model::Gpu>(config_)),
      buffer_(gpu_->allocate(4 * kWords, model::Allocation::Kind::kDevice, "the buffer")->begin) {}

Bench::~Bench() = default;

std::vector<uint32_t> Bench::run(const std::string& module, const ptx::Launch& launch, uint32_t n,
                                 bool timed) {
  std::vector<uint32_t> words(kWords);
  for (uint32_t i = 0; i < kWords; ++i) words[i] = initial(i);
  gpu_->copy_to_device(buffer_, std::as_bytes(std::span(words)));

  ptx::CompileOptions options{runtime::target_of(config_, "k"), nullptr};
  options.target.max_registers = model::register_budget(config_, launch.shape.block.count());
  const auto program =
      std::make_shared<ptx::Program>(ptx::KernelLibrary(module, "k.ptx").compile("k", options));
  std::vector<uint32_t> arguments{static_cast<uint32_t>(buffer_), static_cast<uint32_t>(buffer_ >> 32), n};
  arguments.insert(arguments.end(), launch.added_arguments.begin(), launch.added_arguments.end());
  const auto bytes = std::as_bytes(std::span(arguments));
  EXPECT_EQ(bytes.size(), program->parameter_bytes);
  gpu_->start({.program = program,
               .display_name = "k",
               .shape = launch.shape,
               .arguments = {bytes.begin(), bytes.end()},
               .functional = !timed});
  const model::LaunchResult result = gpu_->advance(UINT64_MAX, model::Gpu::Host::kBlocked).at(0);
  diagnosis = result.diagnosis;
  if (result.outcome != model::Outcome::kCompleted) return {};
  metrics = result.profile.metrics;
  gpu_->copy_to_host(std::as_writable_bytes(std::span(words)), buffer_);
  return words;
}

bool has_assembler() { return find_program("ptxas").has_value(); }

std::string assembler_errors(const std::vector<std::string>& modules) {
  const Scratch scratch;
  for (const std::string& module : modules) {
    const auto run = run_captured({{"ptxas", "-O0", "-w", "-arch=sm_75", "-o", scratch.path("k.cubin"),
                                    scratch.write("k.ptx", module)}});
    if (run.exit.code != 0) return run.output + module;
  }
  return "";
}

}  // namespace heddle::test
