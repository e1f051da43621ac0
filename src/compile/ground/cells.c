/* Finding and naming the cells that an expression reads. */
#include "compile/ground/grounding.h"

enum { MOST_SPELLED_CELLS = 1 << 24 };

static fault index_at(const grounding *here, const lowered *node, int64_t *number, const expr **culprit) {
    value found = {0};
    *culprit = node->syntax;
    fault kind = problem_evaluate(here->view.ctx, here->view.question, node->syntax,
                                  scope_at(&here->view, here->at), &found, culprit);
    *number = found.number;
    return !kind && found.named ? FAULT_NAMED_SYMBOL : kind;
}

term ground_index(const grounding *here, const lowered *node, int64_t *number) {
    const expr *culprit;
    fault kind = index_at(here, node, number, &culprit);
    return kind ? term_fault(&here->rules->store, kind, term_site(&here->rules->store, culprit)) : NO_TERM;
}

/* On the last lines of the longest sequences, i + 1 is past 64 bits, and only says that a cell is missing. */
static fault wide_index_at(const grounding *here, const lowered *node, int128 *number, const expr **culprit) {
    const order *sweep = here->view.sweep;
    int64_t narrow;
    fault kind = index_at(here, node, &narrow, culprit);
    *number = narrow;
    if (kind != FAULT_OVERFLOW || sweep->lines <= INT64_MAX - MOST_REACH || sweep->lines_wrap ||
        node->kind != LOWERED_OPERATION || (node->op != OP_ADD && node->op != OP_SUBTRACT))
        return kind;
    int128 right = 0;
    kind = wide_index_at(here, node->operands[0], number, culprit);
    kind = kind ? kind : wide_index_at(here, node->operands[1], &right, culprit);
    *number += node->op == OP_ADD ? right : -right;
    return kind;
}

/* Counts from 0. Below the least integer it goes one turn up, which is the same place on a ring. */
static int64_t from_zero(int128 index, int64_t size) {
    return saturate(index == INT64_MIN ? index + size - 1 : index - 1);
}

static bool within(int64_t first, int64_t last, int64_t size, bool wraps) {
    return wraps || (first >= 0 && last < size);
}

area_kind ground_area(const grounding *here, const cell_area *named, box *area, term *faulted) {
    const order *sweep = here->view.sweep;
    int128 numbers[] = {1, sweep->lines, 1, sweep->width};
    board_axis lines = line_axis(sweep), offsets = offset_axis(sweep);
    const lowered *indices[] = {named->first[lines], named->last[lines], named->first[offsets],
                                named->last[offsets]};
    const expr *culprit;
    for (size_t k = 0; k < COUNT_OF(indices) && indices[k]; k++) {
        if (k % 2 && indices[k] == indices[k - 1]) { /* as in a single cell */
            numbers[k] = numbers[k - 1];
            continue;
        }
        fault kind = wide_index_at(here, indices[k], &numbers[k], &culprit);
        if (kind) {
            *faulted = term_fault(&here->rules->store, kind, term_site(&here->rules->store, culprit));
            return AREA_FAULT;
        }
    }
    bool any_line = here->mode != GROUND_PLACE && named->uses & line_index(sweep);
    bool stretches = any_line && shape_spread(&here->view, named) != SPREAD_MOVING;
    if ((numbers[1] < numbers[0] && !stretches) || numbers[3] < numbers[2])
        return AREA_EMPTY;
    *area = (box){{from_zero(numbers[0], sweep->lines), from_zero(numbers[2], sweep->width)},
                  {from_zero(numbers[1], sweep->lines), from_zero(numbers[3], sweep->width)}};
    return within(area->first.line, area->last.line, sweep->lines, sweep->lines_wrap || any_line) &&
                   within(area->first.offset, area->last.offset, sweep->width, sweep->offsets_wrap)
               ? AREA_INSIDE
               : AREA_MISSING;
}

