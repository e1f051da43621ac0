/* A model with a value for every parameter: one question to answer. Rows and columns count from 1. */
#pragma once

#include "base/table/intern.h"
#include "lang/binding.h"

enum {
    MOST_SYMBOLS = 1 << 20,
    MOST_REPEATS = 1 << 22,    /* values that the `for` variables take, all together */
    MOST_TILE_CELLS = 1 << 22, /* in all the ways round of all the tiles */
};

typedef struct {
    int64_t row, column;
} cell;

typedef LIST(cell) cell_list;

/* Where an expression is evaluated. */
typedef struct {
    const int64_t *loops;
    int64_t row, column;
    int64_t step[2]; /* of a route's move: di and dj from this cell, or u and e to this vertex */
} scope;

/* One repeat of a rule's `for`s. It is checked once for each value of the indices that it mentions. */
typedef struct {
    const rule_form *form;
    const int64_t *loops;
} rule;

typedef LIST(rule) rule_list;

typedef struct {
    const move_form *form;
    const int64_t *loops;
} move;

typedef struct {
    int64_t down, right;
    bool slides;
} attack;

typedef LIST(attack) attack_list;

typedef struct {
    attack_list attacks;
    span where;
} piece;

/* One way round of a tile. No two have the same symbol and cells. */
typedef struct {
    uint32_t symbol;
    size_t count;
    const cell *cells; /* in reading order, from (0, 0) at the top left of its bounding box */
    int64_t height, width;
    span where;
} tile;

/* Consecutive values that stand together in the symbol list. */
typedef struct {
    value first;
    uint32_t count, place;
    const expr *item;
} value_run;

typedef struct {
    const model *model;
    binding *bindings; /* one for each parameter; a `let` has its number too */
    int64_t rows, columns;
    uint64_t modulus;  /* the model's, or EXACT */
    int64_t digits;    /* the model's, or -1 */
    int64_t otherwise; /* the value of model->otherwise.number */
    /* In dictionary order. Pieces: `empty`, then the pieces. Tiles: one that stands for a blocked cell or the
     * rest of a tile, then the names, all unnamed tiles sharing one; only one cell of a tile holds its name.
     * The first is the integer 0, and unnamed tiles are the integer 1. */
    LIST(value) symbols;
    uint32_t symbols_listed; /* of the last range; after `problem_renew` it may pass the count */
    LIST(value_run) runs;    /* the same, sorted by value */
    LIST(piece) pieces;      /* piece k is symbol k + 1 */
    LIST(tile) tiles;        /* those that cannot fit on the board may be left out */
    rule_list rules, weights, observed;
    LIST(move) moves;
    int64_t steps[2]; /* the values of model->steps */
    /* Of a graph: for each of the model's edge forms, the number of its last edge. */
    LIST(int64_t) last_edges;
    /* If the model reads them: the neighbours of vertex v are from neighbour_ends[v - 1] up to [v], rising.
     * With `choose` they are its edges, and a loop is there twice. */
    size_t *neighbour_ends;
    uint32_t *neighbours;
    int64_t vertices;        /* of a graph; with `choose` its rows are the edges */
    attack_list leaps;       /* of `choose` on a board: each once, and its opposite too */
    attack_list links;       /* bit k of a cell's symbol is the edge that links.at[k] makes from it */
    cell path_ends[2];       /* the values of model->choice.ends, not wrapped */
    cell_list blocked_cells; /* those of `blocked at`, sorted */
    LIST(const place *) blocked_tests; /* the other `blocked` lines */
    struct memo *memos;                /* the evaluator's, or NULL */
    arena pool;
} problem;

/* Copies `given`, retaining its arrays; the model must outlive the problem. Costs nothing that grows with the
 * sizes, so a length of 10^18 is fine. */
problem *problem_new(ways_context *ctx, const model *parsed, const binding *given);

/* The same question with one integer parameter set, and the `let`s following it. */
problem *problem_with(ways_context *ctx, const problem *base, size_t parameter_index, int64_t number);
void problem_free(ways_context *ctx, problem *question);

/* The same rules on fewer rows or columns. It borrows from `base`, and is not freed. */
static inline problem problem_cropped(const problem *base, int64_t rows, int64_t columns) {
    problem cropped = *base;
    cropped.rows = rows;
    cropped.columns = columns;
    return cropped;
}

/* The cells of the board in reading order, from 0. */
static inline size_t problem_cell_index(const problem *question, cell at) {
    return (size_t)((at.row - 1) * question->columns + at.column - 1);
}

static inline cell problem_cell_at(const problem *question, size_t index) {
    size_t columns = (size_t)question->columns;
    return (cell){(int64_t)(index / columns) + 1, (int64_t)(index % columns) + 1};
}

/* Of a graph. Row e holds integers, the first two being the ends of edge e, from 1 to question->vertices. */
static inline const array *problem_edges(const problem *question) {
    return question->bindings[question->model->edge_table].array;
}

static inline const int64_t *problem_edge_ends(const problem *question, int64_t edge) {
    const array *edges = problem_edges(question);
    return edges->integers + array_row_start(edges, edge);
}

