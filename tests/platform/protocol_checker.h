#pragma once

#include <map>
#include <string>
#include <systemc>
#include <tlm>
#include <tuple>
#include <vector>

namespace heddle::test {

/// Watches one socket for breaches of TLM-2.0's base protocol (IEEE 1666-2011, clauses 14 and 15.2).
class ProtocolChecker {
 public:
  std::vector<std::string> breaches;

  /// For each phase, whether in a call or on its return. TLM_COMPLETED counts as END_RESP.
  void see(tlm::tlm_generic_payload& access, tlm::tlm_phase phase, const sc_core::sc_time& delay) {
    const sc_core::sc_time time = sc_core::sc_time_stamp() + delay;
    if (phase == tlm::BEGIN_REQ) return begin(access, time);
    const auto found = open_.find(&access);
    if (!require(found != open_.end(), "a phase belongs to an open transaction")) return;
    Open& open = found->second;
    require(phase > open.phase, "phases come in order");
    require(time >= open.time, "a transaction's times do not fall");
    require(access.get_ref_count() > 0, "the payload lives to the end");
    require(attributes_of(access) == open.attributes, "attributes and written data do not change");
    if (request_ == &access) {
      request_ = nullptr;
      request_ends_ = time;
    }
    if (phase == tlm::BEGIN_RESP) {
      require(response_ == nullptr, "one response is open at a time");
      response_ = &access;
    }
    open.phase = phase;
    open.time = time;
    if (phase != tlm::END_RESP) return;
    if (response_ == &access) response_ = nullptr;
    open_.erase(found);
  }

  void see_debug(const tlm::tlm_generic_payload& access) {
    require(access.get_data_ptr() != nullptr && access.get_byte_enable_ptr() == nullptr,
            "a debug access has data, and no byte enables");
  }

  size_t open_transactions() const { return open_.size(); }

 private:
  using Bytes = std::vector<unsigned char>;
  using Attributes =
      std::tuple<tlm::tlm_command, uint64_t, const unsigned char*, unsigned, unsigned, Bytes, Bytes>;

  struct Open {
    unsigned phase;
    sc_core::sc_time time;
    Attributes attributes;
  };

  static Attributes attributes_of(const tlm::tlm_generic_payload& access) {
    const unsigned char *const data = access.get_data_ptr(), *const enables = access.get_byte_enable_ptr();
    return {access.get_command(),
            access.get_address(),
            data,
            access.get_data_length(),
            access.get_streaming_width(),
            Bytes(data, data + (access.is_write() ? access.get_data_length() : 0)),
            Bytes(enables, enables + access.get_byte_enable_length())};
  }

  void begin(tlm::tlm_generic_payload& access, const sc_core::sc_time& time) {
    require(request_ == nullptr && time >= request_ends_, "one request is open at a time");
    require(access.has_mm() && access.get_ref_count() > 0,
            "the payload has a memory manager, and a reference");
    require(access.get_data_length() > 0 && access.get_streaming_width() > 0, "lengths are not zero");
    require((access.get_byte_enable_ptr() == nullptr) == (access.get_byte_enable_length() == 0),
            "byte enables have a length");
    require(access.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE && !access.is_dmi_allowed(),
            "the response is cleared");
    require(open_.try_emplace(&access, Open{tlm::BEGIN_REQ, time, attributes_of(access)}).second,
            "an open payload is not used again");
    request_ = &access;
  }

  bool require(bool holds, const char* rule) {
    if (!holds) breaches.emplace_back(rule);
    return holds;
  }

  std::map<const tlm::tlm_generic_payload*, Open> open_;
  const tlm::tlm_generic_payload* request_ = nullptr;
  const tlm::tlm_generic_payload* response_ = nullptr;
  sc_core::sc_time request_ends_;
};

}  // namespace heddle::test
