#include "count/eliminate/factors/instance.h"

#include "count/eliminate/factors/cells.h"

#include <string.h>

enum { POLL_EVERY = 1 << 14, MOST_DIRECT_ENTRIES = 256 };

bool site_exists(grounder *self, const ground_site *site, const scope *at, bool *exists) {
    uint32_t cells[MOST_READS];
    return find_cells(self, site, at, cells, exists);
}

static inline void key_add(site_instance *one, uint32_t word) {
    one->key[MIN(one->length, MOST_KEY_WORDS - 1)] = word;
    one->length++;
}

static inline void key_add_number(site_instance *one, int64_t number) {
    key_add(one, (uint32_t)number);
    key_add(one, (uint32_t)((uint64_t)number >> 32));
}

/* A variable with one value needs no axis. The period of a cycle is 1 if the table stops short of the total's
 * last values, as they are all alike; and else 0. */
static inline bool add_axis(grounder *self, site_instance *one, uint32_t variable, value_cycle cycle,
                            uint32_t *axis) {
    for (*axis = 0; *axis < one->axes && one->variables[*axis] != variable;)
        ++*axis;
    if (cycle.size == 1) {
        *axis = NO_ID;
    } else if (*axis == MOST_AXES) {
        return factors_decline(self->net, TOO_MANY_CELLS);
    } else if (*axis == one->axes || cycle.size > one->cycles[*axis].size) {
        one->variables[*axis] = variable;
        one->cycles[*axis] = cycle;
        one->axes += *axis == one->axes;
    }
    key_add(one, *axis);
    return true;
}

static inline bool add_cell(grounder *self, site_instance *one, uint32_t variable, uint32_t *axis) {
    return add_axis(self, one, variable, (value_cycle){.size = (uint32_t)self->net->symbols}, axis);
}

static bool add_area(grounder *self, site_instance *one, const cell_area *area) {
    cell_run run = {0};
    uint32_t axis;
    bool ok = !area || find_run(self, area, one->at, &run);
    key_add(one, (uint32_t)run.count);
    for (size_t k = 0; ok && k < run.count; k++)
        ok = one->length < MOST_KEY_WORDS ? add_cell(self, one, run_cell(self, &run, k), &axis)
                                          : factors_decline(self->net, TOO_MANY_CELLS);
    return ok;
}

/* False if no total can stand for the fold. */
static bool choose_total(const lowered *node, total_kind *kind, value_taking *taking) {
    static const total_kind kinds[] = {
        [OVER_MIN] = TOTAL_MIN,           [OVER_MAX] = TOTAL_MAX, [OVER_XOR] = TOTAL_XOR,
        [OVER_DISTINCT] = TOTAL_DISTINCT, [OVER_ALL] = TOTAL_SUM, [OVER_ANY] = TOTAL_SUM};
    bool sliced = node->kind == LOWERED_FOLD &&
                  (node->fold == FOLD_EXTREME || node->fold == FOLD_XOR || node->fold == FOLD_DISTINCT);
    if (!sliced && (node->kind != LOWERED_OVER || node->over == OVER_PRODUCT))
        return false;
    *kind = kinds[node->over];
    *taking = node->over == OVER_ANY                  ? TAKE_TRUTH
              : node->over == OVER_ALL                ? TAKE_FALSITY
              : sliced && node->over == OVER_DISTINCT ? TAKE_SYMBOL
                                                      : TAKE_VALUE;
    return true;
}

