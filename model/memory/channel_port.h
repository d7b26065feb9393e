#pragma once

#include <memory>
#include <tlm>
#include <vector>

#include "model/memory/link.h"
#include "model/system/chip.h"

namespace heddle::model {

/// Joins some L2 slices to one memory channel. Towards the memory it speaks TLM-2.0's plain base
/// protocol, so any memory model can stand there.
class ChannelPort final : public ClockedModule, tlm::tlm_bw_transport_if<> {
 public:
  tlm::tlm_initiator_socket<256> socket;

  ChannelPort(const sc_core::sc_module_name& name, Chip& chip, unsigned slices);

  /// Our own DRAM heeds annotated times, so with it the port can run ahead of the kernel.
  using ClockedModule::share_process_with;

  LinkReceiver& from_slice(unsigned index) { return *slices_[index].requests; }
  LinkSender& to_slice(unsigned index) { return *slices_[index].replies; }

 private:
  struct SliceLinks {
    std::unique_ptr<LinkReceiver> requests;
    std::unique_ptr<LinkSender> replies;
  };

  Cycle tick(Cycle now) override;
  void begin_request(Packet& packet, Cycle now);
  void end_request(const sc_core::sc_time& delay);
  void begin_response(tlm::tlm_generic_payload& payload, const sc_core::sc_time& delay);
  Cycle next_request() const;

  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

  std::vector<SliceLinks> slices_;
  size_t last_served_ = 0;
  const tlm::tlm_generic_payload* open_request_ = nullptr;  ///< awaits its END_REQ
  Cycle free_at_ = 0;
};

}  // namespace heddle::model
