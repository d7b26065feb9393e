// The parser and the printer.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "ptx/ir/limits.h"
#include "ptx/ir/parser.h"
#include "ptx/ir/printer.h"
#include "tests/ptx/kernel.h"
#include "tests/support/scratch.h"

namespace heddle::ptx::test {
namespace {

using Kind = ir::Operand::Kind;
using testing::HasSubstr;

constexpr std::array kSeeds{"calls", "declarations", "loops"};

std::string seed(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(heddle::test::source_path("tests/fuzz/seeds/ptx/" + name + ".ptx")).rdbuf();
  return text.str();
}

ir::Function parse_kernel(const std::string& body) {
  return ir::parse(kHeader + ".entry k() { .reg .b32 %r<4>; .reg .pred %p<2>;" + body + "}", "t")
      .functions.at(0);
}

std::vector<ir::Operand> operands_of(const std::string& list) {
  return parse_kernel("anything " + list + ";").blocks.at(0).instructions.at(0).operands;
}

std::string parse_error(const std::string& text) {
  return error_of([&] { ir::parse(text, "bad.ptx"); });
}

TEST(Parser, ReadsLiteralsInEveryNotation) {
  std::vector<uint64_t> bits;
  for (const ir::Operand& operand :
       operands_of("10, 0x1F, 017, 0b101, 7U, -1, 2+3*4, 1<<4|1, ~0&5, -7/2, 0f3F800000, -1.5")) {
    bits.push_back(operand.bits);
  }
  EXPECT_THAT(bits, testing::ElementsAre(10, 31, 15, 5, 7, UINT64_MAX, 14, 17, 5, uint64_t{0} - 3, 0x3f800000,
                                         0xbff8000000000000));
}

TEST(Parser, ReadsEveryShapeOfOperandForAnUnknownOpcode) {
  const std::vector<ir::Operand> operands =
      operands_of("%r1|%p0, !%p1, {%r2, _}, [%r3+-4], [image, {%r0}], %tid.y, %r1.h0");
  ASSERT_EQ(operands.size(), 7);
  EXPECT_EQ(operands[0].kind, Kind::kPair);
  EXPECT_TRUE(operands[1].negated);
  EXPECT_TRUE(operands[2].items.at(1).is_sink());
  EXPECT_EQ(static_cast<int64_t>(operands[3].items.at(0).bits), -4);
  EXPECT_EQ(operands[4].items.at(1).kind, Kind::kVector);
  EXPECT_EQ(operands[5].text, "%tid.y");
  EXPECT_EQ(operands[6].index, operands[0].items.at(0).index);
  EXPECT_EQ(operands[6].text, ".h0");
}

TEST(Parser, InnerScopesHideRegistersAndLabels) {
  const ir::Function kernel = parse_kernel("x: a %r1; { .reg .b32 %r1; b %r1; bra x; x: c; } d %r1; bra x;");
  ASSERT_EQ(kernel.blocks.size(), 2);
  const auto& outer = kernel.blocks[0].instructions;
  const auto& inner = kernel.blocks[1].instructions;
  EXPECT_NE(outer.at(0).operands[0].index, outer.at(1).operands[0].index);
  EXPECT_EQ(outer.at(0).operands[0].index, inner.at(1).operands[0].index);
  EXPECT_EQ(outer.at(2).operands[0].index, 1);
  EXPECT_EQ(inner.at(2).operands[0].index, 0);
}

TEST(Parser, KeepsOnlyTheRegistersInUse) {
  EXPECT_EQ(parse_kernel(".reg .b64 big<4000000000>; a big3999999999, %r4;").registers.size(), 1);
}

TEST(Parser, InlinedCodeGetsTheOutermostLine) {
  const ir::Function kernel = parse_kernel(R"(
    .loc 1 10 3
    .loc 2 200 5, function_name a, inlined_at 1 10 3
    .loc 2 300 7, function_name b+4, inlined_at 2 200 5
    first;
    .loc 2 300 7
    second;)");
  EXPECT_EQ(kernel.blocks[0].instructions.at(0).location, (ir::Location{1, 10, 3}));
  EXPECT_EQ(kernel.blocks[0].instructions.at(1).location, (ir::Location{2, 300, 7}));
}

TEST(Parser, InlinedCodeOfTheUsersKeepsItsLine) {
  const ir::Module module = ir::parse(kHeader + R"(.entry k() {
    .loc 1 10 3
    .loc 1 4 1, function_name helper, inlined_at 1 10 3
    .loc 2 300 7, function_name atomicAdd, inlined_at 1 4 1
    first; }
    .file 1 "/home/me/main.cu"
    .file 2 "/usr/local/cuda/bin/../targets/x86_64-linux/include/device_atomic_functions.hpp")",
                                      "t");
  EXPECT_EQ(module.functions[0].blocks[0].instructions.at(0).location, (ir::Location{1, 4, 1}));
}

TEST(Parser, DecodesFileNames) {
  const ir::Module module = ir::parse(kHeader + R"(.file 1 "caf\303\251\\.cu" .file 2 "/dir" "a.cu")", "t");
  EXPECT_EQ(module.files.at(1), "café\\.cu");
  EXPECT_EQ(module.files.at(2), "/dir/a.cu");
}

