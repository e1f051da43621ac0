#include "trellis/weighted.h"

typedef enum { POSITIVE, NEGATIVE, ZERO, SIGNS } weight_sign;

typedef struct price_facts {
    weight_sign sign;
    size_t last_layer; /* where it was met, plus 1; 0 until it is */
} price_facts;

bool weighted_fail_negative(ways_context *ctx, const problem *question) {
    return fail_at(ctx, WAYS_LIMIT, question->weights.at[0].form->statement->where,
                   "an outcome has a negative weight, so none can be drawn by weight\n"
                   "make every weight 0 or more, or take `weight` out to draw evenly");
}

/* Brings the price's denominator into the layer's. */
static bool meet_price(weighted_source *self, size_t layer, uint32_t price) {
    if (!LIST_RESERVE(self->base.ctx, &self->prices, (size_t)price + 1))
        return false;
    price_facts *facts = &self->prices.at[price];
    if (facts->last_layer == layer + 1)
        return true;
    machine_price_weight(self->compiled, price, self->weight);
    *facts = (price_facts){mpq_sgn(self->weight) > 0 ? POSITIVE
                           : mpq_sgn(self->weight)   ? NEGATIVE
                                                     : ZERO,
                           layer + 1};
    mpz_t view;
    mpz_srcptr common = natural_view(values_at(&self->denominators, layer), view);
    if (mpz_divisible_p(common, mpq_denref(self->weight)))
        return true;
    mpz_lcm(mpq_denref(self->weight), mpq_denref(self->weight), common);
    return values_set(&self->denominators, layer, natural_of(mpq_denref(self->weight)));
}

static bool leave_weighted(trellis_source *unrolled, size_t layer, uint32_t state, transitions *out) {
    weighted_source *self = (weighted_source *)unrolled;
    weight_sign so_far = state % SIGNS;
    if (!self->inner->leave(self->inner, layer, state / SIGNS, out) ||
        !LIST_RESERVE(unrolled->ctx, &self->found, out->count))
        return false;
    for (size_t k = 0; k < out->count; k++) {
        uint32_t price = transitions_price(out, k);
        if (out->at[k].to >= NO_ID / SIGNS)
            return fail_with(unrolled->ctx, WAYS_LIMIT,
                             "this needs more than 2^30 states\ntry smaller sizes");
        if (!meet_price(self, layer, price))
            return false;
        weight_sign own = self->prices.at[price].sign, product = so_far == ZERO || own == ZERO ? ZERO
                                                                 : so_far == own               ? POSITIVE
                                                                                               : NEGATIVE;
        self->found.at[k] = (transition){state, out->at[k].to * SIGNS + product, out->at[k].label, 0};
    }
    out->at = self->found.at;
    return true;
}

/* A state of no weight goes on to the end, since a fault that it meets is still an error. */
static bool enter_weighted(trellis_source *unrolled, size_t layer, uint32_t state, bool *open) {
    weighted_source *self = (weighted_source *)unrolled;
    if (!self->inner->enter(self->inner, layer, state / SIGNS, open))
        return false;
    if (layer < unrolled->steps || !*open)
        return true;
    *open = state % SIGNS == POSITIVE;
    return state % SIGNS != NEGATIVE ||
           weighted_fail_negative(unrolled->ctx, machine_problem(self->compiled));
}

static natural weigh(trellis_source *unrolled, size_t layer, uint32_t price) {
    weighted_source *self = (weighted_source *)unrolled;
    machine_price_weight(self->compiled, price, self->weight);
    mpz_ptr above = mpq_numref(self->weight), below = mpq_denref(self->weight);
    mpz_t view;
    mpz_divexact(below, natural_view(values_at(&self->denominators, layer), view), below);
    mpz_mul(above, above, below);
    return natural_of(above);
}

static size_t place_weighted(const trellis_source *unrolled, size_t step) {
    const trellis_source *inner = ((const weighted_source *)unrolled)->inner;
    return inner->place(inner, step);
}

bool weighted_source_open(trellis_source *inner, const machine *compiled, weighted_source *self) {
    *self = (weighted_source){.base = {.ctx = inner->ctx,
                                       .steps = inner->steps,
                                       .priced = true,
                                       .leave = leave_weighted,
                                       .enter = enter_weighted,
                                       .place = place_weighted,
                                       .weigh = weigh,
                                       .ahead = inner->ahead},
                              .inner = inner,
                              .compiled = compiled,
                              .denominators.ctx = inner->ctx};
    mpq_init(self->weight);
    if (!values_reset(&self->denominators, inner->steps))
        return false;
    for (size_t layer = 0; layer < inner->steps; layer++)
        self->denominators.words.at[layer] = 1;
    return true;
}

void weighted_source_close(weighted_source *self) {
    if (!self->inner)
        return;
    mpq_clear(self->weight);
    values_free(&self->denominators);
    LIST_FREE(self->base.ctx, &self->prices, &self->found);
}
