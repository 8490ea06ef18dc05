#include "double.h"

enum { I8 = 3, I32 = 10, F8 = 28 };

/* Attributes by their numbers: the transposes are 3 and 4, the bias 8, and a layout's order 1. */
typedef struct {
  int type;
  int64_t rows, columns, leading, attributes[16];
} Thing;

static int make(Thing **thing) { return *thing = calloc(1, sizeof(Thing)), 0; }

static int set(Thing *thing, int attribute, void *value, size_t size) {
  return memcpy(&thing->attributes[attribute], value, size), 0;
}

int cublasLtCreate(Thing **handle) { return make(handle); }
int cublasLtMatmulDescCreate(Thing **operation, int compute, int scale) { return make(operation); }
int cublasLtMatmulDescSetAttribute(Thing *t, int a, void *v, size_t n) { return set(t, a, v, n); }
int cublasLtMatrixLayoutSetAttribute(Thing *t, int a, void *v, size_t n) { return set(t, a, v, n); }

int cublasLtMatrixLayoutCreate(Thing **layout, int type, int64_t rows, int64_t columns, int64_t ld) {
  make(layout);
  return **layout = (Thing){type, rows, columns, ld}, 0;
}

static size_t at(Thing *layout, int transposed, int64_t row, int64_t column) {
  return transposed != layout->attributes[1] ? row * layout->leading + column
                                             : row + column * layout->leading;
}

static double element(void *data, int type, size_t i) {
  if (type != I8 && type != F8) return get(data, type, i);
  int byte = ((int8_t *)data)[i], size = byte & 127;
  if (type == I8) return byte;
  return (byte < 0 ? -1 : 1) * (size ? (8 + size % 8) * (double)(1 << size / 8) / 1024 : 0);
}

int cublasLtMatmul(void *handle, Thing *operation, void *alpha, void *a, Thing *as, void *b,
                   Thing *bs, void *beta, void *c, Thing *cs, void *d, Thing *ds, void *algorithm,
                   void *workspace, size_t size, void *stream) {
  int ta = operation->attributes[3], tb = operation->attributes[4];
  int64_t k = ta ? as->rows : as->columns;
  void *bias = fault("lost-bias") ? NULL : (void *)operation->attributes[8];
  if ((fault("drops-terms") && size) || fault("always-drops-terms")) k -= k > 10000 ? k % 64 : 0;
  for (int64_t i = 0; i < ds->rows; i++)
    for (int64_t j = 0; j < ds->columns; j++) {
      double sum = bias ? get(bias, ds->type, i) : 0;
      for (int64_t l = 0; l < k; l++)
        sum += element(a, as->type, at(as, ta, i, l)) * element(b, bs->type, at(bs, tb, l, j));
      if (ds->type == I32) ((int32_t *)d)[at(ds, 0, i, j)] = sum;
      put(d, ds->type, at(ds, 0, i, j), sum);
    }
  return 0;
}
