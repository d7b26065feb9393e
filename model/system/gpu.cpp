#include "model/system/gpu.h"

#include <fmt/core.h>

#include <cfenv>
#include <cstring>
#include <map>
#include <stdexcept>

#include "model/system/functional_engine.h"
#include "model/system/timed_engine.h"
#include "ptx/semantics/semantics.h"

namespace heddle::model {
namespace {

/// Kernels compute on the host's floating-point unit, whose modes the program may have changed.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

}  // namespace

/// Between calls, memory is current: the caches are published after the model runs, and refreshed after
/// anything else writes.
class Gpu::Implementation {
 public:
  const Config config;
  AddressSpace memory{uint64_t{config.dram.megabytes} << 20};
  Chip chip{config, memory};
  TimedEngine timed{"gpu", chip};
  FunctionalEngine functional{config};
  MemorySystem& caches = timed.memory_system();

  std::optional<KernelRun> run;
  Engine* engine = nullptr;

  explicit Implementation(Config settings) : config(std::move(settings)) {
    sc_core::sc_start(sc_core::SC_ZERO_TIME);  // ends elaboration, so that the sockets work
  }

  const Allocation* allocate(uint64_t bytes, Allocation::Kind kind, std::string label) {
    const Allocation* allocation = memory.allocate(bytes, kind, std::move(label));
    if (allocation != nullptr) caches.refresh(allocation->physical, bytes);
    return allocation;
  }

  uint64_t physical(Address address) const {
    const Allocation& allocation = *memory.find(address);
    return allocation.physical + (address - allocation.begin);
  }

  const std::byte* read(Address source) { return caches.direct_pointer(physical(source)); }

  template <typename Writer>
  void write(Address destination, uint64_t bytes, Writer writer) {
    if (bytes == 0) return;
    const uint64_t place = physical(destination);
    writer(caches.direct_pointer(place));
    caches.refresh(place, bytes);
    if (config.memory.copies_fill_l2) caches.install(place, bytes);
    wait_for_copy(bytes);
  }

  void wait_for_copy(uint64_t bytes) {
    // A launch that is under way keeps its own time.
    if (!run) timed.wait(divide_up(bytes, config.memory.copy_bytes_per_cycle));
  }

  void start(Launch launch) {
    const KernelCode& code = load(launch);
    KernelRun& started = run.emplace(std::move(launch), code, memory, config);
    if (started.local_memory_bytes() > 0) place_local_memory();
    engine = started.launch.functional ? static_cast<Engine*>(&functional) : &timed;
    if (engine == &timed && config.memory.flush_before_launch) caches.flush();
    started.result.profile.start_cycle = timed.now();
    engine->start(started);
  }

 private:
  const KernelCode& load(const Launch& launch) {
    if (const auto known = kernels_.find(launch.program.get()); known != kernels_.end()) return known->second;
    KernelCode code(launch.program, config);
    code.physical = reserve(code.instructions.size() * config.sm.instruction_bytes, "code", launch).physical;
    return kernels_.emplace(launch.program.get(), std::move(code)).first->second;
  }

  void place_local_memory() {
    const uint64_t bytes = run->local_memory_bytes();
    if (local_memory_ != nullptr && local_memory_->bytes < bytes)
      memory.free(*std::exchange(local_memory_, nullptr));
    if (local_memory_ == nullptr) local_memory_ = &reserve(bytes, "local memory", run->launch);
    run->place_local_memory(*local_memory_);
  }

  const Allocation& reserve(uint64_t bytes, const char* purpose, const Launch& launch) {
    if (const Allocation* allocation = allocate(bytes, Allocation::Kind::kInternal, purpose))
      return *allocation;
    const std::string message =
        fmt::format("kernel {} needs {} bytes for its {}, but only {} are free; dram.megabytes sets the size",
                    launch.display_name, bytes, purpose, memory.free_bytes());
    run.reset();
    throw std::runtime_error(message);
  }

  std::map<const ptx::Program*, KernelCode> kernels_;
  const Allocation* local_memory_ = nullptr;
};

Gpu::Gpu(const Config& config) {
  if (!ptx::select_vector_target(config.simulator.vector_target)) {
    throw std::runtime_error(
        fmt::format("simulator.vector_target: this host cannot run {}", config.simulator.vector_target));
  }
  implementation_ = std::make_unique<Implementation>(config);
}

Gpu::~Gpu() = default;

uint64_t Gpu::elapsed_cycles() const { return implementation_->timed.now(); }

const Allocation* Gpu::allocate(uint64_t bytes, Allocation::Kind kind, std::string label) {
  return implementation_->allocate(bytes, kind, std::move(label));
}

bool Gpu::free(Address begin) {
  const Allocation* allocation = find(begin);
  if (allocation == nullptr || allocation->begin != begin) return false;
  implementation_->memory.free(*allocation);
  return true;
}

const Allocation* Gpu::find(Address address) const { return implementation_->memory.find(address); }

uint64_t Gpu::free_bytes() const { return implementation_->memory.free_bytes(); }

void Gpu::copy_to_device(Address destination, std::span<const std::byte> source) {
  implementation_->write(destination, source.size(),
                         [&](std::byte* to) { std::memmove(to, source.data(), source.size()); });
}

void Gpu::copy_to_host(std::span<std::byte> destination, Address source) {
  if (destination.empty()) return;
  std::memmove(destination.data(), implementation_->read(source), destination.size());
  implementation_->wait_for_copy(destination.size());
}

void Gpu::copy_on_device(Address destination, Address source, uint64_t bytes) {
  implementation_->write(destination, bytes,
                         [&](std::byte* to) { std::memmove(to, implementation_->read(source), bytes); });
}

void Gpu::fill(Address destination, std::byte value, uint64_t bytes) {
  implementation_->write(destination, bytes, [&](std::byte* to) { std::fill_n(to, bytes, value); });
}

void Gpu::start(Launch launch) { implementation_->start(std::move(launch)); }

std::optional<LaunchResult> Gpu::advance(uint64_t cycles, Host host) {
  Implementation& gpu = *implementation_;
  const DefaultFloatingPoint floating_point;
  for (const Allocation* allocation : gpu.memory.host_visible())
    gpu.caches.refresh(allocation->physical, allocation->bytes);
  const bool ended = gpu.engine->advance(cycles, host);
  gpu.caches.publish();
  if (!ended) return std::nullopt;

  if (gpu.engine == &gpu.functional) gpu.caches.refresh_all();
  LaunchResult result = std::move(gpu.run->result);
  gpu.run.reset();
  return result;
}

LaunchProgress Gpu::progress() const {
  const Implementation& gpu = *implementation_;
  if (!gpu.run) return {};
  return {gpu.run->blocks_finished, gpu.engine->cycles(), gpu.run->warp_instructions()};
}

}  // namespace heddle::model
