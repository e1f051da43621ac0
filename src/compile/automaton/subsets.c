/* The subset construction, with each set kept as a list that shares its tail with other sets.
 *
 * A list has its deepest node first. Its steps are those of its tail, with the moves of that node put in, and
 * these nearly always belong at the front. So a state costs one cell and one row, however large its set. On a
 * trie the tails are the failure links, and this is Aho and Corasick's algorithm. */
#include "compile/automaton/layer.h"

enum { EMPTY = AUTOMATON_SPENT, ACCEPT_BITS = 2, ACCEPT_MASK = 3 };

/* A new node is compared with so many at the front, which keeps long lists cheap. */
enum { MOST_COMPARED = 64 };

typedef struct {
    layer base;
    nfa *made;
    intern_table lists;    /* first node, tail */
    LIST(uint32_t *) rows; /* for each class: the next list, then ACCEPT_BITS; NULL until needed */
    arena pool;
    word_list front, waiting;
} subsets;

static uint32_t head_of(const subsets *self, uint32_t list) {
    return intern_words(&self->lists, list)[0];
}

static uint32_t tail_of(const subsets *self, uint32_t list) {
    return intern_words(&self->lists, list)[1];
}

static bool reserve_rows(ways_context *ctx, layer *base) {
    subsets *self = (subsets *)base;
    return LIST_RESERVE(ctx, &self->rows, intern_count(&self->lists));
}

/* EMPTY on failure. */
static uint32_t prepend(ways_context *ctx, subsets *self, uint32_t node, uint32_t tail) {
    uint32_t list = intern_add(ctx, &self->lists, (uint32_t[]){node, tail}, 2);
    return list != NO_ID && reserve_rows(ctx, &self->base) ? list : EMPTY;
}

/* Adds the node unless another covers it, and drops those that it covers. */
static uint32_t insert(ways_context *ctx, subsets *self, uint32_t list, uint32_t node) {
    const nfa_node *nodes = self->made->nodes.at;
    size_t compared = self->made->is_trie ? 0 : MOST_COMPARED, changed = 0;
    uint32_t unchanged = list;
    bool placed = false;
    self->front.count = 0;
    for (uint32_t rest = list, seen = 0;; rest = tail_of(self, rest), seen++) {
        uint32_t other = head_of(self, rest);
        if (other == node)
            return list;
        if (!placed && (rest == EMPTY || nodes[other].rank < nodes[node].rank)) {
            if (!LIST_PUSH(ctx, &self->front, node))
                return EMPTY;
            placed = true, changed = self->front.count, unchanged = rest;
        }
        if (rest == EMPTY || (placed && seen >= compared))
            break;
        if (seen < compared && nfa_covers(ctx, self->made, other, node))
            return list;
        if (seen < compared && nfa_covers(ctx, self->made, node, other))
            changed = self->front.count, unchanged = tail_of(self, rest);
        else if (!LIST_PUSH(ctx, &self->front, other))
            return EMPTY;
    }
    while (changed-- > 0)
        unchanged = prepend(ctx, self, self->front.at[changed], unchanged);
    return unchanged;
}

static void add_arrival(ways_context *ctx, subsets *self, uint32_t *entry, uint32_t node) {
    const nfa_node *arrived = &self->made->nodes.at[node];
    uint32_t accepts = (*entry & ACCEPT_MASK) | arrived->accepts, list = *entry >> ACCEPT_BITS;
    if (self->base.once && accepts & ACCEPTS_ANYWHERE)
        list = EMPTY;
    else if (arrived->move_count)
        list = insert(ctx, self, list, node);
    *entry = list << ACCEPT_BITS | accepts;
}

/* The tail has its row. */
static bool make_row(ways_context *ctx, subsets *self, uint32_t list) {
    const nfa_node *head = nfa_open(ctx, self->made, head_of(self, list));
    uint32_t *row =
        arena_copy(ctx, &self->pool, self->rows.at[tail_of(self, list)], self->base.classes, sizeof *row);
    if (!head || !row)
        return false;
    for (const nfa_move *one = head->moves; one < head->moves + head->move_count; one++) {
        if (!nfa_open(ctx, self->made, one->to))
            return false;
        for (const symbol_run *run = one->set.runs; run < one->set.runs + one->set.count; run++)
            for (uint32_t class = nfa_class_of(self->made, run->first);
                 self->made->bounds.at[class] < run->end;)
                add_arrival(ctx, self, &row[class ++], one->to);
    }
    self->rows.at[list] = context_ok(ctx) ? row : NULL;
    return head->move_count < 256 ? context_ok(ctx) : context_poll(ctx, "compiling a pattern", -1);
}

static bool read_subsets(ways_context *ctx, layer *base, uint32_t state, uint32_t class, bool last,
                         automaton_step *step) {
    subsets *self = (subsets *)base;
    self->waiting.count = 0;
    for (uint32_t list = state; !self->rows.at[list]; list = tail_of(self, list))
        if (!LIST_PUSH(ctx, &self->waiting, list))
            return false;
    while (!self->rows.at[state])
        if (!make_row(ctx, self, self->waiting.at[--self->waiting.count]))
            return false;
    uint32_t entry = self->rows.at[state][class];
    *step = last ? (automaton_step){AUTOMATON_SPENT, (entry & ACCEPTS_AT_END) != 0}
                 : (automaton_step){entry >> ACCEPT_BITS, entry & ACCEPTS_ANYWHERE};
    return true;
}

static void free_subsets(ways_context *ctx, layer *base) {
    subsets *self = (subsets *)base;
    intern_free(ctx, &self->lists);
    arena_free(ctx, &self->pool);
    LIST_FREE(ctx, &self->rows, &self->front, &self->waiting);
    memory_free(ctx, self);
}

bool layer_add_subsets(ways_context *ctx, nfa *made, layer **top) {
    subsets *self = memory_new(ctx, 1, sizeof *self);
    if (!self)
        return false;
    self->base =
        (layer){read_subsets, free_subsets, (uint32_t)made->bounds.count - 1, made->once, 0, {&self->lists},
                reserve_rows, made->limit};
    self->made = made;
    *top = &self->base;
    prepend(ctx, self, NO_ID, EMPTY);
    prepend(ctx, self, made->start, EMPTY);
    return context_ok(ctx) &&
           (self->rows.at[EMPTY] = arena_new(ctx, &self->pool, self->base.classes, sizeof(uint32_t)));
}
