/* Terms over pairs of cells may have any two variables. These are solved for the places of the cells, and a
 * bound that is linear holds over a triangle of places if it holds at the three corners. */
#include "emit/shortcut/read/order.h"

#include <stdlib.h>

static size_t place_in(program *code, const ordering *known, const lowered *read) {
    size_t k = 0;
    while (k < MOST_RANKED && !same_atom(code, known->reads[k], read))
        k++;
    return k;
}

/* The sign of a multiple of the difference of two reads, or of a product of such. */
static bool sign_of(program *code, const ordering *known, affine form, int *sign) {
    if (form.lost || form.constant || form.count > 2)
        return false;
    *sign = !form.count ? 0 : form.terms[0].factor > 0 ? 1 : -1;
    if (form.count == 1) {
        const lowered *product = form.terms[0].atom;
        int left = 0, right = 0;
        bool ok = lowered_is_operation(product, OP_MULTIPLY) &&
                  sign_of(code, known, affine_of(code, product->operands[0]), &left) &&
                  sign_of(code, known, affine_of(code, product->operands[1]), &right);
        *sign *= left * right;
        return ok;
    }
    if (!form.count)
        return true;
    size_t a = place_in(code, known, form.terms[0].atom), b = place_in(code, known, form.terms[1].atom);
    if (MAX(a, b) == MOST_RANKED || form.terms[0].factor != -form.terms[1].factor ||
        (known->neighbours_only && MAX(a, b) - MIN(a, b) > 1))
        return false;
    *sign *= (known->ranks[a] > known->ranks[b]) - (known->ranks[a] < known->ranks[b]);
    return true;
}

static snippet supply_order(const translation *here, const lowered *node) {
    ordering *known = here->family;
    program *code = here->code;
    int sign;
    if (!lowered_is_scalar(node) && node->kind != LOWERED_MEMBER && node->kind != LOWERED_IF) {
        known->failed = true;
        return snippet_number("0");
    }
    if (!lowered_compares(node))
        return (snippet){0};
    if (sign_of(code, known, affine_difference(code, node), &sign))
        return snippet_bool(order_satisfies(node->op, sign));
    snippet a = translate(here, node->operands[0]), b = translate(here, node->operands[1]);
    if ((node->op != OP_EQUAL && node->op != OP_UNEQUAL) || a.sort != SORT_TRUTH || b.sort != SORT_TRUTH ||
        a.constant == b.constant)
        return snippet_operation(code, node->op, a, b);
    bool keeps = (a.constant ? a : b).value.number == (node->op == OP_EQUAL);
    return keeps ? (a.constant ? b : a) : snippet_not(code, a.constant ? b : a);
}

snippet order_value(const translation *here, const lowered_rule *term, ordering *known) {
    translation there = *here;
    there.supply = supply_order;
    there.family = known;
    return translate_as(&there, term->condition, term->valued ? SORT_NUMBER : SORT_TRUTH);
}

bool order_constant(const survey *of, const lowered_rule *term, const lowered *const reads[2], int sign,
                    int64_t *result) {
    ordering known = {{reads[0], reads[1]}, .ranks = {sign}};
    translation here = of->here;
    for (size_t k = 0; k < MOST_SLOTS; k++)
        here.loops[k] = snippet_number("unknown");
    snippet found = order_value(&here, term, &known);
    *result = found.value.number;
    return found.constant && !known.failed;
}

/* The terms of two nested variables. */
typedef struct {
    const survey *of;
    affine variables[2];
    size_t variable_count;
    relation_list bounds;
    affine apart; /* a form that must not be 0 */
    const lowered_rule *term;
    const lowered *cells[2];
} pair_nest;

static bool add_variable(pair_nest *nest, affine variable, affine first, affine last) {
    if (nest->variable_count == 2 || nest->bounds.count + 2 > MOST_RELATIONS)
        return false;
    nest->variables[nest->variable_count++] = variable;
    nest->bounds.at[nest->bounds.count++] = affine_add(nest->of->code, variable, -1, first);
    nest->bounds.at[nest->bounds.count++] = affine_add(nest->of->code, last, -1, variable);
    return true;
}

static bool add_loops(pair_nest *nest, const statement *repeats) {
    program *code = nest->of->code;
    for (size_t k = 0; k < repeats->loop_count; k++) {
        lowered *variable = book_new(code->book, 1, sizeof *variable);
        if (!variable)
            return false;
        *variable = (lowered){LOWERED_LOOP, USES_LOOP, .index = repeats->first_slot + k};
        if (!add_variable(nest, affine_atom(variable), affine_of(code, lowered_of(repeats->loops[k].first)),
                          affine_of(code, lowered_of(repeats->loops[k].last))))
            return false;
    }
    const lowered *filter = lowered_of(repeats->filter);
    if (!filter || !lowered_is_operation(filter, OP_UNEQUAL) ||
        !affine_equal(code, nest->apart, affine_integer(1)))
        return !filter || relations_add(code, &nest->bounds, filter, true);
    nest->apart = affine_difference(code, filter);
    return true;
}

/* Goes down through the functions of this kind, to a term that reads two cells. */
static bool open_nest(pair_nest *nest, bool over_places, const lowered_rule *term, over_kind over) {
    if (over_places && !add_variable(nest, affine_index(), affine_integer(1), nest->of->length))
        return false;
    for (; term->condition->kind == LOWERED_OVER; term = term->condition->inner)
        if (term->condition->over != over || !add_loops(nest, term->condition->repeats))
            return false;
    nest->term = term;
    for (size_t k = 0; k < 2 && term->read_count == 2; k++)
        nest->cells[k] = term->reads[k]->kind == LOWERED_CELL ? term->reads[k] : NULL;
    return nest->cells[0] && nest->cells[1];
}

