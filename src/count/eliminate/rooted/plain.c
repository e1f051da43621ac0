#include "count/eliminate/rooted/forest.h"

enum { POLL_EVERY = 1 << 12, POLL_WHOLES_EVERY = 1 << 6 };

static bool graft_children(const rooted_forest *self, const table_pass *pass, char *held, void *scratch) {
    const ring *numbers = &pass->numbers;
    const size_t bytes = self->states.count * numbers->size, count = self->edges;
    const size_t between_polls = numbers->kind == RING_WHOLES ? POLL_WHOLES_EVERY : POLL_EVERY;
    const score_plane scores = forest_edge_scores(self);
    const pendant *own = self->plan->pendants.at;
    for (size_t k = 0; k < count; k++, own++) {
        if (k + PENDANTS_AHEAD < count) {
            const pendant *later = own + PENDANTS_AHEAD;
            __builtin_prefetch(held + later->cell * bytes);
            __builtin_prefetch(held + later->neighbour * bytes);
            __builtin_prefetch(scores.at + later->factor / 2 * scores.stride);
            if (self->edge_tables)
                __builtin_prefetch(self->edge_tables + later->factor / 2);
        }
        const graft_edge between = forest_edge(self, pass, own);
        ring_graft(numbers, held + own->neighbour * bytes, held + own->cell * bytes, &between,
                   &self->states.to_parent, scratch);
        if (numbers->kind == RING_WHOLES)
            ring_clear(numbers, held + own->cell * bytes, self->states.count);
        if (!((k + 1) & (between_polls - 1)) &&
            !context_poll(self->ctx, "joining tables", (double)k / (double)count))
            return false;
    }
    return true;
}

static bool graft_roots(const rooted_forest *self, table_pass *pass, const void *held, void *scratch) {
    const ring *numbers = &pass->numbers;
    const vertex_states *states = &self->states;
    const graft_edge none = {pass->entries, .scores = &(int64_t){0}};
    any_number forest[MOST_VERTEX_STATES] = {{.whole = {0}}};
    ring_add_multiple(numbers, forest, pass->entries, pass->entries, 1);
    forest->word = ring_scored(forest->word, self->scores.constant);
    for (size_t k = 0;
         k < self->roots.count && (k % POLL_WHOLES_EVERY || context_poll(self->ctx, "joining tables", -1));
         k++)
        ring_graft(numbers, forest, ring_at(numbers, held, self->roots.at[k] * states->count), &none,
                   &states->to_forest, scratch);
    for (size_t k = 0; k < states->to_forest.states; k++)
        if (states->accepted[k])
            pass_add_part(pass, 0, ring_at(numbers, forest, k));
    ring_clear(numbers, forest, states->to_forest.states);
    return context_ok(self->ctx);
}

bool forest_add_up(const rooted_forest *self, table_pass *pass) {
    const ring *numbers = &pass->numbers;
    const size_t states = self->states.count;
    void *held = memory_new(self->ctx, self->vertices * states, numbers->size),
         *scratch = memory_new(self->ctx, (size_t)2 * MOST_VERTEX_STATES, numbers->size);
    for (size_t symbol = 0; held && symbol < forest_vertex_symbols(self); symbol++)
        for (size_t k = 0, start = self->states.starts[symbol]; start != NO_ID && k < self->vertices; k++)
            forest_start(self, pass, k, symbol, ring_at(numbers, held, k * states + start));
    bool ok = held && scratch && graft_children(self, pass, held, scratch) &&
              graft_roots(self, pass, held, scratch);
    if (held && numbers->kind == RING_WHOLES)
        ring_clear(numbers, held, self->vertices * states);
    MEMORY_FREE_ALL(self->ctx, held, scratch);
    return ok;
}
