/* Each polynomial is only as long as its subtree can make it. With gains of 0 and 1, all the products
 * together therefore take about the vertices times the tally's size. */
#include "count/eliminate/rooted/forest.h"

#include <string.h>

enum { PRODUCTS_BETWEEN_POLLS = 1 << 16, PRODUCTS_IN_A_CALL = 16 };

/* One for each state of a vertex. Starts as {0}. */
typedef struct {
    void *at;
    uint32_t states, stride, length; /* all the coefficients from `length` on are zero */
} polynomials;

typedef struct {
    const rooted_forest *forest;
    table_pass *pass;
    const ring *numbers;
    value_cycle tally;
    size_t products; /* since the last poll */
} tallied_pass;

static void *coefficient(const tallied_pass *self, const polynomials *own, size_t state, size_t power) {
    return ring_at(self->numbers, own->at, state * own->stride + power);
}

static bool open_polynomials(const tallied_pass *self, size_t states, size_t length, polynomials *made) {
    uint32_t kept = (uint32_t)MIN(length, self->tally.size);
    *made = (polynomials){memory_new(self->numbers->ctx, states * kept, self->numbers->size),
                          (uint32_t)states, kept, kept};
    return made->at != NULL;
}

static void close_polynomials(const tallied_pass *self, polynomials *own) {
    if (own->at && self->numbers->kind == RING_WHOLES)
        ring_clear(self->numbers, own->at, (size_t)own->states * own->stride);
    memory_free(self->numbers->ctx, own->at);
    *own = (polynomials){0};
}

static size_t used_length(const tallied_pass *self, const polynomials *own, size_t state) {
    size_t length = own->length;
    while (length && !ring_merit(coefficient(self, own, state, length - 1)))
        length--;
    return length;
}

static void trim(const tallied_pass *self, polynomials *own) {
    size_t longest = 1;
    for (size_t state = 0; state < own->states; state++)
        longest = MAX(longest, used_length(self, own, state));
    own->length = (uint32_t)longest;
}

/* Adds factor * run[k] to the coefficient of `out` that stands for k + shift. */
static bool add_shifted(tallied_pass *self, void *out, const void *factor, const void *run, size_t count,
                        size_t shift) {
    const ring *numbers = self->numbers;
    if (!ring_merit(factor))
        return true;
    size_t direct = MIN(count, self->tally.size - MIN(shift, self->tally.size));
    if (direct)
        ring_add_multiple(numbers, ring_at(numbers, out, shift), factor, run, direct);
    for (size_t k = direct; !self->tally.drops && k < count; k++)
        ring_add_multiple(numbers, ring_at(numbers, out, cycle_reduce(&self->tally, k + shift)), factor,
                          ring_at(numbers, run, k), 1);
    if ((self->products += count + PRODUCTS_IN_A_CALL) < PRODUCTS_BETWEEN_POLLS)
        return true;
    self->products = 0;
    return context_poll(numbers->ctx, "joining tables", -1);
}

/* Does nothing if the vertex has begun. */
static bool begin_vertex(tallied_pass *self, size_t vertex, polynomials *own) {
    const rooted_forest *forest = self->forest;
    const size_t symbols = forest_vertex_symbols(forest);
    const uint32_t *gains = forest->gains && !forest->chooses ? forest->gains + vertex * symbols : NULL;
    size_t most = 0;
    if (own->at)
        return true;
    for (size_t symbol = 0; gains && symbol < symbols; symbol++)
        most = MAX(most, gains[symbol]);
    if (!open_polynomials(self, forest->states.count, most + 1, own))
        return false;
    for (size_t symbol = 0; symbol < symbols; symbol++) {
        uint32_t power = cycle_reduce(&self->tally, gains ? gains[symbol] : 0),
                 start = forest->states.starts[symbol];
        if (power != NO_ID && start != NO_ID)
            forest_start(forest, self->pass, vertex, symbol, coefficient(self, own, start, power));
    }
    return true;
}

