/* Plans a sweep as a list of passes, two for each line. A pass is compiled once for each kind of line and
 * each layout that it meets, so lines that repeat cost nothing more. */
#pragma once

#include "count/split/plan/folded.h"
#include "count/split/plan/layout.h"
#include "count/split/plan/program.h"

/* Narrow lanes do as many bits in a second as wide ones, in half the memory. */
enum { PRIME_BITS = 31 };

/* A pass takes all the counts through half a line, one panel at a time. A panel is all the counts of one
 * group of the other side, with one of the group's values in each lane. */
typedef struct {
    uint32_t kind;
    part side;
    const layout *before, *after;
    int64_t base_gain;
    uint64_t top_gain;  /* it adds from base_gain to base_gain + top_gain to the tally, or to the loss */
    double growth_bits; /* it multiplies the largest count by at most 2^growth_bits */
    /* With weights: no number that is not 0 shrinks by more than 2^shrink_bits, or is rounded more often. */
    double shrink_bits, roundings;
    const uint64_t *denominators; /* as in half_dag */
    size_t denominator_count;
    size_t longest;   /* the additions of its longest program */
    double additions; /* of slots, over all panels */
    size_t slots, widest, transitions;
    size_t extra_patches; /* what the panels that grow need */
    bool resident;        /* if not, its programs are made anew for each use, to save memory */
    bool staged;          /* all its programs are, or none */
    /* Program 0 reads every block, and serves the panels that have no program of their own. */
    LIST(half_program) programs;
    uint32_t *panel_programs;
} pass;

typedef LIST(pass *) pass_list;

static inline uint32_t pass_zero_slot(const pass *half) {
    return half->staged ? NEAR_SLOTS : row_slot(half->before->sides[half->side].band_count * LANES);
}

/* Makes the passes of one board, and owns them. */
typedef struct {
    frontier front;
    stencil folded;  /* if it has any words, the kinds of line are its own, and not the frontier's */
    bool stages_all; /* for tests: programs of any length are staged, for a tiny cache */
    layout_store layouts;
    word_list line_kinds; /* for each line of the board */
    word_list kind_uses;  /* how many lines there are of each kind */
    double sweeps;        /* how often each line is expected to run */
    size_t program_bytes; /* how much more memory resident programs may take */
    intern_table pass_keys;
    pass_list passes;
    const layout *start;
    half_dag spare; /* empty, with the memory of the last half */
} pass_planner;

/* Close it even on failure. False without a failure means that front.obstacle stands in the way. */
bool planner_open(ways_context *ctx, pass_planner *planner, const problem *question, const measure *how,
                  machine_options options, double sweeps);
void planner_close(pass_planner *planner);

/* The lanes that a measure runs in; for a best score, the narrowest that it may. */
lane_type measure_lanes(const measure *how);

/* Adds the passes of a line of this kind, and moves *shape on. */
bool planner_add_line(pass_planner *planner, uint32_t kind, const layout **shape, pass_list *passes);

/* The same for the board's lines from first to end - 1. */
bool planner_add_lines(pass_planner *planner, int64_t first, int64_t end, const layout **shape,
                       pass_list *passes);

/* Only a pass that is not resident needs these. */
bool pass_prepare(pass_planner *planner, pass *half);
void pass_release(ways_context *ctx, pass *half);

/* Estimated seconds on one core for one term in narrow lanes. */
double passes_seconds(const pass_list *passes);

/* The ends of one sweep: the state that it starts from, and the state whose count is read. */
typedef struct {
    count_spot from, to;
    uint64_t times; /* how many sweeps it stands for */
} endpoints;

/* The passes that a count runs; the trunk is those that every sweep runs. A plain schedule adds up its
 * sweeps. A mirrored one goes from the start along the trunk and on to both ends, and multiplies the counts
 * of the states that they share (mirror.h). */
typedef struct {
    const layout *first;
    pass_list trunk;
    LIST(endpoints) sweeps;
    bool mirrored;
    pass_list near_end, far_end; /* no far end means the near one again */
    bool trunk_is_far_end;       /* or else the trunk's own counts; the near end too may then be empty */
} pass_schedule;

void pass_schedule_free(ways_context *ctx, pass_schedule *schedule);

typedef struct {
    double additions, moved;      /* of slots; and the patches that are read and written back */
    size_t patches, slots, bands; /* the most that are ever in use */
    int64_t least, most;          /* of the outcomes' tallies */
    size_t terms;                 /* how many tallies one sweep spans */
    bool resident;                /* every pass is */
} pass_totals;

pass_totals pass_schedule_totals(const pass_schedule *schedule);
