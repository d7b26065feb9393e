#include "model/system/config_loader.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "model/system/config_rules.h"
#include "model/system/config_schema.h"
#include "model/system/wording.h"

namespace heddle::model {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& place, const std::string& problem) {
  throw std::runtime_error(place + ": " + problem);
}

std::string place_of(const toml::source_region& source) {
  return fmt::format("{}:{}", *source.path, source.begin.line);
}

toml::table parse(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxConfigBytes + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) refuse(path, fmt::format("cannot read it: {}", std::strerror(errno)));
  text.resize(file.gcount());
  if (text.size() > kMaxConfigBytes)
    refuse(path, fmt::format("a config may have at most {} bytes", kMaxConfigBytes));
  if (static_cast<size_t>(std::ranges::count(text, '.')) > kMaxConfigDots) {
    refuse(path,
           fmt::format("a config may have at most {} dots, which limits how deep it nests", kMaxConfigDots));
  }
  try {
    return toml::parse(text, path.string());
  } catch (const toml::parse_error& error) {
    refuse(
        fmt::format("{}:{}", path.string(), error.source().begin.line),
        fmt::format("not valid TOML, which is UTF-8 with words in double quotes ({})", error.description()));
  }
}

/// The value as `-s` would spell it; empty for an array, a table or a date.
std::optional<std::string> spell(const toml::node& node) {
  if (const auto* const text = node.as_string()) return text->get();
  if (const auto* const flag = node.as_boolean()) return fmt::format("{}", flag->get());
  if (const auto* const integer = node.as_integer()) return fmt::format("{}", integer->get());
  if (const auto* const real = node.as_floating_point()) return fmt::format("{:#}", real->get());
  return std::nullopt;
}

std::string_view unquote(std::string_view text) {
  const bool quoted = text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

class Loader {
 public:
  explicit Loader(fs::path machine_directory) : machine_directory_(std::move(machine_directory)) {}

  /// A file's name counts from `folder`. `place` is where the machine was named.
  void apply_machine(const std::string& machine, const fs::path& folder, const std::string& place) {
    const fs::path path = locate(machine, folder, place);
    if (std::ranges::any_of(chain_, [&](const fs::path& user) { return fs::equivalent(user, path); })) {
      refuse(place, fmt::format("{} is its own base", path.string()));
    }
    if (chain_.size() == kMaxConfigFiles) {
      refuse(place, fmt::format("a chain of bases may have at most {} files", kMaxConfigFiles));
    }
    chain_.push_back(path);

    toml::table table = parse(path);
    if (table.empty()) refuse(path, "the file sets nothing");
    if (const toml::node* const base = table.get("base")) {
      const std::string base_place = place_of(base->source());
      if (!base->is_string()) refuse(base_place, "base must be a machine's name or a file, in quotes");
      apply_machine(base->as_string()->get(), path.parent_path(), base_place);
      table.erase("base");
    }
    file_begin_ = assignments_.size();
    apply_table(table, "");
  }

  void apply_override(std::string_view text) {
    const std::string place = fmt::format("-s {}", text);
    const size_t equals = text.find('=');
    if (equals == std::string_view::npos) refuse(place, "expected KEY=VALUE");
    const std::string value(unquote(trim(text.substr(equals + 1))));
    assign(key_named(trim(text.substr(0, equals)), place), value, place);
  }

  Config finish() const {
    const std::optional<BrokenRule> broken = find_broken_rule(schema_.config());
    if (!broken) return schema_.config();
    // The defaults keep every rule, so the last assignment to one of its keys is the likeliest mistake.
    const auto last =
        std::ranges::find_first_of(assignments_.rbegin(), assignments_.rend(), broken->keys.begin(),
                                   broken->keys.end(), {}, &Assignment::key);
    refuse(last->place, broken->message);
  }

 private:
  struct Assignment {
    std::string key;
    std::string place;
  };

  fs::path locate(const std::string& machine, const fs::path& folder, const std::string& place) const {
    const std::vector<std::string> names = file_stems(machine_directory_, ".toml");
    if (const std::string name = lower_case(machine); std::ranges::count(names, name) > 0) {
      return machine_directory_ / (name + ".toml");
    }
    std::error_code unreachable;
    if (machine.empty() || !fs::exists(folder / machine, unreachable)) {
      refuse(place, fmt::format("'{}' is neither a file nor a bundled machine ({})", machine, one_of(names)));
    }
    return folder / machine;
  }

  void apply_table(const toml::table& table, const std::string& prefix) {
    for (const auto& [part, node] : table) {
      const std::string name = prefix + std::string(part.str());
      const std::string place = place_of(node.source());
      if (node.is_table() && is_section(name)) {
        apply_table(*node.as_table(), name + '.');
        continue;
      }
      const ConfigKey& key = key_named(schema_.find(name) != nullptr ? name : first_key(name, node), place);
      refuse_repeat(key, place);
      assign(key, spell(node), place);
    }
  }

  bool is_section(const std::string& name) const {
    return std::ranges::any_of(schema_.keys(),
                               [&](const ConfigKey& key) { return key.name.starts_with(name + '.'); });
  }

  /// A misspelt section is reported through a key inside it, for which the nearest valid one makes sense.
  static std::string first_key(const std::string& name, const toml::node& node) {
    const toml::table* const table = node.as_table();
    return table == nullptr || table->empty() ? name : name + '.' + std::string(table->cbegin()->first.str());
  }

  /// TOML itself sees no clash between "a.b" in quotes and b in the table a.
  void refuse_repeat(const ConfigKey& key, const std::string& place) const {
    for (const Assignment& earlier : std::span(assignments_).subspan(file_begin_)) {
      if (earlier.key == key.name)
        refuse(place, fmt::format("{} is also set at {}", key.name, earlier.place));
    }
  }

  const ConfigKey& key_named(std::string_view name, const std::string& place) const {
    if (const ConfigKey* const key = schema_.find(name)) return *key;
    if (name.ends_with(".base")) refuse(place, "base must stand before the first [section]");
    std::vector<std::string> names;
    for (const ConfigKey& key : schema_.keys()) names.push_back(key.name);
    const ConfigKey& meant = *schema_.find(nearest(name, names));
    refuse(place, fmt::format("unknown key '{}'; the nearest is {} ({})", name, meant.name, meant.allowed()));
  }

  void assign(const ConfigKey& key, const std::optional<std::string>& value, const std::string& place) {
    if (!value || !key.set(*value)) {
      refuse(place, fmt::format("{} must be {}, not {}", key.name, key.allowed(),
                                value ? "'" + *value + "'" : "an array, a table or a date"));
    }
    assignments_.push_back({.key = key.name, .place = place});
  }

  fs::path machine_directory_;
  ConfigSchema schema_;
  std::vector<fs::path> chain_;
  std::vector<Assignment> assignments_;
  size_t file_begin_ = 0;  ///< the current file's first assignment
};

}  // namespace

Config load_config(const ConfigRequest& request, const std::string& machine_directory) {
  Loader loader(machine_directory);
  loader.apply_machine(request.machine, "", "-c");
  for (const std::string& text : request.overrides) loader.apply_override(text);
  return loader.finish();
}

std::vector<std::string> file_stems(const std::string& folder, const std::string& extension) {
  std::vector<std::string> names;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == extension) names.push_back(file.stem());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace heddle::model
