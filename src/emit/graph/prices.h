/* What a model of routes or of a graph asks at each site. Whatever is a sum or a product over the sites
 * becomes a price of each: a condition, a weight and a gain. Any other function of totals is worked out at
 * the end, from tallies that are a part of the state. */
#pragma once

#include "emit/amount.h"

typedef enum {
    AT_NODE,      /* a cell or a vertex */
    AT_LINK,      /* a move or an edge */
    AT_END,       /* the whole outcome */
    AT_NEIGHBOUR, /* a term of `around` */
    AT_PIN,       /* a rule on the one vertex that it names, as x[p] is */
} site_kind;

typedef struct {
    const lowered *node;
    site_kind site;
    statement repeated; /* its `for`s, without the one over the edges */
    size_t edge_slot;   /* the variable of that one, or SIZE_MAX */
    bool counts;        /* its truth is taken for its value */
    bool shares;        /* it is a fold, and stands for the share of one symbol */
    bool forbidden;
    snippet factor; /* a coefficient; of a weight, the base of which it is the exponent, or no text */
} site_part;

typedef LIST(site_part) site_parts;

/* A sum of terms. `read` compares it with the sum of `rest`, takes a remainder of both, or is just that sum.
 */
typedef struct {
    const lowered *read;
    site_parts terms, rest;
    operation op;
    bool local; /* it runs over the neighbours of one vertex */
    const char *name;
    snippet modulus, cap; /* either may have no text; all values from the cap up are alike */
} site_tally;

typedef struct {
    program *code;
    site_parts rules, weights, gains;
    LIST(site_tally) tallies;
    /* On a graph with symbols, the family keeps these up to date. */
    snippet own, neighbour, ends[2], pinned;
    const site_part *asked; /* the part that is being translated */
} price_list;

/* Sorts the model's rules, weights and goal. It writes the values that they need, so the input must have been
 * read. `here` stands for any node, and its `supply` and `family` are set. Close it even after a failure. */
void prices_open(price_list *prices, translation *here);
void prices_close(price_list *prices);

bool prices_exist(const price_list *prices, site_kind site);

/* Whether every link has the same price, and no rule. */
bool prices_are_alike(const price_list *prices);

/* These three read the variables that the tallies name, at the end and, for local ones, at a node. */
snippet price_allows(const translation *here, site_kind site);
snippet price_gain(const translation *here, site_kind site);
const char *price_apply(const translation *here, site_kind site, const char *amount);

/* Whether one rule holds, for the values that `here` gives its `for`s. */
snippet price_holds(const translation *here, const site_part *part);

/* The tally's value `so_far`, after the site's terms or after `more`. */
const char *price_grow(const translation *here, site_kind site, const site_tally *tally, const char *so_far);
const char *price_add(program *code, const site_tally *tally, const char *so_far, snippet more);

/* Writes how the site's terms are added to each tally's variable. */
void prices_write_growth(const translation *here, site_kind site);

/* The pattern for each tally in turn, with its name for $1 and its place, from `first`, for $2. */
const char *price_each_tally(const price_list *prices, const char *pattern, int64_t first);

/* Writes how the outcomes in `amount` are added to `answer`. */
void price_finish(const translation *here, const char *amount);

/* A sentence on what the tallies hold, for the comment at the top. */
void prices_tell(const price_list *prices);

/* For sorting.c. */
snippet price_supply(const translation *here, const lowered *node);
snippet price_sum(const translation *here, const site_parts *parts);
