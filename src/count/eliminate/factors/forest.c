/* With `choose`, a rule on degrees is a chain of helpers at each vertex, and so three-way joins. On a forest,
 * each edge can carry its parent's chain instead: its symbol also says how many of the parent's edges are
 * chosen up to it. Every factor is then a pair, and all the cells are pendant. */
#include "count/eliminate/factors/ground.h"

#include "count/eliminate/factors/suits.h"

enum { MOST_COUNTS = 4, MOST_DEGREE_READS = 8, AHEAD = 16 };

/* The symbol of an edge is x + 2 * count. */
typedef enum {
    FIRST_CHILD, /* of one edge: the count is just itself */
    AT_LEAF,     /* its child has no other edge */
    AT_ROOT,     /* it is the last of a parent that has no edge above */
    NEXT_CHILD,  /* of two: the second counts on from the first */
    AT_CHILD,    /* the first is the last edge below the child of the second */
    ROLES
} factor_role;

typedef struct {
    uint32_t degree, edges; /* of those that are left; with one left, their exclusive or is that one */
    uint32_t neighbours;    /* likewise */
    uint32_t last_child;    /* an edge, from 1; or 0 */
} forest_vertex;

typedef struct {
    ways_context *ctx;
    const problem *question;
    rule_list other_rules;
    LIST(bool) refused; /* by degree */
    uint32_t counts;    /* the last stands for all that are larger, unless those are refused */
    bool saturates;
    uint32_t tables[ROLES];
} forest;

static bool is_degree_rule(const model *parsed, const rule_form *form) {
    return rule_is_local(parsed, form) && rule_lowered(form)->read_count <= MOST_DEGREE_READS;
}

/* Whether it reads single edges, or sums of them, and so cannot tell symbols with one value apart. */
static bool reads_values(const lowered_rule *checked) {
    bool holds = true;
    for (size_t k = 0; checked && holds && k < checked->read_count; k++) {
        const lowered *read = checked->reads[k];
        holds = read->inner ? reads_values(read->inner)
                            : read->kind == LOWERED_CELL ||
                                  (read->kind == LOWERED_FOLD && fold_traits_of(read->fold)->adds &&
                                   read->area->shape != AREA_AROUND);
    }
    return holds;
}

static bool suits(const model *parsed) {
    bool has_degrees = false, holds = model_chooses_on_graph(parsed);
    for (size_t k = 0; holds && k < parsed->rules.count; k++) {
        bool of_degree = is_degree_rule(parsed, &parsed->rules.at[k]);
        has_degrees |= of_degree;
        holds = of_degree || reads_values(rule_lowered(&parsed->rules.at[k]));
    }
    for (size_t k = 0; holds && k < parsed->weights.count; k++)
        holds = reads_values(rule_lowered(&parsed->weights.at[k]));
    const lowered *goal = lowered_of(parsed->goal.expression), *statistic = lowered_of(parsed->statistic);
    return holds && has_degrees && (!goal || reads_values(goal->rule)) &&
           (!statistic || reads_values(statistic->rule));
}

/* The functions below return false, with no failure, if the problem is not of this kind after all. */

static bool test_degrees(forest *self, const rule *stated) {
    const lowered_rule *checked = rule_lowered(stated->form);
    substitution reads[MOST_DEGREE_READS];
    for (size_t degree = 0; degree < self->refused.count; degree++) {
        value truth;
        const expr *culprit;
        for (size_t k = 0; k < checked->read_count; k++)
            reads[k] =
                (substitution){checked->reads[k]->syntax, .stands_for = value_of_integer((int64_t)degree)};
        if (problem_evaluate_with(self->ctx, self->question, checked->condition->syntax,
                                  (scope){.loops = stated->loops}, reads, checked->read_count, &truth,
                                  &culprit) != FAULT_NONE ||
            truth.named)
            return false;
        self->refused.at[degree] |= (truth.number != 0) == stated->form->forbidden;
    }
    return true;
}

static bool read_rules(forest *self) {
    const problem *question = self->question;
    size_t most = 0;
    for (int64_t vertex = 1; vertex <= question->vertices; vertex++)
        most = MAX(most, question->neighbour_ends[vertex] - question->neighbour_ends[vertex - 1]);
    bool ok = LIST_RESERVE(self->ctx, &self->refused, most + 1);
    self->refused.count = most + 1;
    for (size_t k = 0; ok && k < question->rules.count;) {
        const rule *stated = &question->rules.at[k];
        bool of_degree = is_degree_rule(question->model, stated->form);
        ok = of_degree ? test_degrees(self, stated) : LIST_PUSH(self->ctx, &self->other_rules, *stated);
        k += of_degree ? (size_t)question->vertices : 1;
    }
    if (!ok)
        return false;
    while (most && self->refused.at[most - 1] == self->refused.at[most])
        most--;
    self->saturates = !self->refused.at[most];
    self->counts = (uint32_t)most + self->saturates;
    return self->counts && self->counts <= MOST_COUNTS;
}

/* NO_ID if that degree and all larger ones are refused. */
static uint32_t count_on(const forest *self, uint32_t count, uint32_t symbol) {
    count += symbol % 2;
    return count < self->counts ? count : self->saturates ? self->counts - 1 : NO_ID;
}