static bool make_total(grounder *self, const site_read *read, const scope *at, total_view *view) {
    const lowered *node = read->node;
    term_sink sink = {.content = HOLDS_TERM};
    term_use use = {&sink, TAKE_VALUE, 1};
    total_kind kind = TOTAL_SUM;
    size_t first = self->terms.count;
    cell_run run;
    *view = (total_view){NO_ID, 0};
    if (read->kind == READ_COMPARISON) {
        bool turned = !holds_sum(node->operands[0]);
        return ground_sum(self, node->operands[turned], at, use) &&
               ground_sum(self, node->operands[!turned], at, (term_use){&sink, TAKE_VALUE, -1}) &&
               total_close(self, kind, first, &sink, view);
    }
    if (read->kind == READ_SUM)
        return ground_sum(self, node, at, use) && total_close(self, kind, first, &sink, view);
    if (!choose_total(node, &kind, &use.taking))
        return (node->kind != LOWERED_OVER && (node->kind != LOWERED_FOLD || node->fold != FOLD_DIGITS)) ||
               factors_decline(self->net, "a rule reads a product over a `for`, or an exact `number`");
    if (node->area && !find_run(self, node->area, at, &run))
        return false;
    if (node->area && run.count < MOST_AXES &&
        pow((double)self->net->symbols, (double)run.count) <= MOST_DIRECT_ENTRIES + 0.5)
        return true;
    sink.keeps_constants = kind != TOTAL_SUM;
    return ground_terms(self, node, at, use) && total_close(self, kind, first, &sink, view);
}

static bool add_fold(grounder *self, site_instance *one, size_t index) {
    site_read *read = &one->site->reads[index];
    const lowered *node = read->node;
    total_view view = read->view;
    if (!read->known && !make_total(self, read, one->at, &view))
        return false;
    read->known = !(node->uses & (BOTH_AXES | USES_LOOP));
    one->views[index] = read->view = view;
    one->read_axes[index] = NO_ID;
    key_add(one, view.total == NO_ID);
    if (view.total == NO_ID)
        return node->area ? add_area(self, one, node->area)
                          : add_area(self, one, node->operands[0]->area) &&
                                add_area(self, one, node->operands[1]->area);
    factors_total *total = &self->totals.at[view.total];
    total->is_local = !read->known;
    uint64_t needed = total->states;
    if (read->kind != READ_SUM && total->kind == TOTAL_SUM) /* only its sign matters */
        needed = MIN(needed, (uint64_t)MAX(2 - view.offset, 1));
    value_cycle cycle = {.size = (uint32_t)MIN(needed, MOST_TABLE_ENTRIES + 1),
                         .period = needed < total->states};
    key_add(one, 2 * cycle.size + cycle.period);
    key_add_number(one, view.offset);
    return add_axis(self, one, total->variable, cycle, &one->read_axes[index]);
}

static void add_argument(grounder *self, site_instance *one, const lowered *node) {
    value found = {0};
    if (!node->exact) {
        bool sound = read_value(self, node, one->at, &found);
        key_add(one, sound ? found.named : 2);
        key_add_number(one, sound ? found.number : 0);
        return;
    }
    mpq_t fraction;
    mpq_init(fraction);
    const expr *culprit;
    bool small = problem_evaluate_exact(self->ctx, self->question, node->syntax, *one->at, NULL, 0, fraction,
                                        &culprit) == FAULT_NONE &&
                 mpz_fits_slong_p(mpq_numref(fraction)) && mpz_fits_slong_p(mpq_denref(fraction));
    key_add_number(one, small ? mpz_get_si(mpq_numref(fraction)) : (int64_t)self->work);
    key_add_number(one, small ? mpz_get_si(mpq_denref(fraction)) : 0);
    mpq_clear(fraction);
}

static inline uint32_t find_table(grounder *self, const site_instance *one, term_use use) {
    ground_site *site = one->site;
    site->instances++;
    bool same = site->last_length == one->length && !site->unshared;
    for (size_t k = 0; same && k < one->length; k++)
        same = site->last_key[k] == one->key[k];
    if (!same) {
        site->last_table = instance_table(self, one, use);
        site->last_length = one->length;
        memcpy(site->last_key, one->key, one->length * sizeof *one->key);
    }
    return site->last_table;
}

static bool push_term(grounder *self, term_sink *sink, uint32_t table, const uint32_t *variables) {
    const factor_table *own = &self->net->tables.at[table];
    sink->least += own->least;
    if (own->least == own->most && !sink->keeps_constants)
        return true;
    sink->range += (uint64_t)(own->most - own->least);
    sink->low = sink->terms ? MIN(sink->low, own->least) : own->least;
    sink->high = sink->terms ? MAX(sink->high, own->most) : own->most;
    sink->terms++;
    totals_note_use(self, table, variables, false);
    return LIST_PUSH(self->ctx, &self->terms, table) &&
           LIST_APPEND(self->ctx, &self->terms, variables, own->axes);
}

