#pragma once

#include <CL/cl.h>

#include <stdexcept>
#include <string>

namespace heddle::opencl {

/// Ends a call with an error code.
class Refusal : public std::runtime_error {
 public:
  /// The message is for the user; it is empty for answers that programs probe for.
  explicit Refusal(cl_int code, const std::string& message = {}) : std::runtime_error(message), code_(code) {}
  cl_int code() const { return code_; }

 private:
  cl_int code_;
};

inline void require(bool condition, const char* otherwise, cl_int code = CL_INVALID_VALUE) {
  if (!condition) throw Refusal(code, otherwise);
}

}  // namespace heddle::opencl
