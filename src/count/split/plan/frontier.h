/* A machine's states cut in three parts: the fields that only the left half of a line touches, those that
 * only the right half touches, and the middle, which both do. Each half of a line runs on its own side and
 * the middle alone, so only about the square root of the states is ever listed.
 *
 * A shortcut may need a state to remember some choices, such as the symbols of the middle line. A mark is one
 * such choice, and the state's record has a bit for each mark. */
#pragma once

#include "compile/machine/machine.h"
#include "compile/states.h"
#include "measure/measure.h"

/* The order matters: LEFT and RIGHT index the arrays that have an item for each side. */
typedef enum { LEFT, RIGHT, MIDDLE, PARTS } part;

static inline part other_side(part side) {
    return side == LEFT ? RIGHT : LEFT;
}

enum { STATE_WORDS = 12, MOST_MARKS = 256 };

/* The words of the record, and then those of the machine's state. */
typedef union {
    uint64_t words[STATE_WORDS];
    uint32_t key[2 * STATE_WORDS];
} marked_state;

static inline void state_mark(marked_state *state, uint32_t bit) {
    state->words[bit / 64] |= (uint64_t)1 << bit % 64;
}

typedef struct {
    uint32_t offset, choice, bit;
} choice_mark;

enum {
    LINE_LAST = 1,   /* no line follows, so a field is forgotten after its last use */
    LINE_SHARED = 2, /* the marked choices have no gain, as another sweep counts them */
};

/* What the gain of a transition is. One of 0 changes nothing. */
typedef enum {
    GAINS_NONE,
    GAINS_TALLY,  /* what it adds to the tally */
    GAINS_LOSS,   /* how much worse its score is than the best at that cell */
    GAINS_FACTOR, /* its price, whose weight multiplies the count */
} gain_kind;

typedef struct {
    double bits;          /* log2 of its size; 0 for a weight of 0 */
    uint64_t denominator; /* 0 if it does not fit */
} weight_size;

typedef struct {
    marked_state written;
    int32_t gain;
} local_move;

/* What half.c works in. Making them anew for each half would take a small board as long as filling them. */
typedef struct {
    state_set states, next; /* before and after the cell */
    state_set locals;       /* the touched bits of the states */
    word_list local_of;     /* the number of each state's local */
    word_list first_move;   /* of each local, and one more */
    LIST(local_move) moves;
} half_tables;

typedef struct {
    ways_context *ctx;
    machine *compiled;
    const measure *how;
    gain_kind gains;
    LIST(weight_size) weights; /* of each price, for GAINS_FACTOR */
    size_t width, cut;         /* the left half has the offsets below `cut` */
    size_t most_states;        /* at one cell of a half */
    const char *obstacle;      /* why a call gave false without a failure: the method does not apply */
    size_t record_words;
    marked_state record_masks[PARTS];
    intern_table lines;        /* the kinds of line: flags, steps, marks */
    word_list key;             /* scratch, for a kind of line */
    word_list field_sides;     /* 1 << LEFT and 1 << RIGHT, for the halves that touch each field */
    intern_table parts[PARTS]; /* the values of each part; number 0 is the start's */
    half_tables tables;
} frontier;

/* What a frontier's machine is built with. */
machine_options frontier_options(const problem *question, const measure *how, bool by_columns);

/* Close it even on failure. The measure outlives it. */
bool frontier_open(ways_context *ctx, frontier *front, const problem *question, const measure *how,
                   machine_options options);
void frontier_close(frontier *front);
void frontier_free_tables(frontier *front);

static inline bool frontier_has_prices(const frontier *front) {
    return front->gains == GAINS_LOSS || front->gains == GAINS_FACTOR;
}

/* The gain of a move, before the least at its cell is set aside. False at an obstacle, and on failure. */
bool frontier_gain(frontier *front, machine_move taken, int32_t *gain);

/* Notes why the method does not apply, and returns false. */
bool frontier_give_up(frontier *front, const char *obstacle);

/* Numbers a line of the board by its steps; lines with the same steps are of one kind. NO_ID on failure. */
uint32_t frontier_line(frontier *front, int64_t line);

/* The kind of line that has the same steps as `kind`, with these flags and marks. NO_ID on failure. */
uint32_t frontier_marked_line(frontier *front, uint32_t kind, uint32_t flags, const choice_mark *marks,
                              size_t count);

typedef struct {
    uint32_t flags;
    const uint32_t *steps;
    const choice_mark *marks;
    size_t mark_count;
} line_view;

line_view frontier_view(const frontier *front, uint32_t kind);

/* Gives a bit of the record to a part. No half may have been explored yet. */
static inline void frontier_add_mark(frontier *front, uint32_t bit, part which) {
    state_mark(&front->record_masks[which], bit);
    front->record_words = MAX(front->record_words, bit / 64 + 1);
}

/* Gives each field its part, from the kinds of line met so far. */
bool frontier_cut(frontier *front, size_t cut);

/* The part that a field belongs to if these halves touch it, given as in field_sides. */
static inline part part_touched_by(uint32_t sides) {
    return sides == 1U << LEFT ? LEFT : sides == 1U << RIGHT ? RIGHT : MIDDLE;
}

/* Sets each mask to the bits of a state that its part has so far. */
void frontier_masks(const frontier *front, marked_state masks[PARTS]);

/* Numbers the bits of a state that lie in a part's mask. NO_ID on failure. */
uint32_t frontier_number(frontier *front, part which, const uint64_t *state, size_t words,
                         const marked_state *mask);

/* Sets the bits of the state that a numbered value of the part stands for. */
void frontier_spell(const frontier *front, part which, uint32_t number, marked_state *state);

/* The numbers of a whole state's parts; NO_ID for one that was never met. */
void frontier_find(const frontier *front, const marked_state *state, uint32_t numbers[PARTS]);
