#pragma once

#include <cstddef>
#include <memory>
#include <systemc>

#include "model/sm/bank_arbiter.h"
#include "model/system/arena.h"
#include "model/system/config.h"

namespace heddle::model {

/// An SM's shared memory. Its load/store unit drives it, one pass through the banks a cycle.
class Scratchpad final : public sc_core::sc_module {
 public:
  Scratchpad(const sc_core::sc_module_name& name, const ScratchpadConfig& config)
      : sc_module(name),
        arbiter_(config.banks),
        storage_(arena_array<std::byte>(config.bytes, Density::kSparse)) {}

  const BankArbiter& arbiter() const { return arbiter_; }
  std::byte* at(uint32_t offset) { return storage_ + offset; }

 private:
  BankArbiter arbiter_;
  std::byte* storage_;
};

}  // namespace heddle::model
