// heddle cc, as makefiles call it.
#include <gmock/gmock.h>

#include <cstdlib>

#include "cli/cc/call.h"
#include "cli/compile/source_mends.h"
#include "tests/support/programs.h"

namespace heddle::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Words words(const std::string& line) { return split_flags(line, "the test"); }

TEST(CcFlags, TakeTheirValuesInEveryWayThatNvccDoes) {
  const cli::cc::Call call = cli::cc::parse_call(
      words("a.cu -Ione,two -I three --include-path=four -DA=1,B -D 'F(x,y)=x' -lm -l z -link -lineinfo b.o "
            "-Xcompiler '-Wall -fPIC,-W' --output-file out -O3"));
  EXPECT_THAT(call.inputs, ElementsAre("a.cu", "b.o"));
  EXPECT_THAT(call.options.include_directories, ElementsAre("one", "two", "three", "four"));
  EXPECT_THAT(call.options.flags, ElementsAre("-D", "A=1", "-D", "B", "-D", "F(x,y)=x"));
  EXPECT_THAT(call.libraries, ElementsAre("m", "z"));
  EXPECT_THAT(call.host_compiler_flags, ElementsAre("-Wall", "-fPIC", "-W"));
  EXPECT_EQ(call.output, "out");
}

TEST(Words, KeepAnEmptyOneThatIsQuoted) {
  EXPECT_THAT(split_words("  a '' b\"\" 'c d'e ", "the test"), ElementsAre("a", "", "b", "c de"));
  EXPECT_THAT(words("-a '' -b"), ElementsAre("-a", "-b")) << "but not among flags";
}

TEST(CcFlags, ChooseOneTarget) {
  const std::pair<const char*, unsigned> cases[] = {
      {"", 70},
      {"-arch sm_13", 13},
      {"-arch=native", 70},
      {"--gpu-architecture=compute_20 --gpu-code=compute_20,sm_21", 20},
      {"-gencode arch=compute_50,code=sm_50 -gencode=arch=compute_61,code=[sm_61,compute_61] -arch=sm_80",
       61},
      {"-gencode arch=compute_120,code=sm_120 -gencode code=sm_90a,arch=compute_90a", 90}};
  for (const auto& [line, target] : cases)
    EXPECT_EQ(cli::cc::parse_call(words(line)).options.architecture, target) << line;
}

TEST(Cc, RefusesByName) {
  const Heddle heddle;
  heddle.write("a.c", "");
  heddle.write("again", "-optf again");
  const std::pair<const char*, const char*> cases[] = {
      {"a.c -fPIC", "no flag -fPIC; one for the host compiler goes after -Xcompiler"},
      {"a.c -cubin", "-cubin is not supported"},
      {"a.c -m32", "-m32 is not supported"},
      {"a.c -arch=volta", "-arch=volta takes a target such as sm_70"},
      {"a.c -ftz=yes", "-ftz=yes takes false or true"},
      {"a.c -Xptxas --nonsense", "lacks: nonsense"},
      {"a.c -o", "-o needs a value"},
      {"a.c -lcublas", "needs cuBLAS"},
      {"a.c -c -o a.c", "would overwrite a.c"},
      {"a.c a.c -c -o a.o", "-o names one file"},
      {"-optf again", ": -optf again is nested too deeply"},
      {"again", "again is no CUDA, C or C++ source"},
      {"absent.cu", "there is no file absent.cu"},
      {"", "no input file"}};
  for (const auto& [line, message] : cases) {
    const Outcome call = heddle.call(words(std::string("cc ") + line));
    EXPECT_EQ(call.exit_code, 2) << line;
    EXPECT_THAT(call.err, HasSubstr(message));
  }
}

TEST(Cc, DeviceFlagsReachThePtx) {
  const Heddle heddle;
  heddle.write("k.cu", R"(
    __global__ void k(float* p) {
      p[0] = p[1] / p[2] + sqrtf(p[3]) * p[4];
      p[5] = __shfl_xor(p[6], 1);
    #if __CUDA_ARCH__ == 200
      asm volatile("// for Fermi");
    #endif
    })");
  const auto ptx = [&](const std::string& flags) {
    const Outcome call = heddle.call(words("cc -ptx k.cu " + flags));
    EXPECT_EQ(call.exit_code, 0) << call;
    return heddle.read("k.ptx");
  };
  EXPECT_THAT(ptx("-arch=sm_20"), AllOf(HasSubstr("for Fermi"), HasSubstr("div.rn.f32"),
                                        HasSubstr("sqrt.rn.f32"), HasSubstr("fma.rn.f32")));
  EXPECT_THAT(ptx("-ftz=true -prec-div=false -prec-sqrt=false -fmad=false -maxrregcount=24 -Xptxas -dlcm=cg"),
              AllOf(HasSubstr("div.full.ftz.f32"), HasSubstr("sqrt.approx"), Not(HasSubstr("fma.")),
                    HasSubstr(".maxnreg 24"), HasSubstr("ld.global.cg.f32")));
}

