// Decides which lanes the scratchpad's banks serve together.
#pragma once

#include <cstdint>

#include "model/sm/lane_addresses.h"

namespace heddle::model {

/// Banks are 4 bytes wide, and a wider access takes adjacent ones. In a pass each bank serves the first
/// lane that wants it, and with it all lanes at the same place; an atomic's lanes go one by one.
class BankArbiter {
 public:
  struct Inputs {
    const LaneWindow& window;
    ptx::LaneMask lanes;
    unsigned access_bytes;
    bool atomic;
  };

  struct Outputs {
    ptx::LaneMask served = 0;
    unsigned banks_used = 0;
  };

  struct Cost {
    unsigned passes;
    unsigned conflicts;  ///< passes beyond those that so much data needs anyway
  };

  static constexpr unsigned kBankBytes = 4;

  explicit BankArbiter(unsigned banks) : banks_(banks) {}

  /// One pass.
  Outputs arbitrate(const Inputs& inputs) const;

  /// All passes, until every lane is served.
  Cost cost(const Inputs& inputs) const {
    if (inputs.atomic && inputs.access_bytes <= kBankBytes) return count_turns(inputs);
    const unsigned span =
        (inputs.window.highest + inputs.access_bytes - 1) / kBankBytes - inputs.window.lowest / kBankBytes;
    return span < banks_ && !inputs.atomic ? Cost{1, 0} : replay(inputs);
  }

 private:
  Cost replay(Inputs inputs) const;
  /// What replay() would give where each lane needs its one bank for itself.
  Cost count_turns(const Inputs& inputs) const;

  unsigned banks_;
};

}  // namespace heddle::model
