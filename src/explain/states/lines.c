#include "explain/states/lines.h"

#include "compile/placement.h"
#include "trellis/trellis.h"

#include <string.h>

/* They keep the work to about a tenth of a second. */
enum { MOST_NODES = 3000, MOST_MOVES = 200000, MOST_CHOICES = 1000000, MOST_RULED_SYMBOLS = 2048 };

/* Each symbol of a cell may rewrite all the compiled rules. This bounds their bytes times the symbols. */
static const double MOST_REWRITTEN_BYTES = 2e8;

/* The source of the trellis. A transition is one way to fill a line. */
typedef struct {
    trellis_source source;
    line_trellis *lines;
    int64_t prepared; /* the line that `steps` and `tiles` are for */
    uint32_t steps[WIDEST_LINE], label[WIDEST_LINE];
    word_list tiles[WIDEST_LINE]; /* for a tiling: the tile of each choice */
    size_t choices;
    transition_list found;
} line_source;

int64_t lines_fold(const line_trellis *lines, int64_t line) {
    return lines->repeats && line > lines->body.first
               ? lines->body.first + (line - lines->body.first) % lines->period
               : line;
}

static bool name_tiles(line_trellis *lines, position at, word_list *ids) {
    ways_context *ctx = lines->ctx;
    placements found = {0};
    word_list key = {0};
    bool done = placements_at(ctx, lines->question, &lines->sweep, at, &found);
    ids->count = 0;
    for (size_t k = 0; done && k < found.tiles.count; k++) {
        placement laid = found.tiles.at[k];
        key.count = 0;
        done = LIST_PUSH(ctx, &key, laid.symbol);
        for (size_t part = 0; done && part < laid.count; part++) {
            position covered = found.cells.at[laid.first + part];
            done = LIST_PUSH(ctx, &key, (uint32_t)MIN(covered.line - at.line, INT32_MAX)) &&
                   LIST_PUSH(ctx, &key, (uint32_t)covered.offset);
        }
        done =
            done && LIST_PUSH(ctx, ids, intern_add(ctx, &lines->tiles, key.at, key.count)) && context_ok(ctx);
    }
    placements_free(ctx, &found);
    LIST_FREE(ctx, &key);
    return done;
}

static bool prepare_line(line_source *self, int64_t line) {
    line_trellis *lines = self->lines;
    for (int64_t offset = 0; self->prepared != line && offset < lines->sweep.width; offset++) {
        position at = {line, offset};
        self->steps[offset] = machine_step_at(lines->compiled, at);
        if (self->steps[offset] == NO_ID || (lines->tiling && !name_tiles(lines, at, &self->tiles[offset])))
            return false;
    }
    self->prepared = line;
    return true;
}

/* False after a failure, and when the budget is spent. */
static bool fill_line(line_source *self, int64_t offset, uint32_t state) {
    line_trellis *lines = self->lines;
    if (offset == lines->sweep.width) {
        uint32_t label = intern_add(lines->ctx, &lines->labels, self->label, (size_t)offset);
        return label != NO_ID &&
               LIST_PUSH(lines->ctx, &self->found, (transition){.to = state, .label = label}) &&
               lines->moves.count + self->found.count < MOST_MOVES;
    }
    transitions out;
    if (!diagram_transitions(lines->states, self->steps[offset], state, &out))
        return false;
    for (size_t k = 0; k < out.count; k++) {
        uint32_t choice = out.at[k].label;
        self->label[offset] = choice < self->tiles[offset].count ? self->tiles[offset].at[choice] : choice;
        if (++self->choices > MOST_CHOICES || !fill_line(self, offset + 1, out.at[k].to))
            return false;
    }
    return true;
}

static bool leave_line(trellis_source *unrolled, size_t line, uint32_t state, transitions *out) {
    line_source *self = (line_source *)unrolled;
    bool past_the_end = !self->lines->repeats && line == unrolled->steps;
    self->found.count = 0;
    bool done = past_the_end || (prepare_line(self, (int64_t)line) && fill_line(self, 0, state));
    *out = (transitions){self->found.at, self->found.count, NULL};
    return done;
}

/* Spells out the branches of the node that was followed last, and notes how each new node is first reached.
 */
static bool add_moves(line_trellis *lines, const trellis *part) {
    uint32_t from = (uint32_t)lines->expanded++;
    int64_t depth = lines->nodes.at[from].depth + 1;
    lines->nodes.at[from].first_move = lines->moves.count;
    for (const branch *next = trellis_branches(part, from); next < trellis_branches(part, from + 1); next++) {
        line_node reached = {.state = part->states.at[next->to],
                             .line = lines_fold(lines, depth),
                             .depth = depth,
                             .arrival = (uint32_t)lines->moves.count};
        if (next->to == lines->nodes.count && !LIST_PUSH(lines->ctx, &lines->nodes, reached))
            return false;
        for (uint32_t k = 0; k < next->run; k++)
            if (!LIST_PUSH(lines->ctx, &lines->moves, (transition){from, next->to, next->first + k, 0}))
                return false;
    }
    lines->nodes.at[from].end_move = lines->moves.count;
    return true;
}

