// nvcc's host compiler always has this header, so programs include it even if they do not use OpenMP.
// Without -fopenmp, these are the answers for a program whose OpenMP pragmas are ignored.
#pragma once

#if __has_include_next(<omp.h>) && defined(_OPENMP)
#include_next <omp.h>
#elif defined(_OPENMP)
#error "-fopenmp needs clang's OpenMP library: install libomp-19-dev"
#else
#include <stddef.h>
#include <sys/time.h>

static __inline__ void omp_set_num_threads(int threads) { (void)threads; }
static __inline__ int omp_get_num_threads(void) { return 1; }
static __inline__ int omp_get_max_threads(void) { return 1; }
static __inline__ int omp_get_num_procs(void) { return 1; }
static __inline__ int omp_get_thread_num(void) { return 0; }

static __inline__ double omp_get_wtime(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return (double)now.tv_sec + 1e-6 * (double)now.tv_usec;
}
#endif
