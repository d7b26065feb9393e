// A program as one machine runs it: each instruction with its pipe, timing and dependences.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "model/sm/units.h"
#include "model/system/config.h"
#include "ptx/code/program.h"

namespace heddle::model {

/// How many operands come from each bank of the register file.
using BankReads = std::array<uint8_t, 8>;

/// A short list of scoreboard entries.
template <size_t Capacity>
struct EntryList {
  uint16_t count = 0;
  std::array<uint16_t, Capacity> entries{};

  const uint16_t* begin() const { return entries.data(); }
  const uint16_t* end() const { return entries.data() + count; }
};

struct Instruction {
  ptx::Op op;
  EntryList<19> waits_for;  ///< all that it reads or writes
  EntryList<8> writes;
  uint32_t latency = 0;  ///< of a compute instruction, through to write-back
  uint32_t interval = 0;
  Unit unit = Unit::kAlu;
  bool heeds_other_paths = false;  ///< under divergence it waits for them, or lets them run
  bool calls_roll = false;         ///< it bears on whether a whole block reaches some instruction
  BankReads reads{};
  BankReads reads_after_previous{};  ///< if the instruction before it has just issued
};

/// Whether a loop around it may be waiting for another thread.
inline bool may_poll(const ptx::Op& op) {
  using ptx::OpKind;
  return op.kind == OpKind::kFence || (op.kind == OpKind::kLoad && op.memory.coherent) ||
         (op.kind == OpKind::kAtomic && op.dst[0].kind != ptx::Operand::Kind::kNone);
}

struct KernelCode {
  std::shared_ptr<const ptx::Program> program;
  std::vector<Instruction> instructions;  ///< their operands index storage, not registers
  uint32_t storage_rows = 0;
  uint32_t scoreboard_entries = 0;  ///< the predicates, then the registers
  uint32_t yield_polls = 0;         ///< 0 unless lanes make progress independently
  bool has_barrier = false;
  std::optional<uint32_t> wait_for_other_blocks;  ///< the program counter of a poll that may be one
  uint64_t physical = 0;                          ///< where instruction fetch finds it

  KernelCode(std::shared_ptr<const ptx::Program> decoded, const Config& config);
};

}  // namespace heddle::model
