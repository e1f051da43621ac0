#include "count/sweep/step.h"

#include <assert.h>

/* Transitions are added in batches that stay in the cache; a batch's table slots are fetched ahead of use. */
enum { BATCH = 1 << 10, FETCH_AHEAD = 16, WORK_BETWEEN_POLLS = 1 << 16 };

/* Measured: work that takes as long as a plain new transition. */
enum { EFFORT_OF_A_TRANSITION = 8, LIMBS_OF_A_TRANSITION = 16 };

/* The largest gain that leaves some total of this state under the cap. */
static int64_t largest_gain(const sweeper *run, size_t index) {
    bool drops = run->measure.tallied && !run->measure.saturates && run->measure.cap != INT64_MAX;
    return drops ? run->measure.cap - run->amount.extents.at[index].least : INT64_MAX;
}

static bool room_for_visits(sweeper *run) {
    return LIST_RESERVE(run->ctx, &run->visits, diagram_size(run->states)) &&
           LIST_RESERVE(run->ctx, &run->next_live, run->visits.room);
}

static bool find_transitions(sweeper *run, uint32_t step, uint32_t number) {
    transitions out;
    if (!diagram_transitions(run->states, step, number, &out) || !room_for_visits(run))
        return false;
    visit *own = &run->visits.at[number];
    *own = (visit){out.at, out.prices, (uint32_t)out.count, step + 1, own->place, own->layer};
    return true;
}

/* A state's place in the next layer, which has so many so far. */
static inline uint32_t place_of(visit *visits, uint32_t layer, uint32_t number, uint32_t *live,
                                size_t *reached) {
    visit *target = &visits[number];
    if (target->layer != layer) {
        target->layer = layer;
        target->place = (uint32_t)*reached;
        live[(*reached)++] = number;
    }
    return target->place;
}

/* Follows the states from *index on, until a batch is full. */
static inline __attribute__((always_inline)) bool follow_numbered(sweeper *run, rate_table *rates,
                                                                  uint32_t step, size_t *index, size_t end) {
    size_t batched = run->batch.count, reached = run->next_live.count, k = *index;
    for (size_t full = batched + BATCH; k < end && batched < full; k++) {
        uint32_t number = run->live.at[k];
        if (run->visits.at[number].step != step + 1 && !find_transitions(run, step, number))
            return false;
        visit own = run->visits.at[number];
        if (!LIST_RESERVE(run->ctx, &run->batch, batched + own.count))
            return false;
        int64_t limit = largest_gain(run, k);
        /* The stores below could change these, for all that the compiler knows. */
        visit *visits = run->visits.at;
        transition *batch = run->batch.at;
        uint32_t *next_live = run->next_live.at, layer = run->layer;
        for (uint32_t n = 0; n < own.count; n++) {
            transition next = own.out[n];
            if (next.gain > limit)
                continue;
            if (rates && (own.prices || next.label != UNIT_RATE))
                next.label = rates_label(rates, own.prices ? own.prices[n] : 0, next.label);
            batch[batched++] = (transition){
                (uint32_t)k, place_of(visits, layer, next.to, next_live, &reached), next.label, next.gain};
        }
    }
    *index = k;
    run->batch.count = batched;
    run->next_live.count = reached;
    return context_ok(run->ctx);
}

/* `to` holds each state's hash until it holds its number. */
static inline __attribute__((always_inline)) void
number_ends(state_set *set, const uint64_t *states, size_t words, transition *batched, size_t count) {
    state_set own = *set; /* so that the stores cannot change it */
    for (size_t k = 0; k < count; k++)
        batched[k].to = state_hash(states + k * words, words);
    for (size_t k = 0; k < count; k++) {
        if (k + FETCH_AHEAD < count)
            __builtin_prefetch(&own.slots[batched[k + FETCH_AHEAD].to & own.mask]);
        batched[k].to = state_set_put(&own, states + k * words, words, batched[k].to);
    }
    set->count = own.count;
}

/* The waiting states are the ends of the last transitions. */
static bool place_waiting(sweeper *run) {
    state_set *set = &run->next_packed;
    size_t words = set->words, count = words ? run->waiting.count / words : 0;
    run->waiting.count = 0;
    if (!count || !state_set_reserve(run->ctx, set, count, words))
        return !count;
    transition *batched = run->batch.at + run->batch.count - count;
    if (words == 1)
        number_ends(set, run->waiting.at, 1, batched, count);
    else if (words == 2)
        number_ends(set, run->waiting.at, 2, batched, count);
    else
        number_ends(set, run->waiting.at, words, batched, count);
    return true;
}

