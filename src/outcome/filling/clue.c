/* A match is found by bisection, with matchers that only say whether there is one: hiding cells can never
 * make one. */
#include "outcome/filling/clue.h"

#include "lower/lowered.h"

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

/* A pattern's anchors need the whole length, so the other cells are hidden, and not cut off. */
static bool matches_within(const inquiry *ask, const lowered *node, window part, uint32_t *shown) {
    int64_t length = ask->question->rows, matches = 0;
    for (int64_t k = 0; k < length; k++)
        shown[k] = k >= part.first && k < part.end ? ask->symbols[(k + part.turn) % length] : NO_ID;
    bool faulted;
    return evaluate_part(ask->ctx, ask->question, node->syntax, ask->result->at, shown, &matches, &faulted) &&
           matches;
}

/* The shortest match among those that end first; or every cell, if there is none. */
static window find_match(const inquiry *ask, const lowered *node, int64_t turn, uint32_t *shown) {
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

static void locate(inquiry *ask, const lowered *node) {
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

static void inquire(inquiry *ask, const lowered *node) {
    bool connects = node->kind == LOWERED_TRACKER && node->tracker == TRACK_CONNECT;
    bool match = node->kind == LOWERED_TRACKER && node->tracker != TRACK_ORDER && !connects;
    bool total = (connects && node->index == CONNECT_COUNT) || node->kind == LOWERED_PLACES ||
                 (match && node->tracker == TRACK_MATCHES) ||
                 (node->kind == LOWERED_FOLD && !fold_traits_of(node->fold)->ordered);
    int64_t number;
    bool faulted;
    span choice = ask->question->model->choice.where;
    bool written = node->where.length && (!choice.source || node->where.offset != choice.offset);
    if (!(match || total) || !written || ask->totals_told == MOST_TOTALS ||
        !evaluate_part(ask->ctx, ask->question, node->syntax, ask->result->at, ask->symbols, &number,
                       &faulted) ||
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
    const lowered_rule *broken = rule_lowered(result->tested->form);
    for (size_t k = 0; k < broken->read_count; k++)
        if (!read_is_counted(broken, k))
            inquire(&ask, broken->reads[k]);
}
