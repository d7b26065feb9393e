#pragma once

#include <memory>
#include <vector>

#include "model/sm/load_store_unit.h"
#include "model/sm/partition.h"
#include "model/system/twins.h"

namespace heddle::model {

/// Stands in for a partition's scheduler while that has a twin, and gives the twin the signals of every
/// cycle. The model keeps when each result will be ready; the twin hears of it only in that cycle, as
/// hardware does.
class TwinProbe final : public WarpScheduler {
 public:
  TwinProbe(std::unique_ptr<WarpScheduler> own, SchedulerTwin& twin, const Partition& partition,
            const LoadStoreUnit& lsu, const Cycle& now);

  void add(unsigned warp) override;
  void remove(unsigned warp) override;
  unsigned pick(const Inputs& inputs) override;
  unsigned first(WarpMask warps) const override { return own_->first(warps); }

  /// Comes after the issue stage, in each cycle in which the partition has a warp.
  void end_cycle();

 private:
  WarpMask step(WarpMask issuable, WarpMask issue);
  void decode(unsigned warp, SchedulerTwin::Inputs& inputs);
  uint8_t free_units() const;
  const Instruction& next_of(unsigned warp) const;

  std::unique_ptr<WarpScheduler> own_;
  SchedulerTwin& twin_;
  const Partition& partition_;
  const LoadStoreUnit& lsu_;
  const Cycle& now_;

  bool picked_ = false;  ///< in this cycle
  WarpMask started_ = 0;
  WarpMask exited_ = 0;
  WarpMask issued_ = 0;
  const Instruction* instruction_ = nullptr;  ///< that issued
  std::vector<Unit> units_;
  std::vector<uint16_t> reserved_;
  std::vector<SchedulerTwin::Result> pending_;
  std::vector<SchedulerTwin::Result> written_back_;
};

}  // namespace heddle::model
