#include "ptx/code/program.h"

#include <algorithm>
#include <cstring>

namespace heddle::ptx {
namespace {

uint64_t read_parameter(const Constant& constant, std::span<const std::byte> arguments) {
  uint64_t bits = 0;
  std::memcpy(&bits, arguments.data() + constant.value, constant.bytes);
  const unsigned unused = 64 - 8 * constant.bytes;
  return constant.sign_extend ? static_cast<uint64_t>(static_cast<int64_t>(bits << unused) >> unused) : bits;
}

uint64_t evaluate(const Constant& constant, const LaunchShape& shape, std::span<const std::byte> arguments,
                  std::span<const uint32_t> environment) {
  switch (constant.kind) {
    case Constant::Kind::kLiteral:
      return constant.value;
    case Constant::Kind::kParameter:
      return read_parameter(constant, arguments);
    case Constant::Kind::kBlockDimension:
      return shape.block[constant.value];
    case Constant::Kind::kGridDimension:
      return shape.grid[constant.value];
    case Constant::Kind::kEnvironment:
      return constant.value < environment.size() ? environment[constant.value] : 0;
    case Constant::Kind::kDynamicSharedBytes:
      break;
  }
  return shape.dynamic_shared_bytes;
}

}  // namespace

bool Program::has_barrier() const { return std::ranges::find(ops, OpKind::kBarrier, &Op::kind) != ops.end(); }

std::string Program::place(uint32_t pc) const {
  const SourceLine& source = origins[pc].source;
  return source.line == 0 ? "an unknown line" : files[source.file] + ":" + std::to_string(source.line);
}

std::vector<Row> Program::constant_pool(const LaunchShape& shape, std::span<const std::byte> arguments,
                                        std::span<const uint32_t> environment) const {
  std::vector<Row> pool(constant_rows);
  for (const Constant& constant : constants) {
    const uint64_t value = evaluate(constant, shape, arguments, environment);
    if (constant.wide) {
      std::array<uint64_t, kMaxLanes> lanes;
      lanes.fill(value);
      std::memcpy(static_cast<void*>(&pool[constant.row]), lanes.data(), sizeof lanes);
    } else {
      pool[constant.row].lanes.fill(static_cast<uint32_t>(value));
    }
  }
  return pool;
}

}  // namespace heddle::ptx
