// With the other files of this folder, one program in three languages. Both CUDA units have a private
// kernel and constant of the same name, and all the work is done before and after main.
#include "../check.h"

extern "C" int* allocate_in_c(void);
int fetch_in_cxx(const int* value);
void multiply_in_other_unit(int* value);

static __constant__ int operand = 2;
static __global__ void apply(int* value) { *value += operand; }
__global__ void negate(int* value) { *value = -*value; }

struct Lifetime {
  Lifetime() {
    apply<<<1, 1>>>(value);
    multiply_in_other_unit(value);
    apply<<<1, 1>>>(value);
    std::printf("%d\n", fetch_in_cxx(value));
  }

  ~Lifetime() {
    negate<<<1, 1>>>(value);
    std::printf("%d\n", fetch_in_cxx(value));
    negate<<<1, 1>>>(value);
  }

  int* value = allocate_in_c();
} lifetime;

int main() { OK(cudaGetLastError()); }
