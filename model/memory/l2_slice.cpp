#include "model/memory/l2_slice.h"

#include <algorithm>
#include <utility>
#include "model/memory/nodes.h"

namespace heddle::model {

L2Slice::L2Slice(const sc_core::sc_module_name& name, Chip& chip, Node node)
    : ClockedModule(name, chip.timeline, Clock(chip.config.l2.clock_mhz), memory_side_lookahead(chip.config)),
      requests(*this, interconnect_link(chip.config), LinkReceiver::Takes::kWholePacket),
      replies(*this, interconnect_link(chip.config)),
      to_dram(*this, dram_link(chip.config)),
      from_dram(*this, dram_link(chip.config), LinkReceiver::Takes::kWholePacket),
      chip_(chip),
      config_(chip.config.l2),
      format_(chip.config.memory),
      map_(chip.config),
      ideal_(chip.config.memory.ideal == "l2"),
      node_(node),
      array_(config_.bytes / config_.slices, config_.ways, config_.replacement, chip.config.memory),
      lines_(array_.slots()),
      dram_queue_(config_.mshr_entries + config_.writeback_entries),
      reply_queue_(config_.request_entries) {
  requests.on_approach = [this](const Packet& request) { array_.prefetch(set_for(request.line)); };
  from_dram.on_approach = [this](const Packet& reply) {
    if (reply.kind != Packet::Kind::kRead) return;
    __builtin_prefetch(&lines_[reply.tag]);
    __builtin_prefetch(array_.data(reply.tag));
    __builtin_prefetch(array_.data(reply.tag) + format_.bytes() - 1);
  };
  if (has_owners(chip.config))
    recalled.emplace(*this, interconnect_link(chip.config), LinkReceiver::Takes::kWholePacket);
}

Cycle L2Slice::tick(Cycle now) {
  const auto next_reply = [&] {
    return reply_queue_.empty() ? kNever : std::max(reply_queue_.front().ready, replies.ready_at());
  };
  const auto next_request = [&] {
    return held_requests_ >= config_.request_entries || recalling_ != 0
               ? kNever
               : std::max(requests.next_arrival(), port_free_);
  };
  const auto next_to_dram = [&] { return dram_queue_.empty() ? kNever : to_dram.ready_at(); };

  const auto next_recalled = [&] { return recalling_ == 0 ? kNever : recalled->next_arrival(); };

  while (next_recalled() <= now) receive_recalled(recalled->take(now));
  while (from_dram.next_arrival() <= now) receive_from_dram(from_dram.take(now), now);
  if (next_reply() <= now) {
    replies.send(*reply_queue_.pop().packet, now);
    --held_requests_;
  }
  bool blocked = false;
  if (next_request() <= now) {
    blocked = !accept(requests.front(), now);
    if (!blocked) requests.take(now);
  }
  if (next_to_dram() <= now) to_dram.send(*dram_queue_.pop(), now);

  return std::max(now + 1, std::min({from_dram.next_arrival(), next_recalled(), next_reply(), next_to_dram(),
                                     blocked ? kNever : next_request()}));
}

bool L2Slice::accept(Packet& request, Cycle now) {
  const CacheArray::Set set = set_for(request.line);
  Slot slot = array_.find(set, request.line);
  const bool present = slot != CacheArray::kAbsent;
  // The usual hit needs nothing of the line's further state, which is seldom in the host's cache.
  if (present && request.kind == Packet::Kind::kRead && !recalled && !array_.pinned(slot) &&
      (request.sectors & ~array_.valid(slot)) == 0) {
    array_.mark_used(slot);
    ++held_requests_;
    serve(request, slot, now);
    return true;
  }
  const bool is_message = request.kind == Packet::Kind::kMessage;
  const bool writes =
      is_message ? request.message.kind == Message::Kind::kWriteBack : request.kind != Packet::Kind::kRead;
  if (is_message && writes && !present) {
    ++held_requests_;
    serve_message(request, slot, now);
    return true;
  }
  if (!is_message && present && lines_[slot].owners && !regain(slot, request, now)) {
    request.recalled |= recalling_ != 0;
    return false;
  }
  if (is_message) request.sectors = sectors_needed(request.message, slot);
  SectorMask missing = request.kind == Packet::Kind::kWrite || ideal_ ? 0 : request.sectors;
  if (present) missing &= ~(array_.valid(slot) | lines_[slot].fetching);
  if (missing != 0 && fetches_ == config_.mshr_entries) return false;
  const bool soils_a_line = writes && (!present || lines_[slot].dirty == 0);
  if (soils_a_line && config_.dirty_ways > 0 && !can_write_back()) return false;

  if (present) {
    array_.mark_used(slot);
  } else {
    slot = allocate(set, request, now);
    if (slot == CacheArray::kAbsent) return false;
  }
  if (missing != 0) fetch(slot, missing);

  ++held_requests_;
  LineState& state = lines_[slot];
  if (is_message && request.message.kind == Message::Kind::kRegister && !state.owners)
    state.owners = std::make_unique<LineOwners>();
  if (state.fetches == 0) {
    serve(request, slot, now);
    return true;
  }
  request.next = nullptr;
  (state.first_waiter == nullptr ? state.first_waiter : state.last_waiter->next) = &request;
  state.last_waiter = &request;
  ++chip_.counters[Counter::kL2Misses];
  return true;
}

L2Slice::Slot L2Slice::allocate(CacheArray::Set set, const Packet& request, Cycle now) {
  const LineNumber line = request.line;
  // DRAM may reorder, so a line comes back only after its write-back is done.
  if (writing_back(line)) return CacheArray::kAbsent;
  const Slot slot = array_.victim(set);
  if (slot == CacheArray::kAbsent || (lines_[slot].owners && !regain(slot, request, now)))
    return CacheArray::kAbsent;
  if (lines_[slot].dirty != 0) {
    if (!can_write_back()) return CacheArray::kAbsent;
    if (config_.dirty_ways > 0 && writing_back(array_.line(slot))) return CacheArray::kAbsent;
    write_back(slot);
  }
  array_.assign(slot, line);
  if (ideal_) {
    load_untimed(slot);
    array_.valid(slot) = format_.all_sectors();
  }
  return slot;
}

bool L2Slice::writing_back(LineNumber line) const {
  return std::ranges::find(write_backs_, line, &Packet::line) != write_backs_.end();
}

void L2Slice::write_back(Slot slot) {
  ByteMask& dirty = lines_[slot].dirty;
  if (ideal_) {
    store_untimed(slot);
  } else {
    Packet& packet =
        chip_.packets.take(Packet::Kind::kWrite, array_.line(slot), format_.sectors_touched(dirty));
    format_.copy_sectors(packet.data.data(), array_.data(slot), packet.sectors);
    packet.address_memory(tlm::TLM_WRITE_COMMAND, format_, dirty);
    packet.written = dirty;
    // Published bytes still take their time in DRAM, but must not undo what the host has written since.
    if (const ByteMask unwritten = std::exchange(lines_[slot].unwritten, 0); unwritten != dirty)
      packet.write_only(format_, unwritten);
    write_backs_.push_back(&packet);
    dram_queue_.push(&packet);
  }
  dirty = 0;
}

/// Keeps a set's dirty lines within their limit, so that a miss seldom has to wait for a write-back.
void L2Slice::clean_early(CacheArray::Set set) {
  if (!can_write_back()) return;
  WayMask dirty = 0;
  for (uint32_t way = 0; way < config_.ways; ++way)
    dirty |= WayMask{lines_[static_cast<Slot>(set) + way].dirty != 0} << way;
  if (static_cast<uint32_t>(std::popcount(dirty)) <= config_.dirty_ways) return;
  // The line stays, so no fetch of the bytes in flight may be needed, nor a second write overtake them.
  const Slot slot = array_.oldest(set, dirty);
  const bool all_valid = (format_.sectors_touched(lines_[slot].dirty) & ~array_.valid(slot)) == 0;
  if (all_valid && !array_.pinned(slot) && !writing_back(array_.line(slot))) write_back(slot);
}

void L2Slice::fetch(Slot slot, SectorMask sectors) {
  // Whole bursts cross the bus anyway, so all their sectors are kept.
  const unsigned burst = chip_.config.dram.burst_bytes;
  const ByteMask wanted = format_.bytes_of(sectors);
  const unsigned first = first_byte(wanted) & ~(burst - 1);
  const unsigned end = round_up(end_byte(wanted), burst);
  Packet& packet =
      chip_.packets.take(Packet::Kind::kRead, array_.line(slot), format_.sectors_between(first, end - 1));
  packet.tag = slot;
  packet.supplier = Stall::kDataMainMemory;  // unless a last-level cache has it
  packet.address_memory(tlm::TLM_READ_COMMAND, format_, byte_range(first, end - first));
  dram_queue_.push(&packet);

  array_.set_pinned(slot, true);
  lines_[slot].fetching |= packet.sectors;
  ++lines_[slot].fetches;
  ++fetches_;
}

void L2Slice::receive_from_dram(Packet& packet, Cycle now) {
  if (packet.kind == Packet::Kind::kWrite) {
    std::erase(write_backs_, &packet);
    packet.release();
    return;
  }
  const Slot slot = packet.tag;
  LineState& state = lines_[slot];
  const SectorMask new_sectors = packet.sectors & ~array_.valid(slot);
  merge_bytes(array_.data(slot), packet.data.data(), format_.bytes_of(new_sectors) & ~state.dirty, true);
  state.supplier = std::max(state.supplier, packet.supplier);
  packet.release();
  --fetches_;
  if (--state.fetches > 0) return;

  if (std::exchange(state.fetch_is_stale, false)) load_untimed(slot);
  array_.valid(slot) |= std::exchange(state.fetching, 0);
  array_.set_pinned(slot, false);
  const Stall supplier = std::exchange(state.supplier, Stall::kDataLlc);
  for (Packet* waiter = std::exchange(state.first_waiter, nullptr); waiter != nullptr;) {
    waiter->supplier = supplier;
    serve(*std::exchange(waiter, waiter->next), slot, now);
  }
}

void L2Slice::serve(Packet& request, Slot slot, Cycle now) {
  std::byte* const data = array_.data(slot);
  const unsigned bytes = format_.bytes_in(request.sectors);
  Cycle port_cycles = divide_up(bytes, config_.bytes_per_cycle);
  unsigned reply_bytes = 0;
  switch (request.kind) {
    case Packet::Kind::kMessage:
      return serve_message(request, slot, now);
    case Packet::Kind::kRead:
      format_.copy_sectors(request.data.data(), data, request.sectors);
      reply_bytes = bytes;
      break;
    case Packet::Kind::kWrite: {
      // What an invalid sector holds is unknown, so a first write to it counts as a change.
      const ByteMask known = format_.bytes_of(array_.valid(slot)) | lines_[slot].dirty;
      chip_.progressed |= (request.written & ~known) != 0;
      chip_.progressed = merge_bytes(data, request.data.data(), request.written, chip_.progressed);
      mark_dirty(slot, request.written, request.written);
      break;
    }
    case Packet::Kind::kAtomic: {
      chip_.progressed |= request.atomic->apply(data);
      port_cycles *= request.atomic->repeats();
      const ByteMask written = request.atomic->bytes();
      mark_dirty(slot, written, written);
      reply_bytes = std::popcount(request.atomic->lanes) * request.atomic->operation.bytes;
      break;
    }
  }
  const Cycle start = occupy_port(request, port_cycles, now);
  request.destination = request.source;
  request.flits = flits_for(reply_bytes, chip_.config.interconnect);
  reply_queue_.push_growing({start + config_.latency, &request});
}

Cycle L2Slice::occupy_port(const Packet& request, Cycle cycles, Cycle now) {
  ++chip_.counters[Counter::kL2Accesses];
  chip_.counters[Counter::kL2Sectors] += std::popcount(request.sectors);
  const Cycle start = std::max(now, port_free_);
  port_free_ = start + cycles;
  if (chip_.trace.wanted()) [[unlikely]]
    add_to_trace(request, start, port_free_);
  return start;
}

void L2Slice::add_to_trace(const Packet& request, Cycle begin, Cycle end) {
  using Kind = TraceEvent::Kind;
  const Clock core(chip_.config.gpu.clock_mhz);
  const bool reads = request.kind == Packet::Kind::kMessage ? request.message.kind == Message::Kind::kRead
                                                            : request.kind == Packet::Kind::kRead;
  chip_.trace.add(chip_.trace.unowned, {.kind = reads                                   ? Kind::kL2Read
                                                : request.kind == Packet::Kind::kAtomic ? Kind::kL2Atomic
                                                                                        : Kind::kL2Write,
                                        .label = request.supplier,
                                        .unit = request.destination,
                                        .part = request.source,
                                        .count = format_.bytes_in(request.sectors),
                                        .place = format_.address_of(request.line),
                                        .begin = core.first_cycle_from(clock().time_of(begin)),
                                        .end = core.first_cycle_from(clock().time_of(end))});
}

void L2Slice::mark_dirty(Slot slot, ByteMask bytes, ByteMask unwritten) {
  LineState& state = lines_[slot];
  const bool was_clean = std::exchange(state.dirty, state.dirty | bytes) == 0;
  state.unwritten |= unwritten;
  if (!std::exchange(state.unpublished, true)) unpublished_.push_back(slot);
  array_.valid(slot) |= format_.sectors_covered(state.dirty);
  if (was_clean && config_.dirty_ways > 0) clean_early(set_for(array_.line(slot)));
}

}  // namespace heddle::model
