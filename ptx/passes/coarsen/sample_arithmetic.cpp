#include "ptx/passes/coarsen/sample_arithmetic.h"

#include <algorithm>
#include <array>

#include "ptx/analysis/effects.h"
#include "ptx/passes/builder.h"
#include "ptx/semantics/lanes.h"

namespace heddle::ptx::coarsen {
namespace {

using Kind = SampleValue::Kind;

bool is_wide(ValueType type) { return type == ValueType::kInt64 || type == ValueType::kFloat64; }

ir::ScalarType literal_type(ValueType type) {
  return *ir::find_type(type == ValueType::kFloat32 ? "f32" : type == ValueType::kFloat64 ? "f64" : "b64");
}

/// A sum or a choice points where one of its terms does.
void inherit_array(SampleValue& result, std::string_view opcode, const std::vector<SampleValue>& sources) {
  constexpr std::array kKeeping{"add", "sub", "mad", "selp", "and", "or"};
  if (std::ranges::count(kKeeping, opcode) == 0) return;
  for (size_t i = opcode == "mad" ? 2 : 0; i < sources.size(); ++i) {
    if (result.array != SampleValue::kNoArray && (result.is_pointer || !sources[i].is_pointer)) continue;
    result.array = sources[i].array;
    result.is_pointer = sources[i].is_pointer;
  }
}

}  // namespace

SampleArithmetic::SampleArithmetic(const analysis::Structure& structure, const ir::Module& module)
    : registers(structure.kernel.registers.size()), kernel_(structure.kernel), module_(module) {
  for (const analysis::Site site : structure.sites) {
    if (analysis::reads_special(structure[site], "%tid.y")) block_.y = 2;
    if (analysis::reads_special(structure[site], "%tid.z")) block_.z = 2;
  }
  count_ = block_.count();
}

uint32_t SampleArithmetic::array_number(const ir::Variable* variable, uint64_t offset) {
  return arrays_.try_emplace({variable, offset}, arrays_.size() + SampleValue::kOnChip + 1).first->second;
}

SampleValue SampleArithmetic::read(const ir::Operand& operand, const ir::ScalarType& type) {
  if (operand.is_literal()) return uniform(operand.encode(type));
  if (operand.kind == ir::Operand::Kind::kRegister) {
    SampleValue value = registers[operand.index] ? *registers[operand.index] : uniform(0);
    for (uint64_t& thread : value.threads) thread ^= operand.negated ? 1 : 0;
    return value;
  }
  const ir::Variable* variable = analysis::variable_of(operand, kernel_, module_);
  if (variable == nullptr) return read_special(operand.text);
  SampleValue value = uniform(kArgument + operand.bits);
  value.array =
      variable->space == ir::StateSpace::kGlobal ? array_number(variable, UINT64_MAX) : SampleValue::kOnChip;
  value.is_pointer = true;
  return value;
}

SampleValue SampleArithmetic::read_special(const std::string& name) const {
  const auto by_thread = [&](uint32_t step, uint32_t period) {
    SampleValue value = uniform(0);
    for (size_t thread = 0; thread < count_; ++thread) value.threads[thread] = thread / step % period;
    return value;
  };
  for (uint32_t axis = 0, step = 1; axis < 3; step *= block_[axis++]) {
    if (name == along("%tid", axis)) return by_thread(step, block_[axis]);
    if (name == along("%ntid", axis)) return uniform(block_[axis]);
    if (name == along("%ctaid", axis)) return uniform(0);
    if (name == along("%nctaid", axis)) return uniform(1);
  }
  if (name == "%laneid") return by_thread(1, kSampleWarp);
  return name == "WARP_SZ" ? uniform(kSampleWarp) : SampleValue{Kind::kUnknown};
}

/// A named constant counts as an argument.
SampleValue SampleArithmetic::load(const ir::Instruction& instruction, size_t element) {
  const ir::Operand* place = analysis::address_of(instruction);
  const std::optional<ir::StateSpace> space = analysis::space_of(instruction);
  const std::optional<ir::ScalarType> type = analysis::type_of(instruction);
  if (place == nullptr || !type) return {Kind::kLoaded};
  const bool is_parameter =
      space == ir::StateSpace::kParameter &&
      (place->kind == ir::Operand::Kind::kRegister || analysis::is_parameter(place, kernel_));
  const ir::Variable* variable = analysis::variable_of(*place, kernel_, module_);
  if (!is_parameter && (space != ir::StateSpace::kConstant || variable == nullptr)) return {Kind::kLoaded};
  if (variable == nullptr && read(*place).kind != Kind::kKnown) return {Kind::kLoaded};
  SampleValue value = uniform(integer(kArgument).encode(*type));
  if (type->bytes == 8) value.array = array_number(variable, place->bits + element * type->bytes);
  return value;
}

SampleValue SampleArithmetic::compute(const ir::Instruction& instruction, size_t element) {
  const analysis::Effect effect = analysis::effect_of(instruction);
  if (effect == analysis::Effect::kLoad || effect == analysis::Effect::kAtomic)
    return load(instruction, element);
  const std::string_view opcode = instruction.opcode();
  const auto operands = std::span(instruction.operands).subspan(1);
  if ((opcode == "mov" || opcode == "cvta") && operands.size() == 1 && operands[0].items.empty() &&
      instruction.operands[0].items.empty()) {
    SampleValue value = read(operands[0], analysis::type_of(instruction).value_or(ir::ScalarType{}));
    value.is_pointer |= opcode == "cvta";
    return value;
  }

  const auto [entry, is_new] = semantics_.try_emplace(instruction.mnemonic);
  if (is_new) entry->second = find_semantics(instruction.mnemonic);
  const std::optional<Semantics>& semantics = entry->second;
  const bool can_run = effect == analysis::Effect::kNone && element == 0 && semantics &&
                       !semantics->reads_carry && !semantics->writes_carry &&
                       semantics->sources.size() == operands.size();
  SampleValue result{can_run ? Kind::kKnown : Kind::kUnknown};
  std::vector<SampleValue> sources;
  for (size_t i = 0; i < operands.size(); ++i) {
    sources.push_back(read(operands[i], can_run ? literal_type(semantics->sources[i]) : ir::ScalarType{}));
    if (result.kind != Kind::kLoaded && sources.back().kind != Kind::kKnown)
      result.kind = sources.back().kind;
  }
  inherit_array(result, opcode, sources);
  if (result.kind == Kind::kKnown) result.threads = execute(*semantics, sources);
  return result;
}

std::vector<uint64_t> SampleArithmetic::execute(const Semantics& semantics,
                                                const std::vector<SampleValue>& sources) const {
  // Operand i has rows 2i + 2 and 2i + 3, and predicate i + 2. The result has the rows before, or
  // predicate 1.
  constexpr size_t kPlaces = std::tuple_size_v<decltype(Op::src)> + 1;
  std::array<Row, 2 * kPlaces> rows{};
  std::array<LaneMask, kPlaces + 1> predicates{~LaneMask{0}};
  const Frame frame{{rows.data(), nullptr}, predicates.data()};
  const auto operand_at = [](size_t place, ValueType type) {
    return type == ValueType::kPredicate
               ? Operand{static_cast<uint16_t>(place + 1), Operand::Kind::kPredicate}
               : Operand{static_cast<uint16_t>(2 * place), Operand::Kind::kRegister, is_wide(type)};
  };
  Op op;
  op.variant = semantics.variant;
  op.dst[0] = operand_at(0, semantics.results[0]);
  std::vector<uint64_t> results(count_);
  for (size_t first = 0; first < count_; first += kSampleWarp) {
    for (size_t i = 0; i < sources.size(); ++i) {
      semantics::LaneValues lanes{};
      std::copy_n(sources[i].threads.data() + first, kSampleWarp, lanes.begin());
      semantics::write_lanes(frame, op.src[i] = operand_at(i + 1, semantics.sources[i]), lanes, ~LaneMask{0});
    }
    semantics.execute(op, frame, ~LaneMask{0});
    for (unsigned lane = 0; lane < kSampleWarp; ++lane)
      results[first + lane] = op.dst[0].kind == Operand::Kind::kPredicate ? predicates[1] >> lane & 1
                                                                          : frame.value(op.dst[0], lane);
  }
  return results;
}

}  // namespace heddle::ptx::coarsen
