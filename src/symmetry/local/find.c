/* Finds the local form. A local rule is tried on every filling of its cells by the direct evaluator. Each
 * function here returns false after a failure, and also once the form is unfit. */
#include "symmetry/local/form.h"

#include "compile/placement.h"
#include "lang/evaluate/evaluate.h"
#include "lower/named_cells.h"
#include "symmetry/local/words.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_LOCAL_CELLS = 1 << 22,
    MOST_EFFORT = 1 << 24,   /* fillings tried, and clauses made */
    MOST_FILLINGS = 1 << 20, /* of the cells of one rule at one place */
    MOST_TOTALS = 32,
    LARGEST_AMOUNT = INT32_MAX,
};

/* Of the packed totals. Several make a dense range of which most is wasted, so they get less. */
static const double WIDEST_TOTAL = 0x1p60, WIDEST_TOTALS = 0x1p27;

static bool spend(local_form *form) {
    return (++form->effort <= MOST_EFFORT || local_form_decline(form)) &&
           (form->effort % 4096 || context_poll(form->ctx, "reading the rules", -1));
}

static uint32_t index_of(const local_form *form, cell at) {
    return (uint32_t)((at.row - 1) * form->question->columns + at.column - 1);
}

static bool list_cells(local_form *form) {
    const problem *question = form->question;
    if (form->cells)
        return true;
    if ((int128)question->rows * question->columns > MOST_LOCAL_CELLS)
        return local_form_decline(form);
    form->cells = (size_t)(question->rows * question->columns);
    form->blocked = arena_new(form->ctx, &form->pool, form->cells, sizeof *form->blocked);
    form->symbols = arena_new(form->ctx, &form->pool, form->cells, sizeof *form->symbols);
    bool ok = form->blocked && form->symbols;
    for (scope at = {0}; ok && rule_next_place(question, BOTH_AXES, &at);) {
        cell here = {at.row, at.column};
        bool *blocked = &form->blocked[index_of(form, here)];
        ok = problem_blocked(form->ctx, question, here, blocked);
        form->symbols[index_of(form, here)] = *blocked ? NO_ID : 0;
    }
    return ok;
}

/* What is tabulated: a rule, or the inside of a total. */
typedef struct {
    const lowered_rule *checked;
    uint32_t role;
    bool forbidden;
} tabulated;

static bool next_filling(literal_list *filling, size_t symbols) {
    for (size_t k = 0; k < filling->count; k++) {
        if (++filling->at[k].symbol < symbols)
            return true;
        filling->at[k].symbol = 0;
    }
    return false;
}

static bool try_fillings(local_form *form, tabulated what, scope at, literal_list *filling) {
    local_total *total = what.role == ROLE_FORBIDDEN ? NULL : &form->totals.at[what.role];
    int64_t least = 0, most = 0;
    do {
        int64_t number;
        bool faulted;
        for (size_t k = 0; k < filling->count; k++)
            form->symbols[filling->at[k].index] = filling->at[k].symbol;
        if (!spend(form) || !evaluate_part(form->ctx, form->question, what.checked->condition->syntax, at,
                                           form->symbols, &number, &faulted))
            return false;
        if (faulted)
            return local_form_decline(form);
        number = !total ? (number != 0) == what.forbidden : what.checked->valued ? number : number != 0;
        if (number > LARGEST_AMOUNT || number < -LARGEST_AMOUNT)
            return local_form_decline(form);
        if (total && !filling->count) {
            total->constant += number;
            return true;
        }
        least = MIN(least, number);
        most = MAX(most, number);
        if (number && !clauses_add(form->ctx, &form->clauses, what.role, filling, number))
            return false;
    } while (next_filling(filling, form->question->symbols.count));
    if (total) {
        total->least += least;
        total->most += most;
    }
    return true;
}

static bool tabulate(local_form *form, tabulated what, const int64_t *loops) {
    const problem *question = form->question;
    cell_list cells = {0};
    literal_list filling = {0};
    bool ok = list_cells(form), applies;
    for (scope at = {.loops = loops}; ok && rule_next_place(question, what.checked->indices, &at);) {
        ok = spend(form) && rule_named_cells(form->ctx, question, what.checked, at, &applies, &cells) &&
             (pow((double)question->symbols.count, (double)cells.count) <= MOST_FILLINGS ||
              local_form_decline(form));
        filling.count = 0;
        for (size_t k = 0; ok && k < cells.count; k++)
            ok = LIST_PUSH(form->ctx, &filling, (literal){index_of(form, cells.at[k]), 0});
        ok = ok && (!applies || try_fillings(form, what, at, &filling));
    }
    LIST_FREE(form->ctx, &cells, &filling);
    return ok;
}

