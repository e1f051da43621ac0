/* Totals: the one that is kept out of the states, and whether the others can still reach their bounds. */
#include "compile/machine/parts.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* A total is worth a dense vector if it takes at least so many values, and steps do not leave wide gaps. */
enum { FEWEST_TALLY_VALUES = 6, LARGEST_GAIN = 1 << 24, SHORT_VECTOR = 1 << 17, GAIN_FOR_EACH_SYMBOL = 64 };

/* How many values the total takes, if it can be a tally within these bounds; else 0. */
static double tally_of(const residual_set *rules, term body, bool sparse, tally *found) {
    const terms *store = &rules->store;
    if (term_has(store, body, MAY_FAULT))
        return 0;
    term_node parts = term_kind_of(store, body) == TERM_SUM ? term_open(store, body)
                                                            : (term_node){.count = 1, .operands = &body};
    double gain = fabs((double)parts.a);
    found->rising = parts.a >= 0;
    for (size_t k = 0; k < parts.count; k++) {
        term_node part = term_open(store, parts.operands[k]);
        term_node leaf = part.kind == TERM_SCALED ? term_open(store, part.operands[0]) : part;
        if (leaf.kind != TERM_TOTAL && leaf.kind != TERM_TRACKER && leaf.kind != TERM_PLACES)
            return 0;
        const feed *from = &rules->feeds.at[leaf.a];
        double each = from->kind == FEED_SUM ? store->symbol_facts.magnitude
                      : from->kind == FEED_PLACES
                          ? fmax(-(double)from->members.each.least, (double)from->members.each.most)
                          : 1;
        gain = MAX(gain, (part.kind == TERM_SCALED ? (double)llabs(part.a) : 1) * each);
        found->rising &= term_facts_of(store, parts.operands[k]).range.least >= 0;
    }
    interval range = term_facts_of(store, body).range;
    bool bounded = found->least != INT64_MIN || found->most != INT64_MAX;
    double values = found->rising && found->alike_from != INT64_MAX ? (double)found->alike_from + 1
                    : found->rising && bounded
                        ? (double)(found->most != INT64_MAX ? found->most : found->least) + 1
                        : (double)range.most - (double)range.least + 1;
    if (sparse)
        return gain * (double)parts.count <= INT32_MAX ? values : 0;
    bool dense = values <= SHORT_VECTOR || gain <= GAIN_FOR_EACH_SYMBOL * (double)store->symbols.count;
    return dense && gain * (double)parts.count <= LARGEST_GAIN ? values : 0;
}

static bool rejects(residual_set *rules, const deferral *deferred, int64_t total) {
    int64_t end;
    return deferral_value(rules, deferred, total, &end) == TERM_FALSE;
}

/* The same for the total of which the residual is a function. With `keeps_all`, no total is ruled out early.
 */
static double deferred_tally_of(residual_set *rules, const residual *own, bool keeps_all, deferral *deferred,
                                tally *found) {
    if (!deferral_find(rules, own, deferred))
        return 0;
    found->deferred = true;
    found->selects = deferred->stepwise && own->role == DUTY_RULE;
    found->alike_from = deferred->stepwise ? MAX(deferred->last, 0) : INT64_MAX;
    if (found->selects && !keeps_all) {
        found->least = rejects(rules, deferred, deferred->first - 1) ? deferred->first : INT64_MIN;
        found->most = rejects(rules, deferred, deferred->last) ? deferred->last - 1 : INT64_MAX;
    }
    double values = tally_of(rules, deferred->total, false, found);
    double outcomes =
        pow((double)rules->store.symbols.count, (double)rules->sweep.lines * (double)rules->sweep.width);
    return deferred->stepwise || values <= outcomes ? values : 0;
}

/* A total that goes up and down beside a prefix total usually is that total, and adds no states. */
void tally_choose(machine *self, const machine_options *options) {
    const rule_form *named = options->tally_rule;
    residual_set *rules = &self->rules;
    residual *chosen = NULL;
    double best = named ? 0 : FEWEST_TALLY_VALUES - 1;
    for (size_t k = 0; k < rules->residuals.count; k++) {
        residual *own = &rules->residuals.at[k];
        term_node bounds = term_open(&rules->store, own->start);
        bool statistic = own->role == DUTY_STATISTIC,
             bounded = own->role == DUTY_RULE && bounds.kind == TERM_WITHIN;
        bool keeps_all = options->defers_average && own->rule == duty_of_goal(rules->question),
             defers = options->defers && !named && !statistic && (!bounded || keeps_all);
        if (!(statistic || bounded || defers) || own->offset >= 0 || own->partial ||
            (named && (own->rule >= rules->question->rules.count ||
                       rules->question->rules.at[own->rule].form != named)))
            continue;
        bounded &= !defers;
        deferral deferred = {.total = bounded ? bounds.operands[0] : own->start};
        tally found = {own->rule, bounded ? bounds.a : INT64_MIN, bounded ? bounds.b : INT64_MAX,
                       .selects = true, .alike_from = INT64_MAX};
        double values = defers ? deferred_tally_of(rules, own, keeps_all, &deferred, &found)
                               : tally_of(rules, deferred.total, options->sparse_tally, &found);
        if (statistic ? values > 0 : values > best && (named || found.rising || !rules->has_prefixes)) {
            best = values;
            chosen = own;
            self->deferred = deferred;
            self->total = found;
            self->tally_field = residual_field(rules, k);
        }
    }
    if (chosen) {
        chosen->start = self->deferred.total;
        chosen->role = self->total.deferred ? DUTY_RULE : chosen->role;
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
