// The L2's debug path, which keeps its contents and the host's view of memory in step.
#include <utility>

#include "model/memory/l2_slice.h"

namespace heddle::model {

void L2Slice::read_memory(LineNumber line, std::byte* into) {
  Packet& packet = chip_.packets.take(Packet::Kind::kRead, line, format_.all_sectors());
  packet.address_memory(tlm::TLM_READ_COMMAND, format_, byte_range(0, format_.bytes()));
  packet.payload.set_data_ptr(reinterpret_cast<unsigned char*>(into));
  to_dram.socket->transport_dbg(packet.payload);
  packet.release();
}

void L2Slice::write_memory(LineNumber line, const std::byte* data, ByteMask bytes) {
  Packet& packet = chip_.packets.take(Packet::Kind::kWrite, line, format_.all_sectors());
  format_.copy_sectors(packet.data.data(), data, packet.sectors);
  packet.address_memory(tlm::TLM_WRITE_COMMAND, format_, bytes);
  to_dram.socket->transport_dbg(packet.payload);
  packet.release();
}

void L2Slice::store_untimed(Slot slot) {
  if (lines_[slot].unwritten != 0)
    write_memory(array_.line(slot), array_.data(slot), std::exchange(lines_[slot].unwritten, 0));
}

void L2Slice::publish() {
  for (Packet* packet : write_backs_) {
    to_dram.socket->transport_dbg(packet->payload);
    packet->write_only(format_, 0);
  }

  // These come second: a line that was written back early may have newer bytes.
  for (const Slot slot : unpublished_) {
    store_untimed(slot);
    lines_[slot].unpublished = false;
  }
  unpublished_.clear();
}

void L2Slice::refresh(LineNumber line) {
  const Slot slot = array_.find(set_for(line), line);
  if (slot == CacheArray::kAbsent) return;
  load_untimed(slot);
  lines_[slot].fetch_is_stale = lines_[slot].fetches > 0;
}

void L2Slice::refresh(LineNumber first, LineNumber last) {
  for (Slot slot = 0; slot < array_.slots(); ++slot) {
    const LineNumber line = array_.line(slot);
    if (line >= first && line <= last && line != CacheArray::kEmpty) refresh(line);
  }
}

void L2Slice::install(LineNumber line) {
  const CacheArray::Set set = set_for(line);
  Slot slot = array_.find(set, line);
  if (slot == CacheArray::kAbsent) {
    slot = array_.victim(set);
    if (slot == CacheArray::kAbsent || writing_back(line)) return;
    if (lines_[slot].owners && (lines_[slot].owners->registered() != 0 || recalling_ != 0)) return;
    lines_[slot].owners.reset();
    lines_[slot].dirty = 0;
    array_.assign(slot, line);
  }
  load_untimed(slot);
  array_.valid(slot) = format_.all_sectors();
  array_.mark_used(slot);
}

void L2Slice::flush(const LineTest& is_busy) {
  for (Slot slot = 0; slot < array_.slots(); ++slot) {
    if (array_.pinned(slot) || (lines_[slot].owners && is_busy(array_.line(slot)))) continue;
    lines_[slot].owners.reset();
    lines_[slot].dirty = 0;
    array_.invalidate(slot);
  }
}

}  // namespace heddle::model
