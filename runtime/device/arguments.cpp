#include "runtime/device/arguments.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <set>

#include "model/system/arithmetic.h"
#include "runtime/device/error.h"

namespace heddle::runtime {
namespace {

using model::Address;

/// Any of them may be a pointer.
auto words_of(std::span<const std::byte> arguments) {
  return std::views::iota(size_t{0}, arguments.size() / sizeof(Address)) |
         std::views::transform([arguments](size_t index) {
           Address word = 0;
           std::memcpy(&word, &arguments[index * sizeof word], sizeof word);
           return word;
         });
}

}  // namespace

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

bool points_into(std::span<const std::byte> arguments, const model::Allocation& allocation) {
  return std::ranges::any_of(
      words_of(arguments), [&](Address word) { return word >= allocation.begin && word < allocation.end(); });
}

bool arguments_overlap(std::span<const std::byte> arguments, const model::Gpu& gpu,
                       const std::function<bool(const model::Allocation&)>& is_variable) {
  // A pointer to an array's end, or to just before its start, belongs to it too.
  constexpr uint64_t kNearBytes = 16 << 10;  // under half the gap between our allocations
  std::set<const model::Allocation*> reached;
  for (const Address word : words_of(arguments)) {
    for (const model::Allocation* near = gpu.first_from(model::saturating_subtract(word, kNearBytes));
         near != nullptr && near->begin <= model::saturating_add(word, kNearBytes);
         near = gpu.first_from(near->end())) {
      if (is_variable(*near) || !reached.insert(near).second) return true;
    }
  }
  return false;
}

}  // namespace heddle::runtime
