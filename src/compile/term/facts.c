/* What is known of a term whatever the unfilled cells hold: its range, and whether it may fault. */
#include "compile/term/term.h"

#include <assert.h>
#include <math.h>

static const interval ANY_INTEGER = {INT64_MIN, INT64_MAX}, ZERO_OR_ONE = {0, 1};

/* A magnitude is made of sums, products and powers of whole numbers. It is exact below 2^53, and above that
 * each operation rounds by a part in 2^52. This is a part in 400 below 2^63, more than any term can lose. */
static const double SURELY_FITS = 9.2e18;

/* An end of a range that is at the limit of 64 bits is no bound: a total over very many cells may pass it.
 * It must stay at the limit when something is taken from it. */
static int128 lowest(interval range) {
    return range.least <= -INT64_MAX ? -((int128)1 << 96) : range.least;
}

static int128 highest(interval range) {
    return range.most == INT64_MAX ? (int128)1 << 96 : range.most;
}

static double magnitude_of(interval range) {
    return fmax(fabs((double)range.least), fabs((double)range.most));
}

static void include_value(term_facts *facts, value item) {
    if (item.named) {
        facts->flags |= MAY_BE_NAMED;
        return;
    }
    facts->range.least = MIN(facts->range.least, item.number);
    facts->range.most = MAX(facts->range.most, item.number);
}

static term_facts close_values(term_facts facts) {
    if (facts.range.least > facts.range.most)
        facts.range = (interval){0, 0};
    facts.magnitude = magnitude_of(facts.range);
    facts.only_cell = NO_TERM;
    return facts;
}

term_facts term_facts_of_values(const value *values, size_t count) {
    term_facts facts = {.range = {INT64_MAX, INT64_MIN}};
    for (size_t k = 0; k < count; k++)
        include_value(&facts, values[k]);
    return close_values(facts);
}

static term_facts element_facts(terms *store, size_t parameter_index) {
    if (!LIST_RESERVE(store->ctx, &store->array_facts, parameter_index + 1))
        return store->symbol_facts;
    term_facts *known = &store->array_facts.at[parameter_index];
    if (known->only_cell != NO_TERM) {
        const array *items = store->question->bindings[parameter_index].array;
        term_facts facts = {.range = {INT64_MAX, INT64_MIN}};
        for (int64_t row = 1; row <= items->rows; row++)
            for (int64_t column = 1; column <= array_row_length(items, row); column++)
                include_value(&facts, array_at(items, row, column));
        *known = close_values(facts);
    }
    return *known;
}

static void set_range(term_facts *facts, interval range) {
    facts->range = range;
    facts->magnitude = magnitude_of(range);
}

static void set_condition(term_facts *facts) {
    set_range(facts, ZERO_OR_ONE);
    facts->flags |= IS_CONDITION;
}

static interval product_range(interval a, interval b) {
    int128 corners[] = {(int128)a.least * b.least, (int128)a.least * b.most, (int128)a.most * b.least,
                        (int128)a.most * b.most};
    return (interval){saturate(MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3]))),
                      saturate(MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3])))};
}

static int64_t largest_size(interval range) {
    return saturate(MAX(-(int128)range.least, (int128)range.most));
}

static interval power_range(interval a, interval b) {
    int64_t size = 1;
    for (int64_t k = 0; k < MIN(b.most, 64); k++)
        size = saturate((int128)size * MAX(largest_size(a), 1));
    bool even = b.least == b.most && b.least % 2 == 0;
    return (interval){a.least >= 0 || even ? 0 : size == INT64_MAX ? INT64_MIN : -size, size};
}

static interval quotient_range(interval a, interval b) {
    if (b.least != b.most || b.least <= 0)
        return (interval){a.least >= 0 && b.least >= 0 ? 0 : saturate(-(int128)largest_size(a) - 1),
                          largest_size(a)};
    return (interval){a.least <= -INT64_MAX ? INT64_MIN : a.least / b.least - (a.least % b.least < 0),
                      a.most == INT64_MAX ? INT64_MAX : a.most / b.least};
}

/* A range that holds whatever the bits of the two can make. */
static interval bits_of_either(interval a, interval b) {
    int64_t all = MAX(MAX(a.most, b.most), MAX(MAX(~a.least, ~b.least), 0));
    all = all ? (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)all)) : 0;
    return (interval){MIN(a.least, b.least) < 0 ? ~all : 0, all};
}

