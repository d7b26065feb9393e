// The L2 as DeNovo's registry. It keeps every line that has an owner, so an eviction first recalls the words.
#include <utility>

#include "model/memory/l2_slice.h"

namespace heddle::model {

/// Turns what the registry says into packets.
class L2Slice::Messenger final : public LineOwners::Sender {
 public:
  Messenger(L2Slice& slice, const Packet& cause, LineNumber line, const std::byte* data, Cycle ready)
      : slice_(slice), cause_(cause), line_(line), data_(data), ready_(ready) {}

  void send(Node to, const Message& message) override {
    Chip& chip = slice_.chip_;
    Packet& packet = chip.packets.take(Packet::Kind::kMessage, line_, 0);
    packet.message = message;
    packet.client = Packet::Client::kL1;
    packet.source = slice_.node_;
    packet.destination = to;
    packet.supplier = cause_.supplier;
    packet.flits = flits_for(std::popcount(message.data_words()) * kWordBytes, chip.config.interconnect);
    copy_words(packet.data.data(), data_, message.data_words());
    if (message.kind == Message::Kind::kReadForward || message.kind == Message::Kind::kRegisterForward)
      ++chip.counters[Counter::kL2Forwards];
    ++slice_.held_requests_;
    slice_.reply_queue_.push_growing({ready_, &packet});
  }

 private:
  L2Slice& slice_;
  const Packet& cause_;
  LineNumber line_;
  const std::byte* data_;
  Cycle ready_;
};

SectorMask L2Slice::sectors_needed(const Message& request, Slot slot) const {
  const LineOwners* const owners = slot != CacheArray::kAbsent ? lines_[slot].owners.get() : nullptr;
  return format_.sectors_touched(
      bytes_of_words(owners != nullptr ? owners->needed_by(request) : LineOwners().needed_by(request)));
}

void L2Slice::serve_message(Packet& request, Slot slot, Cycle now) {
  const Message& message = request.message;
  request.sectors =
      sectors_needed(message, slot) | format_.sectors_touched(bytes_of_words(message.data_words()));
  const Cycle start = occupy_port(
      request, std::max(divide_up(format_.bytes_in(request.sectors), config_.bytes_per_cycle), 1U), now);
  LineOwners none;
  LineState* const state = slot != CacheArray::kAbsent ? &lines_[slot] : nullptr;
  Messenger messenger(*this, request, request.line, state != nullptr ? array_.data(slot) : nullptr,
                      start + config_.latency);
  LineOwners& owners = state != nullptr && state->owners ? *state->owners : none;
  if (const WordMask taken = owners.serve(message, request.source, messenger); taken != 0)
    take_words(slot, request, taken);
  if (message.kind == Message::Kind::kRegister) ++chip_.counters[Counter::kL2Registrations];
  --held_requests_;
  request.release();
}

/// Those that memory already has must not undo what the host has written since.
void L2Slice::take_words(Slot slot, const Packet& packet, WordMask words) {
  copy_words(array_.data(slot), packet.data.data(), words);
  const ByteMask bytes = bytes_of_words(words);
  mark_dirty(slot, bytes, chip_.owned_writes.take(packet.line, bytes));
}

bool L2Slice::regain(Slot slot, const Packet& request, Cycle now) {
  LineState& state = lines_[slot];
  if (!state.owners) return true;
  if (state.fetches > 0) return false;  // registrations may wait behind it
  Messenger messenger(*this, request, array_.line(slot), nullptr, now + config_.latency);
  recalling_ = state.owners->recall(node_, messenger);
  if (recalling_ == 0) state.owners.reset();
  return recalling_ == 0;
}

void L2Slice::receive_recalled(Packet& grant) {
  const Slot slot = array_.find(set_for(grant.line), grant.line);
  take_words(slot, grant, grant.message.words);
  recalling_ &= ~grant.message.words;
  grant.release();
}

}  // namespace heddle::model
