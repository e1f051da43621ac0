/* The lists of a scheme: a pattern's automaton, the ways round of tiles, and the leaps of pieces. */
#include "scheme/deriver.h"

#include "compile/automaton/automaton.h"
#include "lang/pattern/pattern.h"

#include <stdlib.h>

enum { MOST_MATCHER_ENTRIES = 6000, MOST_SHAPES = 256 };

static bool pattern_is_known(const deriver *work, const scheme_part *part) {
    const model *parsed = work->model;
    span pattern = part->node->pattern;
    bool known = !part->turn || part->turn->unrolled || !part->turn->statement->loop_count;
    for (size_t k = 0; known && k < parsed->symbols.count; k++)
        known = expr_is_known(work->model, work->given, parsed->symbols.at[k]);
    for (size_t k = 0; known && k < parsed->settings.count; k++) {
        span where = expr_span(parsed->settings.at[k]);
        known = where.offset < pattern.offset || where.offset > pattern.offset + pattern.length ||
                expr_is_known(work->model, work->given, parsed->settings.at[k]);
    }
    return known;
}

static void tabulate(deriver *work, automaton *reader, size_t symbols, bool counts, scheme_matcher *made) {
    LIST(uint32_t) examples = {0}, states = {0};
    for (uint32_t symbol = 0; symbol < symbols && examples.count <= MOST_MATCHER_ENTRIES; symbol++) {
        uint32_t class = 0;
        while (class < examples.count &&
               automaton_class_of(reader, examples.at[class]) != automaton_class_of(reader, symbol))
            class ++;
        if ((class == examples.count && !KEEP(work, &examples, symbol)) ||
            !KEEP(work, &made->class_of, class))
            return;
    }
    if (!KEEP(work, &states, AUTOMATON_SPENT) || !KEEP(work, &states, AUTOMATON_START) ||
        !KEEP(work, &states, AUTOMATON_SPENT))
        return;
    made->classes = examples.count;
    for (size_t entry = 0; entry < 2 * states.count * made->classes && entry <= 2 * MOST_MATCHER_ENTRIES;
         entry++) {
        size_t from = entry / 2 / made->classes, last = entry % 2;
        automaton_step step = {AUTOMATON_SPENT, from == MATCHER_FOUND && !counts};
        if (states.at[from] != AUTOMATON_SPENT &&
            !automaton_read(work->ctx, reader, states.at[from], examples.at[entry / 2 % made->classes], last,
                            &step))
            return;
        uint32_t to = 0;
        while (to < states.count && states.at[to] != step.state)
            to++;
        if ((to == states.count && !KEEP(work, &states, step.state)) ||
            !KEEP(work, &made->next[last], step.paid && !counts ? MATCHER_FOUND : to) ||
            !KEEP(work, &made->paid[last], step.paid))
            return;
    }
    made->states = states.count;
}

/* A problem of one cell that has only the model's symbols, which is all that a pattern needs. */
static problem *bare_problem(deriver *work) {
    const model *parsed = work->model;
    size_t count = parsed->parameters.count;
    model *bare = arena_new(work->ctx, &work->made->pool, 1, sizeof *bare);
    parameter *parameters = arena_new(work->ctx, &work->made->pool, count + 1, sizeof *parameters);
    binding *values = arena_new(work->ctx, &work->made->pool, count + 1, sizeof *values);
    if (!bare || !parameters || !values)
        return NULL;
    *bare = (model){parsed->source,
                    FAMILY_SEQUENCE,
                    parsed->shape,
                    .rows = parsed->columns,
                    .columns = parsed->columns,
                    .wrap_rows = parsed->wrap_rows,
                    .parameters = {parameters, count, count},
                    .map = SIZE_MAX,
                    .lets = parsed->lets,
                    .long_names = parsed->long_names,
                    .symbols = parsed->symbols,
                    .memo_count = parsed->memo_count};
    for (size_t k = 0; k < count; k++) {
        const parameter *declared = &parsed->parameters.at[k];
        bool kept = work->given[k].given ||
                    (declared->definition && expr_is_known(work->model, work->given, declared->definition));
        parameters[k] =
            kept ? *declared : (parameter){declared->name, PARAMETER_INTEGER, .where = declared->where};
        values[k] = kept ? work->given[k] : (binding){.given = true};
    }
    return problem_new(work->ctx, bare, values);
}

void derive_matcher(deriver *work, scheme_part *part) {
    if (!pattern_is_known(work, part)) {
        derive_refuse(work, part->node->where, "a pattern and its symbols must not depend on the input");
        return;
    }
    int64_t loops[MOST_SLOTS] = {0};
    list_copy(loops, part->turn ? part->turn->loops : NULL, part->turn ? sizeof part->turn->loops : 0);
    scheme_matcher *made = &part->matcher;
    problem *bare = bare_problem(work);
    automaton *reader = bare ? automaton_new(work->ctx, bare, part->node, loops) : NULL;
    if (reader) {
        tabulate(work, reader, bare->symbols.count, part->node->tracker == TRACK_MATCHES, made);
        const pattern_part *whole =
            pattern_parse(work->ctx, &work->made->pool, bare, part->node->syntax, loops);
        made->matches_empty = whole && pattern_empty_at(whole, GAP_AT_START | GAP_AT_END);
    }
    automaton_free(work->ctx, reader);
    problem_free(work->ctx, bare);
    if (context_ok(work->ctx) &&
        (made->states * made->classes > MOST_MATCHER_ENTRIES || made->class_of.count > MOST_MATCHER_ENTRIES))
        derive_refuse(work, part->node->where, "its automaton is too large to write out");
}

