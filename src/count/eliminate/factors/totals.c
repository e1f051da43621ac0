/* A total needs only the states that its readers tell apart: `>= 1` needs two, and `% 3` three. That is read
 * off their tables, once they are all known. */
#include "count/eliminate/factors/grounding.h"

enum { MOST_DISTINCT = 10, SMALL_TOTAL = 16, PERIOD_SEARCH = 8 };

static const char TOO_MANY_VALUES[] = "a total has too many values";

uint32_t helper_new(grounder *self, uint32_t size, uint32_t total) {
    return LIST_PUSH(self->ctx, &self->helper_totals, total) ? factors_variable(self->net, size) : NO_ID;
}

/* 0 if there are too many, or the total faults. */
static uint64_t count_states(total_kind kind, const term_sink *sink) {
    uint64_t values = (uint64_t)(sink->high - sink->low) + 1;
    switch (kind) {
    case TOTAL_SUM:
        return sink->range + 1;
    case TOTAL_MAX:
    case TOTAL_MIN:
        return sink->terms ? values : 0;
    case TOTAL_XOR:
        return sink->low < 0 ? 0 : (uint64_t)2 << (63 - __builtin_clzll((uint64_t)sink->high | 1));
    case TOTAL_DISTINCT:
        return values <= MOST_DISTINCT ? (uint64_t)1 << values : 0;
    }
    return 0;
}

bool total_close(grounder *self, total_kind kind, size_t first, const term_sink *sink, total_view *view) {
    factors_total made = {kind,
                          .terms = sink->terms,
                          .origin = kind == TOTAL_MIN   ? sink->high
                                    : kind == TOTAL_XOR ? 0
                                                        : sink->low,
                          .states = count_states(kind, sink),
                          .period = 1,
                          .ending = NO_ID,
                          .dropped_from = UINT64_MAX};
    if (!made.states)
        return factors_decline(self->net, TOO_MANY_VALUES);
    if (!LIST_PUSH(self->ctx, &self->terms, kind))
        return false;
    view->total =
        intern_add(self->ctx, &self->total_terms, self->terms.at + first, self->terms.count - first);
    view->offset = kind == TOTAL_SUM ? sink->least : made.origin;
    self->terms.count = first;
    return view->total < self->totals.count ||
           (view->total != NO_ID && (made.variable = helper_new(self, 1, view->total)) != NO_ID &&
            LIST_PUSH(self->ctx, &self->totals, made));
}

typedef struct {
    const table_entry *entries;
    size_t count, stride, size;
} table_axis;

/* With `b` as SIZE_MAX: whether the value `a` is ruled out. */
static bool are_alike(const table_axis *along, size_t a, size_t b) {
    for (size_t block = 0; block < along->count; block += along->stride * along->size) {
        for (size_t k = block; k < block + along->stride; k++) {
            const table_entry *x = &along->entries[k + a * along->stride];
            if (b == SIZE_MAX ? x->allowed : !entries_equal(x, &along->entries[k + b * along->stride]))
                return false;
        }
    }
    return true;
}

void table_find_cycle(factor_graph *net, uint32_t table, size_t axis, bool cut_short) {
    const factor_table *own = &net->tables.at[table];
    value_cycle *cycles = net->axes.at + own->first_axis, *best = &cycles[axis];
    table_axis along = {factors_entries(net, table), own->count, 1, best->size};
    for (size_t k = 0; k < axis; k++)
        along.stride *= cycles[k].size;
    size_t allowance = PERIOD_SEARCH * along.size + (1 << 20);
    *best = (value_cycle){best->size, best->size - 1, 1, false};
    for (uint32_t period = 1; period < best->settles + best->period && (period == 1 || !cut_short);
         period++) {
        uint32_t settles = best->size - period;
        for (; settles > 0 && allowance > 0 && are_alike(&along, settles - 1, settles - 1 + period);
             allowance--)
            settles--;
        if (settles + period < best->settles + best->period)
            *best = (value_cycle){best->size, settles, period, false};
        if (period == 1 && (best->drops = are_alike(&along, best->settles, SIZE_MAX)))
            break;
    }
}

