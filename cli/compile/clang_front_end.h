// Compiles CUDA with clang and our own headers: once to PTX, and once for the host with that PTX embedded.
#pragma once

#include <utility>

#include "cli/compile/front_end.h"
#include "cli/compile/source_mends.h"
#include "runtime/host/toolchain.h"

namespace heddle::cli {

class ClangFrontEnd : public FrontEnd {
 public:
  /// Starts no process. Throws std::runtime_error for a missing tool.
  explicit ClangFrontEnd(CompileOptions options) : options_(std::move(options)) {}

  std::string name_and_version() const override { return toolchain_.name_and_version(); }
  Paths tools() const override { return {toolchain_.clang, toolchain_.libclc}; }
  Words identity() const override;

  Paths compile(const Unit& unit, ToolRunner& runner) const override;
  Paths link(const Words& inputs, const std::string& output, ToolRunner& runner) const override;
  PtxNames device_names(const Unit& unit) const override;

  std::string ptx_of(const Unit& unit, ToolRunner& runner) const;

  // These stop earlier than `compile`, and write what they have to the unit's output.
  void preprocess(const Unit& unit, ToolRunner& runner) const;
  void list_dependencies(const Unit& unit, ToolRunner& runner) const;
  void compile_to_assembly(const Unit& unit, ToolRunner& runner) const;

 private:
  /// The passes over one unit.
  struct Job {
    const Unit& unit;
    ToolRunner& runner;
    SourceMends mends{unit.stem};
    Paths inputs{};
  };

  Words device_command() const;
  Words host_command(Language language) const;
  Words link_command(const Words& inputs) const;

  void run_pass(Job& job, Words command, const Words& action, const std::string& output) const;
  std::string generate_ptx(Job& job) const;
  void generate_host_code(Job& job, const char* action) const;

  Toolchain toolchain_ = Toolchain::find();
  CompileOptions options_;
};

}  // namespace heddle::cli