/* The term that counts whether a fork's helper is 1. */
static bool push_choice(grounder *self, term_sink *sink, uint32_t helper) {
    const uint32_t key[] = {NO_ID};
    uint32_t table = table_recall(self, key, 1);
    if (table == NO_ID) {
        table = table_remember(self, key, 1, factors_table(self->net, &(value_cycle){.size = 2}, 1));
        if (table == NO_ID)
            return false;
        factors_entries(self->net, table)[1].score = 1;
        factors_seal(self->net, table);
    }
    return push_term(self, sink, table, &helper);
}

static inline bool deliver(grounder *self, term_sink *sink, uint32_t table, const uint32_t *variables) {
    if (sink->content != HOLDS_REQUIRED && sink->content != HOLDS_FORBIDDEN &&
        sink->content != HOLDS_WEIGHT && sink->content != HOLDS_RECIPROCAL) {
        const factor_table *own = &self->net->tables.at[table];
        sink->magnitude += MAX(-(double)own->least, (double)own->most);
        if (sink->magnitude > MOST_MAGNITUDE)
            return factors_decline(self->net, "a total may overflow");
    }
    if (sink->content == HOLDS_TERM)
        return push_term(self, sink, table, variables);
    if (self->totals.count)
        totals_note_use(self, table, variables, true);
    return factors_add(self->net, table, variables) &&
           (sink->content != HOLDS_FORK ||
            push_choice(self, sink, variables[self->net->tables.at[table].axes - 1]));
}

static inline bool count_work(grounder *self) {
    return ++self->work % POLL_EVERY ||
           (self->work < self->most_work ? context_poll(self->ctx, "reading the rules", -1)
                                         : factors_decline(self->net, "the rules have too many terms"));
}

__attribute__((noinline)) static bool ground_by_key(grounder *self, ground_site *site, const scope *at,
                                                    const uint32_t *cells, uint32_t own_cell, term_use use) {
    uint32_t axis;
    site_instance one; /* it is large, so it is not cleared */
    one.site = site;
    one.at = at;
    one.axes = one.length = 0;
    key_add(&one, site_key(site, use.sink->content, use.taking));
    key_add_number(&one, use.times);
    if (use.sink->base)
        key_add_number(&one, (int64_t)(uintptr_t)use.sink->base);
    bool ok = !site->of_one_cell || add_cell(self, &one, own_cell, &one.own_axis);
    for (size_t k = 0; ok && k < site->read_count; k++)
        ok = site->reads[k].kind == READ_CELL ? add_cell(self, &one, cells[k], &one.read_axes[k])
                                              : add_fold(self, &one, k);
    for (size_t k = 0; k < site->argument_count; k++)
        add_argument(self, &one, site->arguments[k]);
    if (ok && use.sink->content == HOLDS_FORK) {
        uint32_t helper = helper_new(self, 2, NO_ID);
        ok = helper != NO_ID && add_axis(self, &one, helper, (value_cycle){.size = 2}, &axis);
    }
    if (!ok || (one.length > MOST_KEY_WORDS && !factors_decline(self->net, TOO_MANY_CELLS)))
        return false;
    uint32_t table = find_table(self, &one, use);
    site->last_times = use.times;
    site->is_plain = site->only_cells && !site->argument_count && !site->unshared && !site->of_one_cell &&
                     one.axes == site->read_count && one.axes <= 2 && use.sink->content != HOLDS_FORK;
    return table != NO_ID && deliver(self, use.sink, table, one.variables);
}

bool ground_instance(grounder *self, ground_site *site, const scope *at, uint32_t own_cell, term_use use) {
    uint32_t cells[MOST_READS];
    bool exists;
    cells[0] = cells[1] = 0;
    if (!count_work(self) || !find_cells(self, site, at, cells, &exists))
        return false;
    if (!exists)
        return true;
    return site->is_plain && site->last_key[0] == site_key(site, use.sink->content, use.taking) &&
                   use.times == site->last_times && !use.sink->base &&
                   (site->read_count < 2 || cells[0] != cells[1])
               ? deliver(self, use.sink, site->last_table, cells)
               : ground_by_key(self, site, at, cells, own_cell, use);
}

