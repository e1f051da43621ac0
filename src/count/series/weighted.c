#include "count/series/weighted.h"

#include "count/far/priced/turns.h"
#include "count/solve/solve.h"

static bool check_whole(ways_context *ctx, const problem *question, const mpz_t denominator) {
    return mpz_cmp_ui(denominator, 1) == 0 ||
           fail_at(ctx, WAYS_LIMIT, expr_span(question->model->weights.at[0].condition),
                   "a formula needs whole weights\nmultiply them by their common denominator");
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
