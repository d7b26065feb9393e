// The arguments of a launch, as the bytes that the kernel reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "model/system/gpu.h"

namespace heddle::runtime {

/// `arguments` point to the values of the kernel's own parameters, and those that passes `added` follow.
/// Throws Error if one is null.
std::vector<std::byte> pack(const ptx::Program& program, const void* const* arguments,
                            std::span<const uint32_t> added = {});

bool points_into(std::span<const std::byte> arguments, const model::Allocation& allocation);

/// Whether two words point into one allocation, or one into a variable, which a kernel also reaches by name.
bool arguments_overlap(std::span<const std::byte> arguments, const model::Gpu& gpu,
                       const std::function<bool(const model::Allocation&)>& is_variable);

}  // namespace heddle::runtime
