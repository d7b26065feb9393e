// The program's allocations, and the copies and fills between them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "runtime/device/machine.h"

namespace heddle::runtime {

using model::Address;

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }
inline std::byte* pointer_to(Address address) { return reinterpret_cast<std::byte*>(address); }

enum class MemoryKind : uint8_t {
  kPageable,    ///< the host's own, which kernels cannot reach
  kPinned,      ///< on the host, and mapped for kernels
  kRegistered,  ///< the host's own, lent to kernels
  kManaged,     ///< on the device, and mapped for the host
  kDevice,
  kVariable,  ///< on the device, and owned by a module
};

inline bool is_pinned(MemoryKind kind) {
  return kind == MemoryKind::kPinned || kind == MemoryKind::kRegistered;
}
inline bool is_on_host(MemoryKind kind) { return kind == MemoryKind::kPageable || is_pinned(kind); }
inline bool is_shared(MemoryKind kind) { return is_pinned(kind) || kind == MemoryKind::kManaged; }

/// `height` rows of `width` bytes, which begin `pitch` bytes apart.
struct Region {
  Address begin = 0;
  uint64_t width = 0;
  uint64_t height = 1;
  uint64_t pitch = width;

  bool empty() const { return width == 0 || height == 0; }
  Address row(uint64_t index) const { return begin + index * pitch; }
};

class Memory {
 public:
  explicit Memory(Machine& machine) : machine_(machine) {}

  /// Zeroed memory; `bytes` is not zero. Throws Error if it does not fit.
  Address allocate(uint64_t bytes, MemoryKind kind, std::string label);
  /// Registers the host's own memory, or returns false if some of it is in an allocation. Throws Error unless
  /// the host has mapped it all.
  bool borrow(Address begin, uint64_t bytes, std::string label);
  /// Managed memory that is never freed: the host's own at `place`, or new memory if that is 0.
  Address add_managed_variable(Address place, uint64_t bytes, const std::string& label);
  /// The program has given an allocation up, though queued work may still use it. Throws Error unless one
  /// begins there that the program still has.
  void retire(Address begin);
  /// An allocation begins there, and no queued work uses it.
  void free(Address begin);
  /// Frees all but the variables, and drops all textures.
  void free_all();
  /// Lets go of registered memory that the host has freed without unregistering it.
  void forget_unmapped();
  uint64_t free_bytes() const { return machine_.gpu().free_bytes(); }

  model::TextureTable& textures() { return machine_.gpu().textures(); }

  /// Null for pageable memory.
  const model::Allocation* allocation_at(Address address) const { return machine_.gpu().find(address); }
  MemoryKind kind_at(Address address) const;
  /// The kind of a region that is not empty. Throws Error if it is null or leaves its allocation.
  MemoryKind checked_kind(const Region& region) const;
  /// Whether host and kernels have any memory in common.
  bool any_shared() const { return shared_count_ > 0; }
  bool is_variable(const model::Allocation& allocation) const {
    return blocks_.contains(allocation.begin) && blocks_.at(allocation.begin).is_variable;
  }
  bool is_shared_range(Address begin, uint64_t bytes) const;

  /// These act at once, on checked regions of one shape.
  void copy(const Region& to, const Region& from);
  void fill(const Region& to, std::span<const std::byte> pattern);

  /// Digests what a kernel may have handed back with no copy: all managed memory, and the pinned memory
  /// that its arguments point into.
  void digest_shared(std::span<const std::byte> arguments);
  /// The same, of the allocation that begins there.
  void digest_allocation(Address begin, std::span<const std::byte> arguments);

 private:
  struct Block {
    const model::Allocation* allocation;
    MemoryKind kind;
    bool is_variable = kind == MemoryKind::kVariable;
    bool retired = false;
  };

  void add(const model::Allocation& allocation, MemoryKind kind);
  const Block* find(Address address) const;
  void copy_row(Address to, MemoryKind to_kind, Address from, MemoryKind from_kind, uint64_t bytes);

  Machine& machine_;
  std::map<Address, Block> blocks_;
  size_t shared_count_ = 0;
};

}  // namespace heddle::runtime