/* The form where the two cells are at these places. */
static affine at_places(const pair_nest *nest, affine form, const affine places[2]) {
    program *code = nest->of->code;
    int64_t factors[2][2], own[2];
    affine gaps[2];
    if (nest->variable_count != 2)
        return (affine){.lost = true};
    for (size_t k = 0; k < 2; k++) {
        affine index = affine_of(code, nest->cells[k]->area->first[AXIS_ROWS]);
        for (size_t v = 0; v < 2; v++)
            factors[k][v] = affine_take(code, &index, nest->variables[v].terms->atom);
        form.lost |= affine_uses(index) != 0;
        gaps[k] = affine_add(code, places[k], -1, index);
        own[k] = affine_take(code, &form, nest->variables[k].terms->atom);
    }
    int64_t determinant = factors[0][0] * factors[1][1] - factors[0][1] * factors[1][0];
    if (llabs(determinant) != 1)
        return (affine){.lost = true};
    form = affine_add(code, form, determinant * (own[0] * factors[1][1] - own[1] * factors[1][0]), gaps[0]);
    return affine_add(code, form, determinant * (own[1] * factors[0][0] - own[0] * factors[0][1]), gaps[1]);
}

/* Whether the form is 0 or more wherever the first cell is before the second, at it or after it. */
static bool holds_on_side(const pair_nest *nest, affine form, int side) {
    program *code = nest->of->code;
    int64_t gap = side != 0;
    affine one = affine_integer(1), n = nest->of->length, spare = affine_shift(code, n, -1 - gap);
    const affine earlier[] = {one, gap ? one : n, affine_shift(code, n, -gap)};
    const affine later[] = {affine_integer(1 + gap), n, n};
    for (size_t k = 0; k < COUNT_OF(earlier); k++) {
        affine corner = at_places(
            nest, form, (affine[]){(side > 0 ? later : earlier)[k], (side > 0 ? earlier : later)[k]});
        affine probe = corner;
        int64_t times = spare.count ? affine_take(code, &probe, spare.terms->atom) / spare.terms->factor : 0;
        corner = affine_add(code, corner, -times, spare);
        if (times < 0 || !affine_is_constant(corner) || corner.constant < 0)
            return false;
    }
    return true;
}

/* The order matters: from the fewest pairs to the most. */
typedef enum { SIDE_NONE, SIDE_SOME, SIDE_ALL } side_cover;

static side_cover cover_of(const pair_nest *nest, int side) {
    program *code = nest->of->code;
    affine opposite = affine_scale(code, nest->apart, -1);
    bool none = holds_on_side(nest, nest->apart, side) && holds_on_side(nest, opposite, side);
    bool all = holds_on_side(nest, affine_shift(code, nest->apart, -1), side) ||
               holds_on_side(nest, affine_shift(code, opposite, -1), side);
    for (size_t k = 0; k < nest->bounds.count; k++) {
        all &= holds_on_side(nest, nest->bounds.at[k], side);
        none |= holds_on_side(nest, affine_add(code, affine_integer(-1), -1, nest->bounds.at[k]), side);
    }
    return none ? SIDE_NONE : all ? SIDE_ALL : SIDE_SOME;
}

/* For the first cell being less, equal and greater: the term's value, and which pairs of places have a term.
 */
typedef struct {
    int64_t values[3];
    side_cover covers[3];
} pair_terms;

static bool read_terms(const pair_nest *nest, pair_terms *found) {
    for (int k = 0; k < 3; k++) {
        if (!order_constant(nest->of, nest->term, nest->cells, k - 1, &found->values[k]) ||
            (uint64_t)found->values[k] > 1)
            return false;
        found->covers[k] = cover_of(nest, k - 1);
    }
    return true;
}

bool pairs_all_differ(const survey *of, const claim *one) {
    pair_nest nest = {.of = of, .apart = affine_integer(1)};
    pair_terms found;
    return add_loops(&nest, one->repeats) &&
           open_nest(&nest, one->rule->indices, one->rule, one->truth ? OVER_ALL : OVER_ANY) &&
           read_terms(&nest, &found) && found.values[0] == one->truth && found.values[2] == one->truth &&
           found.values[1] != one->truth && found.covers[1] == SIDE_NONE &&
           MAX(found.covers[0], found.covers[2]) == SIDE_ALL;
}

/* Whether each pair has one term, which is 1 in just one order. A cell with itself must give `neutral`. */
static bool compares_each_once(const pair_nest *nest, int64_t neutral) {
    pair_terms found;
    return read_terms(nest, &found) && found.values[0] != found.values[2] &&
           (found.covers[1] == SIDE_NONE || found.values[1] == neutral) &&
           MIN(found.covers[0], found.covers[2]) == SIDE_NONE &&
           MAX(found.covers[0], found.covers[2]) == SIDE_ALL;
}

bool pairs_count_inversions(const survey *of, const lowered *total) {
    pair_nest nest = {.of = of, .apart = affine_integer(1)};
    bool over_places = total->kind == LOWERED_PLACES;
    return (over_places ? total->inner->valued
                        : total->kind == LOWERED_OVER && total->over == OVER_SUM &&
                              add_loops(&nest, total->repeats)) &&
           open_nest(&nest, over_places, total->inner, OVER_SUM) && compares_each_once(&nest, 0);
}

bool pairs_make_record(const survey *of, const lowered_rule *term) {
    pair_nest nest = {.of = of, .apart = affine_integer(1)};
    int64_t offset;
    return open_nest(&nest, true, term, OVER_ALL) && compares_each_once(&nest, 1) &&
           ((survey_cell_offset(of, nest.cells[0], &offset) && !offset) ||
            (survey_cell_offset(of, nest.cells[1], &offset) && !offset));
}
