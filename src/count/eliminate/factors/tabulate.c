/* Fills in the table of one instance, by evaluating its expression for all the values of its variables. */
#include "count/eliminate/factors/grounding.h"

#include "lang/evaluate/evaluate.h"

#include <string.h>

enum { POLL_EVERY = 1 << 12, MOST_COMPARED_ENTRIES = 64, FEW_TABLES = 1 << 13, FEW_SYMBOLS = 3 };

typedef struct {
    grounder *ground;
    const site_instance *one;
    term_use use;
    bool reads_symbols, reads_totals;
    uint32_t values[MOST_AXES + 1];
    substitution reads[MOST_READS];
} tabulator;

uint32_t table_recall(const grounder *self, const uint32_t *key, size_t length) {
    uint32_t id = intern_find(&self->keys, key, length);
    return id == NO_ID ? NO_ID : self->key_tables.at[id];
}

uint32_t table_remember(grounder *self, const uint32_t *key, size_t length, uint32_t table) {
    return table != NO_ID && intern_add(self->ctx, &self->keys, key, length) != NO_ID &&
                   LIST_PUSH(self->ctx, &self->key_tables, table)
               ? table
               : NO_ID;
}

static uint32_t value_on(const tabulator *self, uint32_t axis) {
    return axis == NO_ID ? 0 : self->values[axis];
}

static int64_t read_total(const tabulator *self, const site_read *read, total_view view, uint32_t state) {
    total_kind kind = self->ground->totals.at[view.total].kind;
    int64_t number = kind == TOTAL_DISTINCT ? __builtin_popcount(state)
                     : kind == TOTAL_MIN    ? view.offset - state
                                            : view.offset + state;
    int sign = (number > 0) - (number < 0);
    const lowered *node = read->node;
    if (read->kind == READ_COMPARISON)
        return order_satisfies(node->op, holds_sum(node->operands[0]) ? sign : -sign);
    if (node->kind == LOWERED_OVER && (node->over == OVER_ANY || node->over == OVER_ALL))
        return (sign != 0) == (node->over == OVER_ANY);
    return number;
}

/* These return false for a fault. */

static bool ask_evaluator(const tabulator *self, const lowered *node, value *result) {
    bool faulted;
    *result = value_of_integer(0);
    return evaluate_part(self->ground->ctx, self->ground->question, node->syntax, *self->one->at,
                         self->ground->symbols, &result->number, &faulted) &&
           !faulted;
}

static bool substitute(tabulator *self) {
    const site_instance *one = self->one;
    bool sound = true;
    for (size_t k = 0; self->reads_symbols && k < one->axes; k++)
        if (one->variables[k] < self->ground->net->cells)
            self->ground->symbols[one->variables[k]] = self->values[k];
    for (size_t k = 0; k < one->site->read_count; k++) {
        const site_read *read = &one->site->reads[k];
        value *held = &self->reads[k].stands_for;
        uint32_t state = value_on(self, one->read_axes[k]);
        self->reads[k].node = read->node->syntax;
        if (read->kind == READ_CELL)
            *held = self->ground->question->symbols.at[state];
        else if (one->views[k].total != NO_ID)
            *held = value_of_integer(read_total(self, read, one->views[k], state));
        else
            sound &= ask_evaluator(self, read->node, held);
    }
    return sound;
}

static bool evaluate(const tabulator *self, const lowered *node, value *result) {
    const expr *culprit;
    return problem_evaluate_with(self->ground->ctx, self->ground->question, node->syntax, *self->one->at,
                                 self->reads, self->one->site->read_count, result, &culprit) == FAULT_NONE;
}

/* The evaluator substitutes nothing for an exact node, and a total may be one. */
static bool evaluate_exact(const tabulator *self, const lowered *node, mpq_t result) {
    const expr *culprit;
    value found;
    bool replaced = !node->exact;
    for (size_t k = 0; k < self->one->site->read_count; k++)
        replaced |= self->reads[k].node == node->syntax;
    if (replaced || node->kind == LOWERED_IF) {
        if (!evaluate(self, replaced ? node : node->operands[0], &found) || found.named)
            return false;
        mpq_set_si(result, found.number, 1);
        return replaced || evaluate_exact(self, node->operands[found.number ? 1 : 2], result);
    }
    if (node->kind != LOWERED_OPERATION)
        return problem_evaluate_exact(self->ground->ctx, self->ground->question, node->syntax, *self->one->at,
                                      self->reads, self->one->site->read_count, result,
                                      &culprit) == FAULT_NONE;
    mpq_t right;
    mpq_init(right);
    bool sound = evaluate_exact(self, node->operands[0], result) &&
                 (node->count < 2 || evaluate_exact(self, node->operands[1], right)) &&
                 fraction_apply(self->ground->ctx, node->op, result, right, result) == FAULT_NONE;
    mpq_clear(right);
    return sound;
}

