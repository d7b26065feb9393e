// Where a core's caches meet the interconnect.
#pragma once

#include <algorithm>
#include <optional>

#include "model/memory/address_map.h"
#include "model/memory/link.h"
#include "model/memory/nodes.h"

namespace heddle::model {

/// Packets for one line arrive at the L2 in the order in which they were pushed.
class NetworkPort {
 public:
  LinkSender requests;
  LinkReceiver replies;
  std::optional<LinkSender> answers;  ///< into the network of replies, for a cache that owns words

  NetworkPort(ClockedModule& owner, uint16_t node, const Config& config, PacketPool& pool)
      : requests(owner, interconnect_link(config)),
        replies(owner, interconnect_link(config), LinkReceiver::Takes::kWholePacket),
        config_(config),
        pool_(pool),
        map_(config),
        node_(node),
        queue_(config.l1.miss_queue_entries + config.instruction_cache.mshr_entries +
               config.constant_cache.mshr_entries) {
    if (has_owners(config)) answers.emplace(owner, interconnect_link(config));
  }

  Packet& make(Packet::Client client, Packet::Kind kind, LineNumber line, SectorMask sectors) {
    Packet& packet = pool_.take(kind, line, sectors);
    packet.client = client;
    return packet;
  }

  /// Binds the L1 only: the read-only caches have a place reserved for each of their misses.
  bool has_room() const { return queue_.size() < config_.l1.miss_queue_entries; }

  void push(Packet& packet, unsigned data_bytes) {
    packet.source = node_;
    packet.destination = static_cast<uint16_t>(map_.slice(packet.line));
    packet.flits = flits_for(data_bytes, config_.interconnect);
    queue_.push_growing(&packet);
    ++requests_made_;
    data_bytes_given_ += data_bytes;
  }

  /// Never waits behind a request, which would risk a deadlock.
  void answer(Packet& packet, Node to, unsigned data_bytes) {
    packet.source = node_;
    packet.destination = to;
    packet.flits = flits_for(data_bytes, config_.interconnect);
    answer_queue_.push_growing(&packet);
    data_bytes_given_ += data_bytes;
  }

  uint64_t requests_made() const { return requests_made_; }
  uint64_t data_bytes_given() const { return data_bytes_given_; }

  void send(Cycle now) {
    if (next_send() <= now) requests.send(*queue_.pop(), now);
    if (next_answer() <= now) answers->send(*answer_queue_.pop(), now);
  }

  /// May lie in the past.
  Cycle next_cycle() const { return std::min({next_send(), next_answer(), replies.next_arrival()}); }

 private:
  Cycle next_send() const { return queue_.empty() ? kNever : requests.ready_at(); }
  Cycle next_answer() const { return answer_queue_.empty() ? kNever : answers->ready_at(); }

  const Config& config_;
  PacketPool& pool_;
  AddressMap map_;
  uint16_t node_;
  Ring<Packet*> queue_;
  Ring<Packet*> answer_queue_{1};
  uint64_t requests_made_ = 0;
  uint64_t data_bytes_given_ = 0;
};

}  // namespace heddle::model
