#include "count/series/strip_stages.h"

/* One field with more values than this is a total that grows for ever, or as good as that. */
enum { MOST_FIELD_VALUES = 1 << 17, STATES_BETWEEN_CHECKS = 1 << 10 };

/* The states before one cell, numbered from 0, and where they go. */
typedef struct {
    uint32_t step;
    word_list members; /* their numbers in the diagram */
    word_list places;  /* in `members`, by those numbers; an entry counts only if it points back */
    size_t followed;
    transition_list flows;
} stage;

typedef LIST(stage) stage_list;

static uint32_t admit(ways_context *ctx, stage *own, uint32_t number) {
    if (!LIST_RESERVE(ctx, &own->places, (size_t)number + 1))
        return NO_ID;
    uint32_t *known = &own->places.at[number];
    if (*known < own->members.count && own->members.at[*known] == number)
        return *known;
    *known = (uint32_t)own->members.count;
    return LIST_PUSH(ctx, &own->members, number) ? *known : NO_ID;
}

static bool lay_stages(sweeper *run, int64_t first, int64_t lines, const uint32_t *numbers, size_t count,
                       stage_list *stages) {
    int64_t width = machine_order(run->rules)->width;
    if (!memory_fits(run->ctx, (double)lines * (double)width * sizeof(stage)) ||
        !LIST_RESERVE(run->ctx, stages, (size_t)(lines * width) + 1))
        return false;
    stages->count = (size_t)(lines * width) + 1;
    for (int64_t k = 0; k < lines * width && context_ok(run->ctx); k++)
        stages->at[k].step = machine_step_at(run->rules, (position){first + k / width, k % width});
    for (size_t k = 0; k < count; k++)
        admit(run->ctx, &stages->at[0], numbers[k]);
    return context_ok(run->ctx);
}

static void free_stages(ways_context *ctx, stage_list *stages) {
    for (size_t k = 0; k < stages->count; k++) {
        LIST_FREE(ctx, &stages->at[k].members);
        LIST_FREE(ctx, &stages->at[k].places);
        LIST_FREE(ctx, &stages->at[k].flows);
    }
    LIST_FREE(ctx, stages);
}

static bool follow_one(sweeper *run, stage *from, stage *to, size_t *flows) {
    transitions out;
    uint32_t index = (uint32_t)from->followed++;
    if (!diagram_transitions(run->states, from->step, from->members.at[index], &out) ||
        !LIST_RESERVE(run->ctx, &from->flows, from->flows.count + out.count))
        return false;
    for (size_t k = 0; k < out.count; k++)
        from->flows.at[from->flows.count++] =
            (transition){index, admit(run->ctx, to, out.at[k].to), out.at[k].label, 0};
    *flows += out.count;
    return context_ok(run->ctx);
}

static bool has_runaway_field(const machine *rules) {
    for (size_t k = 0; k < machine_field_count(rules); k++)
        if (machine_field(rules, k).values > MOST_FIELD_VALUES)
            return true;
    return false;
}

static bool follow_turn(sweeper *run, stage_list *stages, closure_limits limits, closure *found) {
    size_t cells = stages->count - 1;
    for (size_t k = 0; k < cells; k++) {
        stage *from = &stages->at[k], *to = &stages->at[(k + 1) % cells];
        for (size_t end = from->members.count; from->followed < end;) {
            if (!follow_one(run, from, to, &found->flows))
                return false;
            found->followed++;
            found->states = MAX(found->states, to->members.count);
            if (found->states > limits.most_states ||
                (from->followed % STATES_BETWEEN_CHECKS == 0 && has_runaway_field(run->rules)))
                found->outcome = TOO_MANY_STATES;
            else if (found->flows > limits.most_flows)
                found->outcome = TOO_MANY_FLOWS;
            if (found->outcome != CLOSED)
                return true;
        }
    }
    return true;
}

static bool make_chain(sweeper *run, stage_list *stages, closure *found) {
    ways_context *ctx = run->ctx;
    size_t cells = stages->count - 1, states = found->states = stages->at[0].members.count;
    chain *links = found->links = chain_new(ctx, states, run->measure.modulus);
    if (!links || !LIST_RESERVE(ctx, &links->stages, cells) ||
        !memory_fits(ctx, (double)(run->amount.numbers * run->amount.stride) * sizeof(uint64_t)))
        return false;
    mpz_t view;
    for (size_t k = 0; k < run->live.count; k++)
        mpz_set(links->start[k], amounts_number(&run->amount, k, view));
    for (size_t k = 0; k < cells; k++) {
        stage *own = &stages->at[k];
        chain_stage *made = &links->stages.at[links->stages.count++];
        *made = (chain_stage){.sources = own->members.count,
                              .targets = stages->at[(k + 1) % cells].members.count};
        if (!LIST_RESERVE(ctx, &made->entries, own->flows.count))
            return false;
        for (size_t n = 0; n < own->flows.count; n++)
            made->entries.at[made->entries.count++] =
                (chain_entry){own->flows.at[n].from, own->flows.at[n].to, own->flows.at[n].label};
        LIST_FREE(ctx, &own->flows);
    }
    SWAP(found->numbers, stages->at[0].members);
    return true;
}

