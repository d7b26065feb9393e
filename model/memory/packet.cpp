#include "model/memory/packet.h"

#include <algorithm>

namespace heddle::model {

Packet::Packet(tlm::tlm_mm_interface* pool) : payload(pool), data{}, byte_enables{} {
  payload.set_extension(this);
}

Packet::~Packet() { payload.clear_extension(this); }

void Packet::address_memory(tlm::tlm_command command, const LineFormat& format, ByteMask bytes) {
  const unsigned first = first_byte(bytes);
  const unsigned count = end_byte(bytes) - first;
  const bool has_holes = bytes != byte_range(first, count);
  for (unsigned i = 0; has_holes && i < count; ++i) {
    byte_enables[i] = ((bytes >> (first + i)) & 1) != 0 ? TLM_BYTE_ENABLED : TLM_BYTE_DISABLED;
  }
  payload.set_command(command);
  payload.set_address(format.address_of(line) + first);
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(data.data() + first));
  payload.set_data_length(count);
  payload.set_streaming_width(count);
  payload.set_byte_enable_ptr(has_holes ? byte_enables.data() : nullptr);
  payload.set_byte_enable_length(has_holes ? count : 0);
  payload.set_dmi_allowed(false);
  payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
}

void Packet::write_only(const LineFormat& format, ByteMask bytes) {
  const unsigned first = format.offset(payload.get_address());
  const unsigned count = payload.get_data_length();
  for (unsigned i = 0; i < count; ++i)
    byte_enables[i] = ((bytes >> (first + i)) & 1) != 0 ? TLM_BYTE_ENABLED : TLM_BYTE_DISABLED;
  payload.set_byte_enable_ptr(byte_enables.data());
  payload.set_byte_enable_length(count);
}

void PacketPool::mark() {
  for (const auto& packet : all_) packet->marked = true;
}

bool PacketPool::any_marked() const {
  return std::ranges::any_of(
      all_, [](const auto& packet) { return packet->marked && packet->payload.get_ref_count() > 0; });
}

void PacketPool::grow() {
  all_.push_back(std::make_unique<Packet>(static_cast<tlm::tlm_mm_interface*>(this)));
  spare_.push_back(all_.back().get());
}

}  // namespace heddle::model
