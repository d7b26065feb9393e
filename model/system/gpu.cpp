#include "model/system/gpu.h"

#include <fmt/core.h>

#include <cfenv>
#include <cstring>
#include <map>
#include <stdexcept>
#include <utility>

#include "model/system/executive.h"
#include "model/system/twins.h"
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
  Chip chip;
  Executive executive{chip};
  MemorySystem& caches = executive.memory_system();
  struct {
    uint64_t cycles = 0;
    uint64_t bytes = 0;
  } copies;                      ///< that have been neither taken nor forgotten
  bool host_wrote_more = false;  ///< than the CPU does

  Implementation(Config settings, const TraceWindow& trace, Twins* twins, PlatformBridge* platform)
      : config(std::move(settings)), chip{config, memory, Trace(trace), twins, platform} {
    if (!ptx::select_vector_target(config.simulator.vector_target)) {
      throw std::runtime_error(
          fmt::format("simulator.vector_target: this host cannot run {}", config.simulator.vector_target));
    }
    if (platform == nullptr)
      sc_core::sc_start(sc_core::SC_ZERO_TIME);  // ends elaboration, so that the sockets work
  }

  const Allocation* allocate(uint64_t bytes, Allocation::Kind kind, std::string label) {
    const Allocation* allocation = memory.allocate(bytes, kind, std::move(label));
    if (allocation != nullptr) caches.refresh(allocation->physical, bytes);
    return allocation;
  }

  uint64_t physical(Address address) const { return memory.find(address)->physical_of(address); }

  /// Neighbours go together, since one long range costs less than many short ones.
  void refresh_host_visible() {
    constexpr uint64_t kMostGap = 4096;
    uint64_t begin = 0, end = 0;
    for (const Allocation* allocation : memory.host_visible()) {
      if (end == 0 || allocation->physical - end > kMostGap) {
        if (end > 0) caches.refresh(begin, end - begin);
        begin = allocation->physical;
      }
      end = allocation->physical + allocation->bytes;
    }
    if (end > 0) caches.refresh(begin, end - begin);
  }

  const std::byte* read(Address source) { return caches.direct_pointer(physical(source)); }

  template <typename Writer>
  void write(Address destination, uint64_t bytes, Writer writer) {
    if (bytes == 0) return;
    const uint64_t place = physical(destination);
    writer(caches.direct_pointer(place));
    caches.refresh(place, bytes);
    caches.install(place, bytes);
    if (cpu_may_cache(destination)) executive.cpu()->give_up(place, bytes);
    chip.progressed = true;
    charge_copy(bytes);
  }

  bool cpu_may_cache(Address address) {
    const Allocation* const allocation = executive.cpu() != nullptr ? memory.find(address) : nullptr;
    return allocation != nullptr && allocation->kind == Allocation::Kind::kHostVisible;
  }

  /// After a copy to the host.
  void take_from_cpu(Address destination, uint64_t bytes) {
    if (!cpu_may_cache(destination)) return;
    const uint64_t place = physical(destination);
    caches.refresh(place, bytes);
    executive.cpu()->give_up(place, bytes);
  }

  void charge_copy(uint64_t bytes) {
    copies.cycles += divide_up(bytes, config.memory.copy_bytes_per_cycle);
    copies.bytes += bytes;
  }

  void start(Launch launch) {
    const KernelCode& code = load(launch);
    if (chip.twins != nullptr && !launch.functional) chip.twins->admit(code);
    auto run = std::make_unique<KernelRun>(std::move(launch), code, memory, executive.watch(), config);
    if (run->local_memory_bytes() > 0) lend_local_memory(*run);
    if (!run->launch.functional && config.memory.flush_before_launch) caches.flush();
    // Ideal L1s write past the L2, from which the constant caches read. So does a platform.
    if (config.memory.ideal == "l1" || chip.platform != nullptr) caches.refresh_all();
    host_wrote_more = true;
    executive.start(std::move(run));
  }

  LaunchResult retire(KernelRun& run) {
    if (run.local_memory_bytes() > 0) {
      if (spare_local_memory_ != nullptr) memory.free(*spare_local_memory_);
      spare_local_memory_ = &run.local_memory();
    }
    return std::move(run.result);
  }

 private:
  const KernelCode& load(const Launch& launch) {
    if (const auto known = kernels_.find(launch.program.get()); known != kernels_.end()) return known->second;
    KernelCode code(launch.program, config);
    code.physical = reserve(code.instructions.size() * config.sm.instruction_bytes, "code", launch).physical;
    return kernels_.emplace(launch.program.get(), std::move(code)).first->second;
  }

  void lend_local_memory(KernelRun& run) {
    const uint64_t bytes = run.local_memory_bytes();
    const Allocation* spare = std::exchange(spare_local_memory_, nullptr);
    if (spare != nullptr && spare->bytes < bytes) memory.free(*std::exchange(spare, nullptr));
    run.place_local_memory(spare != nullptr ? *spare : reserve(bytes, "local memory", run.launch));
  }

  const Allocation& reserve(uint64_t bytes, const char* purpose, const Launch& launch) {
    if (const Allocation* allocation = allocate(bytes, Allocation::Kind::kInternal, purpose))
      return *allocation;
    throw std::runtime_error(
        fmt::format("kernel {} needs {} bytes for its {}, but only {} are free; dram.megabytes sets the size",
                    launch.display_name, bytes, purpose, memory.free_bytes()));
  }

  std::map<const ptx::Program*, KernelCode> kernels_;
  const Allocation* spare_local_memory_ = nullptr;  ///< of the last launch that had any
};