/* `gains` are those of an edge that is left out and of one that is chosen; or NULL. */
static bool close_child(tallied_pass *self, const polynomials *child, graft_edge edge, const uint32_t *gains,
                        const graft_steps *steps, polynomials *closed) {
    bool ok = open_polynomials(self, steps->states,
                               (size_t)child->length + 1 + (gains ? MAX(gains[0], gains[1]) : 0), closed);
    for (size_t k = 0; ok && k < steps->closing.count; k++) {
        const graft_step *step = &steps->closing.at[k];
        any_number factor;
        memcpy(&factor, ring_at(self->numbers, edge.factor, step->right[edge.factor_turned]),
               self->numbers->size);
        factor.word = ring_scored(factor.word, edge.scores[step->right[edge.scores_turned]]);
        ok = add_shifted(self, coefficient(self, closed, step->out, 0), &factor,
                         coefficient(self, child, step->left, 0), child->length,
                         (size_t)step->gain + (gains ? gains[*step->right] : 0));
    }
    if (ok)
        trim(self, closed);
    return ok;
}

static bool add_product(tallied_pass *self, const graft_step *step, const polynomials *parent,
                        const polynomials *closed, const polynomials *joined) {
    const void *shorter = coefficient(self, parent, step->left, 0),
               *longer = coefficient(self, closed, *step->right, 0);
    size_t few = used_length(self, parent, step->left), many = used_length(self, closed, *step->right);
    if (few > many) {
        SWAP(shorter, longer);
        SWAP(few, many);
    }
    bool ok = true;
    for (size_t k = 0; ok && k < few; k++)
        ok = add_shifted(self, coefficient(self, joined, step->out, 0), ring_at(self->numbers, shorter, k),
                         longer, many, k);
    return ok;
}

/* Frees the child. */
static bool graft(tallied_pass *self, polynomials *parent, polynomials *child, graft_edge edge,
                  const uint32_t *gains, const graft_steps *steps) {
    polynomials closed = {0}, joined = {0};
    bool ok = close_child(self, child, edge, gains, steps, &closed) &&
              open_polynomials(self, steps->states, (size_t)parent->length + closed.length - 1, &joined);
    for (size_t k = 0; ok && k < steps->joining.count; k++)
        ok = add_product(self, &steps->joining.at[k], parent, &closed, &joined);
    if (ok) {
        trim(self, &joined);
        SWAP(*parent, joined);
    }
    close_polynomials(self, child);
    close_polynomials(self, &closed);
    close_polynomials(self, &joined);
    return ok && context_ok(self->numbers->ctx);
}

static bool graft_roots(tallied_pass *self, polynomials *held) {
    const rooted_forest *forest = self->forest;
    const graft_steps *steps = &forest->states.to_forest;
    const void *one = self->pass->entries;
    polynomials all;
    bool ok = open_polynomials(self, steps->states, 1, &all);
    if (ok) {
        ring_add_multiple(self->numbers, all.at, one, one, 1);
        *(uint64_t *)all.at = ring_scored(ring_merit(one), forest->scores.constant);
    }
    for (size_t k = 0; ok && k < forest->roots.count; k++) {
        uint32_t root = forest->roots.at[k];
        ok = begin_vertex(self, root, &held[root]) &&
             graft(self, &all, &held[root], (graft_edge){one, .scores = &(int64_t){0}}, NULL, steps);
    }
    for (size_t state = 0; ok && state < steps->states; state++)
        for (size_t power = 0; forest->states.accepted[state] && power < all.length; power++)
            pass_add_part(self->pass, power, coefficient(self, &all, state, power));
    close_polynomials(self, &all);
    return context_ok(forest->ctx);
}

bool forest_add_up_tallied(const rooted_forest *self, table_pass *pass) {
    tallied_pass run = {self, pass, &pass->numbers, .tally = pass->plan->net.tally};
    polynomials *held = memory_new(self->ctx, self->vertices, sizeof *held);
    bool ok = held != NULL;
    for (size_t k = 0; ok && k < self->edges; k++) {
        const pendant *own = &pass->plan->pendants.at[k];
        const uint32_t *gains =
            self->gains && self->chooses ? self->gains + (size_t)(own->factor / 2) * 2 : NULL;
        ok = begin_vertex(&run, own->cell, &held[own->cell]) &&
             begin_vertex(&run, own->neighbour, &held[own->neighbour]) &&
             graft(&run, &held[own->neighbour], &held[own->cell], forest_edge(self, pass, own), gains,
                   &self->states.to_parent);
    }
    ok = ok && graft_roots(&run, held);
    for (size_t k = 0; held && !ok && k < self->vertices; k++)
        close_polynomials(&run, &held[k]);
    memory_free(self->ctx, held);
    return ok;
}
