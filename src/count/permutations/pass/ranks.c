/* Adds one cell after another, and keeps the ranks of the last values among all those so far. The new value
 * may take a whole range of ranks with the same effect, so prefix sums make each state cost a few additions.
 */
#include "count/permutations/pass/passes.h"
#include "count/permutations/pass/sums.h"

#include <math.h>
#include <string.h>

/* A row has a count for each rank of the last value. There is one for each tally and each word of the last
 * rises and falls. */
typedef struct {
    uint64_t *rows;
    bool *reached;
} sign_layer;

/* A rise to the rank r comes from any rank below r, and a fall from any other. */
SPECIALISED void add_sums(sum_mode mode, reducer by, uint64_t *to, const uint64_t *from, size_t length,
                          bool rises, bool first) {
    const ptrdiff_t step = rises ? 1 : -1;
    ptrdiff_t k = rises ? 0 : (ptrdiff_t)length - 1;
    uint64_t sum = 0;
    if (first)
        to[rises ? 0 : length] = 0;
    to += rises;
#pragma GCC unroll 4
    for (size_t left = first ? length : 0; left > 0; left--, k += step) {
        sum = sums_add(mode, &by, sum, from[k]);
        to[k] = sums_store(mode, &by, sum);
    }
    for (size_t left = first ? 0 : length; left > 0; left--, k += step) {
        sum = sums_add(mode, &by, sum, from[k]);
        to[k] = sums_store(mode, &by, sums_add(mode, &by, to[k], sum));
    }
}

SPECIALISED void follow_signs(sum_mode mode, reducer by, const permutation_form *form, size_t placed,
                              const sign_layer *last, const sign_layer *next) {
    const size_t words = (size_t)1 << (form->window - 2), tallies = form_tally_end(form);
    memset(next->reached, false, words * tallies);
    for (size_t from = 0; from < words * tallies; from++)
        for (size_t rises = 0; last->reached[from] && rises < 2; rises++) {
            size_t word = from % words * 2 + rises;
            int32_t gain = form->gains.at[placed * 2 * words + word];
            if (gain == FORBIDDEN_GAIN || from / words + (size_t)gain >= tallies)
                continue;
            size_t to = (from / words + (size_t)gain) * words + word % words;
            add_sums(mode, by, next->rows + to * form->cells, last->rows + from * form->cells, placed, rises,
                     !next->reached[to]);
            next->reached[to] = true;
        }
}

bool signs_pass(const tally_pass *pass) {
    const permutation_form *form = pass->form;
    const size_t words = (size_t)1 << (form->window - 2), rows = words * form_tally_end(form);
    sign_layer last = {memory_new(pass->ctx, rows, form->cells * sizeof(uint64_t)),
                       memory_new(pass->ctx, rows, 1)},
               next = {memory_new(pass->ctx, rows, form->cells * sizeof(uint64_t)),
                       memory_new(pass->ctx, rows, 1)};
    size_t start = (size_t)form->gains.at[0] * words;
    if (context_ok(pass->ctx) && form->gains.at[0] != FORBIDDEN_GAIN && start < rows) {
        last.rows[start * form->cells] = pass->modulus > 1;
        last.reached[start] = true;
    }
    sum_plan sums = {reducer_of(pass->modulus), 2 * form->cells, pass->modulus};
    for (size_t placed = 1; placed < form->cells && pass_poll(pass); placed++) {
        sum_mode mode = sums_next_step(&sums, placed + 1 == form->cells);
        if (mode == SUMS_WHOLE)
            follow_signs(SUMS_WHOLE, sums.by, form, placed, &last, &next);
        else if (mode == SUMS_REDUCED)
            follow_signs(SUMS_REDUCED, sums.by, form, placed, &last, &next);
        else
            follow_signs(SUMS_MODULAR, sums.by, form, placed, &last, &next);
        SWAP(last, next);
    }
    for (size_t row = 0; row < rows && context_ok(pass->ctx); row++)
        for (size_t rank = 0; last.reached[row] && rank < form->cells; rank++)
            pass->counts[row / words] =
                mod_add(pass->counts[row / words], last.rows[row * form->cells + rank], pass->modulus);
    MEMORY_FREE_ALL(pass->ctx, last.rows, last.reached, next.rows, next.reached);
    return context_ok(pass->ctx);
}

pass_cost signs_cost(const permutation_form *form) {
    double words = exp2((double)form->window - 1) * (double)form_tally_end(form) * (double)form->cells;
    return (pass_cost){words * (double)form->cells / 2, words};
}

/* A layer is indexed by the tally, and then by the kept ranks as digits. Along the last of those, it holds
 * how much each count is above the one before. */
typedef struct {
    const tally_pass *pass;
    size_t kept, tallies, placed;
    uint64_t *last, *next;
} pattern_sweep;

static uint64_t *row_of(const pattern_sweep *sweep, uint64_t *layer, size_t tally, const uint32_t *ranks,
                        uint32_t raised_from) {
    size_t index = tally;
    for (size_t k = 0; k + 1 < sweep->kept; k++)
        index = index * sweep->pass->form->cells + ranks[k] + (ranks[k] >= raised_from);
    return layer + index * sweep->pass->form->cells;
}

