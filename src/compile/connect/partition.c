#include "compile/connect/partition.h"

#include "compile/connect/border.h"

#include <string.h>

/* A step is the number of vertices, a word for each, and then three for each pair. */
enum { ENTERS = 1, LEAVES = 2, POINT_SHIFT = 2, PAIR_WORDS = 3 };

/* A leaf's `b` holds two points and a note, and its operands hold the members, packed. */
enum { HEAD_BITS = 21, OPERAND_BITS = 28 };

/* The components of the two points that may be joined have the first labels. */
enum { POINT_LABELS = 2 };

typedef struct {
    uint32_t label; /* of its component; 0 if it is in none, or if a path or a cycle is done with it */
    uint32_t tag;   /* the degree on a path or a cycle; or the symbol, while that of the points is unknown */
} member;

typedef enum { STILL_OPEN, HOLDS, FAILS } ruling;

struct connection_tracker {
    terms *store;
    connect_kind kind;
    uint32_t set;
    const choice_form *choice;
    sweep_border border;
    intern_table points;

    /* Of the step in hand. */
    const term *words; /* of the vertices */
    size_t count;
    LIST(member) members;
    word_list renamed;
    uint32_t labels;     /* the next that is free */
    uint32_t awaited[2]; /* the numbers of the points; for `joined`, 0 once one has entered */
    /* For `joined`, 1 more than the symbol of the points. For a shape, how many loose ends it has left
     * behind, or FINISHED. */
    uint32_t note;
};

enum { FINISHED = 3 };

