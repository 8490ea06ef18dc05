#include <math.h>

#include "double.h"

static int length, rows;

int cufftPlan1d(int *plan, int n, int type, int batch) {
  length = n, rows = batch;
  return fault("fft-status") ? 5 : 0;
}

int cufftExecR2C(int plan, float *in, float *out) {
  double turn = (fault("fft-sign") ? 2 : -2) * M_PI / length;
  for (int row = 0; row < rows; row++, in += length)
    for (int k = 0; k <= length / 2; k++) {
      double real = 0, imaginary = 0;
      for (int i = 0; i < length; i++)
        real += in[i] * cos(turn * i * k), imaginary += in[i] * sin(turn * i * k);
      *out++ = real, *out++ = imaginary;
    }
  return 0;
}