static void add_shape(deriver *work, scheme_tile shape) {
    scheme *made = work->made;
    qsort(shape.cells.at, shape.cells.count, sizeof *shape.cells.at, compare_cells);
    for (size_t k = shape.cells.count; k--;)
        shape.cells.at[k] = (cell){shape.cells.at[k].row - shape.cells.at[0].row,
                                   shape.cells.at[k].column - shape.cells.at[0].column};
    for (const scheme_tile *other = made->tiles.at; other < LIST_END(&made->tiles); other++) {
        bool same = value_equal(other->name, shape.name) && other->cells.count == shape.cells.count;
        for (size_t k = 0; same && k < shape.cells.count; k++)
            same = compare_cells(&other->cells.at[k], &shape.cells.at[k]) == 0;
        if (same)
            return;
    }
    (void)KEEP(work, &made->tiles, shape);
}

static bool draw(deriver *work, const tile_form *form, const knowledge *known, scheme_tile *drawn) {
    cell at = {0}, size = {0};
    for (size_t k = 0; !form->height && k < form->drawing.length; k++) {
        char mark = form->drawing.source->text[form->drawing.offset + k];
        (void)(mark != '#' || KEEP(work, &drawn->cells, at));
        at = mark == '/' ? (cell){at.row + 1, 0} : (cell){at.row, at.column + (mark != ' ')};
    }
    if (form->height &&
        (!known_integer(known, lowered_of(form->height), &size.row) ||
         !known_integer(known, lowered_of(form->width), &size.column) || size.row > LONGEST_REACH ||
         size.column > LONGEST_REACH || size.row < 1 || size.column < 1))
        return false;
    for (int64_t k = 0; k < size.row * size.column; k++)
        (void)KEEP(work, &drawn->cells, (cell){k / size.column, k % size.column});
    return drawn->cells.count && drawn->cells.count <= 2 * LONGEST_REACH;
}

static bool add_tile(deriver *work, const tile_form *form, int64_t *loops, size_t level) {
    knowledge known = {work->model, work->given, loops, level};
    int64_t last, passes = 1;
    if (level < form->statement->loop_count) {
        const loop *range = &form->statement->loops[level];
        bool fine = known_integer(&known, lowered_of(range->first), &loops[level]) &&
                    known_integer(&known, lowered_of(range->last), &last) && last <= LONGEST_REACH &&
                    loops[level] >= 0;
        for (; fine && loops[level] <= last; loops[level]++)
            fine =
                context_poll(work->ctx, "finding the states", -1) && add_tile(work, form, loops, level + 1);
        return fine;
    }
    scheme_tile drawn = {.name = form->name};
    if (form->statement->filter && !known_integer(&known, lowered_of(form->statement->filter), &passes))
        return false;
    if (passes && !draw(work, form, &known, &drawn))
        return false;
    for (int way = 0; passes && way < (form->freedom == TURN_AND_FLIP ? 8
                                       : form->freedom == TURN_ONLY   ? 4
                                                                      : 1);
         way++) {
        scheme_tile shape = {.name = form->name};
        for (size_t k = 0; k < drawn.cells.count; k++) {
            cell at = drawn.cells.at[k];
            if (!KEEP(work, &shape.cells, at))
                return false;
            drawn.cells.at[k] = way == 3 ? (cell){at.row, -at.column} : (cell){at.column, -at.row};
        }
        add_shape(work, shape);
    }
    return work->made->tiles.count <= MOST_SHAPES;
}

void derive_tiles(deriver *work) {
    const model *parsed = work->model;
    int64_t loops[MOST_LOOPS];
    for (size_t k = 0; k < parsed->tiles.count; k++)
        if (!add_tile(work, &parsed->tiles.at[k], loops, 0))
            derive_refuse(work, parsed->tiles.at[k].statement->where,
                          "a tile must be small, and must not depend on the input");
    if (parsed->family == FAMILY_TILES && !work->made->tiles.count)
        derive_refuse(work, parsed->shape, "there is no tile");
    if (parsed->family == FAMILY_TILES)
        derive_part(work, (scheme_part){.kind = PART_COVERED});
}

void derive_attacks(deriver *work) {
    knowledge known = derive_knowledge(work, NULL);
    for (size_t k = 0; k < work->model->pieces.count; k++) {
        cell_area area = lowered_attacks(work->ctx, &work->made->pool, &work->model->pieces.at[k]);
        for (const leap_form *leap = area.leaps; leap && leap < area.leaps + area.leap_count; leap++) {
            cell at = {0};
            if (leap->slides || !known_integer(&known, leap->offset[0], &at.row) ||
                !known_integer(&known, leap->offset[1], &at.column) ||
                MAX(at.row, at.column) > LONGEST_REACH || MIN(at.row, at.column) < -LONGEST_REACH)
                derive_refuse(work, area.where, "a profile holds only attacks that leap a short, fixed way");
            work->made->cells->depth = KEEP(work, &work->made->attacks, (scheme_attack){k + 1, at});
        }
    }
}