static term ground_pair(const grounding *here, const lowered *const nodes[AXES], int64_t *row,
                        int64_t *column) {
    term faulted = ground_index(here, nodes[AXIS_ROWS], row);
    return faulted != NO_TERM ? faulted : ground_index(here, nodes[AXIS_COLUMNS], column);
}

term ground_around(const grounding *here, const cell_area *named) {
    residual_set *rules = here->rules;
    cell centre = order_cell(&rules->sweep, here->at);
    rules->attacks.count = rules->reached.count = 0;
    term faulted =
        named->centre[AXIS_ROWS] ? ground_pair(here, named->centre, &centre.row, &centre.column) : NO_TERM;
    for (size_t k = 0; faulted == NO_TERM && k < named->leap_count; k++) {
        attack leap = {.slides = named->leaps[k].slides};
        faulted = ground_pair(here, named->leaps[k].offset, &leap.down, &leap.right);
        if (faulted == NO_TERM)
            (void)LIST_PUSH(rules->ctx, &rules->attacks, leap);
    }
    if (faulted == NO_TERM && here->mode == GROUND_PLACE &&
        (problem_wrap(rules->question, &centre) || rules->question->neighbours))
        problem_attacked(rules->ctx, rules->question, rules->attacks.at, rules->attacks.count, centre,
                         &rules->reached);
    return faulted;
}

term ground_position(grounding *here, position at) {
    residual_set *rules = here->rules;
    at.line = order_visit_of(&rules->sweep, at.line);
    int64_t ahead = at.line - here->birth_line;
    if (ahead >= 0 && ahead <= here->nearby) {
        residual_moves_at(rules, here->owner, at.offset);
        return term_leaf(&rules->store, TERM_CELL, at.offset, ahead - (at.offset < here->birth_offset));
    }
    residual_acts_on(rules, here->owner, (box){at, at});
    return fixed_cell_name(rules, here->owner, at);
}

void ground_push_cells(grounding *here, box area) {
    residual_set *rules = here->rules;
    const order *sweep = &rules->sweep;
    /* Doubles are exact for every size that is not refused. */
    double lines = (double)((int128)area.last.line - area.first.line) + 1;
    double offsets = (double)((int128)area.last.offset - area.first.offset) + 1;
    if (lines <= 0)
        return;
    if (lines * offsets > MOST_SPELLED_CELLS) {
        (void)fail_at(rules->ctx, WAYS_LIMIT, rules->residuals.at[here->owner].where,
                      "this rule must be spelled out for %.3g cells, which is too many\ntry a smaller size",
                      lines * offsets);
        return;
    }
    int64_t rows = (int64_t)(sweep->by_columns ? offsets : lines),
            columns = (int64_t)(sweep->by_columns ? lines : offsets);
    cell corner = order_cell(sweep, area.first);
    for (int64_t k = 0; k < rows * columns && context_ok(rules->ctx); k++) {
        cell next = {corner.row + k / columns, corner.column + k % columns};
        bool blocked = false;
        if (problem_wrap(rules->question, &next) &&
            problem_blocked(rules->ctx, rules->question, next, &blocked) && !blocked)
            term_push(&rules->store, ground_position(here, order_position(sweep, next)));
    }
}

term ground_cell(grounding *here, const lowered *node) {
    terms *store = &here->rules->store;
    box area;
    term found = TERM_FALSE; /* for a missing cell, whose rule does not apply */
    area_kind kind = ground_area(here, node->area, &area, &found);
    here->unfit |= kind == AREA_FAULT;
    if (kind != AREA_INSIDE)
        return found;
    if (here->mode == GROUND_BOUNDS) {
        instances_reach(here, area);
        return ground_any_symbol(here);
    }
    size_t base = term_base(store);
    ground_push_cells(here, area);
    return term_drop(store, base, term_base(store) > base ? store->stack.at[base] : found);
}

term ground_any_symbol(grounding *here) {
    terms *store = &here->rules->store;
    return term_hole(store, ++here->unknowns, store->symbol_facts.range, store->symbol_facts.flags);
}
