#include "model/memory/memory_system.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "model/memory/crossbar.h"
#include "model/memory/mesh.h"
#include "model/memory/nodes.h"
#include "model/memory/platform_bridge.h"

namespace heddle::model {
namespace {

/// The numbers of so many units of one kind, and then of another.
std::vector<unsigned> numbered(unsigned first_kind, unsigned second_kind = 0) {
  std::vector<unsigned> numbers(first_kind + second_kind);
  std::iota(numbers.begin(), numbers.begin() + first_kind, 0);
  std::iota(numbers.begin() + first_kind, numbers.end(), 0);
  return numbers;
}

std::unique_ptr<Network> make_network(const char* name, const Network::Settings& settings) {
  if (settings.chip.config.interconnect.topology == "mesh") return std::make_unique<Mesh>(name, settings);
  return std::make_unique<Crossbar>(name, settings);
}

}  // namespace

MemorySystem::MemorySystem(const sc_core::sc_module_name& name, Chip& chip)
    : sc_module(name),
      chip_(chip),
      config_(chip.config),
      format_(config_.memory),
      map_(config_),
      walker_(config_) {
  const unsigned sms = config_.gpu.sm_count, slices = config_.l2.slices;
  const bool owners = has_owners(config_);
  // The CPU has the place that one more SM would.
  const unsigned cores = sms + (owners && config_.cpu.tracing ? 1 : 0);
  std::vector<unsigned> nodes = numbered(sms, owners ? slices : 0);
  if (cores > sms) nodes.push_back(sms);
  requests_ =
      make_network("requests", {chip, numbered(cores), numbered(slices), Counter::kRequestFlits, &walker_});
  replies_ =
      make_network("replies", {chip, numbered(slices, owners ? cores : 0), nodes, Counter::kReplyFlits});

  using sc_core::sc_gen_unique_name;
  const uint32_t channels = chip.platform != nullptr ? 1 : config_.dram.channels;
  for (uint32_t index = 0; index < channels; ++index) {
    ports_.push_back(
        std::make_unique<ChannelPort>(sc_gen_unique_name("port"), chip, config_.l2.slices / channels));
    if (chip.platform == nullptr) {
      channels_.push_back(std::make_unique<DramChannel>(sc_gen_unique_name("dram"), chip, index));
      ports_.back()->share_process_with(*channels_.back(), memory_side_lookahead(config_));
    }
    ports_.back()->socket.bind(chip.platform != nullptr ? chip.platform->inside : channels_.back()->socket);
  }
  for (uint32_t index = 0; index < config_.l2.slices; ++index) {
    L2Slice& slice =
        *slices_.emplace_back(std::make_unique<L2Slice>(sc_gen_unique_name("l2"), chip, sms + index));
    ChannelPort& port = *ports_[index % channels];
    requests_->output(index).socket.bind(slice.requests.socket);
    slice.replies.socket.bind(replies_->input(index).socket);
    if (owners) replies_->output(sms + index).socket.bind(slice.recalled->socket);
    const auto bind_to_port = [&](auto& cache) {
      cache.to_dram.socket.bind(port.from_slice(index / channels).socket);
      port.to_slice(index / channels).socket.bind(cache.from_dram.socket);
    };
    if (config_.llc.bytes == 0) {
      bind_to_port(slice);
      continue;
    }
    LlcSlice& llc = *llc_.emplace_back(std::make_unique<LlcSlice>(sc_gen_unique_name("llc"), chip));
    slice.to_dram.socket.bind(llc.requests.socket);
    llc.replies.socket.bind(slice.from_dram.socket);
    bind_to_port(llc);
  }
}

void MemorySystem::connect(unsigned node, NetworkPort& port, L1Cache& l1) {
  const unsigned core = std::min(node, config_.gpu.sm_count);
  port.requests.socket.bind(requests_->input(core).socket);
  replies_->output(node).socket.bind(port.replies.socket);
  if (port.answers) port.answers->socket.bind(replies_->input(config_.l2.slices + core).socket);
  if (l1.owns_words()) owners_.push_back(&l1);
}

void MemorySystem::publish() {
  for (const auto& slice : slices_) slice->publish();
  // These come second: the L2 may have an older value of a word that it has given away.
  chip_.owned_writes.publish([&](LineNumber line, const std::byte* data, ByteMask bytes) {
    slice_of(line).write_memory(line, data, bytes);
  });
}

void MemorySystem::refresh_owners(LineNumber first, LineNumber last) {
  const L1Cache::ReadWords read = [&](LineNumber line, WordMask words, std::byte* into) {
    std::array<std::byte, kMaxLineBytes> current;
    slice_of(line).read_memory(line, current.data());
    copy_words(into, current.data(), words);
  };
  for (L1Cache* l1 : owners_) l1->refresh(first, last, read);
  std::vector<Packet*> moving;
  chip_.packets.for_each_in_use([&](Packet& packet) {
    if (packet.kind == Packet::Kind::kMessage && packet.message.moves_ownership() && packet.line >= first &&
        packet.line <= last)
      moving.push_back(&packet);
  });
  for (Packet* packet : moving) read(packet->line, packet->message.data_words(), packet->data.data());
}

void MemorySystem::refresh(uint64_t physical, uint64_t bytes) {
  const uint64_t end = physical + bytes;
  if (!owners_.empty()) refresh_owners(format_.line_of(physical), format_.line_of(end - 1));
  // Looking a line up costs about as much as scanning a set.
  if (bytes > config_.l2.bytes / config_.l2.ways) {
    for (const auto& slice : slices_) slice->refresh(format_.line_of(physical), format_.line_of(end - 1));
    return;
  }
  for (uint64_t address = physical - format_.offset(physical); address < end; address += format_.bytes()) {
    slice_of(format_.line_of(address)).refresh(format_.line_of(address));
  }
}

// The frames that the host lends lie beyond the device's memory.
void MemorySystem::refresh_all() { refresh(0, UINT64_MAX); }

void MemorySystem::install(uint64_t physical, uint64_t bytes) {
  const auto fill = [&](const auto& slices, uint64_t capacity) {
    const uint64_t end = physical + bytes, first = end - std::min(bytes, capacity);
    for (uint64_t address = first - format_.offset(first); address < end; address += format_.bytes())
      slices[map_.slice(format_.line_of(address))]->install(format_.line_of(address));
  };
  if (config_.memory.copies_fill_l2) fill(slices_, config_.l2.bytes);
  if (!llc_.empty()) fill(llc_, config_.llc.bytes);
}

void MemorySystem::flush() {
  walker_.flush();
  std::set<LineNumber> under_way;
  if (!owners_.empty())
    chip_.packets.for_each_in_use([&](const Packet& packet) { under_way.insert(packet.line); });
  const LineTest is_busy = [&](LineNumber line) { return under_way.contains(line); };
  for (L1Cache* l1 : owners_) l1->flush(is_busy);
  for (const auto& slice : slices_) slice->flush(is_busy);
  for (const auto& slice : llc_) slice->flush();
}

bool MemorySystem::traffic_has_landed() {
  if (chip_.packets.any_marked() || std::ranges::any_of(owners_, &L1Cache::any_marked)) return false;
  chip_.packets.mark();
  for (L1Cache* l1 : owners_) l1->mark();
  return true;
}

std::byte* MemorySystem::direct_pointer(uint64_t physical) {
  tlm::tlm_generic_payload request;
  request.set_address(physical);
  tlm::tlm_dmi dmi;
  ChannelPort& port = *ports_[map_.slice(format_.line_of(physical)) % config_.dram.channels];
  if (!port.socket->get_direct_mem_ptr(request, dmi))
    throw std::logic_error("the memory refused direct access");
  return reinterpret_cast<std::byte*>(dmi.get_dmi_ptr()) + (physical - dmi.get_start_address());
}

}  // namespace heddle::model
