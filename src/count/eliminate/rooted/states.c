#include "count/eliminate/rooted/states.h"

#include "count/eliminate/factors/suits.h"

#include <string.h>

enum { LONGEST_PERIOD = 6, FEWEST_VALUES = 2 * LONGEST_PERIOD, MOST_SHARE = 8, FEW_REGIONS = 3 };

/* What is known of one value of a sum. */
enum { REFUSED = 1, TOUCHED = 2 };

/* A sum over cells, and what the rules say of each value that it can reach. */
typedef struct {
    bool is_read;
    int64_t shares[MOST_ROOTED_SYMBOLS];
    size_t values;
    uint8_t *verdicts; /* of the neighbours, a row for each symbol of the vertex */
    value_cycle cycles[MOST_ROOTED_SYMBOLS];
} watched_sum;

typedef struct {
    uint32_t symbol, neighbours, regions;
} vertex_state;

typedef struct {
    ways_context *ctx;
    const problem *question;
    column_set *columns;
    bool chooses, in_one_piece;
    size_t symbols, symbol; /* of a vertex: how many, and the one in hand */
    watched_sum neighbours, regions;
    vertex_state states[MOST_VERTEX_STATES];
    vertex_states *made;
} state_maker;

static bool is_connection(const lowered *node, connect_kind kind) {
    return node->kind == LOWERED_TRACKER && node->tracker == TRACK_CONNECT && node->index == kind;
}

static bool counts_regions(const lowered *node) {
    return is_connection(node, CONNECT_COUNT) && node->set;
}

bool states_follow(const model *parsed, const rule_form *form) {
    const lowered *condition = rule_lowered(form)->condition;
    choice_kind kind = parsed->choice.kind;
    if (is_connection(condition, CONNECT_SHAPE))
        return kind != CHOOSE_CYCLE && !parsed->choice.spanning && !parsed->choice.end_count;
    return rule_is_local(parsed, form) || (!form->statement->loop_count && condition->uses & USES_CELLS &&
                                           reads_only(condition, counts_regions));
}

static watched_sum *sum_of_rule(state_maker *self, const rule_form *form) {
    return rule_is_local(self->question->model, form) ? &self->neighbours : &self->regions;
}

/* All that read the neighbours must read one and the same sum, and so for the regions. */
static bool note_read(const state_maker *self, const lowered *read, watched_sum *sum) {
    int64_t shares[MOST_ROOTED_SYMBOLS] = {0};
    if (read->kind == LOWERED_CELL)
        return true;
    if (!find_shares(self->columns, self->question, read, shares) ||
        (sum->is_read && memcmp(shares, sum->shares, sizeof shares) != 0))
        return false;
    memcpy(sum->shares, shares, sizeof shares);
    return sum->is_read = true;
}

static bool note_reads(state_maker *self, const rule_form *form) {
    const lowered_rule *checked = rule_lowered(form);
    bool ok = true;
    for (size_t k = 0; ok && k < checked->read_count; k++)
        ok = note_read(self, checked->reads[k], sum_of_rule(self, form));
    return ok;
}

static bool open_sum(ways_context *ctx, watched_sum *sum, size_t terms, size_t rows) {
    int64_t largest = 0;
    for (size_t k = 0; k < MOST_ROOTED_SYMBOLS; k++) {
        if (sum->shares[k] < 0 || sum->shares[k] > MOST_SHARE)
            return false;
        largest = MAX(largest, sum->shares[k]);
    }
    sum->values = MAX((size_t)largest * terms + 1, FEWEST_VALUES);
    return (sum->verdicts = memory_new(ctx, rows, sum->values)) != NULL;
}

static bool read_sum(const column_scope *names, const lowered *node, column_id *found) {
    const state_maker *self = names->job;
    if (!node->area && node->kind != LOWERED_TRACKER)
        return false;
    *found = node->kind == LOWERED_CELL ? column_of_symbol(self->columns, self->question, self->symbol)
                                        : column_variable(self->columns, 0);
    return true;
}

static bool test_values(state_maker *self, const rule_form *form) {
    const watched_sum *sum = sum_of_rule(self, form);
    column_scope names = scope_of_constants();
    names.read = read_sum;
    names.job = self;
    for (self->symbol = 0; self->symbol < (sum == &self->regions ? 1 : self->symbols); self->symbol++) {
        column_id truth = column_of(self->columns, rule_lowered(form)->condition, &names);
        uint8_t *verdicts = sum->verdicts + self->symbol * sum->values;
        if (truth == NO_ID)
            return false;
        for (size_t first = 0; first < sum->values; first += COLUMN_LANES) {
            size_t lanes = MIN(COLUMN_LANES, sum->values - first);
            column_bind(self->columns, 0, column_counting_up((int64_t)first, lanes));
            const column_values truths = column_evaluate(self->columns, truth, lanes);
            if (truths.least < COLUMN_LEAST_INTEGER)
                return false;
            for (size_t k = 0; k < lanes; k++)
                verdicts[first + k] |= (column_lane(&truths, k) != 0) == form->forbidden ? REFUSED : 0;
        }
    }
    return true;
}

