/* Thompson's construction, from the last symbol back, so that each part knows what follows it. */
#include "compile/automaton/nfa.h"

#include "base/table/search.h"

enum { DEAD, ACCEPT }; /* the first two nodes */

typedef struct {
    ways_context *ctx;
    nfa *made;
    bool has_start_anchor;
    uint32_t ladders;
} builder;

/* DEAD on failure. */
static uint32_t add_node(builder *self, nfa_node node) {
    return context_ok(self->ctx) && LIST_PUSH(self->ctx, &self->made->nodes, node)
               ? (uint32_t)self->made->nodes.count - 1
               : DEAD;
}

static uint32_t add_read(builder *self, symbol_set set, uint32_t next) {
    return set.count ? add_node(self, (nfa_node){.kind = NFA_READ, .set = set, .next = next}) : DEAD;
}

static uint32_t add_fork(builder *self, uint32_t next, uint32_t other) {
    return add_node(self, (nfa_node){.kind = NFA_FORK, .next = next, .other = other});
}

static uint32_t add_read_run(builder *self, uint32_t first, uint32_t end, uint32_t next) {
    const symbol_run *run =
        arena_copy(self->ctx, &self->made->pool, &(symbol_run){first, end}, 1, sizeof *run);
    return add_read(self, (symbol_set){run, run && first < end}, next);
}

static uint32_t add_part(builder *self, const pattern_part *part, uint32_t next);

static uint32_t add_rung(builder *self, uint32_t next, uint32_t other, uint32_t ladder, uint32_t rung) {
    if (next == DEAD && other == DEAD)
        return DEAD;
    return add_node(
        self, (nfa_node){.kind = NFA_FORK, .next = next, .other = other, .ladder = ladder, .rung = rung});
}

/* With a limit on the copies, it is better to have more of the optional ones to come. */
static uint32_t add_bounded_repeat(builder *self, const pattern_part *repeat, uint32_t next) {
    uint32_t ladder = ++self->ladders, entry = add_rung(self, next, DEAD, ladder, 0);
    for (uint32_t left = 1; left <= repeat->most - repeat->least; left++)
        entry = add_rung(self, add_part(self, repeat->parts[0], entry), next, ladder, left);
    for (uint32_t k = 0; k < repeat->least; k++)
        entry = add_part(self, repeat->parts[0], entry);
    return entry;
}

/* Without one, it is better to have fewer of the needed ones to come. */
static uint32_t add_open_repeat(builder *self, const pattern_part *repeat, uint32_t next, bool loops) {
    uint32_t ladder = ++self->ladders, needed = repeat->least;
    uint32_t entry = loops ? add_rung(self, next, DEAD, ladder, needed) : next;
    if (loops) {
        uint32_t body = add_part(self, repeat->parts[0], entry);
        self->made->nodes.at[entry].other = body;
        entry = needed ? add_rung(self, body, DEAD, ladder, --needed) : entry;
    }
    while (needed-- > 0)
        entry = add_rung(self, add_part(self, repeat->parts[0], entry), DEAD, ladder, needed);
    return entry;
}

/* Returns the node from which the part is matched, and then `next` is reached. */
static uint32_t add_part(builder *self, const pattern_part *part, uint32_t next) {
    if (next == DEAD)
        return DEAD;
    uint32_t entry = part->kind == PATTERN_CHOICE ? DEAD : next;
    switch (part->kind) {
    case PATTERN_SYMBOL:
        return add_read(self, part->set, next);
    case PATTERN_START:
        self->has_start_anchor = true;
        return add_node(self, (nfa_node){.kind = NFA_START, .next = next});
    case PATTERN_END:
        return add_node(self, (nfa_node){.kind = NFA_END, .next = next});
    case PATTERN_SEQUENCE:
        for (size_t k = part->count; k-- > 0;)
            entry = add_part(self, part->parts[k], entry);
        return entry;
    case PATTERN_CHOICE:
        for (size_t k = 0; k < part->count; k++)
            entry = add_fork(self, add_part(self, part->parts[k], next), entry);
        return entry;
    case PATTERN_REPEAT:
        break;
    }
    bool ends_search = self->made->once && next == ACCEPT; /* so the needed copies are all that matter */
    return ends_search || part->most == PATTERN_UNBOUNDED ? add_open_repeat(self, part, next, !ends_search)
                                                          : add_bounded_repeat(self, part, next);
}

