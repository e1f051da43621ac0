/* The tropical kernel for any CPU, and the choice of a kernel. */
#include "kernel/tropical/tropical.h"

/* The compiler turns these into whatever vectors every CPU of the architecture has, or into plain words. */
typedef int64_t lanes __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t narrow_lanes __attribute__((vector_size(16)));

static inline lanes lanes_of(bool wide, int64_t cost) {
    int64_t word = wide ? cost : cost << 32 | cost;
    return (lanes){word, word};
}

static inline lanes lanes_lower(bool wide, lanes least, lanes row, lanes cost) {
    if (wide) {
        lanes change = row + cost - least;
        return least + (change & change >> 63);
    }
    narrow_lanes change = (narrow_lanes)row + (narrow_lanes)cost - (narrow_lanes)least;
    return (lanes)((narrow_lanes)least + (change & change >> 31));
}

#include "kernel/tropical/tropical_loops.h"

static void tropical_narrow(void *to, const costed_row *terms, size_t count, size_t bytes) {
    lower_row(false, to, terms, count, bytes);
}

static void tropical_wide(void *to, const costed_row *terms, size_t count, size_t bytes) {
    lower_row(true, to, terms, count, bytes);
}

tropical_kernel *tropical_kernel_for(isa set, bool wide) {
#if defined(__x86_64__)
    if (set == ISA_AVX2 || set == ISA_AVX512)
        return wide ? tropical_wide_avx2 : tropical_narrow_avx2;
#endif
    (void)set;
    return wide ? tropical_wide : tropical_narrow;
}
