#include "runtime/opencl/compile/char_pairs.h"

#include <fmt/format.h>

#include <optional>

#include "runtime/opencl/compile/llvm_text.h"

namespace heddle::opencl {
namespace {

constexpr std::string_view kPair = "<2 x i8>";
constexpr size_t kNowhere = std::string_view::npos;

/// How much deeper in brackets a character leads.
int nesting(char letter) {
  if (std::string_view("(<[{").find(letter) != kNowhere) return 1;
  return std::string_view(")>]}").find(letter) != kNowhere ? -1 : 0;
}

/// Where the last word starts. Brackets hold a word together.
size_t last_word(std::string_view text) {
  size_t start = text.size();
  for (int depth = 0; start > 0 && (depth != 0 || text[start - 1] != ' '); --start)
    depth += nesting(text[start - 1]);
  return start;
}

/// A definition, a declaration or a call: `head result name(arguments)tail`.
struct Use {
  static std::optional<Use> of(std::string_view line) {
    const bool is_call = line.starts_with("  ") && line.find(" call ") != kNowhere;
    if (!is_call && !line.starts_with("define ") && !line.starts_with("declare ")) return std::nullopt;
    const std::string_view name = first_symbol(line);
    if (name.empty() || name.starts_with("@llvm.")) return std::nullopt;
    const size_t name_at = name.data() - line.data(), result_at = last_word(line.substr(0, name_at - 1));
    size_t at = name_at + name.size();
    if (!line.substr(at).starts_with('(')) return std::nullopt;

    Use use{std::string(line.substr(0, result_at)),
            std::string(line.substr(result_at, name_at - 1 - result_at)), std::string(name)};
    for (int depth = 0; depth >= 0;) {
      const size_t start = ++at;
      for (;; ++at) {
        depth += nesting(line.at(at));
        if (depth < 0 || (depth == 0 && line[at] == ',')) break;
      }
      use.arguments.emplace_back(line.substr(start, at - start));
      if (depth == 0) ++at;  // the space after the comma
    }
    use.tail = line.substr(at + 1);
    return use;
  }

  std::string text() const {
    return fmt::format("{}{} {}({}){}", head, result, name, fmt::join(arguments, ", "), tail);
  }

  std::string head, result, name;
  Lines arguments{};
  std::string tail{};
};

/// Structs are passed by address, but returned as values, so only a result can hold pairs among other things.
class Rewriter {
 public:
  explicit Rewriter(const Lines& lines) : types_(lines) {}

  void add(std::string line) {
    if (!renamed_.empty()) line = with_new_names(line);
    if (std::optional<Use> use = Use::of(line)) return add_use(std::move(*use));
    if (line.starts_with("  ret ") && !passed_result_.empty()) return add_return(line);
    if (line == "}") {
      output_.insert(output_.begin() + static_cast<ptrdiff_t>(entry_), slots_.begin(), slots_.end());
      slots_.clear();
      renamed_.clear();
    }
    output_.push_back(std::move(line));
  }

  const Lines& output() const { return output_; }

 private:
  /// Empty if the type holds no pair.
  std::string passed_type(std::string_view type) const {
    std::string passed = types_.spelled_out(type);
    if (passed.find(kPair) == kNowhere) return "";
    for (size_t at = passed.find(kPair); at != kNowhere; at = passed.find(kPair, at))
      passed.replace(at, kPair.size(), "i16");
    return passed;
  }

  std::string with_new_names(std::string_view line) const {
    return rewritten(line, [&](std::string_view token, std::string& result) {
      const auto found = renamed_.find(token);
      result += found != renamed_.end() ? found->second : token;
    });
  }

  std::string new_name() { return fmt::format("%pair.{}", names_++); }

  /// Through memory, since bitcast takes no struct. The back end makes registers of it.
  void reinterpret(std::string_view from, std::string_view value, std::string_view to,
                   std::string_view name) {
    const std::string slot = new_name();
    slots_.push_back(fmt::format("  {} = alloca {}", slot, from));
    output_.push_back(fmt::format("  store {} {}, ptr {}", from, value, slot));
    output_.push_back(fmt::format("  {} = load {}, ptr {}", name, to, slot));
  }

  void add_use(Use use) {
    const std::string result = use.result, passed = passed_type(result);
    if (!passed.empty()) {
      if (const size_t range = use.head.find(" range("); range != kNowhere)  // it names the old type
        use.head.erase(range, use.head.find(')', range) + 1 - range);
      use.result = passed;
    }
    if (use.head.starts_with("  ")) return add_call(std::move(use), passed.empty() ? "" : result);

    // A parameter keeps its number, since LLVM wants those in order.
    for (std::string& parameter : use.arguments) {
      if (!parameter.starts_with(kPair)) continue;
      const std::string name = parameter.substr(last_word(parameter));
      parameter = "i16";
      if (!name.starts_with('%')) continue;
      parameter.append(" ").append(name);
      renamed_[name] = new_name();
    }
    output_.push_back(use.text());
    entry_ = output_.size();
    result_ = result;
    passed_result_ = passed;
    for (const auto& [number, name] : renamed_) reinterpret("i16", number, kPair, name);
  }

  /// `wanted` is the type to turn the result back into, if any.
  void add_call(Use call, const std::string& wanted) {
    for (std::string& argument : call.arguments) {
      if (!argument.starts_with(kPair)) continue;
      const std::string name = new_name();
      reinterpret(kPair, argument.substr(last_word(argument)), "i16", name);
      argument = fmt::format("i16 {}", name);
    }
    if (wanted.empty()) return output_.push_back(call.text());
    const std::string target = call.head.substr(2, call.head.find(" = ") - 2), raw = new_name();
    call.head.replace(2, target.size(), raw);
    output_.push_back(call.text());
    reinterpret(call.result, raw, wanted, target);
  }

  void add_return(const std::string& line) {
    const size_t start = std::string_view("  ret ").size() + result_.size() + 1;
    const size_t end = std::min(line.find(", !", start), line.size());
    const std::string name = new_name();
    reinterpret(result_, line.substr(start, end - start), passed_result_, name);
    output_.push_back(fmt::format("  ret {} {}{}", passed_result_, name, line.substr(end)));
  }

  const NamedTypes types_;
  Lines output_;
  size_t names_ = 0;

  // Of the current function.
  size_t entry_ = 0;  ///< its first instruction in the output
  Lines slots_;       ///< these go there
  std::map<std::string, std::string, std::less<>> renamed_;
  std::string result_;
  std::string passed_result_;
};

}  // namespace

std::string with_char_pairs_as_shorts(std::string_view llvm) {
  if (llvm.find(kPair) == kNowhere) return std::string(llvm);
  Lines lines = lines_of(llvm);
  Rewriter rewriter(lines);
  for (std::string& line : lines) rewriter.add(std::move(line));
  return text_of(rewriter.output());
}

}  // namespace heddle::opencl
