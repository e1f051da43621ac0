/* A state is the past, as runs of equal weights from the last cell back. It reaches only as far as some
 * window that has begun could still pass the bound, and all before that counts as weight 0. So "at least one
 * 1" keeps the length of a run, and "at most two" the places of the last two. A window that sticks out at
 * either end is part of one that does not, so it may be held to the bound too. */
#include "compile/automaton/layer.h"

enum { RUN_WEIGHT, RUN_LENGTH, RUN_WORDS };

typedef struct {
    layer base;
    window_bound bound;
    uint32_t *weights;
    int64_t heaviest;
    intern_table pasts;
    word_list runs;
} window;

/* How many words of `runs` matter to the windows that are still open. It shortens the last of those runs. */
static size_t forget_decided(window *self) {
    int64_t cells = self->bound.length - 1;
    int64_t spare =
        self->bound.length * self->heaviest - self->bound.most - 1; /* that the past may fall short */
    size_t kept = 0;
    for (bool whole = spare >= 0; whole && kept < self->runs.count;) {
        uint32_t *run = self->runs.at + kept;
        int64_t shortfall = self->heaviest - run[RUN_WEIGHT];
        int64_t length = MIN(MIN(cells, run[RUN_LENGTH]), shortfall ? spare / shortfall : cells);
        whole = length == run[RUN_LENGTH];
        run[RUN_LENGTH] = (uint32_t)length;
        cells -= length;
        spare -= length * shortfall;
        kept += length ? RUN_WORDS : 0;
    }
    return kept && !self->runs.at[kept - RUN_WORDS + RUN_WEIGHT] ? kept - RUN_WORDS : kept;
}

static bool read_window(ways_context *ctx, layer *base, uint32_t state, uint32_t symbol, bool last,
                        automaton_step *step) {
    window *self = (window *)base;
    *step = (automaton_step){AUTOMATON_SPENT, 0};
    if (state == AUTOMATON_SPENT)
        return true;
    const uint32_t *past = intern_words(&self->pasts, state), weight = self->weights[symbol];
    size_t words = intern_length(&self->pasts, state);
    self->runs.count = 0;
    if (((!words || past[RUN_WEIGHT] != weight) &&
         !(LIST_PUSH(ctx, &self->runs, weight) && LIST_PUSH(ctx, &self->runs, 0))) ||
        !LIST_APPEND(ctx, &self->runs, past, words))
        return false;
    self->runs.at[RUN_LENGTH]++;
    int64_t total = 0;
    for (size_t k = 0; k < self->runs.count; k += RUN_WORDS)
        total += (int64_t)self->runs.at[k + RUN_WEIGHT] * self->runs.at[k + RUN_LENGTH];
    step->paid = total > self->bound.most;
    if (!last && !step->paid)
        step->state = intern_add(ctx, &self->pasts, self->runs.at, forget_decided(self));
    return step->state != NO_ID;
}

static bool catch_up_window(ways_context *ctx, layer *base) {
    (void)base;
    return context_ok(ctx);
}

static void free_window(ways_context *ctx, layer *base) {
    window *self = (window *)base;
    intern_free(ctx, &self->pasts);
    MEMORY_FREE_ALL(ctx, self->weights, self->runs.at, self);
}

bool layer_add_window(ways_context *ctx, window_bound bound, const uint32_t *weights, uint32_t symbols,
                      layer **top) {
    window *self = memory_new(ctx, 1, sizeof *self);
    if (!self)
        return false;
    *self = (window){
        {read_window, free_window, symbols, true, .met = {&self->pasts}, .catch_up = catch_up_window},
        bound,
        .weights = memory_new(ctx, symbols, sizeof *weights)};
    *top = &self->base;
    for (uint32_t k = 0; self->weights && k < symbols; k++) {
        self->weights[k] = weights[k];
        self->heaviest = MAX(self->heaviest, (int64_t)weights[k]);
    }
    const uint32_t no_past = 0; /* half a run, so that only AUTOMATON_SPENT has it */
    return context_ok(ctx) && intern_add(ctx, &self->pasts, &no_past, 1) == AUTOMATON_SPENT &&
           intern_add(ctx, &self->pasts, &no_past, 0) == AUTOMATON_START;
}
