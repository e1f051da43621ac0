#include "count/eliminate/rooted/rooted.h"

#include "count/eliminate/factors/ground.h"

enum { LARGEST_FOREST = 1 << 26, FIRST_TABLES = 2 /* which every factor graph has */ };

static bool suits(const problem *question, const measure *how) {
    const model *parsed = question->model;
    if (!parsed->on_graph || parsed->family != FAMILY_SEQUENCE || how->duties.averaged ||
        question->symbols.count < 2 || question->symbols.count > MOST_ROOTED_SYMBOLS || !question->rows ||
        question->vertices > LARGEST_FOREST || problem_edges(question)->rows >= question->vertices)
        return false;
    bool has_states = parsed->connects, has_totals = how->duties.statistic;
    for (size_t k = 0; k < parsed->rules.count; k++) {
        bool followed = states_follow(parsed, &parsed->rules.at[k]);
        unsigned names = followed ? 0 : rule_lowered(&parsed->rules.at[k])->names;
        if (names & NAMES_AROUND)
            return false;
        has_states |= followed;
        has_totals |= (names & ~(unsigned)NAMES_CELL) != 0;
    }
    return !(how->duties.statistic && lowered_of(parsed->statistic)->rule->names & NAMES_AROUND) &&
           (has_states ||
            (!has_totals && how->duties.score && scores_vary(lowered_of(parsed->goal.expression))));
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
                      *later = table.integers +
                               array_row_start(&table, (int64_t)MIN(edge + PENDANTS_AHEAD, edges));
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
    how.duties.statistic &= !self->states.sorts_by_regions;
    bool ok = true;
    for (size_t first = 0, end; ok && first < question->rules.count; first = end) {
        end = end_of_statement(&question->rules, first);
        ok = states_follow(question->model, question->rules.at[first].form) ||
             LIST_APPEND(self->ctx, &rest.rules, question->rules.at + first, end - first);
    }
    ok = ok && factors_ground(self->ctx, &rest, &how, net);
    LIST_FREE(self->ctx, &rest.rules);
    return ok && !net->obstacle && !net->may_fault;
}

/* False unless each factor that is neither a cell's nor a pair's is just one cell's gains for the tally. */
static bool find_gains(rooted_forest *self) {
    const factor_graph *net = &self->plan->net;
    if (net->other_tables.count &&
        !(self->gains = memory_new(self->ctx, net->cells * net->symbols, sizeof *self->gains)))
        return false;
    for (size_t k = 0; k < net->other_tables.count; k++) {
        variable_span own = hypergraph_scope(&net->others, k);
        uint32_t table = net->other_tables.at[k];
        if (own.count != 1 || *own.at >= net->cells || !net->tables.at[table].most_gain)
            return false;
        for (size_t symbol = 0; symbol < net->symbols; symbol++) {
            const table_entry *entry = factors_entries(net, table) + symbol;
            uint32_t *gain = &self->gains[*own.at * net->symbols + symbol];
            /* A gain is only ruled out by a tally that drops all that is past its size. */
            *gain = MIN(entry->allowed ? cycle_reduce(&net->tally, (uint64_t)*gain + entry->gain) : NO_ID,
                        net->tally.size);
        }
    }
    return true;
}

/* False if some total is the tally already. */
static bool make_regions_the_tally(const rooted_forest *self) {
    factor_graph *net = &self->plan->net;
    if (net->others.sizes.count || (net->ending = factors_table(net, &self->states.regions, 1)) == NO_ID)
        return false;
    net->tally = self->states.regions;
    for (size_t k = 0; k < net->tally.size; k++)
        factors_entries(net, net->ending)[k].allowed = !self->states.refused_regions[k];
    factors_seal(net, net->ending);
    return true;
}

/* False unless the pairs of cells that have a factor are edges, in their order. */
static bool find_edge_tables(rooted_forest *self, const problem *question) {
    factor_graph *net = &self->plan->net;
    const value_cycle axes[] = {{.size = (uint32_t)net->symbols}, {.size = (uint32_t)net->symbols}};
    bool has_tables = self->chooses ? net->tables.count > FIRST_TABLES : net->pairs.count > 0;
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

static void weigh(const rooted_forest *self, const problem *question) {
    schedule *plan = self->plan;
    const factor_graph *net = &plan->net;
    const vertex_states *states = &self->states;
    double steps = (double)(states->to_parent.closing.count + states->to_parent.joining.count),
           root_steps = (double)(states->to_forest.closing.count + states->to_forest.joining.count),
           vertices = (double)self->vertices, tally = net->tally.size;
    plan->work = ((double)self->edges * steps + (double)self->roots.count * root_steps) * tally;
    plan->tree.largest = (double)states->count * tally;
    plan->peak = plan->all =
        vertices * (double)states->count + 3 * plan->tree.largest + (double)net->entries.count;
    plan->roundings =
        2 * plan->work * (net->tally.drops ? 1 : tally) + 4 * vertices + MOST_VERTEX_STATES * tally;
    /* The ends of a path fix it. */
    plan->log2_bound = question->model->choice.kind == CHOOSE_PATH ? 2 * log2(vertices) + net->weight_bits + 1
                                                                   : factors_log2_bound(net, net->symbols);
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
              states_make(ctx, question, columns, self->most_degree, how->duties.statistic, &self->states) &&
              scores_read(ctx, question, columns, times, &self->scores) &&
              ground_the_rest(self, question, *how) && find_edge_tables(self, question) && find_gains(self) &&
              (!self->states.tallies_regions || make_regions_the_tally(self)) && context_ok(ctx);
    columns_free(columns);
    if (ok) {
        weigh(self, question);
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
    MEMORY_FREE_ALL(self->ctx, self->roots.at, self->gains, self->edge_tables, self);
}

bool rooted_run(const rooted_forest *self, ring numbers, table_pass *pass) {
    return pass_open(self->plan, numbers, false, pass) &&
           (self->plan->net.tally.size > 1 || self->gains || self->states.tallies_regions
                ? forest_add_up_tallied
                : forest_add_up)(self, pass);
}
