/* A float's error: a partial outcome's weight goes through fewer than 2^33 roundings for each cell, counting
 * those of a matrix's square as often as it is used. Each is below 2^(2 - precision). So the error is less
 * than 2^-sure_bits times what the same sum comes to without signs, with a factor of 4 to spare. */
#include "count/far/priced/course.h"

#include "measure/rates.h"

#include <math.h>

enum { ROUNDING_BITS = 33 + 2 + 2, GUARD_BITS = 48 };

semiring priced_ring(ways_context *ctx, const measure *how) {
    return (semiring){ctx, measure_has_best(how), how->kind != MEASURE_BEST, how->modulus,
                      how->kind == MEASURE_WEIGHT_FLOAT};
}

void priced_open_plain(ways_context *ctx, priced_sweep *run, const problem *question, const measure *how,
                       double cells) {
    *run = (priced_sweep){priced_ring(ctx, how), *how, question, .cell.ring = &run->ring};
    mpq_init(run->weight);
    if (!run->ring.precision)
        return;
    size_t cell_bits = (size_t)log2(cells) + 2;
    /* An average of totals, or of their squares, has so many bits before the point. */
    run->sure_bits = (size_t)((double)MAX(how->digits, 0) * 3.33) + 2 * cell_bits + GUARD_BITS;
    run->ring.precision = run->sure_bits + cell_bits + ROUNDING_BITS;
}

void priced_open(ways_context *ctx, priced_sweep *run, machine *compiled, diagram *states,
                 const measure *how) {
    const order *sweep = machine_order(compiled);
    priced_open_plain(ctx, run, machine_problem(compiled), how, (double)sweep->lines * (double)sweep->width);
    run->compiled = compiled;
    run->states = states;
}

void priced_close(priced_sweep *run) {
    worths_free(&run->ring, &run->by_price);
    integers_free(run->ring.ctx, &run->denominators);
    LIST_FREE(run->ring.ctx, &run->uses, &run->met, &run->places, &run->next_live);
    sparse_free(&run->cell);
    mpq_clear(run->weight);
}

bool priced_layer_new(const priced_sweep *run, priced_layer *layer, const priced_layer *like) {
    *layer = (priced_layer){.line = like ? like->line : 0};
    mpz_init_set_ui(layer->denominator, 1);
    if (!like)
        return LIST_PUSH(run->ring.ctx, &layer->live, 0) && worths_ones(&run->ring, &layer->state, 1);
    mpz_set(layer->denominator, like->denominator);
    return LIST_APPEND(run->ring.ctx, &layer->live, like->live.at, like->live.count) &&
           worths_copy(&run->ring, &layer->state, &like->state);
}

void priced_layer_free(const priced_sweep *run, priced_layer *layer) {
    LIST_FREE(run->ring.ctx, &layer->live);
    worths_free(&run->ring, &layer->state);
    mpz_clear(layer->denominator);
}

bool priced_round_weight(priced_sweep *run, int128 *cost) {
    uint64_t residue;
    if (run->ring.modulus) {
        if (!fraction_residue(run->ring.ctx, run->weight, run->ring.modulus, &residue))
            return false;
        mpq_set_ui(run->weight, residue, 1);
    }
    mpz_ptr top = mpq_numref(run->weight), bottom = mpq_denref(run->weight);
    run->met_negative |= mpz_sgn(top) < 0;
    if (run->absolute)
        mpz_abs(top, top);
    if (run->ring.precision && mpz_cmp_ui(bottom, 1) != 0) {
        size_t shift = run->ring.precision + mpz_sizeinbase(bottom, 2);
        if (!memory_fits(run->ring.ctx, (double)product_scratch(shift + mpz_sizeinbase(top, 2))))
            return false;
        mpz_mul_2exp(top, top, shift);
        mpz_tdiv_q(top, top, bottom);
        mpz_set_ui(bottom, 1);
        *cost = -(int128)shift;
    }
    return true;
}

