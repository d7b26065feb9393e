#include "ptx/lowering/translate/special_registers.h"

#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "ptx/lowering/translate/unsupported.h"

namespace heddle::ptx::lowering {
namespace {

constexpr auto kVarying = std::to_array<std::pair<std::string_view, Special>>({
    {"%tid.x", Special::kThreadX},
    {"%tid.y", Special::kThreadY},
    {"%tid.z", Special::kThreadZ},
    {"%ctaid.x", Special::kBlockX},
    {"%ctaid.y", Special::kBlockY},
    {"%ctaid.z", Special::kBlockZ},
    {"%laneid", Special::kLane},
    {"%warpid", Special::kWarp},
    {"%smid", Special::kSm},
    {"%lanemask_eq", Special::kLanesEqual},
    {"%lanemask_lt", Special::kLanesBelow},
    {"%lanemask_le", Special::kLanesBelowOrEqual},
    {"%lanemask_gt", Special::kLanesAbove},
    {"%lanemask_ge", Special::kLanesAboveOrEqual},
    {"%clock", Special::kClock},
    {"%clock64", Special::kClock},
    {"%globaltimer", Special::kGlobalTimer},
    {"%globaltimer_lo", Special::kGlobalTimer},
});

std::optional<Constant> find_constant(std::string_view name, const Target& target) {
  using enum Constant::Kind;
  if (name == "WARP_SZ") return Constant{.value = target.warp_width};
  if (name == "%nsmid") return Constant{.value = target.sm_count};
  if (name == "%nwarpid") return Constant{.value = target.warps_per_sm};
  if (name == "%dynamic_smem_size") return Constant{.kind = kDynamicSharedBytes};
  const size_t axis = std::string_view("xyz").find(name.back());
  if (axis == std::string_view::npos) return std::nullopt;
  name.remove_suffix(1);
  if (name == "%ntid.") return Constant{.kind = kBlockDimension, .value = axis};
  if (name == "%nctaid.") return Constant{.kind = kGridDimension, .value = axis};
  return std::nullopt;
}

}  // namespace

Value read_special_register(Context& context, const std::string& name, Width width) {
  if (std::optional<Constant> constant = find_constant(name, context.target)) {
    constant->wide = width == Width::kWide;
    return context.code.constant(*constant);
  }
  for (const auto& [known, special] : kVarying) {
    if (known != name) continue;
    Instruction& read = context.emitter.emit(OpKind::kReadSpecial);
    read.op.special = special;
    read.guard = kAlways;
    read.dst[0] = context.code.new_register(read.reads_time() ? width : Width::kNarrow);
    const Value value = read.dst[0];
    return context.code.width(value) == width ? value : context.emitter.derive("cvt.u64.u32", width, {value});
  }
  throw Unsupported{"'" + name + "' is unknown"};
}

}  // namespace heddle::ptx::lowering
