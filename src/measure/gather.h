/* A batch that is added many times, sorted by its targets, so that each sum is made in a register. */
#pragma once

#include "measure/measure.h"

/* The states from first to end - 1, each times the factor. */
typedef struct {
    uint32_t first, end;
    union {
        uint64_t residue;
        double real;
    };
} row_entry;

/* Starts as {0}. */
struct gather {
    word_list ends; /* of each target's entries */
    LIST(row_entry) entries;
    bool wide;                    /* residues: a row's sum may not fit in a word, */
    double growth;                /* and is at most so many times the largest term; */
    bool defers;                  /* the caller sets this to leave the sums unreduced */
    double longest;               /* floats: the most entries in a row, */
    double least_rate, most_rate; /* the sizes of the factors other than 0, */
    bool has_negatives;           /* and whether one is negative */
    word_list bands;              /* residues: where each band begins and ends; see find_bands */
    LIST(uint64_t) prefixes;
};

/* Whether the measure is the faster for them. */
bool gather_serve(const measure *how);

/* The batch is in the order of its sources. */
bool gather_build(ways_context *ctx, const measure *how, gather *sorted, size_t sources, size_t targets,
                  const transition *batch, size_t count);
void gather_free(ways_context *ctx, gather *sorted);
