/* What the parts of the evaluator share. One walk of the tree serves the expressions that mention no cell
 * and, given an outcome, the rules. */
#pragma once

#include "base/modular.h"
#include "lang/evaluate/route_path.h"
#include "lang/tree.h"

/* The values from `first` to `last`; a named symbol is both. */
typedef struct {
    value first, last;
} interval;

/* The cells from `first` to `last`, before they are wrapped. */
typedef struct {
    cell first, last;
} rectangle;

/* Terms that have been combined so far. Starts as {0}. */
typedef struct {
    size_t terms;
    bool met_name;
    int128 amount;
    intern_table seen; /* for `distinct` */
} tally;

/* Keeps the sign of what does not fit in 64 bits. The result times 2^63, plus 2^63, fits in 128. */
static inline int128 clamp_past_64_bits(int128 number) {
    const int128 far = (int128)3 << 62;
    return MAX(MIN(number, far), -far);
}

/* A total over the cells of `area`, which a later place of the same rule may go on from. */
typedef struct {
    const expr *node;
    bool started;
    rectangle area;
    tally so_far;
} running_total;

enum { MOST_KEPT_TOTALS = 16 };

/* Scratch for the rules; an expression that mentions no cell needs none. */
typedef struct {
    const uint32_t *symbols; /* as for evaluate_outcome */
    const route_path *route; /* instead */
    word_list borders;       /* of the word that is being searched for */
    LIST(interval) sets;     /* those of the `count`s that are under way */
    attack_list attacks;
    cell_list reached;
    running_total *kept;           /* MOST_KEPT_TOTALS of them, or NULL to keep none */
    struct carried_table *carried; /* made when it is first needed */
    bool shape_only;               /* there are no symbols: it is only asked which cells exist */
    bool thorough; /* every use of a definition is looked up, also in so many terms of functions: */
    size_t terms_left;
} outcome_view;

void outcome_view_free(ways_context *ctx, outcome_view *outcome);

typedef struct {
    ways_context *ctx;
    const problem *question;
    const expr *culprit; /* of the last fault, or the cell that was last found missing */
    outcome_view *outcome;
    const substitution *substitutions;
    size_t substitution_count;
    unsigned work;       /* it polls the context now and then */
    unsigned open_loops; /* the functions with a `for` that are under way */
} evaluator;

static inline evaluator evaluator_with(ways_context *ctx, const problem *question,
                                       const substitution *substitutions, size_t count) {
    return (evaluator){
        .ctx = ctx, .question = question, .substitutions = substitutions, .substitution_count = count};
}

static inline fault evaluator_report(const evaluator *walk, fault kind, const expr **culprit) {
    if (kind != FAULT_NONE)
        *culprit = walk->culprit;
    return kind;
}

/* What it mentions that may differ when the same rule next comes to it. */
static inline unsigned evaluator_varying(const evaluator *walk, const expr *node) {
    return node->uses & (USES_ROW | USES_COLUMN | USES_STEP | (walk->open_loops ? USES_LOOP : 0));
}

static inline fault evaluator_blame(evaluator *walk, fault kind, const expr *culprit) {
    if (kind != FAULT_NONE)
        walk->culprit = culprit;
    return kind;
}

static inline bool interval_holds(interval range, value wanted) {
    return wanted.named == range.first.named && wanted.number >= range.first.number &&
           wanted.number <= range.last.number;
}

/* calculate.c */

const substitution *evaluator_substitute(const evaluator *walk, const expr *node, const scope *at);
fault evaluator_value(evaluator *walk, const expr *node, const scope *at, value *result);
fault evaluator_integer(evaluator *walk, const expr *node, const scope *at, int64_t *number);

/* A value or a range in a set. */
fault evaluator_interval(evaluator *walk, const expr *member, const scope *at, interval *range);

/* reading.c: the nodes that read cells. */

fault evaluator_cell(evaluator *walk, const expr *node, const scope *at, value *result);

/* For `places`, `total`, a function with a `for`, a pattern, or a comparison with words. */
fault evaluator_whole(evaluator *walk, const expr *node, const scope *at, int64_t *number);

static inline bool is_around(const expr *node) {
    return node->kind == EXPR_AROUND || node->kind == EXPR_AROUND_CELL;
}

/* Sets outcome->reached to the cells of such a slice. */
fault evaluator_around(evaluator *walk, const expr *node, const scope *at);

/* For an EXPR_CELL, an EXPR_SLICE or EXPR_WHOLE. */
fault evaluator_rectangle(evaluator *walk, const expr *node, const scope *at, rectangle *area);

static inline bool rectangle_is_empty(rectangle area) {
    return area.last.row < area.first.row || area.last.column < area.first.column;
}

/* Steps *at through a rectangle that is not empty, in reading order; false after its last cell. */
static inline bool rectangle_next(rectangle area, cell *at) {
    if (at->column < area.last.column)
        at->column++;
    else if (at->row < area.last.row)
        *at = (cell){at->row + 1, area.first.column};
    else
        return false;
    return true;
}

static inline uint32_t evaluator_symbol(const evaluator *walk, cell on_board) {
    return walk->outcome->symbols[problem_cell_index(walk->question, on_board)];
}

/* Counts a unit of work, and now and then polls the context. */
bool evaluator_tick(evaluator *walk);

/* totals.c */

