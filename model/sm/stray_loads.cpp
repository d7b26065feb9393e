#include "model/sm/stray_loads.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/sm/kernel_run.h"
#include "model/sm/lane_addresses.h"
#include "model/sm/lane_data.h"

namespace heddle::model {
namespace {

using ptx::Op;
using ptx::Operand;

/// The markers count up from here. As floats they are signalling NaNs, which no arithmetic yields.
constexpr uint32_t kFirstMarker = 0xffa5c3e0;
constexpr uint32_t kMaxMarkers = 1024;

/// Allocations begin at multiples of this, with at least as much between them.
constexpr uint64_t kReachBytes = uint64_t{64} << 10;

bool is_near_allocation(const AddressSpace& memory, Address address) {
  const Address page = address - address % kReachBytes;
  return memory.find(page - kReachBytes) != nullptr || memory.find(page) != nullptr ||
         memory.find(page + kReachBytes) != nullptr;
}

/// A quick test of a whole row, since every operand is checked once a load has strayed.
bool may_hold_marker(const ptx::Row& row) {
  uint32_t found = 0;
  for (const uint32_t word : row.lanes) found |= static_cast<uint32_t>(word - kFirstMarker < kMaxMarkers);
  return found != 0;
}

bool stores_to_shared(const Op& op) {
  return op.kind == ptx::OpKind::kStore && op.memory.space == ptx::Space::kShared &&
         op.memory.element_bytes == sizeof(uint32_t);
}

/// A marker would reach global memory unseen.
bool exports_shared_memory(const Op& op) {
  using Form = ptx::Transfer::Form;
  return op.kind == ptx::OpKind::kTransfer &&
         (op.transfer.form == Form::kStoreTile || op.transfer.form == Form::kMapTile);
}

/// Whether the op copies one word, or loads one that the next op to read it stores to shared memory.
bool stages_a_word(const std::vector<Op>& ops, uint32_t pc) {
  const Op& load = ops[pc];
  if (load.kind == ptx::OpKind::kTransfer) return load.transfer.bytes == sizeof(uint32_t);
  if (load.kind != ptx::OpKind::kLoad || access_bytes(load) != sizeof(uint32_t) || load.dst[0].wide)
    return false;
  const auto is_result = [&](Operand source) {
    return source.kind == Operand::Kind::kRegister && source.index == load.dst[0].index;
  };
  const auto reader = std::find_if(ops.begin() + pc + 1, ops.end(),
                                   [&](const Op& op) { return std::ranges::any_of(op.src, is_result); });
  return is_plain(load, load.dst[0]) && reader != ops.end() && stores_to_shared(*reader);
}

}  // namespace

std::optional<uint32_t> StrayLoads::defer(const KernelRun& run, const Warp& warp, Address address,
                                          const Fault& fault) {
  const uint32_t pc = warp.stack.pc();
  if (address % sizeof(uint32_t) != 0 || !is_near_allocation(run.memory, address)) return std::nullopt;
  const auto index =
      static_cast<uint32_t>(std::ranges::find(deferred_, pc, &Deferred::pc) - deferred_.begin());
  if (index == deferred_.size()) {
    if (index == kMaxMarkers || !stages_a_word(run.program.ops, pc) ||
        std::ranges::any_of(run.program.ops, exports_shared_memory))
      return std::nullopt;
    deferred_.push_back(
        {pc, fmt::format("uses a value from {}, first seen as an {}", run.program.place(pc), fault.cause)});
  }
  return kFirstMarker + index;
}

bool StrayLoads::reads_padding(const KernelRun& run, const Warp& warp, Address address) {
  const uint32_t pc = warp.stack.pc();
  const Op& op = run.program.ops[pc];
  if (run.launch.padding == 0 || op.kind != ptx::OpKind::kLoad || address % access_bytes(op) != 0)
    return false;
  const Allocation* const allocation = run.memory.find(address - address % run.launch.padding);
  if (allocation == nullptr || address < allocation->end()) return false;
  padded_.try_emplace(pc, allocation->label);
  return true;
}

std::vector<std::string> StrayLoads::warnings(const ptx::Program& program) const {
  std::vector<std::string> texts;
  texts.reserve(deferred_.size() + padded_.size());
  for (const Deferred& load : deferred_) {
    texts.push_back(program.place(load.pc) +
                    ": warning: this loads from outside its allocation, but the value is not used");
  }
  for (const auto& [pc, label] : padded_)
    texts.push_back(fmt::format("{}: warning: this loads from past the end of {}, and gets zeros",
                                program.place(pc), label));
  return texts;
}

std::optional<Fault> StrayLoads::check_use(const Warp& warp, const Op& op, ptx::LaneMask lanes) const {
  const size_t used = stores_to_shared(op) ? 1 : op.src.size();  // the first operand is the address
  for (const Operand source : std::span(op.src).first(used)) {
    if (source.kind != Operand::Kind::kRegister) continue;
    const unsigned words = source.wide ? 2 : 1;
    if (std::ranges::none_of(std::span(warp.frame.lanes<ptx::Row>(source), words), may_hold_marker)) continue;
    for (const unsigned lane : SetBits(lanes)) {
      for (const uint32_t word : std::span(warp.frame.lanes<uint32_t>(source) + lane * words, words)) {
        if (std::optional<Fault> fault = check_word(word, lane)) return fault;
      }
    }
  }
  return std::nullopt;
}

std::optional<Fault> StrayLoads::check_narrow_load(const Warp& warp, const LaneWindow& window) const {
  for (const unsigned lane : SetBits(window.lanes)) {
    uint32_t word = 0;
    const size_t first = window.offsets[lane] / sizeof word * sizeof word;
    std::memcpy(&word, &warp.block->shared[first], std::min(sizeof word, warp.block->shared.size() - first));
    if (std::optional<Fault> fault = check_word(word, lane)) return fault;
  }
  return std::nullopt;
}

std::optional<Fault> StrayLoads::check_word(uint32_t word, unsigned lane) const {
  if (word - kFirstMarker >= deferred_.size()) return std::nullopt;
  return Fault{Outcome::kIllegalAddress, lane, deferred_[word - kFirstMarker].cause};
}

}  // namespace heddle::model
