/* Making and freeing a machine. */
#include "compile/ground/grounding.h"

#include <inttypes.h>

enum { WIDEST = 1 << 20, WORK_BETWEEN_POLLS = 1 << 12 };

bool machine_tick(machine *rules) {
    return ++rules->work % WORK_BETWEEN_POLLS ? context_ok(rules->ctx)
                                              : context_poll(rules->ctx, "finding the states", -1);
}

static bool build(machine *rules, machine_options options) {
    ways_context *ctx = rules->ctx;
    const order *sweep = &rules->sweep;
    span shape = rules->question->model->shape;
    if (!terms_init(&rules->store, ctx, rules->question))
        return false;
    if (sweep->width > WIDEST)
        return fail_at(ctx, WAYS_LIMIT, shape,
                       "a frontier of %" PRId64
                       " cells would not fit in memory\none side of a board must be short",
                       sweep->width);
    rules->lanes_at = memory_new(ctx, (size_t)sweep->width, sizeof *rules->lanes_at);
    if (!rules->lanes_at || !field_add(rules, (field_info){FIELD_FAULT, -1, shape, 1}, TERM_TRUE))
        return false;
    for (int64_t offset = 0; offset < sweep->width; offset++)
        if (!field_add(rules, (field_info){FIELD_CELLS, offset, shape, 1}, TERM_TRUE))
            return false;
    if (!zones_find(ctx, rules->question, sweep, &rules->repeats) || !lanes_build(rules, options))
        return false;
    rules->nameless = options.nameless && rename_applies(rules);
    /* What crosses the seam names the last lines, and their steps must know of it whenever they are made. */
    int64_t seam_lines = sweep->lines_wrap ? MIN(machine_seam_lines(rules), sweep->lines) : 0;
    for (position at = {0, 0}; at.line < seam_lines; at.line++)
        for (at.offset = 0; at.offset < sweep->width; at.offset++)
            if (machine_step_at(rules, at) == NO_ID)
                return false;
    return true;
}

machine *machine_new(ways_context *ctx, const problem *question, machine_options options) {
    machine *rules = memory_new(ctx, 1, sizeof *rules);
    if (!rules)
        return NULL;
    *rules = (machine){.ctx = ctx, .question = question, .sweep = order_of(question, options.by_columns)};
    if (build(rules, options))
        return rules;
    machine_free(rules);
    return NULL;
}

static void free_parts(machine *rules) {
    ways_context *ctx = rules->ctx;
    for (size_t k = 0; k < rules->fields.count; k++) {
        field *own = &rules->fields.at[k];
        word_list *lists[] = {&own->values, &own->bits, &own->feeds, &own->moving, &own->offsets};
        for (size_t n = 0; n < COUNT_OF(lists); n++)
            LIST_FREE(ctx, lists[n]);
    }
    for (size_t k = 0; k < rules->feeds.count; k++) {
        if (rules->feeds.at[k].reader)
            automaton_free(ctx, rules->feeds.at[k].reader);
        LIST_FREE(ctx, &rules->feeds.at[k].members.slots);
        LIST_FREE(ctx, &rules->feeds.at[k].members.planned);
    }
    for (int64_t offset = 0; rules->lanes_at && offset < rules->sweep.width; offset++)
        LIST_FREE(ctx, &rules->lanes_at[offset]);
}

void machine_free(machine *rules) {
    if (!rules)
        return;
    ways_context *ctx = rules->ctx;
    free_parts(rules);
    intern_table *tables[] = {&rules->feed_keys, &rules->fixed_cells, &rules->steps, &rules->actions,
                              &rules->expanded};
    for (size_t k = 0; k < COUNT_OF(tables); k++)
        intern_free(ctx, tables[k]);
    memo_table *memos[] = {&rules->repeated_steps, &rules->codes, &rules->advances, &rules->narrowings};
    for (size_t k = 0; k < COUNT_OF(memos); k++)
        memo_free(ctx, memos[k]);
    void *blocks[] = {
        rules->fields.at,       rules->feeds.at,        rules->lanes_at,      rules->pins.at,
        rules->kinds.at,        rules->advanced.at,     rules->pushes.at,     rules->expansions.at,
        rules->words.at,        rules->action_words.at, rules->changed.at,    rules->kept.at,
        rules->beam_offsets.at, rules->field_terms.at,  rules->named_sets.at, rules->run_starts.at,
        rules->old_names.at,    rules->consulted.at,    rules->state.at,      rules->changes.at,
        rules->states.at,       rules->moves.at,        rules->reached.at,    rules->attacks.at,
        rules->places.at,       rules->memo_key.at,     rules->total_lanes.at};
    for (size_t k = 0; k < COUNT_OF(blocks); k++)
        memory_free(ctx, blocks[k]);
    placements_free(ctx, &rules->tiles);
    arena_free(ctx, &rules->pool);
    zones_free(ctx, &rules->repeats);
    terms_free(&rules->store);
    memory_free(ctx, rules);
}

const problem *machine_problem(const machine *rules) {
    return rules->question;
}

const order *machine_order(const machine *rules) {
    return &rules->sweep;
}

const zones *machine_zones(const machine *rules) {
    return &rules->repeats;
}

const tally *machine_tally(const machine *rules) {
    return rules->tally_field ? &rules->total : NULL;
}

bool machine_all_different(const machine *rules) {
    return rules->all_different;
}

size_t machine_effort(const machine *rules) {
    return rules->store.effort;
}

bool machine_has_totals(const machine *rules) {
    return rules->total_lanes.count > 0;
}

const terms *machine_terms(const machine *rules) {
    return &rules->store;
}

const feed *machine_feed(const machine *rules, size_t index) {
    return &rules->feeds.at[index];
}