static bool forbid(local_form *form, literal_list *literals) {
    return spend(form) && (!literals_settle(literals) ||
                           clauses_add(form->ctx, &form->clauses, ROLE_FORBIDDEN, literals, 0));
}

static bool forbid_pattern(local_form *form, const lowered *pattern, const int64_t *loops) {
    intern_table words = {0};
    literal_list stretch = {0};
    bool ok = list_cells(form) && (pattern_words(form->ctx, form->question, pattern->syntax, loops, &words) ||
                                   local_form_decline(form));
    for (uint32_t word = 0; ok && word < intern_count(&words); word++) {
        size_t length = intern_length(&words, word);
        for (size_t start = 0;
             ok && start < form->cells && (form->question->model->wrap_rows || start + length <= form->cells);
             start++) {
            stretch.count = 0;
            for (size_t k = 0; ok && k < length; k++)
                ok = LIST_PUSH(
                    form->ctx, &stretch,
                    (literal){(uint32_t)((start + k) % form->cells), intern_words(&words, word)[k]});
            ok = ok && forbid(form, &stretch);
        }
    }
    intern_free(form->ctx, &words);
    LIST_FREE(form->ctx, &stretch);
    return ok;
}

static bool forbid_attacks(local_form *form, uint32_t symbol) {
    const problem *question = form->question;
    const attack_list *attacks = &question->pieces.at[symbol - 1].attacks;
    cell_list reached = {0};
    literal_list pair = {0};
    bool ok = !attacks->count || (list_cells(form) && LIST_RESERVE(form->ctx, &pair, 2));
    for (scope at = {0}; ok && attacks->count && rule_next_place(question, BOTH_AXES, &at);) {
        cell from = {at.row, at.column};
        if (form->blocked[index_of(form, from)])
            continue;
        ok = problem_attacked(form->ctx, question, attacks->at, attacks->count, from, &reached);
        for (size_t k = 0; ok && k < reached.count; k++)
            for (uint32_t other = 1; ok && other < question->symbols.count; other++) {
                pair.at[0] = (literal){index_of(form, from), symbol};
                pair.at[1] = (literal){index_of(form, reached.at[k]), other};
                pair.count = 2;
                ok = forbid(form, &pair);
            }
    }
    LIST_FREE(form->ctx, &reached, &pair);
    return ok;
}

static bool place_tiles(local_form *form) {
    const problem *question = form->question;
    order sweep = order_of_outcomes(question);
    placements found = {0};
    literal_list covered = {0};
    bool ok = list_cells(form);
    for (size_t step = 0; ok && step < form->cells; step++) {
        position at = {(int64_t)step / sweep.width, (int64_t)step % sweep.width};
        ok = placements_at(form->ctx, question, &sweep, at, &found);
        for (const placement *laid = found.tiles.at; ok && laid != found.tiles.at + found.tiles.count;
             laid++) {
            covered.count = 0;
            for (size_t k = laid->first; ok && k < laid->first + laid->count; k++)
                ok = spend(form) && LIST_PUSH(form->ctx, &covered,
                                              (literal){index_of(form, order_cell(&sweep, found.cells.at[k])),
                                                        laid->symbol});
            ok = ok && literals_settle(&covered) &&
                 clauses_add(form->ctx, &form->clauses, ROLE_TILE, &covered, 0);
        }
    }
    placements_free(form->ctx, &found);
    LIST_FREE(form->ctx, &covered);
    return ok;
}

static local_total *add_total(local_form *form, const lowered *read, const int64_t *loops, bool by_shares) {
    if (!list_cells(form) || (form->totals.count == MOST_TOTALS && !local_form_decline(form)))
        return NULL;
    size_t symbols = form->question->symbols.count;
    int64_t *shares = by_shares ? arena_new(form->ctx, &form->pool, symbols, sizeof *shares) : NULL;
    return (shares || !by_shares) &&
                   LIST_PUSH(form->ctx, &form->totals, (local_total){read, loops, .shares = shares})
               ? &form->totals.at[form->totals.count - 1]
               : NULL;
}

/* A symbol's share is the fold's value on a board of that one cell. */
static bool add_fold(local_form *form, const lowered *read, const int64_t *loops) {
    local_total *total = add_total(form, read, loops, true);
    problem lone = problem_cropped(form->question, 1, 1);
    for (uint32_t symbol = 0; total && symbol < lone.symbols.count; symbol++) {
        int64_t *share = &total->shares[symbol];
        bool faulted;
        if (!evaluate_part(form->ctx, &lone, read->syntax, (scope){loops, 1, 1, {0}}, &symbol, share,
                           &faulted))
            return false;
        if (faulted || *share > LARGEST_AMOUNT || *share < -LARGEST_AMOUNT)
            return local_form_decline(form);
        total->least = MIN(total->least, *share * (int64_t)form->cells);
        total->most = MAX(total->most, *share * (int64_t)form->cells);
    }
    return total != NULL;
}