static void derive_operation(term_facts *facts, operation op, term_facts left, term_facts right) {
    interval a = left.range, b = right.range;
    bool divides = op == OP_DIVIDE || op == OP_REMAINDER;
    if ((op != OP_EQUAL && op != OP_UNEQUAL && (left.flags | right.flags) & MAY_BE_NAMED) ||
        (divides && b.least <= 0 && b.most >= 0) || (op == OP_POWER && b.least < 0))
        facts->flags |= MAY_FAULT;
    facts->magnitude = left.magnitude + right.magnitude;
    switch (op) {
    case OP_ADD:
        facts->range = (interval){saturate(lowest(a) + lowest(b)), saturate(highest(a) + highest(b))};
        break;
    case OP_SUBTRACT:
        facts->range = (interval){saturate(lowest(a) - highest(b)), saturate(highest(a) - lowest(b))};
        break;
    case OP_MULTIPLY:
        facts->range = product_range(a, b);
        facts->magnitude = left.magnitude * right.magnitude;
        break;
    case OP_DIVIDE:
        facts->range = quotient_range(a, b);
        facts->magnitude = left.magnitude;
        break;
    case OP_REMAINDER:
        set_range(facts, (interval){b.least < 0 ? b.least + 1 : 0, b.most > 0 ? b.most - 1 : 0});
        return;
    case OP_POWER:
        facts->range = power_range(a, b);
        facts->magnitude = pow(fmax(left.magnitude, 1), right.magnitude);
        break;
    case OP_ABS:
        facts->range = (interval){a.least > 0 ? a.least : 0, largest_size(a)};
        break;

    case OP_XOR:
        set_range(facts, bits_of_either(a, b));
        return;
    case OP_GCD:
        facts->range = (interval){0, MAX(largest_size(a), largest_size(b))};
        break;
    case OP_EQUAL:
    case OP_UNEQUAL:
    case OP_LESS:
    case OP_AT_MOST:
    case OP_GREATER:
    case OP_AT_LEAST:
        set_condition(facts);
        break;
    case OP_MIN:
    case OP_MAX:
        assert(!"these are TERM_EXTREME");
    }
    if (facts->magnitude >= SURELY_FITS) {
        facts->flags |= MAY_FAULT;
        facts->magnitude = magnitude_of(ANY_INTEGER);
    }
}

static void derive_sum(const terms *store, term_facts *facts, term_node node) {
    int128 least = node.a, most = node.a;
    facts->magnitude = fabs((double)node.a);
    for (size_t k = 0; k < node.count; k++) {
        term_facts part = term_facts_of(store, node.operands[k]);
        least += lowest(part.range);
        most += highest(part.range);
        facts->magnitude += part.magnitude;
    }
    facts->range = (interval){saturate(least), saturate(most)};
}

static void derive_extreme(const terms *store, term_facts *facts, term_node node) {
    bool largest = node.a == OP_MAX, surely_some = false;
    int64_t sure = largest ? INT64_MIN : INT64_MAX;
    interval hull = {INT64_MAX, INT64_MIN};
    for (size_t k = 0; k < node.count; k++) {
        term_facts part = term_facts_of(store, node.operands[k]);
        hull = (interval){MIN(hull.least, part.range.least), MAX(hull.most, part.range.most)};
        facts->magnitude = fmax(facts->magnitude, part.magnitude);
        facts->flags |= part.flags & MAY_BE_NAMED ? MAY_FAULT : 0;
        if (term_kind_of(store, node.operands[k]) != TERM_REST) {
            surely_some = true;
            sure = largest ? MAX(sure, part.range.least) : MIN(sure, part.range.most);
        }
    }
    facts->range =
        largest ? (interval){MAX(sure, hull.least), hull.most} : (interval){hull.least, MIN(sure, hull.most)};
    facts->flags |= surely_some ? 0 : MAY_FAULT;
}

static void derive_distinct(const terms *store, term_facts *facts, term_node node) {
    int64_t seen = (int64_t)term_set_size(store, (uint32_t)node.a), symbols = (int64_t)store->symbols.count;
    interval range = {seen, seen};
    for (size_t k = 0; k < node.count; k++) {
        bool many = term_kind_of(store, node.operands[k]) == TERM_REST;
        range.most = MIN(range.most + (many ? symbols : 1), symbols);
        range.least = many ? range.least : MAX(range.least, MIN(1, symbols));
    }
    set_range(facts, range);
}

