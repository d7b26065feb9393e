#include "heddle/gpu.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <future>
#include <list>
#include <mutex>
#include <stdexcept>

#include "model/inspect/energy.h"
#include "model/system/config_loader.h"
#include "runtime/device/arguments.h"
#include "runtime/host/process.h"
#include "runtime/platform/loaded_ptx.h"

namespace heddle {
namespace {

std::string machine_directory() {
  return std::filesystem::path(own_binary()).parent_path() / "../../share/heddle/configs/machines";
}

model::Config config_of(const Gpu::Settings& settings) {
  model::Config config = model::load_config({settings.machine, settings.overrides}, machine_directory());
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw std::runtime_error(fmt::format("as a part of a platform, the GPU needs {}", rule));
  };
  require(sc_core::sc_get_time_resolution() == sc_core::sc_time(1, sc_core::SC_PS),
          "a time resolution of 1 ps");
  require(config.memory.ideal == "none", "memory.ideal=none");
  require(!config.cpu.tracing, "cpu.tracing=false");
  require(!config.rtl.any_on(), "each block of rtl off");
  require(config.sampling.kernels.empty() && config.sampling.launches.empty(), "no sampling");
  static bool is_first = true;
  require(std::exchange(is_first, false), "a process to itself");
  return config;
}

/// Compiling needs more stack than an SC_THREAD has.
decltype(auto) on_large_stack(const auto& work) { return std::async(std::launch::async, work).get(); }

Gpu::Metrics metrics_of(const model::Metrics& counts, const model::Config& config) {
  Gpu::Metrics metrics;
  const auto add = [&](const std::string& name, auto value) { metrics[name] = static_cast<double>(value); };
  add("cycles", counts.cycles);
  add("sm_cycles", counts.sm_cycles);
  add("warp_instructions", counts.warp_instructions);
  add("thread_instructions", counts.thread_instructions);
  add("warp_efficiency",
      metrics["thread_instructions"] / metrics["warp_instructions"] / config.sm.warp_width);
  add("energy_joules", model::energy_of(counts, config).joules);
  for (size_t label = 0; label < model::kStallCount; ++label) {
    add(fmt::format("stalls.{}", model::kStalls[label].key), counts.stalls.values[label]);
    add(fmt::format("warp_stalls.{}", model::kStalls[label].key), counts.warp_stalls.values[label]);
  }
  for (size_t counter = 0; counter < model::kCounterCount; ++counter)
    add(fmt::format("counters.{}", model::kCounters[counter].key), counts.counters.values[counter]);
  return metrics;
}

/// Pointers to their values.
std::vector<const void*> checked_arguments(runtime::Kernel& kernel,
                                           const std::vector<Gpu::Argument>& arguments) {
  const std::vector<ptx::Parameter>& parameters = kernel.unconstrained_program().parameters;
  if (arguments.size() != parameters.size()) {
    throw std::runtime_error(fmt::format("{} takes {} arguments, not {}", kernel.display_name(),
                                         parameters.size(), arguments.size()));
  }
  std::vector<const void*> values;
  for (size_t index = 0; index < parameters.size(); ++index) {
    const std::vector<std::byte>& bytes = arguments[index].bytes;
    if (bytes.size() != parameters[index].bytes) {
      throw std::runtime_error(fmt::format("argument {} of {} has {} bytes, and must have {}", index + 1,
                                           kernel.display_name(), bytes.size(), parameters[index].bytes));
    }
    values.push_back(bytes.data());
  }
  return values;
}

}  // namespace

class Gpu::Implementation {
 public:
  const model::Config config;
  const uint64_t base;
  model::PlatformBridge bridge{"bridge", base};
  model::Gpu gpu{config, bridge};
  std::list<platform::LoadedPtx> loaded;  ///< the latest first
  sc_core::sc_mutex turn;
  bool has_failed = false;

  explicit Implementation(const Settings& settings)
      : config(config_of(settings)), base(settings.memory_base) {}

