// A one-way, pipelined link between two modules, with credit-based flow control over TLM-2.0 sockets.
//
// A packet goes forward as BEGIN_REQ, annotated with its arrival. When the receiver takes it from its
// queue, END_REQ goes back as a credit. Both take the link's latency, which is what lets the modules
// at its ends run ahead of the kernel.
#pragma once

#include <algorithm>
#include <functional>
#include <tlm>

#include "model/memory/packet.h"
#include "model/system/arena.h"
#include "model/system/ring.h"
#include "model/system/timeline.h"

namespace heddle::model {

/// Keeps these sockets from being bound to base-protocol ones, which allow only one open request.
struct CreditProtocol {
  using tlm_payload_type = tlm::tlm_generic_payload;
  using tlm_phase_type = tlm::tlm_phase;
};

struct LinkSettings {
  Picoseconds latency;
  Picoseconds flit_time;
  uint32_t queue_entries;
};

class LinkSender final : public InArena, tlm::tlm_bw_transport_if<CreditProtocol> {
 public:
  tlm::tlm_initiator_socket<256, CreditProtocol> socket;

  LinkSender(ClockedModule& owner, const LinkSettings& settings);

  /// When the wire is free and a credit is at hand. If that is kNever, a credit wakes the owner.
  Cycle ready_at() const { return ready_at_; }

  /// `now` is no earlier than ready_at().
  void send(Packet& packet, Cycle now);

 private:
  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

  ClockedModule& owner_;
  LinkSettings settings_;
  Cycle ready_at_ = 0;
  Picoseconds wire_free_ = 0;
  Ring<Picoseconds> credits_;  ///< when each comes, or came, back
};

class LinkReceiver final : public InArena, tlm::tlm_fw_transport_if<CreditProtocol> {
 public:
  /// A switch cuts through on a packet's first flit; its destination needs the last.
  enum class Takes : uint8_t { kFirstFlit, kWholePacket };

  tlm::tlm_target_socket<256, CreditProtocol> socket;
  std::function<unsigned(tlm::tlm_generic_payload&)> on_debug;  ///< serves transport_dbg, if set
  /// If set, it hears of a packet as that sets out: early enough to prefetch what the packet will need.
  std::function<void(const Packet&)> on_approach;

  LinkReceiver(ClockedModule& owner, const LinkSettings& settings, Takes takes);

  /// When the oldest packet is there, or kNever. The first packet in an empty queue wakes the owner.
  Cycle next_arrival() const { return next_arrival_; }
  Packet& front() const { return *queue_.front().packet; }
  Packet& take(Cycle now);

 private:
  struct Arrival {
    Cycle cycle;
    Packet* packet;
  };

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  unsigned transport_dbg(tlm::tlm_generic_payload& payload) override {
    return on_debug ? on_debug(payload) : 0;
  }
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) override {
    payload.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
  }
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override {
    return false;
  }

  ClockedModule& owner_;
  Picoseconds latency_;
  Picoseconds tail_flit_time_;  ///< zero in a switch, which never looks at the data
  Cycle next_arrival_ = kNever;
  Ring<Arrival> queue_;
};

/// The links on either side of a network.
LinkSettings interconnect_link(const Config& config);

/// The links between an L2 slice and its DRAM channel.
LinkSettings dram_link(const Config& config);

/// How far the modules behind the network may run ahead of the kernel.
inline Picoseconds memory_side_lookahead(const Config& config) {
  return std::min(interconnect_link(config).latency, dram_link(config).latency);
}

/// A packet with no data is one flit.
inline uint16_t flits_for(unsigned data_bytes, const InterconnectConfig& config) {
  return static_cast<uint16_t>(std::max(1U, divide_up(data_bytes, config.flit_bytes)));
}

}  // namespace heddle::model
