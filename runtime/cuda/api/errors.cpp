// Error codes: the last one, names and texts.
#include "runtime/cuda/context.h"

using namespace heddle::cuda;

namespace {

struct Description {
  cudaError_t code;
  const char* name;
  const char* text;
};

#define HEDDLE_DESCRIPTION(name, number, text) {name, #name, text},
constexpr Description kDescriptions[] = {HEDDLE_ERROR_CODES(HEDDLE_DESCRIPTION)};
#undef HEDDLE_DESCRIPTION

Description describe(cudaError_t code) {
  for (const Description& description : kDescriptions) {
    if (description.code == code) return description;
  }
  return {code, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

cudaError_t cudaPeekAtLastError() {
  const auto fault = heddle::runtime::DeviceLock().fault();
  return fault ? code_of(*fault) : last_error();
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  last_error() = cudaSuccess;
  return error;
}

const char* cudaGetErrorName(cudaError_t error) { return describe(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return describe(error).text; }
