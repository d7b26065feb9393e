// The built-in functions that are ours.
#include <cmath>

#include "tests/opencl/api/driver.h"

namespace heddle::test {
namespace {

using OpenClBuiltIns = Driver;

TEST_F(OpenClBuiltIns, PrintfTakesVectors) {
  cl_kernel kernel = kernel_of(R"(
      kernel void k(global int* p) {
        *p = 1 + printf("%v2hhd %d|%#v3hx %s|%4.1v4hlf|%v2lf %v2ld %c%%\n", (char2)(-1, 2), 3, (ushort3)(10, 11, 65535), "text",
                        (float4)(0.5f, 1, 2, -3), (double2)(0.25, 8), (long2)(-5, 1L << 40), 'z');
      })");
  testing::internal::CaptureStdout();
  const Ints returned = results(kernel, 1);
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "-1,2 3|0xa,0xb,0xffff text| 0.5, 1.0, 2.0,-3.0|0.250000,8.000000 -5,1099511627776 z%\n");
  EXPECT_EQ(returned, Ints{1});
}

TEST_F(OpenClBuiltIns, NativeFunctionsAreClose) {
  const std::vector<float> found = results<float>(kernel_of(R"(
      kernel void k(global float* p) {
        const float3 x = (float3)(1, 2, 0.75f + *p);
        vstore16((float16)(native_sin(x).z, native_cos(x).z, native_tan(x).z, native_exp(x).z, native_exp2(x).z, native_exp10(x).z,
                           native_log(x).z, native_log2(x).z, native_log10(x).z, native_sqrt(x).z, native_rsqrt(x).z, native_recip(x).z,
                           native_divide(x, x.zxy).z, native_powr(x, x.zxy).z, half_exp(x).z, half_sin(x).z), 0, p);
      })"),
                                                  16);
  const float x = 0.75f;
  EXPECT_THAT(found,
              testing::Pointwise(
                  testing::FloatNear(1e-4f),
                  std::vector{std::sin(x), std::cos(x), std::tan(x), std::exp(x), std::exp2(x),
                              std::pow(10.0f, x), std::log(x), std::log2(x), std::log10(x), std::sqrt(x),
                              1 / std::sqrt(x), 1 / x, x / 2, x * x, std::exp(x), std::sin(x)}));
}

TEST_F(OpenClBuiltIns, ThoseThatLibclcLacks) {
  EXPECT_EQ(results(kernel_of(R"(
      kernel void k(global int* p) {
        local int3 tile[2];
        const int zero = p[0];
        vstore8((int8)(1, 2, 3, 0, 4, 5, 6, 0), 0, p);
        barrier(CLK_GLOBAL_MEM_FENCE);
        event_t copied = async_work_group_copy(tile, (global int3*)p, 2, 0);
        wait_group_events(1, &copied);
        const uchar16 bytes = vload16(0, (global uchar*)p + 1 + zero);
        vstore8((int8)(tile[1].z, bytes.s3, bytes.sf, ctz(zero + 40), ctz((char)zero), ctz((1L << 40) + zero), mad_hi(zero + (1 << 30), 12, 2),
                       32 * smoothstep(0.0, 4.0, (double2)(zero + 1)).y), 0, p);
      })",
                              "-cl-std=CL2.0"),
                    8),
            (Ints{6, 2, 4, 3, 8, 40, 5, 5}));
}

TEST_F(OpenClBuiltIns, AtomicsAndGenericPointers) {
  constexpr const char* kSource = R"(
      global atomic_int lock = ATOMIC_VAR_INIT(0);
      int place(void* p) { return (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0); }
      kernel void k(global long* p) {
        local atomic_uint highest;
        const int id = get_global_id(0);
        if (get_local_id(0) == 0) atomic_init(&highest, 0);
        work_group_barrier(CLK_LOCAL_MEM_FENCE);
        atomic_fetch_max_explicit(&highest, id, memory_order_relaxed, memory_scope_work_group);
        atomic_fetch_sub((global atomic_long*)p, 1L << 33);
        work_group_barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) != 0) return;
        for (int free = 0; !atomic_compare_exchange_weak_explicit(&lock, &free, 1, memory_order_acquire, memory_order_relaxed);) free = 0;
        p[1] += atomic_load(&highest);
        atomic_store_explicit(&lock, 0, memory_order_release);
        int own = id;
        if (id == 0) p[2] = place(p) + 10 * place(&highest) + 100 * place(&own);
      })";
  // The highest ids of 40 groups of 10 are 9, 19, ... 399.
  for (const char* options : {"-cl-std=CL2.0", "-cl-std=CL3.0"})
    EXPECT_EQ(results<int64_t>(kernel_of(kSource, options), 3, {400}, {10}),
              (std::vector<int64_t>{-400 * (int64_t{1} << 33), 8160, 421}));
}