fault evaluator_total(evaluator *walk, const expr *node, const scope *at, int64_t *number);

/* Makes room to keep totals, if the outcome is long. */
bool evaluator_keep_totals(evaluator *walk);

/* Where this node's total is kept, or NULL if it is not. */
running_total *evaluator_recall(evaluator *walk, const expr *node);

/* Call it after each rule, as the next has other `for` variables. */
void evaluator_forget(evaluator *walk);

/* evaluate.c */

/* Where an expression with these `uses` is checked: an index that it does not mention stays at 1. */
rectangle evaluator_places(const problem *question, unsigned uses);

/* Moves `at` on to the next of those places, or of a route's, after so many of them. False after the last. */
bool evaluator_next_place(const evaluator *walk, unsigned uses, size_t passed, scope *at);

/* Whether every cell that it names exists. If so, a fault in one of their indices is returned. */
fault evaluator_applies(evaluator *walk, const expr *node, const scope *at, bool *applies);

/* terms.c */

/* Sets *done if no more terms are wanted. */
typedef fault term_visitor(evaluator *walk, void *job, const expr *term, const scope *at, bool *done);

/* Visits the terms that are not skipped, of `places`, `total` or a function with a `for`. */
fault evaluator_terms(evaluator *walk, const expr *node, const scope *at, term_visitor *visit, void *job);
fault evaluator_combine(evaluator *walk, const expr *node, const scope *at, int64_t *number);

/* Of a product that has one; else 0. */
fault evaluator_modulus(evaluator *walk, const expr *node, const scope *at, int64_t *modulus);
bool tally_add(ways_context *ctx, tally *so_far, over_kind over, int64_t modulus, value term);
fault tally_result(const tally *so_far, over_kind over, int64_t modulus, int64_t *number);

/* slices.c */

/* A part of an input array that lies inside it. */
typedef struct {
    const array *items;
    rectangle area;
    bool whole_rows; /* whatever the area's columns are */
} input_window;

typedef struct {
    size_t start, end;
} stretch;

/* Where the window's part of this row lies among the array's values. */
static inline stretch window_row(const input_window *window, int64_t row) {
    size_t start = array_row_start(window->items, row);
    if (window->whole_rows)
        return (stretch){start, start + (size_t)array_row_length(window->items, row)};
    return (stretch){start + (size_t)window->area.first.column - 1, start + (size_t)window->area.last.column};
}

/* For an input slice, or for one element. */
fault evaluator_window(evaluator *walk, const expr *node, const scope *at, input_window *window);

/* Adds up a long window of integers without reading it, or returns false. */
bool evaluator_sum_quickly(evaluator *walk, const expr *slice, const input_window *window, int128 *sum);

/* Sets `values` to those of a slice of cells or of input. */
fault evaluator_slice(evaluator *walk, const expr *slice, const scope *at, value_list *values);
fault evaluator_compare(evaluator *walk, const expr *node, const scope *at, int64_t *truth);

/* For an EXPR_INPUT_FOLD or an EXPR_LETTER. */
fault evaluator_input(evaluator *walk, const expr *node, const scope *at, value *result);

/* exact.c */

fault evaluator_fraction(evaluator *walk, const expr *node, const scope *at, mpq_t result);

/* memo.c */

bool memos_begin(ways_context *ctx, problem *question);
void memos_end(ways_context *ctx, problem *question);

typedef fault value_finder(evaluator *walk, const expr *node, const scope *at, value *result);
typedef fault fraction_finder(evaluator *walk, const expr *node, const scope *at, mpq_t result);

/* These call `find` unless the node's value is kept. */
fault memo_value(evaluator *walk, const expr *node, const scope *at, value_finder *find, value *result);
fault memo_fraction(evaluator *walk, const expr *node, const scope *at, fraction_finder *find, mpq_t result);

/* The sums of the array's first 0, 1, 2, ... values, or NULL if they are not to be had. */
const int128 *memo_sums(evaluator *walk, size_t parameter_index);

/* How often each of the first MEMO_CHARACTERS code points occurs in a whole array of characters, or NULL. */
enum { MEMO_CHARACTERS = 128 };
const int64_t *memo_counts(evaluator *walk, size_t parameter_index);

/* carried.c */

/* A definition at one place. A fault is kept, as it counts only where the value is needed. */
typedef struct {
    bool exists;
    fault failure;
    const expr *culprit;
    value held;
} carried_value;

/* If it is false, pass FAULT_STOPPED on. `use` is for messages, and may be NULL. */
bool evaluator_carried(evaluator *walk, size_t definition, int64_t place_index, const expr *use,
                       carried_value *found);

/* period.c */

/* From `settling` places after a landmark, up to `reach` before the next, existence repeats every `length`.
 */
typedef struct {
    int64_t length; /* 0 if none is known */
    int64_t settling, reach, end;
    LIST(int64_t) landmarks;
} carried_period;

bool carried_find_period(evaluator *walk, carried_period *found);

/* A place that is no later, and where the same definitions exist. */
int64_t carried_like_place(const carried_period *period, int64_t place_index);

/* connect.c */

fault evaluator_connect(evaluator *walk, const expr *node, const scope *at, int64_t *number);

/* words.c */

fault evaluator_contains(evaluator *walk, const array *words, bool *found);

/* The sign of the outcome less the word, in dictionary order. */
int evaluator_compare_word(const evaluator *walk, const array *word);
