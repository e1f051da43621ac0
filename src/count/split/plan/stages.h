/* A long program in stages, each of which works in the first cache.
 *
 * A stage gathers its operands into the first slots, adds there, and sends the results on: a band that is
 * complete goes straight to its patch, and the rest to far slots. So the counts are not copied before and
 * after the program, and what lies beyond the cache is known in advance and can be fetched early. Most stages
 * have the same additions, which are kept once and stay in the cache too. */
#pragma once

#include "base/table/intern.h"
#include "kernel/add.h"

/* Measured: a stage may have about so many operands. */
enum { CACHED_IN_STAGES = 640 };

/* The near slots are followed by a band of zeros, and then by the far ones. */
enum { NEAR_SLOTS = SHORT_SLOTS, FIRST_FAR_SLOT = NEAR_SLOTS + LANES };

/* Its lists follow each other in `moves`. A place is a slot of a band in a table, which has the panel's input
 * patches, then its output patches, and then the worker's slots. */
typedef struct {
    uint32_t body, additions;
    uint32_t gathers; /* a place for each */
    uint32_t fetches; /* likewise */
    uint32_t stores;  /* a band of the table, and the slots of its rows */
    uint32_t copies;  /* the slot to and the slot from */
} stage;

/* Starts as {0}. */
typedef struct {
    LIST(stage) stages;
    word_list moves;
    intern_table bodies; /* of short additions */
    size_t slots;
} staged_program;

/* A program that gives each sum a new value. Value 0 is zero, and the inputs follow it. */
typedef struct {
    const addition *sums;
    size_t count, values;
    const uint32_t *input_rows; /* NO_ID for one that is not used */
    const uint32_t *row_values; /* for each row of the output */
    size_t inputs, input_bands, output_bands;
    const word_list *group_ends; /* where the sums can be cut at little cost */
    size_t first_run;            /* so many sums come before any that needs the whole input read */
} stage_source;

/* No patch is written before all are read. Free it even on failure. */
bool stages_make(ways_context *ctx, const stage_source *given, staged_program *program);
void stages_free(ways_context *ctx, staged_program *program);

/* What one worker runs a program on. */
typedef struct {
    const add_kernel *kernel;
    uint64_t modulus;
    char **bands, **slot_bands; /* the table, and where the worker's slots begin in it */
    bool transposes;            /* the outputs; if not, each row is a slot of its patch */
} stage_bench;

/* Fills in the rest of the table, from bench->slot_bands on. */
void stages_point_at_slots(const staged_program *program, const stage_bench *bench, char *slots,
                           size_t slot_bytes);

/* An output band that is the band of zeros is not stored. */
void stages_run(const staged_program *program, const stage_bench *bench);
