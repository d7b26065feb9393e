// Runs a built program on the model: the heart of `heddle run`, and of a sweep's point.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/compile/cuda_compiler.h"
#include "cli/run/output_folder.h"
#include "model/inspect/trace.h"

namespace heddle::cli {

struct RunRequest {
  CudaSources target{};  ///< its files may also be one executable, or one workload's name
  std::vector<std::string> arguments{};
  bool functional = false;
  uint64_t max_cycles = UINT64_MAX;
  model::TraceWindow trace{};
  std::vector<std::string> verilated_blocks{};  ///< see rtl::Setup, as for the next
  bool records_stimulus = false;
  bool output_aside = false;  ///< the program's standard output goes to standard error
};

/// The program gets our folder and standard streams. The caller quotes the sources, and commits the result.
Result simulate(const CudaProgram& program, const RunRequest& request, const model::Config& config,
                OutputFolder& output);

}  // namespace heddle::cli
