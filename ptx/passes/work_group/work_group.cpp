#include "ptx/passes/work_group/work_group.h"

#include <fmt/core.h>

#include <set>

#include <algorithm>
#include "ptx/lowering/translate/call_site.h"
#include "ptx/passes/flatten.h"
#include "ptx/passes/work_group/lowering.h"

namespace heddle::ptx::work_group {
namespace {

class WorkGroupPass final : public Pass {
 public:
  explicit WorkGroupPass(std::string_view lowering) : lowering_(lowering) {}

  std::string_view name() const override { return kName; }

  std::string run(ir::Function& kernel, Launch& launch, const Context& context) override {
    kernel = flattened(std::move(kernel), context.module);
    Builder builder(kernel);
    std::vector<Call> calls;
    size_t count = 0;
    for (const ir::Block& block : kernel.blocks) {
      for (const ir::Instruction& instruction : block.instructions) {
        if (!Call::is_one(instruction)) continue;
        if (count++ == 0) builder.stand_in_for(instruction);
        if (Call call(instruction); call.spans_work_group) calls.push_back(std::move(call));
      }
    }

    const Group group(builder, launch.shape.block, context.target);
    const std::unique_ptr<Lowering> lowering = calls.empty() ? nullptr
                                               : lowering_ == "beignet"
                                                   ? as_beignet(group, calls)
                                                   : with_shuffles(group, calls, lowering_ == "tuned");
    const std::vector<Builder::Label> labels = builder.new_labels(kernel.blocks.size());
    for (size_t i = 0; i < labels.size(); ++i) {
      builder.place(labels[i]);
      for (const ir::Instruction& instruction : kernel.blocks[i].instructions) {
        builder.stand_in_for(instruction);
        if (!Call::is_one(instruction)) {
          builder.emit(with_labels(instruction, labels));
          continue;
        }
        const Call call(instruction);
        builder.emit("mov." + call.type,
                     {call.result, call.spans_work_group ? lowering->lower(call) : group.within_warp(call)});
      }
    }
    builder.finish();
    return fmt::format("{} {} lowered by '{}', for groups of {}", count, count == 1 ? "call" : "calls",
                       lowering_, group.size);
  }

 private:
  std::string lowering_;
};

}  // namespace

bool is_used_in(const ir::Function& function) {
  return std::ranges::any_of(function.blocks, [](const ir::Block& block) {
    return std::ranges::any_of(block.instructions, Call::is_one);
  });
}

bool is_needed_by(const ir::Function& kernel, const ir::Module& module) {
  std::set<const ir::Function*> seen{&kernel};
  for (std::vector work{&kernel}; !work.empty();) {
    const ir::Function& function = *work.back();
    work.pop_back();
    if (is_used_in(function)) return true;
    for (const ir::Block& block : function.blocks) {
      for (const ir::Instruction& instruction : block.instructions) {
        const ir::Operand* const name =
            instruction.opcode() == "call" ? lowering::CallSite(instruction).callee : nullptr;
        const ir::Function* const callee = name != nullptr ? module.find_function(name->text) : nullptr;
        if (callee != nullptr && seen.insert(callee).second) work.push_back(callee);
      }
    }
  }
  return false;
}

std::shared_ptr<Pass> make_pass(std::string_view lowering) {
  return std::make_shared<WorkGroupPass>(lowering);
}

}  // namespace heddle::ptx::work_group
