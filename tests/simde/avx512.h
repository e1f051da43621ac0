/* Put before each x86 kernel to run it on a CPU that lacks its instructions: SIMDe, and then the intrinsics
 * that SIMDe 0.7 does not have. */
#pragma once

#define WAYS_EMULATED_INTRINSICS
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#define __mmask8 simde__mmask8
#define __mmask16 simde__mmask16
#define __mmask32 simde__mmask32
#define __mmask64 simde__mmask64

#ifndef _mm512_alignr_epi64
static inline simde__m512i _mm512_alignr_epi64(simde__m512i high, simde__m512i low, int places) {
    simde__m512i both[] = {low, high};
    return simde_mm512_loadu_si512((const char *)both + 8 * places);
}
#endif

/* That of SIMDe 0.7 keeps a lane whose sign is 0, where the instruction clears it. */
#undef _mm256_sign_epi32
#define _mm256_sign_epi32(a, signs)                                                                          \
    simde_mm256_andnot_si256(simde_mm256_cmpeq_epi32(signs, simde_mm256_setzero_si256()),                    \
                             simde_mm256_sign_epi32(a, signs))