static bool follow_packed(sweeper *run, uint32_t step, uint32_t index) {
    successors next;
    if (!machine_expand(run->compiled, step, state_set_at(&run->packed, index), run->packed.words, &next) ||
        (next.words != run->next_packed.words &&
         !(place_waiting(run) && state_set_reserve(run->ctx, &run->next_packed, 0, next.words))) ||
        !LIST_RESERVE(run->ctx, &run->batch, run->batch.count + next.count) ||
        !LIST_RESERVE(run->ctx, &run->waiting, run->waiting.count + next.count * next.words))
        return false;
    int64_t limit = largest_gain(run, index);
    for (size_t k = 0; k < next.count; k++) {
        const uint64_t *state = next.states + k * next.words;
        if (next.moves[k].gain > limit)
            continue;
        run->batch.at[run->batch.count++] = (transition){
            index, 0, sweep_label(run, next.moves[k].price, next.moves[k].times), next.moves[k].gain};
        for (size_t word = 0; word < next.words; word++)
            run->waiting.at[run->waiting.count++] = state[word];
    }
    return context_ok(run->ctx) && (run->waiting.count < BATCH * next.words || place_waiting(run));
}

/* A plain count takes the moves that the machine remembers in bulk, and then those of one more state. */
static bool follow_recalled(sweeper *run, uint32_t step, size_t *index, size_t end) {
    size_t words = run->packed.words;
    if (!run->measure.rates && !run->measure.tallied && words == run->next_packed.words &&
        words == machine_words(run->compiled)) {
        if (!LIST_RESERVE(run->ctx, &run->batch, run->batch.count + BATCH) ||
            !LIST_RESERVE(run->ctx, &run->waiting, run->waiting.count + BATCH * words))
            return false;
        open_transitions out = {run->batch.at + run->batch.count, run->waiting.at + run->waiting.count, 0,
                                BATCH};
        *index = machine_recall(run->compiled, step, run->packed.packed.at, *index, end, &out);
        run->batch.count += out.count;
        run->waiting.count += out.count * words;
    }
    return *index == end || follow_packed(run, step, (uint32_t)(*index)++);
}

static bool add_batch(sweeper *run, const amounts *from) {
    size_t before = run->work / WORK_BETWEEN_POLLS * WORK_BETWEEN_POLLS;
    if (!place_waiting(run) || !amounts_add(run->ctx, &run->measure, &run->next_amount,
                                            run->numbered ? run->next_live.count : run->next_packed.count,
                                            from, run->batch.at, run->batch.count))
        return false;
    size_t limbs_each = run->amount.numbers * run->amount.used / MAX(run->amount.states, 1);
    size_t effort = (machine_effort(run->compiled) - run->effort_counted) / EFFORT_OF_A_TRANSITION;
    run->effort_counted += effort * EFFORT_OF_A_TRANSITION;
    run->work += 1 + effort + run->batch.count * (1 + limbs_each / LIMBS_OF_A_TRANSITION);
    run->batch.count = 0;
    return run->work - before < WORK_BETWEEN_POLLS ||
           (sweep_poll(run) && forecast_check(run->ctx, &run->ahead, run->work - before));
}

/* Drops the totals of a state that cannot end between the tally's bounds. False if none is left. */
static bool trim_totals(sweeper *run, size_t index, const uint64_t *state, size_t words, size_t *dropped) {
    int64_t least, most;
    extent *own = &run->amount.extents.at[index];
    machine_tally_outlook(run->compiled, state, words, run->next, &least, &most);
    int128 first =
        run->least_total == INT64_MIN ? own->least : MAX(own->least, (int128)run->least_total - most);
    int128 last = own->least + (int64_t)own->length - 1;
    last = run->most_total == INT64_MAX ? last : MIN(last, (int128)run->most_total - least);
    if (first > last)
        return false;
    size_t length = (size_t)(last - first + 1);
    *dropped += length < own->length - own->length / 16;
    *own = (extent){(int64_t)first, length, own->start + (size_t)(first - own->least)};
    return true;
}

