/* A condition on one cell as the set of symbols that meet it. With many symbols this is the cost of a step,
 * so the term is worked out for a word's worth of symbols at a time. Rewriting it for each is the plain twin.
 */
#include "compile/term/term.h"

/* A larger term may share its parts, which rewriting visits only once. */
enum { LARGEST_FILLED = 256 };

/* The symbols from 32 * word on. */
typedef struct {
    const terms *store;
    size_t word, count;
    const term *slots; /* what the holes hold; then only the next cell may be read. Or NULL */
} symbol_block;

/* A multiple of four lets the compiler use vectors. */
static size_t lanes_of(const symbol_block *block) {
    return (block->count + 3) & ~(size_t)3;
}

static bool is_own_cell(const symbol_block *block, term cell_term) {
    term_node node = term_open(block->store, cell_term);
    return !block->slots || (node.kind == TERM_CELL && !node.a && !node.b);
}

/* Each of these sets `out` to the values, or gives false for a fault, a name or a form that it does not know.
 */
static bool read_block(const symbol_block *block, term t, int64_t *out);

static bool read_sum(const symbol_block *block, term_node sum, int64_t *out) {
    int64_t part[SYMBOL_BLOCK];
    for (size_t k = 0; k < sum.count; k++) {
        term_node added = term_open(block->store, sum.operands[k]);
        if (added.kind == TERM_IN && is_own_cell(block, added.operands[0])) { /* its symbols are often few */
            for (uint32_t left = intern_words(&block->store->sets, (uint32_t)added.a)[block->word]; left;
                 left &= left - 1)
                out[__builtin_ctz(left)]++;
            continue;
        }
        if (!read_block(block, sum.operands[k], part))
            return false;
        for (size_t n = 0; n < lanes_of(block); n++)
            out[n] += part[n];
    }
    return true;
}

static bool apply_block(operation op, size_t count, int64_t *left, const int64_t *right) {
    for (size_t n = 0; n < count; n++) {
        value result = {0};
        if (op == OP_REMAINDER && (uint64_t)(left[n] | right[n]) <= UINT32_MAX && right[n])
            result.number = (uint32_t)left[n] % (uint32_t)right[n];
        else if (op == OP_ABS && left[n] != INT64_MIN)
            result.number = MAX(left[n], -left[n]);
        else if (value_apply(op, value_of_integer(left[n]), value_of_integer(right[n]), &result))
            return false;
        left[n] = result.number;
    }
    return true;
}

static bool read_operation(const symbol_block *block, operation op, term_node node, int64_t *out) {
    int64_t right[SYMBOL_BLOCK];
    bool known = read_block(block, node.operands[0], out);
    for (size_t k = 1; known && k < node.count; k++)
        known = read_block(block, node.operands[k], right) && apply_block(op, block->count, out, right);
    return known;
}

static bool read_lookup(const symbol_block *block, term_node node, int64_t *out) {
    const array *items = block->store->question->bindings[node.a].array;
    int64_t column[SYMBOL_BLOCK];
    if (!items->integers || !read_block(block, node.operands[0], out) ||
        !read_block(block, node.operands[1], column))
        return false;
    for (size_t n = 0; n < block->count; n++) {
        if (!array_has(items, out[n], column[n]))
            return false;
        out[n] = items->integers[array_row_start(items, out[n]) + (size_t)column[n] - 1];
    }
    return true;
}

static bool read_choice(const symbol_block *block, term_node node, int64_t *out) {
    int64_t yes[SYMBOL_BLOCK], no[SYMBOL_BLOCK];
    if (!read_block(block, node.operands[0], out) || !read_block(block, node.operands[1], yes) ||
        !read_block(block, node.operands[2], no))
        return false;
    for (size_t n = 0; n < lanes_of(block); n++)
        out[n] = out[n] ? yes[n] : no[n];
    return true;
}

