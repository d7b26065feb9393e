#include "model/sm/bank_arbiter.h"

#include <algorithm>

#include "model/system/arithmetic.h"
#include "model/system/config.h"

namespace heddle::model {

BankArbiter::Outputs BankArbiter::arbitrate(const Inputs& inputs) const {
  const unsigned words = divide_up(inputs.access_bytes, kBankBytes);
  std::array<uint32_t, kMostBanks> granted_word{};
  uint64_t taken = 0;
  Outputs outputs;
  for (const unsigned lane : SetBits(inputs.lanes)) {
    // Accesses are aligned, so those that share any bank share their first.
    const uint32_t word = inputs.window.offsets[lane] / kBankBytes;
    const unsigned bank = word & (banks_ - 1);
    const bool first = ((taken >> bank) & 1) == 0;
    granted_word[bank] = first ? word : granted_word[bank];
    taken |= uint64_t{1} << bank;
    outputs.served |= ptx::LaneMask{first || (!inputs.atomic && granted_word[bank] == word)} << lane;
  }
  outputs.banks_used = std::popcount(taken) * words;
  return outputs;
}

BankArbiter::Cost BankArbiter::count_turns(const Inputs& inputs) const {
  std::array<uint8_t, kMostBanks> turns{};
  unsigned passes = 0;
  for (const unsigned lane : SetBits(inputs.lanes))
    passes = std::max<unsigned>(passes, ++turns[inputs.window.offsets[lane] / kBankBytes & (banks_ - 1)]);
  return {passes, passes - divide_up<unsigned>(std::popcount(inputs.lanes), banks_)};
}

BankArbiter::Cost BankArbiter::replay(Inputs inputs) const {
  unsigned passes = 0;
  unsigned words = 0;
  while (inputs.lanes != 0) {
    const Outputs pass = arbitrate(inputs);
    inputs.lanes &= ~pass.served;
    passes += divide_up(pass.banks_used, banks_);  // more than one if an access is wider than all banks
    words += pass.banks_used;
  }
  return {passes, passes - divide_up(words, banks_)};
}

}  // namespace heddle::model
