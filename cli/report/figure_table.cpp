#include "cli/report/figure_table.h"

#include <array>

#include "cli/report/energy.h"
#include "cli/report/figures.h"

namespace heddle::cli {
namespace {

using model::Counter;
using model::HostCounter;
using Value = std::optional<double>;

Value timed(const Scope& scope, double value) { return scope.metrics.cycles > 0 ? Value(value) : Value(); }
Value powered(const Scope& scope, double value) {
  return scope.metrics.energy ? timed(scope, value) : Value();
}
Value share(double part, double whole) { return whole > 0 ? Value(part / whole) : Value(); }

/// Only a run whose CPU took part has these.
template <auto kFigure>
Value with_cpu(const Scope& scope) {
  return scope.run != nullptr && scope.config.cpu.tracing ? Value(kFigure(*scope.run)) : Value();
}

template <HostCounter kCounter>
double host_seconds(const Result& result) {
  return seconds(result.host_counters[kCounter], result.config);
}

Value instructions_per_cycle(const Scope& scope) {
  return share(timed_instructions(scope.metrics, scope.functional_launch_count), scope.metrics.cycles);
}

Value l1_hit_rate(const Scope& scope) {
  const model::Counters& counters = scope.metrics.counters;
  const uint64_t hits = counters[Counter::kL1Hits];
  return share(hits, hits + counters[Counter::kL1Merges] + counters[Counter::kL1Misses]);
}

Value l2_hit_rate(const Scope& scope) {
  const double accesses = scope.metrics.counters[Counter::kL2Accesses];
  return share(accesses - scope.metrics.counters[Counter::kL2Misses], accesses);
}

Value wasted_slots(const Scope& scope, model::Use use) {
  const auto& resources = scope.metrics.resources;
  return resources ? timed(scope, resources->share(model::Resource::kWarpSlots, use)) : Value();
}

Value warp_imbalance(const Scope& scope) {
  return scope.metrics.resources ? timed(scope, scope.metrics.resources->warp_imbalance) : Value();
}

constexpr auto kFigures = std::to_array<Figure>({
    {"speedup", "Speed-up", "factor",
     "The baseline's kernel time, divided by this one's; elapsed time if both trace the CPU.",
     [](const Scope& scope) { return scope.speedup; }},
    {"cycles", "Cycles", "count",
     "Core cycles in which a kernel is active, without copies and launch latency.",
     [](const Scope& scope) { return timed(scope, scope.metrics.cycles); }},
    {"time_seconds", "Kernel time", "s", "The cycles, at the core's clock.",
     [](const Scope& scope) { return timed(scope, seconds(scope.metrics, scope.config)); }},
    {"launch_count", "Launches", "count", "Kernel launches, timed or not.",
     [](const Scope& scope) { return Value(scope.launch_count); }},
    {"warp_instructions", "Warp instructions", "count", "Instructions that warps issued, after lowering.",
     [](const Scope& scope) { return Value(scope.metrics.warp_instructions); }},
    {"ipc", "Issue rate", "IPC", "Warp instructions a cycle, on the whole GPU.", instructions_per_cycle},
    {"warp_efficiency", "Warp efficiency", "share",
     "The share of the issued instructions' lanes that were active.",
     [](const Scope& scope) { return Value(warp_efficiency(scope.metrics, scope.config)); }},
    {"occupancy", "Occupancy", "share",
     "The share of all SMs' warp slots that held an unfinished warp, on average.",
     [](const Scope& scope) { return timed(scope, achieved_occupancy(scope.metrics, scope.config)); }},
    {"temporal_waste", "Temporal waste", "share",
     "The share of warp slots that finished warps held until their block ended.",
     [](const Scope& scope) { return wasted_slots(scope, model::Use::kTemporalWaste); }},
    {"spatial_waste", "Spatial waste", "share",
     "The share of warp slots left over beside blocks, while more blocks waited.",
     [](const Scope& scope) { return wasted_slots(scope, model::Use::kSpatialWaste); }},
    {"warp_imbalance", "Warp imbalance", "share",
     "By how much a warp's life is shorter than the longest in its block, on average.", warp_imbalance},
    {"l1_hit_rate", "L1 hit rate", "share", "Of load transactions. One that joins another's miss is no hit.",
     l1_hit_rate},
    {"l2_hit_rate", "L2 hit rate", "share", "The share of the L2's requests that did not wait for DRAM.",
     l2_hit_rate},
    {"dram_gb_per_second", "DRAM bandwidth", "GB/s", "Bytes read and written, over the kernel time.",
     [](const Scope& scope) { return timed(scope, dram_bandwidth(scope.metrics, scope.config)); }},
    {"dram_load", "DRAM load", "share", "DRAM's bandwidth, as a share of its peak.",
     [](const Scope& scope) { return timed(scope, dram_load(scope.metrics, scope.config)); }},
    {"energy_joules", "Energy", "J", "An estimate: counted events times their energies, plus static power.",
     [](const Scope& scope) { return powered(scope, joules(scope.metrics)); }},
    {"watts", "Mean power", "W", "The energy, over the kernel time.",
     [](const Scope& scope) { return powered(scope, mean_watts(scope.metrics, scope.config)); }},
    {"elapsed_seconds", "Elapsed time", "s",
     "Kernels, launch latency, copies and the CPU; what overlaps counts once.", with_cpu<elapsed_seconds>},
    {"cpu_time_seconds", "CPU time", "s",
     "What the CPU spent on pinned and managed memory, polling included.",
     with_cpu<host_seconds<HostCounter::kCpuCycles>>},
    {"cpu_bytes", "CPU traffic", "B", "Data into and out of the CPU's cache.", with_cpu<cpu_traffic>},
    {"copy_time_seconds", "Copy time", "s", "What the copy engines spent on copies and fills.",
     with_cpu<host_seconds<HostCounter::kCopyCycles>>},
});

}  // namespace

std::span<const Figure> figure_table() { return kFigures; }

}  // namespace heddle::cli