/* In a forest, a tree is one region of chosen edges, and a path is one that does not branch. */
static void ask_for_one_piece(state_maker *self) {
    bool is_path = self->question->model->choice.kind == CHOOSE_PATH;
    for (size_t degree = 1; degree < self->neighbours.values; degree++)
        self->neighbours.verdicts[degree] |= TOUCHED | (is_path && degree > 2 ? REFUSED : 0);
    memset(self->regions.verdicts, REFUSED, self->regions.values);
    self->regions.verdicts[1] = 0;
}

static value_cycle find_cycle(const uint8_t *verdicts, size_t values) {
    value_cycle best = {.size = UINT32_MAX};
    for (uint32_t period = 1; period <= LONGEST_PERIOD && period < best.size; period++) {
        uint32_t settles = (uint32_t)values - period;
        while (settles && verdicts[settles - 1] == verdicts[settles - 1 + period])
            settles--;
        bool drops = period == 1 && verdicts[settles] & REFUSED;
        if (settles + period - drops < best.size)
            best = (value_cycle){settles + period - drops, settles, period, drops};
    }
    return best;
}

static bool read_rules(state_maker *self, size_t most_degree) {
    const model *parsed = self->question->model;
    bool ok = !self->made->sorts_by_regions || note_read(self, lowered_of(parsed->statistic), &self->regions);
    for (int pass = 0; pass < 2; pass++) { /* the first finds the sums, and the second tests their values */
        for (size_t k = 0; ok && k < parsed->rules.count; k++) {
            const rule_form *form = &parsed->rules.at[k];
            if (states_follow(parsed, form) && !is_connection(rule_lowered(form)->condition, CONNECT_SHAPE))
                ok = pass ? test_values(self, form) : note_reads(self, form);
        }
        ok = ok && (pass || (open_sum(self->ctx, &self->neighbours, most_degree, self->symbols) &&
                             open_sum(self->ctx, &self->regions, (size_t)self->question->vertices, 1)));
    }
    if (!ok)
        return false;
    if (self->in_one_piece)
        ask_for_one_piece(self);
    for (size_t k = 0; k < self->symbols; k++)
        self->neighbours.cycles[k] =
            find_cycle(self->neighbours.verdicts + k * self->neighbours.values, self->neighbours.values);
    return true;
}

static void place_regions(state_maker *self) {
    vertex_states *made = self->made;
    const watched_sum *sum = &self->regions;
    made->regions = made->sorts_by_regions
                        ? (value_cycle){(uint32_t)sum->values, (uint32_t)sum->values, 1, true}
                        : find_cycle(sum->verdicts, sum->values);
    made->tallies_regions = made->regions.size > FEW_REGIONS;
    *self->regions.cycles = made->tallies_regions ? (value_cycle){1, 0, 1, false} : made->regions;
    made->to_forest.states = sum->cycles->size;
    for (size_t k = 0; k < made->to_forest.states; k++)
        made->accepted[k] = made->tallies_regions || !sum->verdicts[k];
}

static bool is_in_region(const state_maker *self, uint32_t symbol, uint32_t neighbours) {
    return self->chooses ? self->in_one_piece && neighbours : self->regions.shares[symbol] != 0;
}

static bool list_states(state_maker *self) {
    const value_cycle *regions = self->regions.cycles;
    vertex_states *made = self->made;
    place_regions(self);
    for (uint32_t symbol = 0; symbol < self->symbols; symbol++)
        for (uint32_t sum = 0; sum < self->neighbours.cycles[symbol].size; sum++)
            for (uint32_t ended = 0; ended < regions->size; ended++) {
                /* The vertex's own region has yet to end. */
                if (cycle_reduce(regions, ended + is_in_region(self, symbol, sum)) == NO_ID)
                    continue;
                if (made->count == MOST_VERTEX_STATES)
                    return false;
                self->states[made->count++] = (vertex_state){symbol, sum, ended};
            }
    return made->count > 0;
}

/* NO_ID if no outcome can have it. */
static uint32_t find_state(const state_maker *self, uint32_t symbol, uint32_t neighbours, uint32_t regions) {
    neighbours = cycle_reduce(&self->neighbours.cycles[symbol], neighbours);
    regions = cycle_reduce(self->regions.cycles, regions);
    for (uint32_t k = 0; k < self->made->count; k++)
        if (self->states[k].symbol == symbol && self->states[k].neighbours == neighbours &&
            self->states[k].regions == regions)
            return k;
    return NO_ID;
}

