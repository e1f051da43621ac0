#include "lower/columns/rewrite.h"

#include "lang/tree.h"
#include "lower/columns/nodes.h"

#include <string.h>

static const column_fraction NO_FRACTION = {NO_ID, NO_ID};

uint32_t column_number_lane(ways_context *ctx, intern_table *table, const column_values *values, size_t count,
                            size_t lane) {
    uint32_t key[2 * MOST_NUMBERED_COLUMNS];
    for (size_t k = 0; k < count; k++)
        memcpy(key + 2 * k, &values[k].at[lane & values[k].mask], sizeof(int64_t));
    return intern_add(ctx, table, key, 2 * count);
}

static column_id simplified(column_set *set, column_form form) {
    column_id a = form.operands[0], b = form.operands[1], zero = column_constant(set, 0);
    if (form.kind == COLUMN_IF)
        return b == form.operands[2] ? b : column_if(set, a, b, form.operands[2]);
    bool multiplies = form.kind == COLUMN_OPERATION && form.number == OP_MULTIPLY,
         adds = form.kind == COLUMN_OPERATION && form.number == OP_ADD;
    column_id neutral = column_constant(set, multiplies);
    if (multiplies && (a == zero || b == zero))
        return zero;
    if ((multiplies || adds) && (a == neutral || b == neutral))
        return a == neutral ? b : a;
    return column_add_folded(set, form);
}

/* Operands come before their columns, so one pass down marks those that are needed, and one pass up makes
 * them.
 */
column_id column_replace(column_set *set, column_id id, column_id from, column_id to) {
    column_id *made =
        id == NO_ID || from == NO_ID ? NULL : memory_new(set->ctx, (size_t)id + 1, sizeof *made);
    if (!made)
        return NO_ID;
    made[id] = true;
    for (column_id k = id; k > from; k--)
        for (size_t n = 0; made[k] && n < COLUMN_OPERANDS; n++)
            made[set->nodes.at[k]->form.operands[n]] = true;
    for (column_id k = 0; k <= id; k++) {
        if (k <= from || !made[k]) {
            made[k] = k == from ? to : k;
            continue;
        }
        column_form form = set->nodes.at[k]->form;
        for (size_t n = 0; n < COLUMN_OPERANDS; n++)
            form.operands[n] = made[form.operands[n]];
        made[k] = simplified(set, form);
    }
    column_id whole = made[id];
    memory_free(set->ctx, made);
    return whole;
}

static int64_t encode(const mpz_t number) {
    return mpz_fits_slong_p(number) ? column_encode(value_of_integer(mpz_get_si(number))) : COLUMN_FAULT;
}

static column_fraction work_out(column_set *set, const lowered *node, const column_scope *names) {
    const expr *culprit;
    column_fraction made = NO_FRACTION;
    mpq_t exact;
    mpq_init(exact);
    if (problem_evaluate_exact(set->ctx, set->question, node->syntax, (scope){.loops = names->loops}, NULL, 0,
                               exact, &culprit) == FAULT_NONE)
        made = (column_fraction){column_constant(set, encode(mpq_numref(exact))),
                                 column_constant(set, encode(mpq_denref(exact)))};
    mpq_clear(exact);
    return made;
}

/* The tops of an array of fractions, and then its bottoms. */
static const int64_t *parts_of_array(column_set *set, size_t parameter_index) {
    const array *items = set->question->bindings[parameter_index].array;
    size_t size = array_size(items);
    if (!LIST_RESERVE(set->ctx, &set->arrays, parameter_index + 1))
        return NULL;
    column_values *kept = &set->arrays.at[parameter_index];
    int64_t *parts = kept->at ? NULL : arena_new(set->ctx, &set->pool, 2 * size + 1, sizeof *parts);
    for (size_t k = 0; parts && k < size; k++) {
        parts[k] = encode(mpq_numref(items->fractions[k]));
        parts[size + k] = encode(mpq_denref(items->fractions[k]));
    }
    return kept->at = kept->at ? kept->at : parts;
}

/* The lowered node leaves out the subscripts that are constants. */
static column_id subscript(column_set *set, const lowered *node, size_t k, const column_scope *names) {
    const expr *written = node->syntax->operands[k];
    return written->kind == EXPR_VALUE ? column_constant(set, column_encode(written->constant))
                                       : column_of(set, node->operands[k ? node->count - 1 : 0], names);
}

