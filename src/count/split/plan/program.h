/* Compiles the dag of half a line to a straight-line program of additions. */
#pragma once

#include "count/split/plan/half.h"
#include "count/split/plan/stages.h"

/* Where a program finds its inputs and leaves its outputs. */
typedef struct {
    const uint32_t *input_slots; /* for each input of the dag; NO_ID for one that is always zero */
    const uint32_t *output_rows; /* for each output: its place in the program's `rows` */
    size_t row_count;
    uint32_t zero_slot;  /* it follows every input's, and is only read */
    size_t cached_slots; /* how many fit in the first cache */
    gain_kind gains;
    size_t
        staged_bands; /* to compile it in stages: the bands of the inputs, which then have rows for slots */
} program_frame;

typedef struct {
    addition *additions;
    uint32_t
        *lags; /* for each addition, the gain that its b takes first, as a power of z or a price; or NULL */
    size_t count, slots;
    uint32_t *rows;        /* the slot that holds each output; the zero slot where there is none */
    uint32_t *row_lags;    /* the power of z that it is still to be multiplied by; NULL without a tally */
    staged_program staged; /* if it has stages, they take the place of the arrays */
} half_program;

/* Free it even on failure. */
bool half_program_make(ways_context *ctx, const half_dag *dag, const program_frame *frame,
                       half_program *program);
void half_program_free(ways_context *ctx, half_program *program);
