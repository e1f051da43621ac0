/* Two moves to the same cell are one move, and (0, 0) is none. Where a `for` or the input gives such moves,
 * as with two coins of one value or an item that weighs nothing, the count is probably not the one wanted. */
#include "lang/evaluate/evaluator.h"
#include "lang/problem/review.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Moves that vary are tried at the first few cells, and at one more for every so many of the board, which
 * keeps the search cheap beside the count. */
enum { CELLS_ALWAYS_TRIED = 256, CELLS_FOR_ANOTHER = 32 };

typedef struct {
    struct {
        cell from;
        int64_t down, right;
        uintptr_t characters; /* of `on`, whose map may not have been read yet, so it meets no other place */
    } key;
    const move_form *form;
} step;

typedef LIST(step) step_list;

static int compare_steps(const void *left, const void *right) {
    const step *a = left, *b = right;
    int order = memcmp(&a->key, &b->key, sizeof a->key);
    return order ? order : (a->form > b->form) - (a->form < b->form);
}

static unsigned offset_uses(const move_form *form) {
    return form->down->uses | form->right->uses;
}

static unsigned move_uses(const move_form *form) {
    const place *from = &form->from;
    return offset_uses(form) | (from->kind == PLACE_WHERE ? from->condition->uses
                                : from->kind == PLACE_AT  ? from->row->uses | from->column->uses
                                                          : 0);
}

static bool is_computed(const input_review *review, const move_form *form) {
    return move_uses(form) & USES_LOOP || review_reads_input(review, form->down) ||
           review_reads_input(review, form->right);
}

/* Whether the move can be taken from `tried`, or else from the one cell of its `at`, and fits the board. */
static bool find_step(const input_review *review, const move *origin, cell tried, step *found) {
    const move_form *form = origin->form;
    const problem *question = review->question;
    scope at = {.loops = origin->loops, .row = tried.row, .column = tried.column};
    int64_t allowed = 1;
    *found = (step){.key.characters = (uintptr_t)form->from.characters.codes, .form = form};
    if (form->from.kind == PLACE_AT && !(review_integer(review, form->from.row, at, &at.row) &&
                                         review_integer(review, form->from.column, at, &at.column)))
        return false;
    if (form->from.kind == PLACE_WHERE && !review_integer(review, form->from.condition, at, &allowed))
        return false;
    found->key.from = (cell){at.row, at.column};
    return allowed && review_integer(review, form->down, at, &found->key.down) &&
           review_integer(review, form->right, at, &found->key.right) && found->key.down < question->rows &&
           found->key.right < question->columns && found->key.right > -question->columns;
}

/* Where each cell of a map has its own jump, a 0 is the usual way to mark the goal or a dead end. */
static bool marks_a_stop(const problem *question, const step *still) {
    unsigned varies = offset_uses(still->form) & USES_PLACE;
    return varies == USES_PLACE ||
           (varies && still->key.from.row == question->rows && still->key.from.column == question->columns);
}

static bool warn_of_step(const input_review *review, const step *lost, const char *fate) {
    text from = {.ctx = review->ctx};
    if (lost->form->from.kind == PLACE_AT || move_uses(lost->form) & USES_PLACE)
        text_format(&from, " from (%" PRId64 ", %" PRId64 ")", lost->key.from.row, lost->key.from.column);
    warn_at(review->ctx, lost->form->statement->where, "%sthe move (%" PRId64 ", %" PRId64 ")%s %s",
            review->in_case, lost->key.down, lost->key.right, text_string(&from), fate);
    text_free(&from);
    return true;
}

static bool review_cell(const input_review *review, cell tried, step_list *steps) {
    const problem *question = review->question;
    steps->count = 0;
    for (size_t k = 0; k < question->moves.count; k++) {
        const move *origin = &question->moves.at[k];
        /* In `move down, (0, k) for k in 1..3`, `down` is written once. */
        bool seen = (k > 0 && origin->form == origin[-1].form && !(move_uses(origin->form) & USES_LOOP)) ||
                    (origin->form->from.kind == PLACE_AT && (tried.row > 1 || tried.column > 1));
        step next;
        if (seen || !find_step(review, origin, tried, &next))
            continue;
        bool still = next.key.down == 0 && next.key.right == 0;
        if (still && is_computed(review, next.form) && !marks_a_stop(question, &next))
            return warn_of_step(
                review, &next, "goes nowhere, so it is no move\nif that is meant, leave it out with `where`");
        if (!still && !next.form->slides && !LIST_PUSH(review->ctx, steps, next))
            return false;
    }
    if (steps->count > 1)
        qsort(steps->at, steps->count, sizeof *steps->at, compare_steps);
    for (size_t k = 1; !goal_is_best(&question->model->goal) && k < steps->count;
         k++) { /* a best value loses nothing */
        const step *a = &steps->at[k - 1], *b = &steps->at[k];
        if (memcmp(&a->key, &b->key, sizeof a->key) != 0)
            continue;
        const step *blamed = is_computed(review, b->form) ? b : a;
        if (is_computed(review, blamed->form))
            return warn_of_step(review, blamed,
                                "is given twice, but counts once\nto tell equal steps apart, count a "
                                "`sequence` whose symbols number them");
    }
    return false;
}

bool review_moves(const input_review *review) {
    const problem *question = review->question;
    unsigned uses = 0;
    bool computed = false, warned = false;
    for (size_t k = 0; k < question->model->moves.count; k++) {
        uses |= move_uses(&question->model->moves.at[k]);
        computed |= is_computed(review, &question->model->moves.at[k]);
    }
    if (!computed || question->rows == 0 || question->columns == 0)
        return false;
    int128 share = (int128)question->rows * question->columns / CELLS_FOR_ANOTHER;
    int64_t cells_left =
        CELLS_ALWAYS_TRIED +
        (goal_is_best(&question->model->goal) ? 0 : (int64_t)MIN(share, review->input_values));
    step_list steps = {0};
    cell next = {1, 1};
    do
        warned = review_cell(review, next, &steps);
    while (!warned && --cells_left > 0 && rectangle_next(evaluator_places(question, uses), &next) &&
           context_poll(review->ctx, "reading the model", -1));
    LIST_FREE(review->ctx, &steps);
    return warned;
}
