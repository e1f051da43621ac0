/* Seeded random models over the whole grammar, small enough to enumerate. */
#pragma once

#include "support/sample_problem.h"

#define FAMILY_BIT(kind) (1U << (kind))
enum {
    FAMILIES_OF_BOARDS = FAMILY_BIT(FAMILY_BOARD) | FAMILY_BIT(FAMILY_PIECES) | FAMILY_BIT(FAMILY_TILES),
    FAMILIES_OF_CELLS = FAMILIES_OF_BOARDS | FAMILY_BIT(FAMILY_SEQUENCE)
};

/* {0} asks for anything that does not fault. */
typedef struct {
    unsigned families; /* FAMILY_BITs; 0 for all */
    /* Only rules, attacks and moves of a bounded reach: no pattern, slide or total but one `count`. */
    bool local;
    /* One side is the parameter n, nothing else is read, and finitely many states serve every n. */
    bool free_length;
    bool length_is_input; /* with free_length: `input n` is declared */
    bool no_wrap;
    bool all_different; /* a sequence of at most 6 `rows` in which no symbol comes twice */
    bool faults;        /* rules may divide by zero, overflow or read outside an array */
    bool wider;         /* also choices, totals, functions over `for`s and of input, and definitions */
    bool weights;       /* there are one or two */
    goal_kind goal;
    int64_t rows, columns; /* 0 to choose sizes that can be enumerated; a sequence takes `rows` alone */
} random_options;

enum { RANDOM_TEXT_SIZE = 4096 };

/* The model is one line without a `mod`. It is valid, and needs only `arguments` and `input`. */
typedef struct {
    family family;
    char text[RANDOM_TEXT_SIZE];
    char arguments[64]; /* "n=5" with free_length, a length that can be enumerated; else "" */
    char input[RANDOM_TEXT_SIZE];
    int64_t length;                   /* that n */
    char statistic[RANDOM_TEXT_SIZE]; /* something to count by, if there are weights or a goal */
    /* The same count in other words; "" where the wording does not apply. They take the same arguments. */
    char transposed[RANDOM_TEXT_SIZE], renamed[RANDOM_TEXT_SIZE], reordered[RANDOM_TEXT_SIZE];
    char pieces_as_rules[RANDOM_TEXT_SIZE];
    char transposed_input[RANDOM_TEXT_SIZE];
} random_model;

void random_model_make(random_model *made, uint64_t seed, random_options options);

/* As sample_open, but it fails the test if the model is refused. */
void random_model_open(ways_context *ctx, const random_model *made, sample_problem *opened);

/* The two in turn. */
static inline sample_problem random_model_draw(ways_context *ctx, random_model *made, uint64_t seed,
                                               random_options options) {
    sample_problem opened;
    random_model_make(made, seed, options);
    random_model_open(ctx, made, &opened);
    return opened;
}

/* A shell command that counts the model, for a failure's message. Valid until the next call. */
const char *random_model_command(const random_model *made);

/* for (uint64_t seed = random_first_seed(); seed < random_end_seed(200); seed++) ...
 * The environment's WAYS_SEEDS replaces the number of seeds, and WAYS_FIRST_SEED the first, which is 1. */
uint64_t random_first_seed(void);
uint64_t random_end_seed(uint64_t usual_number);
