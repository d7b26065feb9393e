// Loose round robin: the ready warps take turns.
#include "model/sm/warp_scheduler.h"
#include "model/system/registry.h"

namespace heddle::model {
namespace {

class LooseRoundRobin final : public WarpScheduler {
 public:
  explicit LooseRoundRobin(const Settings& /*settings*/) {}

  unsigned pick(const Inputs& inputs) override { return last_ = first(inputs.ready); }
  unsigned first(WarpMask warps) const override { return next_in_turn(warps, last_); }

 private:
  unsigned last_ = 63;
};

const bool registered = Registry<WarpScheduler>::add<LooseRoundRobin>("lrr");

}  // namespace
}  // namespace heddle::model
