/* Visits every instance of every duty. A goal is taken apart into its terms, and a weight into its factors;
 * any other sum becomes a total, which the instance reads as one variable. */
#include "count/eliminate/network/ground.h"

#include "count/eliminate/network/instance.h"
#include "count/eliminate/network/suits.h"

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
    uint32_t table = network_table(self->net, &(value_cycle){3, 2, 1, true}, 1);
    if (table == NO_ID)
        return false;
    network_entries(self->net, table)[0].weight = 0; /* the outcome is still one, if there are no terms */
    network_entries(self->net, table)[2].allowed = false;
    network_seal(self->net, table);
    self->net->weight_bits += log2((double)sink.terms + 1);
    const uint32_t *variable = &self->totals.at[view.total].variable;
    totals_note_use(self, table, variable, true);
    return network_add(self->net, table, variable);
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

static bool ground_rules(grounder *self, const rule_list *list, bool weights) {
    ground_site *site = NULL;
    term_sink sink = {0};
    int64_t places = 0;
    for (const rule *own = list->at; own != list->at + list->count; own++) {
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

bool network_ground(ways_context *ctx, const problem *question, const measure *how, network *net) {
    enum { LEAST_WORK = 1 << 18, WORK_FOR_EACH = 64, FEW_ENTRIES = 1 << 16, MOST_ENTRIES = 1 << 24 };
    size_t edges = question->model->on_graph ? (size_t)problem_edges(question)->rows : question->rules.count;
    size_t parts = (size_t)question->rows + duty_count(question) + edges;
    /* Regular rules have other methods, which must not wait for long. */
    size_t most_entries = eliminate_suits(question) ? MOST_ENTRIES : FEW_ENTRIES;
    grounder self = {ctx,
                     question,
                     net,
                     how->forks_sums,
                     question->model->on_graph && edges < (size_t)question->vertices,
                     .most_work = LEAST_WORK + WORK_FOR_EACH * parts,
                     .statistic = NO_ID};
    if (network_open(ctx, (size_t)question->rows, question->symbols.count, most_entries, net) &&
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
