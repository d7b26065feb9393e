// What a runtime sees: kernels, variables, passes and errors.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ptx/passes/pass.h"
#include "tests/ptx/kernel.h"
#include "tests/ptx/warp_interpreter.h"

namespace heddle::ptx::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

std::vector<DeviceVariable> variables_of(const std::string& declarations) {
  return KernelLibrary(kHeader + declarations, "t").variables();
}

std::vector<int> initial_bytes(const DeviceVariable& variable) {
  std::vector<int> bytes;
  bytes.reserve(variable.initial.size());
  for (const std::byte byte : variable.initial) bytes.push_back(static_cast<int>(byte));
  return bytes;
}

TEST(Library, ListsKernelsWithBodies) {
  const KernelLibrary library(kHeader + ".entry a() {} .func b() {} .extern .entry c(); .entry d() {}", "t");
  EXPECT_THAT(library.kernel_names(), ElementsAre("a", "d"));
  EXPECT_EQ(error_of([&] { library.compile("b", {}); }), "the module has no kernel 'b'");
  EXPECT_EQ(outline(library.compile("a", {})), "e");
}

TEST(Library, ListsVariablesWithInitialValues) {
  const std::vector<DeviceVariable> variables = variables_of(R"(
    .shared .u32 skipped; .extern .global .u32 elsewhere;
    .global .align 16 .s16 rows[3][2] = {{-2}, {3, 4}};
    .const .f32 half[] = {0.5};)");
  ASSERT_EQ(variables.size(), 2);
  EXPECT_THAT(variables[0], FieldsAre("rows", Space::kGlobal, 12, 16, testing::_, testing::IsEmpty()));
  EXPECT_THAT(initial_bytes(variables[0]), ElementsAre(0xfe, 0xff, 0, 0, 3, 0, 4, 0));
  EXPECT_THAT(variables[1], FieldsAre("half", Space::kConstant, 4, 4, testing::_, testing::IsEmpty()));
  EXPECT_THAT(initial_bytes(variables[1]), ElementsAre(0, 0, 0, 0x3f));
}

TEST(Library, RelocatesTheAddressesOfVariablesOnly) {
  const std::vector<DeviceVariable> variables = variables_of(R"(
    .func f() {} .global .u32 x;
    .global .u64 whole[3] = {f, generic(x)+4, x};
    .global .u8 packed[9] = {1, 0xff(x), 0xff00(x), 0, 0, 0, 0, 0, 0xff00000000000000(x)};)");
  EXPECT_THAT(variables.at(1).relocations, ElementsAre(FieldsAre(8, "x", 4), FieldsAre(16, "x", 0)));
  EXPECT_THAT(initial_bytes(variables.at(1)), testing::Contains(testing::Ne(0)));
  EXPECT_THAT(variables.at(2).relocations, ElementsAre(FieldsAre(1, "x", 0)));
  EXPECT_EQ(error_of([] { variables_of(".global .u64 p = missing;"); }),
            "the initial value of 'p' cannot hold the address of 'missing'");
}

TEST(Library, LaysOutParametersAndReadsLaunchBounds) {
  const std::string kernel =
      ".entry k(.param .u8 a, .param .align 16 .b8 b[20], .param .u64 c) .maxntid 16, 4 {}";
  const Program program = KernelLibrary(kHeader + kernel, "t").compile("k", {});
  EXPECT_THAT(program.parameters, ElementsAre(FieldsAre(0, 1), FieldsAre(16, 20), FieldsAre(40, 8)));
  EXPECT_EQ(program.parameter_bytes, 48);
  EXPECT_EQ(program.max_block_threads, 64);
}

TEST(Library, RefusesKernelsPastALimit) {
  std::string chain = ".func f0() {}";
  for (int i = 1; i <= 600; ++i)
    chain += ".func f" + std::to_string(i) + "() { call f" + std::to_string(i - 1) + "; }";
  EXPECT_EQ(error_of([&] { compile("call f600;", chain); }),
            "cannot compile kernel 'k': it needs more than 512 levels of calls, which is the limit");
  EXPECT_THAT(error_of([] { compile(repeated("exit;", 140000)); }),
              HasSubstr("more than 262144 instructions"));
  EXPECT_THAT(error_of([] { compile(repeated("@%p1 exit;", 17000)); }),
              HasSubstr("more than 16384 basic blocks"));
  EXPECT_THAT(error_of([] { compile(".local .b8 big[1<<20]; st.local.u8 [big], 0;"); }),
              HasSubstr("local memory"));
  EXPECT_THAT(error_of([] { compile("st.global.u32 [%rd0], %r0;", "", 1); }),
              HasSubstr("fit in 1 registers"));
}

/// Adds the block's size to each integer that is stored, and then keeps that or gives up.
class AddBlockSize : public Pass {
 public:
  explicit AddBlockSize(bool applies) : applies_(applies) {}

  std::string_view name() const override { return "add"; }

  std::string run(ir::Function& kernel, Launch& launch, const Context& /*context*/) override {
    for (ir::Instruction& instruction : kernel.blocks[0].instructions) {
      if (instruction.opcode() == "st") instruction.operands[1].bits += launch.shape.block.x;
    }
    ++launch.shape.grid.x;
    if (!applies_) throw Refusal("it is unsafe");
    return "it helps";
  }

 private:
  bool applies_;
};

TEST(Passes, RunInOrderOnACopyAndAreReported) {
  const KernelLibrary library(module_text("st.global.u64 [%rd0], 1;"), "t");
  Launch launch{{{1}, {100}}};
  Passes passes;
  for (const bool applies : {true, false, true}) passes.push_back(std::make_shared<AddBlockSize>(applies));

  const Program program = library.compile("k", {}, library.rewrite("k", passes, {}, launch));
  EXPECT_EQ(launch.shape.grid.x, 3);
  EXPECT_EQ(run_warp(program).output[0], 201);
  EXPECT_THAT(program.passes,
              ElementsAre(FieldsAre("add", true, "it helps"), FieldsAre("add", false, "it is unsafe"),
                          FieldsAre("add", true, "it helps")));
  EXPECT_EQ(run_warp(library.compile("k", {})).output[0], 1);
}

}  // namespace
}  // namespace heddle::ptx::test
