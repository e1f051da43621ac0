/* Puts one cell's symbol into a residual's term. */
#include "base/table/search.h"
#include "compile/ground/residuals.h"

enum { SMALLEST_SHARED = 12 }; /* a smaller term is sooner rewritten than remembered */
enum { PARTS_IN_A_TICK = 8 };

typedef struct {
    residual_set *rules;
    const uint32_t *action;
    size_t entries;
    uint32_t symbol;
    term opened; /* the term whose operands are to be rewritten */
} advancing;

/* A large term counts as more work, so that the polls stay close together. */
static term counted(residual_set *rules, term made) {
    rules->work += term_facts_of(&rules->store, made).size / PARTS_IN_A_TICK;
    return made;
}

static const uint32_t *entry_for(const advancing *step, int64_t feed_index) {
    const uint32_t *entries = step->action + ACTION_HEAD;
    size_t at = LOWER_BOUND(k, step->entries, entries[k * ENTRY_WORDS + ENTRY_FEED] < feed_index);
    return at < step->entries && entries[at * ENTRY_WORDS + ENTRY_FEED] == feed_index
               ? entries + at * ENTRY_WORDS
               : NULL;
}

term feed_combine(terms *store, const feed *from, size_t base) {
    switch (from->kind) {
    case FEED_EVERY:
        return term_join(store, TERM_ALL, base);
    case FEED_CELLS:
    case FEED_LONG_TOTAL:
        return term_make(store, TERM_LIST, 0, 0, 0, base);
    case FEED_EXACT_SUM:
    case FEED_EXACT_TOTAL:
    case FEED_DIGITS:
        return term_exact(store, OP_ADD, term_site(store, from->node->syntax), base);
    case FEED_EXACT_PRODUCT:
    case FEED_WEIGHTS:
    case FEED_POWER:
        return term_exact(store, OP_MULTIPLY, term_site(store, from->node->syntax), base);
    case FEED_COUNT:
    case FEED_SUM:
    case FEED_LINES:
    case FEED_PLACES:
    case FEED_TRACKER:
    case FEED_ORDER:
    case FEED_CARRY:
        break;
    }
    return term_sum(store, 0, base);
}

static term advance(void *job, term t);

static term share_of_cell(const advancing *step, const feed *from, bool last) {
    terms *store = &step->rules->store;
    term symbol = store->symbols.at[step->symbol];
    if (from->kind == FEED_DIGITS && !last)
        return term_exact_two(store, OP_MULTIPLY, symbol, term_leaf(store, TERM_TOTAL, from->set, 0),
                              term_site(store, from->node->syntax));
    return from->kind == FEED_COUNT   ? TERM_FALSE + term_set_has(store, from->set, step->symbol)
           : from->kind == FEED_POWER ? from->set
                                      : symbol;
}

static term advance_run(const advancing *step, term t, term_node node, const uint32_t *entry) {
    terms *store = &step->rules->store;
    if (node.b > 0)
        return term_leaf(store, node.kind, node.a, node.b - 1);
    size_t base = term_base(store);
    const feed *from = &step->rules->feeds.at[node.a];
    if (from->kind == FEED_LINES)
        term_push(store, TERM_TRUE);
    else if (step->symbol != NO_ID)
        term_push(store, share_of_cell(step, from, entry[ENTRY_LAST]));
    if (!entry[ENTRY_LAST])
        term_push(store, t);
    return feed_combine(store, from, base);
}

static term advance_tracker(const advancing *step, term_node node, const uint32_t *entry) {
    terms *store = &step->rules->store;
    connection_tracker *connections = step->rules->feeds.at[node.a].connections;
    if (connections)
        return connections_advance(connections, node, entry[ENTRY_DETAIL], step->symbol, entry[ENTRY_LAST]);
    automaton_step next;
    if (!automaton_read(store->ctx, step->rules->feeds.at[node.a].reader, (uint32_t)node.b, step->symbol,
                        entry[ENTRY_LAST], &next))
        return TERM_FALSE;
    size_t base = term_base(store);
    if (next.state != AUTOMATON_SPENT)
        term_push(store, term_leaf(store, TERM_TRACKER, node.a, next.state));
    return term_sum(store, next.paid, base);
}

