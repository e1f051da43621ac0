/* The sweep is run on the names of values, of which 0 is zero. A copy or a turn of the circle only moves
 * names about, and so costs nothing when the program runs.
 *
 * The circle of ends always begins at the next vertex: the edge from its left, the edges from above, the arc,
 * and then the edges that go down from the vertices already passed. */
#include "count/motzkin/program.h"

/* While it is compiled: its place in a growing list and in the program, its value, and its share of names. */
enum { ADDITION_BYTES = 64 };

/* The counts of one pattern, by linking. `names` is NULL if nothing leads to it. */
typedef struct {
    uint32_t *names;
    int strands;
    uint64_t sources;
} named_counts;

static const link_level *level_of(const link_compiler *compiler, const named_counts *counts) {
    return &compiler->links->levels[counts->strands];
}

/* Adds each count of `from` to the one of `to` that the table gives, or without a table to the same one. `to`
 * has this many more strands. A failure stays in the context. */
static void add_moved(link_compiler *compiler, named_counts *to, const named_counts *from,
                      const uint32_t *table, int more_strands) {
    if (!from->names)
        return;
    uint32_t count = level_of(compiler, from)->count;
    to->strands = from->strands + more_strands;
    to->sources |= from->sources;
    if (!to->names)
        to->names =
            arena_new(compiler->ctx, &compiler->names, level_of(compiler, to)->count, sizeof *to->names);
    if (!to->names || !LIST_RESERVE(compiler->ctx, &compiler->additions, compiler->additions.count + count))
        return;
    addition *next = compiler->additions.at + compiler->additions.count;
    uint32_t value = compiler->values;
    for (uint32_t k = 0; k < count; k++) {
        uint32_t target = table ? table[k] : k, name = from->names[k];
        if (target == NO_ID || !name)
            continue;
        if (to->names[target]) {
            *next++ = (addition){value, to->names[target], name};
            name = value++;
        }
        to->names[target] = name;
    }
    compiler->additions.count = (size_t)(next - compiler->additions.at);
    compiler->values = value;
}

static named_counts moved(link_compiler *compiler, named_counts from, const uint32_t *table,
                          int more_strands) {
    named_counts to = {0};
    add_moved(compiler, &to, &from, table, more_strands);
    return to;
}

/* Turns by so many points, or with -1 back by one. */
static named_counts turned(link_compiler *compiler, named_counts counts, int points) {
    const link_level *level = level_of(compiler, &counts);
    for (int k = 0; counts.strands && k < MAX(points, -points); k++)
        counts = moved(compiler, counts, points < 0 ? level->turned_back : level->turned, 0);
    return counts;
}

/* Sets the counts by how many ends leave a vertex, from those by how many meet there. */
static void meet(link_compiler *compiler, uint32_t vertex, const named_counts *meeting, bool may_begin,
                 named_counts *leaving) {
    if (vertex & VERTEX_BLOCKED) {
        leaving[0] = meeting[0];
        return;
    }
    if (!compiler->spanning && !(vertex & VERTEX_END))
        add_moved(compiler, &leaving[0], &meeting[0], NULL, 0);
    add_moved(compiler, &leaving[0], &meeting[2], level_of(compiler, &meeting[2])->joined, -1);
    leaving[1] = meeting[1];
    if (may_begin)
        leaving[2] = moved(compiler, meeting[0], level_of(compiler, &meeting[0])->begun, 1);
}

/* Takes the four patterns that differ only in the vertex's two edges, and lie `apart` in `counts`. */
static void pass_vertex(link_compiler *compiler, uint32_t vertex, bool arc_crossed, named_counts *counts,
                        size_t apart) {
    int arc_ends = vertex & VERTEX_END && arc_crossed, arc_begins = vertex & VERTEX_END && !arc_crossed;
    bool arc_first = vertex & VERTEX_ARC_BEFORE, arc_crosses = arc_begins || (arc_crossed && !arc_ends);
    int ways_on = !(vertex & VERTEX_LAST_ROW) + !(vertex & VERTEX_LAST_COLUMN);
    named_counts meeting[4] = {0}, leaving[4] = {0};
    meeting[arc_ends] = counts[0];
    add_moved(compiler, &meeting[1 + arc_ends], &counts[apart], NULL, 0);
    add_moved(compiler, &meeting[1 + arc_ends], &counts[2 * apart], NULL, 0);
    meeting[2 + arc_ends] = counts[3 * apart];
    for (int ends = 1; arc_ends && arc_first && ends <= 2; ends++)
        meeting[ends] = turned(compiler, meeting[ends], -1);
    meet(compiler, vertex, meeting, ways_on + arc_begins >= 2, leaving);
    for (int edges = 0; edges < 4; edges++) {
        int down = edges & 1, right = edges >> 1;
        int passed = down + ((arc_begins && arc_first) || (arc_crosses && vertex & VERTEX_LAST_COLUMN));
        bool leaves_board = (down && vertex & VERTEX_LAST_ROW) || (right && vertex & VERTEX_LAST_COLUMN);
        counts[(size_t)edges * apart] =
            leaves_board ? (named_counts){0} : turned(compiler, leaving[down + right + arc_begins], passed);
    }
}

static link_program *begin_program(link_compiler *compiler) {
    compiler->additions.count = 0;
    compiler->values = 1;
    return arena_new(compiler->ctx, &compiler->programs, 1, sizeof(link_program));
}

static named_counts add_input(link_compiler *compiler, link_program *program, uint32_t pattern, int strands) {
    uint32_t count = compiler->links->levels[strands].count;
    uint32_t *names = arena_new(compiler->ctx, &compiler->names, count, sizeof *names);
    for (uint32_t k = 0; names && k < count; k++)
        names[k] = compiler->values + k;
    program->inputs[program->input_count++] = (program_port){pattern, count, .first_slot = compiler->values};
    program->slots = compiler->values += (uint32_t)whole_patches(count);
    return (named_counts){names, strands, (uint64_t)1 << pattern};
}

