#include "model/sm/lane_addresses.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/sm/lane_addresses.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace heddle::model::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using ptx::kMaxLanes;
using ptx::LaneMask;

template <typename T>
constexpr std::array<T, kMaxLanes> kLaneBits = [] {
  std::array<T, kMaxLanes> bits{};
  for (unsigned lane = 0; lane < kMaxLanes; ++lane) bits[lane] = T{1} << lane;
  return bits;
}();

template <typename D>
HWY_INLINE auto active(D d, LaneMask lanes, size_t first) {
  return hn::TestBit(hn::Set(d, lanes), hn::LoadU(d, kLaneBits<hn::TFromD<D>>.data() + first));
}

void compute_offsets(const uint32_t* bases, uint32_t displacement, LaneMask lanes, unsigned access_bytes,
                     LaneWindow& window) {
  const hn::CappedTag<uint32_t, kMaxLanes> d;
  const auto filler = hn::Set(d, bases[std::countr_zero(lanes)] + displacement);
  auto lowest = filler;
  auto highest = filler;
  auto any_bits = filler;
  for (size_t first = 0; first < kMaxLanes; first += hn::Lanes(d)) {
    const auto sum = hn::Add(hn::LoadU(d, bases + first), hn::Set(d, displacement));
    const auto offsets = hn::IfThenElse(active(d, lanes, first), sum, filler);
    hn::StoreU(offsets, d, window.offsets.data() + first);
    lowest = hn::Min(lowest, offsets);
    highest = hn::Max(highest, offsets);
    any_bits = hn::Or(any_bits, offsets);
  }
  window.lanes = lanes;
  window.lowest = hn::GetLane(hn::MinOfLanes(d, lowest));
  window.highest = hn::GetLane(hn::MaxOfLanes(d, highest));
  window.aligned = hn::AllTrue(d, hn::Eq(hn::And(any_bits, hn::Set(d, access_bytes - 1)), hn::Zero(d)));
}

AddressPattern compute_addresses(const uint64_t* bases, uint64_t displacement, LaneMask lanes,
                                 unsigned access_bytes, uint64_t* addresses) {
  const hn::CappedTag<uint64_t, kMaxLanes> d;
  const uint64_t leader = std::countr_zero(lanes);
  const auto uniform = hn::Set(d, bases[leader]);
  const auto step = hn::Set(d, hn::Lanes(d) * access_bytes);
  auto consecutive = hn::Add(hn::Set(d, bases[leader] - leader * access_bytes),
                             hn::ShiftLeftSame(hn::Iota(d, 0), std::countr_zero(access_bytes)));
  auto off_uniform = hn::Zero(d);
  auto off_consecutive = hn::Zero(d);
  for (size_t first = 0; first < kMaxLanes; first += hn::Lanes(d)) {
    const auto base = hn::LoadU(d, bases + first);
    const auto mask = active(d, lanes, first);
    hn::StoreU(hn::Add(base, hn::Set(d, displacement)), d, addresses + first);
    off_uniform = hn::Or(off_uniform, hn::IfThenElseZero(mask, hn::Xor(base, uniform)));
    off_consecutive = hn::Or(off_consecutive, hn::IfThenElseZero(mask, hn::Xor(base, consecutive)));
    consecutive = hn::Add(consecutive, step);
  }
  if (hn::AllTrue(d, hn::Eq(off_uniform, hn::Zero(d)))) return AddressPattern::kUniform;
  return hn::AllTrue(d, hn::Eq(off_consecutive, hn::Zero(d))) ? AddressPattern::kConsecutive
                                                              : AddressPattern::kScattered;
}

void gather_words(const std::byte* memory, const LaneWindow& window, uint32_t* row) {
  const hn::CappedTag<uint32_t, kMaxLanes> d;
  const hn::RebindToSigned<decltype(d)> d_signed;
  const auto gather = [&](size_t first) HWY_ATTR {
    const auto offsets = hn::LoadU(d, window.offsets.data() + first);
    // Words that lie close together are cheaper to load as a run and shuffle.
    const auto run_bytes = static_cast<uint32_t>(4 * hn::Lanes(d));
    const uint32_t start = std::min(window.offsets[first], window.highest + 4 - run_bytes);
    const auto within = hn::Sub(offsets, hn::Set(d, start));
    if (window.highest + 4 >= run_bytes &&
        hn::AllTrue(d, hn::Eq(hn::AndNot(hn::Set(d, run_bytes - 1), within), hn::Zero(d)))) {
      return hn::TableLookupLanes(hn::LoadU(d, reinterpret_cast<const uint32_t*>(memory + start)),
                                  hn::IndicesFromVec(d, hn::ShiftRight<2>(within)));
    }
    return hn::GatherOffset(d, reinterpret_cast<const uint32_t*>(memory), hn::BitCast(d_signed, offsets));
  };
  for (size_t first = 0; first < kMaxLanes; first += hn::Lanes(d)) {
    const auto words = gather(first);
    hn::StoreU(hn::IfThenElse(active(d, window.lanes, first), words, hn::LoadU(d, row + first)), d,
               row + first);
  }
}

}  // namespace heddle::model::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "ptx/semantics/vector_dispatch.h"

namespace heddle::model {

void compute_offsets(const uint32_t* bases, uint32_t displacement, ptx::LaneMask lanes, unsigned access_bytes,
                     LaneWindow& window) {
  HEDDLE_DISPATCH(compute_offsets)(bases, displacement, lanes, access_bytes, window);
}

AddressPattern compute_addresses(const uint64_t* bases, uint64_t displacement, ptx::LaneMask lanes,
                                 unsigned access_bytes, uint64_t* addresses) {
  return HEDDLE_DISPATCH(compute_addresses)(bases, displacement, lanes, access_bytes, addresses);
}

void gather_words(const std::byte* memory, const LaneWindow& window, uint32_t* row) {
  HEDDLE_DISPATCH(gather_words)(memory, window, row);
}

}  // namespace heddle::model
#endif
