#include "compile/machine/step/rename.h"

#include "compile/shape.h"

bool rename_applies(const residual_set *rules) {
    const model *parsed = rules->question->model;
    bool applies = parsed->family == FAMILY_SEQUENCE || parsed->family == FAMILY_BOARD;
    for (size_t k = 0; applies && k < rules->residuals.count; k++) {
        duty followed;
        applies = duty_at(rules->question, NULL, rules->residuals.at[k].rule, &followed) &&
                  followed.checked->blind_to_names & line_index(&rules->sweep);
    }
    for (size_t k = 0; k < rules->feeds.count; k++)
        applies &= rules->feeds.at[k].kind != FEED_COUNT && !rules->feeds.at[k].reader;
    return applies && !rules->pins.count;
}

static void list_sets(renamer *self, term t) {
    term_node node = term_open(self->store, t);
    if (node.kind == TERM_IN || node.kind == TERM_DISTINCT)
        (void)LIST_PUSH(self->store->ctx, &self->named_sets, (uint32_t)node.a);
    for (size_t k = 0; k < node.count; k++)
        list_sets(self, node.operands[k]);
}

bool rename_read(renamer *self, const field_table *fields, packed_state state) {
    if (!LIST_RESERVE(fields->ctx, &self->field_terms, fields->count))
        return false;
    for (self->field_terms.count = 0; self->field_terms.count < fields->count; self->field_terms.count++)
        self->field_terms.at[self->field_terms.count] =
            field_term(&fields->at[self->field_terms.count], state);
    return true;
}

static bool list_all_sets(renamer *self) {
    self->named_sets.count = 0;
    for (size_t k = 0; k < self->field_terms.count; k++)
        list_sets(self, self->field_terms.at[k]);
    return context_ok(self->store->ctx);
}

bool rename_find_runs(renamer *self) {
    const terms *store = self->store;
    self->run_starts.count = 0;
    if (!list_all_sets(self))
        return false;
    for (uint32_t symbol = 0; symbol <= store->symbols.count; symbol++) {
        bool starts = symbol == 0 || symbol == store->symbols.count;
        for (size_t k = 0; !starts && k < self->named_sets.count; k++)
            starts = term_set_has(store, self->named_sets.at[k], symbol) !=
                     term_set_has(store, self->named_sets.at[k], symbol - 1);
        if (starts && !LIST_PUSH(self->store->ctx, &self->run_starts, symbol))
            return false;
    }
    return true;
}

/* Sorts the symbols by which sets hold them, one set at a time from the last. */
static bool order_symbols(renamer *self) {
    size_t count = self->store->symbols.count;
    if (!LIST_RESERVE(self->store->ctx, &self->old_names, 2 * count))
        return false;
    uint32_t *names = self->old_names.at, *outside = names + count;
    for (uint32_t symbol = 0; symbol < count; symbol++)
        names[symbol] = symbol;
    for (size_t k = self->named_sets.count; k-- > 0;) {
        size_t in = 0, out = 0;
        for (size_t n = 0; n < count; n++) {
            if (term_set_has(self->store, self->named_sets.at[k], names[n]))
                names[in++] = names[n];
            else
                outside[out++] = names[n];
        }
        for (size_t n = 0; n < out; n++)
            names[in + n] = outside[n];
    }
    return true;
}

static term rename_sets(void *job, term t) {
    renamer *self = job;
    terms *store = self->store;
    term_node node = term_open(store, t);
    if (node.kind != TERM_IN && node.kind != TERM_DISTINCT)
        return NO_TERM;
    size_t base = term_push_set(store, store->no_symbols);
    for (uint32_t symbol = 0; symbol < store->symbols.count; symbol++)
        if (term_set_has(store, (uint32_t)node.a, self->old_names.at[symbol]))
            term_mark_symbol(store, base, symbol);
    node.a = term_set(store, base);
    for (size_t k = 0; k < node.count; k++)
        term_push(store, node.operands[k]);
    return term_rebuild(store, node, base);
}

bool rename_state(renamer *self) {
    if (!list_all_sets(self) || !order_symbols(self))
        return false;
    for (size_t k = 0; k < self->field_terms.count; k++)
        self->field_terms.at[k] = term_rewrite(self->store, self->field_terms.at[k], rename_sets, self);
    return context_ok(self->store->ctx);
}

void renamer_free(renamer *self) {
    MEMORY_FREE_ALL(self->store->ctx, self->field_terms.at, self->run_starts.at, self->named_sets.at,
                    self->old_names.at);
}
