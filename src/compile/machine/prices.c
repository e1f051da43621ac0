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