static bool allows(const forest *self, factor_role role, uint32_t first, uint32_t second) {
    uint32_t count = role == AT_ROOT     ? first / 2
                     : role < NEXT_CHILD ? count_on(self, 0, first)
                                         : count_on(self, first / 2, second);
    if (role == FIRST_CHILD || role == NEXT_CHILD)
        return count == (role == FIRST_CHILD ? first : second) / 2;
    return count != NO_ID && !self->refused.at[count];
}

static bool make_tables(forest *self, factor_graph *net) {
    uint32_t symbols = 2 * self->counts;
    const value_cycle axes[] = {{.size = symbols}, {.size = symbols}};
    for (factor_role role = 0; role < ROLES; role++) {
        uint32_t table = self->tables[role] = factors_table(net, axes, role < NEXT_CHILD ? 1 : 2);
        if (table == NO_ID)
            return false;
        for (uint32_t k = 0; k < net->tables.at[table].count; k++)
            factors_entries(net, table)[k].allowed = allows(self, role, k % symbols, k / symbols);
        factors_seal(net, table);
    }
    return true;
}

/* Ties an edge to the one before it, if there is one. They count from 1. */
static bool tie(const forest *self, factor_graph *net, factor_role alone, factor_role after, uint32_t before,
                uint32_t edge) {
    return before ? factors_add(net, self->tables[after], (uint32_t[]){before - 1, edge - 1})
                  : factors_add(net, self->tables[alone], (uint32_t[]){edge - 1});
}

/* Fetches the parent of a coming leaf, and the grandparent of a nearer one. Any vertex will do for the
 * others. */
static inline __attribute__((always_inline)) void fetch_ahead(const factor_graph *net,
                                                              const forest_vertex *vertices, size_t first) {
    for (size_t levels = 2; levels > 0; levels--) {
        const forest_vertex *own = &vertices[first + AHEAD / levels];
        uint32_t above = own->neighbours & -(uint32_t)(own->degree == 1);
        if (levels == 2)
            above = (vertices[above].neighbours ^ (uint32_t)(own - vertices)) &
                    -(uint32_t)(above && vertices[above].degree == 2);
        __builtin_prefetch(&vertices[above]);
        __builtin_prefetch(&net->singles[(own->edges - 1) & -(uint32_t)(own->degree == 1)]);
    }
}

/* Takes the leaves off, each followed by the parent that it leaves as one. */
static bool tie_edges(const forest *self, factor_graph *net, forest_vertex *vertices) {
    const problem *question = self->question;
    for (uint32_t edge = 1; edge <= question->rows; edge++)
        for (size_t side = 0; side < 2; side++) {
            const int64_t *ends = problem_edge_ends(question, edge);
            forest_vertex *end = &vertices[ends[side]];
            __builtin_prefetch(
                &vertices[problem_edge_ends(question, MIN(edge + AHEAD, question->rows))[side]]);
            end->neighbours ^= (uint32_t)ends[!side];
            end->degree++;
            end->edges ^= edge;
        }
    bool ok = LIST_RESERVE(self->ctx, &net->pairs, (size_t)question->rows);
    for (int64_t first = 1; ok && first <= question->vertices; first++) {
        fetch_ahead(net, vertices, (size_t)first);
        for (uint32_t leaf = (uint32_t)first; ok && vertices[leaf].degree == 1;) {
            uint32_t edge = vertices[leaf].edges, above = vertices[leaf].neighbours;
            forest_vertex *child = &vertices[leaf], *parent = &vertices[above];
            ok = tie(self, net, AT_LEAF, AT_CHILD, child->last_child, edge) &&
                 tie(self, net, FIRST_CHILD, NEXT_CHILD, parent->last_child, edge) &&
                 (parent->degree > 1 || tie(self, net, AT_ROOT, AT_ROOT, 0, edge));
            *child = (forest_vertex){.last_child = edge};
            *parent =
                (forest_vertex){parent->degree - 1, parent->edges ^ edge, parent->neighbours ^ leaf, edge};
            leaf = above;
        }
    }
    for (int64_t vertex = 1; ok && vertex <= question->vertices; vertex++)
        ok = !vertices[vertex].degree && (vertices[vertex].last_child || !self->refused.at[0]);
    return ok;
}

static bool ground_forest(forest *self, const measure *how, factor_graph *net) {
    value symbols[2 * MOST_COUNTS];
    for (size_t k = 0; k < COUNT_OF(symbols); k++)
        symbols[k] = value_of_integer((int64_t)k % 2);
    problem rest = *self->question;
    rest.rules = self->other_rules;
    rest.symbols.at = symbols;
    rest.symbols.count = (size_t)2 * self->counts;
    if (!factors_ground(self->ctx, &rest, how, net) || net->obstacle || net->may_fault || net->pairs.count ||
        net->other_tables.count || !make_tables(self, net))
        return false;
    forest_vertex *vertices = memory_new(self->ctx, (size_t)rest.vertices + 1 + AHEAD, sizeof *vertices);
    net->carries_counts = vertices && tie_edges(self, net, vertices);
    memory_free(self->ctx, vertices);
    return net->carries_counts;
}

bool factors_ground_widened(ways_context *ctx, const problem *question, const measure *how,
                            factor_graph *net) {
    forest self = {.ctx = ctx, .question = question};
    bool done = question->rows < question->vertices && suits(question->model) && read_rules(&self) &&
                ground_forest(&self, how, net);
    LIST_FREE(ctx, &self.other_rules, &self.refused);
    if (done || !context_ok(ctx))
        return done;
    if (net->ctx)
        factors_free(net);
    *net = (factor_graph){0};
    return factors_ground(ctx, question, how, net);
}
