#include "double.h"

int cuInit(unsigned flags) {
  int gpus[16];
  if (fault("driver-mismatch")) return 803;
  if (fault("compat-in-cell") && getenv("CUDA_CACHE_MAXSIZE")) return 804;
  /* As when the device nodes do not reach a container: only cells set CUDA_CACHE_MAXSIZE. */
  if (fault("hidden-from-cell") && getenv("CUDA_CACHE_MAXSIZE")) return 100;
  return visible(gpus) ? 0 : 100;
}

int cuGetErrorName(int status, const char **name) {
  *name = status == 803 ? "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"
          : status == 804 ? "CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE"
                          : "CUDA_ERROR_UNKNOWN";
  return 0;
}

int cuDriverGetVersion(int *version) { return *version = 13000, 0; }

int cuDeviceGetCount(int *count) {
  int gpus[16];
  return *count = visible(gpus), 0;
}

int cuDeviceGet(int *device, int index) {
  int gpus[16];
  visible(gpus);
  return *device = gpus[index], 0;
}

int cuDeviceGetName(char *name, int size, int device) {
  return snprintf(name, size, "Test Double"), 0;
}

int cuDeviceGetUuid(char *uuid, int device) { return memset(uuid, device, 16), 0; }

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  if (attribute == 18) return *value = fault("unified"), 0;
  return *value = attribute == 75 ? CAPABILITY / 10 : CAPABILITY % 10, 0;
}