static bool add_output(link_compiler *compiler, link_program *program, uint32_t pattern,
                       const named_counts *counts, const program_value *values) {
    uint32_t count = level_of(compiler, counts)->count;
    uint32_t *slots = arena_new(compiler->ctx, &compiler->programs, whole_patches(count), sizeof *slots);
    for (uint32_t k = 0; slots && k < count; k++)
        slots[k] = values[counts->names[k]].slot;
    program->outputs[program->output_count++] =
        (program_port){pattern, count, .slots = slots, .sources = counts->sources};
    return slots;
}

static const link_program *finish_program(link_compiler *compiler, link_program *program,
                                          const named_counts *outputs, uint32_t patterns) {
    ways_context *ctx = compiler->ctx;
    program_value *values = context_ok(ctx) ? memory_new(ctx, compiler->values, sizeof *values) : NULL;
    program->count = compiler->additions.count;
    addition *additions = arena_new(ctx, &compiler->programs, program->count + 1, sizeof *additions);
    bool ok = values && additions;
    if (ok) {
        for (uint32_t slot = 0; slot < program->slots; slot++)
            values[slot].slot = slot;
        for (const named_counts *counts = outputs; counts < outputs + patterns; counts++)
            for (uint32_t k = 0; counts->names && k < level_of(compiler, counts)->count; k++)
                values[counts->names[k]].uses = 1;
        list_copy(additions, compiler->additions.at, program->count * sizeof *additions);
        program->slots = add_assign_slots(additions, program->count, values, program->slots);
        program->additions = additions;
    }
    for (uint32_t pattern = 0; ok && pattern < patterns; pattern++)
        ok = !outputs[pattern].names || add_output(compiler, program, pattern, &outputs[pattern], values);
    compiler->program_bytes +=
        sizeof *program + program->count * sizeof *additions + program->slots * sizeof(uint32_t);
    memory_free(ctx, values);
    arena_free(ctx, &compiler->names);
    return ok ? program : NULL;
}

const link_program *compile_window(link_compiler *compiler, const board_window *window, int outside) {
    link_program *program = begin_program(compiler);
    if (!program)
        return NULL;
    named_counts counts[WINDOW_PATTERNS] = {0};
    uint32_t patterns = 2U << window->width;
    bool arc_crosses = window->arc_crosses;
    for (uint32_t pattern = 0; pattern < patterns; pattern++) {
        int ends = __builtin_popcount(pattern) + outside + arc_crosses;
        if (ends % 2 == 0 && !(pattern & 1 && window->vertices[0] & VERTEX_FIRST_COLUMN))
            counts[pattern] = add_input(compiler, program, pattern, ends / 2);
    }
    for (uint32_t k = 0; k < window->width; k++) {
        for (uint32_t pattern = 0; pattern < patterns; pattern++)
            if (!(pattern >> k & 3))
                pass_vertex(compiler, window->vertices[k], arc_crosses, counts + pattern, (size_t)1 << k);
        arc_crosses ^= (window->vertices[k] & VERTEX_END) != 0;
    }
    return finish_program(compiler, program, counts, patterns);
}

/* Reads every linking of the other half as brackets, in the order of their numbers, and appends the name of
 * its sum. Each closing bracket joins two ends of this half, so linkings that begin alike share their
 * additions. The depth is at most the number of ends. */
static void join_each(link_compiler *compiler, named_counts counts, int open, uint32_t **sums) {
    if (!counts.names || !context_ok(compiler->ctx))
        return;
    if (!counts.strands) {
        *(*sums)++ = counts.names[LINKING_CLOSED];
        return;
    }
    if (open < counts.strands)
        join_each(compiler, turned(compiler, counts, 1), open + 1, sums);
    if (open)
        join_each(compiler,
                  moved(compiler, turned(compiler, counts, -1), level_of(compiler, &counts)->joined, -1),
                  open - 1, sums);
}

const link_program *compile_join(link_compiler *compiler, int ends, bool arc_crosses, bool turns) {
    link_program *program = begin_program(compiler);
    if (!program)
        return NULL;
    named_counts counts = add_input(compiler, program, 0, (ends + arc_crosses) / 2);
    named_counts sums = moved(compiler, counts, NULL, 0);
    if (sums.names && !compiler->links->any_cycles) {
        uint32_t *next = sums.names;
        if (counts.strands)
            join_each(compiler, counts, 0, &next);
        else
            SWAP(sums.names[LINKING_UNBEGUN], sums.names[LINKING_CLOSED]);
        if (turns) /* the arc stays last */
            sums =
                turned(compiler, moved(compiler, sums, level_of(compiler, &sums)->reversed, 0), arc_crosses);
    }
    return finish_program(compiler, program, &sums, 1);
}

/* It follows join_each, where a closing bracket makes at most one addition for each linking. */
double join_bytes(bool any_cycles, int strands) {
    double bytes[MOST_STRANDS + 1][MOST_STRANDS + 2] = {0};
    for (int k = 1; k <= strands && !any_cycles; k++)
        for (int open = k; open >= 0; open--)
            bytes[k][open] =
                bytes[k][open + 1] +
                (open ? bytes[k - 1][open - 1] + (double)links_count(false, k) * ADDITION_BYTES : 0);
    return bytes[strands][0];
}

void compiler_free(link_compiler *compiler) {
    arena_free(compiler->ctx, &compiler->programs);
    compiler->program_bytes = 0;
    LIST_FREE(compiler->ctx, &compiler->additions);
}