TEST_F(OpenClBuiltIns, SubGroupsAreWarps) {
  cl_kernel kernel = kernel_of(R"(
      kernel void k(global int* p) {
        if (get_local_linear_id() == 37)
          vstore4((int4)(get_sub_group_id(), get_sub_group_local_id(), get_sub_group_size(), 100 * get_max_sub_group_size() + get_num_sub_groups()), 0, p);
      })",
                               "-cl-std=CL3.0");
  const Sizes group{8, 5};
  EXPECT_EQ(results(kernel, 4, group, group), (Ints{1, 5, 8, 3202}));
  EXPECT_EQ(query<size_t>(clGetKernelSubGroupInfo, kernel, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 16,
                          group.data()),
            2);
}

TEST_F(OpenClBuiltIns, DoubleFunctionsTakeAnyArgument) {
  std::vector<double> arguments{0, 1e-310, 1e-9, 0.3, 1, 20, 708.9, 710.4, 711, INFINITY, NAN};
  for (int exponent = 15; exponent < 308; exponent += 4) arguments.push_back(std::pow(10.0, exponent));
  for (const double argument : std::vector(arguments)) arguments.push_back(-argument);
  cl_kernel kernel = kernel_of(R"(
      kernel void k(global double* out, global const double* in) {
        const double x = in[get_global_id(0)];
        vstore4((double4)(sin(x), cos(x), sinh(x), cosh((double3)(x)).z), get_global_id(0), out);
      })");
  cl_mem out = buffer_of(std::vector<double>(4 * arguments.size()));
  set(kernel, out, buffer_of(arguments));
  EXPECT_OK(enqueue(kernel, {arguments.size()}));
  std::vector<double> expected;
  for (const double x : arguments)
    expected.insert(expected.end(), {std::sin(x), std::cos(x), std::sinh(x), std::cosh(x)});
  // Within 4 units in the last place, as the specification asks.
  EXPECT_THAT(read<double>(out), testing::Pointwise(testing::NanSensitiveDoubleEq(), expected));
}

TEST_F(OpenClBuiltIns, LdexpRoundsOnceAndKeepsNan) {
  const auto check = [&]<typename T>(T, const char* options) {
    using Limits = std::numeric_limits<T>;
    constexpr int kReach = 3 * Limits::max_exponent;
    std::vector<T> values, expected;
    Ints exponents;
    for (const T value : {T{0}, Limits::denorm_min(), T{-1} / 3, 1 + Limits::epsilon(), Limits::max(),
                          Limits::infinity(), Limits::quiet_NaN()}) {
      for (int k = -kReach; k <= kReach; ++k) {
        values.push_back(value);
        exponents.push_back(k == -kReach ? INT32_MIN : k == kReach ? INT32_MAX : k);
        expected.push_back(std::ldexp(value, exponents.back()));
      }
    }
    cl_kernel kernel = kernel_of(R"(
        kernel void k(global T* x, global int* n) { x[get_global_id(0)] = ldexp(x[get_global_id(0)], n[get_global_id(0)]); })",
                                 options);
    cl_mem buffer = buffer_of(values);
    set(kernel, buffer, buffer_of(exponents));
    EXPECT_OK(enqueue(kernel, {values.size()}));
    const std::vector<T> found = read<T>(buffer);
    for (size_t i = 0; i < found.size(); ++i)
      ASSERT_TRUE(std::isnan(expected[i]) ? std::isnan(found[i]) : found[i] == expected[i])
          << values[i] << ' ' << exponents[i];
  };
  check(float{}, "-DT=float");
  check(double{}, "-DT=double");
}

TEST_F(OpenClBuiltIns, SaturatingConversionsMakeZeroOfNan) {
  EXPECT_EQ(
      results<int64_t>(kernel_of(R"(
      kernel void k(global long* p) {
        const double zero = *p, none = zero / zero;
        const double4 x = (double4)(none, -2.5, 2.5, 1e30) + zero;
        vstore16((long16)(convert_long4(convert_int4_sat(x)), convert_long4_sat_rtn(convert_float4(x)),
                          convert_long4(convert_uchar4_sat_rtp(x)), convert_long4(convert_short4_sat_rte(-x))), 0, p);
      })"),
                       16),
      (std::vector<int64_t>{0, -2, 2, INT32_MAX, 0, -3, 2, INT64_MAX, 0, 0, 3, 255, 0, 2, -2, INT16_MIN}));
}

TEST_F(OpenClBuiltIns, SubnormalNumbersArePromisedOnlyWhereFunctionsKeepThem) {
  EXPECT_FALSE(query<cl_device_fp_config>(clGetDeviceInfo, device, CL_DEVICE_SINGLE_FP_CONFIG) &
               CL_FP_DENORM);
  EXPECT_TRUE(query<cl_device_fp_config>(clGetDeviceInfo, device, CL_DEVICE_DOUBLE_FP_CONFIG) & CL_FP_DENORM);
  EXPECT_THAT(results<double>(kernel_of(R"(
      kernel void k(global double* p) { vstore2((double2)(ldexp(1 + *p, -1030), exp2(*p - 1030)), 0, p); })"),
                              2),
              testing::Each(0x1p-1030));
}

}  // namespace
}  // namespace heddle::test
