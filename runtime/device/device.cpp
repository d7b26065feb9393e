#include "runtime/device/device.h"

#include <cstring>

namespace heddle::runtime {
namespace {

std::vector<std::byte> pack(const ptx::Program& program, const void* const* arguments,
                            std::span<const uint32_t> added) {
  const size_t given = program.parameters.size() - added.size();
  if (arguments == nullptr && given > 0) throw Error(Cause::kInvalidValue, "the arguments are null");
  std::vector<std::byte> packed(program.parameter_bytes);
  for (size_t i = 0; i < program.parameters.size(); ++i) {
    const void* const argument = i < given ? arguments[i] : &added[i - given];
    if (argument == nullptr) throw Error(Cause::kInvalidValue, "the pointer to an argument is null");
    std::memcpy(packed.data() + program.parameters[i].offset, argument, program.parameters[i].bytes);
  }
  return packed;
}

}  // namespace

Module& Device::load(std::span<const ptx::Unit> units, std::span<const ManagedVariable> managed) {
  Module& module = modules_.emplace_back(units, managed, config(), limits_, memory_, library_);
  module.initialize(queue_);
  return module;
}

Stream Device::create_stream(Stream::Kind kind, int priority) {
  return {++stream_count_, kind, Stream::nearest_priority(priority)};
}

void Device::prepare(KernelLaunch& launch, Kernel& kernel, const ptx::LaunchShape& shape,
                     const void* const* arguments) const {
  ptx::Launch changed{shape, launch.cooperative};
  if (config().compiler.ccc != "off")
    changed.arguments_overlap = memory_.overlap(pack(kernel.unconstrained_program(), arguments, {}));
  launch.variant = &kernel.variant_for(changed);
  launch.shape = changed.shape;
  launch.arguments = pack(*launch.variant->program, arguments, changed.added_arguments);
}

void Device::copy(Stream& stream, const Region& to, const Region& from) {
  const auto kind =
      is_on_host(memory_.kind_at(to.begin)) ? Transfer::Kind::kCopyToHost : Transfer::Kind::kCopy;
  queue_.submit(stream, Transfer{[this, to, from] { memory_.copy(to, from); }, kind});
}

void Device::fill(Stream& stream, const Region& to, std::byte value) {
  queue_.submit(stream, Transfer{[this, to, value] { memory_.fill(to, value); }, Transfer::Kind::kFill});
}

void Device::free(Stream& stream, Address begin) {
  queue_.submit(stream, Transfer{[this, begin] { memory_.free(begin); }});
}

Timestamp Device::timestamp(Stream& stream) {
  const auto cycle = std::make_shared<uint64_t>();
  return {queue_.submit(stream, Marker{cycle}), cycle};
}

void Device::reset() {
  synchronize();
  memory_.free_all();
  library_.reset();
  limits_ = {};
  for (Module& module : modules_) module.initialize(queue_);
}

}  // namespace heddle::runtime
