/* Gives each rule its lanes, and takes out those that the caller or a step can enforce more cheaply. */
#include "compile/ground/grounding.h"

#include <stdlib.h>
#include <string.h>

/* A total is worth a dense vector if it takes at least so many values, and steps do not leave wide gaps. */
enum {
    FEWEST_TALLY_VALUES = 6,
    LARGEST_WEIGHT = 1 << 24,
    SHORT_VECTOR = 1 << 17,
    WEIGHT_FOR_EACH_SYMBOL = 64
};

enum { WIDE_LINE = 4 };

static void add_offset(ways_context *ctx, word_list *offsets, int64_t offset) {
    size_t at = 0;
    for (size_t end = offsets->count; at < end;) {
        size_t middle = at + (end - at) / 2;
        if (offsets->at[middle] <= offset)
            at = middle + 1;
        else
            end = middle;
    }
    if ((at > 0 && offsets->at[at - 1] == offset) || !LIST_PUSH(ctx, offsets, 0))
        return;
    memmove(offsets->at + at + 1, offsets->at + at, (offsets->count - 1 - at) * sizeof *offsets->at);
    offsets->at[at] = (uint32_t)offset;
}

void lane_acts_on(machine *rules, size_t lane, box area) {
    field *own = &rules->fields.at[lane];
    own->first_line = MIN(own->first_line, area.first.line);
    own->last_line = MAX(own->last_line, area.last.line);
    for (int64_t offset = area.first.offset; offset <= area.last.offset; offset++)
        add_offset(rules->ctx, &own->offsets, offset);
}

void lane_moves_at(machine *rules, size_t lane, int64_t offset) {
    add_offset(rules->ctx, &rules->fields.at[lane].moving, offset);
    lane_acts_on(rules, lane, (box){{0, offset}, {rules->sweep.lines - 1, offset}});
}

uint32_t lane_feed(machine *rules, size_t lane, feed wanted, term_facts leaf, bool *fresh) {
    bool shared = wanted.kind <= FEED_CELLS && wanted.slot == NO_ID;
    uint32_t key[13] = {(uint32_t)lane, wanted.kind, wanted.set,
                        shared ? 0 : term_site(&rules->store, wanted.node ? wanted.node->syntax : NULL),
                        wanted.slot == NO_ID ? 0 : (uint32_t)rules->feeds.count};
    memcpy(key + 5, &wanted.area, sizeof wanted.area);
    if (!LIST_RESERVE(rules->ctx, &rules->feeds, rules->feeds.count + 1) ||
        !LIST_RESERVE(rules->ctx, &rules->store.feed_facts, rules->feeds.count + 1))
        return NO_ID;
    uint32_t index = intern_add(rules->ctx, &rules->feed_keys, key, COUNT_OF(key));
    *fresh = index == rules->feeds.count;
    if (!*fresh)
        return index;
    for (int64_t offset = wanted.area.first.offset; offset <= wanted.area.last.offset; offset++)
        leaf.offsets |= (uint64_t)1 << offset % 64;
    rules->feeds.at[rules->feeds.count++] = wanted;
    rules->store.feed_facts.at[index] = leaf;
    if (wanted.kind < FEED_EVERY)
        lane_acts_on(rules, lane, wanted.area);
    rules->fields.at[lane].has_totals |= wanted.slot == NO_ID && wanted.kind != FEED_EVERY &&
                                         wanted.kind != FEED_ORDER && !(leaf.flags & IS_CONDITION);
    return LIST_PUSH(rules->ctx, &rules->fields.at[lane].feeds, index) ? index : NO_ID;
}

/* Takes the demands on single fixed cells out of a lane's term: steps enforce those. */
static term without_pins(machine *rules, term whole) {
    terms *store = &rules->store;
    size_t base = term_base(store);
    whole = term_join_two(store, TERM_ALL, whole, TERM_TRUE);
    term_node all = term_conjuncts(store, &whole);
    for (size_t k = 0; k < all.count; k++) {
        term_node part = term_open(store, all.operands[k]);
        if (part.kind != TERM_IN) {
            term_push(store, all.operands[k]);
            continue;
        }
        term_node where = term_open(store, part.operands[0]);
        (void)LIST_PUSH(rules->ctx, &rules->pins, (pin){{where.b, where.a}, (uint32_t)part.a});
    }
    return term_join(store, TERM_ALL, base);
}

