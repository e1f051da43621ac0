/* A problem in a form that motions can act on, whatever its wording: clauses, and a few totals.
 *
 * The variables are the cells, or with `choose` the edges. A clause is some of them with a symbol for each.
 * It is forbidden, or a placement of a tile, or it adds an amount to a total. Whatever is not local, as a
 * goal or `require count(Q) == n` is not, must be a function of the totals. So a motion that maps the clauses
 * onto themselves is a proved symmetry. */
#pragma once

#include "symmetry/group/motions.h"

typedef struct {
    uint32_t index, symbol; /* of the variable; cells are numbered row by row */
} literal;

typedef LIST(literal) literal_list;

/* The role of any other clause is the number of its total. */
#define ROLE_FORBIDDEN UINT32_MAX
#define ROLE_TILE (UINT32_MAX - 1)

typedef struct {
    uint32_t role;
    size_t count;
    const literal *literals; /* by rising cell */
    int64_t amount;
} clause;

/* Starts as {0}. */
typedef struct {
    intern_table keys; /* the role, and then the literals */
    LIST(int64_t) amounts;
    word_list key;
} clause_table;

/* Sorts the literals, and drops repeats. False if they give one cell two symbols. */
bool literals_settle(literal_list *literals);

/* The literals are settled. The amounts of equal clauses of a total add up. */
bool clauses_add(ways_context *ctx, clause_table *table, uint32_t role, const literal_list *literals,
                 int64_t amount);
clause clauses_at(const clause_table *table, size_t id);
void clause_table_free(ways_context *ctx, clause_table *table);

/* It is the value of a read, or else how often one symbol occurs. */
typedef struct {
    const lowered *read;
    const int64_t *loops;
    int64_t *shares;     /* what a cell or a tile adds, for each symbol; NULL if clauses add to it instead */
    int64_t constant;    /* what it is when they add nothing */
    int64_t least, most; /* bounds on what they add */
    int64_t unit;  /* all the totals are packed into one number, in which this one has that place value */
    bool as_truth; /* the read is only whether it is not 0 */
    bool varies;   /* it is `distinct(x)` */
    bool connects; /* it is `components` or `joined`, which the form's graph decides */
    bool *members; /* of `components` over symbols: whether each makes up regions */
    uint32_t points[2]; /* of `joined` */
} local_total;

/* With `choose`, it is a bit of the symbol of its first cell. */
typedef struct {
    uint32_t ends[2], bit;
} local_edge;

enum { LARGEST_AMOUNT = INT32_MAX }; /* that one place may add to a total */

typedef struct {
    ways_context *ctx;
    const problem *question;
    bool unfit;   /* the problem has no such form, or too large a one */
    size_t cells; /* 0 if there is no clause, total or blocked cell, so that the board may have any size */
    bool *blocked;
    clause_table clauses;
    LIST(local_total) totals;
    LIST(const rule *) whole_rules; /* those that are not local */
    /* The totals begin with how often each symbol but the first occurs, from which all folds of `x` follow.
     */
    bool by_symbols;
    uint32_t *symbols; /* scratch, for each cell */
    /* The graph: what `choose` chooses from, or the neighbours that these leaps give. */
    LIST(local_edge) edges;
    uint32_t *edge_at; /* with `choose`, for each cell and bit: the edge, or NO_ID. Else NULL */
    bool has_neighbours;
    attack_list leaps;
    uint32_t path_ends[2];
    clause_table
        fixtures; /* pairs of cells: neighbours, the ends of the path and the points of each `joined` */
    size_t effort;
    arena pool;
} local_form;

/* The problem has at least one cell and one symbol. Free the form also after a failure. */
bool local_form_find(ways_context *ctx, const problem *question, local_form *form);
void local_form_free(local_form *form);

/* Whether the motion, and then the renaming_generate of that number unless it is SIZE_MAX, maps the clauses
 * onto themselves. Also false on a failure. */
bool local_form_keeps(local_form *form, const motion_group *group, motion moved, size_t renamed);

/* Where a variable goes, or NO_ID if it is an edge that the board does not have there. */
uint32_t local_form_move(const local_form *form, const motion_group *group, motion moved, uint32_t index);

/* Counts one filling or clause. False after a failure, and also if there are too many, which makes it unfit.
 */
bool local_form_spend(local_form *form);

static inline uint32_t local_form_index(const local_form *form, cell at) {
    return (uint32_t)problem_cell_index(form->question, at);
}

/* Whether the degrees alone do not tell it. */
static inline bool choice_has_shape(choice_kind kind) {
    return kind == CHOOSE_FOREST || kind == CHOOSE_TREE || kind == CHOOSE_PATH || kind == CHOOSE_CYCLE;
}

/* Marks the form as unfit, and returns false. */
static inline bool local_form_decline(local_form *form) {
    form->unfit = true;
    return false;
}
