#include "model/sm/lane_data.h"

namespace heddle::model {
namespace {

using ptx::LaneMask;
using ptx::Operand;

void read_register(const ptx::Frame& frame, Operand source, unsigned bytes,
                   std::array<uint64_t, ptx::kMaxLanes>& values) {
  const auto mask = low_bits<uint64_t>(8 * bytes);
  if (source.wide) {
    const auto* const row = frame.lanes<uint64_t>(source);
    for (unsigned lane = 0; lane < ptx::kMaxLanes; ++lane) values[lane] = row[lane] & mask;
  } else {
    const auto* const row = frame.lanes<uint32_t>(source);
    for (unsigned lane = 0; lane < ptx::kMaxLanes; ++lane) values[lane] = row[lane] & mask;
  }
}

template <typename Unsigned>
void unpack(const ptx::Op& op, const ptx::Frame& frame, LaneMask lanes, const LaneBuffer& buffer) {
  const unsigned elements = op.memory.elements;
  const bool sign_extend = op.memory.sign_extend;
  for (unsigned element = 0; element < elements; ++element) {
    write_register(frame, op.dst[element], lanes, [&](unsigned lane) {
      Unsigned bits = 0;
      std::memcpy(&bits, &buffer[(lane * elements + element) * sizeof bits], sizeof bits);
      return sign_extend ? static_cast<uint64_t>(static_cast<std::make_signed_t<Unsigned>>(bits))
                         : uint64_t{bits};
    });
  }
}

}  // namespace

void finish_load(const ptx::Op& op, const ptx::Frame& frame, LaneMask lanes, const LaneBuffer& buffer) {
  if (is_plain(op, op.dst[0])) return;
  switch (op.memory.element_bytes) {
    case 1:
      return unpack<uint8_t>(op, frame, lanes, buffer);
    case 2:
      return unpack<uint16_t>(op, frame, lanes, buffer);
    case 4:
      return unpack<uint32_t>(op, frame, lanes, buffer);
    default:
      return unpack<uint64_t>(op, frame, lanes, buffer);
  }
}

const std::byte* store_source(const ptx::Op& op, const ptx::Frame& frame, LaneMask lanes,
                              LaneBuffer& buffer) {
  if (is_plain(op, op.src[1])) return frame.lanes<std::byte>(op.src[1]);
  const unsigned bytes = op.memory.element_bytes;
  const unsigned stride = access_bytes(op);
  for (unsigned element = 0; element < op.memory.elements; ++element) {
    const Operand source = op.src[1 + element];
    const std::byte* const row = frame.lanes<std::byte>(source);
    copy_lanes(
        lanes, bytes, [&](unsigned lane) { return &buffer[lane * stride + element * bytes]; },
        [&](unsigned lane) { return row + lane * (source.wide ? 8 : 4); });
  }
  return buffer.data();
}

void read_atomic_operands(const ptx::Op& op, const ptx::Frame& frame, AtomicOperation& atomic) {
  atomic.function = op.atomic;
  atomic.bytes = op.memory.element_bytes;
  read_register(frame, op.src[1], atomic.bytes, atomic.values);
  const bool has_second = op.src[2].kind != Operand::Kind::kNone;
  read_register(frame, op.src[has_second ? 2 : 1], atomic.bytes, atomic.second_operands);
}

void write_atomic_results(const ptx::Op& op, const ptx::Frame& frame, LaneMask lanes,
                          const AtomicOperation& atomic) {
  write_register(frame, op.dst[0], lanes, [&](unsigned lane) { return atomic.values[lane]; });
}

}  // namespace heddle::model
