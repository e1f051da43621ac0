/* What moves and finished states are worth. */
#include "compile/machine/parts.h"

#include <assert.h>

size_t machine_price_count(const machine *self) {
    return intern_count(&self->prices);
}

int64_t machine_price_score(const machine *self, uint32_t price) {
    const uint32_t *words = intern_words(&self->prices, price);
    return (int64_t)(words[0] | (uint64_t)words[1] << 32);
}

void machine_price_weight(const machine *self, uint32_t price, mpq_t weight) {
    term_read_fraction(&self->rules.store, intern_words(&self->prices, price)[PRICE_WEIGHT], weight);
}

static uint32_t price_of(machine *self, term worth) {
    terms *store = &self->rules.store;
    term_node node = term_open(store, worth);
    if (node.kind != TERM_INTEGER && node.kind != TERM_FRACTION)
        return PRICE_FAULTY;
    if (self->deferred.role == DUTY_RULE)
        return worth == TERM_FALSE ? PRICE_REJECTED : 0;
    bool scores = self->deferred.role == DUTY_SCORE;
    uint64_t score = scores ? (uint64_t)node.a : 0;
    return intern_add(
        store->ctx, &self->prices,
        (uint32_t[PRICE_WORDS]){(uint32_t)score, (uint32_t)(score >> 32), scores ? TERM_TRUE : worth},
        PRICE_WORDS);
}

bool machine_price_totals(machine *self, int64_t least, size_t count, uint32_t *prices) {
    assert(self->total.deferred);
    int64_t end = least;
    for (size_t k = 0; k < count && residuals_tick(&self->rules); k++)
        prices[k] =
            least + (int64_t)k < end
                ? prices[k - 1]
                : price_of(self, deferral_value(&self->rules, &self->deferred, least + (int64_t)k, &end));
    return context_ok(self->rules.ctx);
}

int64_t machine_statistic(const machine *self, const uint64_t *state, size_t words) {
    assert(self->statistic_field);
    term_node left = term_open(&self->rules.store, field_term(&self->fields.at[self->statistic_field],
                                                              (packed_state){state, words}));
    assert(left.kind == TERM_INTEGER);
    return left.a;
}

bool machine_tallies_statistic(const machine *self) {
    return self->statistic_field && self->statistic_field == self->tally_field;
}
