#include "ptx/passes/flatten.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "ptx/analysis/effects.h"
#include "ptx/link/device_library.h"
#include "ptx/link/names.h"
#include "ptx/lowering/translate/call_site.h"
#include "ptx/passes/builder.h"
#include "ptx/passes/inlined_parameters.h"
#include "ptx/passes/pass.h"

namespace heddle::ptx {
namespace {

using analysis::Effect;
using lowering::CallSite;
using Kind = ir::Operand::Kind;
using Label = Builder::Label;

constexpr size_t kMaxInlineDepth = 64;

/// One function's part of the flattened kernel.
struct Body {
  const ir::Function& function;
  const ir::Instruction* call = nullptr;  ///< null for the kernel
  Label end{};
  std::vector<uint32_t> registers{};  ///< their indices in the kernel
  std::vector<std::optional<uint32_t>> variables{};
  std::vector<Label> labels{};
};

class Flattener {
 public:
  Flattener(ir::Function& kernel, const ir::Module& module)
      : kernel_(kernel), module_(module), builder_(kernel) {}

  void run() {
    Body body{kernel_, nullptr, exit_};
    for (uint32_t i = 0; i < kernel_.registers.size(); ++i) body.registers.push_back(i);
    for (uint32_t i = 0; i < kernel_.variables.size(); ++i) body.variables.emplace_back(i);
    copy(body);
    for (const ir::Block& block : kernel_.blocks) {
      if (!block.instructions.empty() && block.instructions.back().opcode() == "ret")
        builder_.stand_in_for(block.instructions.back());
    }
    builder_.emit("ret", {});
    builder_.finish();
    dissolve_parameters(kernel_, passed_);
  }

 private:
  void copy(Body& body) {
    const std::vector<ir::Block>& blocks = body.function.blocks;
    body.labels = builder_.new_labels(blocks.size());
    for (size_t i = 0; i < blocks.size(); ++i) {
      builder_.place(body.labels[i]);
      for (const ir::Instruction& instruction : blocks[i].instructions)
        copy(body, renamed(body, instruction));
    }
    builder_.place(body.end);
  }

  ir::Instruction renamed(Body& body, ir::Instruction instruction) {
    if (body.call == nullptr) return instruction;
    const auto rename = [&](ir::Operand& part) {
      if (part.kind == Kind::kRegister) part.index = body.registers[part.index];
      if (part.kind == Kind::kVariable) part.index = variable(body, part.index);
    };
    if (instruction.guard) rename(*instruction.guard);
    for (ir::Operand& operand : instruction.operands) ir::for_each_part(operand, rename);
    if (instruction.location.line == 0) instruction.location = body.call->location;
    return instruction;
  }

  /// All calls of a function have its shared variables in common.
  uint32_t variable(Body& body, uint32_t index) {
    const ir::Variable& declaration = body.function.variables[index];
    const bool is_static =
        declaration.space != ir::StateSpace::kLocal && declaration.space != ir::StateSpace::kParameter;
    std::optional<uint32_t>& place = is_static ? statics_[&declaration] : body.variables[index];
    if (!place) place = builder_.add_variable(declaration).index;
    return *place;
  }

  void copy(const Body& body, ir::Instruction instruction) {
    builder_.stand_in_for(instruction);
    const std::string_view opcode = instruction.opcode();
    if (opcode == "bra") return builder_.jump(body.labels[instruction.operands[0].index], instruction.guard);
    if (opcode == "ret") return builder_.jump(body.end, instruction.guard);
    if (opcode == "exit") return builder_.jump(exit_, instruction.guard);
    if (opcode.empty() && instruction.mnemonic != ".pragma") return;  // lists the targets of a jump or call
    if (analysis::effect_of(instruction) == Effect::kOther)
      throw Refusal(fmt::format("the pass does not handle '{}' at {}", instruction.mnemonic,
                                place_of(instruction, module_)));
    if (opcode != "brx" && opcode != "trap" && opcode != "call") return builder_.emit(std::move(instruction));

    const ir::Function* callee = opcode == "call" ? &callee_of(instruction) : nullptr;
    const bool is_inlined = callee != nullptr && can_inline(*callee, instruction);
    const bool fails = callee != nullptr && callee->name == "__assertfail";
    if (callee != nullptr && !is_inlined && !fails) return builder_.emit(std::move(instruction));
    const Label after = builder_.new_label();
    if (instruction.guard) builder_.jump(after, !*std::exchange(instruction.guard, std::nullopt));
    if (opcode == "brx") {
      expand_indexed_branch(body, instruction);
    } else if (is_inlined) {
      inline_call(*callee, instruction);
    } else {
      if (fails) builder_.emit(instruction);
      builder_.emit("trap", {});
    }
    builder_.place(after);
  }

  void expand_indexed_branch(const Body& body, const ir::Instruction& branch) {
    const std::vector<ir::Operand>& targets = *body.function.branch_targets(branch.operands[1]);
    for (uint32_t i = 0; i + 1 < targets.size(); ++i)
      builder_.jump(body.labels[targets[i].index],
                    builder_.compute("setp.eq.u32", {branch.operands[0], integer(i)}));
    builder_.jump(body.labels[targets.back().index]);
  }

  const ir::Function* direct_callee(const ir::Instruction& call) const {
    const CallSite site(call);
    return site.callee == nullptr || site.is_indirect() ? nullptr : module_.find_function(site.callee->text);
  }