TEST(Parser, AcceptsAByteOrderMarkCarriageReturnsAndPadding) {
  EXPECT_EQ(ir::parse("\xef\xbb\xbf.version 7.0\r\n.target sm_70\r\n" + std::string(3, '\0'), "t").target,
            "sm_70");
}

TEST(Parser, ErrorsNameTheLineAndTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"\n.entry k() { mov.u32 a, 1 }", "bad.ptx:5: expected ';', but found '}'"},
      {".entry k() {\n\nbra nowhere; }", "bad.ptx:6: a branch's target is not a label in scope"},
      {".entry k() { a:\na: }", "bad.ptx:5: label 'a' is defined twice"},
      {".entry k() { .reg .b32 a, a; }", "bad.ptx:4: 'a' is declared twice"},
      {".entry k() { @p ret; }", "bad.ptx:4: a guard must be a declared predicate"},
      {".entry k() {}\n.entry k() {}", "bad.ptx:5: 'k' is defined twice"},
      {".entry k() {\n", "bad.ptx:5: expected an instruction, a label or '}', but the text ends"},
      {"/* a\nb */ .global .u33 x;", "bad.ptx:5: expected a type, but found '.u33'"},
      {".global .u8 x[2] = {1, 2, 3};", "bad.ptx:4: too many initial values"},
      {".global .align 3 .u8 x;", "bad.ptx:4: an alignment must be a power of two"},
      {".global .u8 x = 0xf0(y);", "bad.ptx:4: a mask must select one byte, for an integer"},
      {".global .u8 x = 1/0;", "bad.ptx:4: a constant is divided by zero"},
      {".global .u64 x = 99999999999999999999;", "bad.ptx:4: a number is malformed or out of range"},
      {"/* never closed", "bad.ptx:4: a comment is not closed"},
      {"#include", "bad.ptx:4: unexpected character with code 0x23"},
  };
  for (const auto& [text, message] : cases) EXPECT_EQ(parse_error(kHeader + text), message);
  EXPECT_EQ(parse_error("int main() {}"), "bad.ptx:1: expected '.version', but found 'int'");
}

TEST(Parser, RefusesWhatIsPastALimit) {
  std::string parameters;
  for (size_t index = 0; index <= ir::kMaxOperands; ++index)
    parameters.append(".param .u8 p").append(std::to_string(index)).append(",");
  const std::pair<std::string, std::string> cases[] = {
      {".entry k() " + repeated("{", 1000), "more than 64 levels of nesting"},
      {".entry k() { a " + repeated("[", 1000), "more than 64 levels of nesting"},
      {".global .u8 x = " + repeated("(", 1000), "more than 64 levels of nesting"},
      {".entry k() { a " + repeated("1,", ir::kMaxOperands + 1), "more than 4096 operands"},
      {".entry " + repeated("k", ir::kMaxWordBytes + 1), "more than 65536 bytes in a token"},
      {".global .u8 x" + repeated("[1]", ir::kMaxNesting + 1) + ";", "more than 64"},
      {".entry k(" + parameters, "more than 4096"},
      {std::string(ir::kMaxTextBytes, ' '), "67108864"},
      {".global .u64 x[1<<32][1<<32];", "bytes in a variable"},
      {".global .u8 x[2][1<<30] = {{1}, {1}};", "bytes of initial values"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(parse_error(kHeader + text), HasSubstr(message));
}

TEST(Printer, RefusesAnInitialValueThatCouldNotBeReadBack) {
  const ir::Module module = ir::parse(kHeader + ".global .u8 x[2][25000000] = {{1}, {1}};", "t");
  EXPECT_THAT([&] { ir::print(module); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("initial value of 'x'")));
}

TEST(Printer, ReachesAFixedPoint) {
  for (const char* name : kSeeds) {
    const std::string printed = ir::print(ir::parse(seed(name), name));
    EXPECT_EQ(ir::print(ir::parse(printed, "printed")), printed);
  }
}

TEST(Printer, RenamesWhatWouldClashWithoutScopes) {
  const std::string text =
      kHeader + ".global .u32 t; .entry k() { { .reg .b32 t; l: a t; } { l: b t; bra l; } }";
  EXPECT_THAT(ir::print(ir::parse(text, "t")),
              HasSubstr("\t.reg .b32 t$1;\nl:\n\ta t$1;\nl$1:\n\tb t;\n\tbra l$1;\n"));
}

TEST(Printer, OutputSatisfiesPtxas) {
  const std::string tools = "PATH=\"$PATH:/usr/local/cuda/bin\"; ";
  if (std::system((tools + "command -v ptxas >/dev/null").c_str()) != 0) GTEST_SKIP() << "no ptxas";
  const heddle::test::Scratch scratch;
  for (const char* name : kSeeds) {
    const std::string file = scratch.write("printed.ptx", ir::print(ir::parse(seed(name), name)));
    EXPECT_EQ(std::system(fmt::format("{}ptxas -w -arch=sm_80 -o /dev/null '{}'", tools, file).c_str()), 0)
        << name;
  }
}

}  // namespace
}  // namespace heddle::ptx::test
