#include "model/sm/twin_probe.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace heddle::model {

TwinProbe::TwinProbe(std::unique_ptr<WarpScheduler> own, SchedulerTwin& twin, const Partition& partition,
                     const LoadStoreUnit& lsu, const Cycle& now)
    : own_(std::move(own)),
      twin_(twin),
      partition_(partition),
      lsu_(lsu),
      now_(now),
      units_(partition.warps.size()) {}

void TwinProbe::add(unsigned warp) {
  own_->add(warp);
  started_ |= warp_bit(warp);
  units_[warp] = next_of(warp).unit;
}

void TwinProbe::remove(unsigned warp) {
  own_->remove(warp);
  exited_ |= warp_bit(warp);
  issued_ = 0;
  std::erase_if(pending_, [&](SchedulerTwin::Result result) { return result.warp == warp; });
}

unsigned TwinProbe::pick(const Inputs& inputs) {
  picked_ = true;
  const unsigned own = own_->pick(inputs);
  issued_ = step(inputs.ready, own != kNobody ? warp_bit(own) : 0);
  if (issued_ == 0) return kNobody;
  const unsigned warp = std::countr_zero(issued_);
  instruction_ = &next_of(warp);
  return warp;
}

void TwinProbe::end_cycle() {
  if (!std::exchange(picked_, false)) step(0, 0);
}

WarpMask TwinProbe::step(WarpMask issuable, WarpMask issue) {
  using State = Partition::State;
  SchedulerTwin::Inputs inputs{
      .started = std::exchange(started_, 0),
      .exited = std::exchange(exited_, 0),
      .decoded = std::exchange(issued_, 0),
      .fetched = partition_[State::kReady] | partition_[State::kMemoryData] | partition_[State::kComputeData],
      .units = units_,
      .free_units = free_units(),
      .parked = partition_.parked};
  // The scoreboard knows nothing of a wait for transfers.
  for (const unsigned warp : SetBits(partition_.parked)) {
    if (partition_.warps[warp]->awaited_groups != 0) inputs.fetched &= ~warp_bit(warp);
  }
  if (inputs.decoded != 0) decode(std::countr_zero(inputs.decoded), inputs);

  written_back_.clear();
  std::erase_if(pending_, [&](SchedulerTwin::Result result) {
    const bool arrived = partition_.warps[result.warp]->scoreboard[result.entry].ready <= now_;
    if (arrived) written_back_.push_back(result);
    return arrived;
  });
  inputs.written_back = written_back_;
  return twin_.step(inputs, {partition_[State::kReady], issuable, issue}, now_);
}

void TwinProbe::decode(unsigned warp, SchedulerTwin::Inputs& inputs) {
  // An access for no lane, or an instruction that gave way to another path, has no results.
  reserved_.clear();
  for (const uint16_t entry : instruction_->writes) {
    if (partition_.warps[warp]->scoreboard[entry].ready < now_) continue;
    reserved_.push_back(entry);
    pending_.push_back({static_cast<uint16_t>(warp), entry});
  }
  const Instruction& next = next_of(warp);
  units_[warp] = next.unit;
  inputs.reserved = reserved_;
  inputs.awaited = {next.waits_for.begin(), next.waits_for.end()};
}

uint8_t TwinProbe::free_units() const {
  const auto bit = [](Unit unit) { return 1U << static_cast<unsigned>(unit); };
  unsigned free = bit(Unit::kControl) | (lsu_.accepts(now_) ? bit(Unit::kLoadStore) : 0);
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe)
    free |= partition_.takes_from(pipe) <= now_ ? 1U << pipe : 0;
  return free;
}

const Instruction& TwinProbe::next_of(unsigned warp) const {
  const ResidentWarp& resident = *partition_.warps[warp];
  return resident.code[resident.warp.stack.pc()];
}

}  // namespace heddle::model