/* The places past the last symbol hold 0, or what sums of such make, so that whole blocks cannot overflow. */
static bool read_block(const symbol_block *block, term t, int64_t *out) {
    const terms *store = block->store;
    term_node node = term_open(store, t);
    bool known = true;
    if (node.kind == TERM_HOLE && block->slots) {
        term held = block->slots[node.tag >> HOLE_FLAG_BITS];
        return term_kind_of(store, held) == TERM_INTEGER && read_block(block, held, out);
    }
    if (node.kind == TERM_INTEGER || node.kind == TERM_SUM) {
        for (size_t n = 0; n < lanes_of(block); n++)
            out[n] = node.a;
        known = read_sum(block, node, out);
    } else if (node.kind == TERM_CELL || node.kind == TERM_FIXED_CELL) {
        known = is_own_cell(block, t) && !(store->symbol_facts.flags & MAY_BE_NAMED);
        for (size_t n = 0; n < block->count; n++)
            out[n] = store->question->symbols.at[SYMBOL_BLOCK * block->word + n].number;
    } else if (node.kind == TERM_IN) {
        known = is_own_cell(block, node.operands[0]);
        uint32_t members = intern_words(&store->sets, (uint32_t)node.a)[block->word];
        for (size_t n = 0; n < lanes_of(block); n++)
            out[n] = members >> n & 1;
    } else if (node.kind == TERM_SCALED) {
        known = read_block(block, node.operands[0], out);
        for (size_t n = 0; known && n < lanes_of(block); n++)
            out[n] *= node.a;
    } else if (node.kind == TERM_WITHIN || node.kind == TERM_NOT) {
        known = read_block(block, node.operands[0], out);
        for (size_t n = 0; known && n < lanes_of(block); n++)
            out[n] = (node.a <= out[n]) & (out[n] <= node.b);
    } else if (node.kind == TERM_OPERATION || node.kind == TERM_EXTREME) {
        known = read_operation(block, (operation)node.a, node, out);
    } else if (node.kind == TERM_AND || node.kind == TERM_OR) {
        known = read_operation(block, node.kind == TERM_AND ? OP_MIN : OP_MAX, node, out);
    } else {
        known = node.kind == TERM_LOOKUP ? read_lookup(block, node, out)
                                         : node.kind == TERM_IF && read_choice(block, node, out);
    }
    for (size_t n = block->count; n < lanes_of(block); n++)
        out[n] = 0;
    return known;
}

static term tabulate_plainly(terms *store, term t) {
    term only = term_facts_of(store, t).only_cell;
    size_t base = term_push_set(store, store->no_symbols);
    for (uint32_t symbol = 0; symbol < store->symbols.count; symbol++) {
        term holds = term_replace(store, t, only, store->symbols.at[symbol]);
        if (holds == TERM_TRUE)
            term_mark_symbol(store, base, symbol);
        else if (holds != TERM_FALSE)
            return term_drop(store, base, t);
    }
    return term_in(store, only, term_set(store, base));
}

/* The bounds lie within the symbols' range, or are none. */
static uint32_t set_between(terms *store, int64_t least, int64_t most) {
    interval all = store->symbol_facts.range;
    size_t base = term_push_set(store, store->no_symbols),
           end = (size_t)(MIN(most, all.most) - all.least) + 1;
    for (size_t at = (size_t)(MAX(least, all.least) - all.least); at < end && context_ok(store->ctx);
         at = (at | 31) + 1)
        store->stack.at[base + at / 32] =
            UINT32_MAX << at % 32 & (end > (at | 31) ? UINT32_MAX : (1U << end % 32) - 1);
    return term_set(store, base);
}