static bool inside(interval range, int64_t size) {
    return range.least >= 1 && range.most <= size;
}

static void derive_lookup(terms *store, term_facts *facts, term_node node) {
    const array *items = store->question->bindings[node.a].array;
    term_facts row = term_facts_of(store, node.operands[0]), column = term_facts_of(store, node.operands[1]);
    term_facts element = element_facts(store, (size_t)node.a);
    set_range(facts, element.range);
    facts->flags |= element.flags;
    if ((row.flags | column.flags) & MAY_BE_NAMED || !inside(row.range, items->rows) ||
        !inside(column.range, items->columns) || items->word_starts)
        facts->flags |= MAY_FAULT;
}

static void derive_number(const terms *store, term_facts *facts, term_node node) {
    int64_t constant = term_open(store, node.operands[1]).a;
    facts->flags |= store->symbol_facts.flags & MAY_BE_NAMED ? MAY_FAULT : 0;
    if (lowered_of(term_site_expr(store, node.tag))->op != OP_REMAINDER) {
        set_condition(facts);
        return;
    }
    set_range(facts, (interval){constant < 0 ? constant + 1 : 0, constant > 0 ? constant - 1 : 0});
}

static unsigned flags_among(const terms *store, term_node node) {
    unsigned flags = 0;
    for (size_t k = 0; k < node.count; k++)
        flags |= term_facts_of(store, node.operands[k]).flags;
    return flags;
}

static void derive_if(const terms *store, term_facts *facts, term_node node) {
    term_facts yes = term_facts_of(store, node.operands[1]), no = term_facts_of(store, node.operands[2]);
    facts->range = (interval){MIN(yes.range.least, no.range.least), MAX(yes.range.most, no.range.most)};
    facts->magnitude = fmax(yes.magnitude, no.magnitude);
    facts->flags |=
        ((yes.flags | no.flags) & (MAY_BE_NAMED | IS_EXACT)) | (yes.flags & no.flags & IS_CONDITION);
}

static void derive_product(const terms *store, term_facts *facts, term_node node) {
    bool reduces = lowered_of(term_site_expr(store, node.tag))->op == OP_REMAINDER;
    int64_t modulus = reduces ? term_open(store, node.operands[0]).a : 0;
    set_range(facts, !reduces      ? ANY_INTEGER
                     : modulus < 0 ? (interval){modulus + 1, 0}
                                   : (interval){0, modulus - 1});
    facts->flags |= !reduces || flags_among(store, node) & MAY_BE_NAMED ? MAY_FAULT : 0;
}

static void derive_xor(const terms *store, term_facts *facts, term_node node) {
    interval range = {node.b, node.b};
    for (size_t k = 0; k < node.count; k++)
        range = bits_of_either(range, term_facts_of(store, node.operands[k]).range);
    set_range(facts, range);
    facts->flags |= flags_among(store, node) & MAY_BE_NAMED ? MAY_FAULT : 0;
}

static void set_unknown(term_facts *facts, unsigned flags) {
    set_range(facts, ANY_INTEGER);
    facts->flags |= flags;
}

/* A family inherits its template's cells and faults, but keeps the template's slots to itself. */
static void derive_feed(const terms *store, term_facts *facts, term_node node) {
    term_facts leaf = store->feed_facts.at[node.a];
    leaf.offsets |= facts->offsets;
    leaf.flags |= HAS_FEED | (facts->flags & MAY_FAULT);
    leaf.only_cell = NO_TERM;
    leaf.same_as = facts->same_as;
    *facts = leaf;
}

static term_facts inherit(const terms *store, term t, term_node node) {
    term_facts facts = {.only_cell = TERM_FALSE, .same_as = t};
    for (size_t k = 0; k < node.count; k++) {
        term_facts part = term_facts_of(store, node.operands[k]);
        facts.offsets |= part.offsets;
        facts.size = MIN(facts.size + part.size + 1, (uint32_t)LARGEST_TREE);
        facts.flags |= part.flags & (MAY_FAULT | HAS_FEED | HAS_SLOT);
        if (part.only_cell != TERM_FALSE && part.only_cell != facts.only_cell)
            facts.only_cell = facts.only_cell == TERM_FALSE ? part.only_cell : NO_TERM;
    }
    return facts;
}

