#include "runtime/opencl/compile/signatures.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/system/wording.h"

namespace heddle::opencl {
namespace {

using Items = std::vector<std::string>;

/// From behind `start` up to the next of the `ends`; empty if there is no `start`.
std::string_view between(std::string_view text, std::string_view start, std::string_view ends) {
  const size_t at = text.find(start);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + start.size());
  return text.substr(0, text.find_first_of(ends));
}

/// LLVM writes a byte that is not plain ASCII as \\XX.
std::string unescaped(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_escape = text[i] == '\\' && i + 2 < text.size();
    plain +=
        is_escape ? static_cast<char>(std::stoi(std::string(text.substr(i + 1, 2)), nullptr, 16)) : text[i];
    if (is_escape) i += 2;
  }
  return plain;
}

/// Of `i32 1, !"int*"`: 1 and int*.
Items items_of(std::string_view tuple) {
  Items items;
  while (!tuple.empty()) {
    const bool is_text = tuple.starts_with("!\"");
    const size_t end = std::min(is_text ? tuple.find('"', 2) + 1 : tuple.find(','), tuple.size());
    const std::string_view item = tuple.substr(0, end);
    items.push_back(is_text ? unescaped(item.substr(2, end - 3))
                            : std::string(item.starts_with("i32 ") && !item.ends_with("undef") &&
                                                  !item.ends_with("poison")
                                              ? item.substr(4)
                                              : item));
    tuple.remove_prefix(std::min(end + 2, tuple.size()));
  }
  return items;
}

/// From LLVM's type, such as "<4 x i16> undef", and whether it is signed.
std::string hinted_type(const Items& hint) {
  static const std::map<std::string_view, std::string> integers{
      {"i8", "char"}, {"i16", "short"}, {"i32", "int"}, {"i64", "long"}};
  const std::string_view type = hint.at(0);
  const std::string_view element =
      type.starts_with('<') ? between(type, " x ", ">") : type.substr(0, type.find(' '));
  const auto integer = integers.find(element);
  return fmt::format(
      "{}{}",
      integer == integers.end() ? std::string(element) : (hint.at(1) == "0" ? "u" : "") + integer->second,
      between(type, "<", " "));
}

class Reader {
 public:
  explicit Reader(std::string_view llvm) : lines_(model::split(llvm, '\n')) {
    for (const std::string_view line : lines_) {
      const size_t start = line.find(" = !{");
      if (line.starts_with('!') && start != std::string_view::npos)
        tuples_[line.substr(1, start - 1)] = line.substr(start + 5, line.size() - start - 6);
    }
  }

  std::vector<Signature> kernels() const {
    std::vector<Signature> all;
    for (const std::string& line : lines_) {
      if (line.starts_with("define ") && line.find(" !kernel_arg_addr_space ") != std::string::npos)
        all.push_back(kernel(line));
    }
    return all;
  }

 private:
  Items attached(std::string_view definition, std::string_view kind) const {
    const auto tuple = tuples_.find(between(definition, fmt::format(" !{} !", kind), " "));
    return tuple != tuples_.end() ? items_of(tuple->second) : Items{};
  }

  Signature kernel(std::string_view definition) const {
    Signature signature;
    signature.name = between(definition, " @", "(");
    const Items names = attached(definition, "kernel_arg_name"),
                types = attached(definition, "kernel_arg_type"),
                qualifiers = attached(definition, "kernel_arg_type_qual"),
                access = attached(definition, "kernel_arg_access_qual"),
                spaces = attached(definition, "kernel_arg_addr_space");
    for (size_t i = 0; i < spaces.size(); ++i)
      signature.parameters.push_back({names.at(i), types.at(i), qualifiers.at(i), access.at(i),
                                      static_cast<Parameter::Space>(std::stoi(spaces[i]))});
    for (const std::string& parameter : model::split(definition, ',')) {
      const size_t pointer = parameter.find("addrspace(3)");
      if (pointer == std::string::npos) continue;
      const std::string alignment(between(std::string_view(parameter).substr(pointer), " align ", " "));
      if (!alignment.empty())
        signature.local_alignment = std::max<uint32_t>(signature.local_alignment, std::stoul(alignment));
    }

    Items attributes;
    for (const char* kind : {"reqd_work_group_size", "work_group_size_hint"}) {
      if (const Items size = attached(definition, kind); !size.empty())
        attributes.push_back(fmt::format("{}({})", kind, fmt::join(size, ",")));
    }
    if (const Items hint = attached(definition, "vec_type_hint"); !hint.empty())
      attributes.push_back(fmt::format("vec_type_hint({})", hinted_type(hint)));
    signature.attributes = fmt::format("{}", fmt::join(attributes, " "));
    for (const std::string& size : attached(definition, "reqd_work_group_size"))
      signature.required_size.push_back(std::stoul(size));
    return signature;
  }

  Items lines_;
  std::map<std::string_view, std::string_view> tuples_;  ///< by number
};

}  // namespace

std::vector<Signature> read_signatures(std::string_view llvm) { return Reader(llvm).kernels(); }

std::string read_compiler(std::string_view llvm) {
  return fmt::format("clang {}", between(llvm, "clang version ", " \""));
}

}  // namespace heddle::opencl