TEST(SourceMends, TouchOnlyWhatClangRefuses) {
  const std::pair<const char*, const char*> cases[] = {
      {"k << < 1, 2 >> >(p);", "k <<< 1, 2 >>>(p);"},
      {R"(asm("mov.u32 %0, %laneid; add %k1, %%r;" : "=r"(x));)",
       R"(asm("mov.u32 %0, %%laneid; add %k1, %%r;" : "=r"(x));)"}};
  for (const auto& [text, mended] : cases) EXPECT_EQ(cli::mend_source(text), mended);
  for (const char* text : {"friend S& operator<< <T>(S&); a<b<c> > d;", R"(puts("<< < %s"); // >> >)",
                           R"(asm("mov %eax, %ebx"); x ? y : z;)", "'"}) {
    EXPECT_EQ(cli::mend_source(text), text);
  }
}

/// Runs a script in the scratch folder, where $T is the toolkit's folder.
void build(const Heddle& heddle, const std::string& commands) {
  const std::string script =
      heddle.write_script("build.sh", "set -e; cd '" + heddle.root() + "'; T=$('" + heddle.executable +
                                          "' cc --toolkit)\n" + commands);
  const Captured shell = run_captured({{script}});
  ASSERT_EQ(shell.exit.code, 0) << shell.output;
}

TEST(Cc, BuildsOldCodeAsAnOldMakefileWould) {
  const Heddle heddle;
  heddle.write("scale.h", "#define SCALE 3\n");
  heddle.write("kernel.cpp", R"(
    #include "scale.h"
    #include <cuda.h>
    texture<int> unused;
    __constant__ int factor;
    __global__ void scale(int* p) {
      register unsigned lane;
      asm("mov.u32 %0, %laneid;" : "=r"(lane));
      const int narrowed[] = {lane};
      p[lane] = factor * narrowed[0];
    }
    extern "C" int launch(int* p) throw(int) {
      size_t free = 0, total = 0;
      const int value = cuMemGetInfo(&free, &total) == CUDA_SUCCESS && total > 0 ? SCALE : 0;
      cudaMemcpyToSymbol("factor", &value, sizeof value);
      scale << <1, 4 >> >(p);
    })");
  heddle.write("main.c", R"(
    #include <cuda_runtime.h>
    int launch(int*);
    int main(void) {
      int* p;
      cudaMallocHost((void**)&p, 16);
      launch(p);
      cudaThreadSynchronize();
      return p[3];
    })");
  build(heddle, R"(
    "$T/bin/nvcc" -x cu -arch sm_13 -O2 -c kernel.cpp -MMD -I/usr/local/cuda/include
    "$T/bin/nvcc" -lib kernel.o -o libkernel.a
    c++ -xc main.c -I"$T/include" -L. -lkernel -L"$T/lib64" -lcuda -lcudart -o old)");
  EXPECT_EQ(heddle.read("kernel.d"), "kernel.o: kernel.cpp scale.h\n");
  const Outcome run = heddle.run({"--functional", "./old"});
  EXPECT_EQ(run.exit_code, 9) << run;
  EXPECT_EQ(run.result["kernels"][0]["lines"][0]["file"], heddle.path("kernel.cpp"));
}

TEST(Cc, LinksDeviceCodeInALibraryThatIsOpenedTwice) {
  const Heddle heddle;
  heddle.write("main.c", R"(
    #include <dlfcn.h>
    int main(void) {
      dlclose(dlopen("./liblinked.so", RTLD_NOW));
      return ((int (*)(void))dlsym(dlopen("./liblinked.so", RTLD_NOW), "main"))();
    })");
  build(heddle, "cp '" + source_path("tests/toolchain/programs/") + R"('linked_*.cu .
    "$T/bin/nvcc" -dc -Xcompiler -fPIC linked_main.cu linked_other.cu
    "$T/bin/nvcc" -dlink linked_main.o linked_other.o
    "$T/bin/nvcc" -shared a_dlink.o linked_main.o linked_other.o -o liblinked.so
    "$T/bin/nvcc" main.c -ldl)");
  EXPECT_THAT(heddle.run({"./a.out"}), Passes());
}

}  // namespace
}  // namespace heddle::test