void totals_note_use(grounder *self, uint32_t table, const uint32_t *variables, bool as_factor) {
    const factor_table *own = &self->net->tables.at[table];
    for (size_t k = 0; k < own->axes; k++) {
        factors_total *total = total_of_variable(self, variables[k]);
        const value_cycle *cycle = &self->net->axes.at[own->first_axis + k];
        if (!total)
            continue;
        total->shares_tables |= !as_factor || own->axes > 1;
        total->settles = MAX(total->settles, cycle->settles);
        if (cycle->period > 1) /* past the number of states, a period changes nothing */
            total->period = (uint64_t)MIN(
                total->period / wide_gcd(total->period, cycle->period) * cycle->period, total->states);
        if (cycle->drops)
            total->dropped_from = MIN(total->dropped_from, MAX(cycle->settles, 1));
    }
}

static bool find_cycle(grounder *self, size_t index, value_cycle *cycle) {
    const factors_total *total = &self->totals.at[index];
    uint64_t size = total->states;
    bool drops = total->kind == TOTAL_SUM && total->dropped_from < size;
    if (drops)
        size = total->dropped_from;
    else if (total->kind == TOTAL_SUM && index != self->statistic)
        size = MIN(size, total->settles + total->period);
    *cycle = (value_cycle){(uint32_t)size, (uint32_t)total->settles, (uint32_t)total->period,
                           drops || size == total->states};
    self->net->others.sizes.at[total->variable] = cycle->size;
    return size <= MOST_TABLE_ENTRIES || factors_decline(self->net, TOO_MANY_VALUES);
}

/* The same table over the final sizes of its variables. Where it stopped short, its last value repeats. */
static uint32_t fit_table(grounder *self, uint32_t table, const uint32_t *variables) {
    factor_graph *net = self->net;
    factor_table old = net->tables.at[table];
    uint32_t key[2 + MOST_AXES] = {NO_ID - 1, table}, values[MOST_AXES] = {0};
    value_cycle axes[MOST_AXES] = {0};
    bool fits = true;
    for (size_t k = 0; k < old.axes; k++) {
        axes[k] = (value_cycle){.size = key[2 + k] = net->others.sizes.at[variables[k]]};
        fits &= axes[k].size == net->axes.at[old.first_axis + k].size;
    }
    uint32_t made = fits ? table : table_recall(self, key, 2 + old.axes);
    if (made != NO_ID || (made = factors_table(net, axes, old.axes)) == NO_ID)
        return made;
    for (size_t k = 0; k < net->tables.at[made].count; k++) {
        size_t from = 0;
        for (size_t axis = old.axes; axis-- > 0;) {
            uint32_t size = net->axes.at[old.first_axis + axis].size;
            from = from * size + MIN(values[axis], size - 1);
        }
        factors_entries(net, made)[k] = net->entries.at[old.first + from];
        for (size_t axis = 0; axis < old.axes && ++values[axis] == axes[axis].size;)
            values[axis++] = 0;
    }
    factors_seal(net, made);
    net->tables.at[made].least = old.least; /* gains are counted from here */
    return table_remember(self, key, 2 + old.axes, made);
}

/* The statistic, or else the sum with the most states, if it is long enough for a chain to hurt. */
static uint32_t choose_tally(const grounder *self, const value_cycle *cycles) {
    uint32_t best = self->statistic;
    for (uint32_t k = 0; self->statistic == NO_ID && k < self->totals.count; k++) {
        const factors_total *total = &self->totals.at[k];
        if (total->kind != TOTAL_SUM || total->shares_tables ||
            (MAX(total->terms, cycles[k].size) <= SMALL_TOTAL && self->totals.count > 1))
            continue;
        if (best == NO_ID || cycles[k].size > cycles[best].size ||
            (cycles[k].size == cycles[best].size && total->terms > self->totals.at[best].terms))
            best = k;
    }
    return best;
}