const char *lines_noun(const problem *question, bool by_columns) {
    return question->model->family == FAMILY_SEQUENCE || order_of(question, by_columns).width == 1 ? "cell"
           : by_columns                                                                            ? "column"
                                                                                                   : "row";
}

bool lines_can_open(const problem *question, bool by_columns) {
    int64_t width = order_of(question, by_columns).width;
    return width > 0 && width <= WIDEST_LINE &&
           (question->symbols.count <= MOST_RULED_SYMBOLS || !question->rules.count);
}

bool lines_open(phrasebook *book, const problem *question, bool by_columns, line_trellis *lines) {
    ways_context *ctx = book->ctx;
    *lines = (line_trellis){ctx,
                            book,
                            question,
                            lines_noun(question, by_columns),
                            question->model->family == FAMILY_TILES,
                            .sweep = order_of(question, by_columns)};
    if (!lines_can_open(question, by_columns)) /* a longer sample may have another width */
        return false;
    double before = (double)ctx->memory_used;
    lines->compiled = machine_new(ctx, question, (machine_options){.by_columns = by_columns});
    double bytes = (double)ctx->memory_used - before;
    if (bytes > 1 << 20 && bytes * (double)question->symbols.count > MOST_REWRITTEN_BYTES)
        return false;
    lines->states = lines->compiled ? diagram_new(ctx, lines->compiled, false) : NULL;
    if (!lines->states || !LIST_PUSH(ctx, &lines->nodes, (line_node){.arrival = NO_ID}))
        return false;
    const zones *found = machine_zones(lines->compiled);
    lines->period = MAX(found->period, 1);
    if (found->repeating.count == 1) {
        lines->body = found->repeating.at[0];
        lines->repeats = lines->body.end - lines->body.first >= lines->period;
    }
    line_source unrolled = {{.ctx = ctx, .steps = (size_t)lines->sweep.lines, .leave = leave_line},
                            .lines = lines,
                            .prepared = -1};
    trellis part = {.source = &unrolled.source,
                    .phase = "finding the states",
                    .head = (size_t)lines->body.first,
                    .period = lines->repeats ? (size_t)lines->period : 0};
    bool going = trellis_begin(&part, 0, &(uint32_t){0}, 1);
    while (going && !lines_complete(lines) && lines->nodes.count < MOST_NODES)
        going = context_poll(ctx, part.phase, -1) && trellis_follow(&part) && add_moves(lines, &part);
    trellis_free(&part);
    LIST_FREE(ctx, &unrolled.found);
    for (size_t k = 0; k < WIDEST_LINE; k++)
        LIST_FREE(ctx, &unrolled.tiles[k]);
    lines->witness = book_new(book, lines->nodes.count + 1, sizeof *lines->witness);
    return context_ok(ctx);
}

void lines_close(line_trellis *lines) {
    ways_context *ctx = lines->ctx;
    diagram_free(lines->states);
    machine_free(lines->compiled);
    LIST_FREE(ctx, &lines->nodes, &lines->moves);
    intern_free(ctx, &lines->labels);
    intern_free(ctx, &lines->tiles);
}

word_list lines_witness(const line_trellis *lines, uint32_t node) {
    word_list labels = {.at = lines->witness, .count = (size_t)lines->nodes.at[node].depth};
    for (size_t depth = labels.count; depth--;) {
        transition last = lines->moves.at[lines->nodes.at[node].arrival];
        labels.at[depth] = last.label;
        node = last.from;
    }
    return labels;
}

size_t lines_overhang(const line_trellis *lines, word_list labels, uint64_t *covered, size_t room) {
    size_t furthest = 0;
    memset(covered, 0, room * sizeof *covered);
    for (size_t line = 0; line < labels.count; line++)
        for (int64_t offset = 0; offset < lines->sweep.width; offset++) {
            uint32_t laid = intern_words(&lines->labels, labels.at[line])[offset];
            for (size_t k = 1; laid != NO_CHOICE && k < intern_length(&lines->tiles, laid); k += 2) {
                const uint32_t *part = intern_words(&lines->tiles, laid) + k;
                if (line + part[0] < labels.count)
                    continue;
                size_t ahead = line + part[0] - labels.count;
                furthest = MAX(furthest, ahead + 1);
                covered[MIN(ahead, room - 1)] |= (uint64_t)1 << part[1];
            }
        }
    return furthest;
}
