#include "runtime/device/machine.h"

#include <xxhash.h>

namespace heddle::runtime {

void Machine::digest(std::span<const std::byte> output) {
  output_digest_ = XXH3_64bits_withSeed(output.data(), output.size(), output_digest_);
}

}  // namespace heddle::runtime
