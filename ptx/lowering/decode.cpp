#include "ptx/lowering/decode.h"

#include <algorithm>

#include "ptx/analysis/reconvergence.h"
#include "ptx/lowering/call_marks.h"
#include "ptx/lowering/limits.h"

namespace heddle::ptx::lowering {
namespace {

class Decoder {
 public:
  Decoder(const Code& code, const Assignment& assignment)
      : code_(code), assignment_(assignment), program_(code.program), constant_rows_(code.constants.size()) {}

  Program run() && {
    program_.predicates = assignment_.predicates + 1;
    check_limit(program_.registers, kMaxOperandIndex, "registers");
    check_limit(program_.predicates, kMaxOperandIndex, "predicates");
    place_constants();

    std::vector<uint32_t> starts;
    for (const Block& block : code_.blocks) {
      starts.push_back(program_.ops.size());
      for (const Instruction& instruction : block) append(instruction);
    }
    starts.push_back(program_.ops.size());
    link_branches(starts);
    return std::move(program_);
  }

 private:
  void place_constants() {
    std::vector<bool> used(code_.constants.size());
    for (const Block& block : code_.blocks) {
      for (const Instruction& instruction : block) {
        for (const Value source : instruction.src) {
          if (source.is_constant()) used[source.index] = true;
        }
      }
    }
    for (const bool wide : {true, false}) {  // wide ones first, so that they are aligned
      for (size_t i = 0; i < used.size(); ++i) {
        if (!used[i] || code_.constants[i].wide != wide) continue;
        constant_rows_[i] = program_.constants.emplace_back(code_.constants[i]).row = program_.constant_rows;
        check_limit(program_.constant_rows += wide ? 2 : 1, kMaxOperandIndex, "rows of constants");
      }
    }
  }

  void append(const Instruction& instruction) {
    const auto place_of = [&](Value value) { return assignment_.places[value.index]; };
    if (instruction.is_copy() && place_of(instruction.dst[0]) == place_of(instruction.src[0])) return;
    if (is_call_mark(instruction)) return;
    Op op = instruction.op;
    if (instruction.operation != nullptr) {
      const Semantics& semantics = instruction.operation->semantics;
      op.execute = semantics.execute;
      op.variant = semantics.variant;
      op.op_class = semantics.op_class;
      op.meeting = semantics.meeting;
      op.is_scalar = semantics.is_scalar;
    }
    const auto decode_operand = [this](Value value) { return operand(value); };
    op.guard = operand(instruction.guard);
    std::ranges::transform(instruction.dst, op.dst.begin(), decode_operand);
    std::ranges::transform(instruction.src, op.src.begin(), decode_operand);
    program_.ops.push_back(op);
    program_.origins.push_back(instruction.origin);
  }

  Operand operand(Value value) const {
    const Width width = code_.width(value);
    if (value.is_none()) return {};
    if (value.is_constant())
      return {constant_rows_[value.index], Operand::Kind::kConstant, width == Width::kWide};
    if (!value.is_register()) return {kTruePredicate, Operand::Kind::kPredicate, false, value.negated};
    const auto place = static_cast<uint16_t>(assignment_.places[value.index]);
    if (width != Width::kPredicate) return {place, Operand::Kind::kRegister, width == Width::kWide};
    return {static_cast<uint16_t>(place + 1), Operand::Kind::kPredicate, false, value.negated};
  }

  void link_branches(const std::vector<uint32_t>& starts) {
    const std::vector<BlockId> points = analysis::reconvergence_points(step_over_calls(code_));
    for (BlockId id = 0; id < code_.blocks.size(); ++id) {
      if (code_.blocks[id].empty() || code_.blocks[id].back().op.kind != OpKind::kBranch) continue;
      Branch& branch = program_.ops[starts[id + 1] - 1].branch;
      branch = {starts[branch.target],
                points[id] == analysis::kNoBlock ? kNoReconvergence : starts[points[id]]};
    }
  }

  const Code& code_;
  const Assignment& assignment_;
  Program program_;
  std::vector<uint16_t> constant_rows_;
};

}  // namespace

Program decode(const Code& code, const Assignment& assignment) { return Decoder(code, assignment).run(); }

}  // namespace heddle::ptx::lowering