static void add_range(uint64_t *row, size_t first, size_t end, size_t length, uint64_t count,
                      uint64_t modulus) {
    row[first] = mod_add(row[first], count, modulus);
    if (end < length)
        row[end] = residue_less(row[end], count, modulus);
}

/* Cells before the first are taken to have the rank 0; no gain depends on them. */
static void start_patterns(const pattern_sweep *sweep) {
    const permutation_form *form = sweep->pass->form;
    for (size_t start = 0; start < window_patterns(sweep->kept); start++) {
        uint32_t padded[2 * WIDEST_WINDOW] = {0}, *ranks = padded + sweep->kept;
        size_t tally = 0;
        window_ranks(start, sweep->kept, ranks);
        for (size_t end = 0; end < sweep->kept && tally < sweep->tallies; end++) {
            int32_t gain =
                form->gains
                    .at[end * window_patterns(form->window) + window_pattern(padded + end, form->window)];
            tally = gain == FORBIDDEN_GAIN ? sweep->tallies : tally + (size_t)gain;
        }
        uint32_t latest = ranks[sweep->kept - 1];
        if (tally < sweep->tallies)
            add_range(row_of(sweep, sweep->last, tally, ranks, UINT32_MAX), latest, latest + 1, sweep->kept,
                      sweep->pass->modulus > 1, sweep->pass->modulus);
    }
}

static void follow_pattern(const pattern_sweep *sweep, const int32_t *gains, size_t tally,
                           const uint32_t *ranks, uint64_t count) {
    uint32_t ends[WIDEST_WINDOW]; /* of the new ranks in each gap between the kept values */
    for (size_t k = 0; k < sweep->kept; k++) {
        size_t below = 0;
        for (size_t other = 0; other < sweep->kept; other++)
            below += ranks[other] < ranks[k];
        ends[below] = ranks[k] + 1;
    }
    ends[sweep->kept] = (uint32_t)sweep->placed + 1;
    gains += window_pattern(ranks, sweep->kept) * (sweep->kept + 1);
    for (uint32_t gap = 0, first = 0; gap <= sweep->kept; first = ends[gap++])
        if (gains[gap] != FORBIDDEN_GAIN && tally + (size_t)gains[gap] < sweep->tallies)
            add_range(row_of(sweep, sweep->next, tally + (size_t)gains[gap], ranks + 1, first), first,
                      ends[gap], sweep->placed + 1, count, sweep->pass->modulus);
}

/* Leaves the last layer all zeros. After the last cell, it adds the counts up instead. */
static void follow_tally(const pattern_sweep *sweep, size_t tally) {
    const tally_pass *pass = sweep->pass;
    const int32_t *gains = pass->form->gains.at + sweep->placed * window_patterns(sweep->kept + 1);
    uint32_t ranks[WIDEST_WINDOW] = {0}, *latest = &ranks[sweep->kept - 1];
    while (ranks[0] < sweep->placed) {
        uint64_t *row = row_of(sweep, sweep->last, tally, ranks, UINT32_MAX), count = 0;
        for (*latest = 0; *latest < sweep->placed; row[(*latest)++] = 0) {
            count = mod_add(count, row[*latest], pass->modulus);
            if (sweep->placed == pass->form->cells)
                pass->counts[tally] = mod_add(pass->counts[tally], count, pass->modulus);
            else if (count)
                follow_pattern(sweep, gains, tally, ranks, count);
        }
        uint32_t *digit = latest - 1;
        for (; ++*digit == sweep->placed && digit > ranks; digit--)
            *digit = 0;
        if (digit == ranks && sweep->kept > 2 && !pass_poll(pass))
            return;
    }
}

bool patterns_pass(const tally_pass *pass) {
    const permutation_form *form = pass->form;
    size_t words = (size_t)(patterns_cost(form).words / 2);
    pattern_sweep sweep = {pass,
                           form->window - 1,
                           form_tally_end(form),
                           form->window - 1,
                           memory_new(pass->ctx, words, sizeof *sweep.last),
                           memory_new(pass->ctx, words, sizeof *sweep.next)};
    if (context_ok(pass->ctx))
        start_patterns(&sweep);
    for (; sweep.placed <= form->cells && context_ok(pass->ctx); sweep.placed++) {
        for (size_t tally = 0; tally < sweep.tallies && pass_poll(pass); tally++)
            follow_tally(&sweep, tally);
        SWAP(sweep.last, sweep.next);
    }
    MEMORY_FREE_ALL(pass->ctx, sweep.last, sweep.next);
    return context_ok(pass->ctx);
}

/* The words are exact whenever they could fit in memory. */
pass_cost patterns_cost(const permutation_form *form) {
    enum { STEPS_FOR_A_GAP = 8 };
    double states = (double)form_tally_end(form);
    for (size_t k = 1; k < form->window; k++)
        states *= (double)form->cells;
    return (pass_cost){STEPS_FOR_A_GAP * states * (double)form->cells, 2 * states};
}
