#pragma once

#include <tlm_utils/peq_with_get.h>

#include <cstring>
#include <random>
#include <span>

#include "tests/platform/protocol_checker.h"

namespace heddle::test {

/// A target that uses the freedoms of the base protocol, with a checker on its socket.
class Memory : public sc_core::sc_module, tlm::tlm_fw_transport_if<> {
 public:
  static constexpr uint64_t kBase = uint64_t{3} << 32;

  tlm::tlm_target_socket<> socket{"socket"};
  ProtocolChecker checker;
  std::vector<unsigned char> bytes = std::vector<unsigned char>(16 << 20, 0xa5);
  uint64_t bytes_read = 0;
  uint64_t writes = 0;

  unsigned latency_ns = 100;
  bool is_erratic = false;  ///< seeded delays, answers out of order, and every way to skip a phase
  bool takes_byte_enables = true;
  bool serves_debug = true;
  bool fails = false;

  SC_HAS_PROCESS(Memory);
  explicit Memory(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.bind(*this);
    SC_METHOD(call_back);
    sensitive << accepted_.get_event() << answered_.get_event();
  }

  std::span<uint32_t> words(uint64_t address, size_t count) {
    return {reinterpret_cast<uint32_t*>(&bytes.at(address - kBase)), count};
  }

 private:
  static sc_core::sc_time ns(uint64_t count) { return sc_core::sc_time::from_value(1000 * count); }

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& access, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    checker.see(access, phase, delay);
    if (phase == tlm::END_RESP) return tlm::TLM_COMPLETED;
    const uint64_t way = is_erratic ? random_() % 16 : 15;
    if (way < 2) {
      serve(access);
      delay += ns(random_() % 9);
      phase = way == 0 ? tlm::BEGIN_RESP : tlm::END_RESP;
      checker.see(access, phase, delay);
      return way == 0 ? tlm::TLM_UPDATED : tlm::TLM_COMPLETED;
    }
    answered_.notify(access, delay + ns(way == 2 ? 5 : latency_ns + (is_erratic ? random_() % 3000 : 0)));
    if (way > 2 && way < 8) accepted_.notify(access, delay + ns(random_() % 9));
    if (way < 8) return tlm::TLM_ACCEPTED;
    checker.see(access, phase = tlm::END_REQ, delay);
    return tlm::TLM_UPDATED;
  }

  void call_back() {
    while (tlm::tlm_generic_payload* const access = accepted_.get_next_transaction())
      send(*access, tlm::END_REQ);
    while (tlm::tlm_generic_payload* const access = answered_.get_next_transaction()) {
      serve(*access);
      send(*access, tlm::BEGIN_RESP);
    }
  }

  void send(tlm::tlm_generic_payload& access, tlm::tlm_phase phase) {
    sc_core::sc_time delay;
    access.acquire();
    checker.see(access, phase, delay);
    const tlm::tlm_sync_enum status = socket->nb_transport_bw(access, phase, delay);
    if (status != tlm::TLM_ACCEPTED)
      checker.see(access, status == tlm::TLM_COMPLETED ? tlm::tlm_phase(tlm::END_RESP) : phase, delay);
    access.release();
  }

  void serve(tlm::tlm_generic_payload& access) {
    writes += access.is_write() ? 1 : 0;
    if (fails) return access.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    if (access.get_byte_enable_ptr() != nullptr && !takes_byte_enables)
      return access.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
    move_data(access);
    bytes_read += access.is_read() ? access.get_data_length() : 0;
    access.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  void move_data(tlm::tlm_generic_payload& access) {
    const unsigned char* const enables = access.get_byte_enable_ptr();
    for (unsigned i = 0; i < access.get_data_length(); ++i) {
      unsigned char& cell = bytes.at(access.get_address() - kBase + i);
      if (enables != nullptr && enables[i] == TLM_BYTE_DISABLED) continue;
      if (access.is_read()) access.get_data_ptr()[i] = cell;
      if (access.is_write()) cell = access.get_data_ptr()[i];
    }
  }

  unsigned transport_dbg(tlm::tlm_generic_payload& access) override {
    checker.see_debug(access);
    if (serves_debug) move_data(access);
    return serves_debug ? access.get_data_length() : 0;
  }
  void b_transport(tlm::tlm_generic_payload& access, sc_core::sc_time& /*delay*/) override { serve(access); }
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*access*/, tlm::tlm_dmi& /*dmi*/) override {
    return false;
  }

  std::mt19937 random_{7};
  tlm_utils::peq_with_get<tlm::tlm_generic_payload> accepted_{"accepted"}, answered_{"answered"};
};

}  // namespace heddle::test
