// Lays out a thread's local memory: a frame for each activation, and a stack for those that come and go.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ptx/code/rounding.h"
#include "ptx/ir/module.h"
#include "ptx/lowering/code.h"
#include "ptx/lowering/translate/emitter.h"

namespace heddle::ptx::lowering {

enum class FrameId : uint32_t {};

/// The kernel's frame has a fixed address, and that of a shared body is given by its caller. These are
/// roots. The frame of an inlined call follows its caller's, so calls that come in turn use the same bytes.
/// Variables get their room at first use.
class Frames {
 public:
  /// A local address.
  struct Place {
    Value base;
    uint32_t offset = 0;
  };

  /// Without `has_alloca`, the top of the stack is at a fixed distance from the current frame.
  Frames(Code& code, Emitter& emitter, uint32_t alignment, bool has_alloca)
      : code_(code), emitter_(emitter), alignment_(alignment), has_alloca_(has_alloca) {}

  /// The first root is the kernel's.
  FrameId add_root();
  FrameId add_inlined(FrameId caller);
  /// Emits the start of a root's code. The kernel has no `address`.
  void enter(FrameId root, Value address = {});
  /// A shared body's address, as it was given.
  Value address_of(FrameId root) const { return at(root).base; }

  void reserve(FrameId frame, const ir::Variable& variable);
  Value address_of(FrameId frame, const ir::Variable& variable, Width width);

  /// The first free address, which is aligned, while this frame is the current one.
  Value top(FrameId frame);
  /// Needs `has_alloca`.
  void set_top(FrameId frame, Value address);
  /// Emits a trap for the case that `address`, plus the bytes of `root` if one is given, is past the stack.
  void check_room(Value address, std::optional<FrameId> root, const std::string& message);
  uint32_t alignment() const { return alignment_; }
  uint32_t aligned(uint32_t bytes) const { return ptx::round_up(bytes, alignment_); }

  /// Fixes all sizes and places the kernel's frames. The methods below come after it.
  void lay_out();
  Place place_of(FrameId frame, const ir::Variable& variable) const;
  /// With all that is inlined into it.
  uint32_t bytes_of(FrameId root) const { return at(root).extent; }
  void reserve_stack(uint64_t bytes);

 private:
  struct Frame {
    FrameId root{};
    std::optional<FrameId> caller{};
    std::map<const ir::Variable*, uint32_t> offsets{};
    uint32_t bytes = 0;
    uint32_t alignment = 1;
    uint32_t start = 0;  ///< from its root's base

    // Of a root only.
    Value base{};
    Value top{};
    uint32_t extent = 0;
  };

  Frame& at(FrameId id) { return frames_[static_cast<uint32_t>(id)]; }
  const Frame& at(FrameId id) const { return frames_[static_cast<uint32_t>(id)]; }
  Value relative_address(FrameId frame, Width width, const std::function<uint32_t()>& offset);

  Code& code_;
  Emitter& emitter_;
  const uint32_t alignment_;
  const bool has_alloca_;
  std::vector<Frame> frames_;
  uint32_t stack_end_ = 0;
};

}  // namespace heddle::ptx::lowering