static bool evaluate_share(const tabulator *self, value *result) {
    const value_set *set = self->one->site->node->set;
    uint32_t symbol = value_on(self, self->one->own_axis);
    value held = self->ground->question->symbols.at[symbol], first, last;
    *result = self->use.taking == TAKE_SYMBOL ? value_of_integer(symbol) : set ? value_of_integer(0) : held;
    for (size_t k = 0; set && k < set->count; k++) {
        const set_item *item = &set->items[k];
        if (!evaluate(self, item->first, &first) ||
            (item->last && (!evaluate(self, item->last, &last) || first.named || last.named)))
            return false;
        result->number |= item->last
                              ? !held.named && held.number >= first.number && held.number <= last.number
                              : value_equal(held, first);
    }
    return true;
}

/* Sets `fraction` if the site is exact, and else *number. */
static bool evaluate_site(tabulator *self, bool exact, int64_t *number, mpq_t fraction) {
    const ground_site *site = self->one->site;
    value found = {0};
    bool sound = substitute(self);
    if (exact)
        return sound && evaluate_exact(self, site->node, fraction);
    if (site->of_one_cell)
        sound = sound && evaluate_share(self, &found);
    else if (!sound) /* the fault may be guarded */
        sound = !self->reads_totals && ask_evaluator(self, site->node, &found);
    else
        sound = evaluate(self, site->node, &found);
    value_taking taking = self->use.taking;
    *number = taking == TAKE_TRUTH     ? found.number != 0
              : taking == TAKE_FALSITY ? !found.number
                                       : found.number;
    return sound && !found.named;
}

static bool weighs(table_content content) {
    return content >= HOLDS_WEIGHT;
}

/* The score of a weight is only a bound on the size of the value, and is cleared afterwards. */
static bool find_weight(tabulator *self, table_entry *entry, mpq_t weight, mpq_t scratch) {
    const term_sink *sink = self->use.sink;
    ways_context *ctx = self->ground->ctx;
    mpq_set_si(scratch, self->use.times, 1);
    if (self->use.times != 1)
        mpq_mul(weight, weight, scratch);
    entry->score = (int64_t)fmin(fabs(mpq_get_d(weight)) + 1, 2 * MOST_MAGNITUDE);
    if (sink->content == HOLDS_RECIPROCAL)
        return fraction_apply(ctx, OP_DIVIDE, scratch, weight, weight) == FAULT_NONE;
    return sink->content != HOLDS_POWER ||
           (evaluate_exact(self, sink->base, scratch) &&
            fraction_apply(ctx, OP_POWER, scratch, weight, weight) == FAULT_NONE);
}

static bool fill_entry(tabulator *self, table_entry *entry, mpq_t fraction, mpq_t scratch) {
    table_content content = self->use.sink->content;
    bool exact = self->one->site->node->exact && !self->one->site->of_one_cell;
    int64_t number = 0;
    entry->faulty = !evaluate_site(self, exact, &number, fraction);
    if (weighs(content)) {
        if (!exact)
            mpq_set_si(fraction, number, 1);
        entry->faulty = entry->faulty || !find_weight(self, entry, fraction, scratch);
        if (entry->faulty)
            mpq_set_ui(fraction, 1, 1);
        return true;
    }
    if (exact && !entry->faulty) {
        entry->faulty = mpz_cmp_ui(mpq_denref(fraction), 1) != 0 || !mpz_fits_slong_p(mpq_numref(fraction));
        number = mpz_get_si(mpq_numref(fraction));
    }
    if (entry->faulty)
        return content != HOLDS_TERM ||
               factors_decline(self->ground->net, "a term of a total may fault, or be a fraction");
    if (content == HOLDS_REQUIRED || content == HOLDS_FORBIDDEN)
        entry->allowed = (number != 0) == (content == HOLDS_REQUIRED);
    else if (__builtin_mul_overflow(number, self->use.times, &entry->score))
        return factors_decline(self->ground->net, "a total may overflow");
    return true;
}

/* Brings the weights so far, which are `fractions`, to one denominator. */
static bool scale_weights(factor_graph *net, uint32_t table, integers *fractions) {
    mpz_t common;
    mpz_init_set_ui(common, 1);
    size_t count = fractions->count / 2;
    bool ok = true;
    for (size_t k = 0; ok && k < count; k++) {
        mpz_lcm(common, common, fractions->at[2 * k + 1]);
        ok = mpz_size(common) < POLL_EVERY || factors_decline(net, "the weights have too many denominators");
    }
    for (size_t k = 0; ok && k < count; k++) {
        mpz_ptr weight = fractions->at[2 * k + 1];
        mpz_divexact(weight, common, weight);
        mpz_mul(weight, weight, fractions->at[2 * k]);
        ok = factors_set_weight(net, factors_entries(net, table) + k, weight);
        mpz_realloc2(weight, 1);
    }
    if (ok && mpz_cmp_ui(common, 1) != 0 && (ok = integers_push(net->ctx, &net->large_weights, common)))
        net->tables.at[table].denominator = (uint32_t)net->large_weights.count;
    mpz_clear(common);
    return ok;
}

