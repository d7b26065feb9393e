#include "model/memory/atomic.h"

#include <algorithm>

#include "model/memory/line.h"

namespace heddle::model {

LineAtomic::Effect LineAtomic::apply(std::byte* line) {
  Effect effect;
  std::array<uint8_t, kMaxLineBytes> uses{};
  for (const unsigned lane : SetBits(lanes)) {
    effect.changed |= operation.apply(lane, line + offsets[lane]);
    effect.repeats = std::max<unsigned>(effect.repeats, ++uses[offsets[lane]]);
  }
  return effect;
}

}  // namespace heddle::model
