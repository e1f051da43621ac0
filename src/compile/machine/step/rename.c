/* Rules that only ask whether cells are equal cannot tell the symbols apart, so states that differ by a
 * renaming have the same count ahead of them. Each state is renamed so that the symbols which it treats alike
 * are neighbours, in a fixed order; one of each such run is then tried, for all of them. Any renaming is
 * sound, and a better one only merges more. */
#include "compile/ground/grounding.h"

bool rename_applies(const machine *rules) {
    const model *parsed = rules->question->model;
    bool applies = parsed->family == FAMILY_SEQUENCE || parsed->family == FAMILY_BOARD;
    for (size_t k = 0; applies && k < parsed->rules.count; k++)
        applies = rule_lowered(&parsed->rules.at[k])->blind_to_names & line_index(&rules->sweep);
    for (size_t k = 0; k < rules->feeds.count; k++)
        applies &= rules->feeds.at[k].kind != FEED_COUNT;
    return applies && !rules->pins.count;
}

static void list_sets(machine *rules, term t) {
    term_node node = term_open(&rules->store, t);
    if (node.kind == TERM_IN || node.kind == TERM_DISTINCT)
        (void)LIST_PUSH(rules->ctx, &rules->named_sets, (uint32_t)node.a);
    for (size_t k = 0; k < node.count; k++)
        list_sets(rules, node.operands[k]);
}

static bool read_fields(machine *rules, const uint64_t *state, size_t words) {
    if (!LIST_RESERVE(rules->ctx, &rules->field_terms, rules->fields.count))
        return false;
    for (size_t k = 0; k < rules->fields.count; k++)
        rules->field_terms.at[k] = machine_field_term(rules, k, machine_field_value(rules, state, words, k));
    return true;
}

static bool list_all_sets(machine *rules) {
    rules->named_sets.count = 0;
    for (size_t k = 0; k < rules->fields.count; k++)
        list_sets(rules, rules->field_terms.at[k]);
    return context_ok(rules->ctx);
}

bool rename_find_runs(machine *rules, const uint64_t *state, size_t words) {
    const terms *store = &rules->store;
    rules->run_starts.count = 0;
    if (!read_fields(rules, state, words) || !list_all_sets(rules))
        return false;
    for (uint32_t symbol = 0; symbol <= store->symbols.count; symbol++) {
        bool starts = symbol == 0 || symbol == store->symbols.count;
        for (size_t k = 0; !starts && k < rules->named_sets.count; k++)
            starts = term_set_has(store, rules->named_sets.at[k], symbol) !=
                     term_set_has(store, rules->named_sets.at[k], symbol - 1);
        if (starts && !LIST_PUSH(rules->ctx, &rules->run_starts, symbol))
            return false;
    }
    return true;
}

/* Sorts the symbols by which sets hold them, one set at a time from the last. */
static bool order_symbols(machine *rules) {
    size_t count = rules->store.symbols.count;
    if (!LIST_RESERVE(rules->ctx, &rules->old_names, 2 * count))
        return false;
    uint32_t *names = rules->old_names.at, *outside = names + count;
    for (uint32_t symbol = 0; symbol < count; symbol++)
        names[symbol] = symbol;
    for (size_t k = rules->named_sets.count; k-- > 0;) {
        size_t in = 0, out = 0;
        for (size_t n = 0; n < count; n++) {
            if (term_set_has(&rules->store, rules->named_sets.at[k], names[n]))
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
    machine *rules = job;
    terms *store = &rules->store;
    term_node node = term_open(store, t);
    if (node.kind != TERM_IN && node.kind != TERM_DISTINCT)
        return NO_TERM;
    size_t base = term_push_set(store, store->no_symbols);
    for (uint32_t symbol = 0; symbol < store->symbols.count; symbol++)
        if (term_set_has(store, (uint32_t)node.a, rules->old_names.at[symbol]))
            term_mark_symbol(store, base, symbol);
    node.a = term_set(store, base);
    for (size_t k = 0; k < node.count; k++)
        term_push(store, node.operands[k]);
    return term_rebuild(store, node, base);
}

bool rename_successor(machine *rules, const uint64_t *state, size_t words) {
    if (!read_fields(rules, state, words) || !LIST_RESERVE(rules->ctx, &rules->changed, rules->fields.count))
        return false;
    for (size_t k = 0; k < rules->changed.count; k++)
        rules->field_terms.at[rules->changed.at[k].field] = rules->changed.at[k].value;
    if (!list_all_sets(rules) || !order_symbols(rules))
        return false;
    for (uint32_t k = 0; k < rules->fields.count; k++)
        rules->changed.at[k] = (field_change){
            k, term_rewrite(&rules->store, rules->field_terms.at[k], rename_sets, rules), NO_ID};
    rules->changed.count = rules->fields.count;
    return machine_tick(rules);
}