/* Its value for every symbol, or NULL. The last few are kept, as one term often meets many bounds. */
static const int64_t *values_of(terms *store, term t) {
    symbol_values *kept = &store->tabulated[t % COUNT_OF(store->tabulated)];
    if (kept->subject == t && kept->at)
        return kept->at;
    kept->subject = NO_TERM;
    kept->at =
        kept->at ? kept->at : memory_new(store->ctx, SYMBOL_BLOCK * store->set_words, sizeof *kept->at);
    if (!kept->at || store->symbol_facts.flags & MAY_BE_NAMED || term_facts_of(store, t).size == LARGEST_TREE)
        return NULL;
    for (size_t first = 0; first < store->symbols.count; first += SYMBOL_BLOCK)
        if (!read_block(&(symbol_block){store, first / SYMBOL_BLOCK,
                                        MIN(store->symbols.count - first, SYMBOL_BLOCK), NULL},
                        t, kept->at + first))
            return NULL;
    kept->subject = t;
    return kept->at;
}

static uint32_t set_within(terms *store, const int64_t *values, int64_t least, int64_t most) {
    size_t base = term_push_set(store, store->no_symbols);
    uint64_t width = (uint64_t)most - (uint64_t)least;
    size_t count = least <= most ? store->symbols.count : 0;
#pragma GCC unroll 8
    for (size_t symbol = 0; symbol < count; symbol++)
        if (__builtin_expect((uint64_t)values[symbol] - (uint64_t)least <= width, 0))
            term_mark_symbol(store, base, (uint32_t)symbol);
    return term_set(store, base);
}

/* The divisor, if the term is the cell's remainder by a positive constant and no symbol is negative; else 0.
 */
static int64_t period_of(const terms *store, term t, term only) {
    term_node node = term_open(store, t);
    bool periodic = store->consecutive && store->symbol_facts.range.least >= 0 &&
                    node.kind == TERM_OPERATION && node.a == OP_REMAINDER && node.operands[0] == only &&
                    term_is_small(node.operands[1]);
    return periodic ? MAX(term_open(store, node.operands[1]).a, 0) : 0;
}

/* It visits only the symbols that have these remainders. */
static uint32_t set_of_remainders(terms *store, int64_t period, int64_t least, int64_t most) {
    size_t base = term_push_set(store, store->no_symbols);
    int64_t count = (int64_t)store->symbols.count;
    for (int64_t turn = -(store->symbol_facts.range.least % period); turn < count; turn += period)
        for (int64_t symbol = MAX(turn + MIN(MAX(least, 0), period), 0);
             symbol <= MIN(turn + MIN(MAX(most, -1), period - 1), count - 1); symbol++)
            term_mark_symbol(store, base, (uint32_t)symbol);
    return term_set(store, base);
}

term term_tabulate(terms *store, term t) {
    term only = term_facts_of(store, t).only_cell;
    term_node node = term_open(store, t);
    term_node bounds = node.kind == TERM_WITHIN ? node : (term_node){.a = 1, .b = 1, .operands = &t};
    if (store->consecutive && bounds.operands[0] == only)
        return term_in(store, only, set_between(store, bounds.a, bounds.b));
    int64_t period = period_of(store, bounds.operands[0], only);
    if (period)
        return term_in(store, only, set_of_remainders(store, period, bounds.a, bounds.b));
    const int64_t *values = values_of(store, bounds.operands[0]);
    return values ? term_in(store, only, set_within(store, values, bounds.a, bounds.b))
                  : tabulate_plainly(store, t);
}

term term_filled(terms *store, term t, term slots, uint32_t symbol) {
    filled_block *kept = &store->filled[t % COUNT_OF(store->filled)];
    uint32_t word = symbol / SYMBOL_BLOCK;
    if (kept->subject != t || kept->slots != slots || kept->word != word + 1) {
        size_t count = MIN(store->symbols.count - (size_t)word * SYMBOL_BLOCK, SYMBOL_BLOCK);
        kept->subject = t;
        kept->slots = slots;
        kept->word = word + 1;
        kept->known =
            term_facts_of(store, t).size <= LARGEST_FILLED &&
            read_block(&(symbol_block){store, word, count, term_open(store, slots).operands}, t, kept->at);
    }
    return kept->known ? term_integer(store, kept->at[symbol % SYMBOL_BLOCK]) : NO_TERM;
}
