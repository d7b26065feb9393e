// What crosses the memory system's sockets.
#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <memory>
#include <tlm>
#include <vector>

#include "model/inspect/stall.h"
#include "model/memory/atomic.h"
#include "model/memory/denovo/message.h"
#include "model/memory/line.h"
#include "model/system/arena.h"

namespace heddle::model {

/// A request for one line, and later its reply. It rides as an extension of the generic payload that
/// it owns, and the payload's data pointer leads into it.
struct Packet final : tlm::tlm_extension<Packet>, InArena {
  enum class Kind : uint8_t { kRead, kWrite, kAtomic, kMessage };
  /// Which of an SM's caches gets the reply.
  enum class Client : uint8_t { kL1, kConstantCache, kInstructionCache };

  LineNumber line{};
  Packet* next = nullptr;  ///< for the queue that holds it
  uint32_t tag = 0;        ///< the requester's own
  uint16_t source = 0;
  uint16_t destination = 0;
  uint16_t flits = 1;
  Kind kind = Kind::kRead;
  Client client = Client::kL1;
  SectorMask sectors = 0;
  Stall supplier = Stall::kDataL2;  ///< in a reply: the L2, or the level that it had to ask
  bool recalled = false;            ///< in a reply: the L2 had to take the line back from an owner
  bool marked = false;              ///< by its pool
  ByteMask written = 0;
  Message message;

  tlm::tlm_generic_payload payload;
  std::array<std::byte, kMaxLineBytes> data;
  std::array<unsigned char, kMaxLineBytes> byte_enables;
  LineAtomic* atomic = nullptr;  ///< apart, since it is larger than all the rest

  explicit Packet(tlm::tlm_mm_interface* pool);
  ~Packet() override;

  /// The extension, found without a look at the payload, which is seldom in the host's cache.
  static Packet& of(tlm::tlm_generic_payload& payload) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
    auto* const packet =
        reinterpret_cast<Packet*>(reinterpret_cast<char*>(&payload) - offsetof(Packet, payload));
#pragma GCC diagnostic pop
    assert(packet == payload.get_extension<Packet>());
    return *packet;
  }

  /// Who supplied the data of a reply from the L2.
  Stall level() const { return supplier == Stall::kDataL2 && recalled ? Stall::kDataRemoteL1 : supplier; }

  /// For a packet whose payload and data will be needed soon.
  void prefetch() const {
    for (const char* at = reinterpret_cast<const char*>(&message);
         at < reinterpret_cast<const char*>(&byte_enables); at += kHostLineBytes)
      __builtin_prefetch(at);
  }

  void carry(const LineAtomic& operation) {
    if (atomic == nullptr) atomic = arena_array<LineAtomic>(1);
    std::construct_at(atomic, operation);
  }

  /// Returns it to its pool.
  void release() { payload.release(); }

  /// Fills in the generic payload so that a plain TLM-2.0 memory reads or writes these bytes of the line.
  void address_memory(tlm::tlm_command command, const LineFormat& format, ByteMask bytes);
  /// After that, for a write: it takes as long, but changes only these bytes.
  void write_only(const LineFormat& format, ByteMask bytes);

 private:
  // A packet is one transaction's identity, and belongs to its pool rather than to its payload.
  tlm::tlm_extension_base* clone() const override { return nullptr; }
  void copy_from(const tlm::tlm_extension_base& /*other*/) override {}
  void free() override {}
};

class PacketPool final : tlm::tlm_mm_interface {
 public:
  Packet& take(Packet::Kind kind, LineNumber line, SectorMask sectors) {
    if (spare_.empty()) grow();
    Packet& packet = *spare_.back();
    spare_.pop_back();
    packet.payload.acquire();
    packet.kind = kind;
    packet.line = line;
    packet.sectors = sectors;
    packet.flits = 1;
    packet.supplier = Stall::kDataL2;
    packet.recalled = packet.marked = false;
    packet.written = 0;
    return packet;
  }

  /// Marks the packets that are in use now, so as to tell later whether any still is.
  void mark();
  bool any_marked() const;

  void for_each_in_use(const auto& visit) const {
    if (spare_.size() == all_.size()) return;
    for (const auto& packet : all_) {
      if (packet->payload.get_ref_count() > 0) visit(*packet);
    }
  }

 private:
  void grow();
  void free(tlm::tlm_generic_payload* payload) override { spare_.push_back(&Packet::of(*payload)); }

  std::vector<std::unique_ptr<Packet>> all_;
  std::vector<Packet*> spare_;
};

}  // namespace heddle::model
