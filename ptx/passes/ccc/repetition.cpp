#include "ptx/passes/ccc/repetition.h"

#include <map>
#include <string>

#include "ptx/analysis/effects.h"
#include "ptx/analysis/function_analysis.h"
#include "ptx/passes/builder.h"

namespace heddle::ptx::ccc {
namespace {

using Registers = std::map<std::string, ir::Operand>;  ///< that stand for special ones

void read_own_indices(const ir::Function& kernel, Registers& registers, Builder& builder) {
  for (const ir::Block& block : kernel.blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      analysis::for_each_operand(instruction, [&](const ir::Operand& part) {
        if (part.kind != ir::Operand::Kind::kSymbol ||
            !(part.text.starts_with("%tid.") || part.text.starts_with("%lane")) ||
            registers.contains(part.text))
          return;
        builder.stand_in_for(instruction);
        registers[part.text] = builder.compute("mov.u32", {symbol(part.text)});
      });
    }
  }
}

/// All but the final `ret`.
void copy_body(const ir::Function& kernel, const Registers& registers, Builder& builder) {
  const std::vector<Builder::Label> labels = builder.new_labels(kernel.blocks.size());
  for (size_t block = 0; block + 1 < labels.size(); ++block) {
    builder.place(labels[block]);
    for (ir::Instruction instruction : kernel.blocks[block].instructions) {
      for (ir::Operand& operand : instruction.operands) {
        ir::for_each_part(operand, [&](ir::Operand& part) {
          if (const auto known = registers.find(part.text); known != registers.end())
            replace_special(instruction, part, known->second);
        });
      }
      builder.emit(with_labels(std::move(instruction), labels));
    }
  }
  builder.place(labels.back());
  builder.stand_in_for(kernel.blocks.back().instructions.back());
}

/// A register that is written only on some ways would seem to carry a value from one repetition to the next.
void clear_leftovers(ir::Function& kernel, size_t own_registers) {
  constexpr analysis::BlockId kHeader = 1;
  const analysis::Liveness liveness = analysis::liveness(kernel, analysis::flow_graph(kernel));
  std::vector<ir::Instruction>& header = kernel.blocks[kHeader].instructions;
  for (const analysis::RegisterId id : liveness.live_in[kHeader]) {
    if (id >= own_registers) continue;
    ir::Instruction clear = header[0];
    const ir::ScalarType& type = kernel.registers[id].type;
    clear.mnemonic = move_of(type.is_predicate() ? type : ir::ScalarType{.bytes = type.bytes});
    clear.operands = {register_at(id), integer(0)};
    header.insert(header.begin(), std::move(clear));
  }
}

}  // namespace

void read_indices_first(ir::Function& kernel) {
  Builder builder(kernel);
  Registers registers;
  read_own_indices(kernel, registers, builder);
  copy_body(kernel, registers, builder);
  builder.emit("ret", {});
  builder.finish_as_written();
}

void repeat_tasks(ir::Function& kernel, Launch& launch) {
  const Dim3 grid = launch.shape.grid;
  const size_t own_registers = kernel.registers.size();
  const size_t axes = grid.z > 1 ? 3 : grid.y > 1 ? 2 : 1;
  Builder builder(kernel);
  Registers registers;
  read_own_indices(kernel, registers, builder);
  for (size_t axis = 0; axis < 3; ++axis) {
    registers[along("%nctaid", axis)] =
        axis < axes ? builder.add_parameter(std::string("blocks_before_repetition_") + "xyz"[axis])
                    : builder.compute("mov.u32", {integer(1)});
    if (axis < axes) launch.added_arguments.push_back(grid[axis]);
  }
  ir::Operand count = registers[along("%nctaid", 0)];
  for (size_t axis = 1; axis < axes; ++axis)
    count = builder.compute("mul.lo.u32", {count, registers[along("%nctaid", axis)]});
  const ir::Operand number = builder.compute("mov.u32", {symbol("%ctaid.x")});

  const Builder::Label next = builder.new_label();
  builder.place(next);
  ir::Operand rest = builder.compute("mov.u32", {number});
  for (size_t axis = 0; axis < 3; ++axis) {
    ir::Operand& index = registers[along("%ctaid", axis)] =
        axis < axes ? rest : builder.compute("mov.u32", {integer(0)});
    if (axis + 1 >= axes) continue;
    const ir::Operand& extent = registers[along("%nctaid", axis)];
    rest = builder.compute("div.u32", {index, extent});
    index = builder.compute("sub.u32", {index, builder.compute("mul.lo.u32", {rest, extent})});
  }
  copy_body(kernel, registers, builder);
  builder.emit("add.u32", {number, number, builder.compute("mov.u32", {symbol("%nctaid.x")})});
  builder.jump(next, builder.compute("setp.lt.u32", {number, count}));
  builder.emit("ret", {});
  builder.finish_as_written();
  clear_leftovers(kernel, own_registers);
}

}  // namespace heddle::ptx::ccc
