#pragma once

#include <array>
#include <memory>
#include <tlm>
#include <vector>

#include "model/memory/address_map.h"
#include "model/memory/dram_scheduler.h"
#include "model/system/chip.h"
#include "model/system/ring.h"

namespace heddle::model {

/// A DRAM controller with its banks and open rows, as a TLM-2.0 base-protocol target. It issues one
/// command a cycle, and holds END_REQ back while its queue is full. A request stays within one line.
class DramChannel final : public ClockedModule, tlm::tlm_fw_transport_if<> {
 public:
  tlm::tlm_target_socket<256> socket;

  /// `index` shifts its refreshes and writes in time, so that the channels do not all pause at once.
  DramChannel(const sc_core::sc_module_name& name, Chip& chip, uint32_t index = 0);

 private:
  enum class Command : uint8_t { kRead, kWrite, kActivate, kPrecharge };

  struct Bank {
    // What its chosen request needs next, and from when the bank itself allows that.
    Command command = Command::kActivate;
    uint32_t command_group = 0;  ///< indexes group_ready_
    Cycle command_ready = 0;
    uint64_t rank = 0;  ///< as in Turn

    uint32_t group = 0;
    size_t chosen = 0;
    std::vector<DramRequest> queue;
    uint64_t open_row = DramScheduler::kClosed;
    bool row_was_used = false;
    Cycle activate_ready = 0;
    Cycle column_ready = 0;
    Cycle precharge_ready = 0;
    Cycle refresh_due = kNever;
  };

  /// A bank's command, and when it could issue. Of these, the least goes first.
  struct Turn {
    Cycle cycle = kNever;
    uint64_t rank = 0;  ///< column accesses, then age, above the bank's number
  };

  struct Timed {
    Cycle cycle;
    tlm::tlm_generic_payload* payload;
  };

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) override;

  Cycle tick(Cycle now) override;
  bool gathers(const tlm::tlm_generic_payload& payload) const {
    return config_.write_batch > 1 && payload.is_write();
  }
  uint32_t& room_for(const tlm::tlm_generic_payload& payload) {
    return gathers(payload) ? free_write_entries_ : free_entries_;
  }
  void admit(tlm::tlm_generic_payload& payload, Picoseconds time);
  void admit_held_back(Cycle now);
  /// Says whether any bank has got a request.
  bool take_arrivals(Cycle now);
  void enqueue(tlm::tlm_generic_payload& payload, Cycle now);
  void refresh_if_due(Bank& bank, Cycle now) const;
  void plan(Bank& bank);
  Turn next_turn(Cycle from) const;
  Cycle& channel_ready(Command command) { return channel_ready_[static_cast<size_t>(command)]; }
  void issue(Bank& bank, Cycle now);
  void access_column(Bank& bank, Cycle now);
  void trace_burst(const Bank& bank, Cycle end);
  void send_responses(Cycle now);
  void end_response(Picoseconds time);
  bool move_data(tlm::tlm_generic_payload& payload) const;

  Chip& chip_;
  uint32_t index_;
  const DramConfig& config_;
  LineFormat format_;
  AddressMap map_;
  std::unique_ptr<DramScheduler> scheduler_;
  Cycle burst_cycles_;

  std::vector<Bank> banks_;
  uint64_t busy_banks_ = 0;  ///< a bit for each bank with requests
  Turn turn_;
  std::vector<Cycle> group_ready_;  ///< and a last entry, always zero, for commands that no group delays
  std::array<Cycle, 4> channel_ready_{};  ///< by Command

  uint32_t free_entries_;
  uint32_t free_write_entries_;  ///< for one batch that is written and one that gathers
  uint64_t sequence_ = 0;
  tlm::tlm_generic_payload* held_back_ = nullptr;
  Picoseconds held_since_ = 0;
  Ring<Timed> arrivals_;
  Ring<tlm::tlm_generic_payload*> gathered_writes_;
  Cycle writes_due_ = kNever;
  Cycle write_phase_;
  Ring<Timed> responses_;
  bool response_open_ = false;  ///< the front one awaits its END_RESP
  Picoseconds response_free_ = 0;
};

}  // namespace heddle::model
