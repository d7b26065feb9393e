static __constant__ int operand = 7;
static __global__ void apply(int* value) { *value *= operand; }

void multiply_in_other_unit(int* value) { apply<<<1, 1>>>(value); }
