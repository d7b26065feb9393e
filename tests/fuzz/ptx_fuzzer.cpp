// Any text is either refused with a std::runtime_error, or prints to a fixed point and compiles to
// programs that the model can run without checking them.
#include <stdexcept>
#include <string>
#include <string_view>

#include "ptx/code/kernel_library.h"
#include "ptx/ir/parser.h"
#include "ptx/ir/printer.h"
#include "ptx/passes/ccc/ccc.h"
#include "ptx/passes/coarsen/coarsen.h"
#include "tests/fuzz/require.h"

namespace heddle::ptx {
namespace {

void check_operand(const Program& program, Operand operand) {
  if (operand.kind == Operand::Kind::kNone) return;
  const std::array counts{program.registers, program.constant_rows, program.predicates};
  require(operand.index + (operand.wide ? 1U : 0U) < counts[static_cast<size_t>(operand.kind)],
          "operands exist");
  require(!operand.wide || operand.index % 2 == 0, "pairs are aligned");
}

void check_op(const Program& program, const Op& op) {
  require(op.guard.kind == Operand::Kind::kPredicate, "guards are predicates");
  check_operand(program, op.guard);
  for (const Operand source : op.src) check_operand(program, source);
  for (const Operand result : op.dst) {
    check_operand(program, result);
    require(result.kind != Operand::Kind::kConstant, "constants are not written");
    require(result.kind != Operand::Kind::kPredicate || result.index != kTruePredicate, "true stays true");
  }
  require(op.kind != OpKind::kCompute || op.execute != nullptr, "computations have handlers");
  require(op.kind != OpKind::kTrap || op.message < program.messages.size(), "traps have messages");
  if (op.kind != OpKind::kBranch) return;
  require(op.branch.target < program.ops.size(), "branches stay inside");
  require(op.branch.reconverge < program.ops.size() || op.branch.reconverge == kNoReconvergence,
          "lanes meet inside");
}

void check_program(const Program& program, const Target& target) {
  require(program.registers <= target.max_registers, "registers fit");
  require(!program.ops.empty() && program.origins.size() == program.ops.size(), "each op has an origin");
  for (const Op& op : program.ops) check_op(program, op);
  const Op& last = program.ops.back();
  require(last.kind == OpKind::kExit || last.kind == OpKind::kTrap || last.kind == OpKind::kBranch,
          "the last op leaves");
  require(last.guard.index == kTruePredicate && !last.guard.negated, "the last op has no guard");
  require(!program.place(0).empty(), "lines name files");
  const std::vector<std::byte> arguments(program.parameter_bytes);
  require(program.constant_pool({}, arguments).size() == program.constant_rows, "constants evaluate");
}

void compile_all(std::string_view text) {
  CompileOptions options;
  options.target.max_registers = 8 + text.size() % 16;  // few, so that small inputs spill
  options.address_of = [](const std::string& name) { return name.size() << 32; };
  const KernelLibrary library(text, "input");
  coarsen::Settings coarsening{.level =
                                   text.size() % 2 == 0 ? coarsen::Level::kBlock : coarsen::Level::kThread};
  if (text.size() % 3 != 0) coarsening.factor = 2;
  for (const std::string& kernel : library.kernel_names()) {
    check_program(library.compile(kernel, options), options.target);
    Launch launch{{{1001}, {64}, 64}};
    const Rewrite rewrite =
        library.rewrite(kernel, {coarsen::make_pass(coarsening), ccc::make_pass({text.size() % 5 != 0})},
                        options.target, launch);
    if (rewrite.kernel) check_program(library.compile(kernel, options, rewrite), options.target);
  }
  library.variables();
}

void check(std::string_view text) {
  std::string printed;
  try {
    printed = ir::print(ir::parse(text, "input"));
    compile_all(text);
  } catch (const std::runtime_error& error) {
    require(!printed.empty() || std::string_view(error.what()).starts_with("input:"), "errors give a place");
  }
  if (!printed.empty()) require(ir::print(ir::parse(printed, "printed")) == printed, "printing is stable");
}

}  // namespace
}  // namespace heddle::ptx

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  heddle::ptx::check({reinterpret_cast<const char*>(data), size});
  return 0;
}
