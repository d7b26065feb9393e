#include "runtime/device/memory.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "runtime/device/arguments.h"
#include "runtime/device/error.h"
#include "runtime/device/host_trace.h"

namespace heddle::runtime {
namespace {

/// The bytes from a region's first to its last, or the largest number if that overflows.
uint64_t extent(const Region& region) {
  uint64_t bytes = 0;
  const bool overflows = __builtin_mul_overflow(region.height - 1, region.pitch, &bytes) ||
                         __builtin_add_overflow(bytes, region.width, &bytes);
  return overflows ? UINT64_MAX : bytes;
}

bool is_mapped(Address begin, uint64_t bytes) {
  const uint64_t before = begin % static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  return begin + bytes > begin && msync(pointer_to(begin - before), before + bytes, MS_ASYNC) == 0;
}

}  // namespace

Address Memory::allocate(uint64_t bytes, MemoryKind kind, std::string label) {
  using Kind = model::Allocation::Kind;
  const model::Allocation* allocation =
      machine_.gpu().allocate(bytes, is_shared(kind) ? Kind::kHostVisible : Kind::kDevice, std::move(label));
  if (allocation == nullptr) {
    throw Error(Cause::kOutOfMemory,
                fmt::format("{} bytes do not fit; {} are free (see dram.megabytes)", bytes, free_bytes()));
  }
  add(*allocation, kind);
  return allocation->begin;
}

bool Memory::borrow(Address begin, uint64_t bytes, std::string label) {
  if (bytes == 0 || !is_mapped(begin, bytes))
    throw Error(Cause::kInvalidValue, fmt::format("the host has no {} bytes at {:#x}", bytes, begin));
  const model::Allocation* allocation = machine_.gpu().borrow(begin, bytes, std::move(label));
  if (allocation != nullptr) add(*allocation, MemoryKind::kRegistered);
  return allocation != nullptr;
}

Address Memory::add_managed_variable(Address place, uint64_t bytes, const std::string& label) {
  if (place == 0) {
    place = allocate(bytes, MemoryKind::kManaged, label);
  } else if (!borrow(place, bytes, label)) {
    throw Error(Cause::kInvalidValue, label + " is in registered memory");
  }
  Block& block = blocks_.at(place);
  block.kind = MemoryKind::kManaged;
  block.is_variable = true;
  return place;
}

void Memory::add(const model::Allocation& allocation, MemoryKind kind) {
  blocks_.emplace(allocation.begin, Block{&allocation, kind});
  if (!is_shared(kind)) return;
  ++shared_count_;
  if (const model::Config& config = machine_.config(); config.cpu.tracing)
    host_trace::watch(allocation.begin, allocation.bytes, config.memory.line_bytes);
}

void Memory::retire(Address begin) {
  if (const Block* holder = find(begin); holder != nullptr && holder->is_variable)
    throw Error(Cause::kInvalidValue, "a variable cannot be freed");
  const auto block = blocks_.find(begin);
  if (block == blocks_.end() || std::exchange(block->second.retired, true))
    throw Error(Cause::kInvalidValue, fmt::format("no live allocation begins at {:#x}", begin));
}

void Memory::free(Address begin) {
  if (is_shared(kind_at(begin))) --shared_count_;
  blocks_.erase(begin);
  machine_.gpu().free(begin);
}

void Memory::free_all() {
  textures().clear();
  for (auto next = blocks_.begin(); next != blocks_.end();) {
    const auto [begin, block] = *next++;
    if (!block.is_variable) free(begin);
  }
}

void Memory::forget_unmapped() {
  if (!any_shared()) return;
  for (auto next = blocks_.begin(); next != blocks_.end();) {
    const auto [begin, block] = *next++;
    if (block.kind == MemoryKind::kRegistered && !block.retired && !is_mapped(begin, block.allocation->bytes))
      free(begin);
  }
}

const Memory::Block* Memory::find(Address address) const {
  auto after = blocks_.upper_bound(address);
  if (after == blocks_.begin()) return nullptr;
  const Block& block = (--after)->second;
  return address < block.allocation->end() ? &block : nullptr;
}

MemoryKind Memory::kind_at(Address address) const {
  const Block* block = find(address);
  return block != nullptr ? block->kind : MemoryKind::kPageable;
}

bool Memory::is_shared_range(Address begin, uint64_t bytes) const {
  const Block* block = find(begin);
  return block != nullptr && is_shared(block->kind) && bytes <= block->allocation->end() - begin;
}

MemoryKind Memory::checked_kind(const Region& region) const {
  if (region.begin == 0) throw Error(Cause::kInvalidValue, "a pointer is null");
  const Block* block = find(region.begin);
  if (block == nullptr) return MemoryKind::kPageable;
  const model::Allocation& allocation = *block->allocation;
  if (extent(region) > allocation.end() - region.begin) {
    throw Error(Cause::kInvalidValue,
                fmt::format("{} bytes from offset {} run past the end of {}, which has {}", extent(region),
                            region.begin - allocation.begin, allocation.label, allocation.bytes));
  }
  return block->kind;
}

void Memory::copy(const Region& to, const Region& from) {
  if (to.height > 1 && to.pitch == to.width && from.pitch == from.width)
    return copy({to.begin, extent(to)}, {from.begin, extent(from)});
  const MemoryKind to_kind = kind_at(to.begin);
  const MemoryKind from_kind = kind_at(from.begin);
  const bool hands_back = !is_on_host(from_kind) && (is_on_host(to_kind) || is_shared(to_kind));
  for (uint64_t row = 0; row < to.height; ++row) {
    copy_row(to.row(row), to_kind, from.row(row), from_kind, to.width);
    if (hands_back) machine_.digest({pointer_to(to.row(row)), to.width});
  }
}

void Memory::copy_row(Address to, MemoryKind to_kind, Address from, MemoryKind from_kind, uint64_t bytes) {
  model::Gpu& gpu = machine_.gpu();
  if (is_on_host(to_kind) && is_on_host(from_kind)) {
    std::memmove(pointer_to(to), pointer_to(from), bytes);
  } else if (is_on_host(to_kind)) {
    gpu.copy_to_host({pointer_to(to), bytes}, from);
  } else if (is_on_host(from_kind)) {
    gpu.copy_to_device(to, {pointer_to(from), bytes});
  } else {
    gpu.copy_on_device(to, from, bytes);
  }
}

void Memory::fill(const Region& to, std::span<const std::byte> pattern) {
  for (uint64_t row = 0; row < to.height; ++row) machine_.gpu().fill(to.row(row), pattern, to.width);
}

void Memory::digest_shared(std::span<const std::byte> arguments) {
  forget_unmapped();
  if (!any_shared()) return;
  for (const auto& [begin, block] : blocks_) digest_allocation(begin, arguments);
}

void Memory::digest_allocation(Address begin, std::span<const std::byte> arguments) {
  const Block& block = blocks_.at(begin);
  if (block.kind == MemoryKind::kManaged ||
      (is_pinned(block.kind) && points_into(arguments, *block.allocation)))
    machine_.digest({pointer_to(begin), block.allocation->bytes});
}

}  // namespace heddle::runtime
