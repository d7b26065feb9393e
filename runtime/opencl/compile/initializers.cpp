#include "runtime/opencl/compile/initializers.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/opencl/compile/llvm_text.h"

namespace heddle::opencl {
namespace {

/// `<3 x i8> <i8 1, i8 2, i8 3>` becomes `<4 x i8> <i8 1, i8 2, i8 3, i8 zeroinitializer>`.
std::string with_fourth_elements(std::string_view definition) {
  std::vector<size_t> starts;  // of the open angle brackets, in the result
  return rewritten(definition, [&](std::string_view token, std::string& result) {
    if (token == "<") starts.push_back(result.size());
    if (token == ">") {
      const size_t start = starts.back();
      starts.pop_back();
      if (result.compare(start, 5, "<3 x ") == 0) {
        result[start + 1] = '4';
      } else if (result[start + 1] != '{' && std::count(result.begin() + start, result.end(), ',') == 2) {
        result += fmt::format(", {} zeroinitializer",
                              result.substr(start + 1, result.find(' ', start) - start - 1));
      }
    }
    result += token;
  });
}

/// Of a variable whose type is an array of bytes, and whose value is a string.
std::string with_trailing_zeros(std::string definition) {
  constexpr size_t kZeros = 16;
  const size_t count = definition.find('[') + 1, digits = definition.find(' ', count) - count;
  definition.replace(count, digits, std::to_string(std::stoul(definition.substr(count, digits)) + kZeros));
  const size_t end = definition.rfind('"');
  for (size_t i = 0; i < kZeros; ++i) definition.insert(end, "\\00");
  return definition;
}

}  // namespace

std::string with_padded_initializers(std::string_view llvm) {
  Lines lines = lines_of(llvm);
  const NamedTypes types(lines);
  for (std::string& line : lines) {
    if (!line.starts_with('@')) continue;
    if (line.starts_with("@PIBITS_TBL = ") && line.find(" x i8] c\"") != std::string::npos)
      line = with_trailing_zeros(line);
    if (const std::string plain = types.spelled_out(line); plain.find("<3 x ") != std::string::npos)
      line = with_fourth_elements(plain);
  }
  return text_of(lines);
}

}  // namespace heddle::opencl
