/* What the files that make a factor graph share. Their functions return false, NULL or NO_ID after a failure,
 * and also after an obstacle. */
#pragma once

#include "count/eliminate/factors/factors.h"

enum { MOST_READS = 32, MOST_ARGUMENTS = 16, MOST_KEY_WORDS = 256 };

typedef enum {
    READ_CELL,
    READ_SUM,        /* sums and cells, added, subtracted and scaled */
    READ_COMPARISON, /* of two such things, whose difference is one total */
    READ_FOLD,       /* any other fold, or a comparison of slices */
} read_kind;

/* A total of the factor graph, as one place reads it. */
typedef struct {
    uint32_t total; /* or NO_ID, if the direct evaluator works the fold out from its cells */
    int64_t offset; /* the value that the total's state 0 stands for */
} total_view;

/* A column of the input whose row is a `for` variable, such as an end of each edge. */
typedef struct {
    const int64_t *first;
    size_t rows, stride, loop;
} index_column;

typedef struct {
    const lowered *node;
    read_kind kind;
    index_column listed; /* a cell's index; or it has no rows */
    bool known;          /* it is the same in every instance, and then: */
    total_view view;
} site_read;

/* An expression that is made into tables. Those of two instances are equal if their arguments are, and their
 * reads fall on the axes in the same way. */
typedef struct {
    const lowered *node;
    uint32_t number;
    bool of_one_cell; /* it stands for what one cell adds to the fold `node` */
    bool unshared;    /* something else makes its instances differ */
    bool only_cells;  /* all its reads are READ_CELL */
    size_t read_count, area_count, argument_count;
    site_read reads[MOST_READS];
    const cell_area *areas[MOST_READS]; /* the others that must exist */
    const lowered *arguments[MOST_ARGUMENTS];
    /* The last instance. If that is plain, any with the same use and as many different cells has its table.
     */
    bool is_plain;
    int64_t last_times;
    size_t instances, tables; /* so far */
    size_t last_length;
    uint32_t last_key[MOST_KEY_WORDS], last_table;
} ground_site;

/* What a table holds. */
typedef enum {
    HOLDS_REQUIRED,
    HOLDS_FORBIDDEN,
    HOLDS_SCORE,
    HOLDS_TERM, /* of a total */
    HOLDS_WEIGHT,
    HOLDS_RECIPROCAL,
    HOLDS_POWER, /* the weight `base` to the value */
    HOLDS_FORK,  /* on one more axis: the weight 1, and then the value */
} table_content;

typedef enum { TAKE_VALUE, TAKE_TRUTH, TAKE_FALSITY, TAKE_SYMBOL } value_taking;

/* The first word of an instance's key. */
static inline uint32_t site_key(const ground_site *site, table_content content, value_taking taking) {
    return site->number << 8 | content << 4 | taking;
}

/* Where the terms of a sum go. */
typedef struct {
    table_content content;
    const lowered *base;
    bool keeps_constants; /* as terms; otherwise they go to `least` */
    double magnitude;
    int64_t least;  /* of the sum of the terms */
    uint64_t range; /* from there to the most */
    size_t terms;
    int64_t low, high; /* of any one term */
} term_sink;

typedef struct {
    term_sink *sink;
    value_taking taking;
    int64_t times;
} term_use;

/* One site at one place. */
typedef struct {
    ground_site *site;
    const scope *at;
    size_t axes;
    uint32_t variables[MOST_AXES];
    value_cycle cycles[MOST_AXES];
    uint32_t own_axis;              /* of the one cell */
    uint32_t read_axes[MOST_READS]; /* NO_ID if it has none */
    total_view views[MOST_READS];
    size_t length;
    uint32_t key[MOST_KEY_WORDS];
} site_instance;

typedef enum { TOTAL_SUM, TOTAL_MAX, TOTAL_MIN, TOTAL_XOR, TOTAL_DISTINCT } total_kind;

/* Its state starts at 0, and each term has a gain for it that is not negative. Equal totals are one. */
typedef struct {
    total_kind kind;
    uint32_t variable;
    size_t terms;
    int64_t origin;           /* unless it is a sum: the value of a term whose gain is 0 */
    uint64_t states;          /* that it can reach */
    uint64_t settles, period; /* enough for all that read it */
    uint64_t dropped_from;
    bool is_local;      /* it belongs to one place */
    bool shares_tables; /* with other variables; or else all that read it are multiplied into: */
    uint32_t ending;    /* a table, or NO_ID */
} factors_total;

typedef struct {
    ways_context *ctx;
    const problem *question;
    factor_graph *net;
    bool forks;
    bool is_forest; /* or nearly: a graph with fewer edges than vertices */
    size_t work, most_work;
    LIST(ground_site *) sites;
    memo_table site_numbers;
    intern_table keys; /* of tables */
    word_list key_tables;
    word_list terms;          /* of the totals under way: each a table, and then its variables */
    intern_table total_terms; /* the same for each finished total, and then its kind */
    LIST(factors_total) totals;
    word_list helper_totals; /* for each variable after the cells; NO_ID if it is no total's */
    uint32_t statistic;      /* its total, or NO_ID */
    uint32_t *symbols;       /* for the direct evaluator */
    cell_list reached;
    arena pool;
} grounder;

/* sites.c */

/* Whether it is a count, a sum or a total; and whether it is made of one and other things by + - and scaling.
 */
bool is_sum(const lowered *node);
bool holds_sum(const lowered *node);
ground_site *site_of(grounder *self, const lowered *node, bool of_one_cell);

/* tabulate.c */

/* The table of an instance whose key is complete. */
uint32_t instance_table(grounder *ground, const site_instance *one, term_use use);

/* The table that has this key, or NO_ID; and the way to give it one. */
uint32_t table_recall(const grounder *self, const uint32_t *key, size_t length);
uint32_t table_remember(grounder *self, const uint32_t *key, size_t length, uint32_t table);

/* totals.c */

static inline factors_total *total_of_variable(const grounder *self, uint32_t variable) {
    uint32_t total =
        variable < self->net->cells ? NO_ID : self->helper_totals.at[variable - self->net->cells];
    return total == NO_ID ? NULL : &self->totals.at[total];
}

uint32_t helper_new(grounder *self, uint32_t size, uint32_t total);

/* Takes the terms from `first` on off the stack. */
bool total_close(grounder *self, total_kind kind, size_t first, const term_sink *sink, total_view *view);

/* Fills in which values along an axis the table treats alike. */
void table_find_cycle(factor_graph *net, uint32_t table, size_t axis, bool cut_short);

/* Tells the totals among the variables what this table needs of them. */
void totals_note_use(grounder *self, uint32_t table, const uint32_t *variables, bool as_factor);

/* Gives every total as few states as will do, and makes it the tally or a chain of factors. */
bool totals_finish(grounder *self);

/* chains.c */

/* `terms` lists, for each total but the tally, its number and then a table and variables for each term. */
bool chains_add(grounder *self, const value_cycle *cycles, const word_list *terms);