static bool learn_price(priced_sweep *run, uint32_t price) {
    ways_context *ctx = run->ring.ctx;
    size_t count = machine_price_count(run->compiled);
    if (!LIST_RESERVE(ctx, &run->by_price.costs, count))
        return false;
    int128 score = run->ring.has_costs ? machine_price_score(run->compiled, price) : 0;
    run->by_price.costs.at[price] = run->how.minimizes ? score : -score;
    run->uses.at[price].known = true;
    if (!run->ring.has_sums)
        return true;
    machine_price_weight(run->compiled, price, run->weight);
    if (!integers_resize(ctx, &run->by_price.sums, count) ||
        !integers_resize(ctx, &run->denominators, count) ||
        !priced_round_weight(run, &run->by_price.costs.at[price]) ||
        !integers_expect(ctx, &run->by_price.sums, (double)mpz_sizeinbase(mpq_numref(run->weight), 2)) ||
        !integers_expect(ctx, &run->denominators, (double)mpz_sizeinbase(mpq_denref(run->weight), 2)))
        return false;
    mpz_set(run->by_price.sums.at[price], mpq_numref(run->weight));
    mpz_set(run->denominators.at[price], mpq_denref(run->weight));
    return true;
}

/* Brings the weights of the prices that were met to their least common denominator. */
static bool scale_factors(priced_sweep *run, integers *scaled, mpz_t denominator) {
    mpz_ptr common = mpq_denref(run->weight);
    size_t longest = 0;
    mpz_set_ui(common, 1);
    for (size_t k = 0; k < run->met.count; k++) {
        longest = MAX(longest, mpz_size(run->by_price.sums.at[run->met.at[k]]));
        if (mpz_cmp_ui(run->denominators.at[run->met.at[k]], 1) != 0)
            mpz_lcm(common, common, run->denominators.at[run->met.at[k]]);
    }
    if (!integers_expect(run->ring.ctx, scaled, (double)(longest + mpz_size(common)) * GMP_NUMB_BITS))
        return false;
    for (size_t k = 0; k < run->met.count; k++) {
        mpz_divexact(scaled->at[k], common, run->denominators.at[run->met.at[k]]);
        mpz_mul(scaled->at[k], scaled->at[k], run->by_price.sums.at[run->met.at[k]]);
    }
    mpz_mul(denominator, denominator, common);
    return true;
}

/* The entries come with the machine's prices for their factors. */
static bool find_factors(priced_sweep *run, priced_step *step, mpz_t denominator) {
    if (!LIST_RESERVE(run->ring.ctx, &run->uses, machine_price_count(run->compiled)))
        return false;
    run->steps_made++;
    run->met.count = 0;
    for (size_t k = 0; k < step->entries.count; k++) {
        uint32_t price = step->entries.at[k].factor;
        price_use *use = &run->uses.at[price];
        if (use->step != run->steps_made) {
            *use = (price_use){run->steps_made, (uint32_t)run->met.count, use->known};
            if (!LIST_PUSH(run->ring.ctx, &run->met, price) || !(use->known || learn_price(run, price)))
                return false;
        }
        step->entries.at[k].factor = use->factor;
    }
    if (!worths_clear(&run->ring, &step->factors, run->met.count, NULL, NULL))
        return false;
    for (size_t k = 0; k < run->met.count; k++)
        step->factors.costs.at[k] = run->by_price.costs.at[run->met.at[k]];
    return !run->ring.has_sums || scale_factors(run, &step->factors.sums, denominator);
}

/* Its place among the next live states, which it joins if it is new; NO_ID on failure. */
static uint32_t place_of(priced_sweep *run, uint32_t state) {
    uint32_t *noted = &run->places.at[state];
    if (*noted < run->next_live.count && run->next_live.at[*noted] == state)
        return *noted;
    *noted = (uint32_t)run->next_live.count;
    return LIST_PUSH(run->ring.ctx, &run->next_live, state) ? *noted : NO_ID;
}

/* Adds the step of one cell, and moves the layer's states and its denominator on, but not its worths. */
static bool add_cell(priced_sweep *run, priced_layer *layer, position at, priced_steps *cells) {
    ways_context *ctx = run->ring.ctx;
    uint32_t kind = machine_step_at(run->compiled, at);
    priced_step *step = kind == NO_ID ? NULL : sparse_add(cells, layer->live.count);
    if (!step)
        return false;
    run->next_live.count = 0;
    for (uint32_t from = 0; from < layer->live.count; from++) {
        transitions out;
        if (run->prunes && !diagram_viable(run->states, layer->live.at[from], at))
            continue;
        if (!diagram_transitions(run->states, kind, layer->live.at[from], &out) ||
            !LIST_RESERVE(ctx, &run->places, diagram_size(run->states)) ||
            !LIST_RESERVE(ctx, &step->entries, step->entries.count + out.count) ||
            (from % 1024 == 1023 && !context_poll(ctx, "finding states", -1)))
            return false;
        for (size_t k = 0; k < out.count; k++)
            step->entries.at[step->entries.count++] = (priced_entry){
                from, place_of(run, out.at[k].to), transitions_price(&out, k), out.at[k].label};
    }
    step->targets = run->next_live.count;
    SWAP(layer->live, run->next_live);
    return context_ok(ctx) && find_factors(run, step, layer->denominator);
}

