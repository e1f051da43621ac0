/* Matches a finished sequence by moving marks through the pattern's tree, with its repeats written out: a
 * symbol of the pattern is marked if some stretch can end on it at the current cell (Fischer, Huch and Wilke,
 * "A play on regular expressions"). It builds no automaton, so it can judge the one that counts. */
#include "lang/pattern/pattern.h"
#include "lang/tree.h"

#include <string.h>

/* A part's marks are its own, then those of each of its parts or copies in turn. */
static size_t parts_of(const pattern_part *part) {
    return part->kind == PATTERN_REPEAT ? pattern_copies(part) : part->count;
}

static const pattern_part *part_at(const pattern_part *part, size_t index) {
    return part->parts[part->kind == PATTERN_REPEAT ? 0 : index];
}

/* Whether a non-empty match of the part ends at this gap. */
static bool ends_here(const pattern_part *part, const bool *marks, unsigned gap) {
    bool ends = *marks++, passing = false;
    for (size_t k = 0; k < parts_of(part); k++) {
        const pattern_part *inner = part_at(part, k);
        passing = (passing && pattern_empty_at(inner, gap)) || ends_here(inner, marks, gap);
        if (part->kind == PATTERN_SEQUENCE)
            ends = passing;
        else if (part->kind == PATTERN_CHOICE || k + 1 >= part->least)
            ends = ends || passing;
        marks += inner->size;
    }
    return ends;
}

/* Reads the symbol after this gap. `entered` says whether a match of the part may begin here. */
static void move_marks(const pattern_part *part, bool *marks, bool entered, unsigned gap, uint32_t symbol) {
    *marks++ = part->kind == PATTERN_SYMBOL && entered && symbol_set_find(part->set, symbol);
    for (size_t k = 0; k < parts_of(part); k++) {
        const pattern_part *inner = part_at(part, k);
        bool ended = ends_here(inner, marks, gap);
        bool loops =
            part->kind == PATTERN_REPEAT && part->most == PATTERN_UNBOUNDED && k + 1 == parts_of(part);
        move_marks(inner, marks, entered || (loops && ended), gap, symbol);
        if (part->kind != PATTERN_CHOICE)
            entered = ended || (entered && pattern_empty_at(inner, gap));
        marks += inner->size;
    }
}

static unsigned gap_before(int64_t index, int64_t length) {
    return (index == 0 ? GAP_AT_START : GAP_INNER) | (index == length ? GAP_AT_END : GAP_INNER);
}

static bool count_ends(ways_context *ctx, const pattern_part *whole, bool *marks, const uint32_t *symbols,
                       int64_t length, int64_t *ends) {
    size_t work = 0;
    *ends = 0;
    for (int64_t k = 0; k < length; k++) {
        move_marks(whole, marks, true, gap_before(k, length), symbols[k]);
        *ends += ends_here(whole, marks, gap_before(k + 1, length));
        if ((work += whole->size) >> 20) {
            work = 0;
            if (!context_poll(ctx, "matching a pattern", (double)k / (double)length))
                return false;
        }
    }
    return true;
}

/* Each lap of a ring can only add marks at the seam. The lap that adds none has seen every match. */
static bool count_all_ends(ways_context *ctx, const pattern_part *whole, const uint32_t *symbols,
                           int64_t length, bool ring, int64_t *ends) {
    bool *marks = memory_new(ctx, whole->size, 2), counted = marks;
    for (bool again = counted; again;) {
        bool *at_seam = memcpy(marks + whole->size, marks, whole->size);
        counted = count_ends(ctx, whole, marks, symbols, length, ends) &&
                  (!ring || context_poll(ctx, "matching a pattern", -1));
        again = counted && ring && memcmp(at_seam, marks, whole->size) != 0;
    }
    memory_free(ctx, marks);
    return counted;
}

bool pattern_evaluate(ways_context *ctx, const problem *question, const expr *node, const int64_t *loops,
                      const uint32_t *symbols, int64_t *result) {
    arena pool = {0};
    int64_t length = question->rows;
    const pattern_part *whole = pattern_parse(ctx, &pool, question, node, loops);
    bool done = whole && count_all_ends(ctx, whole, symbols, length, question->model->wrap_rows, result);
    if (done && node->kind == EXPR_PATTERN)
        *result = *result > 0 || pattern_empty_at(whole, gap_before(0, length)) ||
                  pattern_empty_at(whole, gap_before(length, length));
    arena_free(ctx, &pool);
    return done;
}
