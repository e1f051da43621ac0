#include "count/search/probe.h"

#include "count/costs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS_FIRST, CELLS_TURNED, COUNTS_FIRST, COUNTS_BACKWARDS, FEWEST_OPTIONS };
enum { SMALLEST_SAMPLE = 16, LARGEST_SAMPLE = 1 << 10 };

/* A term comes right after the later of its cells. */
static uint64_t key_of(const search_form *form, size_t kind, uint32_t index) {
    const search_item *item = &form->items.at[index];
    const problem *question = form->source.question;
    order sweep = order_of(question, order_of_outcomes(question).by_columns != (kind == CELLS_TURNED));
    uint64_t key = 0;
    if (item->kind == BOUND_COUNT)
        return kind == COUNTS_FIRST ? 0 : kind == COUNTS_BACKWARDS ? MOST_OPTIONS - index : UINT32_MAX;
    for (size_t k = 0; k < 2; k++) {
        position at = order_position(
            &sweep, (cell){item->cells[k] / question->columns + 1, item->cells[k] % question->columns + 1});
        key = MAX(key, (uint64_t)(at.line * sweep.width + at.offset));
    }
    return MOST_OPTIONS + 1 + key;
}

bool order_items(const search_form *form, size_t kind, item_order *ranked) {
    ways_context *ctx = form->source.ctx;
    uint64_t *keys = memory_new(ctx, form->items.count, sizeof *keys);
    bool ok = keys && LIST_RESERVE(ctx, ranked, form->items.count);
    ranked->count = 0;
    for (uint32_t item = 0; ok && kind != FEWEST_OPTIONS && item < form->items.count; item++)
        if (form_is_open(form, form->start, item) && form->items.at[item].kind != BOUND_IMPLIED)
            keys[ranked->count++] = key_of(form, kind, item) << 32 | item;
    if (ok)
        qsort(keys, ranked->count, sizeof *keys, compare_uint64);
    for (size_t k = 0; ok && k < ranked->count; k++)
        ranked->at[k] = (uint32_t)keys[k];
    memory_free(ctx, keys);
    return ok;
}

typedef struct {
    const search_form *form;
    const item_order *ranked;
    size_t room, count;
    uint64_t *states, *children;
    branching *choices;
    uint64_t seed;
    double spent; /* seconds */
} sample;

/* One of the `total` for each of `taken` equal shares of them, in rising order. */
static size_t draw(sample *self, size_t share, size_t taken, size_t total) {
    self->seed = hash_mix(self->seed, share + 1);
    return (share * total + self->seed % total) / taken;
}

static uint32_t live_option(const search_form *form, const uint64_t *state, uint32_t item, size_t skipped) {
    for (size_t word = form->items.at[item].first_word;; word++)
        for (uint64_t bits = state[word] & form_members(form, item)[word]; bits; bits &= bits - 1)
            if (!skipped--)
                return bits_lowest(word, bits);
}

static void descend(sample *self, size_t children) {
    const search_form *form = self->form;
    size_t taken = MIN(children, self->room), parent = 0, passed = 0;
    for (size_t k = 0; k < taken; k++) {
        size_t drawn = draw(self, k, taken, children);
        while (drawn >= passed + self->choices[parent].live)
            passed += self->choices[parent++].live;
        const uint64_t *state = self->states + parent * form->words;
        uint32_t option = live_option(form, state, self->choices[parent].item, drawn - passed);
        bits_intersect(self->children + k * form->words, state, form_allowed(form, option), form->words);
    }
    SWAP(self->states, self->children);
    self->count = taken;
}

/* Finds how each state branches. Returns the seconds that the search spends on them. */
static double weigh_level(sample *self, size_t *children) {
    const search_form *form = self->form;
    double seconds = 0, words = (double)form->words, items = (double)self->ranked->count;
    *children = 0;
    for (size_t k = 0; k < self->count; k++) {
        branching *next = &self->choices[k];
        *next = branching_of(form, self->ranked, self->states + k * form->words);
        double plainly = BACKTRACK_WALK_SECONDS + (words + 3.0 * next->rank) * BACKTRACK_WORD_SECONDS;
        if (items && next->rank + 1 == self->ranked->count)
            next->live = 0;
        seconds += items ? next->live * (BACKTRACK_STEP_SECONDS +
                                         words * (1 - next->rank / items) * BACKTRACK_WORD_SECONDS)
                         : plainly;
        self->spent += plainly;
        *children += next->live;
    }
    return seconds;
}

