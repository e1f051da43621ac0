/* The additions in portable C, which the other kernels are tested against, and the choice between them. */
#include "kernel/add.h"

#include "kernel/intrinsics.h"

#include <assert.h>
#include <string.h>

enum { VECTOR_BYTES = 16 };

/* The compiler turns these into whatever vectors every CPU of the architecture has, or into plain words. */
typedef uint32_t narrow_vector __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
typedef uint64_t wide_vector __attribute__((vector_size(VECTOR_BYTES), aligned(8), may_alias));

static inline void add_narrow(void *to, const void *a, const void *b, uint32_t modulus) {
    narrow_vector less = *(const narrow_vector *)a + *(const narrow_vector *)b - modulus;
    *(narrow_vector *)to = less + (-(less >> 31) & modulus);
}

static inline void add_wide(void *to, const void *a, const void *b, uint64_t modulus) {
    wide_vector less = *(const wide_vector *)a + *(const wide_vector *)b - modulus;
    *(wide_vector *)to = less + (-(less >> 63) & modulus);
}

static inline void transpose(char *patch, const char *slots, const uint32_t *rows, size_t size) {
    for (size_t r = 0; r < LANES; r++) {
        const char *row = slots + (size_t)rows[r] * LANES * size;
#pragma GCC unroll 16
        for (size_t c = 0; c < LANES; c++)
            memcpy(patch + (c * LANES + r) * size, row + c * size, size);
    }
}

static void transpose_narrow(void *patch, const void *slots, const uint32_t *rows) {
    transpose(patch, slots, rows, sizeof(uint32_t));
}

static void transpose_wide(void *patch, const void *slots, const uint32_t *rows) {
    transpose(patch, slots, rows, sizeof(uint64_t));
}

#include "kernel/add_loops.h"

const add_kernel add_portable[] = ADD_KERNELS;

const add_kernel *add_kernel_for(isa set, lane_type type) {
    static const add_kernel *const tables[ISA_COUNT] = {[ISA_PORTABLE] = add_portable, VECTOR_KERNELS(add)};
    assert(tables[set]);
    return &tables[set][type];
}

/* The values that are finished with form a stack, linked through their `uses`. */
size_t add_assign_slots(addition *program, size_t count, program_value *values, size_t slots) {
    const uint32_t none = UINT32_MAX;
    uint32_t finished = none;
    for (size_t k = 0; k < count; k++) {
        values[program[k].a].uses++;
        values[program[k].b].uses++;
    }
    for (size_t k = 0; k < count; k++) {
        addition next = program[k];
        const uint32_t operands[] = {next.b, next.a};
        for (size_t side = 0; side < 2; side++)
            if (--values[operands[side]].uses == 0) {
                values[operands[side]].uses = finished;
                finished = operands[side];
            }
        values[next.to].slot = finished == none ? (uint32_t)slots++ : values[finished].slot;
        finished = finished == none ? none : values[finished].uses;
        program[k] = (addition){values[next.to].slot, values[next.a].slot, values[next.b].slot};
    }
    return slots;
}
