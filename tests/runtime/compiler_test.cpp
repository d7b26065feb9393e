// Compiling, and the cache of programs. Most sources here are C, which compiles quickest.
#include <gmock/gmock.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "cli/compile/dependencies.h"
#include "runtime/host/toolchain.h"
#include "tests/support/heddle.h"

namespace heddle::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Compiler : public testing::Test {
 protected:
  Compiler() {
    heddle_.environment["HEDDLE_CACHE_DIR"] = heddle_.path("cache");
    heddle_.environment["PATH"] = heddle_.path("tools") + ':' + std::getenv("PATH");
    wrap_clang("");
    heddle_.write("main.c", "#include \"value.h\"\nint main(void) { return VALUE; }\n");
  }

  /// Puts a clang on PATH that leaves a trace, and runs some commands after each of its compilations.
  void wrap_clang(const std::string& afterwards) {
    heddle_.write_script("tools/clang++-19", "touch started\n'" + Toolchain::find().clang +
                                                 "' \"$@\" || exit\ncase \"$*\" in *-MD*) " + afterwards +
                                                 ";; esac");
  }

  void define_value(const std::string& header, int value) {
    heddle_.write(header, "#define VALUE " + std::to_string(value) + "\n");
  }

  /// The program's exit code.
  int run(const Heddle::Arguments& arguments = {"main.c"}) {
    std::filesystem::remove(heddle_.path("started"));
    last_ = heddle_.run(arguments);
    return last_.exit_code;
  }

  bool started_clang() const { return heddle_.exists("started"); }

  Heddle heddle_;
  Outcome last_;
};

TEST_F(Compiler, AHitStartsNoCompilerAndStillNamesIt) {
  define_value("value.h", 11);
  EXPECT_EQ(run(), 11) << last_;
  EXPECT_TRUE(started_clang());
  define_value("value.h", 11);
  EXPECT_EQ(run(), 11);
  EXPECT_FALSE(started_clang());
  EXPECT_THAT(last_.result["compiler"].get<std::string>(), testing::MatchesRegex("clang [0-9]+\\..*"));
}

TEST_F(Compiler, SeesAnEditThatKeepsSizeAndTime) {
  define_value("value.h", 11);
  const auto time = std::filesystem::last_write_time(heddle_.path("value.h"));
  EXPECT_EQ(run(), 11);
  define_value("value.h", 12);
  std::filesystem::last_write_time(heddle_.path("value.h"), time);
  EXPECT_EQ(run(), 12);
  define_value("value.h", 11);
  EXPECT_EQ(run(), 11);
  EXPECT_FALSE(started_clang()) << "the first program is still there";
}

TEST_F(Compiler, SeesChangesAfterItHasComeToTrustFileTimes) {
  const Heddle::Arguments arguments{"-I", "first", "-I", "second", "main.c"};
  heddle_.write("first/unrelated.h", "");
  define_value("second/value.h", 11);
  const auto time = std::filesystem::last_write_time(heddle_.path("second/value.h"));
  std::this_thread::sleep_for(std::chrono::milliseconds(3100));  // younger files are always read
  EXPECT_EQ(run(arguments), 11);
  define_value("second/value.h", 12);
  std::filesystem::last_write_time(heddle_.path("second/value.h"), time);
  EXPECT_EQ(run(arguments), 12);
  define_value("first/value.h", 13);
  EXPECT_EQ(run(arguments), 13);
}

TEST_F(Compiler, SeesAnEditDuringTheCompilation) {
  define_value("value.h", 11);
  wrap_clang("echo '#define VALUE 12' > value.h");
  EXPECT_EQ(run(), 11);
  EXPECT_EQ(run(), 12);
}

TEST_F(Compiler, SeesANewHeaderThatShadowsAnOldOne) {
  const Heddle::Arguments arguments{"-I", "first", "-I", "second", "main.c"};
  define_value("second/value.h", 11);
  EXPECT_EQ(run(arguments), 11);
  define_value("first/value.h", 12);
  EXPECT_EQ(run(arguments), 12);
  define_value("value.h", 13);
  EXPECT_EQ(run(arguments), 13);
  std::filesystem::remove(heddle_.path("value.h"));
  EXPECT_EQ(run(arguments), 12);
}

TEST_F(Compiler, SeesAHeaderThatWasOnlyProbedFor) {
  heddle_.write("value.h",
                "#if __has_include(\"a/b.h\")\n#define VALUE 12\n#else\n#define VALUE 11\n#endif\n");
  EXPECT_EQ(run(), 11);
  heddle_.write("a/b.h", "");
  EXPECT_EQ(run(), 12);
}

TEST_F(Compiler, AFlagWithoutEffectGetsANote) {
  heddle_.write("value.h", "");
  EXPECT_EQ(run({"-s", "compiler.flags=-Xptxas=-O1 -DVALUE=3", "main.c"}), 3);
  EXPECT_THAT(last_.err, testing::HasSubstr("compiler.flags: -Xptxas -O1 has no effect"));
}

