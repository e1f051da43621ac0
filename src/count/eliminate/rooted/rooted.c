#include "count/eliminate/rooted/rooted.h"

#include "count/eliminate/factors/ground.h"
#include "count/eliminate/rooted/scores.h"
#include "count/eliminate/rooted/states.h"

#include <string.h>

enum { LARGEST_FOREST = 1 << 26, POLL_EVERY = 1 << 12, POLL_WHOLES_EVERY = 1 << 6 };

struct rooted_forest {
    ways_context *ctx;
    schedule *plan; /* its pendants are vertices, and their factors are numbered as the edges */
    bool chooses;
    size_t vertices, edges, most_degree;
    word_list roots;
    vertex_states states;
    goal_scores scores;
    uint32_t *edge_tables; /* twice the table, plus 1 if it has the second end first; NULL if all are: */
    uint32_t neutral_table;
};

static bool reads_single_cells(const rule_form *form) {
    const lowered_rule *checked = rule_lowered(form);
    bool holds = checked->read_count <= 2;
    for (size_t k = 0; holds && k < checked->read_count; k++)
        holds = checked->reads[k]->kind == LOWERED_CELL;
    return holds;
}

static bool suits(const problem *question, const measure *how) {
    const model *parsed = question->model;
    if (!parsed->on_graph || parsed->family != FAMILY_SEQUENCE || how->duties.statistic || how->duties.averaged ||
        question->symbols.count < 2 || question->symbols.count > MOST_ROOTED_SYMBOLS || !question->rows ||
        question->vertices > LARGEST_FOREST || problem_edges(question)->rows >= question->vertices)
        return false;
    bool gains = how->duties.score && scores_vary(lowered_of(parsed->goal.expression));
    for (size_t k = 0; k < parsed->rules.count; k++) {
        bool followed = states_follow(parsed, &parsed->rules.at[k]);
        if (!followed && !reads_single_cells(&parsed->rules.at[k]))
            return false;
        gains |= followed;
    }
    return gains;
}

/* False if the graph has a cycle. */
static bool find_order(rooted_forest *self, const problem *question) {
    cell_links *links = memory_new(self->ctx, self->vertices, sizeof *links);
    if (!links)
        return false;
    const size_t edges = self->edges;
    const array table = *problem_edges(question);
    for (uint32_t edge = 0; edge < edges; edge++) {
        const int64_t *ends = table.integers + array_row_start(&table, edge + 1),
                      *later = table.integers + array_row_start(&table, (int64_t)MIN(edge + PENDANTS_AHEAD, edges));
        __builtin_prefetch(&links[later[0] - 1], 1);
        __builtin_prefetch(&links[later[1] - 1], 1);
        links_tie(links, (uint32_t)ends[0] - 1, (uint32_t)ends[1] - 1, edge);
    }
    uint32_t most = 0;
    for (size_t k = 0; k < self->vertices; k++)
        most = MAX(most, links[k].degree);
    self->most_degree = most;
    bool ok = pendants_find(self->ctx, links, self->vertices, &self->plan->pendants) &&
              self->plan->pendants.count == edges;
    for (uint32_t k = 0; ok && self->roots.count < self->vertices - edges; k++)
        ok = links[k].degree & PENDANT || LIST_PUSH(self->ctx, &self->roots, k);
    memory_free(self->ctx, links);
    return ok;
}

