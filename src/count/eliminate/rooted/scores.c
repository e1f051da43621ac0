#include "count/eliminate/rooted/scores.h"

#include "count/eliminate/factors/factors.h"

typedef struct {
    ways_context *ctx;
    const problem *question;
    column_set *columns;
    goal_scores *scores;
    double magnitude; /* no part of the goal is larger */
} scorer;

/* The places that a total runs over, and the choice that is made at each. */
typedef struct {
    const scorer *reader;
    bool of_edges;
    size_t places, choices, choice;
    score_plane *plane;
} term_places;

static term_places places_of(const scorer *self, bool of_edges) {
    size_t symbols = self->question->symbols.count;
    return of_edges
               ? (term_places){self,
                               true,
                               (size_t)problem_edges(self->question)->rows,
                               symbols * symbols,
                               0,
                               &self->scores->edges}
               : (term_places){self, false, (size_t)self->question->rows, symbols, 0, &self->scores->cells};
}

/* 0 or 1 if the index is that end of the edge in hand, and else more. */
static uint64_t end_of_edge(const problem *question, const lowered *index) {
    bool is_end = index->kind == LOWERED_ELEMENT && index->index == question->model->edge_table &&
                  index->count == 2 && index->operands[0]->kind == LOWERED_LOOP &&
                  index->operands[1]->kind == LOWERED_CONSTANT;
    return is_end ? (uint64_t)index->operands[1]->constant.number - 1 : UINT64_MAX;
}

static bool read_cell(const column_scope *names, const lowered *node, column_id *found) {
    const term_places *over = names->job;
    const problem *question = over->reader->question;
    if (node->kind != LOWERED_CELL)
        return false;
    const lowered *index = node->area->first[AXIS_ROWS];
    size_t symbols = question->symbols.count;
    uint64_t end = end_of_edge(question, index);
    bool is_own = names->next_loop == NO_ID ? index->kind == LOWERED_INDEX && index->uses & USES_ROW
                                            : index->kind == LOWERED_LOOP;
    *found = (over->of_edges ? end < 2 : is_own)
                 ? column_of_symbol(over->reader->columns, question,
                                    over->of_edges && end ? over->choice / symbols : over->choice % symbols)
                 : NO_ID;
    return true;
}

static bool grows_within_bounds(scorer *self, double size, int64_t times) {
    self->magnitude += size * fmax(fabs((double)times), 1);
    return self->magnitude <= MOST_MAGNITUDE;
}

/* Gives each place scores of its own. */
static bool set_places_apart(ways_context *ctx, const term_places *over) {
    score_plane *plane = over->plane;
    if (plane->stride)
        return true;
    int64_t *each = memory_new(ctx, over->places * over->choices, sizeof *each);
    for (size_t k = 0; each && k < over->places; k++)
        for (size_t choice = 0; choice < over->choices; choice++)
            each[k * over->choices + choice] = plane->at[choice];
    memory_free(ctx, plane->at);
    *plane = (score_plane){each, over->choices};
    return each != NULL;
}

/* `terms` has a column for each choice. Its variable is the place. */
static bool add_terms(scorer *self, const term_places *over, const column_id *terms, int64_t times) {
    for (size_t choice = 0; choice < over->choices; choice++)
        if (terms[choice] == NO_ID ||
            (column_variables(self->columns, terms[choice]) && !set_places_apart(self->ctx, over)))
            return false;
    const size_t stride = over->plane->stride, places = stride ? over->places : 1;
    for (size_t first = 0; first < places; first += COLUMN_LANES) {
        size_t lanes = MIN(COLUMN_LANES, places - first);
        column_bind(self->columns, 0, column_counting_up((int64_t)first + 1, lanes));
        double largest = 0, before = self->magnitude;
        for (size_t choice = 0; choice < over->choices; choice++) {
            const column_values values = column_evaluate(self->columns, terms[choice], lanes);
            int64_t *scores = over->plane->at + first * stride + choice;
            largest = fmax(largest, fmax(-(double)values.least, (double)values.most));
            self->magnitude = before;
            /* A fault is far past the bound too. */
            if (!grows_within_bounds(self, largest * (double)(stride ? lanes : over->places), times))
                return false;
            for (size_t k = 0; k < lanes; k++)
                scores[k * stride] += column_lane(&values, k) * times;
        }
    }
    return context_poll(self->ctx, "reading the rules", -1);
}