term_facts term_derive_facts(terms *store, term t) {
    term_node node = term_open(store, t);
    term_facts facts = inherit(store, t, node);
    switch (node.kind) {
    case TERM_INTEGER:
        set_range(&facts, (interval){node.a, node.a});
        break;
    case TERM_NAMED:
        facts.flags = MAY_BE_NAMED;
        break;
    case TERM_FAULT:
        facts.flags = MAY_FAULT;
        break;
    case TERM_CELL:
    case TERM_FIXED_CELL:
        facts = store->symbol_facts;
        facts.offsets = (uint64_t)1 << node.a % 64;
        facts.only_cell = facts.same_as = t;
        break;
    case TERM_HOLE:
        set_range(&facts, (interval){node.a, node.b});
        facts.flags = HAS_SLOT | (node.tag & (MAY_FAULT | MAY_BE_NAMED));
        if (node.a > node.b)
            set_unknown(&facts, IS_EXACT);
        facts.only_cell = NO_TERM;
        break;
    case TERM_SUM:
        derive_sum(store, &facts, node);
        break;
    case TERM_SCALED:
        facts.range = product_range((interval){node.a, node.a}, term_facts_of(store, node.operands[0]).range);
        facts.magnitude = fabs((double)node.a) * term_facts_of(store, node.operands[0]).magnitude;
        break;
    case TERM_OPERATION:
        derive_operation(&facts, (operation)node.a, term_facts_of(store, node.operands[0]),
                         term_facts_of(store, node.operands[1]));
        break;
    case TERM_BETWEEN:
        if (term_has(store, node.operands[1], MAY_BE_NAMED) ||
            term_has(store, node.operands[2], MAY_BE_NAMED))
            facts.flags |= MAY_FAULT;
        set_condition(&facts);
        break;
    case TERM_LOOKUP:
        derive_lookup(store, &facts, node);
        break;
    case TERM_EXTREME:
        derive_extreme(store, &facts, node);
        break;
    case TERM_DISTINCT:
        derive_distinct(store, &facts, node);
        break;
    case TERM_LONG_SUM:
        set_unknown(&facts, MAY_FAULT);
        break;
    case TERM_NUMBER:
        derive_number(store, &facts, node);
        break;
    case TERM_REST:
    case TERM_TOTAL:
    case TERM_TRACKER:
    case TERM_ORDER:
    case TERM_EVERY:
    case TERM_PLACES:
        derive_feed(store, &facts, node);
        break;
    case TERM_IF:
        derive_if(store, &facts, node);
        break;
    case TERM_APPLY:
        set_unknown(&facts, MAY_FAULT | (lowered_of(term_site_expr(store, node.tag))->exact ? IS_EXACT
                                                                                            : MAY_BE_NAMED));
        break;
    case TERM_PRODUCT:
        derive_product(store, &facts, node);
        break;
    case TERM_XOR:
        derive_xor(store, &facts, node);
        break;
    case TERM_VARIETY:
        set_range(&facts, (interval){1, (int64_t)node.count});
        break;
    case TERM_PAIRS:
        set_condition(&facts);
        facts.flags |= term_pairs_may_fault(store, node) ? MAY_FAULT : 0;
        break;
    case TERM_CARRIED:
        set_range(&facts, store->definition_facts.at[node.tag].range);
        facts.flags |= store->definition_facts.at[node.tag].flags | HAS_FEED;
        facts.offsets = 1;
        facts.only_cell = NO_TERM;
        break;
    case TERM_FRACTION:
        set_unknown(&facts, IS_EXACT);
        break;
    case TERM_EXACT:
        set_unknown(&facts, IS_EXACT | (node.a == OP_DIVIDE || node.a == OP_POWER ||
                                                flags_among(store, node) & MAY_BE_NAMED
                                            ? MAY_FAULT
                                            : 0));
        break;
    case TERM_LIST:
        break;
    case TERM_BEAM:
        set_condition(&facts);
        facts.only_cell = NO_TERM;
        break;
    case TERM_IN:
    case TERM_WITHIN:
    case TERM_MEMBER:
    case TERM_NOT:
    case TERM_AND:
    case TERM_OR:
    case TERM_ALL:
        set_condition(&facts);
    }
    return facts;
}
