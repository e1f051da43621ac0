/* For the tests of the kernels. They are plain programs that need neither cmocka nor GMP, so that they can
 * also be built for another CPU: see tests/emulated. */
#pragma once

#include "base/table/intern.h"
#include "kernel/isa.h"

#include <stdio.h>
#include <stdlib.h>

/* Ends the program with a message, in the manner of printf, unless the condition holds. */
#define kernel_check(condition, ...)                                                                         \
    ((condition) ? (void)0                                                                                   \
                 : (fprintf(stderr, "%s:%d: ", __FILE__, __LINE__), fprintf(stderr, __VA_ARGS__),            \
                    fputc('\n', stderr), exit(EXIT_FAILURE)))

static inline uint64_t kernel_random(uint64_t *seed) {
    return hash_mix(hash_mix(++*seed, 0), 0);
}

/* Zeroed, and of just this size, so that a sanitizer sees any access beyond it. */
static inline void *kernel_allocate(size_t count, size_t size) {
    void *block = calloc(MAX(count, 1), size);
    kernel_check(block, "out of memory");
    return block;
}

/* Runs the test on each set that the CPU has, and names it. */
static inline void kernel_test_each(void (*test)(isa set)) {
    for (int set = 0; set < ISA_COUNT; set++)
        if (isa_supported((isa)set)) {
            test((isa)set);
            printf("%s: ok\n", isa_name((isa)set));
        }
}