/* Fits the factors, and takes those that read just one total out into its ending. */
static bool fit_factors(grounder *self) {
    factor_graph *net = self->net;
    hypergraph *others = &net->others;
    size_t kept = 0, members = 0;
    for (size_t k = 0, first = 0; k < others->ends.count; k++) {
        size_t end = others->ends.at[k];
        uint32_t table = fit_table(self, net->other_tables.at[k], others->members.at + first);
        if (table == NO_ID)
            return false;
        factors_total *total = end > first ? total_of_variable(self, others->members.at[first]) : NULL;
        if (total && !total->shares_tables) {
            total->ending = total->ending == NO_ID ? table : factors_multiply(net, total->ending, table);
            if (total->ending == NO_ID)
                return factors_decline(net, "the weights of a total are too large");
            first = end;
            continue;
        }
        while (first < end)
            others->members.at[members++] = others->members.at[first++];
        net->other_tables.at[kept] = table;
        others->ends.at[kept++] = (uint32_t)members;
    }
    others->members.count = members;
    net->other_tables.count = others->ends.count = kept;
    return true;
}

static bool add_gains(grounder *self, uint32_t term, const uint32_t *variables) {
    factor_graph *net = self->net;
    const uint32_t key[] = {NO_ID - 2, term};
    factor_table like = net->tables.at[term];
    uint32_t made = table_recall(self, key, COUNT_OF(key));
    if (made == NO_ID) {
        value_cycle axes[MOST_AXES] = {0};
        list_copy(axes, net->axes.at + like.first_axis, like.axes * sizeof *axes);
        if ((made = table_remember(self, key, COUNT_OF(key), factors_table(net, axes, like.axes))) == NO_ID)
            return false;
        for (size_t k = 0; k < like.count; k++) {
            table_entry *entry = factors_entries(net, made) + k;
            uint32_t gain =
                cycle_reduce(&net->tally, (uint64_t)(net->entries.at[like.first + k].score - like.least));
            entry->allowed = gain != NO_ID;
            entry->gain = entry->allowed ? gain : 0;
        }
        factors_seal(net, made);
    }
    return factors_add(net, made, variables);
}

static bool place_terms(grounder *self, uint32_t index, bool is_tally, word_list *chained) {
    const uint32_t *term = intern_words(&self->total_terms, index);
    bool ok = is_tally || LIST_PUSH(self->ctx, chained, index);
    for (size_t k = 0; ok && k < self->totals.at[index].terms; k++) {
        size_t axes = self->net->tables.at[*term].axes;
        uint32_t table = fit_table(self, *term, term + 1);
        ok = table != NO_ID && (is_tally ? add_gains(self, table, term + 1)
                                         : LIST_PUSH(self->ctx, chained, table) &&
                                               LIST_APPEND(self->ctx, chained, term + 1, axes));
        term += 1 + axes;
    }
    return ok;
}

static bool set_tally(factor_graph *net, const factors_total *total, value_cycle cycle) {
    if (total->shares_tables)
        return factors_decline(net, "a rule reads the statistic together with other cells");
    net->tally = cycle;
    net->ending = total->ending == NO_ID ? factors_table(net, &cycle, 1) : total->ending;
    return net->ending != NO_ID;
}

bool totals_finish(grounder *self) {
    factor_graph *net = self->net;
    if (!self->totals.count)
        return true;
    value_cycle *cycles = memory_new(self->ctx, self->totals.count, sizeof *cycles);
    word_list chained = {0};
    bool ok = cycles != NULL;
    for (size_t k = 0; ok && k < self->totals.count; k++)
        ok = find_cycle(self, k, &cycles[k]);
    ok = ok && fit_factors(self);
    uint32_t tallied = ok ? choose_tally(self, cycles) : NO_ID;
    ok = ok && (tallied == NO_ID || set_tally(net, &self->totals.at[tallied], cycles[tallied]));
    for (uint32_t k = 0; ok && k < self->totals.count; k++)
        ok = place_terms(self, k, k == tallied, &chained);
    ok = ok && chains_add(self, cycles, &chained);
    MEMORY_FREE_ALL(self->ctx, cycles, chained.at);
    return ok;
}
