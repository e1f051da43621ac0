/* Components, joined cells and the shape of a set of edges, by joining all the vertices of an outcome. */
#include "lang/evaluate/evaluator.h"

typedef struct {
    uint32_t parent, degree;
    bool present;
} vertex;

typedef struct {
    evaluator *walk;
    vertex *vertices; /* a graph's, or else the cells, row by row */
    size_t count;
    bool has_cycle;
} joining;

static uint32_t index_of(const joining *all, cell at) {
    return (uint32_t)problem_cell_index(all->walk->question, at);
}

static uint32_t root_of(const joining *all, uint32_t index) {
    vertex *at = all->vertices;
    while (at[index].parent != index)
        index = at[index].parent = at[at[index].parent].parent;
    return index;
}

static void join(joining *all, uint32_t one, uint32_t other) {
    all->vertices[one].degree++;
    all->vertices[other].degree++;
    one = root_of(all, one);
    other = root_of(all, other);
    all->has_cycle |= one == other;
    all->vertices[MAX(one, other)].parent = MIN(one, other);
}

static bool join_chosen(joining *all) {
    const problem *question = all->walk->question;
    outcome_view *outcome = all->walk->outcome;
    for (int64_t edge = 1; question->model->on_graph && edge <= question->rows; edge++) {
        const int64_t *ends = problem_edge_ends(question, edge);
        if (outcome->symbols[edge - 1])
            join(all, (uint32_t)ends[0] - 1, (uint32_t)ends[1] - 1);
    }
    for (uint32_t from = 0; question->links.count && from < all->count; from++)
        for (size_t bit = 0; all->vertices[from].present && bit < question->links.count; bit++) {
            if (!(outcome->symbols[from] >> bit & 1))
                continue;
            if (!problem_attacked(all->walk->ctx, question, &question->links.at[bit], 1,
                                  problem_cell_at(all->walk->question, from), &outcome->reached))
                return false;
            if (outcome->reached.count)
                join(all, from, index_of(all, outcome->reached.at[0]));
        }
    return true;
}

static bool join_neighbours(joining *all, bool of_one_symbol) {
    outcome_view *outcome = all->walk->outcome;
    for (uint32_t from = 0; from < all->count; from++) {
        if (!evaluator_tick(all->walk) ||
            !problem_attacked(all->walk->ctx, all->walk->question, outcome->attacks.at,
                              outcome->attacks.count, problem_cell_at(all->walk->question, from),
                              &outcome->reached))
            return false;
        for (size_t k = 0; all->vertices[from].present && k < outcome->reached.count; k++) {
            uint32_t to = index_of(all, outcome->reached.at[k]);
            if (all->vertices[to].present &&
                (!of_one_symbol || outcome->symbols[from] == outcome->symbols[to]))
                join(all, from, to);
        }
    }
    return true;
}

/* Without a set, every free cell is present. */
static fault mark_present(joining *all, const expr *set, const scope *at) {
    const problem *question = all->walk->question;
    const uint32_t *symbols = all->walk->outcome->symbols;
    for (uint32_t k = 0; k < all->count; k++)
        all->vertices[k] = (vertex){k, 0, !set && (question->model->on_graph || symbols[k] != NO_ID)};
    for (size_t member = 0; set && member < set->count; member++) {
        interval range;
        fault kind = evaluator_interval(all->walk, set->operands[member], at, &range);
        if (kind != FAULT_NONE)
            return kind;
        for (size_t k = 0; k < all->count; k++)
            all->vertices[k].present |=
                symbols[k] != NO_ID && interval_holds(range, question->symbols.at[symbols[k]]);
    }
    return FAULT_NONE;
}

static int64_t count_components(const joining *all, uint32_t least_degree) {
    int64_t count = 0;
    for (uint32_t k = 0; k < all->count; k++)
        count += all->vertices[k].present && all->vertices[k].degree >= least_degree && root_of(all, k) == k;
    return count;
}

static bool has_shape(const joining *all, const uint32_t *ends) {
    const choice_form *form = &all->walk->question->model->choice;
    size_t present = 0, by_degree[4] = {0};
    for (size_t k = 0; k < all->count; k++) {
        present += all->vertices[k].present;
        by_degree[MIN(all->vertices[k].degree, 3)] += all->vertices[k].present;
    }
    bool one_piece = count_components(all, !form->spanning) == 1, is_tree = one_piece && !all->has_cycle;
    if (form->kind == CHOOSE_FOREST || form->kind == CHOOSE_TREE)
        return form->kind == CHOOSE_TREE ? is_tree : !all->has_cycle;
    if (form->kind == CHOOSE_CYCLE)
        return one_piece && all->has_cycle && !by_degree[1] && !by_degree[3];
    if (form->end_count == 2 && ends[0] == ends[1])
        return by_degree[0] == present && (!form->spanning || present == 1);
    bool is_path = is_tree && !by_degree[3];
    for (size_t k = 0; k < form->end_count; k++)
        is_path &= present == 1 || all->vertices[ends[k]].degree == 1;
    return is_path;
}

/* The points exist, as the rule names them. The leaps go to outcome->attacks. */
static fault read_pairs(const joining *all, const expr *node, const scope *at, uint32_t *points) {
    evaluator *walk = all->walk;
    size_t point_count = connect_point_count(walk->question->model, (connect_kind)node->index);
    walk->outcome->attacks.count = 0;
    for (size_t k = 0; k < node->count / 2; k++) {
        cell pair = {0};
        fault kind = evaluator_integer(walk, node->operands[2 * k], at, &pair.row);
        if (kind != FAULT_NONE ||
            (kind = evaluator_integer(walk, node->operands[2 * k + 1], at, &pair.column)) != FAULT_NONE)
            return kind;
        if (k < point_count) {
            problem_wrap(walk->question, &pair);
            points[k] = index_of(all, pair);
        } else if (!LIST_PUSH(walk->ctx, &walk->outcome->attacks, ((attack){pair.row, pair.column, false}))) {
            return FAULT_STOPPED;
        }
    }
    return FAULT_NONE;
}

fault evaluator_connect(evaluator *walk, const expr *node, const scope *at, int64_t *number) {
    const problem *question = walk->question;
    size_t count =
        (size_t)(question->model->on_graph ? question->vertices : question->rows * question->columns);
    joining all = {walk, memory_new(walk->ctx, count + 1, sizeof *all.vertices), count, false};
    uint32_t points[2] = {0};
    fault kind = all.vertices ? read_pairs(&all, node, at, points) : FAULT_STOPPED;
    if (kind == FAULT_NONE)
        kind = mark_present(&all, node->count % 2 ? node->operands[node->count - 1] : NULL, at);
    if (kind == FAULT_NONE &&
        !(question->model->choice.kind ? join_chosen(&all)
                                       : join_neighbours(&all, node->index == CONNECT_JOINED)))
        kind = FAULT_STOPPED;
    if (kind == FAULT_NONE)
        *number = node->index == CONNECT_COUNT    ? count_components(&all, 0)
                  : node->index == CONNECT_JOINED ? root_of(&all, points[0]) == root_of(&all, points[1])
                                                  : has_shape(&all, points);
    memory_free(walk->ctx, all.vertices);
    return kind;
}
