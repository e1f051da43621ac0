#include "emit/shortcut/read/marks.h"

#include <stdlib.h>

enum { WIDEST_BAND = 16 };

static bool reads_cell(const marks *found, const lowered *node) {
    bool reads = same_atom(found->of->code, node, found->cell);
    for (size_t k = 0; k < node->count && node->uses & USES_CELLS; k++)
        reads |= reads_cell(found, node->operands[k]);
    return reads;
}

/* Splits the form into its one atom that reads the cell, and the value of that at which the form is 0. */
static const lowered *isolate(const marks *found, affine *form, int64_t *factor) {
    const lowered *atom = NULL;
    for (size_t k = 0; k < form->count; k++) {
        if (!reads_cell(found, form->terms[k].atom))
            continue;
        if (atom)
            return NULL;
        atom = form->terms[k].atom;
    }
    *factor = affine_take(found->of->code, form, atom);
    *form = affine_scale(found->of->code, *form, -*factor);
    return llabs(*factor) == 1 && !form->lost ? atom : NULL;
}

static bool is_turn(const marks *found, const lowered *atom) {
    program *code = found->of->code;
    return lowered_is_operation(atom, OP_REMAINDER) &&
           affine_equal(code, affine_add(code, found->of->first, 1, affine_of(code, atom->operands[1])),
                        affine_shift(code, found->of->last, 1));
}

static bool mark_roots(marks *found, affine form, bool wraps) {
    program *code = found->of->code;
    int64_t factor;
    const lowered *atom = isolate(found, &form, &factor);
    if (!atom || atom->kind == LOWERED_CELL) {
        for (size_t k = 0; atom && k < found->count; k++)
            if (found->wraps[k] == wraps && affine_equal(code, found->at[k], form))
                return true;
        found->more |= found->count == MOST_MARKS;
        if (atom && !found->more) {
            found->wraps[found->count] = wraps;
            found->at[found->count++] = form;
        }
        return atom != NULL;
    }
    bool is_size = lowered_is_operation(atom, OP_ABS);
    if (wraps || (!is_size && !is_turn(found, atom)))
        return false;
    affine inside = affine_of(code, atom->operands[0]);
    found->inexact |= !is_size || !affine_is_constant(form) || form.constant < 0;
    return mark_roots(found, affine_add(code, inside, -1, form), !is_size) &&
           (!is_size || mark_roots(found, affine_add(code, inside, 1, form), false));
}

/* As in abs(x[i] - i) <= 2, where the form must be 0 or more. */
static bool mark_band(marks *found, affine form) {
    int64_t factor;
    const lowered *atom = isolate(found, &form, &factor);
    if (!atom || factor > 0 || (!lowered_is_operation(atom, OP_ABS) && !is_turn(found, atom)) ||
        affine_uses(form))
        return false;
    found->more |= !affine_is_constant(form);
    for (int64_t size = 0; size <= form.constant && !form.count; size++)
        if (size > WIDEST_BAND ||
            !mark_roots(found, affine_shift(found->of->code, affine_atom(atom), -size), false))
            return false;
    return true;
}

static bool mark_members(marks *found, const lowered *node) {
    program *code = found->of->code;
    const value_set *set = node->set;
    if (set->width == 2)
        return found->more = true;
    for (const set_item *item = set->items; set->array == SIZE_MAX && item < set->items + set->count; item++)
        if (item->last ||
            !mark_roots(
                found, affine_add(code, affine_of(code, node->operands[0]), -1, affine_of(code, item->first)),
                false))
            return false;
    return set->array == SIZE_MAX;
}

/* Adds the symbols at which the node may have this truth. False unless they are few. */
static bool mark_where(marks *found, const lowered *node, bool truth) {
    relation_list relations = {0};
    if (node->kind == LOWERED_NOT)
        return mark_where(found, node->operands[0], !truth);
    if (node->kind == LOWERED_MEMBER)
        return truth && mark_members(found, node);
    if (node->kind == LOWERED_AND || node->kind == LOWERED_OR) {
        bool joins = (node->kind == LOWERED_OR) == truth;
        found->inexact |= !joins;
        for (size_t k = 0; k < node->count; k++)
            if (mark_where(found, node->operands[k], truth) != joins)
                return !joins;
        return joins;
    }
    return relations_add(found->of->code, &relations, node, truth) &&
           (relations.count == 2 ? mark_roots(found, relations.at[0], false)
                                 : mark_band(found, relations.at[0]));
}

/* Whether no two cells get the same symbol from it: it is i or -i, perhaps modulo the length, and shifted. */
static bool is_one_to_one(const marks *found, affine form, bool may_turn) {
    program *code = found->of->code;
    const lowered *atom = affine_find(form, USES_ROW);
    if (!atom || llabs(affine_take(code, &form, atom)) != 1 || affine_uses(form))
        return false;
    return atom->kind == LOWERED_INDEX || (may_turn && is_turn(found, atom) &&
                                           is_one_to_one(found, affine_of(code, atom->operands[0]), false));
}

bool marks_of_neighbours(marks *found, const claim *claims, size_t count) {
    survey *of = found->of;
    const lowered *earlier = NULL;
    for (size_t k = 0; k < count; k++) {
        const lowered_rule *checked = claims[k].rule;
        int64_t offset;
        for (size_t r = 0; r < checked->read_count; r++) {
            const lowered *read = checked->reads[r];
            if (!survey_cell_offset(of, read, &offset) || llabs(offset) > 1)
                return false;
            const lowered **kept = offset ? &found->cell : &earlier;
            if (*kept && !same_atom(of->code, *kept, read))
                return false;
            *kept = read;
        }
        if (claim_repeats(&claims[k]) || !earlier || !found->cell ||
            !mark_where(found, checked->condition, !claims[k].truth))
            return false;
    }
    size_t steps = 0;
    for (size_t k = 0; k < found->count; k++) {
        affine step = affine_add(of->code, found->at[k], -1, affine_atom(earlier));
        if (!affine_is_constant(step) || llabs(step.constant) > 1)
            return false;
        steps += step.constant != 0; /* no two cells are equal anyway */
    }
    found->count = steps;
    return found->count && !found->more && !found->inexact && of->symbols.text == of->cells.text;
}

bool marks_of_places(marks *found, const claim *claims, size_t count) {
    for (size_t k = 0; k < count; k++) {
        found->cell = survey_only_cell(found->of, claims[k].rule);
        found->more |= claim_repeats(&claims[k]) || !survey_reads_own_cell(found->of, claims[k].rule);
        if (!found->cell || !mark_where(found, claims[k].rule->condition, !claims[k].truth))
            return false;
    }
    for (size_t k = 0; k < found->count; k++)
        found->more |= k >= 2 || !is_one_to_one(found, found->at[k], true);
    return true;
}
