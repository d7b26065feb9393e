// What compiling and linking make, and its form as a program binary. It suits every machine.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::opencl {

struct Parameter {
  /// Numbered as in clang's metadata.
  enum class Space : uint8_t { kPrivate, kGlobal, kConstant, kLocal };

  std::string name;
  std::string type;
  std::string qualifiers;  ///< "restrict const"
  std::string access;      ///< of an image: "read_only"; otherwise "none"
  Space space = Space::kPrivate;
  uint32_t bytes = 0;
};

struct Signature {
  std::string name;
  std::vector<Parameter> parameters;
  std::vector<size_t> required_size;  ///< empty, or three numbers
  std::string attributes;
  bool tells_arguments = false;   ///< it was compiled with -cl-kernel-arg-info
  uint32_t local_alignment = 16;  ///< what its pointers to local memory need
};

struct Binary {
  enum class Type : uint8_t { kObject, kLibrary, kExecutable };

  Type type = Type::kObject;
  std::vector<std::string> units;  ///< PTX; an executable has one
  std::vector<Signature> kernels;
  std::string compiler;  ///< "clang 19.1.7"
  std::string log;

  std::string serialize() const;
  /// Empty unless this version of heddle wrote it, and it is whole.
  static std::optional<Binary> parse(std::string_view bytes);
};

}  // namespace heddle::opencl
