// heddle cc -ptx scale.cu -o scale.ptx
__global__ void scale(float* values, float factor, unsigned count) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) values[index] *= factor;
}
