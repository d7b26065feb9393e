// Building, binaries, and the arguments and ranges of kernels.
#include <csignal>

#include "tests/opencl/api/driver.h"
#include "tests/support/scratch.h"

namespace heddle::test {
namespace {

using OpenClPrograms = Driver;

TEST_F(OpenClPrograms, TheLogNamesTheLineOfAnErrorOrAWarning) {
  cl_program program = source("kernel void k(global int* p) {\n  *p = VALUE;\n}");
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(log_of(program), HasSubstr(".cl:2:8: error: use of undeclared identifier 'VALUE'"));
  EXPECT_EQ(code_of(clCreateKernel, program, "k"), CL_INVALID_PROGRAM_EXECUTABLE);
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "-cl-nonsense", nullptr, nullptr), CL_INVALID_BUILD_OPTIONS);
  EXPECT_OK(clBuildProgram(program, 0, nullptr, "-D VALUE=2.5", nullptr, nullptr));
  EXPECT_THAT(log_of(program), HasSubstr(".cl:2:8: warning:"));
  EXPECT_EQ(results(create(clCreateKernel, program, "k"), 1), Ints{2});
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "-DVALUE=1", nullptr, nullptr), CL_INVALID_OPERATION);
}

TEST_F(OpenClPrograms, BuildInAProgramThatIgnoresItsChildren) {
  std::signal(SIGCHLD, SIG_IGN);
  // Where the source says "include", the compiler runs even if the program is cached.
  EXPECT_EQ(results(kernel_of("// include\nkernel void k(global int* p) { *p = 4; }"), 1), Ints{4});
  EXPECT_EQ(std::signal(SIGCHLD, SIG_DFL), SIG_IGN);
}

TEST_F(OpenClPrograms, TheCacheSeesAHeaderChange) {
  const Scratch folder;
  for (const int value : {1, 2, 1}) {
    folder.write("a b/value.h", "#define VALUE " + std::to_string(value));
    const std::string options = "-I \"" + folder.path("a b") + '"';
    EXPECT_EQ(results(kernel_of("#include <value.h>\nkernel void k(global int* p) { *p = VALUE; }",
                                options.c_str()),
                      1),
              Ints{value});
  }
}

TEST_F(OpenClPrograms, ABinaryComesBackUnlessItIsDamaged) {
  auto* const built = query<cl_program>(clGetKernelInfo, kernel_of(kIncrement), CL_KERNEL_PROGRAM);
  const auto size = query<size_t>(clGetProgramInfo, built, CL_PROGRAM_BINARY_SIZES);
  std::vector<unsigned char> bytes(size);
  const unsigned char* place = bytes.data();
  EXPECT_OK(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof place, static_cast<void*>(&place), nullptr));
  cl_program loaded = create(clCreateProgramWithBinary, context, 1, &device, &size, &place, nullptr);
  EXPECT_OK(clBuildProgram(loaded, 0, nullptr, nullptr, nullptr, nullptr));
  EXPECT_EQ(results(create(clCreateKernel, loaded, "k"), 2, {2}), (Ints{1, 1}));
  bytes[size / 2] ^= 1;
  EXPECT_EQ(code_of(clCreateProgramWithBinary, context, 1, &device, &size, &place, nullptr),
            CL_INVALID_BINARY);
}