/* Moves *index past the states that cannot finish, and gives the end of the run of those that can. */
static size_t viable_run(sweeper *run, size_t *index, size_t *dropped) {
    size_t end = *index, words;
    for (; end < sweep_size(run); end++) {
        const uint64_t *state = sweep_state(run, end, &words);
        if (machine_viable(run->compiled, state, words, run->next) &&
            (!run->measure.tallied || trim_totals(run, end, state, words, dropped)))
            continue;
        if (end > *index)
            break;
        ++*index;
        ++*dropped;
    }
    return end;
}

static bool begin_layer(sweeper *run) {
    if (run->numbered && !room_for_visits(run))
        return false;
    if (++run->layer == 0) {
        for (size_t k = 0; k < run->visits.room; k++)
            run->visits.at[k].layer = 0;
        run->layer = 1;
    }
    run->next_live.count = 0;
    if (!run->numbered)
        state_set_clear(run->ctx, &run->next_packed);
    amounts_begin(&run->measure, &run->next_amount, &run->amount);
    return true;
}

/* A count gets a loop of its own, with no prices. */
static bool follow_some(sweeper *run, uint32_t step, size_t *index, size_t end) {
    return !run->numbered       ? follow_recalled(run, step, index, end)
           : run->measure.rates ? follow_numbered(run, run->measure.rates, step, index, end)
                                : follow_numbered(run, NULL, step, index, end);
}

static bool follow_states(sweeper *run, uint32_t step) {
    size_t count = sweep_size(run), dropped = 0;
    bool new_line = run->next.offset == 0 && machine_order(run->compiled)->width > 1;
    backoff *attempts = new_line ? &run->line_pruning : &run->pruning; /* a new line may rule out much more */
    bool pruning = run->prunes && attempts->wait-- <= 0;
    for (size_t index = 0; index < count;)
        for (size_t end = pruning ? viable_run(run, &index, &dropped) : count; index < end;)
            if (!follow_some(run, step, &index, end) ||
                (run->batch.count >= BATCH && !run->measure.tallied && !add_batch(run, &run->amount)))
                return false;
    if (pruning)
        back_off(attempts, dropped * 16 > count || count < 8);
    return add_batch(run, &run->amount);
}

static bool follow_groups(sweeper *run, uint32_t step) {
    range_stepper *stepper = &run->ranges;
    for (size_t first = 0, count; first < run->live.count;) {
        uint32_t rest = stepper->members.at[first].rest;
        bool opening = first == 0;
        if (!ranges_add_up(run->ctx, stepper, &run->measure, &run->amount, &run->live,
                           machine_problem(run->compiled)->symbols.count, &first))
            return false;
        if (opening)
            amounts_begin(&run->measure, &run->next_amount, &stepper->by_symbol);
        if (run->prunes && !diagram_viable(run->states, rest, run->next))
            continue;
        const symbol_move *moves = ranges_moves(run->ctx, stepper, run->compiled, run->states, step, rest,
                                                run->step_repeats, &count);
        if (!moves || !room_for_visits(run) || !LIST_RESERVE(run->ctx, &run->batch, count))
            return false;
        for (size_t k = 0; k < count; k++)
            if (stepper->allowing.at[moves[k].symbol])
                run->batch.at[run->batch.count++] =
                    (transition){moves[k].symbol,
                                 place_of(run->visits.at, run->layer, moves[k].to, run->next_live.at,
                                          &run->next_live.count),
                                 sweep_label(run, moves[k].price, 1), 0};
        if (!context_ok(run->ctx) || !add_batch(run, &stepper->by_symbol))
            return false;
    }
    return true;
}

bool sweep_take_step(sweeper *run, uint32_t step) {
    bool by_groups = false;
    if (run->adds_ranges && run->numbered && sweep_size(run) >= FEWEST_RANGED && run->grouping.wait-- <= 0) {
        if (!ranges_group(run->ctx, &run->ranges, run->compiled, run->states, &run->live, &by_groups))
            return false;
        back_off(&run->grouping, by_groups);
    }
    if (!begin_layer(run) || !(by_groups ? follow_groups(run, step) : follow_states(run, step)))
        return false;
    run->line_visits += sweep_size(run);
    assert(!run->batch.count && !run->waiting.count);
    amounts_end(&run->measure, &run->next_amount);
    SWAP(run->amount, run->next_amount);
    if (run->numbered)
        SWAP(run->live, run->next_live);
    else
        SWAP(run->packed, run->next_packed);

    assert(run->amount.states == sweep_size(run));
    run->peak_line = sweep_size(run) > run->peak ? run->next.line : run->peak_line;
    run->peak = MAX(run->peak, sweep_size(run));
    return true;
}
