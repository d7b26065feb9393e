#include "runtime/opencl/compile/llvm_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "model/system/wording.h"

namespace heddle::opencl {
namespace {

/// Of the string or name that the text starts with; otherwise 1. LLVM writes a quote within quotes as \22.
size_t token_length(std::string_view text) {
  const size_t start = text[0] == '%' || text[0] == '@' ? 1 : 0;
  if (text.substr(start).starts_with('"')) return std::min(text.find('"', start + 1), text.size() - 1) + 1;
  if (start == 0) return 1;
  const auto is_in_name = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("-$._").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  return std::find_if_not(text.begin() + 1, text.end(), is_in_name) - text.begin();
}

}  // namespace

Lines lines_of(std::string_view llvm) { return model::split(llvm, '\n'); }

std::string text_of(const Lines& lines) { return fmt::format("{}\n", fmt::join(lines, "\n")); }

std::string rewritten(std::string_view text,
                      const std::function<void(std::string_view, std::string&)>& change) {
  std::string result;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, token_length(text));
    if (token[0] == '"' || token[0] == '@') {
      result += token;
    } else {
      change(token, result);
    }
    text.remove_prefix(token.size());
  }
  return result;
}

std::string_view first_symbol(std::string_view line) {
  while (!line.empty() && line[0] != '@') line.remove_prefix(token_length(line));
  return line.empty() ? line : line.substr(0, token_length(line));
}

NamedTypes::NamedTypes(const Lines& lines) {
  constexpr std::string_view kMark = " = type ";
  for (const std::string& line : lines) {
    const size_t mark = line.starts_with('%') ? line.find(kMark) : std::string::npos;
    if (mark != std::string::npos && !line.ends_with("opaque"))
      bodies_[line.substr(0, mark)] = line.substr(mark + kMark.size());
  }
}

std::string NamedTypes::spelled_out(std::string_view text) const {
  return rewritten(text, [&](std::string_view token, std::string& result) {
    const auto body = token[0] == '%' ? bodies_.find(token) : bodies_.end();
    result += body != bodies_.end() ? spelled_out(body->second) : token;
  });
}

}  // namespace heddle::opencl