static bool add_step(const state_maker *self, graft_step_list *steps, uint32_t out, uint32_t left,
                     uint32_t right, uint32_t turned, bool ends_region) {
    return out == NO_ID || LIST_PUSH(self->ctx, steps,
                                     (graft_step){(uint16_t)out,
                                                  (uint16_t)left,
                                                  {(uint16_t)right, (uint16_t)turned},
                                                  ends_region && self->made->tallies_regions});
}

/* `above` is the symbol of the parent, or of the edge to it; or NO_ID at a root. */
static bool add_closing(const state_maker *self, uint32_t state, uint32_t above) {
    const vertex_state own = self->states[state];
    const watched_sum *sum = &self->neighbours;
    const uint32_t share = above == NO_ID ? 0 : (uint32_t)sum->shares[above],
                   symbols = (uint32_t)self->symbols;
    const uint32_t whole = cycle_reduce(&sum->cycles[own.symbol], own.neighbours + share);
    if (whole == NO_ID || sum->verdicts[own.symbol * sum->values + whole] & REFUSED)
        return true;
    bool goes_on = above != NO_ID && is_in_region(self, above, above);
    bool ends = is_in_region(self, own.symbol, whole) && !goes_on;
    uint32_t regions = own.regions + ends;
    if (above == NO_ID)
        return add_step(self, &self->made->to_forest.closing, cycle_reduce(self->regions.cycles, regions),
                        state, 0, 0, ends);
    graft_step_list *steps = &self->made->to_parent.closing;
    return self->chooses
               ? add_step(self, steps, find_state(self, 0, share, regions), state, above, above, ends)
               : add_step(self, steps, find_state(self, above, (uint32_t)sum->shares[own.symbol], regions),
                          state, own.symbol + symbols * above, above + symbols * own.symbol, ends);
}

static bool is_result(const graft_step_list *steps, uint32_t state) {
    bool found = false;
    for (size_t k = 0; k < steps->count; k++)
        found |= steps->at[k].out == state;
    return found;
}

static bool list_steps(const state_maker *self) {
    vertex_states *made = self->made;
    bool ok = true;
    for (uint32_t state = 0; ok && state < made->count; state++) {
        for (uint32_t above = 0; ok && above < self->question->symbols.count; above++)
            ok = add_closing(self, state, above);
        ok = ok && add_closing(self, state, NO_ID);
    }
    for (uint32_t right = 0; right < made->count; right++)
        for (uint32_t left = 0; ok && left < made->count && is_result(&made->to_parent.closing, right);
             left++) {
            const vertex_state a = self->states[left], b = self->states[right];
            ok = a.symbol != b.symbol ||
                 add_step(self, &made->to_parent.joining,
                          find_state(self, a.symbol, a.neighbours + b.neighbours, a.regions + b.regions),
                          left, right, right, false);
        }
    for (uint32_t right = 0; right < made->to_forest.states; right++)
        for (uint32_t left = 0; ok && left < made->to_forest.states; left++)
            ok = add_step(self, &made->to_forest.joining, cycle_reduce(self->regions.cycles, left + right),
                          left, right, right, false);
    made->to_parent.states = made->count;
    for (uint32_t symbol = 0; symbol < self->symbols; symbol++)
        made->starts[symbol] = find_state(self, symbol, 0, 0);
    return ok;
}

bool states_make(ways_context *ctx, const problem *question, column_set *columns, size_t most_degree,
                 bool has_statistic, vertex_states *made) {
    choice_kind kind = question->model->choice.kind;
    state_maker self = {ctx,
                        question,
                        columns,
                        kind != CHOOSE_NOTHING,
                        kind == CHOOSE_TREE || kind == CHOOSE_PATH,
                        kind ? 1 : question->symbols.count,
                        .made = made};
    self.neighbours.shares[1] = self.chooses;
    made->sorts_by_regions = has_statistic && counts_regions(lowered_of(question->model->statistic));
    bool ok = read_rules(&self, most_degree) && list_states(&self) && list_steps(&self);
    made->refused_regions = self.regions.verdicts;
    memory_free(ctx, self.neighbours.verdicts);
    return ok;
}

void states_free(ways_context *ctx, vertex_states *made) {
    LIST_FREE(ctx, &made->to_parent.closing, &made->to_parent.joining, &made->to_forest.closing,
              &made->to_forest.joining);
    memory_free(ctx, made->refused_regions);
}
