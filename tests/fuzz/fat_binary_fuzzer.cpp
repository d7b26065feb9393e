// Any bytes are either refused with a std::runtime_error, or give PTX within the limit.
#include <stdexcept>

#include "ptx/ir/limits.h"
#include "runtime/binary/fat_binary.h"
#include "tests/fuzz/require.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using heddle::require;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    const heddle::runtime::FatBinary binary(bytes);
    require(heddle::runtime::FatBinary::begins(bytes) && binary.bytes() <= size, "it lies within the bytes");
    require(!binary.flag_for_ptx().empty(), "there is a way to get PTX");
    if (!binary.has_ptx()) return 0;
    const heddle::runtime::PtxText oldest = binary.ptx_for(0), newest = binary.ptx_for(UINT32_MAX);
    require(oldest.architecture <= newest.architecture, "targets are in order");
    require(newest.text.size() <= heddle::ptx::ir::kMaxTextBytes, "the PTX is within the limit");
  } catch (const std::runtime_error& error) {
    require(std::string_view(error.what()).starts_with("its fat binary"), "errors name their subject");
  }
  return 0;
}
