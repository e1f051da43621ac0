/* Finds the local form. Each function here returns false after a failure, and also once the form is unfit. */
#include "symmetry/local/form.h"

#include "compile/placement.h"
#include "lang/evaluate/evaluate.h"
#include "lower/named_cells.h"
#include "symmetry/local/connections.h"
#include "symmetry/local/tabulate.h"
#include "symmetry/local/words.h"

enum { MOST_LOCAL_CELLS = 1 << 22, MOST_TOTALS = 32 };

/* Of the packed totals. Several make a dense range of which most is wasted, so they get less. */
static const double WIDEST_TOTAL = 0x1p60, WIDEST_TOTALS = 0x1p27;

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
        bool *blocked = &form->blocked[local_form_index(form, here)];
        ok = problem_blocked(form->ctx, question, here, blocked);
        form->symbols[local_form_index(form, here)] = *blocked ? NO_ID : 0;
    }
    return ok;
}

static bool add_clause(local_form *form, uint32_t role, literal_list *literals) {
    return local_form_spend(form) &&
           (!literals_settle(literals) || clauses_add(form->ctx, &form->clauses, role, literals, 1));
}

/* Matches are counted by where they end, so two words must not be able to end in one cell. */
static bool add_pattern(local_form *form, uint32_t role, const lowered *pattern, const int64_t *loops) {
    intern_table words = {0};
    literal_list stretch = {0};
    bool ok = list_cells(form) && (pattern_words(form->ctx, form->question, pattern->syntax, loops, &words) ||
                                   local_form_decline(form));
    for (uint32_t word = 0; ok && word < intern_count(&words); word++) {
        size_t length = intern_length(&words, word);
        ok = (length && (pattern->tracker == TRACK_PATTERN || length == intern_length(&words, 0))) ||
             local_form_decline(form);
        for (size_t start = 0;
             ok && start < form->cells && (form->question->model->wrap_rows || start + length <= form->cells);
             start++) {
            stretch.count = 0;
            for (size_t k = 0; ok && k < length; k++)
                ok = LIST_PUSH(
                    form->ctx, &stretch,
                    (literal){(uint32_t)((start + k) % form->cells), intern_words(&words, word)[k]});
            ok = ok && add_clause(form, role, &stretch);
        }
    }
    if (role != ROLE_FORBIDDEN) { /* no two words of one length end in one cell */
        size_t longest = 0;
        for (uint32_t word = 0; word < intern_count(&words); word++)
            longest = MAX(longest, intern_length(&words, word));
        form->totals.at[role].most = (int64_t)(form->cells * MIN(longest, intern_count(&words)));
        form->totals.at[role].as_truth = pattern->tracker == TRACK_PATTERN;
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
        if (form->blocked[local_form_index(form, from)])
            continue;
        ok = problem_attacked(form->ctx, question, attacks->at, attacks->count, from, &reached);
        for (size_t k = 0; ok && k < reached.count; k++)
            for (uint32_t other = 1; ok && other < question->symbols.count; other++) {
                pair.at[0] = (literal){local_form_index(form, from), symbol};
                pair.at[1] = (literal){local_form_index(form, reached.at[k]), other};
                pair.count = 2;
                ok = add_clause(form, ROLE_FORBIDDEN, &pair);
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
        for (const placement *laid = found.tiles.at; ok && laid != LIST_END(&found.tiles); laid++) {
            covered.count = 0;
            for (size_t k = laid->first; ok && k < laid->first + laid->count; k++)
                ok = local_form_spend(form) &&
                     LIST_PUSH(form->ctx, &covered,
                               (literal){local_form_index(form, order_cell(&sweep, found.cells.at[k])),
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

static bool is_connection(const lowered *read) {
    return read->kind == LOWERED_TRACKER && read->tracker == TRACK_CONNECT;
}

static bool is_pattern(const lowered *read) {
    return read->kind == LOWERED_TRACKER &&
           (read->tracker == TRACK_PATTERN || read->tracker == TRACK_MATCHES);
}

/* Whether the read is only a point of `joined`, which must exist. */
static bool is_point(const lowered *node, const lowered *read) {
    const lowered *named = node;
    while (named->kind == LOWERED_AT)
        named = named->operands[1];
    bool found = node->kind == LOWERED_AT && node->operands[0] == read && is_connection(named);
    for (size_t k = 0; !found && node->uses & USES_CELLS && k < node->count; k++)
        found = is_point(node->operands[k], read);
    return found;
}

typedef bool read_visitor(local_form *form, const lowered *read, const int64_t *loops);

static bool visit_reads(local_form *form, const lowered_rule *checked, const int64_t *loops,
                        read_visitor *visit) {
    bool ok = !checked->indices || local_form_decline(form);
    for (size_t k = 0; ok && k < checked->read_count; k++)
        ok = is_point(checked->condition, checked->reads[k]) || visit(form, checked->reads[k], loops);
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
        return is_connection(read) || is_pattern(read) ||
               (read->kind == LOWERED_PLACES && rule_names_its_cells(read->inner)) ||
               local_form_decline(form);
    form->by_symbols |= read->fold != FOLD_DISTINCT &&
                        (!fold_traits_of(read->fold)->adds || form->question->model->up_to & UP_TO_RENAMING);
    return true;
}

static bool add_read(local_form *form, const lowered *read, const int64_t *loops) {
    if (is_whole_fold(read) && (form->by_symbols || read->fold != FOLD_DISTINCT))
        return form->by_symbols || add_fold(form, read, loops);
    uint32_t role = (uint32_t)form->totals.count;
    local_total *total = add_total(form, read, loops, false);
    if (total && is_whole_fold(read)) {
        total->varies = true;
        total->most = (int64_t)MIN(form->cells, form->question->symbols.count);
        return true;
    }
    return total &&
           (is_connection(read) ? connections_add_total(form)
            : is_pattern(read)  ? add_pattern(form, role, read, loops)
                                : tabulate_places(form, (tabulated){read->inner, loops, role, false}));
}

static bool pack_totals(local_form *form) {
    int64_t unit = 1;
    for (local_total *total = form->totals.at; total != LIST_END(&form->totals); total++) {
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
    if (connections_is_shape(form->question, stated))
        return connections_add_shape(form);
    if (denied && denied->kind == LOWERED_TRACKER && denied->tracker == TRACK_PATTERN)
        return add_pattern(form, ROLE_FORBIDDEN, denied, stated->loops);
    if (rule_names_its_cells(checked) && (checked->read_count || checked->indices))
        return list_cells(form) && tabulate_places(form, (tabulated){checked, stated->loops, ROLE_FORBIDDEN,
                                                                     stated->form->forbidden});
    return LIST_PUSH(form->ctx, &form->whole_rules, stated);
}

bool local_form_find(ways_context *ctx, const problem *question, local_form *form) {
    *form = (local_form){.ctx = ctx, .question = question};
    bool ok = (!question->model->blocked.count || list_cells(form)) &&
              (!question->model->choice.kind || (list_cells(form) && connections_list_edges(form))) &&
              (question->model->family != FAMILY_TILES || place_tiles(form));
    for (size_t k = 0; ok && k < question->pieces.count; k++)
        ok = forbid_attacks(form, (uint32_t)k + 1);
    for (size_t k = 0; ok && k < question->rules.count; k++)
        ok = add_rule(form, &question->rules.at[k]);
    (void)(ok && visit_whole_reads(form, survey_read) && (!form->by_symbols || add_symbol_counts(form)) &&
           visit_whole_reads(form, add_read) && connections_tighten(form) && pack_totals(form));
    return context_ok(ctx);
}
