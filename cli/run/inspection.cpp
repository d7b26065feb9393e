#include "cli/run/inspection.h"

#include <fmt/core.h>

#include <cctype>
#include <stdexcept>
#include <vector>

#include "cli/closed_libraries.h"
#include "cli/elf_file.h"
#include "cli/resources.h"
#include "cli/terminal.h"
#include "runtime/binary/embedded_code.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

using runtime::FatBinary;

void check_libraries(const ElfFile& program, const std::string& path) {
  for (const std::string& library : program.needed_libraries()) {
    refuse_closed_library(library, path);
    if (library.starts_with("libcudart.so.") && !is_regular_file(library_directory() + '/' + library)) {
      throw std::runtime_error(
          fmt::format("{} needs {}; rebuild it with heddle cc, or with nvcc 12 or 13", path, library));
    }
  }
}

void check_runtime_is_shared(const ElfFile& program, const std::string& path) {
  if (program.section(".nvFatBinSegment").empty() || program.imports().contains("__cudaRegisterFatBinary"))
    return;
  throw std::runtime_error(fmt::format(
      "{} has NVIDIA's runtime linked statically; rebuild it with -cudart shared (for a makefile, "
      "export NVCC_APPEND_FLAGS=\"-cudart shared\")",
      path));
}

/// If only some units lack PTX, the runtime says so when one of them is used.
void check_has_ptx(const ElfFile& program) {
  if (!program.imports().contains("__cudaRegisterFunction")) return;
  const std::string code = program.section(".nv_fatbin") + program.section("__nv_relfatbin");
  std::optional<FatBinary> last;
  for (size_t at = 0; at < code.size(); at = code.find_first_not_of('\0', at + last->bytes())) {
    const std::string_view rest = std::string_view(code).substr(at);
    if (!FatBinary::begins(rest) || last.emplace(rest).has_ptx()) return;
  }
  if (last) throw runtime::NoPtx(*last);
}

/// As in cudaMalloc, but not in cuda_helper.
bool is_call_of(std::string_view prefix, std::string_view name) {
  return name.starts_with(prefix) && name.size() > prefix.size() &&
         std::isupper(static_cast<unsigned char>(name[prefix.size()])) != 0;
}

void warn(const std::string& path, const char* kind, const std::string& list) {
  if (list.empty()) return;
  print_aside(fmt::format("heddle: {} will stop if it reaches {}: {}\n", path, kind, list));
}

void name_missing_calls(const ElfFile& program, const std::string& path) {
  const std::optional<ElfFile> runtime = ElfFile::open(runtime_library());
  const ElfFile::Names served = runtime ? runtime->exports() : ElfFile::Names{};
  std::string missing, driver;
  const auto add = [](std::string& list, const std::string& name) {
    list += (list.empty() ? "" : ", ") + name;
  };
  for (const std::string& name : program.imports()) {
    if (is_call_of("cu", name)) add(driver, name);
    if ((is_call_of("cuda", name) || is_call_of("__cuda", name)) && !served.contains(name))
      add(missing, name);
  }
  warn(path, "a call that heddle lacks", missing);
  warn(path, "the driver API, which heddle does not serve", driver);
}

}  // namespace

void inspect_executable(const std::string& path) {
  const std::optional<ElfFile> program = ElfFile::open(path);
  if (!program) return;
  check_libraries(*program, path);
  check_runtime_is_shared(*program, path);
  try {
    check_has_ptx(*program);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot run {}: {}", path, error.what()));
  }
  name_missing_calls(*program, path);
}

}  // namespace heddle::cli
