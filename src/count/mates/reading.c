/* A weight, or a term of the goal, that reads just one edge is worked out with that edge left out and with it
 * chosen. Anything that faults is left to the sweep, which alone can tell whether an outcome meets it. */
#include "count/mates/reading.h"

#include "lang/problem/chosen.h"

enum { MOST_READS = 16 };

static const char OTHER_RULES[] = "it takes only paths, cycles, trees and forests with no further rules, or "
                                  "any edges with `components() == 1` or one `joined`",
                  OTHER_PRICES[] =
                      "each weight, and each term of the goal, must read one `x[e]` and not fault",
                  LARGE_PRICES[] = "a weight is negative, or a weight or a score is too large";

typedef struct {
    count_attempt *attempt;
    task_reading *read;
    const lowered_rule *term; /* of the goal */
    cell joined[2];
    int128 score_sizes;
    mpq_t values[2];
    mpz_t scratch;
} task_reader;

static bool decline(task_reader *self, const char *obstacle) {
    self->attempt->obstacle = obstacle;
    return false;
}

static bool find_integer(const task_reader *self, const lowered *node, scope at, int64_t *number) {
    value found;
    const expr *culprit;
    if (problem_evaluate(self->attempt->ctx, self->attempt->question, node->syntax, at, &found, &culprit) !=
            FAULT_NONE ||
        found.named)
        return false;
    *number = found.number;
    return true;
}

/* Whether the node may be skipped, or hides cells from its rule's reads. Its depth is the parser's. */
static bool is_intricate(const lowered *node) {
    bool intricate = node->kind == LOWERED_AT || node->kind == LOWERED_CARRIED;
    for (size_t k = 0; k < node->count; k++)
        intricate |= is_intricate(node->operands[k]);
    return intricate;
}

/* Sets self->values to those of the term without its edge and with it. The edge is NULL if it reads none. */
static bool evaluate_term(task_reader *self, const lowered_rule *term, scope at, priced_edge **edge) {
    edge_task *task = &self->read->task;
    substitution cells[MOST_READS];
    *edge = NULL;
    if (term->indices || term->read_count > MOST_READS || is_intricate(term->condition) ||
        (term->read_count && !self->attempt->question->model->on_graph))
        return decline(self, OTHER_PRICES);
    for (size_t k = 0; k < term->read_count; k++) {
        const lowered *read = term->reads[k];
        int64_t number;
        if (read->kind != LOWERED_CELL || !find_integer(self, read->area->first[AXIS_ROWS], at, &number) ||
            number < 1 || (uint64_t)number > task->edges.count || (k && *edge != &task->edges.at[number - 1]))
            return decline(self, OTHER_PRICES);
        *edge = &task->edges.at[number - 1];
    }
    for (int chosen = 0; chosen < 2; chosen++) {
        const expr *culprit;
        for (size_t k = 0; k < term->read_count; k++)
            cells[k] = (substitution){term->reads[k]->syntax, .stands_for = value_of_integer(chosen)};
        if (problem_evaluate_exact(self->attempt->ctx, self->attempt->question, term->condition->syntax, at,
                                   cells, term->read_count, self->values[chosen], &culprit) != FAULT_NONE)
            return decline(self, OTHER_PRICES);
    }
    return true;
}

/* Under a modulus, only the sweep can tell whether an outcome meets a denominator that has no inverse. */
static bool add_weight(task_reader *self, const duty *weight) {
    edge_task *task = &self->read->task;
    mpq_ptr factor = self->read->factor;
    mpz_ptr common = self->scratch;
    priced_edge *edge;
    if (!evaluate_term(self, weight->checked, (scope){weight->loops, .row = 1, .column = 1}, &edge))
        return false;
    mpz_lcm(common, mpq_denref(self->values[0]), mpq_denref(self->values[1]));
    if (task->modulus != EXACT && mpz_gcd_ui(NULL, common, task->modulus) != 1)
        return decline(self, "a weight's denominator has no inverse");
    size_t limbs = mpz_size(mpq_numref(factor)) + mpz_size(mpq_denref(factor)) + mpz_size(common) +
                   mpz_size(mpq_numref(self->values[0]));
    if (!memory_fits(self->attempt->ctx, (double)product_scratch(limbs * GMP_NUMB_BITS)))
        return false;
    mpz_mul(mpq_denref(factor), mpq_denref(factor), common);
    if (!edge)
        mpz_mul(mpq_numref(factor), mpq_numref(factor), mpq_numref(self->values[0]));
    for (int chosen = 0; edge && chosen < 2; chosen++) {
        mpz_ptr whole = mpq_numref(self->values[chosen]);
        mpz_mul(whole, whole, common);
        mpz_divexact(whole, whole, mpq_denref(self->values[chosen]));
        mpz_mul_ui(whole, whole, edge->weights[chosen]);
        if (task->modulus != EXACT)
            mpz_fdiv_r_ui(whole, whole, task->modulus);
        if (!mpz_fits_ulong_p(whole))
            return decline(self, LARGE_PRICES);
        edge->weights[chosen] = mpz_get_ui(whole);
        task->weighted |= edge->weights[chosen] != 1;
    }
    return true;
}