static bool add_fold(scorer *self, const lowered *node, int64_t times) {
    int64_t shares[MOST_ROOTED_SYMBOLS];
    column_id terms[MOST_ROOTED_SYMBOLS];
    term_places over = places_of(self, false);
    if (!fold_traits_of(node->fold)->adds || node->area->shape != AREA_WHOLE ||
        !find_shares(self->columns, self->question, node, shares))
        return false;
    for (size_t k = 0; k < over.choices; k++)
        terms[k] = column_constant(self->columns, shares[k]);
    return add_terms(self, &over, terms, times);
}

static bool read_constant(const scorer *self, const lowered *node, int64_t *number) {
    value found = {0};
    const expr *culprit;
    bool sound = !node->uses && problem_evaluate(self->ctx, self->question, node->syntax, (scope){0}, &found,
                                                 &culprit) == FAULT_NONE;
    *number = found.number;
    return sound && !found.named;
}

static bool add_total(scorer *self, const lowered *node, int64_t times) {
    const statement *repeated = node->kind == LOWERED_OVER ? node->repeats : NULL;
    int64_t first = 1, last = self->question->rows;
    if (repeated && (node->over != OVER_SUM || node->count || repeated->loop_count != 1 || repeated->filter ||
                     !read_constant(self, lowered_of(repeated->loops->first), &first) ||
                     !read_constant(self, lowered_of(repeated->loops->last), &last)))
        return false;
    term_places over = places_of(self, last != self->question->rows);
    column_scope names = scope_of_constants();
    column_id terms[MOST_ROOTED_SYMBOLS * MOST_ROOTED_SYMBOLS];
    *(repeated ? &names.next_loop : &names.index[AXIS_ROWS]) = column_variable(self->columns, 0);
    names.read = read_cell;
    names.job = &over;
    if (first != 1 || last != (int64_t)over.places)
        return false;
    for (; over.choice < over.choices; over.choice++) {
        column_id own = column_of(self->columns, node->inner->condition, &names);
        terms[over.choice] =
            node->inner->valued ? own : column_and(self->columns, column_constant(self->columns, 1), own);
    }
    return add_terms(self, &over, terms, times);
}

static bool add_sum(scorer *self, const lowered *node, int64_t times) {
    const lowered *const *parts = node->operands;
    int64_t number;
    if (node->exact)
        return false;
    if (!(node->uses & USES_CELLS)) {
        if (!read_constant(self, node, &number) || !grows_within_bounds(self, fabs((double)number), times))
            return false;
        self->scores->constant += number * times;
        return true;
    }
    if (node->kind == LOWERED_FOLD)
        return add_fold(self, node, times);
    if (node->kind == LOWERED_PLACES || node->kind == LOWERED_OVER)
        return add_total(self, node, times);
    if (lowered_is_operation(node, OP_ADD) || lowered_is_operation(node, OP_SUBTRACT))
        return add_sum(self, parts[0], times) && add_sum(self, parts[1], node->op == OP_ADD ? times : -times);
    if (!lowered_is_operation(node, OP_MULTIPLY))
        return false;
    bool scale_last = parts[0]->uses & USES_CELLS;
    return read_constant(self, parts[scale_last], &number) && number &&
           fabs((double)number * (double)times) <= MOST_MAGNITUDE &&
           add_sum(self, parts[!scale_last], number * times);
}

bool scores_read(ways_context *ctx, const problem *question, column_set *columns, int64_t times,
                 goal_scores *scores) {
    size_t symbols = question->symbols.count;
    return (scores->cells.at = memory_new(ctx, symbols, sizeof(int64_t))) &&
           (scores->edges.at = memory_new(ctx, symbols * symbols, sizeof(int64_t))) &&
           (!times || add_sum(&(scorer){ctx, question, columns, scores, 0},
                              lowered_of(question->model->goal.expression), times));
}

void scores_free(ways_context *ctx, goal_scores *scores) {
    MEMORY_FREE_ALL(ctx, scores->cells.at, scores->edges.at);
}

bool scores_vary(const lowered *goal) {
    bool varies = goal->kind == LOWERED_ELEMENT || (goal->inner && scores_vary(goal->inner->condition));
    for (size_t k = 0; !varies && k < goal->count; k++)
        varies = scores_vary(goal->operands[k]);
    return varies;
}
