/* This architecture's intrinsics. VECTOR_KERNELS lists its kernels in a table that is indexed by the
 * instruction set. */
#pragma once

#if defined(__x86_64__)
#define VECTOR_KERNELS(name) [ISA_AVX2] = name##_avx2, [ISA_AVX512] = name##_avx512
#if !defined(WAYS_EMULATED_INTRINSICS) /* tests bring their own, to run what the CPU lacks */
#include <immintrin.h>
#endif
#elif defined(__aarch64__)
#define VECTOR_KERNELS(name) [ISA_NEON] = name##_neon
#include <arm_neon.h>
#else
#define VECTOR_KERNELS(name)
#endif
