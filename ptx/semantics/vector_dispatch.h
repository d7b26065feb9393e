// Calls the version of a function that Highway has compiled for the selected vector target.
//
// Highway's own dispatch needs its shared library, which calibrates a timer for 3 ms whenever it is loaded.
#pragma once

#include <array>
#include <cstddef>

namespace heddle::ptx {

/// An index into the versions below.
extern size_t selected_vector_target;

}  // namespace heddle::ptx

#define HEDDLE_DISPATCH(function)                                                                           \
  [] {                                                                                                      \
    using Pointer = decltype(&HWY_STATIC_DISPATCH(function));                                               \
    static constexpr std::array<Pointer, 3> kVersions{HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX2(function), \
                                                      &HWY_STATIC_DISPATCH(function)};                      \
    return kVersions[::heddle::ptx::selected_vector_target];                                                \
  }()
