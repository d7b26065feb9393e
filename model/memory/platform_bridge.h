#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <tlm>
#include <utility>
#include <vector>

#include "model/memory/line.h"

namespace heddle::model {

/// Stands in DRAM's place when the GPU is part of another SystemC platform, and passes each access on to
/// that platform's memory. The model rewrites its payloads under way when it publishes its caches, which the
/// base protocol forbids, so the platform gets copies.
class PlatformBridge final : public sc_core::sc_module,
                             tlm::tlm_fw_transport_if<>,
                             tlm::tlm_bw_transport_if<>,
                             tlm::tlm_mm_interface {
 public:
  tlm::tlm_target_socket<256> inside;
  tlm::tlm_initiator_socket<> outside;

  /// `base` is the platform's address of the GPU's physical address 0.
  PlatformBridge(const sc_core::sc_module_name& name, uint64_t base);

  /// Takes no time. A timed write that is under way cannot undo it.
  void write_now(uint64_t physical, std::span<const unsigned char> bytes);

  /// For a thread: returns once nothing that the GPU has sent can still change the memory.
  void await_writes();

 private:
  struct Access : tlm::tlm_generic_payload {
    using tlm_generic_payload::tlm_generic_payload;

    tlm::tlm_generic_payload* original = nullptr;
    std::array<unsigned char, kMaxLineBytes> data{};
    std::array<unsigned char, kMaxLineBytes> enables{};
    /// What write_now has since put where this writes, by physical address.
    std::vector<std::pair<uint64_t, std::vector<unsigned char>>> newer;
  };

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) override {
    payload.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
  }
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override {
    return false;
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}
  void free(tlm::tlm_generic_payload* payload) override;

  Access& copy_of(tlm::tlm_generic_payload& original);
  void finish(Access& access);
  void write_enabled_bytes(uint64_t physical, const tlm::tlm_generic_payload& payload);
  void debug(tlm::tlm_command command, uint64_t physical, std::span<unsigned char> bytes);

  uint64_t base_;
  std::vector<std::unique_ptr<Access>> all_;
  std::vector<Access*> spare_;
  std::vector<Access*> writes_;  ///< under way, and with bytes to change
  sc_core::sc_event wrote_;
};

}  // namespace heddle::model
