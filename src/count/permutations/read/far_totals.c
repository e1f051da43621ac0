#include "count/permutations/read/far_totals.h"

#include "lower/segments/pairs.h"

typedef struct {
    ways_context *ctx;
    bool of_records; /* a term is one of those that must all hold for the cell i to be a record */
    pair_set pairs;
    bool counted[2]; /* whether some term counts a pair whose earlier cell is the lesser; the greater */
} comparisons;

static bool note_pairs(void *job, const lowered_rule *term, linear_run *run) {
    comparisons *seen = job;
    pair_run pairs;
    if (!pair_run_read(term, run, &pairs))
        return false;
    if (pairs.cells.last < pairs.cells.first ||
        (pairs.less == seen->of_records && pairs.greater == pairs.less))
        return true;
    if ((uint64_t)pairs.less > 1 || pairs.greater != !pairs.less ||
        (seen->of_records && pairs.cells.row != run->at.row))
        return false;
    seen->counted[(pairs.cells.row < pairs.cells.first) == pairs.greater] = true;
    return pairs_add(seen->ctx, &seen->pairs, pairs.cells);
}

/* Whether the terms compare all pairs in the same way, and all from the same side. */
static bool compares_all(comparisons *seen, int64_t cells, size_t *side) {
    *side = seen->pairs.sides[PAIRS_LATER].count ? PAIRS_LATER : PAIRS_EARLIER;
    return seen->counted[0] != seen->counted[1] && !seen->pairs.sides[!*side].count &&
           pairs_are_all(&seen->pairs, *side, cells, !seen->of_records);
}

/* Pairs that are in order are spread as those that are not. */
static bool read_inversions(const form_reading *reading) {
    comparisons seen = {.ctx = reading->ctx};
    int64_t cells = reading->question->rows;
    size_t side;
    bool found = reading_visit_total(reading, 0, note_pairs, &seen) && compares_all(&seen, cells, &side);
    pairs_free(reading->ctx, &seen.pairs);
    reading->form->totals[0].digits = cells * (cells - 1) / 2 + 1;
    return found;
}

typedef struct {
    size_t side; /* of the cells that a record beats */
    bool greatest;
    int64_t first; /* what the cell adds that has none on that side */
} record_kind;

/* As in places(all(x[k] < x[i] for k in 1..i-1)). */
static bool read_beaten_pairs(const form_reading *reading, const tallied_total *total, record_kind *kind) {
    comparisons seen = {reading->ctx, .of_records = true};
    bool found = terms_of_rule((term_reader){reading->ctx, reading->question, note_pairs, &seen},
                               total->node->inner, total->loops, false) &&
                 compares_all(&seen, reading->question->rows, &kind->side);
    pairs_free(reading->ctx, &seen.pairs);
    kind->greatest = seen.counted[kind->side == PAIRS_LATER];
    kind->first = 1;
    return found;
}

/* The term's value if the cell holds 0, and the extreme is `other`. An empty slice has none. */
static bool value_beside(const lowered_rule *term, linear_run run, size_t extreme, int64_t other, bool empty,
                         int64_t *number) {
    const lowered *reads[] = {term->reads[!extreme], term->reads[extreme]};
    const linear held[] = {linear_of(0, 0), linear_of(other, 0)};
    run.reads = reads;
    run.read_values = held;
    run.read_count = empty ? 1 : 2;
    bool ok = linear_constant(&run, term->condition, number);
    *number = term->valued ? *number : *number != 0;
    return ok;
}

/* As in x[i] == max(x[1..i]). */
static bool note_extreme(void *job, const lowered_rule *term, linear_run *run) {
    record_kind *kind = job;
    size_t extreme = term->reads[1]->kind == LOWERED_FOLD;
    const lowered *own = term->reads[!extreme], *fold = term->reads[extreme];
    int64_t row = run->at.row, cells = run->question->rows, index, first, last, as_record, otherwise;
    run->reach = 0;
    if (own->kind != LOWERED_CELL || fold->kind != LOWERED_FOLD ||
        !linear_constant(run, own->area->first[AXIS_ROWS], &index) ||
        !linear_constant(run, fold->area->first[AXIS_ROWS], &first) ||
        !linear_constant(run, fold->area->last[AXIS_ROWS], &last))
        return false;
    bool later = fold->area->spreads[AXIS_ROWS] == SPREAD_SUFFIX, includes = (later ? first : last) == row;
    kind->side = later ? PAIRS_LATER : PAIRS_EARLIER;
    kind->greatest = fold->op == OP_MAX;
    int64_t better = kind->greatest ? 1 : -1;
    if (index != row || first != (later ? row + !includes : 1) || last != (later ? cells : row - !includes) ||
        !value_beside(term, *run, extreme, includes ? 0 : -better, last < first, &as_record))
        return false;
    if (row != (later ? cells : 1))
        return as_record == 1 && value_beside(term, *run, extreme, better, false, &otherwise) && !otherwise;
    kind->first = as_record;
    return (uint64_t)as_record <= 1;
}

static bool read_records(const form_reading *reading, size_t index, record_kind *kind) {
    tallied_total *total = &reading->form->totals[index];
    const lowered_rule *term = total->node->inner;
    const lowered *condition = term->condition;
    if (total->node->kind != LOWERED_PLACES || !(condition->uses & USES_ROW) || !sees_only_order(condition) ||
        !(condition->kind == LOWERED_OVER
              ? condition->over == OVER_ALL && read_beaten_pairs(reading, total, kind)
              : term->read_count == 2 && reading_visit_total(reading, index, note_extreme, kind)))
        return false;
    total->base = kind->first;
    total->digits = reading->question->rows;
    return true;
}

/* Two kinds of record are spread alike if they share their side, or their direction. */
bool far_totals_read(form_reading *reading) {
    permutation_form *form = reading->form;
    record_kind kinds[MOST_TOTALS] = {0};
    if (reading->rules.count || !form->total_count)
        return false;
    form->shortcut = SHORTCUT_INSERTION;
    form->inserted = INSERTED_INVERSIONS;
    if (form->total_count == 1 && read_inversions(reading))
        return true;
    form->inserted = form->total_count == 1 ? INSERTED_RECORDS : INSERTED_TWO_RECORDS;
    return read_records(reading, 0, &kinds[0]) &&
           (form->total_count == 1 ||
            (read_records(reading, 1, &kinds[1]) &&
             (kinds[0].side == kinds[1].side) != (kinds[0].greatest == kinds[1].greatest)));
}
