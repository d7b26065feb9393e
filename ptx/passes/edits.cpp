#include "ptx/passes/edits.h"

#include <iterator>
#include <set>
#include <utility>

#include "ptx/analysis/effects.h"
#include "ptx/analysis/function_analysis.h"

namespace heddle::ptx {
namespace {

void insert_block(ir::Function& kernel, analysis::BlockId place, std::vector<ir::Instruction> instructions) {
  kernel.blocks.insert(kernel.blocks.begin() + place, {"", std::move(instructions)});
  for (ir::Block& block : kernel.blocks) {
    if (block.instructions.empty() || block.instructions.back().opcode() != "bra") continue;
    uint32_t& target = block.instructions.back().operands[0].index;
    if (target >= place) ++target;
  }
}

}  // namespace

void split_block(ir::Function& kernel, analysis::Site site) {
  std::vector<ir::Instruction>& body = kernel.blocks[site.block].instructions;
  std::vector<ir::Instruction> rest(std::make_move_iterator(body.begin() + site.index),
                                    std::make_move_iterator(body.end()));
  body.resize(site.index);
  insert_block(kernel, site.block + 1, std::move(rest));
}

void prepend_block(ir::Function& kernel) { insert_block(kernel, 0, {}); }

void remove_dead_code(ir::Function& kernel) {
  const analysis::Liveness liveness = analysis::liveness(kernel, analysis::flow_graph(kernel));
  for (analysis::BlockId block = 0; block < kernel.blocks.size(); ++block) {
    std::set<analysis::RegisterId> live(liveness.live_out[block].begin(), liveness.live_out[block].end());
    std::vector<ir::Instruction>& body = kernel.blocks[block].instructions;
    for (size_t i = body.size(); i-- > 0;) {
      bool is_needed =
          analysis::effect_of(body[i]) != analysis::Effect::kNone || analysis::writes_carry(body[i]);
      analysis::for_each_written(body[i], [&](analysis::RegisterId id) {
        is_needed |= (body[i].guard ? live.count(id) : live.erase(id)) > 0;
      });
      if (is_needed) {
        analysis::for_each_read(body[i], [&](analysis::RegisterId id) { live.insert(id); });
      } else {
        body.erase(body.begin() + static_cast<ptrdiff_t>(i));
      }
    }
  }
}

void rename_registers(ir::Instruction& instruction, const RegisterNames& names, size_t first) {
  const auto rename = [&](ir::Operand& part) {
    const auto name = part.kind == ir::Operand::Kind::kRegister ? names.find(part.index) : names.end();
    if (name != names.end()) part.index = name->second;
  };
  if (instruction.guard) rename(*instruction.guard);
  for (size_t i = first; i < instruction.operands.size(); ++i)
    ir::for_each_part(instruction.operands[i], rename);
}

}  // namespace heddle::ptx
