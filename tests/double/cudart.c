#include "double.h"

static int device;

int cudaRuntimeGetVersion(int *version) { return *version = CUDA, 0; }

const char *cudaGetErrorName(int status) {
  return status == 2    ? "cudaErrorMemoryAllocation"
         : status == 35 ? "cudaErrorInsufficientDriver"
                        : "cudaErrorInvalidDevice";
}

int cudaFree(void *pointer) {
  free(pointer);
  return fault("no-memory") ? 2 : fault("old-driver") ? 35 : 0;
}

int cudaMemGetInfo(size_t *available, size_t *total) {
  *total = (size_t)16 << 30;
  *available = fault("little-memory") || fault("unified") ? 40 << 20 : *total;
  return 0;
}

int cudaMalloc(void **pointer, size_t size) { return (*pointer = malloc(size)) ? 0 : 2; }
int cudaMemset(void *pointer, int value, size_t size) { return memset(pointer, value, size), 0; }
int cudaMemcpy(void *to, const void *from, size_t size, int kind) { return memcpy(to, from, size), 0; }
int cudaDeviceSynchronize(void) { return 0; }
int cudaGetLastError(void) { return 0; }
int cudaDeviceEnablePeerAccess(int peer, unsigned flags) { return 0; }

int cudaSetDevice(int index) {
  int gpus[16];
  return index < visible(gpus) ? (device = index, 0) : 101;
}

int cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size) {
  if (to_device == from_device) return 101;
  if (!fault("lost-peer-copy")) memcpy(to, from, size);
  return 0;
}
