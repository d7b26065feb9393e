#include "model/memory/llc_slice.h"

#include <algorithm>

namespace heddle::model {

LlcSlice::LlcSlice(const sc_core::sc_module_name& name, Chip& chip)
    : ClockedModule(name, chip.timeline, Clock(chip.config.l2.clock_mhz), dram_link(chip.config).latency),
      requests(*this, dram_link(chip.config), LinkReceiver::Takes::kWholePacket),
      replies(*this, dram_link(chip.config)),
      to_dram(*this, dram_link(chip.config)),
      from_dram(*this, dram_link(chip.config), LinkReceiver::Takes::kWholePacket),
      chip_(chip),
      format_(chip.config.memory),
      map_(chip.config),
      tags_(chip.config.llc.bytes / chip.config.l2.slices, chip.config.llc.ways, chip.config.l2.replacement,
            chip.config.memory),
      dirty_(tags_.slots()),
      request_cycles_(divide_up(format_.bytes() * chip.config.l2.slices, chip.config.llc.bytes_per_cycle)),
      dram_queue_(dram_link(chip.config).queue_entries),
      reply_queue_(dram_link(chip.config).queue_entries) {
  requests.on_debug = [this](tlm::tlm_generic_payload& payload) {
    return to_dram.socket->transport_dbg(payload);
  };
}

Cycle LlcSlice::tick(Cycle now) {
  const auto next_reply = [&] {
    return reply_queue_.empty() ? kNever : std::max(reply_queue_.front().ready, replies.ready_at());
  };
  const auto next_request = [&] { return std::max(requests.next_arrival(), port_free_); };
  const auto next_to_dram = [&] { return dram_queue_.empty() ? kNever : to_dram.ready_at(); };

  while (from_dram.next_arrival() <= now) {
    Packet& packet = from_dram.take(now);
    if (packet.kind == Packet::Kind::kRead) {
      reply(packet, now);
    } else {
      --write_backs_;
      packet.release();
    }
  }
  if (next_reply() <= now) replies.send(*reply_queue_.pop().packet, now);
  const bool blocked = next_request() <= now && !accept(requests.front(), now);
  if (next_to_dram() <= now) to_dram.send(*dram_queue_.pop(), now);
  return std::max(now + 1, std::min({from_dram.next_arrival(), next_reply(), next_to_dram(),
                                     blocked ? kNever : next_request()}));
}

LlcSlice::Slot LlcSlice::slot_for(LineNumber line) const {
  const CacheArray::Set set = tags_.set_for(map_.index_in_slice(line));
  const Slot own = tags_.find(set, line);
  return own != CacheArray::kAbsent ? own : tags_.victim(set);
}

// The L2 never asks for sectors that it is already fetching, so they may count as valid from their miss on.
bool LlcSlice::accept(Packet& request, Cycle now) {
  const Slot slot = slot_for(request.line);
  if (tags_.line(slot) != request.line) {
    if (dirty_[slot] != 0 && write_backs_ == chip_.config.l2.writeback_entries) return false;
    if (dirty_[slot] != 0) write_back(slot);
    tags_.assign(slot, request.line);
  }
  tags_.mark_used(slot);
  requests.take(now);
  port_free_ = now + request_cycles_;

  const bool reads = request.kind == Packet::Kind::kRead;
  if (reads && (request.sectors & ~tags_.valid(slot)) != 0) {
    ++chip_.counters[Counter::kLlcMisses];
    tags_.valid(slot) |= request.sectors;
    dram_queue_.push(&request);
    return true;
  }
  ++chip_.counters[Counter::kLlcHits];
  if (!reads) dirty_[slot] |= request.written;
  tags_.valid(slot) |= format_.sectors_covered(dirty_[slot]);
  to_dram.socket->transport_dbg(request.payload);
  request.supplier = Stall::kDataLlc;
  reply(request, now);
  return true;
}

void LlcSlice::write_back(Slot slot) {
  const ByteMask dirty = std::exchange(dirty_[slot], 0);
  Packet& packet = chip_.packets.take(Packet::Kind::kWrite, tags_.line(slot), format_.sectors_touched(dirty));
  packet.address_memory(tlm::TLM_WRITE_COMMAND, format_, dirty);
  packet.write_only(format_, 0);
  dram_queue_.push(&packet);
  ++write_backs_;
}

void LlcSlice::install(LineNumber line) {
  const Slot slot = slot_for(line);
  tags_.assign(slot, line);
  tags_.valid(slot) = format_.all_sectors();
  tags_.mark_used(slot);
  dirty_[slot] = 0;
}

void LlcSlice::flush() {
  tags_.invalidate_all();
  std::ranges::fill(dirty_, 0);
}

}  // namespace heddle::model
