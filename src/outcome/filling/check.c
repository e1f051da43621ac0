#include "outcome/filling/check.h"

#include "lower/lowered.h"
#include "outcome/filling/clue.h"

#include <assert.h>
#include <inttypes.h>

enum { MOST_CELLS_NAMED = 12, LONGEST_NAME = 40 };

static void name_cell(const outcome_form *form, const outcome *item, cell at, text *out) {
    if (form->family == FAMILY_TILES || form->question->links.count) {
        text_format(out, "(%" PRId64 ",%" PRId64 ")", at.row, at.column);
        return;
    }
    if (form->family == FAMILY_SEQUENCE)
        text_format(out, "x[%" PRId64 "]", at.row);
    else
        text_format(out, "x[%" PRId64 ",%" PRId64 "]", at.row, at.column);
    spelling name = form_name(form, item->symbols.at[form_index(form, at)]);
    text_format(out, " = %.*s", (int)MIN(name.size, LONGEST_NAME), name.at);
}

static void name_cells(const outcome_form *form, const outcome *item, const cell_list *cells, text *out) {
    for (size_t k = 0; k < MIN(cells->count, MOST_CELLS_NAMED); k++) {
        text_add(out, k ? ", " : ": ");
        name_cell(form, item, cells->at[k], out);
    }
    if (cells->count > MOST_CELLS_NAMED)
        text_format(out, " and %zu more", cells->count - MOST_CELLS_NAMED);
}

/* Frees the message. */
static bool reject(span where, text *message) {
    message_fail(message->ctx, WAYS_REJECTED, where, "%s", text_string(message));
    text_free(message);
    return false;
}

static bool check_blocked(const outcome_form *form, const outcome *item) {
    size_t index = 0;
    while (index < form->cells && !(form_blocked(form, index) && item->symbols.at[index] != NO_ID))
        index++;
    if (index == form->cells)
        return true;
    cell at = form_cell(form, index);
    const place_list *places = &form->question->model->blocked;
    const place *culprit = places->at;
    for (bool inside = false; culprit + 1 < LIST_END(places); culprit++)
        if (!problem_in_place(form->ctx, form->question, culprit, (scope){.row = at.row, .column = at.column},
                              &inside) ||
            inside)
            break;
    return fail_at(form->ctx, WAYS_REJECTED, culprit->where,
                   "the outcome fills (%" PRId64 ",%" PRId64 "), which is blocked\nwrite `#` there", at.row,
                   at.column);
}

static span statement_of_tile(const problem *question, uint32_t symbol) {
    for (size_t k = 0; k < question->tiles.count; k++)
        if (question->tiles.at[k].symbol == symbol)
            return question->tiles.at[k].where;
    return question->model->shape;
}

static bool reject_tile(const outcome_form *form, const outcome *item, uint32_t misfit) {
    cell_list cells = {0};
    uint32_t symbol = 0;
    for (size_t index = 0; index < form->cells; index++)
        if (item->tiles.at[index] == misfit && LIST_PUSH(form->ctx, &cells, form_cell(form, index)))
            symbol = item->symbols.at[index];
    spelling name = symbol < form->question->symbols.count ? form_name(form, symbol) : (spelling){"", 0};
    text message = {.ctx = form->ctx};
    text_format(&message, "no tile %s%.*s%shas the shape of these cells", name.size ? "named `" : "",
                (int)MIN(name.size, LONGEST_NAME), name.at, name.size ? "` " : "");
    name_cells(form, item, &cells, &message);
    LIST_FREE(form->ctx, &cells);
    return reject(statement_of_tile(form->question, symbol), &message);
}

/* Sets `symbols` as the evaluator takes them: a tile's name stands in one of its cells. */
static bool check_tiles(const outcome_form *form, tiler *tiles, const outcome *item, uint32_t *symbols) {
    uint32_t misfit;
    if (!tiler_lift(tiles, item, symbols, &misfit))
        return false;
    if (misfit != NO_ID)
        return reject_tile(form, item, misfit);
    for (size_t index = 0; index < form->cells; index++)
        symbols[index] = symbols[index] != NO_ID || form_blocked(form, index) ? item->symbols.at[index] : 0;
    return true;
}

static void name_variable(const char *name, int64_t number, bool *first, text *out) {
    text_format(out, "%s %s = %" PRId64, *first ? " for" : ",", name, number);
    *first = false;
}

static void name_variables(const verdict *result, text *out) {
    const rule_form *broken = result->tested->form;
    bool first = true;
    for (size_t k = 0; k < broken->statement->loop_count; k++)
        name_variable(broken->statement->loops[k].name, result->at.loops[k], &first, out);
    if (rule_lowered(broken)->indices & USES_ROW)
        name_variable("i", result->at.row, &first, out);
    if (rule_lowered(broken)->indices & USES_COLUMN)
        name_variable("j", result->at.column, &first, out);
}

static bool reject_rule(const outcome_form *form, const outcome *item, const uint32_t *symbols,
                        verdict *result) {
    text message = {.ctx = form->ctx};
    text_add(&message,
             result->tested ? "the outcome breaks this rule" : "a piece stands on an attacked cell");
    if (result->tested) {
        name_variables(result, &message);
        clue_gather(form->question, symbols, result, &message);
    }
    if (form->family != FAMILY_TILES)
        name_cells(form, item, &result->cells, &message);
    return reject(result->broken, &message);
}

static bool check_goal(const outcome_form *form, best_value *best, const uint32_t *symbols) {
    mpq_t number;
    mpq_init(number);
    bool done = evaluate_goal(form->ctx, form->question, symbols, number) && best_check(form, best, number);
    mpq_clear(number);
    return done;
}

static bool check_rules(const outcome_form *form, best_value *best, const outcome *item,
                        const uint32_t *symbols) {
    verdict result = {0};
    bool obeys = evaluate_outcome(form->ctx, form->question, symbols, &result) &&
                 (result.accepted || reject_rule(form, item, symbols, &result));
    LIST_FREE(form->ctx, &result.cells);
    return obeys && (!form_keeps_best(form) || check_goal(form, best, symbols));
}

bool check_filling(const outcome_form *form, tiler *tiles, best_value *best, const outcome *item) {
    if (!check_blocked(form, item))
        return false;
    if (!tiles)
        return check_rules(form, best, item, item->symbols.at);
    uint32_t *symbols = memory_new(form->ctx, form->cells, sizeof *symbols);
    bool obeys = symbols && check_tiles(form, tiles, item, symbols) && check_rules(form, best, item, symbols);
    memory_free(form->ctx, symbols);
    return obeys;
}
