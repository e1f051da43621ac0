/* The machine treats the last lines apart, so it tells the ways to end from each state some lines before the
 * end. People run every line alike, and add up the states where an outcome may stop. The evaluator suggests
 * which those are, and they are taken if they give the same ways to end as the machine. */
#include "explain/states/dp.h"

#include "lang/evaluate/evaluate.h"
#include "trellis/cells.h"

#include <string.h>

enum { LONGEST_TAIL = 512, MOST_TAIL_STATES = 1 << 19 }; /* cells; and their states, all told */

static bool meets_tail(const line_trellis *lines, size_t node) {
    return lines->nodes.at[node].line == lines_fold(lines, lines->body.end);
}

/* False, without a failure, if the ways to fill the tail are too many, or one of them is a fault. */
static bool count_tail(const line_trellis *lines, int64_t length, uint64_t *endings) {
    ways_context *ctx = lines->ctx;
    uint32_t *states = book_new(lines->book, 2 * lines->nodes.count, sizeof *states), count = 0;
    if (!states)
        return false;
    for (size_t k = 0; k < lines->nodes.count; k++)
        if (meets_tail(lines, k))
            states[count++] = lines->nodes.at[k].state;
    uint32_t *faults = states + count;
    measure exact = measure_counting(EXACT);
    integers ways = {0};
    cell_source tail;
    bool done = cells_open(ctx, lines->compiled, lines->states, false, lines->body.end, length, &tail) &&
                integers_resize(ctx, &ways, count) &&
                cells_finish(&tail, states, count, &exact, MOST_TAIL_STATES, ways.at, faults);
    for (size_t k = 0, found = 0; done && k < lines->nodes.count; k++)
        if (meets_tail(lines, k)) {
            endings[k] = mpz_get_ui(ways.at[found]);
            done = mpz_fits_ulong_p(ways.at[found]) && faults[found++] == NO_ID;
        }
    cells_close(&tail);
    integers_free(ctx, &ways);
    return done;
}

static bool accepts(const line_trellis *lines, const problem *shorter, word_list labels) {
    ways_context *ctx = lines->ctx;
    uint64_t covered;
    if (lines->tiling && lines_overhang(lines, labels, &covered, 1))
        return false;
    uint32_t *symbols = memory_new(ctx, labels.count * (size_t)lines->sweep.width + 1, sizeof *symbols);
    for (size_t line = 0; symbols && line < labels.count; line++)
        for (int64_t offset = 0; offset < lines->sweep.width; offset++) {
            cell at = order_cell(&lines->sweep, (position){(int64_t)line, offset});
            uint32_t choice = intern_words(&lines->labels, labels.at[line])[offset];
            if (lines->tiling)
                choice = choice == NO_CHOICE ? 0 : intern_words(&lines->tiles, choice)[0];
            symbols[problem_cell_index(shorter, at)] = choice;
        }
    verdict result = {0};
    bool accepted = symbols && evaluate_outcome(ctx, shorter, symbols, &result) && result.accepted;
    LIST_FREE(ctx, &result.cells);
    memory_free(ctx, symbols);
    return accepted;
}

/* Whether the witness is an outcome of the problem that ends with it. */
static bool may_stop(const line_trellis *lines, const length_parameter *length, word_list labels) {
    const problem *question = lines->question;
    int64_t kept = (int64_t)labels.count, fewer = lines->sweep.lines - kept;
    problem *made = NULL;
    if (length->index != SIZE_MAX && fewer % length->grows.lines == 0)
        made = problem_with(lines->ctx, question, length->index,
                            question->bindings[length->index].number -
                                fewer / length->grows.lines * length->grows.step);
    const problem *whole = made ? made : question;
    const problem shorter = lines->sweep.by_columns ? problem_cropped(whole, whole->rows, kept)
                                                    : problem_cropped(whole, kept, whole->columns);
    bool accepted = context_ok(lines->ctx) && accepts(lines, &shorter, labels);
    if (lines->ctx->status == WAYS_INVALID) /* a rule that faults on so short an outcome */
        context_recover(lines->ctx);
    problem_free(lines->ctx, made);
    return accepted;
}

/* `ahead` and `next` are scratch. */
static bool gives_endings(const line_trellis *lines, const uint64_t *stops, const uint64_t *endings,
                          uint64_t *ahead, uint64_t *next) {
    size_t size = lines->nodes.count * sizeof *ahead;
    memcpy(ahead, stops, size);
    for (int64_t line = lines->body.end; line < lines->sweep.lines; line++) {
        memset(next, 0, size);
        for (size_t k = 0; k < lines->moves.count; k++) {
            transition taken = lines->moves.at[k];
            if (__builtin_add_overflow(next[taken.from], ahead[taken.to], &next[taken.from]))
                return false;
        }
        memcpy(ahead, next, size);
    }
    for (size_t k = 0; k < lines->nodes.count; k++)
        if (meets_tail(lines, k) && ahead[k] != endings[k])
            return false;
    return true;
}

bool dp_find_endings(const line_trellis *lines, const length_parameter *length, uint64_t *endings,
                     int64_t *tail) {
    ways_context *ctx = lines->ctx;
    size_t count = lines->nodes.count;
    *tail = lines->sweep.lines - lines->body.end;
    if (*tail > LONGEST_TAIL / lines->sweep.width || !count_tail(lines, *tail, endings))
        return false;
    uint64_t *stops = book_new(lines->book, 3 * count, sizeof *stops);
    for (uint32_t node = 0; stops && node < count && context_ok(ctx); node++)
        stops[node] = may_stop(lines, length, lines_witness(lines, node));
    if (stops && context_ok(ctx) && gives_endings(lines, stops, endings, stops + count, stops + 2 * count)) {
        memcpy(endings, stops, count * sizeof *endings);
        *tail = 0;
    }
    return context_ok(ctx);
}
