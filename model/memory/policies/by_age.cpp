// Replacement by age: "lru" counts it from a line's last use, "fifo" from its insertion.
#include <vector>

#include "model/memory/replacement_policy.h"
#include "model/system/arena.h"
#include "model/system/arithmetic.h"
#include "model/system/registry.h"

namespace heddle::model {
namespace {

template <bool kUseRenews>
class ByAge final : public ReplacementPolicy {
 public:
  explicit ByAge(const Settings& settings) : stamps_(size_t{settings.sets} * settings.ways) {}

  void inserted(uint32_t slot) override { stamps_[slot] = ++clock_; }

  void used(uint32_t slot) override {
    if (kUseRenews) inserted(slot);
  }

  uint32_t victim_way(uint32_t first_slot, WayMask candidates) const override {
    uint32_t victim = 0;
    uint64_t oldest = UINT64_MAX;
    for (const unsigned way : SetBits(candidates)) {
      const uint64_t stamp = stamps_[first_slot + way];
      victim = stamp < oldest ? way : victim;
      oldest = stamp < oldest ? stamp : oldest;
    }
    return victim;
  }

 private:
  ArenaVector<uint64_t> stamps_;
  uint64_t clock_ = 0;
};

const bool lru_registered = Registry<ReplacementPolicy>::add<ByAge<true>>("lru");
const bool fifo_registered = Registry<ReplacementPolicy>::add<ByAge<false>>("fifo");

}  // namespace
}  // namespace heddle::model
