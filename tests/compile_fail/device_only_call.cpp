// With CALL_FROM_HOST this must not compile, whether as C++ or as CUDA.
#include "compute/core/macros.h"

KERMA_DEVICE inline int on_the_gpu(int x) {
    return x + 1;
}

int on_the_host(int x) {
#ifdef CALL_FROM_HOST
    return on_the_gpu(x);
#else
    return x;
#endif
}
