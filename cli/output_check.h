// What every command does before it writes to the folder that -o names.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace heddle::cli {

using EntryTest = std::function<bool(const std::filesystem::directory_entry&)>;

/// The name of something in the folder that is neither ours nor a draft. The folder need not exist.
/// Throws std::runtime_error if it cannot be used.
std::optional<std::string> foreign_entry(const std::string& folder, const EntryTest& is_ours);

/// Throws std::runtime_error if there is one. `whole` is what the folder is for: "a result".
void refuse_foreign_entries(const std::string& folder, const EntryTest& is_ours, const std::string& whole);

void create_output_folder(const std::string& folder);

}  // namespace heddle::cli
