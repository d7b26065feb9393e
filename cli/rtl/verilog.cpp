#include "cli/rtl/verilog.h"

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

#include "cli/resources.h"
#include "model/system/config_loader.h"
#include "runtime/host/files.h"
#include "runtime/host/process.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMaxFileBytes = 16 << 20;

}  // namespace

std::string verilog_directory(const model::Config& config) {
  return config.rtl.directory.empty() ? rtl_directory() : config.rtl.directory;
}

std::string read_verilog(const std::string& directory, rtl::Block block) {
  std::string text;
  for (const std::string& folder : {std::string("common"), rtl::name_of(block)}) {
    const fs::path path = fs::path(directory) / folder;
    std::error_code unreachable;
    if (!fs::is_directory(path, unreachable)) {
      throw std::runtime_error(fmt::format("rtl.directory: {} has no folder {}; it should be a copy of {}",
                                           directory, folder, rtl_directory()));
    }
    for (const std::string ending : {".sv", ".v"}) {
      for (const std::string& stem : model::file_stems(path, ending)) {
        if (stem.starts_with('.')) continue;  // an editor's
        const std::string source = read_file(path / (stem + ending), kMaxFileBytes);
        text += fmt::format("`line 1 \"{}/{}{}\" 0\n{}\n", folder, stem, ending,
                            source.substr(source.starts_with("\xEF\xBB\xBF") ? 3 : 0));
      }
    }
  }
  return text;
}

}  // namespace heddle::cli
