/* What is known of a carried definition at every place. Without it each would seem able to overflow, and a
 * state would have to keep the value even after its rules were decided.
 *
 * The ranges are raised until no line leaves them. A value that is at most its own earlier values plus c in
 * size never passes its start plus c for each place, which stops the raising. */
#include "compile/ground/grounding.h"

#include <math.h>

/* The holes for a definition's own earlier values have slots from here on. */
enum { OWN_SLOTS = 1 << 21 };

/* A range that has been raised so often is widened, and then given up. */
enum { PLAIN_RAISES = 2, MOST_RAISES = 8, LARGEST_TRACED = 1 << 12 };

static const double USUAL_LIMIT = 1 << 30;

static const term_facts UNBOUNDED_DEFINITION = {{INT64_MIN, INT64_MAX}, .flags = MAY_FAULT | MAY_BE_NAMED};

/* The size is at most slope times that of the largest own value, plus `rest`. */
typedef struct {
    double slope, rest;
} linear_bound;

static linear_bound either(linear_bound a, linear_bound b) {
    return (linear_bound){fmax(a.slope, b.slope), fmax(a.rest, b.rest)};
}

static linear_bound added(linear_bound a, double times, linear_bound b) {
    return (linear_bound){a.slope + times * b.slope, a.rest + times * b.rest};
}

static linear_bound bound_of(const terms *store, term t) {
    term_node node = term_open(store, t);
    term_facts facts = term_facts_of(store, t);
    linear_bound whole = {0, 0};
    if (node.kind == TERM_HOLE && node.tag >> HOLE_FLAG_BITS >= OWN_SLOTS)
        return (linear_bound){1, 0};
    if (facts.size > LARGEST_TRACED)
        return (linear_bound){0, facts.magnitude};
    if (node.kind == TERM_SCALED)
        return added(whole, fabs((double)node.a), bound_of(store, node.operands[0]));
    if (node.kind == TERM_IF || node.kind == TERM_EXTREME) {
        for (size_t k = node.kind == TERM_IF; k < node.count; k++)
            whole = either(whole, bound_of(store, node.operands[k]));
        return whole;
    }
    bool operates = node.kind == TERM_OPERATION;
    if (node.kind == TERM_SUM || (operates && (node.a == OP_ADD || node.a == OP_SUBTRACT))) {
        whole.rest = operates ? 0 : fabs((double)node.a);
        for (size_t k = 0; k < node.count; k++)
            whole = added(whole, 1, bound_of(store, node.operands[k]));
        return whole;
    }
    if (operates && (node.a == OP_ABS || node.a == OP_DIVIDE))
        return bound_of(store, node.operands[0]);
    if (operates && node.a == OP_MULTIPLY) {
        linear_bound left = bound_of(store, node.operands[0]), right = bound_of(store, node.operands[1]);
        if (left.slope == 0 || right.slope == 0)
            return left.slope == 0 ? added(whole, left.rest, right) : added(whole, right.rest, left);
    }
    return (linear_bound){0, facts.magnitude};
}

term carry_any_value(grounding *here, size_t definition) {
    terms *store = &here->rules->store;
    term_facts known = store->definition_facts.at[definition];
    return term_hole(store, ++here->unknowns + (here->bounded == definition + 1 ? OWN_SLOTS : 0), known.range,
                     known.flags);
}

static bool reads_only_areas(const lowered *line) {
    bool plain = true;
    for (size_t k = 0; k < line->rule->read_count; k++)
        plain &= line->rule->reads[k]->area || line->rule->reads[k]->kind == LOWERED_CARRIED;
    return plain;
}

/* What its lines give, if all the values before keep to their facts. *limit bounds its size as well. */
static term_facts facts_of_lines(residual_set *rules, size_t definition, double *limit) {
    const definition_form *defined = &rules->question->model->definitions.at[definition];
    term_facts found = {0};
    linear_bound growth = {0, 0};
    double start = 0;
    for (size_t k = 0; k <= defined->fixed_count; k++) {
        const lowered *line = lowered_of(k ? defined->fixed[k - 1].value : defined->general);
        grounding here = {.rules = rules,
                          .view = {rules->ctx, rules->question, &rules->sweep, NULL, false},
                          .mode = GROUND_BOUNDS,
                          .at = {rules->sweep.lines / 2, 0},
                          .nearby = -1,
                          .bounded = definition + 1,
                          .unfit = !reads_only_areas(line)};
        term made = here.unfit ? TERM_FALSE : ground(&here, line);
        term_facts facts = here.unfit ? UNBOUNDED_DEFINITION : term_facts_of(&rules->store, made);
        linear_bound size = here.unfit ? (linear_bound){INFINITY, 0} : bound_of(&rules->store, made);
        found.range =
            (interval){MIN(found.range.least, facts.range.least), MAX(found.range.most, facts.range.most)};
        found.flags |= facts.flags & (MAY_FAULT | MAY_BE_NAMED);
        start = size.slope == 0 ? fmax(start, size.rest) : start;
        growth = size.slope == 0 ? growth : either(growth, size);
    }
    double steps = (double)rules->store.most_cells + (double)defined->fixed_count;
    *limit = growth.slope <= 1 ? ceil((start + steps * growth.rest) * (1 + 1e-9)) : INFINITY;
    if (*limit < SAFE_MAGNITUDE)
        found.range =
            (interval){MAX(found.range.least, -(int64_t)*limit), MIN(found.range.most, (int64_t)*limit)};
    return found;
}

/* Whether that changed anything. */
static bool raise_facts(residual_set *rules, size_t definition, int *raises) {
    double limit;
    term_facts found = facts_of_lines(rules, definition, &limit),
               *known = &rules->store.definition_facts.at[definition];
    bool falls = found.range.least<known->range.least, rises = found.range.most> known->range.most;
    if (!falls && !rises && !(found.flags & ~known->flags))
        return false;
    int64_t widened = ++*raises <= PLAIN_RAISES ? 0 : (int64_t)(limit < SAFE_MAGNITUDE ? limit : USUAL_LIMIT);
    known->flags |= found.flags;
    known->range = (interval){falls ? MIN(found.range.least, -widened) : known->range.least,
                              rises ? MAX(found.range.most, widened) : known->range.most};
    if (*raises > MOST_RAISES)
        *known = UNBOUNDED_DEFINITION;
    return true;
}

bool carry_find_bounds(residual_set *rules) {
    const size_t count = rules->carry.count;
    int raises[MOST_CARRIED] = {0};
    if (!LIST_RESERVE(rules->ctx, &rules->store.definition_facts, count))
        return false;
    for (size_t k = 0; !rules->carry.regular && k < count; k++)
        rules->store.definition_facts.at[k] = UNBOUNDED_DEFINITION;
    for (bool raised = rules->carry.regular; raised && context_ok(rules->ctx);) {
        raised = false;
        for (size_t k = 0; k < count; k++)
            raised |= raise_facts(rules, k, &raises[k]);
    }
    /* One more turn takes back what the widening gave away. */
    for (size_t k = 0; rules->carry.regular && k < count; k++)
        rules->store.definition_facts.at[k].range = facts_of_lines(rules, k, &(double){0}).range;
    return context_ok(rules->ctx);
}
