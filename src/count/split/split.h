/* The split frontier: wide boards with local rules, as two passes of vector additions over each line.
 * docs/methods.md has its limits.
 *
 * Each half of a line is run once on its own side's states (plan/frontier.h), and compiled to a straight-line
 * program of additions. In it, a copy is only a new name, states that lead nowhere are dropped, and each
 * stretch of additions stays in the first cache. A panel that meets only some of the middles gets a program
 * that skips the others, where that repays its making. With a total, each count is a power series that is cut
 * off at the bound, and an addition shifts one operand, so the programs do not grow. A total with only a
 * lower bound is all the outcomes less those below it.
 *
 * Each proved symmetry has a shortcut, which is not always taken:
 * - The mirror from the first line to the last is not, if its marks would cost more than the lines saved, as
 *   for dominating sets, or if the two ends differ and memory does not hold both.
 * - The fold needs a stencil, 4 cells in a line and 100,000 states. It is not taken if the line does not wrap
 *   and the middle needs more than a bit at each cut, as for kings, or if it would cost the mirror, as for
 *   bent tiles.
 * - The trace needs a stencil, 3 lines, no blocked cell, and at most 2^22 states at a cell.
 * - The unrolled torus takes no tiles, blocked cells or `around`.
 *
 * Only a plain count has a stencil, with at most 64 cells in a line, 16 symbols and 11 words in a state. The
 * mirror and the unrolled torus also serve a total over the whole board, a goal that is a sum of such totals,
 * and a weight that depends only on a cell's symbol. Without the last two shortcuts, a torus keeps its first
 * lines in every state, which squares their number.
 *
 * For an exact count, one sweep in floats proves a bound: it rescales by powers of two, raises what would
 * underflow, and allows for the rounding of every addition. A trace is bounded by the number of all its
 * walks. The 31-bit primes then share the early lines (early.h), up to 128 lines and 32 primes. A long count
 * with a checkpoint first sweeps for one prime alone, with snapshots, so that it advances however often it is
 * stopped. */
#pragma once

#include "count/method.h"

/* Says whether it applies, which way round, and at what cost, without doing the work. It looks at a corner
 * of the board only, for about a hundredth of the time that it foretells. */
bool split_plan(ways_context *ctx, const problem *question, const count_options *options, const measure *how,
                count_plan *plan);

/* The same for the table of methods, which passes over very narrow and very wide boards. */
bool split_consider(count_attempt *attempt);

/* Under prices, a small board takes less time to solve than to estimate, or to sweep. So this sets out, and
 * stops if the halves have many states. The plan applies if it has finished. */
bool split_try(count_attempt *attempt);
void split_release(count_attempt *attempt);

/* Whether it is for this kind of problem and this measure. */
bool split_serves(const problem *question, const measure *how);

/* It declines if the rest of the board holds an obstacle, such as a fault. It makes a new machine, as its
 * snapshots depend on the order in which the fields' values are met. */
count_ending split_run(count_attempt *attempt, measured *found);

/* One sweep for all the targets of the machine's tally, which is rising: by_total[t] becomes the count of the
 * outcomes whose gains add up to t, for t <= most, and by_total[most + 1] that of the rest. At an obstacle it
 * is false, with no failure. */
bool split_count_totals(ways_context *ctx, const problem *question, const count_options *options,
                        const count_plan *plan, int64_t most, mpz_t *by_total);

/* About how many sweeps in narrow lanes an answer costs. */
double split_sweeps(const problem *question, const measure *how);

/* What tests choose, to reach on small boards what only pays on large ones; and what was then done, for them
 * and the benchmark. */
typedef struct {
    enum { SHORTCUTS_THAT_PAY, SHORTCUTS_NONE, SHORTCUTS_ALL } shortcuts;
    bool keeps_no_programs;
    bool stages_all;     /* as in pass_planner */
    bool shuns_stencils; /* it neither folds nor traces */
    bool only_small;     /* for split_try */
    bool mirrored, unrolled, folded, traced;
    bool unmarked; /* a half was joined to itself without a record */
    size_t shared_lines;
    size_t score_bytes;             /* of each best score, in the end */
    const char *obstacle;           /* why it declined, if it did */
    double numbers;                 /* the most that are held at once */
    double additions, bytes_passed; /* for each term of one sweep in narrow lanes */
} split_tactics;

bool split_count_by(ways_context *ctx, const problem *question, const count_options *options,
                    const measure *how, const count_plan *plan, split_tactics *tactics, measured *found);