static bool fill(tabulator *self, uint32_t table) {
    factor_graph *net = self->ground->net;
    table_content content = self->use.sink->content;
    size_t count = net->tables.at[table].count;
    integers fractions = {0};
    mpq_t fraction, scratch;
    bool ok = true, in_fractions = weighs(content) || self->one->site->node->exact;
    if (in_fractions)
        mpq_inits(fraction, scratch, NULL);
    for (size_t k = 0; ok && k < count; k++) {
        if (content == HOLDS_FORK && k < count / 2)
            mpq_set_ui(fraction, 1, 1);
        else
            ok = fill_entry(self, factors_entries(net, table) + k, fraction, scratch);
        ok = ok &&
             (!weighs(content) || (integers_push(net->ctx, &fractions, mpq_numref(fraction)) &&
                                   integers_push(net->ctx, &fractions, mpq_denref(fraction)))) &&
             ((k + 1) % POLL_EVERY || context_poll(net->ctx, "reading the rules", -1));
        for (size_t axis = 0; axis < self->one->axes && ++self->values[axis] == self->one->cycles[axis].size;)
            self->values[axis++] = 0;
    }
    ok = ok && context_ok(net->ctx) && (!weighs(content) || scale_weights(net, table, &fractions));
    if (in_fractions) {
        mpq_clears(fraction, scratch, NULL);
        integers_free(net->ctx, &fractions);
    }
    return ok;
}

/* Terms with the same values get the same table, so that a total is known again where it is written twice. */
static uint32_t find_twin(grounder *self, uint32_t table) {
    const factor_graph *net = self->net;
    const factor_table *own = &net->tables.at[table];
    uint32_t key[2 + MOST_AXES + 2 * MOST_COMPARED_ENTRIES] = {NO_ID, own->axes};
    size_t length = 2;
    for (size_t k = 0; k < own->axes; k++)
        key[length++] = net->axes.at[own->first_axis + k].size;
    for (size_t k = 0; k < own->count; k++, length += 2)
        memcpy(key + length, &factors_entries(net, table)[k].score, sizeof(int64_t));
    uint32_t twin = table_recall(self, key, length);
    return twin != NO_ID ? twin : table_remember(self, key, length, table);
}

static void seal(grounder *self, const site_instance *one, uint32_t table, table_content content) {
    factor_table *own = &self->net->tables.at[table];
    int64_t most = 0;
    for (size_t k = 0; weighs(content) && k < own->count; k++) {
        most = MAX(most, factors_entries(self->net, table)[k].score);
        factors_entries(self->net, table)[k].score = 0;
    }
    factors_seal(self->net, table);
    own->most = weighs(content) ? most : own->most;
    for (size_t k = 0; k < one->axes; k++)
        if (total_of_variable(self, one->variables[k]))
            table_find_cycle(self->net, table, k, one->cycles[k].period != 0);
}

uint32_t instance_table(grounder *ground, const site_instance *one, term_use use) {
    ground_site *site = one->site;
    /* Where small tables seldom repeat, as with a weight for each vertex, looking them up is the greater
     * cost. */
    bool shares =
        !site->unshared && (site->tables < FEW_TABLES || 2 * site->tables < site->instances ||
                            !site->only_cells || one->axes > 2 || ground->net->symbols > FEW_SYMBOLS);
    uint32_t table = shares ? table_recall(ground, one->key, one->length) : NO_ID;
    if (table != NO_ID)
        return table;
    site->tables++;
    tabulator self = {ground, one, .use = use};
    for (size_t k = 0; k < one->site->read_count; k++) {
        bool folds = one->site->reads[k].kind != READ_CELL;
        self.reads_totals |= folds && one->views[k].total != NO_ID;
        self.reads_symbols |= folds && one->views[k].total == NO_ID;
    }
    if (self.reads_symbols && !ground->symbols &&
        !(ground->symbols = memory_new(ground->ctx, ground->net->cells, sizeof *ground->symbols)))
        return NO_ID;
    if ((table = factors_table(ground->net, one->cycles, one->axes)) == NO_ID || !fill(&self, table))
        return NO_ID;
    seal(ground, one, table, use.sink->content);
    if (use.sink->content == HOLDS_TERM && !self.reads_totals &&
        ground->net->tables.at[table].count <= MOST_COMPARED_ENTRIES)
        table = find_twin(ground, table);
    return shares ? table_remember(ground, one->key, one->length, table) : table;
}
