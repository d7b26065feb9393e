// First ready, first come, first served: the oldest request to the open row, or else the oldest.
#include <algorithm>

#include "model/memory/dram_scheduler.h"
#include "model/system/registry.h"

namespace heddle::model {
namespace {

class FirstReady final : public DramScheduler {
 public:
  explicit FirstReady(const Settings& /*settings*/) {}

  size_t choose(std::span<const DramRequest> queue, uint64_t open_row) const override {
    const auto hit = std::ranges::find(queue, open_row, &DramRequest::row);
    return hit == queue.end() ? 0 : static_cast<size_t>(hit - queue.begin());
  }
};

const bool registered = Registry<DramScheduler>::add<FirstReady>("fr_fcfs");

}  // namespace
}  // namespace heddle::model
