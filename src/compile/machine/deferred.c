#include "compile/machine/deferred.h"

/* Measured: a state costs as much as about so many totals. */
enum { TOTALS_FOR_A_STATE = 32 };

static bool is_total(const residual_set *rules, term t) {
    term_node node = term_open(&rules->store, t);
    if (node.kind == TERM_TOTAL || node.kind == TERM_PLACES || node.kind == TERM_TRACKER) {
        feed_kind kind = rules->feeds.at[node.a].kind;
        return kind == FEED_COUNT || kind == FEED_SUM || kind == FEED_PLACES || kind == FEED_TRACKER;
    }
    bool linear = node.kind == TERM_SUM || node.kind == TERM_SCALED;
    for (size_t k = 0; linear && k < node.count; k++)
        linear = is_total(rules, node.operands[k]);
    return linear;
}

/* The part of a total that varies: 2 * t + 1 and t have the same. */
static term varying_part(terms *store, term total) {
    int64_t constant;
    term rest = term_without_constant(store, total, &constant);
    term_node node = term_open(store, rest);
    while (node.count == 1 && (node.kind == TERM_SUM || node.kind == TERM_SCALED)) {
        rest = node.operands[0];
        node = term_open(store, rest);
    }
    return rest;
}

/* A remainder is not one of these, as it has few states. */
static bool is_plain_function(term_node node) {
    if (node.kind == TERM_OPERATION)
        return node.a != OP_REMAINDER;
    return node.kind == TERM_SUM || node.kind == TERM_SCALED || node.kind == TERM_WITHIN ||
           node.kind == TERM_LOOKUP || node.kind == TERM_MEMBER || node.kind == TERM_NOT ||
           node.kind == TERM_AND || node.kind == TERM_OR || node.kind == TERM_ALL || node.kind == TERM_IF ||
           node.kind == TERM_EXTREME || node.kind == TERM_APPLY || node.kind == TERM_EXACT;
}

static bool survey(residual_set *rules, term t, deferral *found) {
    terms *store = &rules->store;
    term_node node = term_open(store, t);
    if (node.kind == TERM_INTEGER || node.kind == TERM_FRACTION)
        return true;
    bool compared = node.kind == TERM_WITHIN && is_total(rules, node.operands[0]);
    if (compared || is_total(rules, t)) {
        term whole = compared ? node.operands[0] : t, total = varying_part(store, whole);
        found->total = found->total == NO_TERM ? total : found->total;
        found->stepwise &= compared && whole == total;
        const int64_t changes[] = {node.a, node.b == INT64_MAX ? INT64_MIN : node.b + 1};
        for (size_t k = 0; compared && k < COUNT_OF(changes); k++)
            if (changes[k] != INT64_MIN) {
                found->first = MIN(found->first, changes[k]);
                found->last = MAX(found->last, changes[k]);
            }
        return total == found->total;
    }
    bool plain = is_plain_function(node);
    for (size_t k = 0; plain && k < node.count; k++)
        plain = survey(rules, node.operands[k], found);
    return plain;
}

typedef struct {
    terms *store;
    term total, by;
    int64_t at, end; /* the total's value, and the first larger one at which a comparison changes */
} replacing;

static term replace_total(void *job, term t) {
    replacing *run = job;
    term_node node = term_open(run->store, t);
    if (node.kind == TERM_WITHIN && node.operands[0] == run->total &&
        (run->at < node.a || node.b < INT64_MAX))
        run->end = MIN(run->end, run->at < node.a ? node.a : run->at <= node.b ? node.b + 1 : INT64_MAX);
    if (t == run->total)
        return run->by;
    int64_t constant;
    if (node.kind != TERM_SUM || node.count != term_open(run->store, run->total).count ||
        term_without_constant(run->store, t, &constant) != run->total)
        return NO_TERM;
    size_t base = term_base(run->store);
    term_push(run->store, run->by);
    return term_sum(run->store, constant, base);
}

term deferral_value(residual_set *rules, const deferral *deferred, int64_t total, int64_t *end) {
    replacing run = {&rules->store, deferred->total, term_integer(&rules->store, total), total,
                     deferred->stepwise ? INT64_MAX : total + 1};
    term found = term_rewrite(&rules->store, deferred->function, replace_total, &run);
    *end = run.end;
    return deferred->role == DUTY_RULE ? term_join_two(&rules->store, TERM_ALL, found, TERM_TRUE) : found;
}

/* The state that it would have once so much has been added, after its prices have been taken out. */
static term state_after(terms *store, const deferral *deferred, int64_t added) {
    size_t base = term_base(store);
    term_push(store, deferred->total);
    replacing run = {.store = store, .total = deferred->total, .by = term_sum(store, added, base)};
    term constant, rest = term_rewrite(store, deferred->function, replace_total, &run);
    rest = deferred->role == DUTY_WEIGHT ? term_split(store, OP_MULTIPLY, rest, &constant) : rest;
    return deferred->role == DUTY_RULE ? rest : term_split(store, OP_ADD, rest, &constant);
}

bool deferral_find(residual_set *rules, const residual *own, deferral *found) {
    terms *store = &rules->store;
    *found = (deferral){own->start, NO_TERM,  own->role, !term_has(store, own->start, MAY_FAULT),
                        INT64_MAX,  INT64_MIN};
    if (is_total(rules, own->start) || !survey(rules, own->start, found) || found->total == NO_TERM)
        return false;
    interval range = term_facts_of(store, found->total).range;
    if (found->stepwise || range.least < INT32_MIN || range.most > INT32_MAX)
        return found->stepwise;
    int64_t early = MAX(range.most / TOTALS_FOR_A_STATE, 1);
    return state_after(store, found, early) != state_after(store, found, early + 1);
}