static void retire(field *lane) {
    lane->values.at[0] = TERM_TRUE;
    lane->offsets.count = 0;
    lane->has_totals = false;
}

static bool add_lane(machine *rules, size_t rule_index, int64_t offset) {
    const rule *from = rule_index == SIZE_MAX ? NULL : &rules->question->rules.at[rule_index];
    const lowered_rule *checked = from ? rule_lowered(from->form) : NULL;
    size_t lane = rules->fields.count;
    span where = from ? checked->condition->where : rules->question->pieces.at[0].where;
    if (!machine_tick(rules) || !field_add(rules, (field_info){FIELD_RULE, offset, where, 1}, TERM_TRUE))
        return false;
    rules->fields.at[lane].rule = rule_index;
    grounding here = {.rules = rules,
                      .view = {rules->ctx, rules->question, &rules->sweep, from ? from->loops : NULL, false},
                      .lane = lane,
                      .at = {0, MAX(offset, 0)},
                      .nearby = -1};
    bool negated = from && from->form->forbidden;
    term start = !from || checked->indices & line_index(&rules->sweep)
                     ? instances_of(&here, checked, negated, FEED_EVERY)
                     : instance_at(&here, checked, negated);
    size_t pins = rules->pins.count;
    start = start == NO_TERM ? TERM_TRUE : without_pins(rules, start);
    rules->fields.at[lane].partial = rules->pins.count > pins;
    rules->hopeless |= start == TERM_FALSE;
    rules->fields.at[lane].values.at[0] = start;
    if (start == TERM_TRUE)
        retire(&rules->fields.at[lane]);
    else if (!term_facts_of(&rules->store, start).offsets) /* a fault: the first step must come and see it */
        ground_position(&here, (position){0, 0});
    return context_ok(rules->ctx);
}

/* How many values the lane's total takes, if it can be a tally; else 0. */
static double tally_of(const machine *rules, const field *lane, tally *found) {
    const terms *store = &rules->store;
    term_node bounds_on = term_open(store, lane->values.at[0]);
    if (bounds_on.kind != TERM_WITHIN || term_has(store, lane->values.at[0], MAY_FAULT))
        return 0;
    term body = bounds_on.operands[0];
    term_node parts = term_kind_of(store, body) == TERM_SUM ? term_open(store, body)
                                                            : (term_node){.count = 1, .operands = &body};
    double weight = 0;
    *found = (tally){lane->rule, bounds_on.a, bounds_on.b, true};
    for (size_t k = 0; k < parts.count; k++) {
        term_node part = term_open(store, parts.operands[k]);
        term_node leaf = part.kind == TERM_SCALED ? term_open(store, part.operands[0]) : part;
        if (leaf.kind != TERM_TOTAL && leaf.kind != TERM_READER && leaf.kind != TERM_PLACES)
            return 0;
        double times = part.kind == TERM_SCALED ? (double)llabs(part.a) : 1;
        weight = MAX(weight,
                     times * (rules->feeds.at[leaf.a].kind == FEED_SUM ? store->symbol_facts.magnitude : 1));
        found->rising &= term_facts_of(store, parts.operands[k]).range.least >= 0;
    }
    interval range = term_facts_of(store, body).range;
    double values = found->rising ? (double)(found->most != INT64_MAX ? found->most : found->least) + 1
                                  : (double)range.most - (double)range.least + 1;
    bool dense = values <= SHORT_VECTOR || weight <= WEIGHT_FOR_EACH_SYMBOL * (double)store->symbols.count;
    return dense && weight * (double)parts.count <= LARGEST_WEIGHT ? values : 0;
}

