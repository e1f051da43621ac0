/* A model as it was written: parsed, with every name resolved and every form checked, but with no value
 * put in. It never changes, so threads may share it. */
#pragma once

#include "base/memory.h"
#include "base/message.h"
#include "base/text/text.h"
#include "lang/value.h"

enum {
    MOST_MODEL_BYTES = 4 << 20,
    MOST_TERMS = 1 << 22, /* nodes in a model; also in one expression, a shared node counting each time */
    MOST_BRACKETS = 200,  /* brackets and prefix operators within each other */
    MOST_HEIGHT = 1000,   /* of an expression's tree, which bounds every recursion over it */
    MOST_PARAMETERS = 4096,
    MOST_LOOPS = 8,  /* `for`s on one statement, or in one function */
    MOST_SLOTS = 32, /* `for`s around any one place in an expression */
    MOST_DIGITS = 1000000,
};

/* What an expression mentions. `around` mentions both indices (i alone in a sequence), and `places` hides
 * its own. Indices of cells, bounds of slices, attacks, and the base and constant of `number` never mention
 * cells. USES_LOOP tells only of the `for` variables that are bound outside the expression. In a graph, the
 * row is the vertex v. USES_STEP is for a route's move: di and dj, or u and e. A route has no `x`, so there
 * USES_CELLS tells of a `total`, a `places` or `steps()`. */
enum { USES_ROW = 1, USES_COLUMN = 2, USES_CELLS = 4, USES_LOOP = 8, USES_STEP = 16 };

/* How terms are combined. Only the result of a sum or a product must fit. The min or max of nothing is
 * FAULT_EMPTY_SLICE. Only `distinct` and `count` take named symbols. */
typedef enum {
    OVER_SUM,
    OVER_PRODUCT,
    OVER_MIN,
    OVER_MAX,
    OVER_XOR,
    OVER_DISTINCT,
    OVER_ALL, /* stops at the first false term, as `and` does */
    OVER_ANY, /* stops at the first true one */
    /* Only in an EXPR_INPUT_FOLD: */
    OVER_COUNT,  /* of the values in the set; if that holds pairs, of the rows that begin with one */
    OVER_LENGTH, /* of the values */
    OVER_ROWS,
} over_kind;

/* A node of the syntax tree (tree.h). Outside the front end it is only a handle: it can be evaluated, and
 * lower/lowered.h says what it is. */
typedef struct expr expr;

span expr_span(const expr *node);

typedef enum {
    PARAMETER_FREE,       /* never declared: only the command line can set it */
    PARAMETER_LET,        /* definition */
    PARAMETER_INTEGER,    /* input n */
    PARAMETER_CASES,      /* input t cases */
    PARAMETER_INTEGERS,   /* input a[n], input a[r, c] */
    PARAMETER_CHARACTERS, /* input s[n] of "...", input map[r, c] of "..." */
    PARAMETER_WORD,       /* input s as text */
    PARAMETER_WORDS,      /* input w[m] as text */
    PARAMETER_FRACTION,   /* input p as fraction; its binding is an array of 1 by 1 */
    PARAMETER_FRACTIONS,  /* input p[n] as fraction, input p[r, c] as fraction */
    PARAMETER_EDGES,      /* a graph's edges, as a table that begins with their ends; problem_new makes it */
    PARAMETER_VERTICES,   /* `vertices(g)`, which follows `g` among the parameters and is read with it */
    PARAMETER_VERTEX,     /* the number of a vertex that is given by its name; problem_new finds it */
} parameter_kind;

typedef struct {
    const uint32_t *codes;
    size_t count;
} character_list;

static inline bool characters_have(const character_list *list, uint32_t code) {
    for (size_t k = 0; k < list->count; k++)
        if (list->codes[k] == code)
            return true;
    return false;
}

typedef struct {
    const char *name;
    parameter_kind kind;
    span where;
    const expr *definition;
    size_t dimensions;
    const expr *sizes[2];
    const expr *until; /* the condition of `input cases until`, or NULL */
    /* For a size that is a bare, undeclared name: that parameter's index, plus 1. Else 0. */
    size_t size_names[2];
    size_t measured_by; /* for such a parameter: the index of the first input that it sizes, plus 1 */
    bool ragged;        /* the second size uses `i` */
    bool continues_row; /* a name after the first in `(w, v)[n]` */
    bool is_graph;      /* `input g as graph`: a table of integers, without sizes */
    bool open_ended;    /* `input cases until ...`, which no name stands for */
    character_list characters;
    bool used;        /* something reads it */
    bool searched[2]; /* it stands after `in`, for a value and for a pair */
    bool read_whole;  /* a function takes all of its columns */
    bool only_on;     /* a map that nothing reads but `on`, so it can be streamed */
} parameter;

static inline bool parameter_holds_fractions(const parameter *declared) {
    return declared->kind == PARAMETER_FRACTION || declared->kind == PARAMETER_FRACTIONS;
}

