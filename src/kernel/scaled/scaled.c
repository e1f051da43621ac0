/* The loops in portable C, which the other kernel is tested against, and the choice between them. */
#include "kernel/scaled/scaled.h"

#include "base/modular.h"

/* The estimated quotient is at most 1 short, so the product is below twice the modulus. */
static void add_residues(uint64_t *sums, const uint64_t *terms, size_t count, uint64_t factor,
                         uint64_t quotient, uint64_t modulus) {
    for (size_t k = 0; k < count; k++) {
        uint64_t product = terms[k] * factor - (terms[k] * quotient >> 32) * modulus;
        sums[k] = mod_add(sums[k], mod_add(product, 0, modulus), modulus);
    }
}

static void add_reals(real *sums, const real *terms, size_t count, double factor) {
    typedef double __attribute__((vector_size(16), aligned(8), may_alias)) pair;
    size_t k = 0;
    for (; k + 2 <= count; k += 2)
        *(pair *)(sums + k) += *(const pair *)(terms + k) * factor;
    if (k < count)
        sums[k] += terms[k] * factor;
}

static void combine(uint64_t *sums, const scaled_row *terms, size_t count, size_t length) {
    for (size_t k = 0; k < length; k++) {
        uint64_t sum = 0;
        for (const scaled_row *term = terms; term < terms + count; term++)
            sum += term->row[k] * term->factor;
        sums[k] = sum;
    }
}

const scaled_kernel scaled_portable = {add_residues, add_reals, combine};

const scaled_kernel *scaled_kernel_for(isa set) {
#if defined(__x86_64__)
    if (set == ISA_AVX2 || set == ISA_AVX512)
        return &scaled_avx2;
#endif
    (void)set;
    return &scaled_portable;
}
