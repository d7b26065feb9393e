// How lanes on different paths meet at an instruction that they must do together, and take turns.
#include "model/sm/reconvergence_stack.h"

#include <algorithm>

namespace heddle::model {
namespace {

using ptx::LaneMask;
using ptx::Meeting;

bool spans_block(Meeting meeting) { return meeting == Meeting::kBarrier || meeting == Meeting::kReduction; }

}  // namespace

ReconvergenceStack::Arrival ReconvergenceStack::meet(Appointment appointment) {
  appointment.members |= take_along();
  const LaneMask missing = appointment.members & live_ & ~top_.lanes;

  LaneMask partners = 0;
  LaneMask able_to_run = live_ & ~top_.lanes;
  for (const Waiter& waiter : waiting_) {
    if (is_partner(waiter, appointment)) partners |= waiter.lanes;
    // A meeting of the warp gives way to one of the block, and goes ahead with whoever came.
    const bool gives_way = spans_block(appointment.meeting) && !spans_block(waiter.appointment.meeting);
    if (!is_complete(waiter) && !gives_way) able_to_run &= ~waiter.lanes;
  }

  if (missing == 0) return Arrival::kComplete;
  if ((missing & ~partners) == 0 && appointment.meeting == Meeting::kExchange) return Arrival::kApart;
  if ((missing & ~partners) == 0 && appointment.meeting != Meeting::kReduction) {
    dismiss_partners(appointment);
    return Arrival::kComplete;
  }
  if (able_to_run == 0) {
    return spans_block(appointment.meeting) || partners != 0 ? Arrival::kImpossible : Arrival::kComplete;
  }
  step_aside(appointment);
  return Arrival::kPostponed;
}

std::vector<ReconvergenceStack::Group> ReconvergenceStack::partners(const Appointment& appointment) const {
  std::vector<Group> groups;
  for (const Waiter& waiter : waiting_) {
    if (is_partner(waiter, appointment)) groups.push_back({waiter.pc, waiter.lanes});
  }
  return groups;
}

std::vector<ReconvergenceStack::Group> ReconvergenceStack::waiting() const {
  std::vector<Group> groups;
  groups.reserve(waiting_.size());
  for (const Waiter& waiter : waiting_) groups.push_back({waiter.pc, waiter.lanes});
  return groups;
}

void ReconvergenceStack::dismiss_partners(const Appointment& appointment) {
  LaneMask dismissed = 0;
  for (const auto [pc, lanes] : partners(appointment)) {
    below_.push_back({pc + 1, lanes, top_.join});
    dismissed |= lanes;
  }
  adopt(dismissed);
  std::erase_if(waiting_, [&](const Waiter& waiter) { return (waiter.lanes & dismissed) != 0; });
}

bool ReconvergenceStack::poll(uint64_t fingerprint, uint32_t patience) {
  if (!spin_.spins(top_.pc, fingerprint, patience)) return false;
  spin_ = {};
  take_along();
  step_aside({});
  return true;
}

LaneMask ReconvergenceStack::take_along() {
  const auto here = std::ranges::find(waiting_, top_.pc, &Waiter::pc);
  if (here == waiting_.end()) return 0;
  const Waiter waiter = *here;
  waiting_.erase(here);
  adopt(waiter.lanes);
  top_.lanes |= waiter.lanes;
  return waiter.appointment.members;
}

void ReconvergenceStack::step_aside(const Appointment& appointment) {
  waiting_.push_back({top_.pc, top_.lanes, appointment});
  for (Path& path : below_) path.lanes &= ~top_.lanes;
  top_.lanes = 0;
  switch_path();
}

bool ReconvergenceStack::is_partner(const Waiter& waiter, const Appointment& appointment) const {
  return (waiter.lanes & appointment.members) != 0 && waiter.appointment.meeting == appointment.meeting &&
         waiter.appointment.barrier == appointment.barrier;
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
  if (!diverged()) spin_ = {};
  if (top_.lanes != 0 || waiting_.empty()) return;
  const auto next = std::ranges::min_element(waiting_, {}, [&](const Waiter& waiter) {
    return is_complete(waiter) ? 0 : spans_block(waiter.appointment.meeting) ? 2 : 1;
  });
  top_ = {next->pc, next->lanes, ptx::kNoReconvergence};
  waiting_.erase(next);
}

}  // namespace heddle::model
