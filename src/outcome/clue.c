/* A match is found by bisection, with matchers that only say whether there is one: hiding cells can never
 * make one. */
#include "outcome/clue.h"

#include "lang/pattern/pattern.h"

#include <inttypes.h>

enum { MOST_TOTALS = 4 };

typedef struct {
    ways_context *ctx;
    const problem *question;
    const uint32_t *symbols;
    verdict *result;
    text *totals;
    size_t totals_told;
    bool located;
} inquiry;

/* Cells first to end - 1, from 0, of the sequence as seen from its cell `turn`. */
typedef struct {
    int64_t first, end, turn;
} window;

/* A pattern's anchors need the whole length, so for it the other cells are hidden, and not cut off. */
static bool matches_within(const inquiry *ask, const expr *node, window part, uint32_t *shown) {
    int64_t length = ask->question->rows, matches = 0;
    for (int64_t k = 0; k < length; k++)
        shown[k] = k >= part.first && k < part.end ? ask->symbols[(k + part.turn) % length] : NO_ID;
    if (node->kind != EXPR_CONTAINS)
        return pattern_evaluate(ask->ctx, ask->question, node, ask->result->at.loops, shown, &matches) &&
               matches;
    model unwrapped = *ask->question->model;
    problem shorter = *ask->question;
    unwrapped.wrap_rows = false;
    shorter.model = &unwrapped;
    shorter.rows = part.end - part.first;
    bool faulted;
    return evaluate_part(ask->ctx, &shorter, node, ask->result->at, shown + part.first, &matches, &faulted) &&
           matches;
}

/* The shortest match among those that end first; or every cell, if there is none. */
static window find_match(const inquiry *ask, const expr *node, int64_t turn, uint32_t *shown) {
    window found = {0, ask->question->rows, turn};
    for (int64_t too_soon = 0; found.end - too_soon > 1;) {
        int64_t middle = (too_soon + found.end) / 2;
        *(matches_within(ask, node, (window){0, middle, turn}, shown) ? &found.end : &too_soon) = middle;
    }
    for (int64_t too_late = found.end; too_late - found.first > 1;) {
        int64_t middle = (found.first + too_late) / 2;
        *(matches_within(ask, node, (window){middle, found.end, turn}, shown) ? &found.first : &too_late) =
            middle;
    }
    return found;
}

static void locate(inquiry *ask, const expr *node) {
    int64_t length = ask->question->rows;
    uint32_t *shown = memory_new(ask->ctx, (size_t)length, sizeof *shown);
    if (!shown)
        return;
    window found = find_match(ask, node, 0, shown);
    if (ask->question->model->wrap_rows && found.end - found.first == length) /* it may cross the seam */
        found = find_match(ask, node, length / 2, shown);
    for (int64_t k = found.first; k < found.end; k++)
        if (!LIST_PUSH(ask->ctx, &ask->result->cells, (cell){(k + found.turn) % length + 1, 1}))
            break;
    ask->located = true;
    memory_free(ask->ctx, shown);
}

static void inquire(inquiry *ask, const expr *node) {
    expr_kind kind = node->kind;
    bool match = kind == EXPR_PATTERN || kind == EXPR_MATCHES || kind == EXPR_CONTAINS;
    bool total = kind == EXPR_COUNT || kind == EXPR_SUM || kind == EXPR_DISTINCT || kind == EXPR_EXTREME ||
                 kind == EXPR_PLACES || kind == EXPR_MATCHES;
    for (size_t k = 0; !match && !total && node->uses & USES_CELLS && k < node->count; k++)
        inquire(ask, node->operands[k]);
    int64_t number;
    bool faulted;
    if (!(match || total) || ask->totals_told == MOST_TOTALS ||
        !evaluate_part(ask->ctx, ask->question, node, ask->result->at, ask->symbols, &number, &faulted) ||
        faulted)
        return;
    if (total)
        text_format(ask->totals, "%s" SPAN_FORMAT " = %" PRId64, ask->totals_told++ ? " and " : ", where ",
                    SPAN_TEXT(node->where), number);
    if (match && number && !ask->located)
        locate(ask, node);
}

void clue_gather(const problem *question, const uint32_t *symbols, verdict *result, text *totals) {
    inquiry ask = {totals->ctx, question, symbols, result, totals, 0, false};
    inquire(&ask, result->tested->form->condition);
}
