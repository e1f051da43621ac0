/* What a method of counting is given, and how it answers. Each is a row of the table in choice/methods.c,
 * with:
 *
 *   plan     fills in attempt->plan, after a bounded part of the work. False only on a failure.
 *   run      follows a plan that applies, and goes on from whatever the plan has left in attempt->kept. It
 *            fills in a `measured` that comes as zero.
 *   release  frees that.
 *   foretell improves the figures of a plan that will only be shown. Most methods have no need of it. */
#pragma once

#include "base/ledger.h"
#include "lang/problem.h"
#include "measure/measure.h"
#include "measure/measured.h"

typedef enum {
    METHOD_AUTO,
    METHOD_SWEEP,        /* cell by cell, over the states that are reached */
    METHOD_SUBSETS,      /* a sweep with the set of used symbols as a direct index */
    METHOD_SPLIT,        /* the split frontier */
    METHOD_MATRIX,       /* matrix powers over the lines that repeat */
    METHOD_RECURRENCE,   /* a proved recurrence over them */
    METHOD_PATHS,        /* row by row over a map */
    METHOD_LANES,        /* best values, with what reads the input kept out of the machine */
    METHOD_ELIMINATE,    /* tables over a few cells each, joined in a searched order */
    METHOD_MOTZKIN,      /* paths and cycles on a flat board, with Motzkin words as a direct index */
    METHOD_MATES,        /* sets of edges on any graph, with the frontier packed into words */
    METHOD_REGIONS,      /* bounds on `components` on a board, with the partitions packed into words */
    METHOD_TOTALS,       /* coefficients and binomials, where the rules see only totals */
    METHOD_PERMUTATIONS, /* ranks, insertions or rook numbers, in place of the set of used symbols */
    METHOD_SEARCH,       /* depth first over bit sets, for states that hardly merge */
    METHOD_COUNT
} count_method;

typedef struct {
    uint64_t modulus;    /* or EXACT; the problem's own plays no part */
    count_method method; /* one that is forced and does not apply is WAYS_LIMIT */
    ledger *ledger;      /* or NULL */
} count_options;

/* What a method would take. */
typedef struct {
    bool applies;
    count_method method;
    bool by_columns;
    double states, seconds, bytes;
    bool at_least;      /* the figures may be far too low, as when the states were still growing */
    double transitions; /* from one state at one cell, if that is known */
    size_t width;       /* of an elimination: the most variables in a table; 0 if there are no tables */
    bool sparse;        /* it sweeps, and `width` is that of its frontier */
    double tried;       /* the share of the cells that planning has already counted */
    bool finished;      /* planning has left only the answer to be read off */
} count_plan;

typedef struct {
    ways_context *ctx;
    const problem *question;
    const count_options *options;
    const char *wanted; /* the name of their method */
    measure measure;
    count_plan plan; /* it comes with the method, and the direction that is likely to be best */
    void *kept;
    const char *obstacle; /* why it declined, for the user who forced it */
} count_attempt;

/* A method declines, with nothing recorded in the context, when it finds on the way that it is no use. */
typedef enum { RUN_DONE, RUN_DECLINED, RUN_FAILED } count_ending;
