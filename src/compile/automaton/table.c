/* A small automaton is listed in full, made to pay as soon as a match is certain, and minimised by Moore's
 * refinement. States of several rules multiply, so even one that is saved here counts. */
#include "compile/automaton/layer.h"

/* Steps looked at before a pass is given up: a few milliseconds. Only long chains reach it, and those have
 * nothing to merge. */
enum { MOST_WORK = 1 << 20 };

typedef struct {
    uint32_t to, paid, paid_if_last;
} entry;

typedef struct {
    layer base;
    LIST(entry) entries;
} table;

static entry *row_of(const table *self, size_t state) {
    return self->entries.at + state * self->base.classes;
}

static bool read_table(ways_context *ctx, layer *base, uint32_t state, uint32_t class, bool last,
                       automaton_step *step) {
    (void)ctx;
    entry found = row_of((table *)base, state)[class];
    *step =
        last ? (automaton_step){AUTOMATON_SPENT, found.paid_if_last} : (automaton_step){found.to, found.paid};
    return true;
}

static void free_table(ways_context *ctx, layer *base) {
    LIST_FREE(ctx, &((table *)base)->entries);
    memory_free(ctx, base);
}

/* False if there are too many states, or on failure. */
static bool explore(ways_context *ctx, table *self, layer *below, size_t most_states) {
    intern_table seen = {0};
    bool going = intern_add(ctx, &seen, (uint32_t[]){AUTOMATON_SPENT}, 1) != NO_ID &&
                 intern_add(ctx, &seen, (uint32_t[]){AUTOMATON_START}, 1) != NO_ID;
    for (uint32_t id = 0; going && id < intern_count(&seen); id++)
        for (uint32_t class = 0; going && class < below->classes; class ++) {
            automaton_step step, last_step;
            uint32_t state = *intern_words(&seen, id);
            going = below->read(ctx, below, state, class, false, &step) &&
                    below->read(ctx, below, state, class, true, &last_step) &&
                    (step.state = intern_add(ctx, &seen, &step.state, 1)) < most_states &&
                    LIST_PUSH(ctx, &self->entries, (entry){step.state, step.paid, last_step.paid});
        }
    self->base.states = (uint32_t)intern_count(&seen);
    intern_free(ctx, &seen);
    return going;
}

static bool may_escape(const table *self, size_t state, const bool *in_doubt) {
    for (const entry *step = row_of(self, state); step < row_of(self, state + 1); step++)
        if (!step->paid_if_last || (!step->paid && in_doubt[step->to]))
            return true;
    return false;
}

/* A state is in doubt if some way of going on and stopping pays nothing. A step to any other pays now. */
static bool pay_early(ways_context *ctx, table *self) {
    bool *in_doubt = memory_new(ctx, self->base.states, sizeof *in_doubt), changed = true;
    if (!in_doubt)
        return false;
    for (size_t work = 0; changed && work < MOST_WORK; work += self->entries.count) {
        changed = false;
        for (size_t state = self->base.states; state-- > 0;)
            if (!in_doubt[state] && may_escape(self, state, in_doubt))
                in_doubt[state] = changed = true;
    }
    for (entry *step = row_of(self, 0); !changed && step < row_of(self, self->base.states); step++)
        if (!in_doubt[step->to])
            *step = (entry){AUTOMATON_SPENT, 1, step->paid_if_last};
    memory_free(ctx, in_doubt);
    return true;
}

/* Splits the blocks by their steps, numbering them in order of their first states. Returns how many there
 * are, or 0 on failure. `key` has room for a row. */
static size_t refine(ways_context *ctx, const table *self, const uint32_t *blocks, uint32_t *finer,
                     entry *key) {
    intern_table rows = {0};
    for (size_t state = 0; state < self->base.states && context_ok(ctx); state++) {
        for (uint32_t class = 0; class < self->base.classes; class ++) {
            key[class] = row_of(self, state)[class];
            key[class].to = blocks[key[class].to];
        }
        finer[state] = intern_add(ctx, &rows, &key->to, (size_t)3 * self->base.classes);
    }
    size_t count = context_ok(ctx) ? intern_count(&rows) : 0;
    intern_free(ctx, &rows);
    return count;
}

/* If the start is as good as spent, all states are, and it keeps a row like that of AUTOMATON_SPENT. */
static void merge_blocks(table *self, const uint32_t *blocks) {
    uint32_t merged = 0;
    for (size_t state = 0; state < self->base.states; state++) {
        if (blocks[state] != merged && state != AUTOMATON_START)
            continue;
        for (uint32_t class = 0; class < self->base.classes; class ++) {
            entry step = row_of(self, state)[class];
            row_of(self, merged)[class] = (entry){blocks[step.to], step.paid, step.paid_if_last};
        }
        merged++;
    }
    self->base.states = merged;
}

static bool minimise(ways_context *ctx, table *self) {
    uint32_t *both = memory_new(ctx, self->base.states, 2 * sizeof *both);
    entry *key = memory_new(ctx, self->base.classes, sizeof *key);
    for (size_t round = 0, count = 1; both && key && round * self->entries.count < MOST_WORK; round++) {
        uint32_t *blocks = both + round % 2 * self->base.states,
                 *finer = both + (round + 1) % 2 * self->base.states;
        size_t before = count;
        count = refine(ctx, self, blocks, finer, key);
        if (count == before)
            merge_blocks(self, finer);
        if (count == before || count == 0 || count == self->base.states)
            break;
    }
    MEMORY_FREE_ALL(ctx, both, key);
    return context_ok(ctx);
}

bool layer_tabulate(ways_context *ctx, layer **top, size_t most_states, size_t most_steps) {
    layer *below = *top;
    table *self = below->classes ? memory_new(ctx, 1, sizeof *self) : NULL;
    if (!self)
        return context_ok(ctx);
    self->base = (layer){read_table, free_table, below->classes, .once = below->once, .limit = below->limit};
    bool listed = explore(ctx, self, below, MIN(most_states, most_steps / below->classes)) &&
                  (!below->once || pay_early(ctx, self)) && minimise(ctx, self);
    layer *unused = listed ? below : &self->base;
    *top = listed ? &self->base : below;
    unused->free(ctx, unused);
    return context_ok(ctx);
}
