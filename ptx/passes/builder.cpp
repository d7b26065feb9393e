#include "ptx/passes/builder.h"

#include <fmt/core.h>

#include <utility>

#include "ptx/analysis/function_analysis.h"
#include "ptx/code/rounding.h"
#include "ptx/passes/pass.h"

namespace heddle::ptx {
namespace {

using Kind = ir::Operand::Kind;

constexpr uint64_t kParameterBytes = 4096;  ///< that every GPU takes

ir::Instruction* final_jump(ir::Block& block) {
  return !block.instructions.empty() && block.instructions.back().opcode() == "bra"
             ? &block.instructions.back()
             : nullptr;
}

bool is_only_a_jump(const ir::Block& block) {
  return block.instructions.size() == 1 && block.instructions[0].opcode() == "bra" &&
         !block.instructions[0].guard;
}

std::string_view result_type(std::string_view mnemonic) {
  if (mnemonic.starts_with("setp") || mnemonic.ends_with(".pred")) return "pred";
  return mnemonic.ends_with("64") ? "b64" : "b32";
}

}  // namespace

std::string move_of(const ir::ScalarType& type) {
  if (type.is_predicate() || type.name == "f32" || type.name == "f64")
    return fmt::format("mov.{}", type.name);
  return type.bytes == 1 ? "cvt.u8.u8" : fmt::format("mov.b{}", 8 * type.bytes);
}

void require_block(ir::Function& kernel, const Dim3& block) {
  std::erase_if(kernel.tunings, [](const ir::Tuning& tuning) {
    return tuning.name == "maxntid" || tuning.name == "reqntid";
  });
  kernel.tunings.push_back({"reqntid", {integer(block.x), integer(block.y), integer(block.z)}});
}

void Builder::stand_in_for(const ir::Instruction& instruction) {
  location_ = instruction.location;
  text_line_ = instruction.text_line;
}

ir::Operand Builder::new_register(std::string_view type, std::string name) {
  ir::Variable declaration;
  declaration.name = std::move(name);
  declaration.type = *ir::find_type(type);
  return add_register(std::move(declaration));
}

ir::Operand Builder::add_register(ir::Variable declaration) {
  function_.registers.push_back(std::move(declaration));
  return register_at(function_.registers.size() - 1);
}

ir::Operand Builder::add_variable(ir::Variable declaration) {
  function_.variables.push_back(std::move(declaration));
  return {.kind = Kind::kVariable, .index = static_cast<uint32_t>(function_.variables.size() - 1)};
}

ir::Operand Builder::add_parameter(std::string name) {
  uint64_t bytes = 0;
  for (const ir::Operand& parameter : function_.parameters) {
    const ir::Variable& each = function_.variables[parameter.index];
    bytes = round_up(bytes, each.alignment()) + each.bytes();
  }
  if (bytes + sizeof(uint32_t) > kParameterBytes) throw Refusal("its parameters leave no room for one more");
  ir::Variable declaration;
  declaration.name = std::move(name);
  declaration.space = ir::StateSpace::kParameter;
  declaration.type = *ir::find_type("u32");
  function_.parameters.push_back(add_variable(std::move(declaration)));
  return compute("ld.param.u32", {address(function_.parameters.back())});
}

void Builder::emit(ir::Instruction instruction) {
  if (++instructions_ > kMaxInstructions || blocks_.size() > kMaxBlocks) {
    throw Refusal(
        fmt::format("it would grow past {} instructions or {} basic blocks", kMaxInstructions, kMaxBlocks));
  }
  const bool ends_block = instruction.ends_block();
  blocks_.back().instructions.push_back(std::move(instruction));
  if (ends_block) blocks_.emplace_back();
}

void Builder::emit(std::string mnemonic, std::vector<ir::Operand> operands, const Guard& guard) {
  emit({std::move(mnemonic), guard, std::move(operands), location_, text_line_});
}

ir::Operand Builder::compute(const std::string& mnemonic, std::vector<ir::Operand> sources) {
  ir::Operand result = new_register(result_type(mnemonic));
  sources.insert(sources.begin(), result);
  emit(mnemonic, std::move(sources));
  return result;
}

/// PTX lets few instructions negate a source.
ir::Operand Builder::plain(const ir::Operand& predicate) {
  return predicate.negated ? compute("not.pred", {!predicate}) : predicate;
}

void Builder::set_to_both(const ir::Operand& result, const Guard& first, const Guard& second) {
  if (first && second) return emit("and.pred", {result, plain(*first), plain(*second)});
  const ir::Operand only = first.value_or(second.value_or(integer(-1)));
  emit(only.negated ? "not.pred" : "mov.pred", {result, only.negated ? !only : only});
}

ir::Operand Builder::both(const Guard& first, const Guard& second) {
  ir::Operand result = new_register("pred");
  set_to_both(result, first, second);
  return result;
}

Builder::Label Builder::new_label() {
  places_.push_back(UINT32_MAX);
  return Label(places_.size() - 1);
}

std::vector<Builder::Label> Builder::new_labels(size_t count) {
  std::vector<Label> labels(count);
  for (Label& label : labels) label = new_label();
  return labels;
}

ir::Instruction with_labels(ir::Instruction instruction, const std::vector<Builder::Label>& labels) {
  if (instruction.opcode() == "bra")
    instruction.operands[0].index = static_cast<uint32_t>(labels[instruction.operands[0].index]);
  return instruction;
}

void Builder::place(Label label) {
  if (!blocks_.back().instructions.empty()) blocks_.emplace_back();
  places_[static_cast<size_t>(label)] = blocks_.size() - 1;
}

void Builder::jump(Label label, const Guard& guard) {
  emit("bra", {{.kind = Kind::kLabel, .index = static_cast<uint32_t>(label)}}, guard);
}

/// The first block that does something when control comes to this one.
uint32_t Builder::destination(uint32_t block) const {
  for (size_t hops = 0; hops < blocks_.size() && block + 1 < blocks_.size(); ++hops) {
    if (!blocks_[block].instructions.empty() && !is_only_a_jump(blocks_[block])) break;
    block =
        blocks_[block].instructions.empty() ? block + 1 : blocks_[block].instructions[0].operands[0].index;
  }
  return block;
}

void Builder::thread_jumps() {
  for (ir::Block& block : blocks_) {
    if (ir::Instruction* jump = final_jump(block))
      jump->operands[0].index = destination(jump->operands[0].index);
  }
}

void Builder::drop_jumps_to_next() {
  for (uint32_t id = blocks_.size() - 1; id-- > 0;) {
    const ir::Instruction* jump = final_jump(blocks_[id]);
    if (jump == nullptr) continue;
    const uint32_t target = jump->operands[0].index;
    if (target == id + 1 || (jump->guard && target == destination(id + 1)))
      blocks_[id].instructions.pop_back();
  }
}

/// May also append to its predecessor each block that control only falls into.
void Builder::drop_unreachable(bool joins_blocks) {
  function_.blocks = std::move(blocks_);
  std::vector<ir::Block>& old = function_.blocks;
  std::vector<bool> is_reached(old.size());
  std::vector<bool> is_target(old.size(), !joins_blocks);
  for (const uint32_t id : analysis::flow_graph(function_).reverse_postorder()) {
    is_reached[id] = true;
    if (const ir::Instruction* jump = final_jump(old[id])) is_target[jump->operands[0].index] = true;
  }
  is_reached.back() = is_target.back() = true;

  blocks_.assign(1, {});
  std::vector<uint32_t> new_ids(old.size());
  for (uint32_t id = 0; id < old.size(); ++id) {
    if (!is_reached[id]) continue;
    const std::vector<ir::Instruction>& last = blocks_.back().instructions;
    if (!last.empty() && (is_target[id] || last.back().ends_block())) blocks_.emplace_back();
    std::ranges::move(old[id].instructions, std::back_inserter(blocks_.back().instructions));
    new_ids[id] = blocks_.size() - 1;
  }
  for (ir::Block& block : blocks_) {
    if (ir::Instruction* jump = final_jump(block)) jump->operands[0].index = new_ids[jump->operands[0].index];
  }
}

void Builder::resolve_labels() {
  if (blocks_.size() > 1 && blocks_.back().instructions.empty()) blocks_.pop_back();
  for (ir::Block& block : blocks_) {
    if (ir::Instruction* jump = final_jump(block)) jump->operands[0].index = places_[jump->operands[0].index];
  }
}

void Builder::finish() {
  resolve_labels();
  thread_jumps();
  drop_unreachable(true);
  drop_jumps_to_next();
  drop_unreachable(true);
  function_.blocks = std::move(blocks_);
}

void Builder::finish_as_written() {
  resolve_labels();
  drop_unreachable(false);
  function_.blocks = std::move(blocks_);
}

}  // namespace heddle::ptx