TEST_F(Compiler, DefinitionsFlagsAndTheCompilerAreInTheKey) {
  heddle_.write("value.h", "");
  EXPECT_EQ(run({"-D", "VALUE=11", "main.c"}), 11);
  EXPECT_EQ(run({"-D", "VALUE=12", "main.c"}), 12);
  const Heddle::Arguments with_flags{"-s", "compiler.flags=-std=c++20 -DVALUE='6 + 7'", "main.c"};
  EXPECT_EQ(run(with_flags), 13) << last_;
  EXPECT_EQ(run(with_flags), 13);
  EXPECT_FALSE(started_clang());
  wrap_clang("true");
  EXPECT_EQ(run(with_flags), 13);
  EXPECT_TRUE(started_clang());
}

TEST_F(Compiler, RecoversFromADamagedCache) {
  define_value("value.h", 11);
  EXPECT_EQ(run(), 11);
  heddle_.write("cache/programs/" + heddle_.list("cache/programs").at(0) + "/manifest", "nonsense");
  EXPECT_EQ(run(), 11);
}

TEST_F(Compiler, ConcurrentRunsShareTheCache) {
  define_value("value.h", 11);
  std::vector<std::unique_ptr<Process>> runs;
  for (const char* folder : {"a", "b", "c", "d"})
    runs.push_back(heddle_.start({"run", "-o", folder, "main.c"}));
  for (const auto& process : runs) EXPECT_EQ(process->wait().code, 11);
  EXPECT_EQ(run(), 11);
  EXPECT_FALSE(started_clang());
}

TEST_F(Compiler, OddPathsReachTheResultAndHitTheCache) {
  const std::string source = heddle_.write("größe #1 $x/my kernel.cu",
                                           "__global__ void k(int* p) {\n"
                                           "  atomicAdd(p + threadIdx.x, 1);\n"
                                           "}\n"
                                           "int main() { int* p; cudaMalloc(&p, 4); k<<<1, 1>>>(p); }\n");
  heddle_.environment["HEDDLE_CACHE_DIR"] = heddle_.path("a cache, für später");
  EXPECT_EQ(run({source}), 0) << last_;
  EXPECT_EQ(run({source}), 0);
  EXPECT_FALSE(started_clang());
  const auto& lines = last_.result["kernels"][0]["lines"];
  ASSERT_FALSE(lines.empty());
  for (const auto& line : lines) {
    if (line["line"] == 0) continue;
    EXPECT_EQ(line["file"], std::filesystem::canonical(source).string());
  }
}

TEST_F(Compiler, TheEmbeddedPtxEndsInANul) {
  wrap_clang("cp cache/programs/*/build-*/0.ptx embedded.ptx");
  EXPECT_EQ(run({heddle_.write("main.cu", "int main() {}\n")}), 0) << last_;
  EXPECT_EQ(heddle_.read("embedded.ptx").back(), '\0');
}

TEST_F(Compiler, ASourceErrorShowsClangsDiagnostic) {
  heddle_.write("value.h", "");
  EXPECT_EQ(run(), 2);
  EXPECT_THAT(last_.err, AllOf(HasSubstr("main.c:2:"), HasSubstr("VALUE"), HasSubstr("does not compile")));
}

TEST_F(Compiler, ACallThatWeLackFailsByName) {
  heddle_.write("main.c",
                "int cudaIpcCloseMemHandle(void);\nint main(void) { return cudaIpcCloseMemHandle(); }\n");
  EXPECT_EQ(run(), 2);
  EXPECT_THAT(last_.err, AllOf(HasSubstr("cudaIpcCloseMemHandle"), HasSubstr("does not link")));
}

TEST_F(Compiler, AMissingOrOldClangNamesThePackage) {
  heddle_.write_script("tools/clang++-19", "echo 14.0.6");
  EXPECT_EQ(run(), 2);
  EXPECT_THAT(last_.err, AllOf(HasSubstr("14.0.6"), HasSubstr("package clang-19")));

  const Captured bare =
      run_captured({{heddle_.executable, "run", "-o", heddle_.path("out"), heddle_.path("main.c")},
                    {{"PATH", heddle_.root()}}});
  EXPECT_EQ(bare.exit.code, 2);
  EXPECT_THAT(bare.output, HasSubstr("package clang-19"));
}

TEST(DependencyFile, UndoesQuotingAndReadsOnlyTheFirstRule) {
  EXPECT_THAT(cli::parse_dependency_file("output: a\\ b.h c\\#.h \\\n  d$$.h\n\nother: e.h\n"),
              ElementsAre("a b.h", "c#.h", "d$.h"));
}

}  // namespace
}  // namespace heddle::test
