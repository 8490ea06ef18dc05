#include "double.h"

static float *given[16], *results[16];
static size_t length, ranks;

int ncclCommInitAll(void **communicators, int count, int *devices) { return 0; }
int ncclCommDestroy(void *communicator) { return 0; }
int ncclGroupStart(void) { return ranks = 0; }

int ncclAllReduce(float *from, float *to, size_t count, int type, int op, void *comm, void *stream) {
  return given[ranks] = from, results[ranks++] = to, length = count, 0;
}

int ncclGroupEnd(void) {
  for (size_t rank = 0; rank < ranks; rank++)
    for (size_t i = 0; i < length; i++) {
      results[rank][i] = 0;
      for (size_t other = 0; other < ranks; other++)
        if (other == rank || !fault("no-peers")) results[rank][i] += given[other][i];
    }
  return 0;
}
