/* Goes through the model's statements. */
#include "scheme/deriver.h"

enum { MOST_TURNS = 200 };

/* Whether the turns of its `for`s need parts or offsets of their own. */
static bool needs_unrolling(const lowered_rule *stated) {
    bool needed = false;
    for (size_t k = 0; k < stated->read_count; k++) {
        const lowered *read = stated->reads[k];
        needed |= read->kind != LOWERED_CELL ||
                  (read->uses & USES_LOOP && (stated->indices || stated->read_count > 1));
    }
    return needed;
}

/* Counts the turns from this loop inwards, and adds a site for each unless `sites` is NULL. SIZE_MAX if they
 * are many, or hang on the input. */
static size_t unroll(deriver *work, const rule_form *form, scheme_turn turn, size_t level, site_list *sites,
                     int must) {
    if (level == form->statement->loop_count || !turn.unrolled) {
        const scheme_turn *kept =
            sites ? arena_copy(work->ctx, &work->made->pool, &turn, 1, sizeof turn) : NULL;
        scheme_site *site = kept ? derive_site(work, lowered_of(form->condition), kept, must) : NULL;
        if (site && KEEP(work, sites, site))
            site->valued = !must;
        return 1;
    }
    knowledge known = {work->model, work->given, turn.loops, level};
    const loop *range = &form->statement->loops[level];
    int64_t first, last;
    size_t count = 0;
    if (!known_integer(&known, lowered_of(range->first), &first) ||
        !known_integer(&known, lowered_of(range->last), &last) || first < INT32_MIN || last > INT32_MAX)
        return SIZE_MAX;
    for (turn.loops[level] = first; turn.loops[level] <= last; turn.loops[level]++) {
        size_t more = unroll(work, form, turn, level + 1, sites, must);
        if (more == SIZE_MAX || (count += MAX(more, 1U)) > MOST_TURNS)
            return SIZE_MAX;
    }
    return count;
}

static void add_sites(deriver *work, const rule_form *form, site_list *sites, int must) {
    scheme_turn turn = {form->statement, .unrolled = true};
    turn.unrolled =
        needs_unrolling(rule_lowered(form)) && unroll(work, form, turn, 0, NULL, must) != SIZE_MAX;
    unroll(work, form, turn, 0, sites, must);
}

static bool definition_exists(const scheme *made, const scheme_part *part, int64_t at) {
    return definition_is_fixed(&made->model->definitions.at[part->index], at) || at >= part->exists_from;
}

static bool line_exists(const scheme *made, const scheme_site *line, int64_t at) {
    for (size_t k = 0; k < line->reads.count; k++) {
        const scheme_read *read = &line->reads.at[k];
        int64_t named = at + (read->kind == READ_AREA ? line->low[AXIS_ROWS] : read->offset[AXIS_ROWS]);
        if (read->part && read->part->kind == PART_DEFINITION ? !definition_exists(made, read->part, named)
            : read->kind == READ_NEAR || read->kind == READ_AREA ||
                    (read->part && read->part->kind == PART_MEMO)
                ? named < 1
                : read->node->area && read->node->area->first[0] &&
                      read->node->area->first[0]->kind != LOWERED_CONSTANT)
            return false;
    }
    return true;
}

/* Each definition is first taken to exist from place 1 on, and that place is put off until all agree. */
static void find_existence(deriver *work) {
    enum { HORIZON = 3 * LONGEST_REACH };
    const scheme *made = work->made;
    for (bool changed = true; changed && context_ok(work->ctx);) {
        changed = false;
        for (size_t k = 0; k < made->parts.count; k++) {
            scheme_part *part = made->parts.at[k];
            if (part->kind != PART_DEFINITION)
                continue;
            const definition_form *defined = &made->model->definitions.at[part->index];
            bool begun = false, broken = false;
            for (int64_t at = 1; at <= HORIZON; at++) {
                if (definition_is_fixed(defined, at))
                    continue;
                bool exists = line_exists(made, part->lines.at[0], at);
                broken |= begun && !exists;
                begun |= exists;
                changed |= !exists && part->exists_from <= at;
                part->exists_from = exists ? part->exists_from : MAX(part->exists_from, at + 1);
            }
            for (size_t line = 0; line < defined->fixed_count; line++)
                broken |= !line_exists(made, part->lines.at[line + 1], defined->fixed[line].index);
            work->made->head = MAX(made->head, part->exists_from + part->depth);
            if (broken || !begun)
                derive_refuse(work, defined->where, "this definition lacks a value at some places");
        }
    }
}

