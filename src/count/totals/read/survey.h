/* What the rules ask of interchangeable cells: conditions on totals, and which symbols a cell may hold.
 * Symbols are numbered here by their rank in the order of their values. */
#pragma once

#include "compile/duties.h"
#include "count/totals/read/compile.h"

enum { MOST_PINNED_SYMBOLS = 64, ORDER_FALLS = 1, ORDER_STAYS = 2, ORDER_RISES = 4, ORDER_ANY = 7 };

/* Symbol first + k adds gain + k * slope. */
typedef struct {
    uint32_t first, count;
    int64_t gain, slope;
} gain_run;

/* Total k is the variable FIRST_TOTAL_VARIABLE + k. A symbol outside its runs adds nothing. */
typedef struct {
    size_t first_run, runs;
    int64_t start;
    bool distinct; /* it is `distinct(x)` instead */
} total_read;

/* Symbols over which the weight is the same, and every gain is linear. Banned symbols are in none. */
typedef struct {
    uint32_t first, count;
    uint64_t weight;
} symbol_segment;

/* Starts as {0}. */
typedef struct {
    condition_set *set;
    int64_t cells;
    LIST(total_read) totals;
    LIST(gain_run) runs, bans;
    condition_list ends;    /* on the totals of all the cells */
    condition_list walls;   /* on i and the totals up to there, for each i but the last */
    unsigned order;         /* what a symbol may do from one cell to the next */
    LIST(uint64_t) closed;  /* for each of the first cells, a bit for each symbol that it cannot hold */
    LIST(uint64_t) weights; /* of each symbol, over `denominator`; or none */
    uint64_t denominator;
    LIST(uint32_t) cuts;
    LIST(symbol_segment) segments;
    range_list scratch;
    size_t work;
} rule_survey;

/* Whether each cell holds any symbol, but for the rules. */
bool has_alike_cells(const model *parsed);

/* Whether the forms of the model's rules leave any hope. It takes no time. */
bool survey_suits(const model *parsed);

/* False if some rule or weight is of another kind or may fault, and on a failure. */
bool survey_rules(rule_survey *self, condition_set *set, const duty_choice *duties);
void survey_free(ways_context *ctx, rule_survey *self);

/* What the symbol adds to a total, and how much more the next one of its segment adds. */
moving survey_gain(const rule_survey *self, size_t total, uint32_t symbol);

/* Counts work against a bound, so that a plan ends soon. False when it is used up. */
static inline bool survey_spend(rule_survey *self, size_t work) {
    return (self->work += work) < (size_t)1 << 25;
}

/* The rest is for the files of this folder. */

/* The rule under way. */
typedef struct {
    rule_survey *survey;
    bool prefixes, wholes; /* what kinds of totals it may read */
    int64_t pinned;        /* the cell that it reads: 0 before the first, and -1 for x[i] */
} rule_reading;

/* Whether the expression is i + offset at every cell. */
bool survey_offset(const rule_survey *self, const lowered *index, const int64_t *loops, int64_t *offset);

/* As condition_scope.read, for one cell and for totals. The job is a rule_reading. */
uint32_t survey_read_cell(const condition_scope *names, const lowered *node);
uint32_t survey_read_total(const condition_scope *names, const lowered *node);

/* Appends to `runs` the value of the node for each symbol in VARIABLE_CELL. */
bool survey_tabulate(rule_survey *self, uint32_t root, bool carried);

/* Rules that name one cell, or a slice of them and a word. */
bool survey_pin(rule_survey *self, duty checked);
bool survey_weights(rule_survey *self);
bool survey_segments(rule_survey *self);
