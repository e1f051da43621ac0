/* What each rule is, with the parameters still symbolic. The compiler, the methods, `explain` and `emit` read
 * this, and never the syntax tree.
 *
 * Every node has a value. The cells enter it in only a few ways, which are called reads: one cell, a fold
 * over an area, an inner rule that runs over places or over `for`s, and a tracker or a carried definition. */
#pragma once

#include "lang/problem.h"

typedef struct lowered lowered;

/* An index into arrays with an entry for each side of the board. A sequence runs along the rows' axis. */
typedef enum { AXIS_ROWS, AXIS_COLUMNS, AXES } board_axis;

/* Sets of axes are sums of USES_ROW and USES_COLUMN. */
enum { BOTH_AXES = USES_ROW | USES_COLUMN };

static inline unsigned axis_flag(board_axis along) {
    return along == AXIS_ROWS ? USES_ROW : USES_COLUMN;
}

/* How an area changes as the index of one axis advances. Below, that is i. */
typedef enum {
    SPREAD_FIXED,  /* it stays the same */
    SPREAD_MOVING, /* from i + c to i + d */
    SPREAD_PREFIX, /* from a fixed line up to i + d */
    SPREAD_SUFFIX, /* from i + c up to a fixed line */
    SPREAD_OTHER,
} spread;

/* One attack of `around`. */
typedef struct {
    const lowered *offset[AXES];
    bool slides;
} leap_form;

/* The cells that a read names. No bound and no offset reads a cell. */
typedef struct {
    enum { AREA_WHOLE, AREA_RECTANGLE, AREA_AROUND } shape;
    unsigned uses;
    span where;
    const lowered *first[AXES],
        *last[AXES];             /* of a rectangle, from 1; the same node if it is one line thick */
    const lowered *centre[AXES]; /* of `around`, unless that is (i, j) */
    size_t leap_count;
    const leap_form *leaps;
    spread spreads[AXES];
} cell_area;

/* A value in a set, or a range of integers if it has a `last`. */
typedef struct {
    const lowered *first, *last;
    const expr *syntax;
    span where;
} set_item;

/* What follows `in`, or what `count` counts: an input array, or else listed members. */
typedef struct {
    size_t array;          /* the parameter, or SIZE_MAX */
    size_t width, count;   /* a member is one item, or a pair of them */
    const set_item *items; /* width * count */
    unsigned uses;
    span where;
} value_set;

typedef enum {
    FOLD_COUNT, /* of the cells whose symbol is in `set` */
    FOLD_SUM,
    FOLD_DISTINCT,
    FOLD_EXTREME,    /* `op` is OP_MIN or OP_MAX */
    FOLD_REMAINDER,  /* the cells as digits in the base operands[0], modulo operands[1] */
    FOLD_COMPARISON, /* that number, `op` operands[1] */
    FOLD_PRODUCT,    /* modulo operands[0], if `op` is OP_REMAINDER */
    FOLD_XOR,
    FOLD_DIGITS, /* exact: the cells as digits in the base operands[0] */
    FOLD_LIST,   /* not a value: one side of a LOWERED_COMPARISON */
} fold_kind;

typedef struct {
    const char *state;   /* what a sweep remembers of it, with @ for the fold as it is written */
    bool adds;           /* each cell adds a share of its own, so the fold is one running sum */
    bool ordered;        /* it must meet the cells in reading order */
    bool blind_to_names; /* renaming the symbols leaves its value */
    bool spelled;        /* all its cells must be named one by one */
    int tail;            /* so many of the last lines must be named cell by cell */
} fold_traits;

/* A tracker reads a whole sequence through a state of its own. */
typedef enum {
    TRACK_PATTERN, /* whether some stretch matches */
    TRACK_MATCHES, /* how many cells end a match */
    TRACK_WORDS,   /* whether one of the words of the parameter `index` occurs */
    TRACK_ORDER,   /* the sequence, `op` the word of the parameter `index` */
    TRACK_CONNECT, /* the connect_kind `index`, on a board too; operands and `set` are as in EXPR_CONNECT */
} tracker_kind;

typedef enum {
    LOWERED_CONSTANT,
    LOWERED_PARAMETER, /* index */
    LOWERED_LOOP,      /* index; a `for` variable, the outermost being 0 */
    LOWERED_INDEX,     /* i or j, as `uses` tells */
    LOWERED_LENGTH,    /* of the array parameter `index` */
    LOWERED_ELEMENT,   /* of it; one or two subscripts */
    LOWERED_OPERATION, /* op; two operands, or one for OP_ABS */
    LOWERED_NOT,
    LOWERED_AND,        /* from the left, stopping early */
    LOWERED_OR,         /* likewise */
    LOWERED_MEMBER,     /* the value or the pair of the operands is in `set` */
    LOWERED_CELL,       /* area */
    LOWERED_FOLD,       /* fold, area */
    LOWERED_PLACES,     /* the sum of the rule `inner` over its places; it has an i and a j of its own */
    LOWERED_TRACKER,    /* tracker */
    LOWERED_IF,         /* condition, then, else */
    LOWERED_AT,         /* the second operand; the first is a cell that must exist, and is not read */
    LOWERED_APPLY,      /* a function of the input and the operands, which only the evaluator knows */
    LOWERED_OVER,       /* `over` of the rule `inner`, for each of `repeats`; an operand is a modulus */
    LOWERED_COMPARISON, /* op; two slices, each a FOLD_LIST or else of input */
    LOWERED_CARRIED,    /* the definition `index`, at the place that is the operand */
    LOWERED_STEP,       /* `index` in scope.step; only along a route */
} lowered_kind;

