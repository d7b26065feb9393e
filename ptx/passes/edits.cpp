#include "ptx/passes/edits.h"

#include <iterator>
#include <utility>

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

}  // namespace heddle::ptx
