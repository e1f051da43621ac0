/* Residuals: what is left of a rule once the filled cells have been put into it.
 *
 * A term is interned, and every constructor simplifies towards one spelling, so two histories that leave the
 * same demand usually leave the same number. Simplifying never hides a fault: a term that may fault is
 * folded only when it is sure to. After a failure in the context, constructors return 0. */
#pragma once

#include "base/modular.h"
#include "base/table/memo.h"
#include "lower/lowered.h"

typedef uint32_t term;

/* Small integers are their own terms, and are never stored. */
#define TERM_FALSE 0xA0000000U
#define TERM_TRUE 0xA0000001U
#define NO_TERM UINT32_MAX

/* Checkpoints store these numbers, so a new kind goes at the end. */
typedef enum {
    TERM_INTEGER,    /* a */
    TERM_NAMED,      /* a */
    TERM_FAULT,      /* a is the fault; site */
    TERM_CELL,       /* at offset a, the unfilled cell that has b unfilled ones before it */
    TERM_FIXED_CELL, /* at offset a, on line b */
    TERM_HOLE,       /* a value from a to b that each instance of a template fills in; tag: slot and flags */
    TERM_IN,         /* a cell holds a symbol of the set a */
    TERM_BEAM,       /* so do a cell and all beyond it, along direction b of feed.h */
    TERM_SUM,        /* a + the operands; it cannot overflow */
    TERM_SCALED,     /* a * the operand; only inside a TERM_SUM */
    TERM_WITHIN,     /* the operand is an integer from a to b; INT64_MIN and INT64_MAX are no bound */
    TERM_OPERATION,  /* a is the operation; site */
    TERM_BETWEEN,    /* value in first..last; site */
    TERM_LOOKUP,     /* array parameter a, at row, column; site */
    TERM_MEMBER,     /* the one or two operands are in array parameter a */
    TERM_NOT,
    TERM_AND,      /* from the left, stopping early */
    TERM_OR,       /* likewise */
    TERM_ALL,      /* separate rules: a false one outweighs a fault in another */
    TERM_EXTREME,  /* a is OP_MIN or OP_MAX; site */
    TERM_DISTINCT, /* of the symbols in set a and the operands */
    TERM_LONG_SUM, /* the 128 bits a, b + the operands, checked at the end; site */
    TERM_NUMBER,  /* the digits so far are the 128 bits a, b; base, constant, more digits; the site has the op
                   */
    TERM_REST,    /* in the four above: the unfilled cells of feed a, but for the first b */
    TERM_TOTAL,   /* what those cells will add */
    TERM_TRACKER, /* what the automaton of feed a will still pay from state b */
    TERM_ORDER,   /* -1, 0 or 1: the unfilled cells against the rest of feed a's word */
    TERM_EVERY,   /* the instances of feed a that have not begun all hold; the operand is their template */
    TERM_PLACES,  /* how many of them hold */
    TERM_LIST,    /* not a value: just its operands */
    TERM_IF,      /* condition, then, else */
    TERM_APPLY,   /* the site's function of its arguments */
    TERM_PRODUCT, /* the 128 bits a, b times the operands; the site says if the first is a modulus */
    TERM_XOR,     /* of the 128 bits a, b and the operands; site */
    TERM_VARIETY, /* how many different values the operands have */
    TERM_PAIRS, /* the comparison a of the first pair of operands that differ, or else of the sign b; site */
    TERM_CARRIED,  /* a later value of the definition `tag`: feed a, window b, and what it waits for */
    TERM_FRACTION, /* the sign a; b digits of the numerator, and then those of the denominator */
    TERM_EXACT,    /* the operation a, in fractions; a sum or a product has any number of operands; site */
} term_kind;

/* Whether it is the leaf of the feed `a`. */
static inline bool term_is_feed(term_kind kind) {
    return kind == TERM_REST || kind == TERM_TOTAL || kind == TERM_TRACKER || kind == TERM_ORDER ||
           kind == TERM_EVERY || kind == TERM_PLACES || kind == TERM_CARRIED;
}

typedef struct {
    term_kind kind;
    uint32_t tag;
    int64_t a, b;
    size_t count;
    const term *operands;
} term_node;

enum {
    MAY_FAULT = 1,
    MAY_BE_NAMED = 2,
    IS_CONDITION = 4,
    HAS_FEED = 8,
    HAS_SLOT = 16, /* a hole or a prefix that the enclosing template's instances fill in */
    IS_EXACT = 32, /* it may be a fraction, or past 64 bits, so it has no range */
    HOLE_FLAG_BITS = 2
};

/* Over more cells than this, a total is taken as unbounded and as exact: its magnitude counts only so many.
 */
enum { MANY_CELLS = 1 << 30 };

/* Half of the range: a running total counts its filled cells and still allows for all of them. */
#define SAFE_MAGNITUDE 4e18

typedef struct {
    int64_t least, most; /* of its integer values */
} interval;

