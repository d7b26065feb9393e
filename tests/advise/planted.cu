// Kernels with one bottleneck each. Usage: planted KIND, or with the kind on standard input.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

constexpr unsigned kThreads = 8192, kWords = 16 * kThreads;

__device__ unsigned thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void gather(const unsigned* in, unsigned* out) {
  unsigned sum = 0;
  for (unsigned i = 0; i < 8; ++i) sum += in[thread() + i * kThreads];  // gathers
  out[thread()] = sum;
}

__global__ void scatter(unsigned* out) {
  for (unsigned i = 0; i < 8; ++i) out[thread() + i * kThreads] = i;
}

/// A table of 24 KiB, read again and again.
__global__ void look_up(const unsigned* in, unsigned* out) {
  unsigned sum = 0;
  for (unsigned i = 0; i < 16; ++i) sum += in[(33 * thread() + i * 1056) % 6144];
  out[thread()] = sum;
}

__global__ void share(unsigned* out) {
  __shared__ volatile unsigned tile[64];
#pragma unroll
  for (unsigned i = 0; i < 64; ++i) tile[threadIdx.x + i % 4 * 8] = i;
  out[thread()] = tile[0] < 64;
}

__constant__ unsigned table[1024];

__global__ void constants(unsigned* out) {
  unsigned sum = 0;
  for (unsigned i = 0; i < 128; ++i) sum += table[(blockIdx.x + 32 * i) % 1024];
  out[thread()] = sum;
}

__global__ void order(unsigned* out) { out[atomicAdd(&out[kThreads], 1)] = thread(); }

__global__ void compute(unsigned* out) {
  float a = thread(), b = 1, c = 2, d = 3;
#pragma unroll 16
  for (unsigned i = 0; i < 256; ++i) {
    a = a * a + 1;
    b = b * a + 1;
    c = c * a + 1;
    d = d * a + 1;
  }
  out[thread()] = a + b + c + d > 0;
}

int main(int count, char** arguments) {
  char kind[32] = "";
  if (count > 1) std::strncpy(kind, arguments[1], sizeof kind - 1);
  if (count == 1 && std::scanf("%31s", kind) != 1) return 7;
  if (FILE* const file = std::strcmp(kind, "file") == 0 ? std::fopen("kind.txt", "r") : nullptr) {
    if (std::fscanf(file, "%31s", kind) != 1) return 7;
  }
  if (const char* const forced = std::getenv("PLANTED")) std::strncpy(kind, forced, sizeof kind - 1);
  if (std::strcmp(kind, "either") == 0) std::strcpy(kind, std::fopen("kind.txt", "r") ? "gather" : "compute");
  const auto is = [&](const char* name) { return std::strcmp(kind, name) == 0; };
  if (is("file")) return 7;

  unsigned *in, *out;
  cudaMalloc(&in, 4 * kWords);
  cudaMalloc(&out, 4 * kWords);
  if (is("gather")) gather<<<32, 256>>>(in, out);
  if (is("scatter")) scatter<<<32, 256>>>(out);
  if (is("look_up")) look_up<<<32, 256>>>(in, out);
  if (is("share")) share<<<8, 32>>>(out);
  if (is("constants")) constants<<<8, 32>>>(out);
  if (is("order")) order<<<32, 256>>>(out);
  if (is("compute")) compute<<<12, 256>>>(out);
  if (is("fault")) scatter<<<32, 256>>>(nullptr);
  std::vector<unsigned> words(kWords);
  cudaMemcpy(words.data(), out, 4 * kWords, cudaMemcpyDeviceToHost);
}