static bool probe(sample *self, const branch_list *branches, double ceiling, search_cost *cost) {
    const search_form *form = self->form;
    ways_context *ctx = form->source.ctx;
    size_t roots = branches->weights.count, bytes = form->words * sizeof(uint64_t), children;
    self->states = memory_new(ctx, self->room, bytes);
    self->children = memory_new(ctx, self->room, bytes);
    self->choices = memory_new(ctx, self->room, sizeof *self->choices);
    bool ok = self->states && self->children && self->choices;
    self->count = MIN(roots, self->room);
    for (size_t k = 0; ok && k < self->count; k++)
        memcpy(self->states + k * form->words,
               branch_state(form, branches, draw(self, k, self->count, roots)), bytes);
    double options = (double)form->options.count, states = (double)roots;
    *cost = (search_cost){1, self->ranked->count ? options * options * BACKTRACK_WORD_SECONDS / 2 : 0};
    while (ok && self->count && cost->seconds <= ceiling) {
        double each = states / (double)self->count;
        cost->seconds += each * weigh_level(self, &children);
        states = each * (double)children;
        cost->steps += states;
        descend(self, children);
        ok = self->room == SMALLEST_SAMPLE || context_poll(ctx, "planning", -1);
    }
    cost->seconds = self->count ? INFINITY : cost->seconds;
    MEMORY_FREE_ALL(ctx, self->states, self->children, self->choices);
    return ok;
}

static bool is_tried(const item_order *orders, size_t kind) {
    for (size_t k = 0; k < kind; k++)
        if (orders[k].count == orders[kind].count &&
            !memcmp(orders[k].at, orders[kind].at, orders[k].count * sizeof *orders[k].at))
            return true;
    return false;
}

bool probe_orders(const search_form *form, const branch_list *branches, double ceiling, bool careful,
                  item_order *ranked, search_cost *cost) {
    item_order orders[ORDER_KINDS] = {0};
    search_cost costs[ORDER_KINDS];
    double spent[ORDER_KINDS] = {0}, least = ceiling;
    size_t best = 0;
    bool ok = true;
    for (size_t kind = 0; kind < ORDER_KINDS; kind++) {
        sample small = {form, &orders[kind], .room = SMALLEST_SAMPLE};
        costs[kind] = (search_cost){1, INFINITY};
        ok = ok &&
             (least < BACKTRACK_BRIEF_SECONDS ||
              (order_items(form, kind, &orders[kind]) &&
               (is_tried(orders, kind) || probe(&small, branches, least * BACKTRACK_DOUBT, &costs[kind]))));
        spent[kind] = small.spent;
        least = careful ? ceiling : fmin(least, costs[kind].seconds);
        best = costs[kind].seconds < costs[best].seconds ? kind : best;
    }
    /* An order that looks good only because its sample has died leaves the others their turn. */
    double share = BACKTRACK_PROBE_SHARE * fmin(ceiling, fmin(fmax(costs[best].seconds, 0.1), 10));
    for (size_t round = 0; ok && careful && round < ORDER_KINDS; round++) {
        size_t next = ORDER_KINDS;
        for (size_t kind = 0; kind < ORDER_KINDS; kind++)
            if (spent[kind] > 0 && costs[kind].seconds < costs[best].seconds * BACKTRACK_DOUBT &&
                (next == ORDER_KINDS || costs[kind].seconds < costs[next].seconds))
                next = kind;
        if (next == ORDER_KINDS)
            break;
        sample large = {form, &orders[next],
                        .room = (size_t)fmin(SMALLEST_SAMPLE * share / spent[next], LARGEST_SAMPLE)};
        ok = large.room <= SMALLEST_SAMPLE || probe(&large, branches, ceiling, &costs[next]);
        spent[next] = 0;
        for (size_t kind = 0; kind < ORDER_KINDS; kind++)
            best = costs[kind].seconds < costs[best].seconds ? kind : best;
    }
    *cost = costs[best];
    SWAP(*ranked, orders[best]);
    for (size_t kind = 0; kind < ORDER_KINDS; kind++)
        LIST_FREE(form->source.ctx, &orders[kind]);
    return ok;
}
