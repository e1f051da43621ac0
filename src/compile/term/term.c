/* The store of terms, symbol sets and sites. */
#include "compile/term/term.h"

#include <string.h>

enum { SMALL_LIMIT = 1 << 29, HEAD_WORDS = 5 };

static void make_basic_sets(terms *store) {
    size_t base = term_base(store);
    for (size_t k = 0; k < store->set_words; k++)
        term_push(store, 0);
    store->no_symbols = term_set(store, base);
    base = term_push_set(store, store->no_symbols);
    for (uint32_t symbol = 0; symbol < store->symbols.count; symbol++)
        term_mark_symbol(store, base, symbol);
    store->all_symbols = term_set(store, base);
}

bool terms_init(terms *store, ways_context *ctx, const problem *question, int128 most_cells) {
    *store = (terms){ctx, question, most_cells, .set_words = question->symbols.count / 32 + 1};
    store->symbol_facts = term_facts_of_values(question->symbols.at, question->symbols.count);
    store->rebuilt = memory_new(ctx, 1 << REBUILT_BITS, sizeof *store->rebuilt);
    if (!store->rebuilt || !LIST_RESERVE(ctx, &store->stack, 64) ||
        !LIST_RESERVE(ctx, &store->symbols, question->symbols.count))
        return false;
    for (size_t k = 0; k < question->symbols.count; k++)
        store->symbols.at[store->symbols.count++] = term_value(store, question->symbols.at[k]);
    store->consecutive = !(store->symbol_facts.flags & MAY_BE_NAMED);
    for (size_t k = 1; k < question->symbols.count; k++)
        store->consecutive &=
            (int128)question->symbols.at[k - 1].number + 1 == question->symbols.at[k].number;
    term_site(store, NULL);
    make_basic_sets(store);
    return context_ok(ctx);
}

void terms_free(terms *store) {
    ways_context *ctx = store->ctx;
    for (size_t k = 0; k < COUNT_OF(store->tabulated); k++)
        memory_free(ctx, store->tabulated[k].at);
    intern_free(ctx, &store->nodes);
    intern_free(ctx, &store->sets);
    intern_free(ctx, &store->sites);
    memo_free(ctx, &store->implications);
    MEMORY_FREE_ALL(ctx, store->facts.at, store->feed_facts.at, store->array_facts.at,
                    store->definition_facts.at, store->symbols.at, store->stack.at, store->key.at,
                    store->parts.at, store->rebuilt);
}

uint32_t term_site(terms *store, const expr *node) {
    uint32_t words[2] = {0};
    memcpy(words, &node, sizeof node);
    uint32_t site = intern_add(store->ctx, &store->sites, words, COUNT_OF(words));
    return site == NO_ID ? 0 : site;
}

const expr *term_site_expr(const terms *store, uint32_t site) {
    const expr *node;
    memcpy(&node, intern_words(&store->sites, site), sizeof node);
    return node;
}

uint32_t term_set(terms *store, size_t base) {
    store->stack.count = base;
    if (!context_ok(store->ctx))
        return 0;
    uint32_t set = intern_add(store->ctx, &store->sets, store->stack.at + base, store->set_words);
    return set == NO_ID ? 0 : set;
}

size_t term_push_set(terms *store, uint32_t set) {
    size_t base = term_base(store);
    if (context_ok(store->ctx) && LIST_RESERVE(store->ctx, &store->stack, base + store->set_words)) {
        memcpy(store->stack.at + base, intern_words(&store->sets, set), store->set_words * sizeof(uint32_t));
        store->stack.count += store->set_words;
    }
    return base;
}

size_t term_set_size(const terms *store, uint32_t set) {
    size_t size = 0;
    for (size_t k = 0; k < store->set_words; k++)
        size += (size_t)__builtin_popcount(intern_words(&store->sets, set)[k]);
    return size;
}

uint32_t term_set_combine(terms *store, set_operation op, uint32_t left, uint32_t right) {
    size_t base = term_push_set(store, left);
    const uint32_t *other = intern_words(&store->sets, right);
    for (size_t k = base; k < store->stack.count; k++) {
        uint32_t word = store->stack.at[k], with = other[k - base];
        store->stack.at[k] = op == SET_BOTH ? word & with : op == SET_EITHER ? word | with : word & ~with;
    }
    return term_set(store, base);
}

