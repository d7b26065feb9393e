#include "cli/cc/call.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "cli/cc/flags.h"
#include "model/system/wording.h"

namespace heddle::cli::cc {
namespace {

struct Match {
  const Flag* flag = nullptr;
  std::optional<std::string> value{};  ///< if it is in the flag's own word
};

Match match_by_name(std::span<const Flag> flags, std::string_view word) {
  const size_t dashes = word.starts_with("--") ? 2 : 1;
  const size_t equals = std::min(word.find('='), word.size());
  const std::string_view name = word.substr(dashes, equals - dashes);
  for (const Flag& flag : flags) {
    if (name != flag.name && name != flag.short_name) continue;
    return equals < word.size() ? Match{&flag, std::string(word.substr(equals + 1))} : Match{&flag};
  }
  return {};
}

Match match(const std::string& word) {
  const auto tables = {build_flags(), device_flags(), idle_flags()};
  for (const std::span<const Flag> flags : tables) {
    if (Match found = match_by_name(flags, word); found.flag != nullptr) return found;
  }
  // These may touch their value, as in -Iinclude.
  for (const std::string_view name : {"-isystem", "-I", "-D", "-U", "-L", "-l", "-O", "-o", "-t"}) {
    if (!word.starts_with(name)) continue;
    for (const std::span<const Flag> flags : tables) {
      if (const Flag* flag = match_by_name(flags, name).flag) return {flag, word.substr(name.size())};
    }
  }
  return {};
}

/// Splits at commas, but for those after a backslash or within quotes or brackets.
Words split_list(std::string_view text) {
  Words items(1);
  bool quoted = false;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    quoted ^= letter == '"';
    if (!quoted) depth += (letter == '(' || letter == '[') - (letter == ')' || letter == ']');
    if (text.substr(i, 2) == "\\,") {
      items.back() += text[++i];
    } else if (letter == ',' && !quoted && depth <= 0) {
      items.emplace_back();
    } else {
      items.back() += letter;
    }
  }
  std::erase(items, "");
  return items;
}

void apply(Call& call, const std::string& word, const Match& found) {
  try {
    const Takes takes = found.flag->takes;
    if (takes == Takes::kNothing && found.value) throw std::runtime_error("takes no value");
    if (takes != Takes::kNothing && !found.value) throw std::runtime_error("needs a value");
    const std::string value = found.value.value_or("");
    for (const std::string& item : takes == Takes::kList ? split_list(value) : Words{value})
      found.flag->effect(call, item);
  } catch (const std::runtime_error& error) {
    // An options file's error has passed here for each file around it.
    if (std::string_view(error.what()).starts_with(word + ' ')) throw;
    throw std::runtime_error(word + ' ' + error.what());
  }
}

/// Of several targets, the one that a GPU of the default target would run, or else the oldest.
unsigned choose_architecture(const std::set<unsigned>& architectures) {
  const auto newer = architectures.upper_bound(kDefaultArchitecture);
  return newer == architectures.begin() ? *newer : *std::prev(newer);
}

/// Settles what depends on several flags.
void finish(Call& call) {
  if (!call.architectures.empty()) call.options.architecture = choose_architecture(call.architectures);
  if (call.debugs_device && !call.optimizes_device) call.options.device_flags.emplace_back("-O0");
}

Words flags_in(const char* variable) { return split_flags(environment_variable(variable), variable); }

}  // namespace

size_t choose(const std::string& value, const Words& choices) {
  const auto found = std::ranges::find(choices, value);
  if (found == choices.end())
    throw std::runtime_error("takes " + model::one_of(choices) + ", not '" + value + "'");
  return found - choices.begin();
}

void apply_words(Call& call, const Words& words) {
  call.forwards_unknown |= std::ranges::any_of(words, [](const std::string& word) {
    return starts_with_any(word, {"-forward-unknown-", "--forward-unknown-"});
  });
  for (auto next = words.begin(); next != words.end();) {
    const std::string& word = *next++;
    if (!word.starts_with('-')) {
      call.inputs.push_back(word);
    } else if (Match found = match(word); found.flag != nullptr) {
      if (found.flag->takes != Takes::kNothing && !found.value && next != words.end()) found.value = *next++;
      apply(call, word, found);
    } else if (call.forwards_unknown) {
      call.host_compiler_flags.push_back(word);
    } else {
      throw std::runtime_error("nvcc has no flag " + word +
                               "; one for the host compiler goes after -Xcompiler");
    }
  }
}

Call parse_call(const Words& words) {
  Words all = flags_in("NVCC_PREPEND_FLAGS");
  append(all, words);
  append(all, flags_in("NVCC_APPEND_FLAGS"));
  Call call;
  apply_words(call, all);
  finish(call);
  return call;
}

Words take_device_flags(Words& words, CompileOptions& options) {
  Call call;
  call.options = std::move(options);
  std::erase_if(words, [&](const std::string& word) {
    const Match found = word.starts_with('-') ? match_by_name(device_flags(), word) : Match{};
    if (found.flag != nullptr) apply(call, word, found);
    return found.flag != nullptr;
  });
  finish(call);
  options = std::move(call.options);
  return std::move(call.notes);
}

}  // namespace heddle::cli::cc
