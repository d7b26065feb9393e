// First come, first served: each bank takes its requests in order, whatever row is open.
#include "model/memory/dram_scheduler.h"
#include "model/system/registry.h"

namespace heddle::model {
namespace {

class InOrder final : public DramScheduler {
 public:
  explicit InOrder(const Settings& /*settings*/) {}

  size_t choose(std::span<const DramRequest> /*queue*/, uint64_t /*open_row*/) const override { return 0; }
};

const bool registered = Registry<DramScheduler>::add<InOrder>("fcfs");

}  // namespace
}  // namespace heddle::model
