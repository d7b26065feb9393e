#include "model/memory/platform_bridge.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace heddle::model {
namespace {

bool is_enabled(const tlm::tlm_generic_payload& payload, unsigned byte) {
  return payload.get_byte_enable_ptr() == nullptr || payload.get_byte_enable_ptr()[byte] == TLM_BYTE_ENABLED;
}

bool changes_memory(const tlm::tlm_generic_payload& payload) {
  for (unsigned byte = 0; payload.is_write() && byte < payload.get_data_length(); ++byte) {
    if (is_enabled(payload, byte)) return true;
  }
  return false;
}

}  // namespace

PlatformBridge::PlatformBridge(const sc_core::sc_module_name& name, uint64_t base)
    : sc_module(name), inside("inside"), outside("outside"), base_(base) {
  inside.bind(*this);
  outside.bind(*this);
}

PlatformBridge::Access& PlatformBridge::copy_of(tlm::tlm_generic_payload& original) {
  if (spare_.empty()) {
    tlm::tlm_mm_interface* const pool = this;
    spare_.push_back(all_.emplace_back(std::make_unique<Access>(pool)).get());
  }
  Access& access = *spare_.back();
  spare_.pop_back();
  const unsigned bytes = original.get_data_length();
  const bool has_holes = original.get_byte_enable_ptr() != nullptr;
  if (original.is_write()) std::copy_n(original.get_data_ptr(), bytes, access.data.begin());
  if (has_holes) std::copy_n(original.get_byte_enable_ptr(), bytes, access.enables.begin());
  access.original = &original;
  access.acquire();
  access.set_command(original.get_command());
  access.set_address(base_ + original.get_address());
  access.set_data_ptr(access.data.data());
  access.set_data_length(bytes);
  access.set_streaming_width(bytes);
  access.set_byte_enable_ptr(has_holes ? access.enables.data() : nullptr);
  access.set_byte_enable_length(has_holes ? bytes : 0);
  access.set_dmi_allowed(false);
  access.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  if (changes_memory(access)) writes_.push_back(&access);
  return access;
}

void PlatformBridge::free(tlm::tlm_generic_payload* payload) {
  payload->reset();
  spare_.push_back(static_cast<Access*>(payload));
}

tlm::tlm_sync_enum PlatformBridge::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                                   sc_core::sc_time& delay) {
  Access& access = copy_of(payload);
  const tlm::tlm_sync_enum status = outside->nb_transport_fw(access, phase, delay);
  if (status == tlm::TLM_ACCEPTED || (status == tlm::TLM_UPDATED && phase == tlm::END_REQ)) return status;
  if (status == tlm::TLM_UPDATED) {
    tlm::tlm_phase end = tlm::END_RESP;
    sc_core::sc_time when = delay;
    outside->nb_transport_fw(access, end, when);
  }
  finish(access);
  return tlm::TLM_COMPLETED;
}

tlm::tlm_sync_enum PlatformBridge::nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                                   sc_core::sc_time& delay) {
  if (phase != tlm::END_REQ && phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
  auto& access = static_cast<Access&>(payload);
  tlm::tlm_generic_payload& original = *access.original;
  if (phase == tlm::BEGIN_RESP) finish(access);
  return inside->nb_transport_bw(original, phase, delay);
}

void PlatformBridge::finish(Access& access) {
  tlm::tlm_generic_payload& original = *access.original;
  if (std::erase(writes_, &access) > 0) wrote_.notify(sc_core::SC_ZERO_TIME);
  if (access.is_write() && access.get_response_status() == tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE) {
    write_enabled_bytes(original.get_address(), access);
  } else if (!access.is_response_ok()) {
    throw std::runtime_error(fmt::format("{}: the memory answered an access of {} bytes at {:#x} with {}",
                                         name(), access.get_data_length(), base_ + original.get_address(),
                                         access.get_response_string()));
  }
  if (access.is_read()) std::copy_n(access.data.begin(), access.get_data_length(), original.get_data_ptr());
  for (auto& [physical, bytes] : std::exchange(access.newer, {}))
    debug(tlm::TLM_WRITE_COMMAND, physical, bytes);
  original.set_response_status(tlm::TLM_OK_RESPONSE);
  access.release();
}

void PlatformBridge::await_writes() {
  while (!writes_.empty()) sc_core::wait(wrote_);
}

unsigned PlatformBridge::transport_dbg(tlm::tlm_generic_payload& payload) {
  if (payload.is_write()) write_enabled_bytes(payload.get_address(), payload);
  if (payload.is_read())
    debug(tlm::TLM_READ_COMMAND, payload.get_address(), {payload.get_data_ptr(), payload.get_data_length()});
  return payload.get_data_length();
}

/// The debug transport has no byte enables.
void PlatformBridge::write_enabled_bytes(uint64_t physical, const tlm::tlm_generic_payload& payload) {
  for (unsigned begin = 0, end = 0; begin < payload.get_data_length(); begin = ++end) {
    while (end < payload.get_data_length() && is_enabled(payload, end)) ++end;
    if (end > begin) write_now(physical + begin, {payload.get_data_ptr() + begin, end - begin});
  }
}

void PlatformBridge::write_now(uint64_t physical, std::span<const unsigned char> bytes) {
  std::vector<unsigned char> copy(bytes.begin(), bytes.end());
  debug(tlm::TLM_WRITE_COMMAND, physical, copy);
  for (Access* write : writes_) {
    const uint64_t begin = write->original->get_address();
    if (begin < physical + bytes.size() && physical < begin + write->get_data_length())
      write->newer.emplace_back(physical, copy);
  }
}

void PlatformBridge::debug(tlm::tlm_command command, uint64_t physical, std::span<unsigned char> bytes) {
  for (size_t done = 0; done < bytes.size();) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(base_ + physical + done);
    payload.set_data_ptr(bytes.data() + done);
    payload.set_data_length(std::min<size_t>(bytes.size() - done, kMaxLineBytes));
    payload.set_streaming_width(payload.get_data_length());
    const unsigned moved = outside->transport_dbg(payload);
    if (moved == 0) {
      throw std::runtime_error(fmt::format("{}: the memory must serve transport_dbg, and did not at {:#x}",
                                           name(), base_ + physical + done));
    }
    done += moved;
  }
}

}  // namespace heddle::model
