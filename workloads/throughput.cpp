// OpenCL: the peak rates of float4 multiply-adds, and of reading memory. Arguments: MiB to read, part.
//
// The rates go to standard error. Part 1 computes, and part 2 reads.
#include <cmath>

#include "opencl_support.h"

const std::string kSource = SOURCE_HERE R"(
kernel void compute(global float4* results, float factor, int rounds) {
  float4 x = (float4)(0, 1, 2, 3) + get_local_id(0), y = factor;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int step = 0; step < STEPS; ++step) x = mad(x, y, y);
  }
  results[get_global_id(0)] = x;
}

kernel void stream(global const float4* input, global float* sums) {
  input += get_group_id(0) * get_local_size(0) * LOADS + get_local_id(0);
  float4 sum = 0;
#pragma unroll
  for (int load = 0; load < LOADS; ++load) sum += input[load * get_local_size(0)];
  sums[get_global_id(0)] = sum.x + sum.y + sum.z + sum.w;
})";

constexpr size_t kGroup = 128;
constexpr int kSteps = 32, kLoads = 16;

bool compute(const Session& session) {
  constexpr int kRounds = 16;
  constexpr float kFactor = 0.9990234375f;
  cl_uint units = 0;
  check(clGetDeviceInfo(session.device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, nullptr));
  const size_t items = units * 56 * kGroup;
  cl_mem results = session.copy_to_device(std::vector<float>(4 * items));
  const double nanoseconds = session.run("compute", {items}, {kGroup}, results, kFactor, kRounds);
  if (nanoseconds > 0)
    std::fprintf(stderr, "%.1f GFLOPS\n", 2.0 * 4 * kSteps * kRounds * items / nanoseconds);

  std::vector<float> expected(kGroup + 3);
  for (size_t start = 0; start < expected.size(); ++start) {
    expected[start] = start;
    for (int step = 0; step < kSteps * kRounds; ++step)
      expected[start] = std::fma(expected[start], kFactor, kFactor);
  }
  const std::vector<float> found = session.copy_to_host<float>(results, 4 * items);
  bool ok = true;
  for (size_t i = 0; i < found.size(); ++i)
    ok &= std::abs(found[i] / expected[i / 4 % kGroup + i % 4] - 1) < 1e-4f;
  return ok;
}

bool stream(const Session& session, size_t bytes) {
  std::vector<float> input(bytes / sizeof(float)), expected(input.size() / 4 / kLoads);
  for (size_t i = 0; i < input.size(); ++i)
    expected[i / (4 * kGroup * kLoads) * kGroup + i / 4 % kGroup] += input[i] = next_random() % 16;
  cl_mem sums = session.copy_to_device(std::vector<float>(expected.size()));
  const double nanoseconds =
      session.run("stream", {expected.size()}, {kGroup}, session.copy_to_device(input), sums);
  if (nanoseconds > 0) std::fprintf(stderr, "%.1f GB/s\n", bytes / nanoseconds);
  return session.copy_to_host<float>(sums, expected.size()) == expected;
}

int main(int argc, char** argv) {
  const size_t bytes = size_t{1 << 20} * size_argument(argc, argv, 64);
  const Session session(kSource, "-DSTEPS=" + std::to_string(kSteps) + " -DLOADS=" + std::to_string(kLoads));
  bool ok = true;
  for (const int part : chosen_parts(argc, argv, 2))
    ok &= part == 1 ? compute(session) : stream(session, bytes);
  return verdict(ok);
}