static bool add_symbol_counts(local_form *form) {
    for (size_t symbol = 1; symbol < form->question->symbols.count; symbol++) {
        local_total *total = add_total(form, NULL, NULL, true);
        if (!total)
            return false;
        total->shares[symbol] = 1;
        total->most = (int64_t)form->cells;
    }
    return list_cells(form);
}

static bool is_whole_fold(const lowered *read) {
    return read->kind == LOWERED_FOLD && read->area->shape == AREA_WHOLE &&
           !fold_traits_of(read->fold)->ordered && !(read->set && read->set->uses & USES_CELLS);
}

typedef bool read_visitor(local_form *form, const lowered *read, const int64_t *loops);

static bool visit_reads(local_form *form, const lowered_rule *checked, const int64_t *loops,
                        read_visitor *visit) {
    bool ok = !checked->indices || local_form_decline(form);
    for (size_t k = 0; ok && k < checked->read_count; k++)
        ok = visit(form, checked->reads[k], loops);
    return ok;
}

/* Those of all that is not local. */
static bool visit_whole_reads(local_form *form, read_visitor *visit) {
    const expr *values[] = {form->question->model->goal.expression, form->question->model->statistic};
    bool ok = true;
    for (size_t k = 0; ok && k < form->whole_rules.count; k++)
        ok = visit_reads(form, rule_lowered(form->whole_rules.at[k]->form), form->whole_rules.at[k]->loops,
                         visit);
    for (size_t k = 0; ok && k < COUNT_OF(values); k++)
        ok = !values[k] || visit_reads(form, lowered_of(values[k])->rule, NULL, visit);
    return ok;
}

/* A renaming changes a count or a sum in a way that only the numbers of all the symbols tell. */
static bool survey_read(local_form *form, const lowered *read, const int64_t *loops) {
    (void)loops;
    if (!is_whole_fold(read))
        return (read->kind == LOWERED_PLACES && rule_names_its_cells(read->inner)) ||
               local_form_decline(form);
    form->by_symbols |= !fold_traits_of(read->fold)->adds || form->question->model->up_to & UP_TO_RENAMING;
    return true;
}

static bool add_read(local_form *form, const lowered *read, const int64_t *loops) {
    if (is_whole_fold(read))
        return form->by_symbols || add_fold(form, read, loops);
    return add_total(form, read, loops, false) &&
           tabulate(form, (tabulated){read->inner, (uint32_t)form->totals.count - 1, false}, loops);
}

static bool pack_totals(local_form *form) {
    int64_t unit = 1;
    for (local_total *total = form->totals.at; total != form->totals.at + form->totals.count; total++) {
        int64_t values = total->most - total->least + 1;
        if ((double)unit * (double)values > (form->totals.count > 1 ? WIDEST_TOTALS : WIDEST_TOTAL))
            return local_form_decline(form);
        total->unit = unit;
        unit *= values;
    }
    return true;
}

static bool add_rule(local_form *form, const rule *stated) {
    const lowered_rule *checked = rule_lowered(stated->form);
    const lowered *denied = stated->form->forbidden                   ? checked->condition
                            : checked->condition->kind == LOWERED_NOT ? checked->condition->operands[0]
                                                                      : NULL;
    if (denied && denied->kind == LOWERED_TRACKER && denied->tracker == TRACK_PATTERN)
        return forbid_pattern(form, denied, stated->loops);
    if (rule_names_its_cells(checked) && (checked->read_count || checked->indices))
        return tabulate(form, (tabulated){checked, ROLE_FORBIDDEN, stated->form->forbidden}, stated->loops);
    return LIST_PUSH(form->ctx, &form->whole_rules, stated);
}

bool local_form_find(ways_context *ctx, const problem *question, local_form *form) {
    *form = (local_form){.ctx = ctx, .question = question};
    bool ok = (!question->model->blocked.count || list_cells(form)) &&
              (question->model->family != FAMILY_TILES || place_tiles(form));
    for (size_t k = 0; ok && k < question->pieces.count; k++)
        ok = forbid_attacks(form, (uint32_t)k + 1);
    for (size_t k = 0; ok && k < question->rules.count; k++)
        ok = add_rule(form, &question->rules.at[k]);
    (void)(ok && visit_whole_reads(form, survey_read) && (!form->by_symbols || add_symbol_counts(form)) &&
           visit_whole_reads(form, add_read) && pack_totals(form));
    return context_ok(ctx);
}