static void derive_all(deriver *work) {
    scheme *made = work->made;
    const model *parsed = work->model;
    *made = (scheme){parsed, .uniform = parsed->family == FAMILY_SEQUENCE, .head = 1, .tail = 1,
                     .pool = made->pool};
    made->cells = derive_part(work, (scheme_part){.kind = PART_CELLS});
    derive_tiles(work);
    derive_attacks(work);
    for (size_t k = 0; k < parsed->rules.count && context_ok(work->ctx); k++)
        add_sites(work, &parsed->rules.at[k], &made->rules, parsed->rules.at[k].forbidden ? -1 : 1);
    if (parsed->goal.kind != GOAL_NONE)
        derive_gains(work, lowered_of(parsed->goal.expression), NULL, true);
    for (size_t k = 0; k < parsed->weights.count && !goal_is_best(&parsed->goal) && context_ok(work->ctx);
         k++) {
        const rule_form *form = &parsed->weights.at[k];
        if (made->goal || form->statement->loop_count || form->statement->filter ||
            rule_lowered(form)->indices || !derive_gains(work, lowered_of(form->condition), NULL, false))
            add_sites(work, form, &made->weights, 0);
    }
    for (size_t k = 0; k < made->parts.count; k++) {
        scheme_part *part = made->parts.at[k];
        part->exists_from = 1;
        for (scheme_test *test = part->tests.at; test < LIST_END(&part->tests); test++)
            test->required &= !test->site->skippable;
    }
    find_existence(work);
}

/* The element or remainder in which the cell is all that is read, as in b[x[i]]; or NULL. */
static const lowered *wrapper_of(const lowered *node, const lowered *read) {
    bool wraps = node->kind == LOWERED_ELEMENT || lowered_is_operation(node, OP_REMAINDER), holds = false;
    const lowered *found = NULL;
    for (size_t k = 0; k < node->count; k++) {
        holds |= node->operands[k] == read;
        wraps &= node->operands[k] == read || !node->operands[k]->uses;
        found = found ? found : wrapper_of(node->operands[k], read);
    }
    return wraps && holds ? node : found;
}

/* If an earlier cell is read in just one place, and there through a wrapper, that is all a state needs of it.
 */
static const lowered *find_memo(const scheme *made) {
    const lowered *found = NULL;
    size_t uses = 0;
    for (size_t k = 0; k < made->sites.count; k++) {
        const scheme_site *site = made->sites.at[k];
        for (const scheme_read *read = site->reads.at; read < LIST_END(&site->reads); read++) {
            bool earlier = read->kind == READ_NEAR && read->offset[AXIS_ROWS] < site->high[AXIS_ROWS];
            uses += earlier + 2 * (read->kind == READ_AREA || site->loose);
            found = earlier && read->node->uses == (USES_CELLS | USES_ROW)
                        ? wrapper_of(site->node, read->node)
                        : found;
        }
    }
    return uses == 1 && !scheme_is_board(made) ? found : NULL;
}

bool scheme_derive(ways_context *ctx, const model *parsed, const binding *given, scheme *made) {
    deriver work = {ctx, made, parsed, .given = given};
    if (parsed->family != FAMILY_SEQUENCE && (parsed->wrap_rows || parsed->wrap_columns))
        return derive_refuse(&work, parsed->shape,
                             "a board that wraps needs a fixed width, and no other input");
    derive_all(&work);
    work.memo = context_ok(ctx) ? find_memo(made) : NULL;
    if (work.memo)
        derive_all(&work);
    return context_ok(ctx);
}
