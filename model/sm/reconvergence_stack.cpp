// How lanes on different paths meet at an instruction that they must do together.
#include "model/sm/reconvergence_stack.h"

#include <algorithm>

namespace heddle::model {
namespace {

using ptx::LaneMask;
using ptx::Meeting;

bool spans_block(Meeting meeting) { return meeting == Meeting::kBarrier || meeting == Meeting::kReduction; }
bool moves_data(Meeting meeting) { return meeting == Meeting::kExchange || meeting == Meeting::kReduction; }

}  // namespace

ReconvergenceStack::Arrival ReconvergenceStack::meet(Appointment appointment) {
  const auto here = std::ranges::find(waiting_, top_.pc, &Waiter::pc);
  if (here != waiting_.end()) {
    appointment.members |= here->appointment.members;
    adopt(here->lanes);
    top_.lanes |= here->lanes;
    waiting_.erase(here);
  }
  const LaneMask missing = appointment.members & live_ & ~top_.lanes;
  const auto is_partner = [&](const Waiter& waiter) {
    return (waiter.lanes & missing) != 0 && waiter.appointment.meeting == appointment.meeting &&
           waiter.appointment.barrier == appointment.barrier;
  };

  LaneMask partners = 0;
  LaneMask able_to_run = live_ & ~top_.lanes;
  for (const Waiter& waiter : waiting_) {
    if (is_partner(waiter)) partners |= waiter.lanes;
    // A meeting of the warp gives way to one of the block, and goes ahead with whoever came.
    const bool gives_way = spans_block(appointment.meeting) && !spans_block(waiter.appointment.meeting);
    if (!is_complete(waiter) && !gives_way) able_to_run &= ~waiter.lanes;
  }

  if (missing == 0) return Arrival::kComplete;
  if ((missing & ~partners) == 0 && !moves_data(appointment.meeting)) {
    // The partners came to the same meeting through other instructions, which are now done.
    for (const Waiter& waiter : waiting_) {
      if (is_partner(waiter)) below_.push_back({waiter.pc + 1, waiter.lanes, top_.join});
    }
    adopt(partners);
    std::erase_if(waiting_, is_partner);
    return Arrival::kComplete;
  }
  if (able_to_run == 0) {
    return spans_block(appointment.meeting) || partners != 0 ? Arrival::kImpossible : Arrival::kComplete;
  }
  waiting_.push_back({top_.pc, top_.lanes, appointment});
  for (Path& path : below_) path.lanes &= ~top_.lanes;
  top_.lanes = 0;
  switch_path();
  return Arrival::kPostponed;
}

void ReconvergenceStack::adopt(LaneMask lanes) {
  for (Path& path : below_) {
    if ((path.lanes & top_.lanes) != 0) path.lanes |= lanes;
  }
}

bool ReconvergenceStack::is_complete(const Waiter& waiter) const {
  return (waiter.appointment.members & live_ & ~waiter.lanes) == 0;
}

void ReconvergenceStack::switch_path() {
  while ((top_.pc == top_.join || top_.lanes == 0) && !below_.empty()) {
    top_ = below_.back();
    top_.lanes &= live_;
    below_.pop_back();
  }
  if (top_.lanes != 0 || waiting_.empty()) return;
  const auto next = std::ranges::min_element(waiting_, {}, [&](const Waiter& waiter) {
    return is_complete(waiter) ? 0 : spans_block(waiter.appointment.meeting) ? 2 : 1;
  });
  top_ = {next->pc, next->lanes, ptx::kNoReconvergence};
  waiting_.erase(next);
}

}  // namespace heddle::model
