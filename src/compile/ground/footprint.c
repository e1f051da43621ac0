/* Records where each residual acts, so that a step visits only those that its cell can change. */
#include "base/table/search.h"
#include "compile/ground/grounding.h"

#include <string.h>

static void add_offset(ways_context *ctx, word_list *offsets, int64_t offset) {
    size_t at = LOWER_BOUND(k, offsets->count, offsets->at[k] < offset);
    if ((at < offsets->count && offsets->at[at] == offset) || !LIST_PUSH(ctx, offsets, 0))
        return;
    memmove(offsets->at + at + 1, offsets->at + at, (offsets->count - 1 - at) * sizeof *offsets->at);
    offsets->at[at] = (uint32_t)offset;
}

void residual_acts_on(residual_set *rules, size_t owner, box area) {
    residual *own = &rules->residuals.at[owner];
    own->first_line = MIN(own->first_line, area.first.line);
    own->last_line = MAX(own->last_line, area.last.line);
    for (int64_t offset = area.first.offset; offset <= area.last.offset; offset++)
        add_offset(rules->ctx, &own->offsets, offset);
}

void residual_moves_at(residual_set *rules, size_t owner, int64_t offset) {
    add_offset(rules->ctx, &rules->residuals.at[owner].moving, offset);
    residual_acts_on(rules, owner, (box){{0, offset}, {rules->sweep.lines - 1, offset}});
}

uint32_t residual_feed(const grounding *here, feed wanted, term_facts leaf, bool *fresh) {
    residual_set *rules = here->rules;
    size_t owner = here->owner;
    bool shared = feed_is_run(wanted.kind) && wanted.slot == NO_ID;
    bool own_loops = here->inside_repeat && wanted.loops && !shared;
    if (own_loops)
        wanted.loops = arena_copy(rules->ctx, &rules->pool, wanted.loops, MOST_SLOTS, sizeof *wanted.loops);
    own_loops &= !feed_is_family(wanted.kind) || !wanted.node ||
                 wanted.node->uses & USES_LOOP; /* else all repeats share it */
    uint32_t key[13] = {(uint32_t)owner, wanted.kind, wanted.set,
                        shared ? 0 : term_site(&rules->store, wanted.node ? wanted.node->syntax : NULL),
                        wanted.slot == NO_ID && !own_loops ? 0 : (uint32_t)rules->feeds.count + own_loops};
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
    if (!feed_is_family(wanted.kind))
        residual_acts_on(rules, owner, wanted.area);
    rules->residuals.at[owner].has_totals |= wanted.slot == NO_ID && wanted.kind != FEED_EVERY &&
                                             wanted.kind != FEED_ORDER && wanted.kind != FEED_CARRY &&
                                             !(leaf.flags & IS_CONDITION);
    return LIST_PUSH(rules->ctx, &rules->residuals.at[owner].feeds, index) ? index : NO_ID;
}

#define FIXED_CELL_KEY(owner, at)                                                                            \
    (uint32_t[]){(uint32_t)(owner), (uint32_t)(at).offset, (uint32_t)(at).line,                              \
                 (uint32_t)((at).line >> 32)},                                                               \
        4

term fixed_cell_name(residual_set *rules, size_t owner, position at) {
    intern_add(rules->ctx, &rules->fixed_cells, FIXED_CELL_KEY(owner, at));
    return term_leaf(&rules->store, TERM_FIXED_CELL, at.offset, at.line);
}

term fixed_cell_find(residual_set *rules, size_t owner, position at) {
    bool named = intern_count(&rules->fixed_cells) &&
                 intern_find(&rules->fixed_cells, FIXED_CELL_KEY(owner, at)) != NO_ID;
    return named ? term_leaf(&rules->store, TERM_FIXED_CELL, at.offset, at.line) : NO_TERM;
}
