#include "model/memory/dram_channel.h"

#include <algorithm>
#include <utility>

#include "model/system/registry.h"

namespace heddle::model {
namespace {

/// Gathered writes go this often even if their batch is not full, since the L2 may be waiting for one.
constexpr Cycle kWritePeriod = 2048;

void delay_to(Cycle& ready, Cycle cycle) { ready = std::max(ready, cycle); }

}  // namespace

DramChannel::DramChannel(const sc_core::sc_module_name& name, Chip& chip, uint32_t index)
    : ClockedModule(name, chip.timeline, Clock(chip.config.dram.clock_mhz), kNoLookahead),
      socket("socket"),
      chip_(chip),
      index_(index),
      config_(chip.config.dram),
      format_(chip.config.memory),
      map_(chip.config),
      scheduler_(Registry<DramScheduler>::create(config_.scheduler, config_)),
      burst_cycles_(config_.burst_bytes / config_.bytes_per_cycle),
      banks_(config_.banks),
      group_ready_(config_.bank_groups + 1),
      free_entries_(config_.queue_entries),
      free_write_entries_(2 * config_.write_batch),
      arrivals_(free_entries_ + free_write_entries_),
      gathered_writes_(free_write_entries_),
      write_phase_(kWritePeriod * index / config_.channels),
      responses_(free_entries_ + free_write_entries_) {
  socket.bind(*this);
  const Cycle refresh_phase = Cycle{config_.t_refi} * index / config_.channels;
  for (uint32_t bank = 0; bank < config_.banks; ++bank) {
    banks_[bank].group = bank % config_.bank_groups;
    if (config_.t_refi > 0)
      banks_[bank].refresh_due = refresh_phase + Cycle{config_.t_refi} * (bank + 1) / config_.banks;
  }
}

tlm::tlm_sync_enum DramChannel::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                                sc_core::sc_time& delay) {
  const Picoseconds time = timeline().now() + delay.value();
  if (phase == tlm::END_RESP) {
    end_response(time);
    wake_at(clock().first_cycle_from(time + 1));
    return tlm::TLM_COMPLETED;
  }
  if (phase != tlm::BEGIN_REQ) return tlm::TLM_ACCEPTED;
  payload.acquire();
  if (room_for(payload) == 0) {
    held_back_ = &payload;
    held_since_ = time;
    return tlm::TLM_ACCEPTED;
  }
  admit(payload, time);
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

void DramChannel::admit(tlm::tlm_generic_payload& payload, Picoseconds time) {
  // Strictly later, so that it cannot matter which of two processes runs first at one time.
  const Cycle cycle = clock().first_cycle_from(time + 1);
  --room_for(payload);
  arrivals_.push({cycle, &payload});
  wake_at(cycle);
}

Cycle DramChannel::tick(Cycle now) {
  if (take_arrivals(now)) turn_ = next_turn(now);
  if (turn_.cycle <= now) {
    issue(banks_[turn_.rank % kMostBanks], now);
    turn_ = next_turn(now + 1);
  }
  send_responses(now);
  admit_held_back(now);
  return std::max(now + 1,
                  std::min({turn_.cycle, writes_due_, arrivals_.empty() ? kNever : arrivals_.front().cycle}));
}

void DramChannel::admit_held_back(Cycle now) {
  if (held_back_ == nullptr || room_for(*held_back_) == 0) return;
  tlm::tlm_generic_payload& payload = *std::exchange(held_back_, nullptr);
  const Picoseconds time = std::max(held_since_, clock().time_of(now));
  admit(payload, time);
  tlm::tlm_phase phase = tlm::END_REQ;
  sc_core::sc_time delay = timeline().delay_until(time);
  socket->nb_transport_bw(payload, phase, delay);
}

bool DramChannel::take_arrivals(Cycle now) {
  const uint64_t enqueued = sequence_;
  while (!arrivals_.empty() && arrivals_.front().cycle <= now) {
    tlm::tlm_generic_payload& payload = *arrivals_.pop().payload;
    if (!gathers(payload)) {
      enqueue(payload, now);
      continue;
    }
    gathered_writes_.push(&payload);
    const bool full = gathered_writes_.size() >= config_.write_batch;
    writes_due_ =
        std::min(writes_due_, full ? now : round_up(now + write_phase_, kWritePeriod) - write_phase_);
  }
  if (writes_due_ <= now) {
    writes_due_ = kNever;
    while (!gathered_writes_.empty()) enqueue(*gathered_writes_.pop(), now);
  }
  return sequence_ != enqueued;
}

void DramChannel::enqueue(tlm::tlm_generic_payload& payload, Cycle now) {
  const uint64_t address = payload.get_address();
  const AddressMap::DramPlace place = map_.place_in_channel(format_.line_of(address));
  const uint32_t skipped = address & (config_.burst_bytes - 1);
  const uint32_t bursts = divide_up(skipped + payload.get_data_length(), config_.burst_bytes);
  if (const std::byte* const contents = chip_.memory.at_physical(address)) {  // for when its turn comes
    __builtin_prefetch(contents);
    __builtin_prefetch(contents + payload.get_data_length() - 1);
  }
  Bank& bank = banks_[place.bank];
  if (bank.queue.empty()) refresh_if_due(bank, now);
  bank.queue.push_back({place.row, sequence_++, &payload, bursts, payload.is_write()});
  plan(bank);
}

/// Banks are refreshed in turn, between two requests. One that was idle is brought up to date when the next
/// request comes, so that an idle channel needs no events.
void DramChannel::refresh_if_due(Bank& bank, Cycle now) const {
  if (now < bank.refresh_due) return;
  const Cycle due = now - (now - bank.refresh_due) % config_.t_refi;
  bank.refresh_due = due + config_.t_refi;
  if (std::exchange(bank.open_row, DramScheduler::kClosed) != DramScheduler::kClosed)
    delay_to(bank.activate_ready, std::max(due, bank.precharge_ready) + config_.t_rp);
  bank.activate_ready = std::max(due, bank.activate_ready) + config_.t_rfc;
}

void DramChannel::plan(Bank& bank) {
  const auto index = static_cast<uint64_t>(&bank - banks_.data());
  const uint64_t bit = uint64_t{1} << index;
  if (bank.queue.empty()) {
    busy_banks_ &= ~bit;
    return;
  }
  busy_banks_ |= bit;
  bank.chosen = scheduler_->choose(bank.queue, bank.open_row);
  const DramRequest& request = bank.queue[bank.chosen];
  const bool hits = request.row == bank.open_row;
  bank.rank = uint64_t{!hits} << 63 | request.sequence * kMostBanks | index;
  bank.command_group = hits ? bank.group : config_.bank_groups;
  if (hits) {
    bank.command = request.write ? Command::kWrite : Command::kRead;
    bank.command_ready = bank.column_ready;
  } else if (bank.open_row == DramScheduler::kClosed) {
    bank.command = Command::kActivate;
    bank.command_ready = bank.activate_ready;
  } else {
    bank.command = Command::kPrecharge;
    bank.command_ready = bank.precharge_ready;
  }
}

DramChannel::Turn DramChannel::next_turn(Cycle from) const {
  // One wide comparison needs no branch: which bank wins is too random for the host to predict.
  __extension__ using Order = unsigned __int128;
  Order least = Order{kNever} << 64;
  for (const unsigned index : SetBits(busy_banks_)) {
    const Bank& bank = banks_[index];
    Cycle cycle = from;
    delay_to(cycle, bank.command_ready);
    delay_to(cycle, channel_ready_[static_cast<size_t>(bank.command)]);
    delay_to(cycle, group_ready_[bank.command_group]);
    least = std::min(least, Order{cycle} << 64 | bank.rank);
  }
  return {static_cast<Cycle>(least >> 64), static_cast<uint64_t>(least)};
}

void DramChannel::issue(Bank& bank, Cycle now) {
  if (bank.command == Command::kActivate) {
    bank.open_row = bank.queue[bank.chosen].row;
    bank.row_was_used = false;
    bank.column_ready = now + config_.t_rcd;
    bank.precharge_ready = now + config_.t_ras;
    bank.activate_ready = now + config_.t_rc;
    channel_ready(Command::kActivate) = now + config_.t_rrd;
    ++chip_.counters[Counter::kDramActivates];
  } else if (bank.command == Command::kPrecharge) {
    bank.open_row = DramScheduler::kClosed;
    delay_to(bank.activate_ready, now + config_.t_rp);
  } else {
    access_column(bank, now);
  }
  plan(bank);
}

void DramChannel::access_column(Bank& bank, Cycle now) {
  DramRequest& request = bank.queue[bank.chosen];
  const Cycle data_end = now + (request.write ? config_.t_wl : config_.t_cl) + burst_cycles_;
  const Cycle next_column = now + std::max<Cycle>(config_.t_ccd, burst_cycles_);
  delay_to(channel_ready(Command::kRead), next_column);
  delay_to(channel_ready(Command::kWrite), next_column);
  group_ready_[bank.group] = now + config_.t_ccd_long;
  if (request.write) {
    delay_to(channel_ready(Command::kRead), data_end + config_.t_wtr);
    delay_to(bank.precharge_ready, data_end + config_.t_wr);
  } else {
    // A write's data must not meet this read's on the bus.
    delay_to(channel_ready(Command::kWrite), data_end - std::min<Cycle>(data_end, config_.t_wl));
    delay_to(bank.precharge_ready, now + config_.t_rtp);
  }
  chip_.counters[request.write ? Counter::kDramWriteBytes : Counter::kDramReadBytes] += config_.burst_bytes;
  if (chip_.trace.wanted()) [[unlikely]]
    trace_burst(bank, data_end);

  if (--request.bursts > 0) return;
  if (std::exchange(bank.row_was_used, true)) ++chip_.counters[Counter::kDramRowHits];
  move_data(*request.payload);
  responses_.push({data_end, request.payload});
  bank.queue.erase(bank.queue.begin() + static_cast<ptrdiff_t>(bank.chosen));
  refresh_if_due(bank, now);
}

void DramChannel::trace_burst(const Bank& bank, Cycle end) {
  const DramRequest& request = bank.queue[bank.chosen];
  const Clock core(chip_.config.gpu.clock_mhz);
  chip_.trace.add(chip_.trace.unowned,
                  {.kind = request.write ? TraceEvent::Kind::kDramWrite : TraceEvent::Kind::kDramRead,
                   .unit = index_,
                   .part = static_cast<uint32_t>(&bank - banks_.data()),
                   .count = config_.burst_bytes,
                   .place = request.payload->get_address(),
                   .begin = core.first_cycle_from(clock().time_of(end - burst_cycles_)),
                   .end = core.first_cycle_from(clock().time_of(end))});
}

void DramChannel::send_responses(Cycle now) {
  while (!response_open_ && !responses_.empty()) {
    const Picoseconds time =
        std::max(clock().time_of(std::max(responses_.front().cycle, now)), response_free_);
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    sc_core::sc_time delay = timeline().delay_until(time);
    response_open_ = true;
    if (socket->nb_transport_bw(*responses_.front().payload, phase, delay) != tlm::TLM_ACCEPTED) {
      end_response(timeline().now() + delay.value());
    }
  }
}

void DramChannel::end_response(Picoseconds time) {
  tlm::tlm_generic_payload& payload = *responses_.pop().payload;
  ++room_for(payload);
  payload.release();
  response_open_ = false;
  response_free_ = time;
}

bool DramChannel::move_data(tlm::tlm_generic_payload& payload) const {
  const uint64_t address = payload.get_address();
  uint64_t first = address, end = address + payload.get_data_length();
  if (format_.offset(address) + payload.get_data_length() > format_.bytes()) {
    payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
    return false;
  }
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  // A line of a freed allocation may still be written back; its contents no longer matter.
  const Allocation* const allocation = chip_.memory.find_physical(address);
  if (allocation == nullptr || payload.get_command() == tlm::TLM_IGNORE_COMMAND) return true;
  // What shares a line with memory that the host has lent is not ours to touch.
  if (allocation->kind == Allocation::Kind::kHostVisible) {
    first = std::max(first, allocation->physical);
    end = std::min(end, allocation->physical + allocation->bytes);
    if (first >= end) return true;
  }

  auto* const memory =
      reinterpret_cast<unsigned char*>(AddressSpace::at(allocation->begin + (first - allocation->physical)));
  unsigned char* const data = payload.get_data_ptr() + (first - address);
  unsigned char* const to = payload.is_write() ? memory : data;
  const unsigned char* const from = payload.is_write() ? data : memory;
  const unsigned char* const enables = payload.get_byte_enable_ptr();
  if (enables == nullptr) {
    std::copy_n(from, end - first, to);
    return true;
  }
  for (uint64_t i = 0, enable = (first - address) % payload.get_byte_enable_length(); i < end - first; ++i) {
    if (enables[enable] == TLM_BYTE_ENABLED) to[i] = from[i];
    if (++enable == payload.get_byte_enable_length()) enable = 0;
  }
  return true;
}

void DramChannel::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  move_data(payload);
  delay += sc_core::sc_time::from_value(clock().duration(config_.t_rcd + config_.t_cl + burst_cycles_));
}

unsigned DramChannel::transport_dbg(tlm::tlm_generic_payload& payload) {
  return move_data(payload) ? payload.get_data_length() : 0;
}

bool DramChannel::get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) {
  const Allocation* allocation = chip_.memory.find_physical(payload.get_address());
  if (allocation == nullptr) return false;
  dmi.set_dmi_ptr(reinterpret_cast<unsigned char*>(AddressSpace::at(allocation->begin)));
  dmi.set_start_address(allocation->physical);
  dmi.set_end_address(allocation->physical + allocation->bytes - 1);
  dmi.allow_read_write();
  return true;
}

}  // namespace heddle::model
