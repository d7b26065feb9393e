#include "ptx/code/storage.h"

#include <map>
#include <utility>

namespace heddle::ptx {

uint32_t separate_storage(std::span<Op> ops) {
  std::map<std::pair<uint16_t, bool>, uint16_t> places;
  uint16_t rows = 0;
  const auto relocate = [&](Operand& operand) {
    if (operand.kind != Operand::Kind::kRegister) return;
    const auto [place, is_new] = places.try_emplace({operand.index, bool{operand.wide}}, rows);
    if (is_new) rows += operand.wide ? 2 : 1;
    operand.index = place->second;
  };
  for (Op& op : ops) {
    for (Operand& source : op.src) relocate(source);
    for (Operand& destination : op.dst) relocate(destination);
  }
  return rows;
}

}  // namespace heddle::ptx
