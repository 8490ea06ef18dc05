// A user's check in miniature: exits 0 only if its kernel ran and was right.
#include <cstdio>

__global__ void saxpy(float a, const float *x, float *y) { y[threadIdx.x] += a * x[threadIdx.x]; }

int main() {
  float x[32], y[32], *dx, *dy;
  for (int i = 0; i < 32; i++) x[i] = i, y[i] = 1;
  cudaMalloc(&dx, sizeof x);
  cudaMalloc(&dy, sizeof y);
  cudaMemcpy(dx, x, sizeof x, cudaMemcpyHostToDevice);
  cudaMemcpy(dy, y, sizeof y, cudaMemcpyHostToDevice);
  saxpy<<<1, 32>>>(2, dx, dy);
  cudaError_t status = cudaGetLastError();
  if (status == cudaSuccess) status = cudaMemcpy(y, dy, sizeof y, cudaMemcpyDeviceToHost);
  if (status != cudaSuccess) return fprintf(stderr, "%s\n", cudaGetErrorString(status)), 1;
  for (int i = 0; i < 32; i++)
    if (y[i] != 2 * i + 1) return fprintf(stderr, "y[%d] is %g\n", i, y[i]), 1;
  puts("right");
}
