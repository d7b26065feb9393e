#include "runtime/opencl/compile/options.h"

#include <algorithm>
#include <stdexcept>

namespace heddle::opencl {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, word) > 0;
}

/// These allow the compiler something, and ask for nothing.
bool is_permission(std::string_view word) {
  return is_one_of(word, {"-cl-denorms-are-zero", "-cl-no-signed-zeros", "-cl-no-signed-zeroes",
                          "-cl-unsafe-math-optimizations", "-cl-finite-math-only", "-cl-fast-relaxed-math",
                          "-cl-no-subgroup-ifp"});
}

Words split(std::string_view text) {
  try {
    return split_flags(text, "the options");
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument(error.what());
  }
}

[[noreturn]] void refuse(const std::string& word) {
  throw std::invalid_argument("'" + word + "' is not an option of OpenCL");
}

}  // namespace

CompilerOptions::CompilerOptions(std::string_view text) {
  const Words words = split(text);
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (is_one_of(word, {"-D", "-U", "-I"})) {
      if (++i == words.size()) throw std::invalid_argument("'" + word + "' needs a value");
      append(clang_flags, {word, words[i]});
    } else if (starts_with_any(word, {"-D", "-U", "-I"}) ||
               is_one_of(word, {"-w", "-Werror", "-cl-std=CL1.0", "-cl-std=CL1.1", "-cl-std=CL1.2",
                                "-cl-std=CL2.0", "-cl-std=CL3.0", "-cl-single-precision-constant",
                                "-cl-fp32-correctly-rounded-divide-sqrt", "-cl-mad-enable",
                                "-cl-no-signed-zeros", "-cl-unsafe-math-optimizations",
                                "-cl-finite-math-only", "-cl-fast-relaxed-math"})) {
      clang_flags.push_back(word);
    } else if (word == "-cl-denorms-are-zero") {  // clang ignores it for this target
      append(clang_flags, {"-Xclang", "-fdenormal-fp-math-f32=preserve-sign"});
    } else if (word == "-cl-opt-disable") {
      optimizes = false;
    } else if (word == "-cl-kernel-arg-info") {
      tells_arguments = true;
    } else if (!is_permission(word) &&
               !is_one_of(word, {"-g", "-cl-strict-aliasing", "-cl-uniform-work-group-size"})) {
      refuse(word);
    }
  }
}

LinkerOptions::LinkerOptions(std::string_view text) {
  const Words words = split(text);
  makes_library = std::ranges::count(words, "-create-library") > 0;
  for (const std::string& word : words) {
    if (word == "-enable-link-options" && !makes_library)
      throw std::invalid_argument("-enable-link-options needs -create-library");
    if (!is_permission(word) && !is_one_of(word, {"-create-library", "-enable-link-options"})) refuse(word);
  }
}

}  // namespace heddle::opencl
