// The largest PTX that the parser accepts. Each limit is far above what compilers produce.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::ptx::ir {

inline constexpr size_t kMaxTextBytes = size_t{64} << 20;
inline constexpr size_t kMaxWordBytes = size_t{1} << 16;     ///< a name or a mnemonic
inline constexpr unsigned kMaxNesting = 64;                  ///< scopes, brackets and array dimensions
inline constexpr size_t kMaxOperands = 4096;                 ///< in one list
inline constexpr size_t kMaxInstructions = size_t{1} << 22;  ///< in a module
inline constexpr size_t kMaxDeclarations = size_t{1} << 20;  ///< in a module
inline constexpr size_t kMaxAttributeBytes = 256;
inline constexpr uint64_t kMaxVariableBytes = uint64_t{1} << 36;
inline constexpr uint64_t kMaxInitialBytes = uint64_t{1} << 28;  ///< all initialisers of a module
inline constexpr uint32_t kMaxAlignment = uint32_t{1} << 20;

}  // namespace heddle::ptx::ir