/* A word ends the search, so the trie keeps nothing below it. `children` has a node for each edge. */
static void add_word(builder *self, uint32_t root, const word_list *word, intern_table *edges,
                     word_list *children) {
    uint32_t at = root;
    for (size_t k = 0; k < word->count && self->made->nodes.at[at].kind != NFA_ACCEPT; k++) {
        uint32_t edge = intern_add(self->ctx, edges, (uint32_t[]){at, word->at[k]}, 2);
        if (edge == NO_ID || !LIST_RESERVE(self->ctx, children, (size_t)edge + 1))
            return;
        if (children->at[edge] == DEAD) {
            uint32_t child = add_fork(self, DEAD, DEAD);
            uint32_t read = add_read_run(self, word->at[k], word->at[k] + 1, child);
            uint32_t fork = add_fork(self, read, self->made->nodes.at[at].next);
            self->made->nodes.at[at].next = fork;
            children->at[edge] = child;
        }
        at = children->at[edge];
    }
    self->made->nodes.at[at].kind = at == DEAD ? NFA_DEAD : NFA_ACCEPT;
}

static uint32_t add_words(builder *self, const problem *question, const array *words) {
    intern_table edges = {0};
    word_list children = {0}, word = {0};
    uint32_t root = add_fork(self, DEAD, DEAD);
    for (int64_t w = 0; w < (words->word_starts ? words->rows : 1) && context_ok(self->ctx); w++) {
        size_t at = words->word_starts ? words->word_starts[w] : 0;
        size_t end = words->word_starts ? words->word_starts[w + 1] : (size_t)words->rows;
        for (word.count = 0; at < end; at++) {
            uint32_t symbol = problem_find_symbol(question, value_of_character(words->characters[at]));
            if (symbol == NO_ID || !LIST_PUSH(self->ctx, &word, symbol))
                break;
        }
        if (at == end)
            add_word(self, root, &word, &edges, &children);
    }
    intern_free(self->ctx, &edges);
    LIST_FREE(self->ctx, &children, &word);
    return root;
}

/* Walks from `from` without reading, to the nodes that the current visit has not seen. Adds the reads that it
 * meets to `found`, and says whether it met a match. */
static bool walk(ways_context *ctx, nfa *made, uint32_t from, unsigned gap) {
    bool accepts = false;
    made->stack.count = 0;
    for (bool going = LIST_PUSH(ctx, &made->stack, from); going && made->stack.count;) {
        nfa_node *node = &made->nodes.at[made->stack.at[--made->stack.count]];
        if (node->visit == made->visits)
            continue;
        node->visit = made->visits;
        accepts |= node->kind == NFA_ACCEPT;
        if (node->kind == NFA_READ && !(gap & GAP_AT_END))
            going = LIST_PUSH(ctx, &made->found, (nfa_move){node->set, node->next});
        if (node->kind == NFA_FORK || (node->kind == NFA_START && gap & GAP_AT_START) ||
            (node->kind == NFA_END && gap & GAP_AT_END))
            going = LIST_PUSH(ctx, &made->stack, node->next) && LIST_PUSH(ctx, &made->stack, node->other);
    }
    return accepts;
}

static bool walk_afresh(ways_context *ctx, nfa *made, uint32_t from, unsigned gap) {
    made->visits++;
    made->found.count = 0;
    return walk(ctx, made, from, gap);
}

const nfa_node *nfa_open(ways_context *ctx, nfa *made, uint32_t node) {
    nfa_node *opened = &made->nodes.at[node];
    if (opened->open)
        return opened;
    unsigned gap = node == made->start && node != made->loop ? GAP_AT_START : GAP_INNER;
    unsigned accepts = walk_afresh(ctx, made, node, GAP_AT_END) ? ACCEPTS_AT_END : 0;
    accepts |= walk_afresh(ctx, made, node, gap) ? ACCEPTS_ANYWHERE : 0;
    opened->accepts = node == made->loop ? 0 : accepts; /* the loop has read nothing of a match */
    opened->move_count = (uint32_t)made->found.count;
    opened->moves = arena_copy(ctx, &made->pool, made->found.at, made->found.count, sizeof *opened->moves);
    opened->open = context_ok(ctx);
    return opened->open ? opened : NULL;
}