/* No sum of the terms can overflow, so no outcome's goal does. */
static bool add_score(void *job, const int64_t *loops) {
    task_reader *self = job;
    priced_edge *edge;
    int128 costs[2];
    if (!evaluate_term(self, self->term, (scope){loops, .row = 1, .column = 1}, &edge))
        return false;
    for (int chosen = 0; chosen < 2; chosen++) {
        int128 score = mpz_get_si(mpq_numref(self->values[chosen]));
        costs[chosen] = self->attempt->measure.minimizes ? score : -score;
        self->score_sizes += score < 0 ? -score : score;
    }
    if (self->score_sizes >> 62)
        return decline(self, LARGE_PRICES);
    self->read->cost += costs[0];
    if (edge)
        edge->score += (int64_t)(costs[1] - costs[0]);
    return true;
}

static bool is_one(const lowered *node) {
    return node->kind == LOWERED_CONSTANT && !node->constant.named && node->constant.number == 1;
}

/* On a board, each bit of a cell's symbol is an edge. */
static bool counts_own_bits(const task_reader *self, const lowered_rule *term) {
    const problem *question = self->attempt->question;
    substitution cells[MOST_READS];
    bool counts = term->read_count && term->read_count <= MOST_READS && !term->condition->bare_indices &&
                  !is_intricate(term->condition);
    for (size_t k = 0; counts && k < term->read_count; k++)
        for (board_axis along = AXIS_ROWS; counts && along < AXES; along++) {
            const lowered *read = term->reads[k];
            counts = read->kind == LOWERED_CELL && read->area->first[along]->kind == LOWERED_INDEX &&
                     read->area->first[along]->uses == axis_flag(along);
        }
    for (uint32_t symbol = 0; counts && symbol < question->symbols.count; symbol++) {
        const expr *culprit;
        value found;
        for (size_t k = 0; k < term->read_count; k++)
            cells[k] = (substitution){term->reads[k]->syntax, .stands_for = value_of_integer(symbol)};
        counts = problem_evaluate_with(self->attempt->ctx, question, term->condition->syntax,
                                       (scope){.row = 1, .column = 1}, cells, term->read_count, &found,
                                       &culprit) == FAULT_NONE &&
                 found.number == __builtin_popcount(symbol);
    }
    return counts;
}

/* `sum(x)` or `count(1)` */
static bool counts_edges(const task_reader *self, const lowered *node) {
    if (!self->attempt->question->model->on_graph)
        return node->kind == LOWERED_PLACES && counts_own_bits(self, node->inner);
    if (node->kind != LOWERED_FOLD || node->area->shape != AREA_WHOLE)
        return false;
    const value_set *set = node->set;
    return node->fold == FOLD_SUM || (node->fold == FOLD_COUNT && set->array == SIZE_MAX && set->width == 1 &&
                                      set->count == 1 && !set->items->last && is_one(set->items->first));
}

static bool add_goal(task_reader *self, const lowered *goal) {
    edge_task *task = &self->read->task;
    const expr *culprit;
    task->scored = true;
    if (counts_edges(self, goal)) {
        for (size_t k = 0; k < task->edges.count; k++)
            task->edges.at[k].score = self->attempt->measure.minimizes ? 1 : -1;
        return true;
    }
    if (goal->kind != LOWERED_OVER || goal->over != OVER_SUM || goal->count)
        return decline(self, OTHER_PRICES);
    self->term = goal->inner;
    return (problem_repeat(self->attempt->ctx, self->attempt->question, goal->repeats,
                           (scope){.row = 1, .column = 1}, NULL, add_score, self, &culprit) == FAULT_NONE ||
            decline(self, OTHER_PRICES)) &&
           !self->attempt->obstacle;
}

static bool is_connection(const lowered *node, connect_kind kind) {
    return node->kind == LOWERED_TRACKER && node->tracker == TRACK_CONNECT && node->index == kind;
}

