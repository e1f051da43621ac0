#include "count/series/weighted.h"

#include "count/far/priced/turns.h"
#include "count/solve/solve.h"

static bool refuse_fraction(ways_context *ctx, span where) {
    return fail_at(ctx, WAYS_LIMIT, where,
                   "a formula needs whole weights\nmultiply them by their common denominator");
}

static bool check_whole(ways_context *ctx, const problem *question, const mpz_t denominator) {
    return mpz_cmp_ui(denominator, 1) == 0 ||
           refuse_fraction(ctx, expr_span(question->model->weights.at[0].condition));
}

bool weighted_whole_sum(ways_context *ctx, const problem *question, mpz_t sum) {
    solution found;
    mpq_init(found.number);
    bool ok = solve_count(ctx, question, &(solve_options){{.modulus = EXACT}, -1}, &found) &&
              check_whole(ctx, question, mpq_denref(found.number));
    mpz_swap(sum, mpq_numref(found.number));
    mpq_clear(found.number);
    return ok;
}

static bool is_never_negative(const lowered *node) {
    if (node->kind == LOWERED_CONSTANT)
        return node->constant.number >= 0;
    if (node->kind == LOWERED_IF)
        return is_never_negative(node->operands[1]) && is_never_negative(node->operands[2]);
    if (node->kind != LOWERED_OPERATION)
        return node->kind == LOWERED_INDEX || node->kind == LOWERED_NOT || node->kind == LOWERED_AND ||
               node->kind == LOWERED_OR || node->kind == LOWERED_MEMBER ||
               (node->kind == LOWERED_FOLD && node->fold == FOLD_COUNT);
    return is_comparison(node->op) || node->op == OP_ABS ||
           (node->op != OP_SUBTRACT && (node->op == OP_REMAINDER || is_never_negative(node->operands[0])) &&
            is_never_negative(node->operands[1]));
}

static bool is_whole(const lowered *node) {
    if (!node->exact)
        return true;
    bool whole = node->kind != LOWERED_APPLY && !lowered_is_operation(node, OP_DIVIDE) &&
                 !(lowered_is_operation(node, OP_POWER) && !is_never_negative(node->operands[1])) &&
                 (!node->inner || is_whole(node->inner->condition));
    for (size_t k = 0; whole && k < node->count; k++)
        whole = is_whole(node->operands[k]);
    return whole;
}

bool weights_check_form(ways_context *ctx, const model *parsed, bool *is_signed) {
    for (size_t k = 0; k < parsed->weights.count; k++) {
        const lowered *factor = lowered_of(parsed->weights.at[k].condition);
        if (!is_whole(factor))
            return refuse_fraction(ctx, factor->where);
        *is_signed |= !is_never_negative(factor);
    }
    return true;
}

static chain *chain_of_turns(priced_sweep *run, const priced_layer *layer, const closure *found,
                             int64_t end) {
    ways_context *ctx = run->ring.ctx;
    const problem *member = machine_problem(run->compiled);
    priced_turns turn;
    uint32_t fault_state;
    chain *links = NULL;
    if (turns_new(run, layer, found, &turn) && turns_end_at(&turn, end, &fault_state) &&
        (fault_state == NO_ID || diagram_fail(run->states, fault_state)) &&
        check_whole(ctx, member, turn.denominator) && check_whole(ctx, member, turn.start.denominator) &&
        turns_chain(&turn))
        SWAP(links, turn.links);
    turns_free(&turn);
    return links;
}

chain *weighted_chain(ways_context *ctx, const problem *member, bool by_columns, int64_t first, int64_t end,
                      int64_t turn_lines) {
    const measure how = {MEASURE_WEIGHT_EXACT, EXACT, .cap = INT64_MAX, .duties.weights = true,
                         .forks_sums = true};
    machine_options shape = sweep_usual(member, by_columns, false, how).shape;
    shape.any_length = true;
    machine *compiled = machine_new(ctx, member, shape);
    diagram *states = compiled ? diagram_new(ctx, compiled, true) : NULL;
    chain *links = NULL;
    if (states) {
        priced_sweep run;
        priced_layer layer;
        closure found = {0};
        priced_open(ctx, &run, compiled, states, &how);
        if (priced_layer_new(&run, &layer, NULL) && priced_to(&run, &layer, first) &&
            closure_from(ctx, (closure_origin){compiled, states, first, &layer.live}, turn_lines,
                         CLOSURE_UNLIMITED, &found) &&
            (found.outcome == CLOSED || closure_refuse(ctx, compiled)))
            links = chain_of_turns(&run, &layer, &found, end);
        closure_free(ctx, &found);
        priced_layer_free(&run, &layer);
        priced_close(&run);
    }
    diagram_free(states);
    machine_free(compiled);
    return links;
}
