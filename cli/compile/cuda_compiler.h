// Builds CUDA sources into a program that runs on the model, with the front end that the config names.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/system/config.h"

namespace heddle::cli {

struct CudaSources {
  std::vector<std::string> files;                ///< CUDA, C and C++: see is_source_file
  std::vector<std::string> include_directories;  ///< as for -I
  std::vector<std::string> definitions;          ///< as for -D: "NAME" or "NAME=VALUE"
  uint32_t warp_width = ptx::kMaxLanes;          ///< the value of warpSize
  bool traces_host = false;

  /// Takes what a machine decides about the program.
  void fit_to(const model::Config& config) {
    warp_width = config.sm.warp_width;
    traces_host = config.cpu.tracing;
  }
};

struct CudaProgram {
  /// In the cache. It finds this heddle's runtime library by itself, and its line information holds
  /// absolute paths.
  std::string executable;
  std::string compiler;  ///< name and version: "clang 19.1.7"
  /// A hash of all that it was built from, the same in every cache. Empty if we did not build it.
  std::string digest{};

  /// Any other may have been linked against NVIDIA's runtime.
  bool is_from_clang() const { return compiler.starts_with("clang"); }
};

/// Whether the name ends in .cu, .c, .cc, .cpp or .cxx.
bool is_source_file(const std::string& path);

/// Compiles nothing if the cache holds the program. Throws std::runtime_error if a tool is missing, or
/// if a source is wrong, after the compiler's own diagnostics have gone to standard error.
CudaProgram compile_cuda(const CudaSources& sources, const model::CompilerConfig& config);

}  // namespace heddle::cli
