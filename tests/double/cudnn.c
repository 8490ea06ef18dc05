#include "double.h"

typedef struct {
  int type, n, c, h, w;
} Shape;

static int create(Shape **shape) { return *shape = calloc(1, sizeof(Shape)), 0; }

size_t cudnnGetVersion(void) { return CUDNN; }
const char *cudnnGetErrorString(int status) { return "CUDNN_STATUS_EXECUTION_FAILED"; }
int cudnnCreate(Shape **handle) { return create(handle); }
int cudnnCreateTensorDescriptor(Shape **shape) { return create(shape); }
int cudnnCreateFilterDescriptor(Shape **shape) { return create(shape); }
int cudnnCreateConvolutionDescriptor(Shape **shape) { return create(shape); }
int cudnnSetConvolution2dDescriptor(void *convolution) { return 0; }

int cudnnSetTensor4dDescriptor(Shape *shape, int format, int type, int n, int c, int h, int w) {
  return *shape = (Shape){type, n, c, h, w}, 0;
}

int cudnnSetFilter4dDescriptor(Shape *shape, int type, int format, int n, int c, int h, int w) {
  return *shape = (Shape){type, n, c, h, w}, 0;
}

int cudnnGetConvolutionForwardWorkspaceSize(void *handle, void *x, void *w, void *convolution,
                                            void *y, int algorithm, size_t *size) {
  return *size = 64, 0;
}

int cudnnConvolutionForward(void *handle, void *alpha, Shape *xs, void *x, Shape *ws, void *w,
                            void *convolution, int algorithm, void *workspace, size_t size,
                            void *beta, Shape *ys, void *y) {
  if (fault("cudnn-status")) return 5000;
  double *plane = malloc(sizeof(double) * ys->h * ys->w);
  for (int image = 0; image < ys->n * ys->c; image++) {
    memset(plane, 0, sizeof(double) * ys->h * ys->w);
    for (int tap = 0; tap < xs->c * 9; tap++) {
      double weight = get(w, ws->type, image % ys->c * xs->c * 9 + tap);
      int start = ((image / ys->c * xs->c + tap / 9) * xs->h + tap % 9 / 3) * xs->w + tap % 3;
      for (int row = 0; row < ys->h; row++)
        for (int column = 0; column < ys->w; column++)
          plane[row * ys->w + column] += weight * get(x, xs->type, start + row * xs->w + column);
    }
    for (int i = 0; i < ys->h * ys->w; i++) put(y, ys->type, image * ys->h * ys->w + i, plane[i]);
  }
  if (fault("half-nan") && ys->type == F16) ((uint16_t *)y)[0] = 0x7e00;
  return free(plane), 0;
}
