#include "model/memory/channel_port.h"

namespace heddle::model {

ChannelPort::ChannelPort(const sc_core::sc_module_name& name, Chip& chip, unsigned slices)
    : ClockedModule(name, chip.timeline, Clock(chip.config.l2.clock_mhz), kNoLookahead),
      socket("socket"),
      slices_(slices) {
  socket.bind(*this);
  const LinkSettings link = dram_link(chip.config);
  for (SliceLinks& slice : slices_) {
    slice.requests = std::make_unique<LinkReceiver>(*this, link, LinkReceiver::Takes::kWholePacket);
    slice.requests->on_debug = [this](tlm::tlm_generic_payload& payload) {
      return socket->transport_dbg(payload);
    };
    slice.replies = std::make_unique<LinkSender>(*this, link);
  }
}

Cycle ChannelPort::next_request() const {
  if (open_request_ != nullptr) return kNever;
  Cycle arrival = kNever;
  for (const SliceLinks& slice : slices_) arrival = std::min(arrival, slice.requests->next_arrival());
  return std::max(arrival, free_at_);
}

Cycle ChannelPort::tick(Cycle now) {
  if (next_request() <= now) {
    do {
      if (++last_served_ == slices_.size()) last_served_ = 0;
    } while (slices_[last_served_].requests->next_arrival() > now);
    Packet& packet = slices_[last_served_].requests->take(now);
    packet.source = static_cast<uint16_t>(last_served_);
    begin_request(packet, now);
  }
  return next_request();
}

void ChannelPort::begin_request(Packet& packet, Cycle now) {
  open_request_ = &packet.payload;
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay = timeline().delay_until(clock().time_of(now));
  const tlm::tlm_sync_enum status = socket->nb_transport_fw(packet.payload, phase, delay);
  if (status == tlm::TLM_ACCEPTED) return;
  if (status == tlm::TLM_UPDATED && phase == tlm::END_REQ) return end_request(delay);

  begin_response(packet.payload, delay);
  if (status == tlm::TLM_UPDATED) {
    phase = tlm::END_RESP;
    socket->nb_transport_fw(packet.payload, phase, delay);
  }
}

tlm::tlm_sync_enum ChannelPort::nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                                sc_core::sc_time& delay) {
  if (phase == tlm::END_REQ) end_request(delay);
  if (phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
  begin_response(payload, delay);
  return tlm::TLM_COMPLETED;
}

void ChannelPort::end_request(const sc_core::sc_time& delay) {
  open_request_ = nullptr;
  // Strictly later, so that it cannot matter which of two processes runs first at one time.
  free_at_ = clock().first_cycle_from(timeline().now() + delay.value() + 1);
  wake_at(next_request());
}

void ChannelPort::begin_response(tlm::tlm_generic_payload& payload, const sc_core::sc_time& delay) {
  if (&payload == open_request_) end_request(delay);
  Packet& packet = Packet::of(payload);
  LinkSender& link = *slices_[packet.source].replies;
  link.send(packet, std::max(link.ready_at(), clock().first_cycle_from(timeline().now() + delay.value())));
}

}  // namespace heddle::model
