#include "model/memory/link.h"

namespace heddle::model {

LinkSender::LinkSender(ClockedModule& owner, const LinkSettings& settings)
    : socket(sc_core::sc_gen_unique_name("out")),
      owner_(owner),
      settings_(settings),
      credits_(settings.queue_entries) {
  socket.bind(*this);
  for (uint32_t i = 0; i < settings.queue_entries; ++i) credits_.push(0);
}

void LinkSender::send(Packet& packet, Cycle now) {
  assert(now >= ready_at_);
  const Clock& clock = owner_.clock();
  const Picoseconds departure = clock.time_of(now);
  credits_.pop();
  wire_free_ = departure + packet.flits * settings_.flit_time;
  ready_at_ = credits_.empty() ? kNever : clock.first_cycle_from(std::max(wire_free_, credits_.front()));

  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay = owner_.timeline().delay_until(departure + settings_.latency);
  socket->nb_transport_fw(packet.payload, phase, delay);
}

tlm::tlm_sync_enum LinkSender::nb_transport_bw(tlm::tlm_generic_payload& /*payload*/,
                                               tlm::tlm_phase& /*phase*/, sc_core::sc_time& delay) {
  const Picoseconds arrival = owner_.timeline().now() + delay.value();
  credits_.push(arrival);
  if (ready_at_ == kNever) {
    ready_at_ = owner_.clock().first_cycle_from(std::max(wire_free_, arrival));
    owner_.wake_at(ready_at_);
  }
  return tlm::TLM_COMPLETED;
}

LinkReceiver::LinkReceiver(ClockedModule& owner, const LinkSettings& settings, Takes takes)
    : socket(sc_core::sc_gen_unique_name("in")),
      owner_(owner),
      latency_(settings.latency),
      tail_flit_time_(takes == Takes::kWholePacket ? settings.flit_time : 0),
      queue_(settings.queue_entries) {
  socket.bind(*this);
}

tlm::tlm_sync_enum LinkReceiver::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& /*phase*/,
                                                 sc_core::sc_time& delay) {
  Packet& packet = Packet::of(payload);
  const Picoseconds arrival = owner_.timeline().now() + delay.value() + (packet.flits - 1) * tail_flit_time_;
  const Cycle cycle = owner_.clock().first_cycle_from(arrival);
  queue_.push({cycle, &packet});
  if (on_approach) on_approach(packet);
  if (next_arrival_ == kNever) {
    next_arrival_ = cycle;
    owner_.wake_at(cycle);
  }
  return tlm::TLM_ACCEPTED;
}

Packet& LinkReceiver::take(Cycle now) {
  assert(now >= next_arrival_);
  Packet& packet = *queue_.pop().packet;
  next_arrival_ = kNever;
  if (!queue_.empty()) {
    next_arrival_ = queue_.front().cycle;
    __builtin_prefetch(queue_.front().packet);
    if (tail_flit_time_ != 0) queue_.front().packet->prefetch();
  }

  tlm::tlm_phase phase = tlm::END_REQ;
  sc_core::sc_time delay = owner_.timeline().delay_until(owner_.clock().time_of(now) + latency_);
  socket->nb_transport_bw(packet.payload, phase, delay);
  return packet;
}

LinkSettings interconnect_link(const Config& config) {
  const Clock clock(config.interconnect.clock_mhz);
  return {clock.duration(config.interconnect.link_latency), clock.duration(1),
          config.interconnect.queue_entries};
}

LinkSettings dram_link(const Config& config) {
  const Clock clock(config.l2.clock_mhz);
  // The slice has a place reserved for every request that it sends, and so for every reply.
  return {clock.duration(config.dram.link_latency), clock.duration(1),
          config.l2.mshr_entries + config.l2.writeback_entries};
}

}  // namespace heddle::model