/* The repeats of a statement stand together, so a long run of them is passed over by halves. */
static size_t end_of_statement(const rule_list *rules, size_t first) {
    size_t low = first + 1, high = rules->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (rules->at[middle].form == rules->at[first].form)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool ground_the_rest(rooted_forest *self, const problem *question, measure how) {
    factor_graph *net = &self->plan->net;
    problem rest = *question;
    rest.rules = (rule_list){0};
    how.duties.score = false;
    bool ok = true;
    for (size_t first = 0, end; ok && first < question->rules.count; first = end) {
        end = end_of_statement(&question->rules, first);
        ok = states_follow(question->model, question->rules.at[first].form) ||
             LIST_APPEND(self->ctx, &rest.rules, question->rules.at + first, end - first);
    }
    ok = ok && factors_ground(self->ctx, &rest, &how, net);
    LIST_FREE(self->ctx, &rest.rules);
    return ok && !net->obstacle && !net->may_fault && !net->other_tables.count && !net->others.sizes.count;
}

/* False unless the pairs of cells that have a factor are edges, in their order. */
static bool find_edge_tables(rooted_forest *self, const problem *question) {
    factor_graph *net = &self->plan->net;
    const value_cycle axes[] = {{.size = (uint32_t)net->symbols}, {.size = (uint32_t)net->symbols}};
    bool has_tables = self->chooses ? net->tables.count > net->ending + 1 : net->pairs.count > 0;
    if ((self->neutral_table = factors_table(net, axes, COUNT_OF(axes))) == NO_ID ||
        (has_tables && !(self->edge_tables = memory_new(self->ctx, self->edges + 1, sizeof(uint32_t)))))
        return false;
    size_t taken = 0;
    for (size_t edge = 0; has_tables && edge < self->edges; edge++) {
        self->edge_tables[edge] = 2 * (self->chooses ? net->singles[edge] : self->neutral_table);
        if (self->chooses || taken == net->pairs.count)
            continue;
        const int64_t *ends = problem_edge_ends(question, (int64_t)edge + 1);
        const pair_factor *pair = &net->pairs.at[taken];
        bool turned = pair->cells[0] + 1 != ends[0];
        if (pair->cells[turned] + 1 == ends[0] && pair->cells[!turned] + 1 == ends[1]) {
            self->edge_tables[edge] = 2 * pair->table + turned;
            taken++;
        }
    }
    return taken == net->pairs.count;
}

static void weigh(const rooted_forest *self) {
    schedule *plan = self->plan;
    const vertex_states *states = &self->states;
    double steps = (double)(states->to_parent.closing.count + states->to_parent.joining.count),
           root_steps = (double)(states->to_forest.closing.count + states->to_forest.joining.count);
    plan->work = (double)self->edges * steps + (double)self->roots.count * root_steps;
    plan->peak = plan->all = (double)(self->vertices * MAX(states->count, plan->net.symbols) + plan->net.entries.count);
    plan->roundings = 2 * plan->work + 4 * (double)self->vertices + MOST_VERTEX_STATES;
    plan->log2_bound = factors_log2_bound(&plan->net, plan->net.symbols);
    plan->tree.largest = (double)states->count;
}

rooted_forest *rooted_plan(ways_context *ctx, const problem *question, const measure *how, schedule *plan) {
    rooted_forest *self = suits(question, how) ? memory_new(ctx, 1, sizeof *self) : NULL;
    if (!self)
        return NULL;
    *self = (rooted_forest){ctx, plan, model_chooses_on_graph(question->model), (size_t)question->vertices,
                            .edges = (size_t)problem_edges(question)->rows};
    plan->net.ctx = ctx;
    column_set *columns = columns_new(ctx, question);
    int64_t times = !how->duties.score ? 0 : how->minimizes ? -1 : 1;
    bool ok = columns && find_order(self, question) &&
              states_make(ctx, question, columns, self->most_degree, &self->states) &&
              scores_read(ctx, question, columns, times, &self->scores) && ground_the_rest(self, question, *how) &&
              find_edge_tables(self, question) && context_ok(ctx);
    columns_free(columns);
    if (ok) {
        weigh(self);
        return self;
    }
    rooted_free(self);
    schedule_free(plan);
    return NULL;
}

void rooted_free(rooted_forest *self) {
    if (!self)
        return;
    states_free(self->ctx, &self->states);
    scores_free(self->ctx, &self->scores);
    MEMORY_FREE_ALL(self->ctx, self->roots.at, self->edge_tables, self);
}

/* Gives each vertex its own factors and scores. With `choose`, those belong to the edges. */
static void start_vertices(const rooted_forest *self, const table_pass *pass, char *held) {
    const ring *numbers = &pass->numbers;
    const size_t bytes = self->states.count * numbers->size, words = numbers->size / sizeof(uint64_t);
    const score_plane scores = self->chooses ? self->scores.edges : self->scores.cells;
    const uint32_t *singles = self->chooses ? NULL : pass->plan->net.singles;
    const bool copies = numbers->kind != RING_WHOLES;
    for (size_t symbol = 0; symbol < (self->chooses ? 1 : pass->plan->net.symbols); symbol++) {
        if (self->states.starts[symbol] == NO_ID)
            continue;
        char *own = ring_at(numbers, held, self->states.starts[symbol]);
        for (size_t k = 0, count = self->vertices; k < count; k++, own += bytes) {
            const uint64_t *factor =
                singles && singles[k] ? ring_at(numbers, pass_factor(pass, singles[k]), symbol) : pass->entries;
            uint64_t *number = (uint64_t *)own;
            for (size_t word = 1; copies && word < words; word++)
                number[word] = factor[word];
            if (!copies)
                ring_add_multiple(numbers, number, pass->entries, factor, 1);
            *number = ring_scored(*factor, scores.at[k * scores.stride + symbol]);
        }
    }
}

static bool graft_children(const rooted_forest *self, const table_pass *pass, char *held, void *scratch) {
    const ring *numbers = &pass->numbers;
    const size_t bytes = self->states.count * numbers->size, count = self->edges;
    const size_t between_polls = numbers->kind == RING_WHOLES ? POLL_WHOLES_EVERY : POLL_EVERY;
    const score_plane scores = self->chooses ? self->scores.cells : self->scores.edges;
    const uint32_t *tables = self->edge_tables;
    const pendant *own = self->plan->pendants.at;
    graft_edge between = {.factor = pass_factor(pass, self->neutral_table)};
    for (size_t k = 0; k < count; k++, own++) {
        const size_t edge = own->factor / 2;
        if (k + PENDANTS_AHEAD < count) {
            const pendant *later = own + PENDANTS_AHEAD;
            __builtin_prefetch(held + later->cell * bytes);
            __builtin_prefetch(held + later->neighbour * bytes);
            __builtin_prefetch(scores.at + later->factor / 2 * scores.stride);
            if (tables)
                __builtin_prefetch(tables + later->factor / 2);
        }
        between.scores = scores.at + edge * scores.stride;
        between.scores_turned = own->factor % 2;
        if (tables) {
            between.factor = pass_factor(pass, tables[edge] / 2);
            between.factor_turned = (own->factor ^ tables[edge]) % 2;
        }
        ring_graft(numbers, held + own->neighbour * bytes, held + own->cell * bytes, &between,
                   &self->states.to_parent, scratch);
        if (numbers->kind == RING_WHOLES)
            ring_clear(numbers, held + own->cell * bytes, self->states.count);
        if (!((k + 1) & (between_polls - 1)) && !context_poll(self->ctx, "joining tables", (double)k / (double)count))
            return false;
    }
    return true;
}

static bool add_up_trees(const rooted_forest *self, table_pass *pass, const void *held, void *scratch) {
    const ring *numbers = &pass->numbers;
    const vertex_states *states = &self->states;
    any_number forest[MOST_VERTEX_STATES];
    memset(forest, 0, sizeof forest);
    ring_add_multiple(numbers, forest, pass->entries, pass->entries, 1);
    *(uint64_t *)forest = ring_scored(ring_merit(forest), self->scores.constant);
    const graft_edge none = {pass->entries, .scores = &(int64_t){0}};
    for (size_t k = 0; k < self->roots.count && (k % POLL_WHOLES_EVERY || context_poll(self->ctx, "joining tables", -1)); k++)
        ring_graft(numbers, forest, ring_at(numbers, held, self->roots.at[k] * states->count), &none,
                   &states->to_forest, scratch);
    for (size_t k = 0; k < states->forest_count; k++)
        if (states->accepted[k])
            pass_add_part(pass, 0, ring_at(numbers, forest, k));
    ring_clear(numbers, forest, states->forest_count);
    return context_ok(self->ctx);
}

bool rooted_run(const rooted_forest *self, ring numbers, table_pass *pass) {
    const size_t count = self->vertices * self->states.count;
    void *held = memory_new(self->ctx, count, numbers.size),
         *scratch = memory_new(self->ctx, (size_t)2 * MOST_VERTEX_STATES, numbers.size);
    bool ok = held && scratch && pass_open(self->plan, numbers, false, pass);
    if (ok)
        start_vertices(self, pass, held);
    ok = ok && graft_children(self, pass, held, scratch) && add_up_trees(self, pass, held, scratch);
    if (held && numbers.kind == RING_WHOLES)
        ring_clear(&numbers, held, count);
    MEMORY_FREE_ALL(self->ctx, held, scratch);
    return ok;
}