term term_make(terms *store, term_kind kind, uint32_t tag, int64_t a, int64_t b, size_t base) {
    size_t count = store->stack.count - base;
    store->stack.count = base;
    if (!context_ok(store->ctx) || !LIST_RESERVE(store->ctx, &store->key, HEAD_WORDS + count) ||
        !LIST_RESERVE(store->ctx, &store->facts, store->facts.count + 1))
        return TERM_FALSE;
    store->effort += 2 + count;
    uint32_t head[HEAD_WORDS] = {kind | tag << 8, (uint32_t)a, (uint32_t)((uint64_t)a >> 32), (uint32_t)b,
                                 (uint32_t)((uint64_t)b >> 32)};
    memcpy(store->key.at, head, sizeof head);
    if (count == 1)
        store->key.at[HEAD_WORDS] = store->stack.at[base];
    else if (count)
        memcpy(store->key.at + HEAD_WORDS, store->stack.at + base, count * sizeof(term));
    term t = intern_add(store->ctx, &store->nodes, store->key.at, HEAD_WORDS + count);
    if (t == NO_ID)
        return TERM_FALSE;
    if (t < store->facts.count)
        return store->facts.at[t].same_as;
    term_facts facts = term_derive_facts(store, t);
    store->facts.at[store->facts.count++] = facts;
    if (facts.flags & IS_CONDITION && kind != TERM_IN && !term_is_small(facts.only_cell)) {
        term tabulated = term_tabulate(store, t);
        store->facts.at[t].same_as = tabulated;
    }
    return store->facts.at[t].same_as;
}

term term_leaf(terms *store, term_kind kind, int64_t a, int64_t b) {
    return term_make(store, kind, 0, a, b, term_base(store));
}

term term_over(terms *store, term_kind kind, int64_t a, int64_t b, term operand) {
    size_t base = term_base(store);
    term_push(store, operand);
    return term_make(store, kind, 0, a, b, base);
}

term term_first_fault(const terms *store, size_t base) {
    if (!context_ok(store->ctx))
        return TERM_FALSE;
    for (size_t k = base; k < store->stack.count; k++)
        if (term_kind_of(store, store->stack.at[k]) == TERM_FAULT)
            return store->stack.at[k];
    return NO_TERM;
}

term term_integer(terms *store, int64_t number) {
    if (number >= -SMALL_LIMIT && number < SMALL_LIMIT)
        return TERM_FALSE + (uint32_t)number;
    return term_leaf(store, TERM_INTEGER, number, 0);
}

term term_value(terms *store, value constant) {
    return constant.named ? term_leaf(store, TERM_NAMED, constant.number, 0)
                          : term_integer(store, constant.number);
}

term term_fault(terms *store, fault kind, uint32_t site) {
    return term_make(store, TERM_FAULT, site, kind, 0, term_base(store));
}

term term_hole(terms *store, uint32_t slot, interval range, unsigned flags) {
    uint32_t tag = slot << HOLE_FLAG_BITS | (flags & (MAY_FAULT | MAY_BE_NAMED));
    range = flags & IS_EXACT ? (interval){1, 0} : range; /* an empty range marks a fraction */
    return term_make(store, TERM_HOLE, tag, range.least, range.most, term_base(store));
}

bool term_is_value(const terms *store, term t, value *constant) {
    term_node node = term_open(store, t);
    *constant = (value){node.a, node.kind == TERM_NAMED};
    return node.kind == TERM_INTEGER || node.kind == TERM_NAMED;
}

term term_evaluate(terms *store, const lowered *node, scope at, const substitution *arguments, size_t count) {
    const expr *culprit;
    value found = {0};
    if (!node->exact) {
        fault kind = count
                         ? problem_evaluate_with(store->ctx, store->question, node->syntax, at, arguments,
                                                 count, &found, &culprit)
                         : problem_evaluate(store->ctx, store->question, node->syntax, at, &found, &culprit);
        return kind ? term_fault(store, kind, term_site(store, culprit)) : term_value(store, found);
    }
    mpq_t number;
    mpq_init(number);
    fault kind = problem_evaluate_exact(store->ctx, store->question, node->syntax, at, arguments, count,
                                        number, &culprit);
    term result = kind ? term_fault(store, kind, term_site(store, culprit)) : term_fraction(store, number);
    mpq_clear(number);
    return result;
}
