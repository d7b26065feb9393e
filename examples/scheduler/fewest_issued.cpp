// Fewest issued first: the ready warp that has made the least progress goes next.
#include <array>

#include "model/sm/warp_scheduler.h"
#include "model/system/arithmetic.h"
#include "model/system/registry.h"

namespace heddle::model {
namespace {

class FewestIssued final : public WarpScheduler {
 public:
  explicit FewestIssued(const Settings& /*settings*/) {}

  void add(unsigned warp) override { issued_[warp] = 0; }

  unsigned pick(const Inputs& inputs) override {
    const unsigned warp = first(inputs.ready);
    ++issued_[warp];
    return warp;
  }

  unsigned first(WarpMask warps) const override {
    unsigned best = *SetBits(warps).begin();
    for (const unsigned warp : SetBits(warps)) {
      if (issued_[warp] < issued_[best]) best = warp;
    }
    return best;
  }

 private:
  std::array<uint64_t, 64> issued_{};
};

const bool registered = Registry<WarpScheduler>::add<FewestIssued>("fewest_issued");

}  // namespace
}  // namespace heddle::model
