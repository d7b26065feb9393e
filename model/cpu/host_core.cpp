#include "model/cpu/host_core.h"

#include <algorithm>
#include <utility>

#include "model/memory/ideal_l1.h"
#include "model/memory/nodes.h"
#include "model/system/registry.h"

namespace heddle::model {
namespace {

using Kind = HostAccess::Kind;

L1Config cache_config_of(const Config& config) {
  L1Config cache;
  cache.bytes = config.cpu.cache_bytes;
  cache.ways = config.cpu.cache_ways;
  cache.store_buffer_entries = config.cpu.store_buffer_entries;
  cache.sectored = cache.shares_scratchpad = false;
  return cache;
}

HostCounter counter_of(Kind kind) {
  return kind == Kind::kLoad    ? HostCounter::kCpuLoads
         : kind == Kind::kStore ? HostCounter::kCpuStores
                                : HostCounter::kCpuAtomics;
}

}  // namespace

HostCore::HostCore(const sc_core::sc_module_name& name, Chip& chip)
    : ClockedModule(name, chip.timeline,
                    Clock(chip.config.cpu.clock_mhz, has_owners(chip.config) ? 0 : chip.config.gpu.sm_count),
                    has_owners(chip.config) ? interconnect_link(chip.config).latency : kNoLookahead),
      chip_(chip),
      format_(chip.config.memory),
      cache_config_(cache_config_of(chip.config)) {
  L1Cache::Client& client = *this;
  if (has_owners(chip.config)) {
    port.emplace(*this, cpu_node(chip.config), chip.config, chip.packets);
    cache_ = Registry<L1Cache>::create("denovo", {chip, *port, client, cache_config_});
  } else {
    cache_ = std::make_unique<IdealL1>(chip, client);
  }
}

/// Lent memory may begin or end within a line.
std::optional<HostCore::Step> HostCore::locate(HostAccess access) const {
  if (access.kind == Kind::kFence) return Step{.access = access, .releases = true};
  const Allocation* const allocation = chip_.memory.first_from(access.line + first_byte(access.bytes));
  if (allocation == nullptr || allocation->kind != Allocation::Kind::kHostVisible ||
      allocation->begin >= access.line + format_.bytes())
    return std::nullopt;
  const unsigned first = saturating_subtract(allocation->begin, access.line);
  const unsigned end = std::min<uint64_t>(allocation->end() - access.line, format_.bytes());
  if (access.kind != Kind::kAtomic) access.bytes &= byte_range(first, end - first);
  if (access.bytes == 0) return std::nullopt;
  return Step{access, format_.line_of(allocation->physical_of(access.line)), AddressSpace::at(access.line),
              access.kind == Kind::kAtomic};
}

Cycle HostCore::duration(const Step& step) const {
  return step.is_fence() ? 0 : Cycle{step.access.count} * chip_.config.cpu.latency;
}

void HostCore::start(std::span<const HostAccess> accesses) {
  steps_.clear();
  next_ = 0;
  old_value_.reset();
  bool stores = false;
  for (const HostAccess& access : accesses) {
    const std::optional<Step> step = locate(access);
    if (!step) continue;
    steps_.push_back(*step);
    work_left_ += duration(*step);
    atomics_left_ += access.kind == Kind::kAtomic ? 1 : 0;
    stores = access.kind == Kind::kStore || (stores && !step->releases);
    if (!step->is_fence()) chip_.host_counters[counter_of(access.kind)] += access.count;
  }
  if (stores) steps_.push_back({.access = {.count = 0}, .releases = true});
  if (work_left_ == 0) {
    if (!std::exchange(steps_, {}).empty()) cache_->acquire();
    return;
  }
  free_at_ = clock().first_cycle_from(timeline().now());
  wake_at(free_at_);
}

void HostCore::give_up(uint64_t physical, uint64_t bytes) {
  cache_->expel(format_.line_of(physical), format_.line_of(physical + bytes - 1));
  wake_at(clock().first_cycle_from(timeline().now()));
}

Picoseconds HostCore::earliest_end() const {
  Cycle from = free_at_;
  if (waits_ || refused_) {
    // Whatever is not on a link yet has one to cross.
    const Cycle unseen = clock().first_cycle_from(timeline().now() + interconnect_link(chip_.config).latency);
    from = std::max(clock().first_cycle_from(timeline().now()),
                    std::min({unseen, port->next_cycle(), cache_->work_due()}));
  }
  return clock().time_of(from + (waits_ ? last_duration_ : 0) + work_left_);
}

Cycle HostCore::tick(Cycle now) {
  if (port) exchange_packets(now);
  if (cache_->work_due() <= now) cache_->tick(now);
  const auto can_issue = [&] { return next_ < steps_.size() && !waits_; };
  for (refused_ = false; can_issue() && now >= free_at_ && !refused_;) refused_ = !issue(steps_[next_], now);
  return std::max(now + 1, std::min({can_issue() && !refused_ ? free_at_ : kNever, cache_->work_due(),
                                     port ? port->next_cycle() : kNever}));
}

void HostCore::exchange_packets(Cycle now) {
  HostCounters& counters = chip_.host_counters;
  while (port->replies.next_arrival() <= now) {
    Packet& packet = port->replies.take(now);
    counters[HostCounter::kCpuBytesReceived] += std::popcount(packet.message.data_words()) * kWordBytes;
    cache_->receive(packet, now);
  }
  port->send(now);
  counters[HostCounter::kCpuRequests] = port->requests_made();
  counters[HostCounter::kCpuBytesSent] = port->data_bytes_given();
}

bool HostCore::issue(Step& step, Cycle now) {
  const HostAccess& access = step.access;
  if (std::exchange(step.releases, false)) cache_->release();
  if (cache_->releasing()) return false;
  last_duration_ = duration(step);
  free_at_ = now + last_duration_;

  Stall refusal = L1Cache::kAccepted;
  if (access.kind == Kind::kLoad) {
    const LoadReply reply = cache_->load(
        {step.line, format_.sectors_touched(access.bytes), false, RequestTag{}, words_touched(access.bytes)});
    refusal = reply.refusal;
    waits_ = reply.kind != LoadReply::Kind::kHit;
  } else if (access.kind == Kind::kStore) {
    refusal = cache_->store({.line = step.line,
                             .bytes = access.bytes,
                             .data = step.memory,
                             .coherent = false,
                             .thread_private = false,
                             .in_memory = true},
                            now);
  } else if (access.kind == Kind::kAtomic) {
    waits_ = true;
    refusal = send_atomic(step, now);
  } else if (access.count > 0) {
    cache_->acquire();
  }

  if (refusal != L1Cache::kAccepted) {
    waits_ = false;
    free_at_ = now;
    return false;
  }
  work_left_ -= last_duration_;
  ++next_;
  return true;
}

Stall HostCore::send_atomic(const Step& step, Cycle now) {
  const HostAccess& access = step.access;
  const unsigned offset = first_byte(access.bytes);
  const LineAtomic atomic{
      .lanes = 1,
      .offsets = {static_cast<uint8_t>(offset)},
      .operation = {
          access.function, end_byte(access.bytes) - offset, {access.operand}, {access.second_operand}}};
  return cache_->atomic(step.line, format_.sector_at(offset), atomic, RequestTag{}, now);
}

void HostCore::resume(Cycle now) {
  waits_ = false;
  free_at_ = now + last_duration_;
}

void HostCore::atomic_done(RequestTag /*tag*/, const AtomicOperation& result, Stall /*level*/, Cycle now) {
  old_value_ = result.values[0];
  --atomics_left_;
  resume(now);
}

}  // namespace heddle::model
