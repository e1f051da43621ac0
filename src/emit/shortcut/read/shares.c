#include "emit/shortcut/read/shares.h"

#include <string.h>

enum { LARGEST_GAIN = 1 << 20, LARGEST_SHARE = 1000 };

/* What a cell with this symbol adds to a read of the first cells, up to `last`. */
static bool gain_of(const survey *of, const lowered *read, affine last, value symbol, int64_t *gain) {
    snippet held = snippet_constant(of->code, symbol), added = {0};
    if (survey_is_fold(of, read, FOLD_SUM, affine_integer(1), last))
        added = held;
    else if (survey_is_fold(of, read, FOLD_COUNT, affine_integer(1), last) && !read->set->uses)
        added = translate_member(&of->here, &held, read->set);
    else if (read->kind == LOWERED_PLACES && affine_equal(of->code, last, of->length) &&
             survey_reads_own_cell(of, read->inner))
        added = survey_with_symbol(&of->here, read->inner, held);
    *gain = added.value.number;
    return added.constant && !added.value.named && *gain >= -LARGEST_GAIN && *gain <= LARGEST_GAIN;
}

/* The first form that tells symbols apart settles their shares. */
static bool measure_up_to(share_table *self, affine *form, affine last, int64_t *scale) {
    const survey *of = self->sum.of;
    int64_t gains[MOST_LISTED] = {0}, gain, least = INT64_MAX, step = 0, base = 0;
    for (const lowered *read; (read = affine_find(*form, USES_CELLS));) {
        int64_t factor = affine_take(of->code, form, read);
        for (size_t k = 0; k < of->listed_count; k++) {
            if (!gain_of(of, read, last, of->listed[k], &gain))
                return false;
            gains[k] += factor * gain;
        }
    }
    for (size_t k = 0; k < of->listed_count; k++) {
        least = MIN(least, gains[k]);
        step = (int64_t)wide_gcd(step, gains[k] - gains[0]);
    }
    for (size_t k = 0, settles = !self->top && step; settles && k < of->listed_count; k++) {
        self->shares[k] = (gains[k] - least) / step;
        self->top = MAX(self->top, self->shares[k]);
    }
    for (size_t k = 0; k < of->listed_count; k++)
        base = self->shares[k] ? base : gains[k];
    *scale = base == least ? step : -step;
    for (size_t k = 0; k < of->listed_count; k++)
        if (gains[k] != base + (int128)*scale * self->shares[k])
            return false;
    *form = affine_add(of->code, *form, base, last);
    return self->top <= LARGEST_SHARE;
}

static bool measure_whole(summation *sum, affine *form, int64_t *scale) {
    return measure_up_to((share_table *)sum, form, sum->of->length, scale);
}

bool shares_begin(share_table *self, survey *of) {
    self->sum = (summation){of, .measure = measure_whole};
    program *code = of->code;
    for (claim *one = of->rules; one < of->rules + of->rule_count; one++) {
        value kept[MOST_LISTED];
        size_t count = 0;
        one->covered = !claim_repeats(one) && survey_reads_own_cell(of, one->rule);
        for (size_t k = 0; one->covered && k < of->listed_count; k++) {
            snippet truth = survey_with_symbol(&of->here, one->rule, snippet_constant(code, of->listed[k]));
            one->covered = truth.constant;
            kept[count] = of->listed[k];
            count += truth.value.number == one->truth;
        }
        if (one->covered)
            memcpy(of->listed, kept, (of->listed_count = count) * sizeof *kept);
    }
    for (size_t k = 0; k < of->listed_count; k++)
        self->weights[k] = snippet_integer(code, 1);
    for (claim *one = of->weights; one < of->weights + of->weight_count; one++) {
        one->covered = !claim_repeats(one) && survey_reads_own_cell(of, one->rule) &&
                       !one->rule->condition->bare_indices;
        for (size_t k = 0; one->covered && k < of->listed_count; k++) {
            snippet factor = survey_with_symbol(&of->here, one->rule, snippet_constant(code, of->listed[k]));
            self->weights[k] =
                snippet_operation(code, OP_MULTIPLY, self->weights[k], snippet_as(code, factor, SORT_EXACT));
        }
    }
    return of->listed_count > 1;
}

bool shares_read_walls(share_table *self, claim *one) {
    survey *of = self->sum.of;
    program *code = of->code;
    relation_list walls = {0};
    if (claim_repeats(one) || !relations_add(code, &walls, one->rule->condition, one->truth))
        return false;
    /* A read that cancels out of the forms could still make the rule be skipped. */
    for (size_t k = 0; k < one->rule->read_count; k++)
        if (!gain_of(of, one->rule->reads[k], affine_index(), of->listed[0], &(int64_t){0}))
            return false;
    for (affine *form = walls.at; form < LIST_END(&walls); form++) {
        int64_t scale;
        if (!measure_up_to(self, form, affine_index(), &scale))
            return false;
        int64_t slope = -affine_take(code, form, affine_index().terms->atom);
        if (!slope || self->top > 2 || scale * self->top != 2 * slope || affine_uses(*form))
            return false;
        affine_narrow(&of->here, slope, *form, self->walls);
    }
    return one->covered = true;
}
