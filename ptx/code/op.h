// One decoded instruction, and the storage that it works on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace heddle::ptx {

/// Bit i stands for lane i. Narrower warps use the low bits.
using LaneMask = uint32_t;
inline constexpr unsigned kMaxLanes = 32;

/// A 32-bit register of a whole warp, whatever the warp's width.
///
/// A 64-bit value takes two adjacent rows, starting at an even one, which together hold 32 contiguous
/// 64-bit lanes. An 8- or 16-bit value sits in the low bits of a 32-bit lane; the bits above it are
/// unspecified, so readers must ignore them.
struct alignas(64) Row {
  std::array<uint32_t, kMaxLanes> lanes;
};

/// The predicate that holds in every lane. Nothing writes it.
inline constexpr uint16_t kTruePredicate = 0;

struct Operand {
  enum class Kind : uint8_t { kRegister, kConstant, kPredicate, kNone };

  uint16_t index = 0;  ///< a row of the registers or of the constants, or a predicate
  Kind kind = Kind::kNone;
  bool wide : 1 = false;     ///< 64 bits: two rows
  bool negated : 1 = false;  ///< source predicates only
};

/// Where one warp's operands live.
struct Frame {
  std::array<Row*, 2> rows{};  ///< indexed by Operand::Kind: the warp's registers, the launch's constants
  LaneMask* predicates = nullptr;
  unsigned warp_width = kMaxLanes;

  /// The lanes of a register or constant.
  template <typename T>
  T* lanes(Operand operand) const {
    return reinterpret_cast<T*>(rows[static_cast<size_t>(operand.kind)] + operand.index);
  }
  /// One of them, of either width.
  uint64_t value(Operand operand, unsigned lane) const {
    return operand.wide ? lanes<uint64_t>(operand)[lane] : lanes<uint32_t>(operand)[lane];
  }
  LaneMask predicate(Operand operand) const {
    return operand.negated ? ~predicates[operand.index] : predicates[operand.index];
  }
};

/// What an instruction does to the machine.
enum class OpKind : uint8_t {
  kCompute,      ///< registers to registers, through Op::execute; votes and shuffles too
  kReadSpecial,  ///< dst[0] = Op::special
  kLoad,         ///< dst[0..elements) = memory[src[0] + offset]
  kStore,        ///< memory[src[0] + offset] = src[1..elements]
  kAtomic,   ///< dst[0] (kNone for `red`) = old value; src[1] is the operand, src[2] the new value of `cas`
  kTexture,  ///< dst = a sample of the texture src[0] at the other sources; Op::variant has the modifiers
  kBranch,   ///< lanes whose guard holds go to Op::branch.target
  kExit,
  kBarrier,  ///< src[0] is the barrier's number; src[1] its thread count, or kNone for the whole block
  kFence,
  kTransfer,  ///< between global and shared memory, past the registers: see Transfer
  kTrap,      ///< `trap`, or something unsupported: Program::messages[Op::message] says which
};

/// The instructions that share a latency and an issue interval.
enum class OpClass : uint8_t {
  kSimple,  ///< moves, logic, shifts, comparisons, selections and votes
  kIntAdd,
  kIntMultiply,
  kIntMultiplyAdd,
  kIntMinMax,
  kIntDivide,
  kFp32Add,
  kFp32Multiply,
  kFp32Fma,
  kFp32Divide,  ///< correctly rounded division, reciprocal and square root
  kFp64,
  kFp64Divide,
  kSpecialFunction,  ///< the approximate instructions
  kConvert,          ///< to, from or between floating-point formats
  kShuffle,
  kFp16,      ///< half and bfloat16 arithmetic
  kBitCount,  ///< population count, leading-bit search and reversal
  kTensor,    ///< one step of a matrix multiply-accumulate
};
inline constexpr size_t kOpClassCount = static_cast<size_t>(OpClass::kTensor) + 1;

/// Special registers that differ within a launch. The others become constants.
enum class Special : uint8_t {
  kThreadX,
  kThreadY,
  kThreadZ,
  kBlockX,
  kBlockY,
  kBlockZ,
  kLane,
  kWarp,
  kSm,
  kLanesEqual,
  kLanesBelow,
  kLanesBelowOrEqual,
  kLanesAbove,
  kLanesAboveOrEqual,
  kClock,        ///< core cycles; a 32-bit destination takes the low half
  kGlobalTimer,  ///< nanoseconds
};

