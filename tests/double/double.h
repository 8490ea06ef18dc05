/* A test double of the NVIDIA driver, the CUDA runtime, cuBLAS and cuDNN. It computes on the CPU.
 * Its faults are chosen when it is compiled, since a cell inherits no environment variables. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef FAULT
#define FAULT "none"
#endif
#ifndef GPUS
#define GPUS 1
#endif
#ifndef CAPABILITY
#define CAPABILITY 90
#endif
#ifndef CUDA
#define CUDA 12040
#endif
#ifndef CUDNN
#define CUDNN 90100
#endif

static inline int fault(const char *name) { return strcmp(FAULT, name) == 0; }

/* The GPUs that CUDA_VISIBLE_DEVICES leaves. GPU i has the UUID GPU-0i0i0i0i-... */
static inline int visible(int *gpus) {
  const char *list = getenv("CUDA_VISIBLE_DEVICES");
  int count = 0;
  if (!list) {
    for (; count < GPUS; count++) gpus[count] = count;
    return count;
  }
  while (list && *list) {
    int gpu = (strncmp(list, "GPU-", 4) == 0 ? list[5] : list[0]) - '0';
    if (gpu < 0 || gpu >= GPUS) break;
    gpus[count++] = gpu;
    list = strchr(list, ',');
    if (list) list++;
  }
  return count;
}

enum { F32 = 0, F64 = 1, F16 = 2, BF16 = 14 };

static inline size_t width(int type) { return type == F64 ? 8 : type == F32 ? 4 : 2; }

/* Half precision by hand, for normal numbers: not every compiler has _Float16. */
static inline double get(const void *data, int type, size_t i) {
  if (type == F32) return ((const float *)data)[i];
  if (type == F64) return ((const double *)data)[i];
  uint32_t half = ((const uint16_t *)data)[i], bits = half << 16;
  if (type == F16) bits = (half & 0x8000) << 16 | ((half & 0x7fff) + (112 << 10)) << 13;
  float value;
  memcpy(&value, &bits, 4);
  return value;
}

static inline void put(void *data, int type, size_t i, double value) {
  float single = (float)value;
  uint32_t bits;
  memcpy(&bits, &single, 4);
  if (type == F32) ((float *)data)[i] = single;
  if (type == F64) ((double *)data)[i] = value;
  if (type == BF16) ((uint16_t *)data)[i] = (bits + 0x8000) >> 16;
  if (type == F16) {
    int32_t rest = (int32_t)(((bits & 0x7fffffff) + 0x1000) >> 13) - (112 << 10);
    ((uint16_t *)data)[i] = (bits >> 16 & 0x8000) | (rest < 0x400 ? 0 : rest);
  }
}
