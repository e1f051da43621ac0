/* Totals: the one that is kept out of the states, and whether the others can still reach their bounds. */
#include "compile/machine/parts.h"

#include <assert.h>
#include <stdlib.h>

/* A total is worth a dense vector if it takes at least so many values, and steps do not leave wide gaps. */
enum { FEWEST_TALLY_VALUES = 6, LARGEST_GAIN = 1 << 24, SHORT_VECTOR = 1 << 17, GAIN_FOR_EACH_SYMBOL = 64 };

/* How many values the residual's total takes, if it can be a tally; else 0. */
static double tally_of(const residual_set *rules, const residual *own, tally *found) {
    const terms *store = &rules->store;
    term_node bounds_on = term_open(store, own->start);
    if (bounds_on.kind != TERM_WITHIN || term_has(store, own->start, MAY_FAULT))
        return 0;
    term body = bounds_on.operands[0];
    term_node parts = term_kind_of(store, body) == TERM_SUM ? term_open(store, body)
                                                            : (term_node){.count = 1, .operands = &body};
    double gain = 0;
    *found = (tally){own->rule, bounds_on.a, bounds_on.b, true};
    for (size_t k = 0; k < parts.count; k++) {
        term_node part = term_open(store, parts.operands[k]);
        term_node leaf = part.kind == TERM_SCALED ? term_open(store, part.operands[0]) : part;
        if (leaf.kind != TERM_TOTAL && leaf.kind != TERM_TRACKER && leaf.kind != TERM_PLACES)
            return 0;
        double times = part.kind == TERM_SCALED ? (double)llabs(part.a) : 1;
        gain =
            MAX(gain, times * (rules->feeds.at[leaf.a].kind == FEED_SUM ? store->symbol_facts.magnitude : 1));
        found->rising &= term_facts_of(store, parts.operands[k]).range.least >= 0;
    }
    interval range = term_facts_of(store, body).range;
    double values = found->rising ? (double)(found->most != INT64_MAX ? found->most : found->least) + 1
                                  : (double)range.most - (double)range.least + 1;
    bool dense = values <= SHORT_VECTOR || gain <= GAIN_FOR_EACH_SYMBOL * (double)store->symbols.count;
    return dense && gain * (double)parts.count <= LARGEST_GAIN ? values : 0;
}

/* A total that goes up and down beside a prefix total usually is that total, and adds no states. */
void tally_choose(machine *self, const rule_form *named) {
    residual_set *rules = &self->rules;
    residual *chosen = NULL;
    double best = named ? 0 : FEWEST_TALLY_VALUES - 1;
    for (size_t k = 0; k < rules->residuals.count; k++) {
        residual *own = &rules->residuals.at[k];
        tally found = {0};
        bool eligible = own->offset < 0 && !own->partial &&
                        (!named || rules->question->rules.at[own->rule].form == named);
        double values = eligible ? tally_of(rules, own, &found) : 0;
        if (values > best && (named || found.rising || !rules->has_prefixes)) {
            best = values;
            chosen = own;
            self->total = found;
            self->tally_field = residual_field(rules, k);
        }
    }
    if (chosen) {
        chosen->start = term_open(&rules->store, chosen->start).operands[0];
        chosen->has_totals = false;
    }
}

const tally *machine_tally(const machine *self) {
    return self->tally_field ? &self->total : NULL;
}

static interval outlook_of(const machine *self, size_t index, packed_state state, position next) {
    return residual_outlook(&self->rules, field_term(&self->fields.at[index], state), next);
}

void machine_tally_outlook(const machine *self, const uint64_t *state, size_t words, position next,
                           int64_t *least, int64_t *most) {
    assert(self->tally_field);
    interval range = outlook_of(self, self->tally_field, (packed_state){state, words}, next);
    *least = range.least;
    *most = range.most;
}

bool machine_has_totals(const machine *self) {
    return self->total_fields.count > 0;
}

bool machine_viable(machine *self, const uint64_t *state, size_t words, position next) {
    for (size_t k = 0; k < self->total_fields.count; k++)
        if (outlook_of(self, self->total_fields.at[k], (packed_state){state, words}, next).most == 0)
            return false;
    return true;
}
