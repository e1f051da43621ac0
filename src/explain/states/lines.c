#include "explain/states/lines.h"

#include "compile/placement.h"

#include <string.h>

/* They keep the walk to about a tenth of a second. */
enum { MOST_NODES = 3000, MOST_MOVES = 200000, MOST_CHOICES = 1000000, MOST_RULED_SYMBOLS = 2048 };

typedef struct {
    line_graph *lines;
    uint32_t from;
    int64_t line;
    uint32_t steps[WIDEST_LINE], label[WIDEST_LINE];
    word_list tiles[WIDEST_LINE]; /* for a tiling: the tile of each choice */
    size_t choices;
    int64_t prepared; /* the line that `steps` and `tiles` are for */
} line_walk;

int64_t lines_fold(const line_graph *lines, int64_t line) {
    return lines->repeats && line > lines->body.first
               ? lines->body.first + (line - lines->body.first) % lines->period
               : line;
}

static uint32_t find_node(line_graph *lines, line_node node) {
    uint32_t key[] = {node.state, (uint32_t)node.line};
    uint32_t id = intern_add(lines->ctx, &lines->keys, key, COUNT_OF(key));
    return id == lines->nodes.count && !LIST_PUSH(lines->ctx, &lines->nodes, node) ? NO_ID : id;
}

static bool name_tiles(line_graph *lines, position at, word_list *ids) {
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

static bool prepare_line(line_walk *walk) {
    line_graph *lines = walk->lines;
    for (int64_t offset = 0; walk->prepared != walk->line && offset < lines->sweep.width; offset++) {
        position at = {walk->line, offset};
        walk->steps[offset] = machine_step_at(lines->rules, at);
        if (walk->steps[offset] == NO_ID ||
            (lines->question->model->family == FAMILY_TILES && !name_tiles(lines, at, &walk->tiles[offset])))
            return false;
    }
    walk->prepared = walk->line;
    return true;
}

static bool add_move(line_walk *walk, uint32_t state) {
    line_graph *lines = walk->lines;
    line_node reached = {.state = state,
                         .line = lines_fold(lines, walk->line + 1),
                         .depth = lines->nodes.at[walk->from].depth + 1,
                         .arrival = (uint32_t)lines->moves.count};
    uint32_t label = intern_add(lines->ctx, &lines->labels, walk->label, (size_t)lines->sweep.width);
    uint32_t to = label == NO_ID ? NO_ID : find_node(lines, reached);
    return to != NO_ID && LIST_PUSH(lines->ctx, &lines->moves, (line_move){walk->from, to, label}) &&
           lines->moves.count < MOST_MOVES;
}

/* False after a failure, and when the budget is spent. */
static bool fill_line(line_walk *walk, int64_t offset, uint32_t state) {
    line_graph *lines = walk->lines;
    if (offset == lines->sweep.width)
        return add_move(walk, state);
    transitions out;
    if (!diagram_transitions(lines->states, walk->steps[offset], state, &out))
        return false;
    for (size_t k = 0; k < out.count; k++) {
        uint32_t choice = out.at[k].label;
        walk->label[offset] = choice < walk->tiles[offset].count ? walk->tiles[offset].at[choice] : choice;
        if (++walk->choices > MOST_CHOICES || !fill_line(walk, offset + 1, out.at[k].to))
            return false;
    }
    return true;
}

static bool expand(line_walk *walk, uint32_t from) {
    line_graph *lines = walk->lines;
    size_t first = lines->moves.count, known = lines->nodes.count;
    walk->from = from;
    walk->line = lines->nodes.at[from].line;
    bool past_the_end = !lines->repeats && walk->line == lines->sweep.lines;
    if (!past_the_end && !(prepare_line(walk) && fill_line(walk, 0, lines->nodes.at[from].state))) {
        lines->moves.count = first;
        lines->nodes.count = known;
        return false;
    }
    lines->nodes.at[from].first_move = first;
    lines->nodes.at[from].end_move = lines->moves.count;
    return true;
}

bool lines_can_open(const problem *question, bool by_columns) {
    int64_t width = order_of(question, by_columns).width;
    return width > 0 && width <= WIDEST_LINE &&
           (question->symbols.count <= MOST_RULED_SYMBOLS || !question->rules.count);
}

bool lines_open(ways_context *ctx, const problem *question, bool by_columns, line_graph *lines) {
    *lines = (line_graph){.ctx = ctx, .question = question, .sweep = order_of(question, by_columns)};
    lines->rules = machine_new(ctx, question, (machine_options){.by_columns = by_columns});
    lines->states = lines->rules ? diagram_new(ctx, lines->rules, false) : NULL;
    if (!lines->states || find_node(lines, (line_node){.arrival = NO_ID}) == NO_ID)
        return false;
    const zones *found = machine_zones(lines->rules);
    lines->period = MAX(found->period, 1);
    if (found->repeating.count == 1) {
        lines->body = found->repeating.at[0];
        lines->repeats = lines->body.end - lines->body.first >= lines->period;
    }
    line_walk walk = {.lines = lines, .prepared = -1};
    while (!lines_complete(lines) && lines->nodes.count < MOST_NODES &&
           context_poll(ctx, "finding the states", -1) && expand(&walk, (uint32_t)lines->expanded))
        lines->expanded++;
    for (size_t k = 0; k < WIDEST_LINE; k++)
        LIST_FREE(ctx, &walk.tiles[k]);
    return context_ok(ctx);
}

void lines_close(line_graph *lines) {
    ways_context *ctx = lines->ctx;
    if (lines->states)
        diagram_free(lines->states);
    if (lines->rules)
        machine_free(lines->rules);
    LIST_FREE(ctx, &lines->nodes);
    LIST_FREE(ctx, &lines->moves);
    intern_free(ctx, &lines->keys);
    intern_free(ctx, &lines->labels);
    intern_free(ctx, &lines->tiles);
}

bool lines_witness(const line_graph *lines, uint32_t node, word_list *labels) {
    size_t depth = (size_t)lines->nodes.at[node].depth;
    if (!LIST_RESERVE(lines->ctx, labels, depth + 1))
        return false;
    labels->count = depth;
    while (depth--) {
        line_move last = lines->moves.at[lines->nodes.at[node].arrival];
        labels->at[depth] = last.label;
        node = last.from;
    }
    return true;
}

size_t lines_overhang(const line_graph *lines, const word_list *labels, uint64_t *covered, size_t room) {
    size_t furthest = 0;
    memset(covered, 0, room * sizeof *covered);
    for (size_t line = 0; line < labels->count; line++)
        for (int64_t offset = 0; offset < lines->sweep.width; offset++) {
            uint32_t laid = intern_words(&lines->labels, labels->at[line])[offset];
            for (size_t k = 1; laid != NO_CHOICE && k < intern_length(&lines->tiles, laid); k += 2) {
                const uint32_t *part = intern_words(&lines->tiles, laid) + k;
                if (line + part[0] < labels->count)
                    continue;
                size_t ahead = line + part[0] - labels->count;
                furthest = MAX(furthest, ahead + 1);
                covered[MIN(ahead, room - 1)] |= (uint64_t)1 << part[1];
            }
        }
    return furthest;
}