  model::Launch prepare(const std::string& name, const ptx::LaunchShape& shape,
                        const std::vector<Argument>& arguments) {
    runtime::Kernel& kernel = find(name);
    runtime::check_dimensions(kernel.display_name(), shape, config);
    const std::vector<const void*> values = checked_arguments(kernel, arguments);
    const auto is_variable = [&](const model::Allocation& allocation) {
      return std::ranges::any_of(
          loaded, [&](const platform::LoadedPtx& ptx) { return ptx.has_variable_at(allocation.begin); });
    };
    ptx::Launch launch{.shape = shape,
                       .arguments_overlap = runtime::arguments_overlap(
                           runtime::pack(kernel.unconstrained_program(), values.data()), gpu, is_variable)};
    const runtime::Variant& variant = kernel.variant_for(launch);
    return {.program = variant.program,
            .display_name = variant.name,
            .shape = launch.shape,
            .arguments = runtime::pack(*variant.program, values.data(), launch.added_arguments)};
  }

  model::LaunchResult run(model::Launch launch) {
    for (platform::LoadedPtx& ptx : loaded) ptx.initialize(gpu, bridge);
    gpu.catch_up();
    gpu.start(std::move(launch));
    has_failed = true;  // unless it comes back
    model::LaunchResult result = std::move(gpu.advance(UINT64_MAX, model::Gpu::Host::kBlocked).at(0));
    bridge.await_writes();
    has_failed = result.outcome != model::Outcome::kCompleted;
    return result;
  }

 private:
  runtime::Kernel& find(const std::string& name) {
    for (platform::LoadedPtx& ptx : loaded) {
      if (runtime::Kernel* const kernel = ptx.find(name)) return *kernel;
    }
    throw std::runtime_error("no PTX that was loaded has a kernel " + name);
  }
};

Gpu::Gpu(const sc_core::sc_module_name& name, const Settings& settings)
    : sc_module(name), socket("socket"), implementation_(std::make_unique<Implementation>(settings)) {
  implementation_->bridge.outside.bind(socket);
}

Gpu::~Gpu() = default;

void Gpu::load_ptx(const std::string& text) {
  Implementation& self = *implementation_;
  // Placing its variables may call the platform, which expects that on its own thread.
  self.loaded.emplace_front(on_large_stack([&] { return std::make_unique<ptx::KernelLibrary>(text, "PTX"); }),
                            self.config, self.gpu);
}

Gpu::Buffer Gpu::allocate(uint64_t bytes) {
  const model::Allocation& buffer = platform::allocate(implementation_->gpu, bytes, "a buffer");
  return {buffer.begin, implementation_->base + buffer.physical};
}

void Gpu::free(const Buffer& buffer) {
  if (!implementation_->gpu.free(buffer.pointer))
    throw std::runtime_error(fmt::format("no buffer starts at the pointer {:#x}", buffer.pointer));
}

Gpu::Metrics Gpu::launch(const std::string& kernel, Size grid, Size block,
                         const std::vector<Argument>& arguments, uint32_t shared_bytes) {
  Implementation& self = *implementation_;
  if (!sc_core::sc_is_running() ||
      sc_core::sc_get_current_process_handle().proc_kind() != sc_core::SC_THREAD_PROC_)
    throw std::runtime_error("a launch takes simulated time, so it must come from an SC_THREAD");
  const std::lock_guard turn(self.turn);
  if (self.has_failed) throw std::runtime_error("an earlier launch has failed, and the GPU takes no more");
  const model::LaunchResult result = self.run(on_large_stack([&] {
    return self.prepare(kernel, {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes},
                        arguments);
  }));
  for (const std::string& warning : result.warnings) SC_REPORT_WARNING("heddle", warning.c_str());
  if (self.has_failed) throw std::runtime_error(result.diagnosis);
  return metrics_of(result.profile.metrics, self.config);
}

}  // namespace heddle
