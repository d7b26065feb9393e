#include "ptx/lowering/limits.h"

#include <fmt/core.h>

#include <stdexcept>
#include "ptx/code/rounding.h"

namespace heddle::ptx::lowering {

void check_limit(uint64_t count, uint64_t limit, std::string_view what) {
  if (count > limit)
    throw std::runtime_error(fmt::format("it needs more than {} {}, which is the limit", limit, what));
}

uint32_t reserve(uint32_t& size, uint64_t bytes, uint32_t alignment, uint32_t limit, std::string_view what) {
  const uint32_t offset = round_up(size, alignment);
  check_limit(offset + bytes, limit, what);
  size = static_cast<uint32_t>(offset + bytes);
  return offset;
}

}  // namespace heddle::ptx::lowering