static term advance_family(advancing *step, term t, term_node node, const uint32_t *entry) {
    terms *store = &step->rules->store;
    term_node births = term_open(store, entry[ENTRY_DETAIL]);
    size_t base = term_base(store);
    for (size_t k = 0; k < births.count; k++) {
        term born = counted(step->rules, instance_fill(step->rules, node.operands[0], births.operands[k]));
        term_push(store, term_rewrite(store, born, advance, step));
    }
    if (!entry[ENTRY_LAST]) {
        term template = term_rewrite(store, node.operands[0], advance, step);
        term_push(store, template == node.operands[0] ? t : term_over(store, node.kind, node.a, 0, template));
    }
    return feed_combine(store, &step->rules->feeds.at[node.a], base);
}

static term advance_feed(advancing *step, term t, term_node node) {
    const uint32_t *entry = entry_for(step, node.a);
    if (!entry)
        return NO_TERM;
    switch (step->rules->feeds.at[node.a].kind) {
    case FEED_TRACKER:
        return advance_tracker(step, node, entry);
    case FEED_ORDER:
        if (step->symbol == entry[ENTRY_DETAIL])
            return entry[ENTRY_LAST] ? TERM_FALSE : t;
        return term_integer(&step->rules->store, step->symbol > entry[ENTRY_DETAIL] ? 1 : -1);
    case FEED_EVERY:
    case FEED_PLACES:
    case FEED_LONG_TOTAL:
    case FEED_EXACT_TOTAL:
    case FEED_WEIGHTS:
        return advance_family(step, t, node, entry);
    case FEED_CARRY:
        return carry_advance(step->rules, node, entry[ENTRY_DETAIL], entry[ENTRY_LAST], step->symbol, advance,
                             step);
    case FEED_EXACT_SUM:
    case FEED_EXACT_PRODUCT:
    case FEED_POWER:
    case FEED_DIGITS:
    case FEED_COUNT:
    case FEED_SUM:
    case FEED_LINES:
    case FEED_CELLS:
        break;
    }
    return advance_run(step, t, node, entry);
}

static inline bool is_filled(const advancing *step, term t) {
    term_node node = term_open(&step->rules->store, t);
    return t == step->action[ACTION_FIXED_CELL] ||
           (node.kind == TERM_CELL && node.a == step->action[ACTION_OFFSET] && node.b == 0);
}

/* Many states are made of the same few parts, and one without feeds needs little of the action. */
static term advance_shared(advancing *step, term t) {
    residual_set *rules = step->rules;
    term fixed = step->action[ACTION_FIXED_CELL];
    uint32_t filled = fixed != NO_TERM ? fixed : ~step->action[ACTION_OFFSET];
    term next = memo_get(&rules->advanced, t, filled, step->symbol);
    if (next == NO_TERM) {
        step->opened = t;
        next = term_rewrite(&rules->store, t, advance, step);
        memo_put(rules->ctx, &rules->advanced, t, filled, step->symbol, next);
    }
    return next;
}

static term advance(void *job, term t) {
    advancing *step = job;
    terms *store = &step->rules->store;
    uint32_t offset = step->action[ACTION_OFFSET];
    if (!(term_facts_of(store, t).offsets >> offset % 64 & 1))
        return t;
    term_node node = term_open(store, t);
    if (is_filled(step, t))
        return step->symbol == NO_ID ? TERM_FALSE : store->symbols.at[step->symbol];
    if (node.kind == TERM_CELL)
        return node.a == offset ? term_leaf(store, TERM_CELL, offset, node.b - 1) : t;
    if (node.kind == TERM_IN && step->symbol != NO_ID && is_filled(step, node.operands[0]))
        return TERM_FALSE + term_set_has(store, (uint32_t)node.a, step->symbol);
    if (term_has(store, t, HAS_FEED))
        return term_is_feed(node.kind) ? advance_feed(step, t, node) : NO_TERM;
    return t != step->opened && term_facts_of(store, t).size >= SMALLEST_SHARED ? advance_shared(step, t)
                                                                                : NO_TERM;
}

term residual_advance(residual_set *rules, const intern_table *actions, uint32_t action, term t,
                      uint32_t symbol) {
    advancing step = {rules, intern_words(actions, action),
                      (intern_length(actions, action) - ACTION_HEAD) / ENTRY_WORDS, symbol, t};
    term next = counted(rules, term_rewrite(&rules->store, t, advance, &step));
    return rules->condenses ? term_without_implied(&rules->store, next) : next;
}
