/* Which symbols may follow which, listed from the rule without testing each pair. With one symbol fixed, the
 * others that it allows are sums and differences of arithmetic progressions: ranges, multiples, or by
 * inclusion and exclusion those that share no factor with it. Each is a difference of two prefix sums. */
#pragma once

#include "count/lanes/terms.h"

/* The symbols first, first + stride, and so on. It has count + 1 slots for prefix sums. */
typedef struct {
    uint32_t first, stride, count, slot;
    bool parted; /* some link takes only a part of it */
} track;

/* The symbol goes with those between two slots of a track; if `low` is the higher, they are taken away. */
typedef struct {
    uint32_t symbol, low, high;
} track_link;

/* So many links, each of which is the one before with 1 added to all three numbers. */
typedef struct {
    track_link first;
    uint32_t count;
} link_band;

typedef struct {
    LIST(track) tracks; /* in the order of their slots */
    LIST(track_link) links;
    LIST(link_band) bands;
    size_t slots, banded; /* the links that the bands stand for */
} relation_half;

enum { EARLIER, LATER, PAIR_SIDES };

/* Each pair is in one of the halves, by which of its symbols is fixed. Starts as {0}. */
typedef struct {
    relation_half halves[PAIR_SIDES];
    size_t terms; /* for the caller: the most in one sum */
} relation;

/* A condition on two neighbouring cells, whose place is bound. The symbols are consecutive integers. */
typedef struct {
    ways_context *ctx;
    column_set *set;
    column_id holds;
    int64_t first_symbol;
    uint32_t symbols;
} pair_rule;

/* What a few of the symbols tell. */
typedef struct {
    enum { FIX_LATER, FIX_EARLIER, FIX_SMALLER, FIXINGS } fixing; /* the one that gives the fewest pieces */
    bool tests_each;                                              /* even that is about one for each pair */
    bool merges;                                                  /* many symbols allow the same others */
} relation_survey;

relation_survey relation_sample(const pair_rule *stated);

/* False if the rule may fault or the links are too many, or on a failure. Free it either way. */
bool relation_build(relation *made, const pair_rule *stated, relation_survey survey);
void relation_free(ways_context *ctx, relation *made);

/* Its slots and links together. */
static inline size_t relation_size(const relation_half *half) {
    return half->slots + half->links.count + half->banded;
}

/* Adds to each symbol of one side the counts of the symbols that it goes with, modulo 2^64. The scratch space
 * has room for the slots of either half. */
void relation_apply(const relation *made, int side, uint64_t *to, const uint64_t *from, uint64_t *scratch);