/* The ways in which a rule names cells. */
enum { NAMES_CELL = 1, NAMES_SLICE = 2, NAMES_AROUND = 4, NAMES_WHOLE = 8, NAMES_PLACES = 16 };

/* An expression that is worked out at places of the board, and skipped where it names a missing cell: a rule,
 * a `where`, a weight, a goal, a line of a definition, or the inside of `places`, `total` or a function over
 * `for`s. */
typedef struct {
    const lowered *condition;
    bool valued;      /* its value counts, and not just its truth */
    unsigned indices; /* the axes that it runs over; with USES_STEP, it runs over the moves of a route */
    size_t read_count;
    const lowered *const *reads; /* from the left; those inside a `places` belong to its own rule */
    unsigned names;              /* also inside `places` */
    /* Along these axes its index is only weighed against prefix sums, as in 2 * count(a, x[1..i]) >= i. */
    unsigned weighs_index;
    /* For a sweep along these axes, it only asks whether cells are equal, so it cannot tell symbols apart. */
    unsigned blind_to_names;
    bool blind_to_position; /* it sees only how often each symbol occurs, through counts and sums of `x` */
} lowered_rule;

struct lowered {
    lowered_kind kind;
    unsigned uses;
    span where;
    const expr *syntax; /* to evaluate it directly, and to blame a fault on */

    size_t count;
    const lowered *const *operands;
    operation op;
    size_t index;
    value constant;
    fold_kind fold;
    tracker_kind tracker;
    over_kind over;
    const statement *repeats;
    bool exact;   /* it is worked out in fractions */
    span pattern; /* the text between its quotes */
    const cell_area *area;
    const value_set *set;
    const lowered_rule *inner;

    bool same_cells; /* of a LOWERED_OVER: its repeats all read the same single cells, and not the place */

    const lowered_rule *rule; /* of which it is the whole condition, or NULL */
    int slope[AXES];          /* if it is a sum of indices and of what stays put; else NO_SLOPE */
    unsigned local;           /* the axes along which it names no cell more than a fixed distance back */
    unsigned irregular;       /* those along which it must be spelled out, whatever its areas are */
    unsigned bare_indices;    /* the axes whose index it uses other than to name cells */
};

enum { NO_SLOPE = 1 << 20 };

/* Parses and lowers. `bytes` is the file as it was saved; it is copied. Warnings go to the context. */
model *model_parse(ways_context *ctx, const char *name, const char *bytes, size_t size);

/* The same, with the expression of `count --by` unless that is NULL. */
model *model_parse_by(ways_context *ctx, const char *name, const char *bytes, size_t size,
                      const char *statistic);

/* Of a size, the modulus, a `let`, a rule, a move, a place or the bounds of a `for`; NULL for NULL. */
const lowered *lowered_of(const expr *node);

static inline bool lowered_is_operation(const lowered *node, operation op) {
    return node->kind == LOWERED_OPERATION && node->op == op;
}

static inline const lowered_rule *rule_lowered(const rule_form *form) {
    return lowered_of(form->condition)->rule;
}

/* What its offsets mention. */
static inline unsigned move_form_uses(const move_form *form) {
    return lowered_of(form->down)->uses | lowered_of(form->right)->uses;
}

static inline bool move_form_sees_step(const move_form *form) {
    return form->from.kind == PLACE_WHERE && lowered_of(form->from.condition)->uses & USES_STEP;
}

/* Whether its condition is asked only where the move lands: it sees the step, or guards no offset. */
static inline bool move_form_asks_last(const move_form *form) {
    return move_form_sees_step(form) ||
           (form->from.kind == PLACE_WHERE && !form->slides &&
            !((lowered_of(form->down)->uses | lowered_of(form->right)->uses) & BOTH_AXES));
}

const fold_traits *fold_traits_of(fold_kind fold);

/* What a sweep remembers of a read, in words, with @ for the read as it is written. */
const char *read_description(const lowered *read);

/* Whether the rule's read k lies in the set of a `count`, as x[i] does in count(x[i], x[1..i]). */
bool read_is_counted(const lowered_rule *checked, size_t k);

/* Whether the node is just this parameter. */
static inline bool lowered_is_parameter(const lowered *node, size_t parameter_index) {
    return node && node->kind == LOWERED_PARAMETER && node->index == parameter_index;
}