Gpu::Gpu(const Config& config, const TraceWindow& trace, Twins* twins)
    : implementation_(std::make_unique<Implementation>(config, trace, twins, nullptr)) {}

Gpu::Gpu(const Config& config, PlatformBridge& platform)
    : implementation_(std::make_unique<Implementation>(config, TraceWindow{}, nullptr, &platform)) {}

Gpu::~Gpu() = default;

void Gpu::catch_up() {
  const Implementation& gpu = *implementation_;
  advance(0, Host::kBlocked, Clock(gpu.config.gpu.clock_mhz).first_cycle_from(gpu.chip.timeline.horizon()));
}

uint64_t Gpu::elapsed_cycles() const { return implementation_->executive.now(); }

const HostCounters& Gpu::host_counters() const { return implementation_->chip.host_counters; }

const Allocation* Gpu::allocate(uint64_t bytes, Allocation::Kind kind, std::string label) {
  return implementation_->allocate(bytes, kind, std::move(label));
}

const Allocation* Gpu::borrow(Address begin, uint64_t bytes, std::string label) {
  return implementation_->memory.borrow(begin, bytes, std::move(label));
}

bool Gpu::free(Address begin) {
  const Allocation* allocation = find(begin);
  if (allocation == nullptr || allocation->begin != begin) return false;
  implementation_->memory.free(*allocation);
  return true;
}

const Allocation* Gpu::first_from(Address address) const {
  return implementation_->memory.first_from(address);
}

const Allocation* Gpu::find(Address address) const { return implementation_->memory.find(address); }

uint64_t Gpu::free_bytes() const { return implementation_->memory.free_bytes(); }

TextureTable& Gpu::textures() { return implementation_->memory.textures(); }

void Gpu::copy_to_device(Address destination, std::span<const std::byte> source) {
  implementation_->write(destination, source.size(),
                         [&](std::byte* to) { std::memmove(to, source.data(), source.size()); });
}

void Gpu::copy_to_host(std::span<std::byte> destination, Address source) {
  if (destination.empty()) return;
  std::memmove(destination.data(), implementation_->read(source), destination.size());
  implementation_->take_from_cpu(reinterpret_cast<Address>(destination.data()), destination.size());
  implementation_->charge_copy(destination.size());
}

void Gpu::copy_on_device(Address destination, Address source, uint64_t bytes) {
  implementation_->write(destination, bytes,
                         [&](std::byte* to) { std::memmove(to, implementation_->read(source), bytes); });
}

void Gpu::fill(Address destination, std::span<const std::byte> pattern, uint64_t bytes) {
  implementation_->write(destination, bytes, [&](std::byte* to) {
    std::ranges::copy(pattern, to);
    for (uint64_t done = pattern.size(); done < bytes; done *= 2)
      std::memcpy(to + done, to, std::min(done, bytes - done));
  });
}

uint64_t Gpu::take_copy_cycles() {
  const auto [cycles, bytes] = std::exchange(implementation_->copies, {});
  HostCounters& counters = implementation_->chip.host_counters;
  counters[HostCounter::kCopyCycles] += cycles;
  counters[HostCounter::kCopyBytes] += bytes;
  return cycles;
}

void Gpu::forget_copies() { implementation_->copies = {}; }

void Gpu::limit_cycles(uint64_t cycles) { implementation_->executive.limit_cycles(cycles); }

void Gpu::start(Launch launch) { implementation_->start(std::move(launch)); }

void Gpu::start_cpu(std::span<const HostAccess> accesses, bool wrote_more) {
  Implementation& gpu = *implementation_;
  gpu.host_wrote_more |= wrote_more;
  // An atomic takes its value from the caches.
  for (const HostAccess& access : accesses) {
    if (access.kind == HostAccess::Kind::kAtomic)
      gpu.caches.refresh(gpu.physical(access.line + first_byte(access.bytes)), 1);
  }
  gpu.executive.cpu()->start(accesses);
}

bool Gpu::cpu_is_busy() const {
  const HostCore* const cpu = implementation_->executive.cpu();
  return cpu != nullptr && cpu->busy();
}

std::optional<uint64_t> Gpu::cpu_result() const { return implementation_->executive.cpu()->old_value(); }

std::vector<LaunchResult> Gpu::advance(uint64_t cycles, Host host, uint64_t alarm) {
  Implementation& gpu = *implementation_;
  const DefaultFloatingPoint floating_point;
  const bool cpu_works = cpu_is_busy();
  if (std::exchange(gpu.host_wrote_more, false) || !cpu_works) gpu.refresh_host_visible();
  const uint64_t begin = elapsed_cycles();
  if (cpu_works) {
    const Cycle end = Clock(gpu.config.gpu.clock_mhz).first_cycle_from(gpu.executive.cpu()->earliest_end());
    alarm = std::min(alarm, std::max(begin + 1, end));
  }
  std::vector<LaunchResult> results;
  for (const auto& run : gpu.executive.advance(cycles, host, alarm)) results.push_back(gpu.retire(*run));
  if (cpu_works) gpu.chip.host_counters[HostCounter::kCpuCycles] += elapsed_cycles() - begin;
  return results;
}

LaunchProgress Gpu::progress() const { return implementation_->executive.progress(); }

}  // namespace heddle::model