static void add_start(builder *self, uint32_t entry, uint32_t symbols) {
    nfa *made = self->made;
    walk_afresh(self->ctx, made, entry, GAP_INNER);
    if (made->found.count) {
        made->loop = add_fork(self, entry, DEAD);
        uint32_t any = add_read_run(self, 0, symbols, made->loop);
        made->nodes.at[made->loop].other = any;
    }
    made->start = made->loop;
    if (self->has_start_anchor || made->loop == DEAD)
        made->start = add_fork(self, entry, made->loop);
}

static void rank_nodes(ways_context *ctx, nfa *made) {
    walk_afresh(ctx, made, made->start, GAP_AT_START);
    for (size_t k = 0; k < made->found.count && context_ok(ctx); k++) {
        uint32_t node = made->found.at[k].to;
        if (!made->nodes.at[node].rank && node != made->loop)
            made->nodes.at[node].rank = (uint32_t)k + 1;
        walk(ctx, made, node, GAP_INNER);
    }
}

/* The copies of a repeat share their sets, and each is looked at once. */
static bool find_classes(ways_context *ctx, nfa *made, uint32_t symbols) {
    word_list *bounds = &made->bounds;
    bool found = LIST_PUSH(ctx, bounds, 0) && LIST_PUSH(ctx, bounds, symbols);
    intern_table seen = {0};
    for (size_t k = 0; found && k < made->nodes.count; k++) {
        symbol_set set = made->nodes.at[k].set;
        size_t before = intern_count(&seen);
        if (!set.count)
            continue;
        found = intern_add(ctx, &seen, &set.runs->first, 2 * set.count) != NO_ID;
        for (size_t r = 0; found && intern_count(&seen) > before && r < set.count; r++)
            found = LIST_PUSH(ctx, bounds, set.runs[r].first) && LIST_PUSH(ctx, bounds, set.runs[r].end);
    }
    intern_free(ctx, &seen);
    bounds->count = sort_distinct_words(bounds->at, bounds->count);
    return found;
}

/* Shorter rings keep the states that their checkpoints hold. */
enum { SHORT_RING = 1 << 24 };

bool nfa_build(ways_context *ctx, nfa *made, const problem *question, const lowered *node,
               const int64_t *loops) {
    builder self = {.ctx = ctx, .made = made};
    uint32_t symbols = (uint32_t)question->symbols.count, entry;
    made->once = node->tracker != TRACK_MATCHES;
    if (!made->once && question->rows > SHORT_RING)
        made->limit = (match_limit){node->op, (uint32_t)node->constant.number};
    made->is_trie = node->tracker == TRACK_WORDS;
    if (!LIST_PUSH(ctx, &made->nodes, (nfa_node){.kind = NFA_DEAD}) ||
        !LIST_PUSH(ctx, &made->nodes, (nfa_node){.kind = NFA_ACCEPT}))
        return false;
    if (made->is_trie) {
        entry = add_words(&self, question, question->bindings[node->index].array);
    } else {
        const pattern_part *whole = pattern_parse(ctx, &made->pool, question, node->syntax, loops);
        entry = whole ? add_part(&self, whole, ACCEPT) : DEAD;
    }
    if (made->once &&
        (walk_afresh(ctx, made, entry, GAP_AT_START) || walk_afresh(ctx, made, entry, GAP_AT_END)))
        entry = add_read_run(&self, 0, symbols, ACCEPT); /* an empty stretch matches: pay at the first cell */
    add_start(&self, entry, symbols);
    rank_nodes(ctx, made);
    return context_ok(ctx) && find_classes(ctx, made, symbols);
}

void nfa_free(ways_context *ctx, nfa *made) {
    LIST_FREE(ctx, &made->nodes, &made->bounds, &made->stack, &made->found, &made->verdicts, &made->assumed);
    intern_free(ctx, &made->pairs);
    arena_free(ctx, &made->pool);
}

uint32_t nfa_class_of(const nfa *made, uint32_t symbol) {
    return (uint32_t)LOWER_BOUND(k, made->bounds.count, made->bounds.at[k] <= symbol) - 1;
}
