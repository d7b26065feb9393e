// A program as one machine runs it: each instruction with its pipe, timing and dependences.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "model/system/config.h"
#include "ptx/code/program.h"

namespace heddle::model {

enum class Unit : uint8_t { kAlu, kSfu, kFp64, kLoadStore };
inline constexpr size_t kUnitCount = 4;
inline constexpr size_t kComputeUnitCount = 3;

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
  EntryList<10> waits_for;  ///< all that it reads or writes
  EntryList<4> writes;
  uint32_t latency = 0;  ///< of a compute instruction, through to write-back
  uint32_t interval = 0;
  Unit unit = Unit::kAlu;
};

struct KernelCode {
  std::shared_ptr<const ptx::Program> program;
  std::vector<Instruction> instructions;  ///< their operands index storage, not registers
  uint32_t storage_rows = 0;
  uint32_t scoreboard_entries = 0;  ///< the predicates, then the rows
  uint64_t physical = 0;            ///< where instruction fetch finds it

  KernelCode(std::shared_ptr<const ptx::Program> decoded, const Config& config);
};

}  // namespace heddle::model