typedef struct {
    interval range;
    double magnitude; /* bounds its size when deciding whether arithmetic may overflow */
    uint64_t offsets; /* bit (offset % 64) is set if a cell there can change it */
    term only_cell;   /* TERM_FALSE if it reads nothing, NO_TERM if more than one cell */
    term same_as;
    unsigned flags;
    uint32_t size; /* as a tree, in which a shared part counts each time; it stops at LARGEST_TREE */
} term_facts;

typedef struct {
    int128 times;
    term atom;
} linear_part;

enum { REBUILT_BITS = 10, LARGEST_TREE = 1 << 20 };

typedef struct {
    term subject; /* it reads one cell */
    int64_t *at;
} symbol_values;

enum { SYMBOL_BLOCK = 32 };

/* What term_filled has found for a block of symbols. */
typedef struct {
    term subject, slots;
    uint32_t word; /* the block's number + 1 */
    bool known;
    int64_t at[SYMBOL_BLOCK];
} filled_block;

typedef struct {
    ways_context *ctx;
    const problem *question;
    int128 most_cells; /* of any board that the terms must be right for */
    intern_table nodes, sets, sites;
    LIST(term_facts) facts;
    LIST(term_facts) feed_facts;       /* of each feed's leaf */
    LIST(term_facts) array_facts;      /* of each array's elements, once needed */
    LIST(term_facts) definition_facts; /* the range and the flags of each carried definition */
    term_facts symbol_facts;
    word_list symbols; /* as terms */
    word_list stack, key;
    LIST(linear_part) parts;
    symbol_values tabulated[7];
    filled_block filled[7];
    memo_entry *rebuilt; /* 2^REBUILT_BITS recent results, by a term and its new operands */
    bool consecutive;    /* the symbols are integers, each one more than the last */
    bool condenses;      /* see machine_options */
    memo_table implications;
    size_t effort;
    uint64_t rewrites;
    size_t set_words;
    uint32_t no_symbols, all_symbols;
} terms;

bool terms_init(terms *store, ways_context *ctx, const problem *question, int128 most_cells);
void terms_free(terms *store);

static inline bool term_is_small(term t) {
    return t >> 31;
}

static inline term_node term_open(const terms *store, term t) {
    static const term no_operands[1];
    if (term_is_small(t))
        return (term_node){.kind = TERM_INTEGER, .a = (int32_t)(t - TERM_FALSE), .operands = no_operands};
    const uint32_t *words = intern_words(&store->nodes, t);
    return (term_node){(term_kind)(words[0] & 0xFF),
                       words[0] >> 8,
                       (int64_t)(words[1] | (uint64_t)words[2] << 32),
                       (int64_t)(words[3] | (uint64_t)words[4] << 32),
                       words[-1] - 5,
                       words + 5};
}

static inline term_kind term_kind_of(const terms *store, term t) {
    return term_is_small(t) ? TERM_INTEGER : (term_kind)(intern_words(&store->nodes, t)[0] & 0xFF);
}

static inline term_facts term_facts_of(const terms *store, term t) {
    if (!term_is_small(t))
        return store->facts.at[t];
    int64_t number = (int32_t)(t - TERM_FALSE);
    unsigned flags = number == 0 || number == 1 ? IS_CONDITION : 0;
    return (term_facts){{number, number}, (double)MAX(number, -number), 0, TERM_FALSE, t, flags, 0};
}

static inline bool term_has(const terms *store, term t, unsigned flags) {
    return (term_facts_of(store, t).flags & flags) != 0;
}

static inline int64_t saturate(int128 number) {
    return number > INT64_MAX ? INT64_MAX : number < INT64_MIN ? INT64_MIN : (int64_t)number;
}

/* The separate demands in *whole, as operands. */
static inline term_node term_conjuncts(const terms *store, const term *whole) {
    return term_kind_of(store, *whole) == TERM_ALL ? term_open(store, *whole)
                                                   : (term_node){.count = 1, .operands = whole};
}

bool term_is_value(const terms *store, term t, value *constant);

/* Sites name the expression that a fault is blamed on. 0 is none. */
uint32_t term_site(terms *store, const expr *node);
const expr *term_site_expr(const terms *store, uint32_t site);

/* Sets of symbols, by their places in the list. term_set takes set_words words from the stack. */
uint32_t term_set(terms *store, size_t base);
size_t term_push_set(terms *store, uint32_t set); /* returns the base */
size_t term_set_size(const terms *store, uint32_t set);

static inline bool term_set_has(const terms *store, uint32_t set, uint32_t symbol) {
    return intern_words(&store->sets, set)[symbol / 32] >> symbol % 32 & 1;
}

static inline void term_mark_symbol(terms *store, size_t base, uint32_t symbol) {
    if (context_ok(store->ctx))
        store->stack.at[base + symbol / 32] |= 1U << symbol % 32;
}

typedef enum { SET_BOTH, SET_EITHER, SET_WITHOUT } set_operation;
uint32_t term_set_combine(terms *store, set_operation op, uint32_t left, uint32_t right);

/* Operands are passed on a stack: note term_base(), push them, and the constructor pops them. */
static inline size_t term_base(const terms *store) {
    return store->stack.count;
}