typedef struct {
    grounder *ground;
    ground_site *site;
    scope at;
    term_use use;
    bool divisible, ok;
} term_walk;

static bool visit_term(void *job, const int64_t *loops) {
    term_walk *walk = job;
    bool exists;
    walk->at.loops = loops;
    return walk->ok = walk->divisible
                          ? site_exists(walk->ground, walk->site, &walk->at, &exists) &&
                                (!exists || ground_sum(walk->ground, walk->site->node, &walk->at, walk->use))
                          : ground_instance(walk->ground, walk->site, &walk->at, NO_ID, walk->use);
}

static bool ground_cells(grounder *self, const lowered *node, const scope *at, term_use use) {
    ground_site *site = site_of(self, node, true);
    cell_run run;
    if (node->set && node->set->array != SIZE_MAX)
        return factors_decline(self->net, "a rule counts the members of an array");
    bool ok = site && find_run(self, node->area, at, &run);
    /* Even with no cell to count, the set may fault. */
    if (ok && !run.count && node->set)
        return ground_instance(self, site, at, 0, (term_use){use.sink, use.taking, 0});
    bool alike = ok && !site->read_count && !site->unshared && use.sink->content != HOLDS_FORK;
    for (size_t k = 0; ok && k < run.count; k++) {
        uint32_t variable = run_cell(self, &run, k);
        ok = alike && k ? count_work(self) && deliver(self, use.sink, site->last_table, &variable)
                        : ground_instance(self, site, at, variable, use);
    }
    return ok;
}

bool ground_terms(grounder *self, const lowered *node, const scope *at, term_use use) {
    if (node->area)
        return ground_cells(self, node, at, use);
    use.taking = node->inner->valued ? use.taking : TAKE_TRUTH;
    term_walk walk = {self, site_of(self, node->inner->condition, false), *at, use, .ok = true};
    const expr *culprit;
    if (!walk.site)
        return false;
    walk.divisible = is_sum(node) && use.taking == TAKE_VALUE && holds_sum(walk.site->node);
    if (node->kind == LOWERED_OVER)
        return problem_repeat(self->ctx, self->question, node->repeats, *at, NULL, visit_term, &walk,
                              &culprit) == FAULT_NONE
                   ? walk.ok
                   : factors_decline(self->net, "a `for` faults");
    for (walk.at.row = 1; walk.ok && walk.at.row <= self->question->rows; walk.at.row++)
        visit_term(&walk, at->loops);
    return walk.ok;
}

bool ground_sum(grounder *self, const lowered *node, const scope *at, term_use use) {
    const lowered *const *parts = node->operands;
    bool operates = node->uses & USES_CELLS && node->kind == LOWERED_OPERATION;
    term_use other = use;
    value scale;
    if (node->uses & USES_CELLS && is_sum(node))
        return ground_terms(self, node, at, use);
    if (node->kind == LOWERED_AT)
        return ground_sum(self, parts[1], at, use);
    if (operates && (node->op == OP_ADD || node->op == OP_SUBTRACT)) {
        other.times = node->op == OP_ADD ? use.times : -use.times;
        return ground_sum(self, parts[0], at, use) && ground_sum(self, parts[1], at, other);
    }
    if (operates && holds_sum(node)) {
        bool scale_last = parts[0]->uses & USES_CELLS;
        if (!read_value(self, parts[scale_last], at, &scale) || scale.named ||
            fabs((double)scale.number * (double)use.times) > MOST_MAGNITUDE)
            return factors_decline(self->net, "a total may overflow");
        other.times *= scale.number;
        if (scale.number)
            return ground_sum(self, parts[!scale_last], at, other);
        other.times = -use.times; /* the terms cancel, but may still fault */
        return ground_sum(self, parts[!scale_last], at, use) &&
               ground_sum(self, parts[!scale_last], at, other);
    }
    ground_site *site = site_of(self, node, false);
    return site && ground_instance(self, site, at, NO_ID, use);
}
