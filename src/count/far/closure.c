#include "count/far/closure.h"

#include "trellis/cells.h"

#include <string.h>

/* One field with more values than this is a total that grows for ever, or as good as that. */
enum { MOST_FIELD_VALUES = 1 << 17, STATES_BETWEEN_CHECKS = 1 << 10, MOST_PRESENCE_TURNS = 1 << 20 };

/* A trellis folded onto the cells of one turn. Each of those cells becomes a stage of the chain. */
typedef struct {
    cell_source cells;
    trellis part;
    word_list places; /* by node: its number among the states of its stage */
    size_t *sizes;    /* by stage */
} turn_trellis;

static bool has_runaway_field(const machine *compiled) {
    for (size_t k = 0; k < machine_field_count(compiled); k++)
        if (machine_field(compiled, k).values > MOST_FIELD_VALUES)
            return true;
    return false;
}

/* Gives the new nodes their places in the last layer's stage, and returns that stage's size. */
static size_t place_new_nodes(turn_trellis *turn) {
    size_t *size = &turn->sizes[turn->part.last_folded];
    if (LIST_RESERVE(turn->cells.source.ctx, &turn->places, turn->part.states.count))
        while (turn->places.count < turn->part.states.count)
            turn->places.at[turn->places.count++] = (uint32_t)(*size)++;
    return *size;
}

static bool follow_until_closed(turn_trellis *turn, closure_limits limits, closure *found) {
    trellis *part = &turn->part;
    place_new_nodes(turn);
    for (size_t node = 0; node < part->states.count && found->outcome == CLOSED; node++) {
        if (node == trellis_first_node(part, part->layers.count - 1) &&
            (int64_t)(trellis_last_layer(part) / part->period) > limits.most_turns) {
            found->outcome = TOO_MANY_TURNS;
            break;
        }
        if (!context_ok(part->source->ctx) || !trellis_follow(part))
            return false;
        size_t size = place_new_nodes(turn);
        found->states = MAX(found->states, size);
        found->branches = part->branches.count;
        found->followed++;
        if (found->states > limits.most_states || ((turn->places.at[node] + 1) % STATES_BETWEEN_CHECKS == 0 &&
                                                   has_runaway_field(turn->cells.compiled)))
            found->outcome = TOO_MANY_STATES;
        else if (found->branches > limits.most_branches &&
                 found->branches - limits.most_branches >
                     trellis_last_layer(part) / part->period * limits.branches_for_a_turn)
            found->outcome = TOO_MANY_BRANCHES;
    }
    return context_ok(part->source->ctx);
}

/* Adds the branches of one layer to the stage that it is folded onto. */
static bool add_layer(turn_trellis *turn, size_t layer, closure *found) {
    const trellis *part = &turn->part;
    const uint32_t *places = turn->places.at;
    size_t stage = trellis_fold(part, layer);
    bool priced = machine_price_count(turn->cells.compiled) > 1;
    chain_stage *made = &found->links->stages.at[stage];
    for (size_t node = part->layers.at[layer]; node < trellis_first_node(part, layer + 1); node++) {
        const branch *first = trellis_branches(part, node);
        transitions out = {0}; /* one for each branch */
        if ((!stage && !LIST_PUSH(part->source->ctx, &found->numbers, part->states.at[node])) ||
            (priced && !cells_leave(&turn->cells.source, stage, part->states.at[node], &out)))
            return false;
        for (const branch *next = first; next < trellis_branches(part, node + 1); next++) {
            uint64_t price = transitions_price(&out, (size_t)(next - first));
            if (!LIST_PUSH(part->source->ctx, &made->entries,
                           (chain_entry){places[node], places[next->to], next->run | price << 32}))
                return false;
        }
    }
    return true;
}

static bool make_chain(turn_trellis *turn, closure *found) {
    ways_context *ctx = turn->cells.source.ctx;
    size_t stages = turn->part.period;
    found->states = turn->sizes[0];
    chain *links = found->links = chain_new(ctx, found->states, EXACT);
    bool done = links && LIST_RESERVE(ctx, &links->stages, stages) && LIST_RESERVE(ctx, &found->numbers, 1);
    for (size_t k = 0; done && k < stages; k++)
        links->stages.at[links->stages.count++] =
            (chain_stage){.sources = turn->sizes[k], .targets = turn->sizes[(k + 1) % stages]};
    for (size_t layer = 0; done && layer < turn->part.layers.count; layer++)
        done = add_layer(turn, layer, found);
    return done;
}