bool priced_to(priced_sweep *run, priced_layer *layer, int64_t line) {
    int64_t width = machine_order(run->compiled)->width;
    for (; layer->line < line && layer->live.count; layer->line++)
        for (int64_t offset = 0; offset < width; offset++) {
            run->cell.steps.count = 0;
            if (!add_cell(run, layer, (position){layer->line, offset}, &run->cell) ||
                !sparse_take_one(&run->cell, 0, false, &layer->state))
                return machine_blame_memory(run->compiled);
        }
    layer->line = line;
    return true;
}

bool priced_turn(priced_sweep *run, const closure *found, priced_steps *cells, mpz_t denominator) {
    for (size_t s = 0; s < found->links->stages.count; s++) {
        const chain_stage *stage = &found->links->stages.at[s];
        priced_step *step = sparse_add(cells, stage->sources);
        if (!step || !LIST_RESERVE(run->ring.ctx, &step->entries, stage->entries.count))
            return false;
        step->targets = stage->targets;
        for (size_t k = 0; k < stage->entries.count; k++) {
            chain_entry entry = stage->entries.at[k];
            step->entries.at[step->entries.count++] =
                (priced_entry){entry.from, entry.to, (uint32_t)(entry.times >> 32), (uint32_t)entry.times};
        }
        if (!find_factors(run, step, denominator))
            return false;
    }
    return true;
}

static uint32_t first_fault(const priced_sweep *run, const word_list *live) {
    for (size_t k = 0; k < live->count; k++)
        if (diagram_faulty(run->states, live->at[k]))
            return live->at[k];
    return NO_ID;
}

bool priced_finish(priced_sweep *run, priced_layer *layer, worths *finish, uint32_t *fault_state) {
    const order *sweep = machine_order(run->compiled);
    priced_steps tail = {.ring = &run->ring};
    priced_layer end;
    bool ok = priced_layer_new(run, &end, layer);
    for (; ok && end.line < sweep->lines; end.line++)
        for (int64_t offset = 0; ok && offset < sweep->width; offset++)
            ok = add_cell(run, &end, (position){end.line, offset}, &tail);
    ok = ok && worths_ones(&run->ring, finish, end.live.count) && sparse_take(&tail, 1, true, finish);
    *fault_state = ok ? first_fault(run, &end.live) : NO_ID;
    mpz_swap(layer->denominator, end.denominator);
    priced_layer_free(run, &end);
    sparse_free(&tail);
    return ok || machine_blame_memory(run->compiled);
}

bool priced_read(const priced_sweep *run, const worths *total, const mpz_t denominator, measured *found) {
    ways_context *ctx = run->ring.ctx;
    worth read = worths_at(total, 0);
    measured_reset(found);
    if (run->ring.has_sums) {
        if (!memory_fits(ctx, (double)mpz_size(read.sum) * sizeof(mp_limb_t)))
            return false;
        mpq_set_z(found->sum, read.sum);
    }
    if (run->ring.precision) {
        found->exponent = read.cost;
        mpq_div_2exp(found->error, found->sum, run->sure_bits);
    }
    return measured_divide(ctx, found, denominator, run->ring.modulus) &&
           (!run->ring.has_costs || read.cost == NEVER ||
            measured_set_cost(ctx, run->question, found, read.cost, run->how.minimizes));
}

bool priced_read_layer(const priced_sweep *run, const priced_layer *layer, measured *found) {
    uint32_t fault_state = first_fault(run, &layer->live);
    if (fault_state != NO_ID)
        return diagram_fail(run->states, fault_state);
    worths total = {0};
    bool ok = worths_dot(&run->ring, &total, &layer->state, NULL) &&
              priced_read(run, &total, layer->denominator, found);
    worths_free(&run->ring, &total);
    return ok;
}
