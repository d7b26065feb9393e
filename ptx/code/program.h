// A kernel, ready to run.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ptx/code/op.h"

namespace heddle::ptx {

struct Dim3 {
  uint32_t x = 1, y = 1, z = 1;

  uint64_t count() const { return uint64_t{x} * y * z; }
  uint32_t& operator[](size_t axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  uint32_t operator[](size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  auto operator<=>(const Dim3&) const = default;
};

struct LaunchShape {
  Dim3 grid;
  Dim3 block;
  uint32_t dynamic_shared_bytes = 0;

  auto operator<=>(const LaunchShape&) const = default;
};

/// Line 0 stands for an unknown place.
struct SourceLine {
  uint32_t file = 0;  ///< indexes Program::files, if the line is known
  uint32_t line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

/// One instruction of the kernel's PTX, or of a function that it calls.
struct PtxInstruction {
  SourceLine source;
  std::string text;
};

/// What an op was made from.
struct Origin {
  static constexpr uint32_t kNoPtx = UINT32_MAX;

  SourceLine source;
  uint32_t ptx = kNoPtx;  ///< indexes Program::ptx
};

/// An operand that is the same in every thread of a launch.
struct Constant {
  enum class Kind : uint8_t {
    kLiteral,         ///< `value` itself
    kParameter,       ///< `bytes` bytes at offset `value` of the kernel's parameters
    kBlockDimension,  ///< `value` is the axis
    kGridDimension,   ///< `value` is the axis
    kDynamicSharedBytes,
    kEnvironment,  ///< `value` is the number of a %envreg, which the runtime sets for each launch
  };

  Kind kind = Kind::kLiteral;
  uint8_t bytes = 4;
  bool sign_extend = false;
  bool wide = false;
  uint16_t row = 0;
  uint64_t value = 0;
};

struct Parameter {
  uint32_t offset = 0;
  uint32_t bytes = 0;
};

/// What a PTX-to-PTX pass decided.
struct PassReport {
  std::string name;
  bool applied = false;
  std::string reason;

  bool operator==(const PassReport&) const = default;
};

struct Program {
  std::string name;             ///< as in the PTX, so mangled
  std::vector<Op> ops;          ///< a program counter indexes this; control never runs off its end
  std::vector<Origin> origins;  ///< one for each op
  std::vector<PtxInstruction> ptx;
  std::vector<std::string> files;
  std::vector<std::string> messages;  ///< for traps: "unsupported instruction 'tex.2d.v4.f32.f32'"

  std::vector<Constant> constants;
  uint32_t constant_rows = 0;
  std::vector<Parameter> parameters;
  uint32_t parameter_bytes = 0;

  uint32_t registers = 1;     ///< rows that a warp needs, at least one
  uint32_t predicates = 1;    ///< with kTruePredicate
  uint32_t shared_bytes = 0;  ///< static, padded so that dynamic shared memory starts here
  uint32_t local_bytes = 0;   ///< for each thread, with spills
  uint32_t spill_bytes = 0;
  uint32_t max_block_threads = 0;  ///< from __launch_bounds__; 0 if there is none

  std::vector<PassReport> passes;

  bool has_barrier() const;

  /// "file:line" for an op, or "an unknown line".
  std::string place(uint32_t pc) const;

  /// The rows that constant operands read during one launch. Environment registers not given are zero.
  std::vector<Row> constant_pool(const LaunchShape& shape, std::span<const std::byte> arguments,
                                 std::span<const uint32_t> environment = {}) const;
};

}  // namespace heddle::ptx
