/* Visits every instance of every duty. A goal is taken apart into its terms, and a weight into its factors;
 * any other sum becomes a total, which the instance reads as one variable. */
#include "count/eliminate/factors/ground.h"

#include "count/eliminate/factors/instance.h"
#include "count/eliminate/factors/suits.h"

enum { ALIKE_AT_ONCE = 256 };

static const int64_t NO_LOOPS[MOST_SLOTS];

/* Each term gets a helper that says whether it is the one that is taken, and just one must be. So the sum of
 * the weights takes in the sum without any table knowing its value. */
static bool fork_sum(grounder *self, const lowered *node, const scope *at) {
    term_sink sink = {.content = HOLDS_FORK};
    size_t first = self->terms.count;
    total_view view;
    if (!ground_sum(self, node, at, (term_use){&sink, TAKE_VALUE, 1}) ||
        !total_close(self, TOTAL_SUM, first, &sink, &view))
        return false;
    uint32_t table = factors_table(self->net, &(value_cycle){3, 2, 1, true}, 1);
    if (table == NO_ID)
        return false;
    factors_entries(self->net, table)[0].weight = 0; /* the outcome is still one, if there are no terms */
    factors_entries(self->net, table)[2].allowed = false;
    factors_seal(self->net, table);
    self->net->weight_bits += log2((double)sink.terms + 1);
    const uint32_t *variable = &self->totals.at[view.total].variable;
    totals_note_use(self, table, variable, true);
    return factors_add(self->net, table, variable);
}

static bool is_constant_base(grounder *self, const lowered *node) {
    mpq_t base;
    mpq_init(base);
    const expr *culprit;
    bool sound = !(node->uses & (USES_CELLS | BOTH_AXES | USES_LOOP)) &&
                 problem_evaluate_exact(self->ctx, self->question, node->syntax, (scope){0}, NULL, 0, base,
                                        &culprit) == FAULT_NONE &&
                 mpq_sgn(base) != 0;
    mpq_clear(base);
    return sound;
}

static bool ground_weight(grounder *self, const lowered *node, const scope *at) {
    ground_site *site = site_of(self, node, false);
    term_sink sink = {.content = HOLDS_WEIGHT};
    term_use use = {&sink, TAKE_VALUE, 1};
    bool exists;
    if (!site || site->only_cells)
        return site && ground_instance(self, site, at, NO_ID, use);
    if (!site_exists(self, site, at, &exists) || !exists)
        return !self->net->obstacle;
    const lowered *const *parts = node->operands;
    bool operates = node->exact && node->kind == LOWERED_OPERATION;
    if (operates && node->op == OP_MULTIPLY)
        return ground_weight(self, parts[0], at) && ground_weight(self, parts[1], at);
    if (operates && node->op == OP_DIVIDE) {
        sink.content = HOLDS_RECIPROCAL;
        return ground_weight(self, parts[0], at) && (site = site_of(self, parts[1], false)) &&
               ground_instance(self, site, at, NO_ID, use);
    }
    if (operates && node->op == OP_POWER && holds_sum(parts[1]) && is_constant_base(self, parts[0])) {
        sink = (term_sink){.content = HOLDS_POWER, .base = parts[0]};
        return ground_sum(self, parts[1], at, use);
    }
    if (node->exact &&
        (node->kind == LOWERED_OVER ? node->over == OVER_PRODUCT
                                    : node->kind == LOWERED_FOLD && node->fold == FOLD_PRODUCT))
        return ground_terms(self, node, at, use);
    if (self->forks && holds_sum(node) && !(node->uses & (BOTH_AXES | USES_LOOP)))
        return fork_sum(self, node, at);
    return ground_instance(self, site, at, NO_ID, use);
}

static bool ground_statistic(grounder *self, const lowered *node, const scope *at) {
    term_sink sink = {.content = HOLDS_TERM};
    total_view view;
    if (!ground_sum(self, node, at, (term_use){&sink, TAKE_VALUE, 1}) ||
        !total_close(self, TOTAL_SUM, 0, &sink, &view))
        return false;
    self->statistic = view.total;
    self->net->least_statistic = view.offset;
    return true;
}

/* Takes the later repeats of a rule that are just like the last: two different cells from a table, with
 * nothing else to tell them apart. Returns the last repeat that it took, or NULL. */