static inline void term_push(terms *store, term t) {
    (void)LIST_PUSH(store->ctx, &store->stack, t);
}

static inline term term_drop(terms *store, size_t base, term result) {
    store->stack.count = base;
    return result;
}

/* Without simplifying, except that a condition on one cell becomes a TERM_IN. */
term term_make(terms *store, term_kind kind, uint32_t tag, int64_t a, int64_t b, size_t base);
term term_make_wide(terms *store, term_kind kind, uint32_t site, int128 so_far, size_t base);
term term_leaf(terms *store, term_kind kind, int64_t a, int64_t b);
term term_over(terms *store, term_kind kind, int64_t a, int64_t b, term operand);

/* The first TERM_FAULT among the pushed operands, or NO_TERM. After a failure, 0. */
term term_first_fault(const terms *store, size_t base);

/* The same, or a fault for a named symbol among them. */
term term_fault_unless_numbers(terms *store, uint32_t site, size_t base);

/* The value or the fault of a node that reads no cell, but through these arguments. */
term term_evaluate(terms *store, const lowered *node, scope at, const substitution *arguments, size_t count);

term term_integer(terms *store, int64_t number);
term term_value(terms *store, value constant);
term term_fault(terms *store, fault kind, uint32_t site);
term term_hole(terms *store, uint32_t slot, interval range, unsigned flags);

/* facts.c */
term_facts term_derive_facts(terms *store, term t);
term_facts term_facts_of_values(const value *values, size_t count);

/* arithmetic.c */
term term_sum(terms *store, int64_t constant, size_t base); /* the caller knows that it cannot overflow */
bool term_sum_fits(const terms *store, size_t base);        /* whether the operands are such integers */
term term_scaled(terms *store, int64_t times, term t);
term term_without_constant(terms *store, term t, int64_t *constant);
term term_operation(terms *store, operation op, term left, term right, uint32_t site);
term term_within(terms *store, term t, int64_t least, int64_t most);
term term_between(terms *store, term t, term first, term last, uint32_t site);

/* logic.c */
term term_in(terms *store, term cell_term, uint32_t set);
term term_truth(terms *store, term t, uint32_t site);
term term_not(terms *store, term t);
term term_join(terms *store, term_kind kind, size_t base); /* TERM_AND, TERM_OR or TERM_ALL */
term term_join_two(terms *store, term_kind kind, term left, term right);

/* implied.c */

/* A sum that lies within *bounds exactly when the condition holds. NO_TERM if it may fault, or has a feed. */
term term_as_bounds(terms *store, term condition, interval *bounds);

/* The same demands, without some that another of them implies. */
term term_without_implied(terms *store, term whole);

/* fold.c */
term term_lookup(terms *store, size_t parameter_index, term row, term column, uint32_t site);
term term_member(terms *store, size_t parameter_index, size_t base);
term term_extreme(terms *store, operation op, uint32_t site, size_t base);
term term_distinct(terms *store, uint32_t seen, size_t base);
term term_long_sum(terms *store, int128 so_far, uint32_t site, size_t base);
term term_number(terms *store, int128 so_far, uint32_t site, size_t base);

/* many.c */
term term_if(terms *store, term condition, term yes, term no);
term term_apply(terms *store, uint32_t site, size_t base);
term term_product(terms *store, int128 so_far, uint32_t site, size_t base);
term term_xor(terms *store, int128 so_far, uint32_t site, size_t base);
term term_variety(terms *store, size_t base);
term term_compare_pairs(terms *store, operation op, int tie, uint32_t site, size_t base);
bool term_pairs_may_fault(const terms *store, term_node pairs);

/* exact.c */
term term_fraction(terms *store, const mpq_t number);
void term_read_fraction(const terms *store, term t, mpq_t number); /* of an integer or a fraction */
term term_exact(terms *store, operation op, uint32_t site, size_t base);
term term_exact_two(terms *store, operation op, term left, term right, uint32_t site);

/* Takes the constant out of a sum (OP_ADD) or a product (OP_MULTIPLY), and gives the rest. */
term term_split(terms *store, operation op, term t, term *constant);

/* Gives the summands of a sum without a constant that `other` has too, and sets *rest to the sum of the
 * others. If there are none of the first kind, it gives the whole. */
term term_shared_summands(terms *store, term sum, term other, term *rest);

/* rewrite.c */

/* The node again, over the pushed operands. */
term term_rebuild(terms *store, term_node node, size_t base);

/* Gives a replacement for t, or NO_TERM to rewrite its operands. A TERM_LIST replaces one operand by many. */
typedef term term_rewriter(void *job, term t);
term term_rewrite(terms *store, term t, term_rewriter *replace, void *job);
term term_replace(terms *store, term t, term part, term stand_in);

/* table.c: for a condition on one cell, the same as a TERM_IN or a constant, unless some symbol faults. */
term term_tabulate(terms *store, term t);

/* The integer that t is with this symbol in a sequence's next cell, and the TERM_LIST `slots` in its holes.
 * It gives NO_TERM where rewriting must tell. */
term term_filled(terms *store, term t, term slots, uint32_t symbol);