TEST_F(OpenClPrograms, ObjectsLinkAndAKernelMayCallOneWithLocalMemory) {
  cl_program header = source("kernel void inner(global int* p, local int* scratch);");
  cl_program caller = source(R"(#include "dir/inner.h"
      kernel void k(global int* p, local int* first, local int* second) {
        first[get_local_id(0)] = 100;
        inner(p, second);
        p[get_local_id(0)] += first[get_local_id(0)];
      })");
  cl_program callee = source(R"(
      kernel void inner(global int* p, local int* scratch) {
        scratch[get_local_id(0)] = get_local_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        p[get_local_id(0)] = scratch[2 - get_local_id(0)];
      })");
  const char* name = "dir/inner.h";
  EXPECT_OK(clCompileProgram(caller, 0, nullptr, "", 1, &header, &name, nullptr, nullptr));
  EXPECT_OK(clCompileProgram(callee, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  cl_int code = 0;
  EXPECT_THAT(log_of(clLinkProgram(context, 0, nullptr, "", 1, &caller, nullptr, nullptr, &code)),
              HasSubstr("'inner' is used, but not defined"));
  EXPECT_EQ(code, CL_LINK_PROGRAM_FAILURE);

  const cl_program parts[] = {
      caller, create(clLinkProgram, context, 0, nullptr, "-create-library", 1, &callee, nullptr, nullptr)};
  cl_kernel kernel =
      create(clCreateKernel, create(clLinkProgram, context, 0, nullptr, "", 2, parts, nullptr, nullptr), "k");
  for (const cl_uint index : {1, 2}) EXPECT_OK(clSetKernelArg(kernel, index, 12, nullptr));
  EXPECT_EQ(results(kernel, 3, {3}), (Ints{102, 101, 100}));
}

TEST_F(OpenClPrograms, ArgumentsOfEveryKindArrive) {
  struct Record {
    cl_char tag;
    cl_float4 vector;
  };
  for (const char* options : {"-cl-kernel-arg-info", "-cl-kernel-arg-info -cl-opt-disable"}) {
    cl_kernel kernel = kernel_of(R"(
        typedef struct { char tag; float4 vector; } Record;
        __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(uint4)))
        kernel void k(global int* restrict out, char c, Record r, short3 s, double16 d, constant int* table, global int* none) {
          vstore8((int8)(c, r.tag, r.vector.w, s.z, d.sf, table[1], none == 0, sizeof r), 0, out);
        })",
                                 options);
    cl_mem out = buffer_of(Ints(8));
    cl_double16 wide{};
    wide.s[15] = 5;
    EXPECT_EQ(enqueue(kernel, {1}), CL_INVALID_KERNEL_ARGS);
    set(kernel, out, cl_char{-1}, Record{2, {{0, 0, 0, 3}}}, cl_short3{{0, 0, -4}}, wide,
        buffer_of(Ints{0, 6}), cl_mem{});
    EXPECT_EQ(clSetKernelArg(kernel, 1, 4, &wide), CL_INVALID_ARG_SIZE);
    EXPECT_EQ(clSetKernelArg(kernel, 0, 8, static_cast<void*>(&queue)), CL_INVALID_MEM_OBJECT);
    EXPECT_EQ(enqueue(kernel, {2}, {2}), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_OK(enqueue(create(clCloneKernel, kernel), {1}));
    EXPECT_EQ(read(out), (Ints{-1, 2, 3, -4, 5, 6, 1, 32}));
    EXPECT_EQ(query_text(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES),
              "reqd_work_group_size(1,1,1) vec_type_hint(uint4)");
    EXPECT_EQ(query_text(clGetKernelArgInfo, kernel, 2, CL_KERNEL_ARG_TYPE_NAME), "Record");
    EXPECT_EQ(query<cl_uint>(clGetKernelArgInfo, kernel, 5, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
              CL_KERNEL_ARG_ADDRESS_CONSTANT);
  }
}

TEST_F(OpenClPrograms, ARangeHasOffsetsAndNoneOfCudasLimits) {
  cl_kernel kernel = kernel_of(R"(
      kernel void k(global ulong* out) {
        if (get_global_linear_id() + 1 < get_global_size(1) * get_global_size(2)) return;
        vstore8((ulong8)(get_work_dim(), get_global_id(0), get_global_id(1), get_global_id(2), get_num_groups(1), get_local_id(2), get_global_size(3), get_global_id(3)), 0, out);
      })",
                               "-cl-std=CL3.0");
  cl_mem out = buffer_of(Sizes(8));
  set(kernel, out);
  const size_t offsets[] = {size_t{1} << 40, 7, 9}, tall[] = {1, 70'000}, deep[] = {1, 1, 128},
               ones[] = {1, 1};
  EXPECT_OK(clEnqueueNDRangeKernel(queue, kernel, 2, offsets, tall, ones, NO_EVENTS));
  EXPECT_EQ(read<size_t>(out), (Sizes{2, offsets[0], 70'006, 0, 70'000, 0, 1, 0}));
  EXPECT_OK(clEnqueueNDRangeKernel(queue, kernel, 3, offsets, deep, deep, NO_EVENTS));
  EXPECT_EQ(read<size_t>(out), (Sizes{3, offsets[0], 7, 136, 1, 127, 1, 0}));
  EXPECT_OK(enqueue(kernel, {0}));
  EXPECT_EQ(enqueue(kernel, {10}, {4}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(enqueue(kernel, {2048}, {2048}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(enqueue(kernel, {1, 1, 1, 1}), CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(enqueue(kernel, {size_t{1} << 32}), CL_INVALID_GLOBAL_WORK_SIZE);
}

TEST_F(OpenClPrograms, AKernelWithImagesLeavesTheOthersAlone) {
  EXPECT_EQ(results(kernel_of(R"(
      kernel void odd(global float4* p, read_only image2d_t image) { *p = read_imagef(image, (int2)(0)); }
      kernel void k(global int* p) { *p = 4; })"),
                    1),
            Ints{4});
}

constexpr const char* kOptimizedOrNot[] = {"", "-cl-opt-disable"};

TEST_F(OpenClPrograms, InitializedThreeVectorsTakeTheRoomOfFour) {
  constexpr const char* kSource = R"(
      typedef struct { float3 centre; float radius; } Ball;
      typedef struct __attribute__((packed)) { char before; int3 middle; char after; } Packed;
      constant float3 points[3] = {(float3)(1, 2, 3), (float3)(0), (float3)(7, 8, 9)};
      constant Ball balls[2] = {{(float3)(1, 2, 3), 4}, {(float3)(5, 6, 7), 8}};
      constant struct { char3 small; Ball ball; short3 two[2]; constant float3* point; } mixed[2] =
          {{(char3)(1), {(float3)(2), 3}, {(short3)(4), (short3)(5, 6, 7)}, points + 2}};
      constant long3 sparse[20] = {(long3)(1, 2, 3), (long3)(4, 5, 6)};
      constant Packed packed[2] = {{1, (int3)(2), 3}, {4, (int3)(5), 6}};
      constant char text[] = "<3 x i8> <1, 2, 3> >";
      kernel void k(global int* p) {
        const int zero = p[0], one = zero + 1;
        const uchar3 own[3] = {(uchar3)(1, 2, 3), (uchar3)(4, 5, 6), (uchar3)(7, 8, 9)};
        vstore8((int8)(points[2 * one].y, balls[one].radius, mixed[zero].two[1].z, mixed[zero].point->x, sparse[one].x,
                       packed[one].after, own[2 * one].z, text[one]), 0, p);
      })";
  for (const char* options : kOptimizedOrNot)
    EXPECT_EQ(results(kernel_of(kSource, options), 8), (Ints{8, 8, 7, 7, 4, 6, 9, '3'})) << options;
}

TEST_F(OpenClPrograms, PairsOfCharsPassToKernelsAndFunctionsAndBack) {
  constexpr const char* kSource = R"(
      #define CALLED __attribute__((noinline))
      typedef struct { char2 pair; short after; char2 more[2]; } Holder;
      CALLED uchar2 swapped(uchar2 pair) { return pair.yx; }
      CALLED uchar2 same(uchar2 pair) { return pair; }
      CALLED uchar2 low_bits(int unused, uchar2 a, uchar2 b) { return (a + b) & (uchar2)(7); }
      CALLED Holder held(char2 pair) { Holder holder = {pair, 300, {-pair, pair.yx}}; return holder; }
      kernel void k(global int* p, uchar2 first, char2 last) {
        const Holder holder = held(last);
        vstore8((int8)(convert_int2(swapped(same(first))), low_bits(0, first, (uchar2)(1, 2)).y, holder.pair.y, holder.after,
                       holder.more[0].x, holder.more[1].x, max(last, (char2)(0)).x), 0, p);
      })";
  for (const char* options : kOptimizedOrNot) {
    cl_kernel kernel = kernel_of(kSource, options);
    cl_mem buffer = buffer_of(Ints(8));
    set(kernel, buffer, cl_uchar2{{5, 200}}, cl_char2{{3, -4}});
    EXPECT_OK(enqueue(kernel, {1}));
    EXPECT_EQ(read(buffer), (Ints{200, 5, 2, -4, 300, -3, -4, 3})) << options;
  }
}

TEST_F(OpenClPrograms, UnitsMayShareInlineFunctionsAndHaveTheSamePrivateNames) {
  const std::string common = R"(
      __attribute__((noinline)) inline int twice(int x) { return 2 * x; }
      __attribute__((noinline)) static int own(int i) { return table[i]; })";
  const std::string texts[] = {"static constant int table[] = {1, 2};" + common + R"(
      int other(int i) { printf("b"); return twice(own(i)); })",
                               "static constant int table[] = {30, 40};" + common + R"(
      int other(int i);
      kernel void k(global int* p) { printf("a"); *p = twice(own(*p)) + other(*p + 1); })"};
  for (const char* options : kOptimizedOrNot) {
    const cl_program parts[] = {source(texts[0].c_str()), source(texts[1].c_str())};
    for (cl_program part : parts)
      EXPECT_OK(clCompileProgram(part, 0, nullptr, options, 0, nullptr, nullptr, nullptr, nullptr))
          << log_of(part);
    cl_program program = create(clLinkProgram, context, 0, nullptr, "", 2, parts, nullptr, nullptr);
    testing::internal::CaptureStdout();
    const Ints found = results(create(clCreateKernel, program, "k"), 1);
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "ab");
    EXPECT_EQ(found, Ints{64});
  }
}

TEST_F(OpenClPrograms, AnArgumentMayTakeAllLocalMemoryThatWorkGroupFunctionsLeave) {
  cl_kernel kernel = kernel_of(R"(
      kernel void k(global int* p, local int* scratch) {
        scratch[get_local_id(0)] = 1;
        p[get_local_id(0)] = work_group_reduce_add(scratch[get_local_id(0)]);
      })",
                               "-cl-std=CL2.0");
  const auto group = query<size_t>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
  const auto taken = query<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE),
             all = query<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE);
  EXPECT_OK(clSetKernelArg(kernel, 1, all - taken, nullptr));
  EXPECT_EQ(results(kernel, group, {group}, {group}), Ints(group, static_cast<int>(group)));
  EXPECT_OK(clSetKernelArg(kernel, 1, all, nullptr));
  EXPECT_EQ(enqueue(kernel, {group}, {group}), CL_OUT_OF_RESOURCES);
}

TEST_F(OpenClPrograms, ArithmeticFlushesSubnormalNumbersOnlyIfAsked) {
  constexpr const char* kSource = "kernel void k(global float* p) { *p += 0x1p-140f; }";
  EXPECT_EQ(results<float>(kernel_of(kSource), 1)[0], 0x1p-140f);
  EXPECT_EQ(results<float>(kernel_of(kSource, "-cl-denorms-are-zero"), 1)[0], 0);
}

}  // namespace
}  // namespace heddle::test