  const ir::Function& callee_of(const ir::Instruction& call) const {
    const ir::Function* callee = direct_callee(call);
    if (callee != nullptr) return *callee;
    throw Refusal(fmt::format("the call at {} goes through a pointer, so its callee is unknown",
                              place_of(call, module_)));
  }

  [[noreturn]] void refuse(const ir::Function& callee, const ir::Instruction& call,
                           std::string_view fault) const {
    throw Refusal(fmt::format("'{}', which is called at {}, {}", demangle(callee.name),
                              place_of(call, module_), fault));
  }

  /// Throws Refusal unless the call can stay instead.
  bool can_inline(const ir::Function& callee, const ir::Instruction& call) {
    if (is_in_device_library(callee.name)) return false;
    if (!callee.is_defined()) refuse(callee, call, "has no body in the module");
    const std::set<const ir::Function*> reached = called_from(callee);
    if (!reached.contains(&callee)) return true;
    if (!std::ranges::all_of(reached, [&](const ir::Function* each) { return is_plain(*each); }))
      refuse(callee, call, "is recursive, and uses the thread's place, its block's memory or other threads");
    return false;
  }

  /// At any depth, but for the device library.
  std::set<const ir::Function*> called_from(const ir::Function& root) const {
    std::set<const ir::Function*> reached;
    std::vector<const ir::Function*> work{&root};
    while (!work.empty()) {
      const ir::Function& caller = *work.back();
      work.pop_back();
      for (const ir::Block& block : caller.blocks) {
        for (const ir::Instruction& instruction : block.instructions) {
          if (instruction.opcode() != "call") continue;
          const ir::Function& callee = callee_of(instruction);
          if (!is_in_device_library(callee.name) && reached.insert(&callee).second) work.push_back(&callee);
        }
      }
    }
    return reached;
  }

  bool is_plain(const ir::Function& function) const {
    const auto tells_place = [&](const ir::Operand& part) {
      const ir::Variable* variable = analysis::variable_of(part, function, module_);
      return variable != nullptr ? variable->space == ir::StateSpace::kShared
                                 : part.kind == Kind::kSymbol && part.text.starts_with('%');
    };
    const auto is_harmless = [&](const ir::Instruction& each) {
      const Effect effect = analysis::effect_of(each);
      const bool meets = effect == Effect::kBarrier || effect == Effect::kWarp || effect == Effect::kFence ||
                         (analysis::is_coherent(each) && each.has_result());
      return !meets && effect != Effect::kOther && each.opcode() != "exit" &&
             !analysis::has_operand(each, tells_place);
    };
    return function.is_defined() && std::ranges::all_of(function.blocks, [&](const ir::Block& block) {
             return std::ranges::all_of(block.instructions, is_harmless);
           });
  }

  void inline_call(const ir::Function& callee, const ir::Instruction& call) {
    const CallSite site(call);
    if (depth_ == kMaxInlineDepth)
      refuse(callee, call, fmt::format("lies over {} calls deep", kMaxInlineDepth));
    declarations_ += callee.registers.size() + callee.blocks.size();
    if (declarations_ > 4 * Builder::kMaxInstructions)
      refuse(callee, call, "makes the kernel too large once it is inlined");
    if (site.arguments.size() != callee.parameters.size() || site.results.size() != callee.results.size())
      refuse(callee, call, "has other parameters than the call");
    Body body{callee, &call, builder_.new_label()};
    body.variables.resize(callee.variables.size());
    for (const ir::Variable& each : callee.registers)
      body.registers.push_back(builder_.add_register(each).index);
    for (size_t i = 0; i < site.arguments.size(); ++i) bind(body, callee.parameters[i], site.arguments[i]);
    for (size_t i = 0; i < site.results.size(); ++i) bind(body, callee.results[i], site.results[i]);

    for (size_t i = 0; i < site.arguments.size(); ++i)
      move(body, callee.parameters[i], site.arguments[i], true);
    ++depth_;
    copy(body);
    --depth_;
    builder_.stand_in_for(call);
    for (size_t i = 0; i < site.results.size(); ++i) move(body, callee.results[i], site.results[i], false);
  }

  /// Lets a formal parameter be the caller's own .param variable.
  void bind(Body& body, const ir::Operand& formal, const ir::Operand& actual) {
    const bool is_variable = formal.kind == Kind::kVariable;
    if (is_variable != (actual.kind == Kind::kVariable) || analysis::is_parameter(&actual, kernel_))
      refuse(body.function, *body.call, "gets an argument in another space than it declares");
    if (!is_variable) return;
    body.variables[formal.index] = actual.index;
    passed_.insert(actual.index);
  }

  void move(const Body& body, const ir::Operand& formal, const ir::Operand& actual, bool is_argument) {
    if (formal.kind != Kind::kRegister) return;
    const ir::Operand own = register_at(body.registers[formal.index]);
    builder_.emit(move_of(kernel_.registers[own.index].type),
                  is_argument ? std::vector{own, actual} : std::vector{actual, own});
  }

  ir::Function& kernel_;
  const ir::Module& module_;
  Builder builder_;
  const Label exit_ = builder_.new_label();
  std::map<const ir::Variable*, std::optional<uint32_t>> statics_;
  std::set<uint32_t> passed_;  ///< the .param variables of inlined calls
  size_t depth_ = 0;
  size_t declarations_ = 0;
};

}  // namespace

ir::Function flattened(ir::Function kernel, const ir::Module& module) {
  Flattener(kernel, module).run();
  return kernel;
}

}  // namespace heddle::ptx
