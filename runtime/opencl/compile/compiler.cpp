#include "runtime/opencl/compile/compiler.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "runtime/host/cache.h"
#include "runtime/host/files.h"
#include "runtime/host/process.h"
#include "runtime/host/temporary_folder.h"
#include "runtime/host/toolchain.h"
#include "runtime/opencl/compile/char_pairs.h"
#include "runtime/opencl/compile/features.h"
#include "runtime/opencl/compile/initializers.h"
#include "runtime/opencl/compile/inline_functions.h"
#include "runtime/opencl/compile/signatures.h"
#include "runtime/opencl/compile/source_file.h"

namespace heddle::opencl {
namespace {

namespace fs = std::filesystem;

std::string built_ins() { return fs::path(own_binary()).replace_filename("opencl_built_ins.bc"); }

Words clang_for_ptx(const Toolchain& tools, const CompilerOptions& options) {
  return {tools.clang,
          "-target",
          "nvptx64-unknown-nvidiacl",
          "-march=sm_70",
          "--cuda-path=/nonexistent",
          "-Qunused-arguments",
          "-fno-crash-diagnostics",
          options.optimizes ? "-O2" : "-O0"};
}

/// Programs reinterpret memory through pointers of any type, as other drivers let them.
Words front_end(const Toolchain& tools, const CompilerOptions& options) {
  Words command = clang_for_ptx(tools, options);
  append(command, {"-xcl", "-cl-kernel-arg-info", "-gline-directives-only", "-fno-strict-aliasing",
                   "-fdiscard-value-names", "-U__CUDA_ARCH__", "-D__OPENCL_VERSION__=300",
                   "-Wno-error=incompatible-pointer-types", "-Xclang",
                   fmt::format("-cl-ext=-all,+cl_clang_storage_class_specifiers,+{},+{}",
                               fmt::join(kExtensions, ",+"), fmt::join(kFeatures, ",+"))});
  if (std::ranges::count(options.clang_flags, "-cl-std=CL3.0") > 0) {
    for (const char* feature : kFeatures)
      command.push_back(fmt::format("-D{}=1", feature));  // clang knows only some
  }
  for (const std::string& library : {built_ins(), tools.libclc})
    append(command, {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", library});
  append(command, options.clang_flags);
  command.emplace_back("-I.");
  return command;
}

/// Returns what it says.
std::string run(Words command, const Words& more) {
  append(command, more);
  Captured tool = run_captured({command});
  if (tool.exit.code != 0) throw std::runtime_error(tool.output);
  return std::move(tool.output);
}

std::string store_headers(const Headers& headers) {
  std::string all;
  for (const auto& [name, text] : headers) {
    const fs::path path = fs::path(name).lexically_normal();
    if (!path.has_filename() || path.is_absolute() || *path.begin() == "..")
      throw std::runtime_error("the header's name '" + name + "' must be a relative path that leads down");
    all += fmt::format("{}\n{}\n", hash_of(name), hash_of(text));
  }
  std::string folder = cache_folder("opencl/" + hash_of(all));
  for (const auto& [name, text] : headers) store_file(folder, name, text);
  return folder;
}

/// All that decides the result. The source's path has the hash of its text.
std::string identity(const Words& command, const Toolchain& tools, const std::string& source) {
  std::string all = fmt::format("{}\n", fmt::join(command, "\n"));
  for (const std::string& tool : {tools.clang, tools.libclc, built_ins(), own_binary()})
    all += stamp_of(tool);
  if (source.find("include") != std::string::npos) all += fs::current_path().string() + run(command, {"-E"});
  return all;
}

Binary translate(const Words& front, const Words& back, const std::string& folder) {
  const std::string llvm_file = folder + "/program.ll", ptx_file = folder + "/program.ptx";
  Binary object;
  object.log = run(front, {"-S", "-emit-llvm", "-o", llvm_file});
  std::string llvm = read_file(llvm_file, UINT64_MAX);
  if (lacks_functions(llvm)) {
    run(front, {"-fgnu89-inline", "-w", "-S", "-emit-llvm", "-o", llvm_file});
    llvm = with_inline_functions(llvm, read_file(llvm_file, UINT64_MAX));
  }
  write_file(llvm_file, with_char_pairs_as_shorts(with_padded_initializers(llvm)));
  object.log += run(back, {"-S", "-Xclang", "-disable-llvm-passes", llvm_file, "-o", ptx_file});
  object.units = {read_file(ptx_file, UINT64_MAX)};
  object.kernels = read_signatures(llvm);
  object.compiler = read_compiler(llvm);
  return object;
}

}  // namespace

Binary compile(const std::string& source, const CompilerOptions& options, const Headers& headers) {
  const Toolchain tools = Toolchain::find();
  const fs::path path = store_source(source);
  CompilerOptions with_headers = options;
  if (!headers.empty())
    with_headers.clang_flags.insert(with_headers.clang_flags.begin(), "-I" + store_headers(headers));
  Words command = front_end(tools, with_headers);
  command.push_back(path);

  const std::string entry = path.parent_path() / hash_of(identity(command, tools, source));
  std::optional<Binary> object =
      is_regular_file(entry) ? Binary::parse(read_file(entry, UINT64_MAX)) : std::nullopt;
  if (!object) {
    const TemporaryFolder work(path.parent_path(), kCacheRole);
    object = translate(command, clang_for_ptx(tools, options), work.path());
    write_file(entry, object->serialize());
  }
  for (Signature& kernel : object->kernels) kernel.tells_arguments = options.tells_arguments;
  return std::move(*object);
}

}  // namespace heddle::opencl
