#include "cli/sweep/inputs.h"

#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <stdexcept>

#include "cli/report/text.h"
#include "cli/sweep/snapshot.h"
#include "cli/sweep/sweep_folder.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

bool is_file_or_folder(const fs::path& path) {
  std::error_code unreachable;
  return is_regular_file(path) || fs::is_directory(path, unreachable);
}

/// A relative path without "." and "..", so that it stays in the working folder.
fs::path name_inside(const fs::path& path) {
  fs::path name;
  for (const fs::path& part : path.lexically_normal()) {
    if (!part.empty() && part != "." && part != "..") name /= part;
  }
  return name;
}

class InputFinder {
 public:
  explicit InputFinder(const std::string& folder) : folder_(folder) {}

  void add_listed(const fs::path& path) {
    if (!is_file_or_folder(folder_ / path))
      throw std::runtime_error(fmt::format("the input {} is no file or folder", (folder_ / path).string()));
    add(folder_ / path, path.is_absolute() ? path : name_inside(path));
  }

  void add_argument(const std::string& word) {
    const size_t value = is_path(word) ? 0 : word.find('=') + 1;
    const std::string path = word.substr(value);
    if (is_input(path)) {
      add_listed(path);
    } else if (is_output(path)) {
      add_alone((folder_ / path).parent_path(), name_inside(path).parent_path());
    }
    const bool leaves_folder =
        is_path(path) && !path.starts_with('/') && path.find("../") != std::string::npos;
    arguments_.push_back(leaves_folder ? word.substr(0, value) + name_inside(path).string() +
                                             (path.ends_with('/') ? "/" : "")
                                       : word);
  }

  Inputs finish() && {
    Inputs inputs{.arguments = std::move(arguments_), .copied = {}, .shared = {}, .standard_input = {}};
    for (const auto& [name, source] : sources_) {
      const Snapshot file = is_regular_file(source) ? take_snapshot(source) : Snapshot{};
      if (name.starts_with('/')) {
        if (!file.source.empty()) inputs.shared.push_back(file);
      } else if (!name.empty()) {
        inputs.copied.push_back({.name = name, .file = file});
      }
    }
    return inputs;
  }

 private:
  /// An argument such as "." or "/tmp" more likely says where to write.
  bool is_input(const fs::path& path) const {
    if (path.is_absolute()) return is_regular_file(path);
    return !name_inside(path).empty() && is_file_or_folder(folder_ / path);
  }

  /// A new file in a folder that exists. The program cannot create it unless it gets such a folder.
  bool is_output(const fs::path& path) const {
    if (path.is_absolute() || !path.has_parent_path() || name_inside(path).empty()) return false;
    const fs::path parent = folder_ / path.parent_path();
    std::error_code unreachable;
    return fs::is_directory(parent, unreachable) && !SweepFolder::is_at(parent);
  }

  bool is_path(const fs::path& path) const { return is_input(path) || is_output(path); }

  void add(const fs::path& source, const fs::path& name) {
    if (SweepFolder::is_at(source)) return;
    add_alone(source, name);
    if (is_regular_file(source)) return;
    for (const fs::path& inner : fs::directory_iterator(source)) {
      if (is_file_or_folder(inner)) add(inner, name / inner.filename());
    }
  }

  /// A folder comes without its content.
  void add_alone(const fs::path& source, const fs::path& name) {
    const auto [entry, is_new] = sources_.emplace(name, source);
    if (!is_new && !(fs::is_directory(source) && fs::is_directory(entry->second)) &&
        !fs::equivalent(source, entry->second)) {
      throw std::runtime_error(fmt::format("the inputs {} and {} would both be {} in the working folder",
                                           entry->second.string(), source.string(), name.string()));
    }
    if (sources_.size() > kMaxInputFiles) {
      throw std::runtime_error(
          fmt::format("with {}, the workload is over the limit of {} input files and folders",
                      source.string(), grouped(kMaxInputFiles)));
    }
  }

  fs::path folder_;
  Words arguments_;
  std::map<std::string, fs::path> sources_;  ///< by the name under which the program finds them
};

}  // namespace

Inputs find_inputs(const Workload& workload) {
  InputFinder finder(workload.folder);
  for (const std::string& path : workload.inputs) finder.add_listed(path);
  for (const std::string& word : workload.arguments) finder.add_argument(word);
  Inputs inputs = std::move(finder).finish();
  if (workload.standard_input.empty()) return inputs;

  const std::string path = fs::path(workload.folder) / workload.standard_input;
  if (!is_regular_file(path))
    throw std::runtime_error("stdin must be a regular file, and " + path + " is none");
  inputs.standard_input = take_snapshot(path);
  return inputs;
}

}  // namespace heddle::cli
