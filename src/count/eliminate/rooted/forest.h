/* What the plan of a rooted pass leaves for the two ways to follow it. */
#pragma once

#include "count/eliminate/pass/pass.h"
#include "count/eliminate/rooted/scores.h"
#include "count/eliminate/rooted/states.h"

typedef struct {
    ways_context *ctx;
    schedule *plan; /* its pendants are vertices, and their factors are numbered as the edges */
    bool chooses;
    size_t vertices, edges, most_degree;
    word_list roots;
    vertex_states states;
    goal_scores scores;
    uint32_t *gains;       /* for the tally, by cell and symbol; or NULL */
    uint32_t *edge_tables; /* twice the table, plus 1 if it has the second end first; NULL if all are: */
    uint32_t neutral_table;
} rooted_forest;

static inline size_t forest_vertex_symbols(const rooted_forest *self) {
    return self->chooses ? 1 : self->plan->net.symbols;
}

static inline score_plane forest_edge_scores(const rooted_forest *self) {
    return self->chooses ? self->scores.cells : self->scores.edges;
}

static inline graft_edge forest_edge(const rooted_forest *self, const table_pass *pass,
                                     const pendant *child) {
    const score_plane scores = forest_edge_scores(self);
    const size_t edge = child->factor / 2;
    const uint32_t table = self->edge_tables ? self->edge_tables[edge] : 2 * self->neutral_table;
    return (graft_edge){pass_factor(pass, table / 2), scores.at + edge * scores.stride,
                        (child->factor ^ table) % 2, child->factor % 2};
}

/* Sets a zero to a vertex's own factors and score. With `choose`, those belong to the edges. */
static inline void forest_start(const rooted_forest *self, const table_pass *pass, size_t vertex,
                                size_t symbol, uint64_t *number) {
    const ring *numbers = &pass->numbers;
    const uint32_t table = self->chooses ? 0 : pass->plan->net.singles[vertex];
    const uint64_t *factor = table ? ring_at(numbers, pass_factor(pass, table), symbol) : pass->entries;
    if (numbers->size > sizeof *number)
        ring_add_multiple(numbers, number, pass->entries, factor, 1);
    *number = ring_scored(
        *factor, self->chooses ? 0 : self->scores.cells.at[vertex * self->scores.cells.stride + symbol]);
}

/* Each fills in the total of an open pass: with a number for each state, and with a polynomial in the tally.
 */
bool forest_add_up(const rooted_forest *self, table_pass *pass);
bool forest_add_up_tallied(const rooted_forest *self, table_pass *pass);
