#include "symmetry/local/connections.h"

#include "compile/order.h"
#include "lang/evaluate/evaluate.h"
#include "lang/problem/chosen.h"
#include "lower/named_cells.h"

#include <string.h>

bool connections_list_edges(local_form *form) {
    const problem *question = form->question;
    order sweep = order_of_outcomes(question);
    size_t links = question->links.count;
    form->edge_at = arena_new(form->ctx, &form->pool, form->cells * links + 1, sizeof *form->edge_at);
    if (!form->edge_at)
        return false;
    memset(form->edge_at, 0xFF, form->cells * links * sizeof *form->edge_at);
    for (int64_t step = 0; step < (int64_t)form->cells; step++) {
        cell from = order_cell(&sweep, order_after(&sweep, step)), to, owner;
        uint32_t index = local_form_index(form, from);
        for (uint32_t bit = 0; !form->blocked[index] && bit < links; bit++) {
            if (!link_target(question, from, bit, &to) || form->blocked[local_form_index(form, to)] ||
                chosen_bit_between(question, from, to, &owner) != bit || compare_cells(&owner, &from))
                continue;
            form->edge_at[index * links + bit] = (uint32_t)form->edges.count;
            if (!LIST_PUSH(form->ctx, &form->edges, (local_edge){{index, local_form_index(form, to)}, bit}))
                return false;
        }
    }
    return form->edges.count || local_form_decline(form);
}

bool connections_is_shape(const problem *question, const rule *stated) {
    const model *parsed = question->model;
    return choice_has_shape(parsed->choice.kind) &&
           stated->form == parsed->rules.at + parsed->rules.count - 1;
}

/* So many different cells, or one twice, that every motion must take to each other. */
static bool add_fixture(local_form *form, uint32_t role, const uint32_t *cells, size_t count) {
    literal pair[] = {{cells[0], 0}, {cells[count - 1], 0}};
    literal_list literals = {pair, COUNT_OF(pair), COUNT_OF(pair)};
    return literals_settle(&literals) && clauses_add(form->ctx, &form->fixtures, role, &literals, 1);
}

static bool find_point(local_form *form, cell at, uint32_t *index) {
    if (!problem_wrap(form->question, &at) || form->blocked[local_form_index(form, at)])
        return local_form_decline(form);
    *index = local_form_index(form, at);
    return true;
}

bool connections_add_shape(local_form *form) {
    size_t count = form->question->model->choice.end_count;
    for (size_t k = 0; k < count; k++)
        if (!find_point(form, form->question->path_ends[k], &form->path_ends[k]))
            return false;
    return !count || add_fixture(form, ROLE_FORBIDDEN, form->path_ends, count);
}

static bool read_pair(local_form *form, const local_total *total, size_t k, cell *pair) {
    value found[AXES];
    const expr *culprit;
    for (board_axis along = 0; along < AXES; along++)
        if (problem_evaluate(form->ctx, form->question, total->read->operands[2 * k + along]->syntax,
                             (scope){.loops = total->loops}, &found[along], &culprit) != FAULT_NONE ||
            found[along].named)
            return local_form_decline(form);
    *pair = (cell){found[AXIS_ROWS].number, found[AXIS_COLUMNS].number};
    return true;
}

/* The shorter model has one graph, so all the totals must take the same leaps. */
static bool add_neighbours(local_form *form, const attack_list *leaps) {
    bool same = leaps->count == form->leaps.count, ok = true;
    for (size_t k = 0; same && k < leaps->count; k++)
        same = leaps->at[k].down == form->leaps.at[k].down && leaps->at[k].right == form->leaps.at[k].right;
    if (form->has_neighbours)
        return same || local_form_decline(form);
    form->has_neighbours = true;
    cell_list reached = {0};
    for (scope at = {0}; ok && rule_next_place(form->question, BOTH_AXES, &at);) {
        cell from = {at.row, at.column};
        local_edge edge = {{local_form_index(form, from)}, 0};
        ok = problem_attacked(form->ctx, form->question, leaps->at, leaps->count, from, &reached);
        for (size_t k = 0; ok && !form->blocked[edge.ends[0]] && k < reached.count; k++) {
            edge.ends[1] = local_form_index(form, reached.at[k]);
            ok = edge.ends[1] <= edge.ends[0] ||
                 (LIST_PUSH(form->ctx, &form->edges, edge) && add_fixture(form, ROLE_TILE, edge.ends, 2));
        }
    }
    LIST_FREE(form->ctx, &reached);
    return ok && LIST_APPEND(form->ctx, &form->leaps, leaps->at, leaps->count);
}

/* A symbol makes up regions if a board that is full of it has one. */
static bool find_members(local_form *form, local_total *total) {
    size_t symbols = form->question->symbols.count, members = 0;
    if (!(total->members = arena_new(form->ctx, &form->pool, symbols, sizeof *total->members)))
        return false;
    for (uint32_t symbol = 0; symbol < symbols; symbol++) {
        int64_t regions;
        bool faulted;
        for (size_t index = 0; index < form->cells; index++)
            form->symbols[index] = form->blocked[index] ? NO_ID : symbol;
        if (!context_poll(form->ctx, "reading the rules", -1) ||
            !evaluate_part(form->ctx, form->question, total->read->syntax, (scope){total->loops, 1, 1, {0}},
                           form->symbols, &regions, &faulted))
            return false;
        if (faulted)
            return local_form_decline(form);
        total->members[symbol] = regions > 0;
        members += regions > 0;
    }
    return !(form->question->model->up_to & UP_TO_RENAMING) || !members || members == symbols ||
           local_form_decline(form);
}

bool connections_add_total(local_form *form) {
    local_total *total = &form->totals.at[form->totals.count - 1];
    size_t points = connect_point_count(form->question->model, (connect_kind)total->read->index);
    attack_list leaps = {0};
    bool ok = true;
    total->connects = true;
    total->most = points ? 1 : (int64_t)form->cells;
    for (size_t k = 0; ok && k < total->read->count / 2; k++) {
        cell pair;
        ok = read_pair(form, total, k, &pair) &&
             (k < points ? find_point(form, pair, &total->points[k])
                         : LIST_PUSH(form->ctx, &leaps, (attack){pair.row, pair.column, false}));
    }
    ok = ok && (form->edge_at || add_neighbours(form, &leaps)) &&
         (!total->read->set || find_members(form, total)) &&
         (!points || add_fixture(form, (uint32_t)form->totals.count - 1, total->points, points));
    LIST_FREE(form->ctx, &leaps);
    return ok;
}

static bool rejects(local_form *form, const rule *stated, const local_total *total) {
    substitution read = {.node = total->read->syntax, .stands_for = value_of_integer(total->most)};
    value truth;
    const expr *culprit;
    return problem_evaluate_with(form->ctx, form->question, stated->form->condition,
                                 (scope){stated->loops, 1, 1, {0}}, &read, 1, &truth,
                                 &culprit) == FAULT_NONE &&
           !truth.named && (truth.number != 0) == stated->form->forbidden;
}

bool connections_tighten(local_form *form) {
    for (size_t k = 0; k < form->whole_rules.count; k++) {
        const rule *stated = form->whole_rules.at[k];
        const lowered_rule *checked = rule_lowered(stated->form);
        for (local_total *total = form->totals.at; total != LIST_END(&form->totals); total++)
            while (total->connects && checked->read_count == 1 && checked->reads[0] == total->read &&
                   total->loops == stated->loops && total->most > 0 && rejects(form, stated, total))
                total->most--;
    }
    return context_ok(form->ctx);
}