/* A total that goes up and down beside a prefix total usually is that total, and adds no states. */
static void choose_tally(machine *rules, const rule_form *named) {
    double best = named ? 0 : FEWEST_TALLY_VALUES - 1;
    for (size_t k = cells_field(rules->sweep.width); k < rules->fields.count; k++) {
        const field *lane = &rules->fields.at[k];
        tally found = {0};
        bool eligible = lane->info.offset < 0 && !lane->partial &&
                        (!named || rules->question->rules.at[lane->rule].form == named);
        double values = eligible ? tally_of(rules, lane, &found) : 0;
        if (values > best && (named || found.rising || !rules->has_prefixes)) {
            best = values;
            rules->total = found;
            rules->tally_field = k;
        }
    }
    if (rules->tally_field) {
        field *lane = &rules->fields.at[rules->tally_field];
        lane->values.at[0] = term_open(&rules->store, lane->values.at[0]).operands[0];
        lane->has_totals = false;
    }
}

static bool says_all_different(const machine *rules, term t) {
    const terms *store = &rules->store;
    term_node bounds_on = term_open(store, t);
    term_node distinct = bounds_on.kind == TERM_WITHIN ? term_open(store, bounds_on.operands[0]) : bounds_on;
    if (distinct.kind != TERM_DISTINCT || distinct.count != 1 ||
        term_kind_of(store, distinct.operands[0]) != TERM_REST)
        return false;
    box area = rules->feeds.at[term_open(store, distinct.operands[0]).a].area;
    return (int128)rules->sweep.lines * rules->sweep.width == bounds_on.a && bounds_on.b >= bounds_on.a &&
           area.first.line == 0 && area.first.offset == 0 && area.last.line == rules->sweep.lines - 1 &&
           area.last.offset == rules->sweep.width - 1 && rules->question->model->blocked.count == 0;
}

static bool add_lanes(machine *rules) {
    const problem *question = rules->question;
    for (int64_t offset = 0; question->pieces.count && offset < rules->sweep.width; offset++)
        if (!add_lane(rules, SIZE_MAX, offset))
            return false;
    for (size_t k = 0; k < question->rules.count; k++) {
        bool each_offset = rule_lowered(question->rules.at[k].form)->indices & offset_index(&rules->sweep);
        for (int64_t offset = 0; offset < (each_offset ? rules->sweep.width : 1); offset++)
            if (!add_lane(rules, k, each_offset ? offset : -1))
                return false;
    }
    return true;
}

/* A rule on a whole line would tie every column's field to every cell, and leave the split frontier no
 * halves. */
static bool reads_one_wide_line(const machine *rules, const field *lane) {
    bool holds = lane->rule != SIZE_MAX && lane->info.offset < 0 && lane->moving.count >= WIDE_LINE;
    for (size_t k = 0; holds && k < lane->feeds.count; k++) {
        const instances *members = &rules->feeds.at[lane->feeds.at[k]].members;
        holds = members->kind == INSTANCES_REGULAR && members->behind == members->ahead;
    }
    return holds;
}

bool lanes_build(machine *rules, machine_options options) {
    if (!add_lanes(rules))
        return false;
    if (rules->pins.count)
        qsort(rules->pins.at, rules->pins.count, sizeof *rules->pins.at, compare_positions);
    if (options.tally)
        choose_tally(rules, options.tally_rule);
    for (size_t k = cells_field(rules->sweep.width); k < rules->fields.count; k++) {
        field *lane = &rules->fields.at[k];
        bool different = says_all_different(rules, lane->values.at[0]);
        rules->different_field = different ? k : rules->different_field;
        if (different && options.all_different) {
            rules->all_different = true;
            retire(lane);
        }
        lane->keeps_demands = reads_one_wide_line(rules, lane);
        if (lane->has_totals)
            (void)LIST_PUSH(rules->ctx, &rules->total_lanes, (uint32_t)k);
        for (size_t n = 0; n < lane->offsets.count; n++)
            (void)LIST_PUSH(rules->ctx, &rules->lanes_at[lane->offsets.at[n]], (uint32_t)k);
    }
    return context_ok(rules->ctx);
}