bool closure_find(sweeper *run, int64_t lines, closure_limits limits, closure *found) {
    stage_list stages = {0};
    *found = (closure){.outcome = CLOSED};
    bool ok = sweep_number_states(run) &&
              lay_stages(run, run->next.line, lines, run->live.at, run->live.count, &stages);
    for (int64_t turn = 0;
         ok && found->outcome == CLOSED && stages.at[0].followed < stages.at[0].members.count; turn++) {
        if (turn > limits.most_turns)
            found->outcome = TOO_MANY_TURNS;
        else
            ok = follow_turn(run, &stages, limits, found);
    }
    ok = ok && (found->outcome != CLOSED || make_chain(run, &stages, found));
    free_stages(run->ctx, &stages);
    return ok || machine_blame_memory(run->rules);
}

void closure_free(ways_context *ctx, closure *found) {
    LIST_FREE(ctx, &found->numbers);
    if (found->links)
        chain_free(ctx, found->links);
    found->links = NULL;
}

/* Turns the flows round, so that amounts run from the end towards the start. */
static bool count_backwards(sweeper *run, stage_list *stages, mpz_t *finish) {
    ways_context *ctx = run->ctx;
    amounts later = {0}, earlier = {0};
    bool ok = amounts_start(ctx, &run->measure, &later, stages->at[stages->count - 1].members.count);
    for (size_t k = stages->count - 1; ok && k-- > 0;) {
        stage *own = &stages->at[k];
        for (size_t n = 0; n < own->flows.count; n++)
            SWAP(own->flows.at[n].from, own->flows.at[n].to);
        amounts_begin(&run->measure, &earlier, &later);
        ok = amounts_add(ctx, &run->measure, &earlier, own->members.count, &later, own->flows.at,
                         own->flows.count);
        if (ok)
            amounts_end(&earlier);
        SWAP(earlier, later);
    }
    ok = ok && memory_fits(ctx, (double)(later.numbers * later.stride) * sizeof(uint64_t));
    mpz_t view;
    for (size_t k = 0; ok && k < later.numbers; k++)
        mpz_set(finish[k], amounts_number(&later, k, view));
    amounts_free(ctx, &later);
    amounts_free(ctx, &earlier);
    return ok;
}

static bool trace_faults(sweeper *run, const stage_list *stages, uint32_t *faults) {
    word_list later = {0}, earlier = {0};
    const stage *last = &stages->at[stages->count - 1];
    bool any = false, ok = true;
    for (size_t k = 0; ok && k < last->members.count; k++) {
        bool faulty = diagram_faulty(run->states, last->members.at[k]);
        any |= faulty;
        ok = LIST_PUSH(run->ctx, &later, faulty ? last->members.at[k] : NO_ID);
    }
    for (size_t k = stages->count - 1; ok && any && k-- > 0;) {
        const stage *own = &stages->at[k];
        ok = LIST_RESERVE(run->ctx, &earlier, own->members.count);
        for (size_t n = 0; ok && n < own->members.count; n++)
            earlier.at[n] = NO_ID;
        for (size_t n = 0; ok && n < own->flows.count; n++)
            earlier.at[own->flows.at[n].from] =
                MIN(earlier.at[own->flows.at[n].from], later.at[own->flows.at[n].to]);
        SWAP(earlier, later);
    }
    for (size_t k = 0; ok && k < stages->at[0].members.count; k++)
        faults[k] = any ? later.at[k] : NO_ID;
    LIST_FREE(run->ctx, &later);
    LIST_FREE(run->ctx, &earlier);
    return ok;
}

bool strip_finish(sweeper *run, int64_t line, const uint32_t *numbers, size_t count, mpz_t *finish,
                  uint32_t *faults) {
    stage_list stages = {0};
    size_t flows = 0;
    bool ok = lay_stages(run, line, machine_order(run->rules)->lines - line, numbers, count, &stages);
    for (size_t k = 0; ok && k + 1 < stages.count; k++) {
        SWAP(stages.at[k].places, stages.at[k + 1].places); /* a stage that is complete admits no more */
        while (ok && stages.at[k].followed < stages.at[k].members.count)
            ok = follow_one(run, &stages.at[k], &stages.at[k + 1], &flows);
    }
    ok = ok && trace_faults(run, &stages, faults) && count_backwards(run, &stages, finish);
    free_stages(run->ctx, &stages);
    return ok || machine_blame_memory(run->rules);
}
