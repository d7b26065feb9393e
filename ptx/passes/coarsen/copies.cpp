#include "ptx/passes/coarsen/copies.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "ptx/analysis/effects.h"
#include "ptx/code/rounding.h"
#include "ptx/passes/pass.h"

namespace heddle::ptx::coarsen {
namespace {

using Kind = ir::Operand::Kind;

constexpr uint32_t kUnnamed = UINT32_MAX;
/// Programs cast dynamic shared memory to any type, whatever alignment they declare.
constexpr uint32_t kDynamicAlignment = 16;

bool is_dynamic(const ir::Variable* variable) {
  return variable != nullptr && variable->space == ir::StateSpace::kShared && variable->is_external();
}

}  // namespace

uint32_t dynamic_shared_step(const Variation& variation, const Scheme& scheme) {
  if (scheme.level == Level::kThread) return 0;
  uint32_t alignment = kDynamicAlignment;
  for (const analysis::Site site : variation.structure.sites) {
    analysis::for_each_operand(variation.structure[site], [&](const ir::Operand& part) {
      const ir::Variable* variable =
          analysis::variable_of(part, variation.structure.kernel, variation.module);
      if (!is_dynamic(variable)) return;
      if (scheme.dynamic_shared_bytes == 0)
        throw Refusal("it names dynamic shared memory, but the launch has none");
      alignment = std::max(alignment, variable->alignment());
    });
  }
  return round_up(scheme.dynamic_shared_bytes, alignment);
}

Copies::Copies(const Variation& variation, const Scheme& scheme, Builder& builder)
    : variation_(variation),
      scheme_(scheme),
      builder_(builder),
      dynamic_step_(dynamic_shared_step(variation, scheme)),
      first_index_(first_index()),
      registers_(variation.structure.kernel.registers.size()) {
  if (!scheme.is_ragged) {
    extent_ = builder.compute(
        "mul.lo.u32", {builder.compute("mov.u32", {symbol(variation.extent)}), integer(scheme.factor)});
  } else if (scheme.level == Level::kThread) {
    extent_ = builder.compute("mov.u32", {integer(scheme.block[scheme.axis])});
  } else {
    extent_ = builder.add_parameter("blocks_before_coarsening");
  }
}

ir::Operand Copies::first_index() {
  ir::Operand index = builder_.compute("mov.u32", {symbol(variation_.index)});
  const uint32_t stride = scheme_.stride;
  if (scheme_.level == Level::kThread && scheme_.block[scheme_.axis] <= scheme_.factor * stride) return index;
  if (stride == 1) return builder_.compute("mul.lo.u32", {index, integer(scheme_.factor)});
  const ir::Operand group = std::has_single_bit(stride)
                                ? builder_.compute("shr.u32", {index, integer(std::countr_zero(stride))})
                                : builder_.compute("div.u32", {index, integer(stride)});
  return builder_.compute("mad.lo.u32", {group, integer((scheme_.factor - 1) * stride), index});
}

ir::Operand Copies::index_of(uint32_t copy) {
  return copy == 0 ? first_index_
                   : builder_.compute("add.s32", {first_index_, integer(copy * scheme_.stride)});
}

Mask Copies::existing() {
  Mask mask(scheme_.factor);
  for (uint32_t copy = 1; scheme_.is_ragged && copy < scheme_.factor; ++copy)
    mask[copy] = builder_.compute("setp.lt.u32", {index_of(copy), extent_});
  return mask;
}

ir::Operand Copies::register_of(ir::Operand original, uint32_t copy) {
  const bool varies = variation_.varying.reaches(original.index);
  std::vector<uint32_t>& names = registers_[original.index];
  names.resize(varies ? scheme_.factor : 1, kUnnamed);
  uint32_t& name = names[varies ? copy : 0];
  if (name == kUnnamed) {
    ir::Variable declaration = variation_.structure.kernel.registers[original.index];
    if (varies) declaration.name += fmt::format("_{}", copy);
    name = builder_.add_register(std::move(declaration)).index;
  }
  original.index = name;
  return original;
}

ir::Operand Copies::variable_of(ir::Operand original, uint32_t copy) {
  const ir::Variable* variable =
      analysis::variable_of(original, variation_.structure.kernel, variation_.module);
  if (is_dynamic(variable)) {
    original.bits += uint64_t{copy} * dynamic_step_;
    return original;
  }
  const auto [entry, is_new] = variables_.try_emplace({variable, copy});
  if (is_new) {
    ir::Variable declaration = *variable;
    declaration.name += fmt::format("_{}", copy);
    declaration.linkage.clear();
    entry->second = builder_.add_variable(std::move(declaration)).index;
  }
  return {.kind = Kind::kVariable, .index = entry->second, .bits = original.bits};
}

ir::Instruction Copies::instruction_of(ir::Instruction original, uint32_t copy) {
  const auto rename = [&](ir::Operand& part) {
    if (part.kind == Kind::kRegister) {
      part = register_of(part, copy);
    } else if (part.text == variation_.index || part.text == variation_.extent) {
      replace_special(original, part, part.text == variation_.index ? index_of(copy) : extent_);
    } else if (copy > 0 && variation_.is_copied(part)) {
      part = variable_of(part, copy);
    }
  };
  original.copy = copy + 1;
  if (original.guard) rename(*original.guard);
  for (ir::Operand& operand : original.operands) ir::for_each_part(operand, rename);
  return original;
}

Copies::Renaming::Renaming(Copies& copies, std::span<const analysis::RegisterId> registers)
    : copies_(copies) {
  for (const analysis::RegisterId id : registers)
    saved_.emplace_back(id, std::exchange(copies.registers_[id], {}));
}

Copies::Renaming::~Renaming() {
  for (auto& [id, names] : saved_) copies_.registers_[id] = std::move(names);
}

}  // namespace heddle::ptx::coarsen
