/* What a window does to the linkings depends only on how many ends cross the cut outside it, and not on where
 * they are. So it is compiled to additions once for each such number. */
#pragma once

#include "count/motzkin/links.h"
#include "kernel/add.h"

/* The counts of one pattern of the window's edges. Bit 0 is the edge from the left, and the others come from
 * above; afterwards the last goes to the right, and the others go down. */
typedef struct {
    uint32_t pattern, count;
    uint32_t first_slot;   /* of an input; it has whole patches */
    const uint32_t *slots; /* of an output: where each count is, also for whole patches */
    uint64_t sources;      /* of an output: a bit for each input pattern that can lead to it */
} program_port;

/* Slot 0 must hold zeros, and keeps them. */
typedef struct {
    const addition *additions;
    size_t count, slots;
    program_port inputs[WINDOW_PATTERNS / 2], outputs[WINDOW_PATTERNS / 2];
    size_t input_count, output_count;
} link_program;

/* Starts with its first three members set, and the rest 0. */
typedef struct {
    ways_context *ctx;
    const link_tables *links;
    bool spanning;
    arena programs;
    size_t program_bytes; /* about what those take */
    /* For the program that is being made. */
    LIST(addition) additions;
    uint32_t values;
    arena names;
} link_compiler;

/* `outside` does not count the arc. Both return NULL on failure; a program lasts as long as its compiler. */
const link_program *compile_window(link_compiler *compiler, const board_window *window, int outside);

/* Between two rows. For each linking of the other half of the board, its one output has the sum of the counts
 * that complete it. With `turns`, that half's columns are in the opposite order. */
const link_program *compile_join(link_compiler *compiler, int ends, bool arc_crosses, bool turns);

/* At least the memory that compiling the joins of up to so many strands takes. */
double join_bytes(bool any_cycles, int strands);

/* It can be used again. */
void compiler_free(link_compiler *compiler);

static inline size_t whole_patches(size_t count) {
    return (count + LANES - 1) / LANES * LANES;
}
