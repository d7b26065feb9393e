// The .param variables through which an inlined call passes its arguments and results.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "ptx/ir/module.h"
#include "ptx/lowering/code.h"
#include "ptx/lowering/translate/emitter.h"
#include "ptx/lowering/translate/storage.h"

namespace heddle::ptx::lowering {

enum class SlotId : uint32_t {};

/// A slot's accesses are first emitted as local loads and stores. They turn into moves if its address is
/// never taken, and it falls into pieces that are each written whole and read from their start.
class CallSlots {
 public:
  CallSlots(Code& code, Emitter& emitter, Storage& storage)
      : code_(code), emitter_(emitter), storage_(storage) {}

  SlotId create(const ir::Variable& variable);
  /// `data` is wide exactly if the type has 64 bits.
  void access(OpKind kind, SlotId slot, uint64_t offset, const ir::ScalarType& type, Value data);
  /// The slot's local address.
  uint64_t take_address(SlotId slot);

  /// Settles each slot, once all code is emitted.
  void finish();

 private:
  struct Slot {
    const ir::Variable* variable = nullptr;
    bool address_taken = false;
    std::vector<Position> accesses{};
  };
  using Pieces = std::map<int32_t, uint32_t>;  ///< offsets and sizes

  Instruction& at(Position position) { return code_.blocks[position.block][position.index]; }
  Pieces pieces_of(const Slot& slot);
  bool fits_registers(const Slot& slot, const Pieces& pieces);
  void put_in_registers(const Slot& slot, const Pieces& pieces);

  Code& code_;
  Emitter& emitter_;
  Storage& storage_;
  std::vector<Slot> slots_;
};

}  // namespace heddle::ptx::lowering
