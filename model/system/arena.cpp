#include "model/system/arena.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "model/system/arithmetic.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace heddle::model {
namespace {

constexpr size_t kHugePageBytes = size_t{2} << 20;

}  // namespace

void prefer_huge_pages(void* begin, size_t bytes) {
  const auto start = reinterpret_cast<uintptr_t>(begin);
  const uintptr_t first = round_up(start, kHugePageBytes),
                  end = (start + bytes) / kHugePageBytes * kHugePageBytes;
  if (first < end) madvise(reinterpret_cast<void*>(first), end - first, MADV_HUGEPAGE);
}

#ifdef __SANITIZE_ADDRESS__

/// Each piece keeps its own bounds.
void* arena_bytes(size_t bytes, Density /*density*/) {
  void* const piece = ::operator new(bytes, std::align_val_t{kHostLineBytes});
  __lsan_ignore_object(piece);
  return piece;
}

#else

void* arena_bytes(size_t bytes, Density density) {
  constexpr size_t kChunkBytes = 32 * kHugePageBytes;
  static std::array<std::pair<uintptr_t, uintptr_t>, 2> unused;  // by Density
  auto& [next, end] = unused[static_cast<size_t>(density)];
  bytes = round_up(bytes, kHostLineBytes);
  if (bytes > end - next) {
    const size_t size = std::max(kChunkBytes, round_up(bytes, kHugePageBytes)) + kHugePageBytes;
    void* const chunk =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (chunk == MAP_FAILED) throw std::bad_alloc();
    madvise(chunk, size, density == Density::kDense ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    next = round_up(reinterpret_cast<uintptr_t>(chunk), kHugePageBytes);
    end = reinterpret_cast<uintptr_t>(chunk) + size;
  }
  next += bytes;
  return reinterpret_cast<void*>(next - bytes);
}

#endif

}  // namespace heddle::model