/* Whether the parser made it, so that nobody can name or set it. */
static inline bool parameter_is_hidden(const parameter *declared) {
    return declared->open_ended || declared->kind == PARAMETER_EDGES ||
           declared->kind == PARAMETER_VERTICES || declared->kind == PARAMETER_VERTEX;
}

/* Whether its binding is an array. */
static inline bool parameter_is_array(const parameter *declared) {
    return parameter_holds_fractions(declared) || declared->kind == PARAMETER_INTEGERS ||
           declared->kind == PARAMETER_CHARACTERS || declared->kind == PARAMETER_WORD ||
           declared->kind == PARAMETER_WORDS;
}

/* Always over integers: `for c in coin` runs over the indices of `coin`, and `c` stands for the element. */
typedef struct {
    const char *name;
    const expr *first, *last;
} loop;

/* A statement's `for`s and the `if` after them, or those inside a function such as `sum`. They read no cell,
 * and only the latter may use i and j. problem_repeat runs through them. */
typedef struct {
    span where;
    size_t loop_count;
    loop loops[MOST_LOOPS];
    const expr *filter;   /* or NULL */
    size_t first_slot;    /* loops[k] sets the variable first_slot + k; 0 for a statement */
    uint32_t outer_slots; /* a bit for each earlier variable that the function uses */
} statement;

typedef enum { PLACE_ANYWHERE, PLACE_AT, PLACE_WHERE, PLACE_ON } place_kind;

typedef struct {
    place_kind kind;
    const expr *row, *column;  /* at */
    const expr *condition;     /* where */
    character_list characters; /* on; the map is the model's */
    span where;
} place;

/* One rule: `forbid A or B` and `require A and B` are already two. */
typedef struct {
    const statement *statement;
    const expr *condition;
    bool forbidden;
} rule_form;

/* `let NAME[3] = ...` */
typedef struct {
    int64_t index;
    const expr *value; /* it does not use i */
} fixed_line;

/* A definition that is carried along a sequence that does not wrap. The parser has written all the others out
 * where they are used. Its lines use no `for` variable from outside, and their values may be named symbols.
 */
typedef struct {
    const char *name;
    span where;
    const expr *general; /* for the places 1..n without a fixed line; i is the place */
    size_t fixed_count;
    const fixed_line *fixed; /* by rising index */
} definition_form;

/* The line that gives its value at this place, if it has one there. */
const expr *definition_line(const definition_form *defined, int64_t place_index);
bool definition_is_fixed(const definition_form *defined, int64_t place_index);

typedef enum { GOAL_NONE, GOAL_MAXIMIZE, GOAL_MINIMIZE, GOAL_AVERAGE } goal_kind;

typedef struct {
    goal_kind kind;
    const expr *expression; /* it uses neither i nor j; only an average's is exact */
    span where;
} goal_form;

static inline bool goal_is_best(const goal_form *goal) {
    return goal->kind == GOAL_MAXIMIZE || goal->kind == GOAL_MINIMIZE;
}

/* One direction: `move right, down` is already two. */
typedef struct {
    const statement *statement;
    const expr *down, *right;
    bool slides;
    place from;
} move_form;

/* `edges TABLE`, or `edge (A, B)` with its `for`s. */
typedef struct {
    const statement *statement;
    size_t table; /* the parameter; or SIZE_MAX, and then: */
    const expr *ends[2];
    bool both_ways;
} edge_form;

/* A vertex that the model picks out, as after `at`. */
typedef struct {
    const expr *number;     /* for a name, a PARAMETER_VERTEX */
    const expr *word;       /* the input word that is its name; or NULL, and then: */
    character_list spelled; /* the name, if it is a string */
} vertex_form;

typedef struct {
    value name;
    const expr *attacks; /* an EXPR_AROUND */
    span where;
} piece_form;

typedef enum { TURN_AND_FLIP, TURN_ONLY, TURN_NEVER } tile_freedom;

typedef struct {
    const statement *statement;
    value name;
    const expr *height, *width; /* or NULL, and then: */
    span drawing;               /* the text between the quotes */
    tile_freedom freedom;
} tile_form;

typedef enum {
    CHOOSE_NOTHING,
    CHOOSE_EDGES,
    CHOOSE_MATCHING,
    CHOOSE_FOREST,
    CHOOSE_TREE,
    CHOOSE_PATH,
    CHOOSE_CYCLE,
    CHOOSE_CYCLES,
} choice_kind;

/* `choose`; problem/chosen.h lists what it chooses from. */
typedef struct {
    choice_kind kind;
    bool spanning;          /* also for a perfect matching */
    size_t end_count;       /* of a path: 1 with `from`, and 2 with `to` */
    const expr *ends[2][2]; /* row and column; a vertex is a row */
    const expr *leaps;      /* an EXPR_AROUND without opposites, which is empty on a graph */
    size_t stated_rules;    /* how many of the model's rules the user wrote; they come first */
    span where;
} choice_form;