connection_tracker *connections_new(terms *store, const order *sweep, connect_kind kind, uint32_t set,
                                    const attack_list *leaps) {
    const problem *question = store->question;
    connection_tracker *self = memory_new(store->ctx, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (connection_tracker){store, kind, set, &question->model->choice,
                                 .border = {store->ctx, question, .sweep = sweep}};
    const attack_list *own = self->choice->kind ? &question->links : leaps;
    int sign = self->choice->kind ? -1 : 1;
    for (size_t k = 0; k < own->count; k++)
        (void)LIST_PUSH(store->ctx, &self->border.leaps,
                        ((attack){sign * own->at[k].down, sign * own->at[k].right, false}));
    return self;
}

void connections_free(connection_tracker *self) {
    if (!self)
        return;
    ways_context *ctx = self->store->ctx;
    border_free(&self->border);
    intern_free(ctx, &self->points);
    MEMORY_FREE_ALL(ctx, self->members.at, self->renamed.at, self);
}

#define POINT_KEY(at)                                                                                        \
    (uint32_t[]){(uint32_t)(at).row, (uint32_t)((at).row >> 32), (uint32_t)(at).column,                      \
                 (uint32_t)((at).column >> 32)},                                                             \
        4

term connections_start(connection_tracker *self, uint32_t feed_index, const cell *points, size_t count) {
    terms *store = self->store;
    int64_t head = 0;
    for (size_t k = 0; k < count; k++) {
        uint32_t number = intern_add(store->ctx, &self->points, POINT_KEY(points[k])) + 1;
        if (number >> HEAD_BITS)
            (void)fail_at(store->ctx, WAYS_LIMIT, store->question->model->shape,
                          "too many different cells are asked whether they are joined\nuse `components`");
        head |= (int64_t)number << k * HEAD_BITS;
    }
    return term_leaf(store, TERM_TRACKER, feed_index, head);
}

term connections_describe(connection_tracker *self, position at) {
    terms *store = self->store;
    const sweep_border *border = &self->border;
    if (!border_visit(&self->border, at))
        return TERM_FALSE;
    size_t base = term_base(store);
    term_push(store, TERM_FALSE + (uint32_t)border->vertices.count);
    for (size_t k = 0; k < border->vertices.count; k++) {
        border_vertex own = border->vertices.at[k];
        bool matters =
            (own.enters || (own.leaves && self->kind == CONNECT_SHAPE)) && intern_count(&self->points);
        uint32_t point = matters ? intern_find(&self->points, POINT_KEY(own.at)) + 1 : 0;
        term_push(store, TERM_FALSE + (point << POINT_SHIFT | own.enters * ENTERS | own.leaves * LEAVES));
    }
    for (size_t k = 0; k < border->pairs.count; k++) {
        term_push(store, TERM_FALSE + border->pairs.at[k].ends[0]);
        term_push(store, TERM_FALSE + border->pairs.at[k].ends[1]);
        term_push(store, TERM_FALSE + border->pairs.at[k].bit);
    }
    return term_make(store, TERM_LIST, 0, 0, 0, base);
}

static uint32_t word_of(const connection_tracker *self, size_t index) {
    return self->words[index] - TERM_FALSE;
}

static bool has_degrees(const connection_tracker *self) {
    return self->kind == CONNECT_SHAPE &&
           (self->choice->kind == CHOOSE_PATH || self->choice->kind == CHOOSE_CYCLE);
}

static bool seeks_symbol(const connection_tracker *self) {
    return self->kind == CONNECT_JOINED && !self->choice->kind && !self->note;
}

static unsigned bits_for(size_t most) {
    return MIN(64 - (unsigned)__builtin_clzll(most | 1), (unsigned)OPERAND_BITS);
}

typedef struct {
    unsigned label, both;
} member_bits;

/* Of the members of the vertices without this flag. */
static member_bits bits_without(const connection_tracker *self, uint32_t flag) {
    size_t count = 0;
    for (size_t k = 0; k < self->count; k++)
        count += !(word_of(self, k) & flag);
    unsigned label = bits_for(count + POINT_LABELS);
    return (member_bits){label, label + (has_degrees(self)    ? 2
                                         : seeks_symbol(self) ? bits_for(self->store->symbols.count)
                                                              : 0)};
}

/* Whether any has a label. */
static bool unpack(connection_tracker *self, term_node leaf) {
    const uint64_t head = (uint64_t)leaf.b, mask = (1U << HEAD_BITS) - 1;
    self->awaited[0] = (uint32_t)(head & mask);
    self->awaited[1] = (uint32_t)(head >> HEAD_BITS & mask);
    self->note = (uint32_t)(head >> 2 * HEAD_BITS);
    self->labels = (uint32_t)self->count + POINT_LABELS + 1;
    member_bits bits = bits_without(self, ENTERS);
    uint128 pending = 0;
    unsigned held = 0;
    uint32_t any = 0;
    for (size_t k = 0, next = 0; k < self->count; k++) {
        self->members.at[k] = (member){0};
        if (word_of(self, k) & ENTERS)
            continue;
        for (; held < bits.both; held += OPERAND_BITS, next++)
            pending |= (uint128)(next < leaf.count ? leaf.operands[next] - TERM_FALSE : 0) << held;
        uint64_t own = (uint64_t)pending & (((uint64_t)1 << bits.both) - 1);
        self->members.at[k] =
            (member){(uint32_t)own & ((1U << bits.label) - 1), (uint32_t)(own >> bits.label)};
        any |= self->members.at[k].label;
        pending >>= bits.both;
        held -= bits.both;
    }
    return any;
}

static term pack(connection_tracker *self, int64_t feed_index) {
    terms *store = self->store;
    size_t base = term_base(store);
    member_bits bits = bits_without(self, LEAVES);
    uint128 pending = 0;
    unsigned held = 0;
    for (size_t k = 0; k < self->count; k++) {
        if (word_of(self, k) & LEAVES)
            continue;
        pending |= (uint128)((uint64_t)self->members.at[k].tag << bits.label | self->members.at[k].label)
                   << held;
        for (held += bits.both; held >= OPERAND_BITS; held -= OPERAND_BITS, pending >>= OPERAND_BITS)
            term_push(store, TERM_FALSE + ((uint32_t)pending & ((1U << OPERAND_BITS) - 1)));
    }
    term_push(store, TERM_FALSE + (uint32_t)pending);
    while (term_base(store) > base && store->stack.at[term_base(store) - 1] == TERM_FALSE)
        store->stack.count--;
    int64_t head = ((int64_t)self->note << HEAD_BITS | self->awaited[1]) << HEAD_BITS | self->awaited[0];
    return term_make(store, TERM_TRACKER, 0, feed_index, head, base);
}

static void give_label(connection_tracker *self, member *own) {
    own->label = own->label ? own->label : self->labels++;
}

/* The cells with other symbols no longer matter. */
static void settle_symbol(connection_tracker *self, uint32_t symbol) {
    self->note = symbol + 1;
    for (member *own = self->members.at; own < self->members.at + self->count; own++)
        *own = (member){own->tag == symbol ? own->label : 0, 0};
}

static ruling meet_points(connection_tracker *self, member *own, uint32_t point, uint32_t symbol) {
    for (uint32_t k = 0; k < 2; k++) {
        if (self->awaited[k] != point)
            continue;
        if (self->kind == CONNECT_SHAPE) { /* as if an edge came to it from outside */
            give_label(self, own);
            own->tag++;
            continue;
        }
        if (own->label <= POINT_LABELS)
            return own->label ? HOLDS : FAILS;
        if (seeks_symbol(self))
            settle_symbol(self, symbol);
        own->label = k + 1;
        self->awaited[k] = 0;
    }
    return STILL_OPEN;
}

static bool is_member_at_once(const connection_tracker *self, uint32_t symbol) {
    if (self->choice->kind)
        return self->kind != CONNECT_SHAPE || self->choice->spanning || self->choice->kind == CHOOSE_FOREST;
    return self->kind == CONNECT_COUNT ? term_set_has(self->store, self->set, symbol)
                                       : !self->note || self->note == symbol + 1;
}

static ruling admit(connection_tracker *self, uint32_t symbol) {
    ruling found = STILL_OPEN;
    for (size_t k = 0; found == STILL_OPEN && k < self->count; k++) {
        uint32_t word = word_of(self, k);
        if (!(word & ENTERS))
            continue;
        self->members.at[k] =
            (member){is_member_at_once(self, symbol) ? self->labels++ : 0, seeks_symbol(self) ? symbol : 0};
        if (word >> POINT_SHIFT)
            found = meet_points(self, &self->members.at[k], word >> POINT_SHIFT, symbol);
    }
    return found;
}

static ruling merge(connection_tracker *self, member *one, member *other) {
    if (self->kind == CONNECT_SHAPE) {
        if (has_degrees(self) && (++one->tag > 2 || ++other->tag > 2))
            return FAILS;
        give_label(self, one);
        give_label(self, other);
        if (one->label == other->label && self->choice->kind != CHOOSE_CYCLE)
            return FAILS;
    } else if (!one->label || !other->label || one->tag != other->tag) {
        return STILL_OPEN;
    }
    uint32_t kept = MIN(one->label, other->label), lost = MAX(one->label, other->label);
    if (self->kind == CONNECT_JOINED && kept < lost && lost == POINT_LABELS)
        return HOLDS;
    for (member *own = self->members.at; own < self->members.at + self->count; own++)
        own->label = own->label == lost ? kept : own->label;
    return STILL_OPEN;
}

/* A vertex that leaves a path short of two edges is one of its ends. */
static bool ends_suffice(connection_tracker *self) {
    const choice_form *choice = self->choice;
    size_t spare = choice->kind == CHOOSE_PATH ? 2 - choice->end_count : 0;
    for (size_t k = 0; k < self->count; k++) {
        member own = self->members.at[k];
        if (!(word_of(self, k) & LEAVES) || !own.label || own.tag == 2)
            continue;
        self->note += 2 - own.tag;
        if (self->note > spare || (word_of(self, k) >> POINT_SHIFT && !choice->spanning))
            return false;
    }
    return true;
}

typedef struct {
    uint32_t open, closed;
    bool lost_point;
} census;

/* Numbers the components that stay in the border by their first appearance, and counts the others. */
static census renumber(connection_tracker *self) {
    enum { UNSEEN = 0, SEEN = UINT32_MAX >> 1 };
    uint32_t *renamed = memset(self->renamed.at, 0, self->labels * sizeof *renamed);
    uint32_t reserved = self->kind == CONNECT_JOINED ? POINT_LABELS : 0, next = reserved + 1, seen = 0,
             open = 0;
    bool saturates = has_degrees(self);
    for (size_t k = 0; k < self->count; k++) {
        member *own = &self->members.at[k];
        uint32_t *name = &renamed[own->label];
        if (!own->label)
            continue;
        seen += *name == UNSEEN;
        *name = *name == UNSEEN ? SEEN : *name;
        bool stays = !(word_of(self, k) & LEAVES) && !(saturates && own->tag == 2);
        if (stays && *name == SEEN) {
            *name = own->label <= reserved ? own->label : next++;
            open++;
        }
        own->label = stays ? *name : 0;
    }
    return (census){open, seen - open, reserved && (renamed[1] == SEEN || renamed[2] == SEEN)};
}

/* All but a forest are one component, so when one closes nothing else may be chosen. */
static ruling judge_shape(connection_tracker *self, census found, bool was_finished, bool last) {
    if (self->choice->kind == CHOOSE_FOREST)
        return last ? HOLDS : STILL_OPEN;
    if (found.closed + was_finished == 0)
        return last ? FAILS : STILL_OPEN;
    if (found.closed + was_finished + found.open > 1)
        return FAILS;
    self->note = FINISHED;
    memset(self->members.at, 0, self->count * sizeof *self->members.at);
    return last ? HOLDS : STILL_OPEN;
}

/* A border that has any component is sure of one more, which is paid at once: a bound then fails as soon as
 * it must. */
static term pay_components(connection_tracker *self, int64_t feed_index, census found, bool was_open,
                           bool last) {
    terms *store = self->store;
    int64_t paid = (int64_t)found.closed + (found.open > 0) - was_open;
    if (last)
        return term_integer(store, paid);
    term leaf = pack(self, feed_index);
    size_t base = term_base(store);
    term_push(store, leaf);
    return paid ? term_sum(store, paid, base) : term_drop(store, base, leaf);
}

term connections_advance(connection_tracker *self, term_node leaf, term step, uint32_t symbol, bool last) {
    ways_context *ctx = self->store->ctx;
    term_node words = term_open(self->store, step);
    self->count = words.operands[0] - TERM_FALSE;
    self->words = words.operands + 1;
    if (!LIST_RESERVE(ctx, &self->members, self->count + 1) ||
        !LIST_RESERVE(ctx, &self->renamed, 2 * self->count + POINT_LABELS + 1))
        return TERM_FALSE;
    bool was_open = unpack(self, leaf), was_finished = self->note == FINISHED;
    ruling found = admit(self, symbol);
    for (size_t k = self->count; found == STILL_OPEN && k + 1 < words.count; k += PAIR_WORDS)
        if (!self->choice->kind || symbol >> word_of(self, k + 2) & 1)
            found = merge(self, &self->members.at[word_of(self, k)], &self->members.at[word_of(self, k + 1)]);
    if (found == STILL_OPEN && has_degrees(self) && !ends_suffice(self))
        found = FAILS;
    if (found != STILL_OPEN)
        return found == HOLDS ? TERM_TRUE : TERM_FALSE;
    census counted = renumber(self);
    if (self->kind == CONNECT_COUNT)
        return pay_components(self, leaf.a, counted, was_open, last);
    found = self->kind == CONNECT_SHAPE  ? judge_shape(self, counted, was_finished, last)
            : counted.lost_point || last ? FAILS
                                         : STILL_OPEN;
    return found == STILL_OPEN ? pack(self, leaf.a) : found == HOLDS ? TERM_TRUE : TERM_FALSE;
}