static column_fraction read_input(column_set *set, const lowered *node, const column_scope *names) {
    const array *items = set->question->bindings[node->index].array;
    const int64_t *parts = items->word_starts || !node->count ? NULL : parts_of_array(set, node->index);
    if (!parts)
        return NO_FRACTION;
    column_id one = column_constant(set, 1), width = column_constant(set, items->columns);
    column_id at = column_apply(set, OP_SUBTRACT, subscript(set, node, 0, names), one);
    at = column_apply(set, OP_MULTIPLY, at, width);
    if (node->syntax->count > 1) {
        column_id along = subscript(set, node, 1, names);
        column_id inside = column_and(set, column_apply(set, OP_AT_LEAST, along, one),
                                      column_apply(set, OP_AT_MOST, along, width));
        along = column_if(set, inside, column_apply(set, OP_SUBTRACT, along, one),
                          column_constant(set, COLUMN_FAULT));
        at = column_apply(set, OP_ADD, at, along);
    }
    int64_t size = (int64_t)array_size(items);
    return (column_fraction){
        column_add_folded(set, (column_form){COLUMN_LOOK_UP, {at}, size, .loops = parts}),
        column_add_folded(set, (column_form){COLUMN_LOOK_UP, {at}, size, .loops = parts + size})};
}

/* Bottoms are integers, so one of 1 can be left out. */
static column_id scaled(column_set *set, column_id id, column_id bottom) {
    column_id one = column_constant(set, 1);
    return bottom == one ? id : id == one ? bottom : column_apply(set, OP_MULTIPLY, id, bottom);
}

static column_fraction combine(column_set *set, operation op, column_fraction a, column_fraction b) {
    if (op == OP_MULTIPLY)
        return (column_fraction){column_apply(set, op, a.top, b.top), scaled(set, a.bottom, b.bottom)};
    if (op == OP_DIVIDE)
        return (column_fraction){
            scaled(set, a.top, b.bottom),
            column_if(set, b.top, scaled(set, b.top, a.bottom), column_constant(set, COLUMN_FAULT))};
    if (op == OP_ABS)
        return (column_fraction){column_apply(set, op, a.top, a.top),
                                 column_apply(set, op, a.bottom, a.bottom)};
    column_id one = column_constant(set, 1);
    if (op != OP_ADD && op != OP_SUBTRACT &&
        ((op != OP_MIN && op != OP_MAX) || a.bottom != one || b.bottom != one))
        return NO_FRACTION;
    if (a.bottom == b.bottom)
        return (column_fraction){column_apply(set, op, a.top, b.top), a.bottom};
    return (column_fraction){
        column_apply(set, op, scaled(set, a.top, b.bottom), scaled(set, b.top, a.bottom)),
        scaled(set, a.bottom, b.bottom)};
}

static column_fraction fraction_of(column_set *set, const lowered *node, const column_scope *names) {
    if (!node->exact)
        return (column_fraction){column_of(set, node, names), column_constant(set, 1)};
    if (!(node->uses & (USES_CELLS | BOTH_AXES | USES_STEP | (names->next_loop == NO_ID ? 0 : USES_LOOP))))
        return work_out(set, node, names);
    if (node->syntax->kind == EXPR_INPUT_FRACTION)
        return read_input(set, node, names);
    if (node->kind == LOWERED_OPERATION) {
        column_fraction left = column_fraction_of(set, node->operands[0], names);
        return combine(set, node->op, left,
                       node->count > 1 ? column_fraction_of(set, node->operands[1], names) : left);
    }
    if (node->kind != LOWERED_IF)
        return NO_FRACTION;
    column_id condition = column_of(set, node->operands[0], names);
    column_fraction yes = column_fraction_of(set, node->operands[1], names),
                    no = column_fraction_of(set, node->operands[2], names);
    return (column_fraction){column_if(set, condition, yes.top, no.top),
                             yes.bottom == no.bottom ? yes.bottom
                                                     : column_if(set, condition, yes.bottom, no.bottom)};
}

column_fraction column_fraction_of(column_set *set, const lowered *node, const column_scope *names) {
    column_fraction made = fraction_of(set, node, names);
    return made.top == NO_ID || made.bottom == NO_ID ? NO_FRACTION : made;
}