/* What is asked of the components: how many there are, whether two points are in one, or whether the edges
 * are the forest, tree, path or cycle that `choose` wants. */
typedef enum { CONNECT_COUNT, CONNECT_JOINED, CONNECT_SHAPE } connect_kind;

/* What `up to` names. For a sequence, `rotation` has become UP_TO_SHIFT. */
enum { UP_TO_ROTATION = 1, UP_TO_REFLECTION = 2, UP_TO_SHIFT = 4, UP_TO_RENAMING = 8 };

typedef LIST(place) place_list;

typedef enum { FAMILY_SEQUENCE, FAMILY_BOARD, FAMILY_PIECES, FAMILY_TILES, FAMILY_PATHS } family;

typedef struct {
    source source;
    family family;
    span shape; /* the `sequence`, `board`, `graph` or `paths` statement */
    /* The rows are the vertices of a graph, in one column. With symbols it is a sequence, in which what uses
     * u or e has been given one more `for`, over the rows of the parameter `edge_table`. */
    bool on_graph;
    bool reads_neighbours;
    bool connects;       /* something asks which cells or vertices hang together */
    bool reads_in_order; /* `x` is compared with a word */
    size_t edge_table;
    LIST(edge_form) edges;
    choice_form choice;
    LIST(vertex_form) picked_vertices;
    const expr *rows, *columns;
    const expr *modulus;          /* or NULL */
    bool wrap_rows, wrap_columns; /* wrap i (or a sequence's wrap), wrap j */
    LIST(parameter) parameters;
    LIST(size_t) inputs;           /* the parameters that are read, in order */
    size_t map;                    /* the parameter that `on` tests, or SIZE_MAX */
    LIST(size_t) lets;             /* each after those that it uses */
    LIST(const char *) long_names; /* of the symbols from FIRST_LONG_NAME up */
    LIST(const expr *) symbols;    /* values and EXPR_RANGEs, in the order of the problem's symbols */
    LIST(piece_form) pieces;
    LIST(tile_form) tiles;
    LIST(rule_form) rules;
    LIST(rule_form) weights; /* `condition` is the factor; they are never split, and never `forbidden` */
    LIST(definition_form) definitions;
    LIST(rule_form) observed; /* like the weights, but in 64 bits */
    span merging; /* the first `up to` or `observe`, by which several outcomes count as one; or no source */
    goal_form goal;
    struct {
        const expr *number;
        const char *text;
    } otherwise;           /* one of the two, or neither */
    const expr *digits;    /* or NULL */
    const expr *statistic; /* what `count --by` sorts by, in 64 bits and without i or j; or NULL */
    source statistic_source;
    LIST(move_form) moves;
    const expr *steps[2];             /* the fewest and the most moves of a route, or NULL */
    place_list starts, ends, blocked; /* as written: empty for the default */
    /* The expressions of the symbol list, the attacks, the tiles and their `for`s, the edges, those in
     * patterns, and the `if`s of statements. */
    LIST(const expr *) settings;
    unsigned up_to;
    uint32_t memo_count; /* of the nodes whose value a problem keeps */
    arena pool;
} model;

/* Whether the cells are the edges of a graph. */
static inline bool model_chooses_on_graph(const model *parsed) {
    return parsed->on_graph && parsed->choice.kind != CHOOSE_NOTHING;
}

static inline size_t connect_point_count(const model *parsed, connect_kind kind) {
    return kind == CONNECT_SHAPE ? parsed->choice.end_count : kind == CONNECT_JOINED ? 2 : 0;
}

/* model_parse, in lower/lowered.h, makes one. */
void model_free(ways_context *ctx, model *parsed);

/* SIZE_MAX if there is none. */
size_t model_find_parameter(const model *parsed, const char *name);

/* Calls `visit` on each node of the rules, weights, definitions, goal and statistic that has this signature,
 * until it returns true. A signature is what a checkpoint stores to name a node. */
enum { SIGNATURE_WORDS = 4 };
void expr_signature(const expr *node, uint32_t words[SIGNATURE_WORDS]);
bool model_find_signed(const model *parsed, const uint32_t words[SIGNATURE_WORDS],
                       bool (*visit)(void *job, const expr *node), void *job);

/* Whether the expression reads the parameter, also through a `let`. */
bool model_depends_on(const model *parsed, const expr *node, size_t parameter_index);

/* Records the error that the parameter has no value, with a name that may have been meant; returns false. */
bool model_fail_unset(ways_context *ctx, const model *parsed, size_t parameter_index);

/* Writes the value as the model spells it. */
void model_write_value(const model *parsed, value shown, text *out);

/* An integer expression without names, as typed on a command line: `1e18`, `2^32`, `100,000`. */
bool model_parse_integer(ways_context *ctx, const char *origin, const char *typed, int64_t *number);