/// Global and constant addresses are generic addresses as they stand. Shared, local and parameter
/// addresses are offsets from zero; adding a window's base makes a shared or local one generic.
enum class Space : uint8_t { kGeneric, kGlobal, kShared, kLocal, kConstant, kParameter };
inline constexpr uint64_t kSharedWindow = 0x1f00'0000'0000;
inline constexpr uint64_t kLocalWindow = 0x1f01'0000'0000;
inline constexpr uint64_t kWindowBytes = uint64_t{1} << 32;

enum class Scope : uint8_t { kBlock, kDevice, kSystem };

/// The value that an atomic leaves in memory. Arguments and result are zero-extended bit patterns.
using AtomicFunction = uint64_t (*)(uint64_t old_value, uint64_t operand, uint64_t second_operand);

/// Ordering is not part of an access: lowering puts a fence before a release and after an acquire.
/// With a 32-bit src[0], the sum with the offset wraps at 32 bits: the register alone may be negative.
struct MemoryAccess {
  int32_t offset;  ///< added to src[0], which may be 32 or 64 bits, a register or a constant
  Space space;
  uint8_t element_bytes;  ///< 1, 2, 4 or 8; an access moves at most 16 bytes a lane
  uint8_t elements;       ///< 1, 2 or 4
  bool sign_extend : 1;   ///< a load widens each element to its destination, by sign or by zero
  bool coherent : 1;      ///< served at the point of coherence: volatile, relaxed, .cg, .cv, .wt
  bool read_only : 1;     ///< a load of data that no store of the kernel changes: .nc
};

struct Branch {
  uint32_t target;
  uint32_t reconverge;  ///< the immediate post-dominator, or kNoReconvergence if the paths only exit
};
inline constexpr uint32_t kNoReconvergence = UINT32_MAX;

struct Fence {
  Scope scope;
  bool acquire;
  bool release;
};

/// Each active lane starts its own. src[0] is the global address, and src[1] the shared one.
struct Transfer {
  enum class Form : uint8_t {
    kCopy,  ///< reads src[2] of its bytes, and fills up with zeros; src[3] and src[4] add to the addresses
    /// The tiles. The halves of src[2] are the bytes of a field and of an object, those of src[3] the objects
    /// in a row and the bytes from row to row, and src[4] counts the rows.
    kLoadTile,
    kStoreTile,
    kMapTile,
    kCommit,  ///< closes a group of the warp's copies and tiles
    kWait,    ///< until all but the latest `pending` groups are done
    kWaitAll,
  };

  Form form;
  uint8_t bytes;  ///< of a copy
  bool cached;    ///< a copy may use the L1
  uint32_t pending;

  bool has_addresses() const { return form < Form::kCommit; }
};

struct Barrier {
  /// What dst[0] receives about the predicate src[2] of all threads that arrive.
  enum class Reduction : uint8_t { kNone, kCount, kAll, kAny };

  bool waits;  ///< false for `bar.arrive`
  Reduction reduction;
};

/// Which lanes must reach an instruction before any goes past it, whatever paths they took.
enum class Meeting : uint8_t {
  kNone,
  kBarrier,    ///< all that have not exited
  kReduction,  ///< the same, at the very same instruction, where they may pool data
  kWarpSync,   ///< those in the mask that is the last source
  kExchange,   ///< the same, and they pass data: the .sync votes and shuffles
};

struct Op;

/// Computes an instruction for the lanes in `mask`, which is not empty, and leaves other lanes alone.
/// A destination may overlap any source, also one of another width.
using Handler = void (*)(const Op& op, const Frame& frame, LaneMask mask);

struct Op {
  union {
    Handler execute = nullptr;  ///< kCompute
    AtomicFunction atomic;      ///< kAtomic
  };
  union {
    uint64_t variant = 0;  ///< kCompute: modifiers that the handler reads at run time
    MemoryAccess memory;
    Branch branch;
    Fence fence;
    Transfer transfer;
    Barrier barrier;
    Special special;
    uint32_t message;
  };
  OpKind kind = OpKind::kCompute;
  OpClass op_class = OpClass::kSimple;
  Meeting meeting = Meeting::kNone;
  bool needs_whole_block : 1 = false;  ///< it is a fault if only some of a block's threads come here
  bool is_scalar : 1 = false;          ///< it computes one lane, and so passes through a narrow pipe once
  Operand guard{kTruePredicate, Operand::Kind::kPredicate};
  std::array<Operand, 4> dst;
  std::array<Operand, 5> src;
};

}  // namespace heddle::ptx