bool closure_from(ways_context *ctx, closure_origin origin, int64_t lines, closure_limits limits,
                  closure *found) {
    turn_trellis turn = {0};
    *found = (closure){.outcome = CLOSED};
    bool ok = cells_open(ctx, origin.compiled, origin.states, true, origin.line, lines, &turn.cells);
    turn.part =
        (trellis){.source = &turn.cells.source, .phase = "finding states", .period = turn.cells.source.steps};
    turn.sizes = ok ? memory_new(ctx, turn.part.period, sizeof *turn.sizes) : NULL;
    ok = turn.sizes && trellis_begin(&turn.part, 0, origin.live->at, origin.live->count) &&
         follow_until_closed(&turn, limits, found) && (found->outcome != CLOSED || make_chain(&turn, found));
    memory_free(ctx, turn.sizes);
    LIST_FREE(ctx, &turn.places);
    trellis_free(&turn.part);
    cells_close(&turn.cells);
    return ok || machine_blame_memory(origin.compiled);
}

bool closure_find(sweeper *run, int64_t lines, closure_limits limits, closure *found) {
    *found = (closure){0};
    if (!sweep_number_states(run))
        return machine_blame_memory(run->compiled);
    closure_origin origin = {run->compiled, run->states, run->next.line, &run->live};
    if (!closure_from(run->ctx, origin, lines, limits, found) || !found->links)
        return context_ok(run->ctx);
    if (!memory_fits(run->ctx, (double)(run->amount.numbers * run->amount.stride) * sizeof(uint64_t)))
        return machine_blame_memory(run->compiled);
    mpz_t view;
    found->links->modulus = run->measure.modulus;
    for (size_t k = 0; k < run->live.count; k++)
        mpz_set(found->links->start[k], amounts_number(&run->amount, k, view));
    return true;
}

void closure_free(ways_context *ctx, closure *found) {
    LIST_FREE(ctx, &found->numbers);
    if (found->links)
        chain_free(ctx, found->links);
    found->links = NULL;
}

bool closure_finish(sweeper *run, int64_t line, const uint32_t *numbers, size_t count, mpz_t *finish,
                    uint32_t *faults) {
    cell_source tail;
    bool ok = cells_open(run->ctx, run->compiled, run->states, true, line,
                         machine_order(run->compiled)->lines - line, &tail) &&
              cells_finish(&tail, numbers, count, &run->measure, SIZE_MAX, finish, faults);
    cells_close(&tail);
    return ok || machine_blame_memory(run->compiled);
}

static bool step_presence(ways_context *ctx, const chain *links, uint8_t **present) {
    for (size_t s = 0; s < links->stages.count; s++) {
        const chain_stage *own = &links->stages.at[s];
        uint8_t *next = memory_new(ctx, own->targets, 1);
        for (size_t k = 0; next && k < own->entries.count; k++)
            next[own->entries.at[k].to] |= (*present)[own->entries.at[k].from];
        memory_free(ctx, *present);
        if (!(*present = next))
            return false;
    }
    return true;
}

/* The sets soon cycle, which is found as Brent does: by comparing with the set at the last power of two. */
uint8_t *closure_presence(ways_context *ctx, const machine *compiled, const closure *found, size_t live,
                          int64_t turns) {
    const chain *links = found->links;
    uint8_t *present = memory_new(ctx, links->states, 1), *mark = memory_new(ctx, links->states, 1);
    bool ok = present && mark;
    if (ok)
        memset(present, 1, live);
    for (int64_t turn = 0, marked = 0; ok && turn < turns; turn++) {
        if (turn && memcmp(mark, present, links->states) == 0)
            turns = turn + 1 + (turns - turn - 1) % (turn - marked);
        if ((turn & (turn - 1)) == 0) {
            memcpy(mark, present, links->states);
            marked = turn;
        }
        ok = (turn < MOST_PRESENCE_TURNS || fail_at(ctx, WAYS_LIMIT, machine_blame(compiled),
                                                    "cannot tell which states so long a sweep reaches")) &&
             step_presence(ctx, links, &present) && context_poll(ctx, "following the states", -1);
    }
    memory_free(ctx, mark);
    if (!ok)
        memory_free(ctx, present);
    return ok ? present : NULL;
}

bool closure_refuse(ways_context *ctx, const machine *compiled) {
    span blamed = machine_blame(compiled);
    return fail_at(
        ctx, WAYS_LIMIT, blamed,
        "`" SPAN_FORMAT "` makes states without end, or more of them than a recurrence can be proved from\n"
        "formulas and very long sizes need a limited number of states; moderate sizes can still be counted",
        SPAN_TEXT(blamed));
}
