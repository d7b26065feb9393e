#include "runtime/device/device.h"

#include "runtime/device/arguments.h"

namespace heddle::runtime {

Module& Device::load(std::span<const ptx::Unit> units, std::span<const ManagedVariable> managed) {
  Module& module = modules_.emplace_back(units, managed, config(), limits_, memory_, library_);
  module.initialize(queue_);
  return module;
}

Stream Device::create_stream(Stream::Kind kind, int priority) {
  return {++stream_count_, kind, Stream::nearest_priority(priority)};
}

void Device::prepare(KernelLaunch& launch, Kernel& kernel, const ptx::LaunchShape& shape,
                     const void* const* arguments) {
  ptx::Launch changed{shape, launch.cooperative};
  if (config().compiler.ccc != "off") {
    changed.arguments_overlap = arguments_overlap(
        pack(kernel.unconstrained_program(), arguments), machine_.gpu(),
        [&](const model::Allocation& allocation) { return memory_.is_variable(allocation); });
  }
  launch.variant = &kernel.variant_for(changed);
  launch.shape = changed.shape;
  launch.arguments = pack(*launch.variant->program, arguments, changed.added_arguments);
}

void Device::copy(Stream& stream, const Region& to, const Region& from) {
  const auto kind =
      is_on_host(memory_.kind_at(to.begin)) ? Transfer::Kind::kCopyToHost : Transfer::Kind::kCopy;
  queue_.submit(stream, Transfer{[this, to, from] { memory_.copy(to, from); }, kind});
}

Transfer Device::filling(const Region& to, std::span<const std::byte> pattern) {
  return {[this, to, kept = std::vector(pattern.begin(), pattern.end())] { memory_.fill(to, kept); },
          Transfer::Kind::kFill};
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
