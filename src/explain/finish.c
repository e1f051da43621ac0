/* How the answer is read off. The machine treats the last lines apart, so it gives a weight to each state
 * some lines before the end. People run every line alike, and add up the states where an outcome may stop.
 * The evaluator suggests which those are, and they are taken if they give the machine's weights. */
#include "explain/states/dp.h"

#include "lang/evaluate/evaluate.h"

#include <string.h>

enum { LONGEST_TAIL = 512, MOST_TAIL_STATES = 1 << 19 }; /* cells; and their states, all told */

typedef struct {
    const line_graph *lines;
    intern_table seen;
    LIST(uint64_t) ways;
} tail_walk;

/* The ways to fill the cells from `at` on. False if they are too many, or one of them is a fault. */
static bool ways_to_end(tail_walk *walk, position at, uint32_t state, uint64_t *ways) {
    const line_graph *lines = walk->lines;
    *ways = at.line == lines->sweep.lines;
    if (*ways)
        return !diagram_faulty(lines->states, state);
    uint32_t key[] = {(uint32_t)(at.line - lines->body.end), (uint32_t)at.offset, state};
    uint32_t id = intern_add(lines->ctx, &walk->seen, key, COUNT_OF(key));
    if (id < walk->ways.count) {
        *ways = walk->ways.at[id];
        return true;
    }
    uint32_t step = id < MOST_TAIL_STATES ? machine_step_at(lines->rules, at) : NO_ID;
    position next =
        at.offset + 1 < lines->sweep.width ? (position){at.line, at.offset + 1} : (position){at.line + 1, 0};
    transitions out;
    if (step == NO_ID || !LIST_PUSH(lines->ctx, &walk->ways, 0) ||
        !diagram_transitions(lines->states, step, state, &out))
        return false;
    for (size_t k = 0; k < out.count; k++) {
        uint64_t more;
        if (!ways_to_end(walk, next, out.at[k].to, &more) || __builtin_add_overflow(*ways, more, ways))
            return false;
    }
    walk->ways.at[id] = *ways;
    return true;
}

static bool meets_tail(const line_graph *lines, size_t node) {
    return lines->nodes.at[node].line == lines_fold(lines, lines->body.end);
}

static bool weigh_by_tail(const line_graph *lines, uint64_t *weights) {
    tail_walk walk = {.lines = lines};
    bool done = true;
    for (size_t k = 0; done && k < lines->nodes.count; k++)
        done = !meets_tail(lines, k) ||
               ways_to_end(&walk, (position){lines->body.end, 0}, lines->nodes.at[k].state, &weights[k]);
    intern_free(lines->ctx, &walk.seen);
    LIST_FREE(lines->ctx, &walk.ways);
    return done;
}

static bool accepts(const line_graph *lines, const problem *shorter, const word_list *labels) {
    ways_context *ctx = lines->ctx;
    bool tiling = shorter->model->family == FAMILY_TILES;
    uint64_t covered;
    if (tiling && lines_overhang(lines, labels, &covered, 1))
        return false;
    uint32_t *symbols = memory_new(ctx, labels->count * (size_t)lines->sweep.width + 1, sizeof *symbols);
    for (size_t line = 0; symbols && line < labels->count; line++)
        for (int64_t offset = 0; offset < lines->sweep.width; offset++) {
            cell at = order_cell(&lines->sweep, (position){(int64_t)line, offset});
            uint32_t choice = intern_words(&lines->labels, labels->at[line])[offset];
            if (tiling)
                choice = choice == NO_CHOICE ? 0 : intern_words(&lines->tiles, choice)[0];
            symbols[(at.row - 1) * shorter->columns + at.column - 1] = choice;
        }
    verdict result = {0};
    bool accepted = symbols && evaluate_outcome(ctx, shorter, symbols, &result) && result.accepted;
    LIST_FREE(ctx, &result.cells);
    memory_free(ctx, symbols);
    return accepted;
}

/* Whether the witness is an outcome of the problem that ends with it. */
static bool may_stop(const line_graph *lines, const length_parameter *length, const word_list *labels) {
    const problem *question = lines->question;
    int64_t fewer = lines->sweep.lines - (int64_t)labels->count;
    problem *made = NULL;
    if (length->index != SIZE_MAX && fewer % length->grows.lines == 0)
        made = problem_with(lines->ctx, question, length->index,
                            question->bindings[length->index].number -
                                fewer / length->grows.lines * length->grows.step);
    problem shorter = made ? *made : *question;
    *(lines->sweep.by_columns ? &shorter.columns : &shorter.rows) = (int64_t)labels->count;
    bool accepted = context_ok(lines->ctx) && accepts(lines, &shorter, labels);
    if (lines->ctx->status == WAYS_INVALID) /* a rule that faults on so short an outcome */
        context_recover(lines->ctx);
    if (made)
        problem_free(lines->ctx, made);
    return accepted;
}

/* `ahead` and `next` are scratch. */
static bool gives_weights(const line_graph *lines, const uint64_t *stops, const uint64_t *weights,
                          uint64_t *ahead, uint64_t *next) {
    size_t size = lines->nodes.count * sizeof *ahead;
    memcpy(ahead, stops, size);
    for (int64_t line = lines->body.end; line < lines->sweep.lines; line++) {
        memset(next, 0, size);
        for (size_t k = 0; k < lines->moves.count; k++) {
            line_move taken = lines->moves.at[k];
            if (__builtin_add_overflow(next[taken.from], ahead[taken.to], &next[taken.from]))
                return false;
        }
        memcpy(ahead, next, size);
    }
    for (size_t k = 0; k < lines->nodes.count; k++)
        if (meets_tail(lines, k) && ahead[k] != weights[k])
            return false;
    return true;
}

bool dp_weigh_nodes(const line_graph *lines, const length_parameter *length, uint64_t *weights,
                    int64_t *tail) {
    ways_context *ctx = lines->ctx;
    size_t count = lines->nodes.count;
    *tail = lines->sweep.lines - lines->body.end;
    if (*tail > LONGEST_TAIL / lines->sweep.width || !weigh_by_tail(lines, weights))
        return false;
    uint64_t *stops = memory_new(ctx, 3 * count, sizeof *stops);
    word_list labels = {0};
    for (uint32_t node = 0; stops && node < count && context_ok(ctx); node++)
        stops[node] = lines_witness(lines, node, &labels) && may_stop(lines, length, &labels);
    if (stops && context_ok(ctx) && gives_weights(lines, stops, weights, stops + count, stops + 2 * count)) {
        memcpy(weights, stops, count * sizeof *weights);
        *tail = 0;
    }
    LIST_FREE(ctx, &labels);
    memory_free(ctx, stops);
    return context_ok(ctx);
}
