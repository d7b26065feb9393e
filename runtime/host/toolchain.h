// The tools that compile CUDA and OpenCL C.
#pragma once

#include <string>

namespace heddle {

struct Toolchain {
  std::string clang;   ///< the path of a clang++
  std::string libclc;  ///< the bitcode of the device's math library

  /// Starts no process. Throws std::runtime_error, which names the package, if either is missing.
  static Toolchain find();

  /// Asks clang: "clang 19.1.7". Throws std::runtime_error if it is too old.
  std::string name_and_version() const;
};

}  // namespace heddle