static const rule *ground_alike(grounder *self, const ground_site *site, const rule *own, const rule *end) {
    const index_column a = site->reads[0].listed, b = site->reads[1].listed;
    const rule_form *form = own->form;
    uint64_t cells = self->net->cells, rows = a.loop == b.loop ? MIN(a.rows, b.rows) : 0;
    uint32_t pairs[ALIKE_AT_ONCE][2];
    size_t count = 0;
    for (; count < ALIKE_AT_ONCE && own + 1 != end && own[1].form == form; own++, count++) {
        uint64_t row = (uint64_t)own[1].loops[a.loop] - 1;
        if (row >= rows)
            break;
        uint64_t first = (uint64_t)a.first[row * a.stride] - 1,
                 second = (uint64_t)b.first[row * b.stride] - 1;
        if (first >= cells || second >= cells || first == second)
            break;
        pairs[count][0] = (uint32_t)first;
        pairs[count][1] = (uint32_t)second;
    }
    return factors_add_pairs(self->net, site->last_table, *pairs, count) ? own : NULL;
}

static bool ground_rules(grounder *self, const rule_list *list, bool weights) {
    ground_site *site = NULL;
    term_sink sink = {0};
    int64_t places = 0;
    for (const rule *own = list->at; own != LIST_END(list); own++) {
        if (!site || own->form != own[-1].form) {
            const lowered_rule *checked = rule_lowered(own->form);
            if (!(site = site_of(self, checked->condition, false)))
                return false;
            sink.content = own->form->forbidden ? HOLDS_FORBIDDEN : HOLDS_REQUIRED;
            places = checked->indices & USES_ROW ? self->question->rows : 1;
        }
        for (scope at = {.loops = own->loops, .row = 1, .column = 1}; at.row <= places; at.row++)
            if (!(weights ? ground_weight(self, site->node, &at)
                          : ground_instance(self, site, &at, NO_ID, (term_use){&sink, TAKE_VALUE, 1})))
                return false;
        bool repeats = !weights && places == 1 && site->is_plain && site->read_count == 2 &&
                       !site->area_count && site->reads[0].listed.rows &&
                       site->last_key[0] == site_key(site, sink.content, TAKE_VALUE);
        if (repeats && !(own = ground_alike(self, site, own, list->at + list->count)))
            return false;
    }
    return true;
}

static bool ground_duties(grounder *self, const measure *how) {
    const problem *question = self->question;
    const lowered *goal = lowered_of(question->model->goal.expression);
    const scope at = {.loops = NO_LOOPS, .row = 1, .column = 1};
    term_sink score = {.content = HOLDS_SCORE};
    return ground_rules(self, &question->rules, false) &&
           (!how->duties.weights || ground_rules(self, &question->weights, true)) &&
           (!how->duties.averaged || ground_weight(self, goal, &at)) &&
           (!how->duties.score ||
            ground_sum(self, goal, &at, (term_use){&score, TAKE_VALUE, how->minimizes ? -1 : 1})) &&
           (!how->duties.statistic || ground_statistic(self, lowered_of(question->model->statistic), &at));
}

bool factors_ground(ways_context *ctx, const problem *question, const measure *how, factor_graph *net) {
    enum { LEAST_WORK = 1 << 18, WORK_FOR_EACH = 64, FEW_ENTRIES = 1 << 16, MOST_ENTRIES = 1 << 24 };
    size_t edges = question->model->on_graph ? (size_t)problem_edges(question)->rows : question->rules.count;
    size_t parts = (size_t)question->rows + duty_count(question) + edges;
    /* Regular rules have other methods, which must not wait for long. */
    size_t most_entries = question->model->on_graph || eliminate_suits(question) ? MOST_ENTRIES : FEW_ENTRIES;
    grounder self = {ctx,
                     question,
                     net,
                     how->forks_sums,
                     question->model->on_graph && edges < (size_t)question->vertices,
                     .most_work = LEAST_WORK + WORK_FOR_EACH * parts,
                     .statistic = NO_ID};
    if (factors_open(ctx, (size_t)question->rows, question->symbols.count, most_entries, net) &&
        LIST_RESERVE(ctx, &net->pairs, edges) && ground_duties(&self, how))
        totals_finish(&self);
    LIST_FREE(ctx, &self.sites, &self.key_tables, &self.terms, &self.totals, &self.helper_totals,
              &self.reached);
    memo_free(ctx, &self.site_numbers);
    intern_free(ctx, &self.keys);
    intern_free(ctx, &self.total_terms);
    memory_free(ctx, self.symbols);
    arena_free(ctx, &self.pool);
    return context_ok(ctx);
}