/* The one thing that is asked of any edges: a rule, or else the goal whose chance is wanted. */
static bool read_condition(task_reader *self) {
    const problem *question = self->attempt->question;
    const model *parsed = question->model;
    size_t conditions = self->attempt->measure.duties.averaged;
    duty asked = {0};
    if (conditions)
        duty_at(question, NULL, duty_of_goal(question), &asked);
    for (size_t k = 0; k < question->rules.count; k++)
        if ((size_t)(question->rules.at[k].form - parsed->rules.at) < parsed->choice.stated_rules)
            conditions += duty_at(question, NULL, k, &asked);
    if (conditions != 1 || asked.forbidden || asked.checked->indices)
        return decline(self, OTHER_RULES);
    const lowered *node = asked.checked->condition;
    /* `joined` names its own points, so that it is skipped if one is missing. */
    while (node->kind == LOWERED_AT && node->where.offset == node->operands[1]->where.offset)
        node = node->operands[1];
    if (is_connection(node, CONNECT_JOINED)) {
        scope at = {asked.loops, .row = 1, .column = 1};
        self->read->task.shape = SHAPE_JOINED;
        for (size_t k = 0; k < 2; k++)
            if (!find_integer(self, node->operands[2 * k], at, &self->joined[k].row) ||
                !find_integer(self, node->operands[2 * k + 1], at, &self->joined[k].column))
                return decline(self, OTHER_RULES);
        return true;
    }
    self->read->task.shape = SHAPE_CONNECTED;
    self->read->task.spanning = true;
    return (node->kind == LOWERED_OPERATION && node->op == OP_EQUAL &&
            is_connection(node->operands[is_one(node->operands[0])], CONNECT_COUNT) &&
            is_one(node->operands[!is_one(node->operands[0])])) ||
           decline(self, OTHER_RULES);
}

static bool read_shape(task_reader *self) {
    static const edge_shape shapes[] = {[CHOOSE_FOREST] = SHAPE_FOREST,
                                        [CHOOSE_TREE] = SHAPE_TREE,
                                        [CHOOSE_PATH] = SHAPE_PATH,
                                        [CHOOSE_CYCLE] = SHAPE_CYCLE,
                                        [CHOOSE_CYCLES] = SHAPE_CYCLES};
    const choice_form *form = &self->attempt->question->model->choice;
    if (form->kind == CHOOSE_EDGES)
        return read_condition(self);
    if (form->kind == CHOOSE_NOTHING || form->kind == CHOOSE_MATCHING || form->stated_rules ||
        self->attempt->measure.duties.averaged)
        return decline(self, OTHER_RULES);
    self->read->task.shape = shapes[form->kind];
    self->read->task.spanning = form->spanning;
    return true;
}

static bool find_joined(task_reader *self, const chosen_graph *graph, cell point, uint32_t *vertex) {
    const problem *question = self->attempt->question;
    *vertex = !question->model->on_graph                          ? chosen_vertex_at(question, graph, point)
              : point.row >= 1 && point.row <= question->vertices ? (uint32_t)point.row - 1
                                                                  : NO_ID;
    return *vertex != NO_ID || decline(self, "a point of `joined` is missing");
}

static bool read_graph(task_reader *self) {
    ways_context *ctx = self->attempt->ctx;
    edge_task *task = &self->read->task;
    chosen_graph graph;
    bool ok =
        chosen_graph_build(ctx, self->attempt->question, &graph) &&
        (graph.edges.count + graph.vertex_count < 1 << 29 || decline(self, "there are too many edges")) &&
        LIST_RESERVE(ctx, &task->edges, graph.edges.count + 1);
    for (size_t k = 0; ok && k < graph.edges.count; k++)
        task->edges.at[task->edges.count++] =
            (priced_edge){{graph.edges.at[k].ends[0], graph.edges.at[k].ends[1]}, {1, 1}, 0};
    task->vertices = (uint32_t)graph.vertex_count;
    task->from = graph.path_ends[0];
    task->to = graph.path_ends[1];
    for (size_t k = 0; k < self->attempt->question->model->choice.end_count; k++)
        self->read->impossible |= graph.path_ends[k] == NO_VERTEX;
    if (ok && task->shape == SHAPE_JOINED)
        ok = find_joined(self, &graph, self->joined[0], &task->from) &&
             find_joined(self, &graph, self->joined[1], &task->to);
    chosen_graph_free(ctx, &graph);
    return ok;
}

bool task_read(count_attempt *attempt, task_reading *read) {
    const problem *question = attempt->question;
    task_reader self = {attempt, .read = read};
    *read =
        (task_reading){.task.modulus = attempt->measure.kind == MEASURE_BEST ? 1 : attempt->measure.modulus};
    mpq_inits(read->factor, self.values[0], self.values[1], NULL);
    mpq_set_ui(read->factor, 1, 1);
    mpz_init(self.scratch);
    bool ok = read_shape(&self) && read_graph(&self);
    for (size_t k = question->rules.count; ok && k <= duty_of_goal(question); k++) {
        duty found;
        if (!duty_at(question, &attempt->measure.duties, k, &found))
            continue;
        if (k < duty_of_goal(question))
            ok = add_weight(&self, &found);
        else if (found.role == DUTY_SCORE)
            ok = add_goal(&self, found.checked->condition);
    }
    mpq_clears(self.values[0], self.values[1], NULL);
    mpz_clear(self.scratch);
    return context_ok(attempt->ctx);
}

void task_reading_free(ways_context *ctx, task_reading *read) {
    LIST_FREE(ctx, &read->task.edges);
    mpq_clear(read->factor);
}
