// Memory for what the model keeps until the process ends.
//
// A simulation roams over tens of megabytes of small objects, and with the host's usual pages it would spend
// a quarter of its time on misses in the TLB. These lie densely, in huge pages where the host has them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

namespace heddle::model {

inline constexpr size_t kHostLineBytes = 64;

/// What is mostly left untouched gets small pages: the host clears a huge one whole.
enum class Density : uint8_t { kDense, kSparse };

/// Not initialised, and aligned to a line of the host's cache.
void* arena_bytes(size_t bytes, Density density = Density::kDense);

/// Asks for huge pages wherever whole ones fit in a range.
void prefer_huge_pages(void* begin, size_t bytes);

template <typename T>
T* arena_array(size_t count, Density density = Density::kDense) {
  return static_cast<T*>(arena_bytes(count * sizeof(T[1]), density));
}

/// Nothing is given back, so it is for containers that seldom grow.
template <typename T>
struct ArenaAllocator {
  using value_type = T;

  ArenaAllocator() = default;
  template <typename Other>
  ArenaAllocator(const ArenaAllocator<Other>& /*other*/) {}

  static T* allocate(size_t count) { return arena_array<T>(count); }
  static void deallocate(T* /*items*/, size_t /*count*/) {}
  bool operator==(const ArenaAllocator&) const = default;
};

template <typename T>
using ArenaVector = std::vector<T, ArenaAllocator<T>>;

/// A base for classes whose objects belong there.
struct InArena {
  static void* operator new(size_t bytes) { return arena_bytes(bytes); }
  static void operator delete(void* /*object*/) {}
};

}  // namespace heddle::model
