#include "count/lanes/counts/factors.h"

/* A weight is taken with all its repeats, or not at all. */
static bool take_weight(sums *found, const rule *first, size_t repeats) {
    column_fraction whole = found->weight;
    bool ok = repeats <= MOST_REPEATS_TAKEN;
    found->reader.varies = false;
    for (const rule *stated = first; ok && stated < first + repeats; stated++) {
        whole = term_times_weight(&found->reader, whole, stated);
        ok = whole.top != NO_ID;
    }
    ok &= found->reader.varies;
    found->weight = ok ? whole : found->weight;
    found->varies |= ok;
    return ok;
}

static uint64_t variables_of(const column_set *set, column_fraction own) {
    return column_variables(set, own.top) | column_variables(set, own.bottom);
}

/* Under `floor`, a sum of more than 64 bits is a fault, which moments would not show. */
static bool has_any_size(const lowered *node) {
    return node->exact || (node->kind == LOWERED_PLACES ? !node->inner->valued : node->set != NULL);
}

/* Takes a factor of the whole outcome that is a total or a sum, or a small power of one. */
static bool take_moment(sums *found, const lowered *node, const rule *stated) {
    column_set *set = found->reader.columns;
    column_scope names = outer_scope(stated);
    column_id one = column_constant(set, 1);
    int64_t power = 1;
    if (lowered_is_operation(node, OP_POWER)) {
        column_fraction exponent = column_fraction_of(set, node->operands[1], &names);
        if (!node->exact || exponent.bottom != one || !column_is_integer(set, exponent.top, &power))
            return false;
        node = node->operands[0];
    }
    column_fraction own = {NO_ID, one};
    found->reader.varies = false;
    if (node->kind == LOWERED_PLACES && node->inner->valued)
        own = term_of_fraction(&found->reader, node->inner, names, 0);
    else if (node->kind == LOWERED_PLACES || (node->kind == LOWERED_FOLD && node->area->shape == AREA_WHOLE))
        own.top = term_of_summand(&found->reader, node, &names);
    if (found->power || !has_any_size(node) || power < 1 || power > HIGHEST_MOMENT || own.top == NO_ID ||
        variables_of(set, own) & REGISTER_BITS)
        return false;
    found->summed = own;
    found->power = (size_t)power;
    found->varies |= found->reader.varies;
    return true;
}

static bool take_weights(ways_context *ctx, sums *found, const problem *question, const duty_choice *duties) {
    column_set *set = found->reader.columns;
    found->weighs = true;
    found->duties = *duties;
    found->duties.averaged &= !found->averages;
    found->weight.top = found->weight.bottom = column_constant(set, 1);
    for (size_t first = 0, repeats; duties->weights && first < question->weights.count; first += repeats) {
        const rule *stated = &question->weights.at[first];
        const lowered_rule *checked = rule_lowered(stated->form);
        repeats = repeats_from(&question->weights, first);
        if (take_weight(found, stated, repeats) ||
            (repeats == 1 && !is_placed(checked) && take_moment(found, checked->condition, stated)))
            (void)LIST_PUSH(ctx, &found->taken, checked);
    }
    found->variables |= variables_of(set, found->weight) | variables_of(set, found->summed);
    return context_ok(ctx);
}

bool factors_find(ways_context *ctx, sums *found, const problem *question, const duty_choice *duties) {
    if (!sums_find_placed_rules(ctx, found, question))
        return false;
    found->averages =
        duties->averaged && take_moment(found, lowered_of(question->model->goal.expression), NULL);
    return take_weights(ctx, found, question, duties);
}

bool factors_find_tally(ways_context *ctx, sums *found, const problem *question, const duty_choice *duties) {
    if (!(duties->averaged ? sums_find(ctx, found, question, order_of(question, false), true)
                           : sums_find_rules(ctx, found, question)) ||
        found->tally_count != 1 || found->tallies->modulus ||
        found->cost != column_constant(found->reader.columns, 0) ||
        column_variables(found->reader.columns, found->ending) & ~VARIABLE_BITS(found->tallies->variable, 1))
        return false;
    found->averages = duties->averaged;
    found->varies = false;
    return take_weights(ctx, found, question, duties) && found->varies && !found->power;
}
