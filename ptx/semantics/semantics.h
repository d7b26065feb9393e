// What each register-to-register instruction computes. Results are the same on every host.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/code/op.h"

namespace heddle::ptx {

/// How an instruction reads or writes one operand; it also decides how a literal there is encoded.
enum class ValueType : uint8_t { kPredicate, kInt8, kInt16, kInt32, kInt64, kFloat16, kFloat32, kFloat64 };

/// An instruction's operands go into Op::dst and Op::src in PTX's order, with these rules:
/// - The second result of `setp p|q` and `shfl d|p` is dst[1]; it is kNone when absent. No other
///   destination is kNone: a sink (`_`) needs a real register.
/// - An operand's row is wide exactly if its type has 64 bits. Where PTX lets a register be wider
///   than the type (`cvt`), an 8- or 16-bit result is extended to 32 bits, and lowering does the rest.
/// - The carry flag is a predicate, after the written operands on its side.
/// - A literal predicate is kTruePredicate, negated or not.
struct Semantics {
  Handler execute = nullptr;
  uint64_t variant = 0;  ///< goes into Op::variant
  OpClass op_class = OpClass::kSimple;
  std::vector<ValueType> results;  ///< with the optional second result, without the carry flag
  std::vector<ValueType> sources;  ///< without the carry flag
  bool reads_carry = false;
  bool writes_carry = false;
  bool crosses_lanes = false;  ///< depends on which lanes are active, so it must stay where it is
  bool is_scalar = false;
  Meeting meeting = Meeting::kNone;
};

/// Looks up a whole mnemonic, such as "mad.lo.s32", with its modifiers in any order that PTX allows.
/// Returns nothing unless every modifier is understood.
///
/// The vector forms of `mov` have mnemonics of their own: "pack.b64.b32" joins two 32-bit sources, low
/// part first, and "unpack.b64.b32" splits; likewise ".b32.b16" and ".b64.b16".
std::optional<Semantics> find_semantics(std::string_view mnemonic);

/// Looks up an atomic by operation and type, such as "add" and "f32". Returns null if there is none.
AtomicFunction find_atomic(std::string_view operation, std::string_view type);

/// What an atomic does in shared memory, whose additions keep the subnormals that global memory's flush.
AtomicFunction in_shared_memory(AtomicFunction function);

/// The vector instruction sets that this host can run, best first; the last is "portable".
std::vector<std::string> vector_targets();

/// Makes later look-ups, and all other vector code, use one of vector_targets() or, for "auto", the
/// best. Until then they use the portable one. Returns false if the host lacks it.
bool select_vector_target(std::string_view name);

}  // namespace heddle::ptx
