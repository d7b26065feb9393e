#include <filesystem>

#include "runtime/host/words.h"
#include "tests/support/programs.h"

namespace heddle::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Product : public testing::Test, public Heddle {
 protected:
  static std::string must(const Words& words) {
    const Captured call = run_captured({words});
    EXPECT_EQ(call.exit.code, 0) << shell_line(words) << '\n' << call.output;
    return call.output;
  }

  std::string completions(const std::string& line) const {
    return must({"bash", "-c",
                 R"(source "$0"; read -ra COMP_WORDS <<<"$1 $2"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1));
                    _heddle "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}")",
                 source_path("cli/completion.bash"), executable, line});
  }
};

TEST_F(Product, ThePackageWorksWhereverItIsUnpacked) {
  if (!find_program("dpkg-shlibdeps")) GTEST_SKIP() << "there is no dpkg-dev";
  must({HEDDLE_CPACK, "--config", std::string(HEDDLE_BINARY_DIR) + "/CPackConfig.cmake", "-B", root(), "-D",
        "CPACK_DEBIAN_FILE_NAME=heddle.deb"});
  fs::remove_all(path("_CPack_Packages"));
  EXPECT_THAT(must({"dpkg-deb", "--field", path("heddle.deb"), "Depends"}),
              testing::AllOf(HasSubstr("clang-19"), HasSubstr("libsystemc")));
  must({"dpkg-deb", "--extract", path("heddle.deb"), path("somewhere else")});
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path("somewhere else")))
    EXPECT_THAT(fs::canonical(entry).string(), testing::StartsWith(fs::canonical(root())));

  executable = path("somewhere else/usr/bin/heddle");
  environment["HEDDLE_CACHE_DIR"] = path("cache");
  EXPECT_THAT(run({"saxpy", "--", "1000"}), Passes());
  const Outcome opencl = run({"-c", "gen9", "peaks", "--", "1024"});
  EXPECT_EQ(opencl.exit_code, 0) << opencl;
  EXPECT_TRUE(exists("somewhere else/usr/share/heddle/rtl/scripts/synthesize"));
  EXPECT_TRUE(exists("somewhere else/usr/share/bash-completion/completions/heddle"));
}

TEST_F(Product, TheExamplePlatformBuildsAgainstAMovedInstallation) {
  must({HEDDLE_CMAKE, "--install", HEDDLE_BINARY_DIR, "--prefix", path("installed")});
  fs::rename(path("installed"), path("moved"));
  fs::copy(path("moved/share/doc/heddle/examples/platform"), path("example"));
  must({HEDDLE_CMAKE, "-S", path("example"), "-B", path("build"), "-G", "Ninja",
        "-DCMAKE_PREFIX_PATH=" + path("moved"), std::string("-DCMAKE_CXX_FLAGS=") + HEDDLE_SANITIZERS});
  must({HEDDLE_CMAKE, "--build", path("build")});
  must({path("moved/bin/heddle"), "cc", "-ptx", path("example/scale.cu"), "-o", path("scale.ptx")});
  // The leak checker crashes on the stacks of SystemC threads.
  EXPECT_THAT(must({"env", "ASAN_OPTIONS=detect_leaks=0", path("build/platform"), path("scale.ptx")}),
              HasSubstr("PASS"));
}

TEST_F(Product, TheShellCompletesCommandsOptionsAndNames) {
  EXPECT_EQ(completions("ad"), "advise\n");
  EXPECT_EQ(completions("run --fun"), "--functional\n");
  EXPECT_EQ(completions("run -c gt"), "gtx480\n");
  EXPECT_EQ(completions("advise -s l1.mshr_e"), "l1.mshr_entries=\n");
  EXPECT_EQ(completions("run -s sm.scheduler = l"), "lrr\n");
  EXPECT_EQ(completions("run -s compiler.coarsen ="), "off auto\n");
  EXPECT_EQ(completions("run -c v100 sax"), "saxpy\n");
  EXPECT_EQ(completions("sweep coa"), "coarsening\n");
  EXPECT_EQ(completions("synth stall"), "stall_classifier\n");
  EXPECT_EQ(completions("run saxpy -- sax"), "\n");
}

TEST_F(Product, HelpHasExamples) {
  for (const std::string command : {"run", "advise", "opt", "report", "sweep", "synth", "config"})
    EXPECT_THAT(call({command, "--help"}).out, HasSubstr("Examples:\n  heddle " + command));
}

}  // namespace
}  // namespace heddle::test
