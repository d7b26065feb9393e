// Chooses the request that a DRAM bank serves next. Implementations live in policies/.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "model/system/config.h"

namespace tlm {
class tlm_generic_payload;
}

namespace heddle::model {

struct DramRequest {
  uint64_t row;
  uint64_t sequence;  ///< order of arrival at the channel
  tlm::tlm_generic_payload* payload;
  uint32_t bursts;  ///< still to be moved
  bool write;
};

/// Between banks the controller decides: of the commands whose timing allows them, a column access goes
/// first, and then the oldest.
class DramScheduler {
 public:
  using Settings = DramConfig;
  static constexpr uint64_t kClosed = UINT64_MAX;

  virtual ~DramScheduler() = default;

  /// An index into one bank's queue, which is not empty and starts with the oldest. Requests to one
  /// row must keep their order. Asked again whenever the queue or the open row changes.
  virtual size_t choose(std::span<const DramRequest> queue, uint64_t open_row) const = 0;
};

}  // namespace heddle::model