/* Appends a vertex's name as it is. */
void problem_name_vertex(const problem *question, int64_t vertex, text *out);

/* Appends a vertex's name, as outcomes show it: in double quotes if it holds a space, a comma, a bracket or a
 * quote, which is then doubled. */
void problem_write_vertex(const problem *question, int64_t vertex, text *out);

/* The vertex with this name, which is without its quotes; or 0. */
int64_t problem_find_vertex(const problem *question, const char *name, size_t size);

/* Records the error for a read of a graph's table where the file has no integer, and returns false. `column`
 * is 0 if it is not known. */
bool problem_fail_gap(ways_context *ctx, const problem *question, size_t table, int64_t column, span where);

/* Warns of what is valid but probably not meant. */
void problem_warn(ways_context *ctx, const problem *question);

/* What a run of several questions has been warned of. Starts as {0}. */
typedef struct {
    bool begun, of_indices, of_moves;
    int64_t case_number;
} warning_log;

/* The same for each question of a run: the model is reviewed once, and the input once in each case, until it
 * has had that kind of warning. Cases count from 1, and 0 is for an input without them. */
void problem_warn_once(ways_context *ctx, const problem *question, int64_t case_number, warning_log *log);

/* The symbol's place in the list, or NO_ID. O(1) or O(log symbols). */
uint32_t problem_find_symbol(const problem *question, value wanted);

/* Evaluates an expression that mentions no cell. On a fault, sets *culprit and leaves the context alone. */
fault problem_evaluate(ways_context *ctx, const problem *question, const expr *node, scope at, value *result,
                       const expr **culprit);

/* The same for an integer, but a fault is an error. */
bool problem_integer(ways_context *ctx, const problem *question, const expr *node, scope at, int64_t *number);

/* The same, but a fault or a named symbol only gives false, and the number 0. */
static inline bool problem_try_integer(ways_context *ctx, const problem *question, const expr *node, scope at,
                                       int64_t *number) {
    value found = {0};
    const expr *culprit;
    bool sound = problem_evaluate(ctx, question, node, at, &found, &culprit) == FAULT_NONE && !found.named;
    *number = sound ? found.number : 0;
    return sound;
}

/* A value that stands for a subexpression that reads cells. */
typedef struct {
    const expr *node;
    value stands_for;
    const int64_t *loops; /* it stands only where the `for` variables that it uses are these; or NULL */
    fault failure;        /* it stands for this fault instead, at `culprit` */
    const expr *culprit;
} substitution;

/* As problem_evaluate, for an expression in which all that reads cells is replaced. */
fault problem_evaluate_with(ways_context *ctx, const problem *question, const expr *node, scope at,
                            const substitution *substitutions, size_t count, value *result,
                            const expr **culprit);

/* The same in fractions, for a node that may be exact. What is replaced is whole. */
fault problem_evaluate_exact(ways_context *ctx, const problem *question, const expr *node, scope at,
                             const substitution *substitutions, size_t count, mpq_t result,
                             const expr **culprit);

typedef LIST(value) value_list;

/* The same for an input slice: sets `values` to what it holds, row by row. */
fault problem_input_slice(ways_context *ctx, const problem *question, const expr *slice, scope at,
                          const substitution *substitutions, size_t count, value_list *values,
                          const expr **culprit);

/* `loops` has MOST_SLOTS entries, and lasts only for the call. False ends the visits, and is no fault. */
typedef bool loop_visitor(void *job, const int64_t *loops);

/* Visits each repeat of the `for`s that passes their filter, the last varying fastest. Of at.loops, it hands
 * on the variables that are used inside. Unless `allowance` is NULL, the length of each range is taken from
 * it beforehand, and FAULT_TOO_MANY_REPEATS tells that it ran out. A fault ends the visits, and sets
 * *culprit. */
fault problem_repeat(ways_context *ctx, const problem *question, const statement *repeated, scope at,
                     size_t *allowance, loop_visitor *visit, void *job, const expr **culprit);

/* Records the error for a fault in this expression, and returns false. */
bool problem_fail(ways_context *ctx, const problem *question, fault kind, const expr *culprit);

/* Whether the cell is in the place; a fault is an error. */
bool problem_in_place(ways_context *ctx, const problem *question, const place *where, scope at, bool *inside);
bool problem_blocked(ways_context *ctx, const problem *question, cell at, bool *blocked);

/* Brings a cell onto the board along the sides that wrap. False if it is off the board. */
bool problem_wrap(const problem *question, cell *at);

/* Sets `reached` to the unblocked cells that these attacks reach from `from`, each once, in reading order.
 * A leap may wrap onto `from` itself; a slide never reaches it. In a graph they are its neighbours. */
bool problem_attacked(ways_context *ctx, const problem *question, const attack *attacks, size_t count,
                      cell from, cell_list *reached);

/* For qsort: reading order. */
int compare_cells(const void *left, const void *right);

/* Sorts into reading order, and drops repeats. */
void cells_sort(cell_list *cells);
