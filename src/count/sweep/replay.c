#include "count/sweep/replay.h"

#include "measure/gather.h"

/* A layer gets so many periods to come back, as a walk may be on even and odd squares by turns. */
enum { MOST_PERIODS = 6 };

/* Recording costs about as much as FEWEST_TURNS replays. A recording is made afresh now and then, which drops
 * the states that have died out and lets a snapshot be taken. */
enum { FEWEST_TURNS = 16, USUAL_TURNS = 256, USUAL_WORK = 1 << 22, WORK_BETWEEN_POLLS = 1 << 20 };
enum { MOST_RECORDED = 1 << 22, RECORDED_BYTES = 8 * sizeof(transition) };

/* A replay is about so many times faster than a step, so it may carry that many more states. */
enum { MOST_ANTICIPATED = 8 };

/* One cell. Its transitions join places in its layer to places in the next. */
typedef struct {
    size_t first_node, states, first, count;
    gather sorted;
} stage;

/* A node is a state in one stage's layer. */
typedef struct {
    sweeper *run;
    LIST(stage) stages;
    word_list nodes;  /* their numbers in the diagram */
    word_list starts; /* of their transitions */
    transition_list all;
    word_list latest, home; /* by the diagram's numbers: the last node + 1, and the first stage's + 1 */
    size_t most;            /* transitions */
    int64_t lines;
} recording;

static bool record_node(recording *self, uint32_t step, size_t node, size_t first_node, size_t next_node) {
    sweeper *run = self->run;
    transitions out;
    if (!diagram_transitions(run->states, step, self->nodes.at[node], &out) ||
        !LIST_RESERVE(run->ctx, &self->latest, diagram_size(run->states)) ||
        !LIST_RESERVE(run->ctx, &self->nodes, self->nodes.count + out.count) ||
        !LIST_RESERVE(run->ctx, &self->all, self->all.count + out.count))
        return false;
    for (size_t k = 0; k < out.count; k++) {
        uint32_t *latest = &self->latest.at[out.at[k].to];
        if (*latest <= next_node) {
            self->nodes.at[self->nodes.count++] = out.at[k].to;
            *latest = (uint32_t)self->nodes.count;
        }
        self->all.at[self->all.count++] =
            (transition){(uint32_t)(node - first_node), *latest - 1 - (uint32_t)next_node,
                         sweep_label(run, transitions_price(&out, k), out.at[k].label), 0};
    }
    return context_ok(run->ctx) && LIST_PUSH(run->ctx, &self->starts, (uint32_t)self->all.count);
}

/* False also if it has grown too large. */
static bool record_line(recording *self) {
    sweeper *run = self->run;
    position at = {run->next.line + self->lines++, 0};
    for (; at.offset < machine_order(run->compiled)->width; at.offset++) {
        uint32_t step = machine_step_at(run->compiled, at);
        size_t first_node = self->starts.count - 1, next_node = self->nodes.count, first = self->all.count;
        for (size_t node = first_node; node < next_node; node++)
            if (step == NO_ID || self->all.count > self->most ||
                !record_node(self, step, node, first_node, next_node))
                return false;
        if (self->nodes.count == next_node ||
            self->stages.count * sizeof(stage) / RECORDED_BYTES > self->most ||
            !LIST_PUSH(run->ctx, &self->stages,
                       (stage){first_node, next_node - first_node, first, .count = self->all.count - first}))
            return false;
    }
    return true;
}

/* If the first stage has all the states that the last one leads to, joins the two. */
static bool close_circle(recording *self) {
    const uint32_t *reached = self->nodes.at + self->starts.count - 1;
    for (const uint32_t *number = reached; number < LIST_END(&self->nodes); number++)
        if (*number >= self->home.room || !self->home.at[*number])
            return false;
    for (size_t k = self->stages.at[self->stages.count - 1].first; k < self->all.count; k++)
        self->all.at[k].to = self->home.at[reached[self->all.at[k].to]] - 1;
    return true;
}

/* A list that grew by doubling would touch twice the memory, and fresh pages are slow. */
static bool room_for_first_stage(recording *self) {
    sweeper *run = self->run;
    uint32_t step = machine_step_at(run->compiled, run->next);
    size_t count = 0;
    for (size_t k = 0; k < run->live.count && count <= self->most; k++) {
        transitions out;
        if (step == NO_ID || !diagram_transitions(run->states, step, run->live.at[k], &out))
            return false;
        count += out.count;
    }
    return LIST_RESERVE(run->ctx, &self->all, count);
}

static bool record(recording *self, int64_t lines_left) {
    sweeper *run = self->run;
    int64_t period = machine_zones(run->compiled)->period;
    if (!LIST_APPEND(run->ctx, &self->nodes, run->live.at, run->live.count) ||
        !LIST_PUSH(run->ctx, &self->starts, 0) ||
        (lines_left / period >= FEWEST_TURNS && !room_for_first_stage(self)) ||
        !LIST_RESERVE(run->ctx, &self->home, diagram_size(run->states)))
        return false;
    for (uint32_t k = 0; k < run->live.count; k++)
        self->home.at[run->live.at[k]] = k + 1;
    while (self->lines / period < MIN(MOST_PERIODS, lines_left / period / FEWEST_TURNS) && record_line(self))
        if (self->lines % period == 0 && close_circle(self))
            return true;
    return false;
}

static const stage *stage_after(const recording *self, const stage *own) {
    return own + 1 < self->stages.at + self->stages.count ? own + 1 : self->stages.at;
}

static bool play_stage(const recording *self, stage *own, bool gathers) {
    sweeper *run = self->run;
    amounts_begin(&run->measure, &run->next_amount, &run->amount);
    if (!(gathers
              ? amounts_add_gathered(run->ctx, &run->measure, &run->next_amount, &run->amount, &own->sorted)
              : amounts_add(run->ctx, &run->measure, &run->next_amount, stage_after(self, own)->states,
                            &run->amount, self->all.at + own->first, own->count)))
        return false;
    amounts_end(&run->measure, &run->next_amount);
    SWAP(run->amount, run->next_amount);
    return true;
}

/* Residues are left unreduced while the next stage's sums would still fit in a word. `largest` bounds them.
 */
static void defer_reduction(const recording *self, stage *own, bool last, double *largest) {
    *largest *= MAX(own->sorted.growth, 1);
    own->sorted.defers =
        !last && !self->run->ledger && *largest * MAX(stage_after(self, own)->sorted.growth, 1) < 0x1p63;
    *largest = own->sorted.defers ? *largest : (double)self->run->measure.modulus;
}

/* It stops after fewer turns if a snapshot is due. */
static bool play(recording *self, int64_t *turns) {
    sweeper *run = self->run;
    bool gathers = gather_serve(&run->measure);
    stage *end = self->stages.at + self->stages.count;
    for (stage *own = self->stages.at; gathers && own < end; own++)
        if (!gather_build(run->ctx, &run->measure, &own->sorted, own->states, stage_after(self, own)->states,
                          self->all.at + own->first, own->count))
            return false;
    size_t polled = run->work;
    double largest = (double)run->measure.modulus;
    for (int64_t turn = 1; turn <= *turns; turn++) {
        for (stage *own = self->stages.at; own < end; own++) {
            run->work += 1 + own->count * run->amount.used;
            bool polls = run->work - polled >= WORK_BETWEEN_POLLS;
            polled = polls ? run->work : polled;
            if (gathers)
                defer_reduction(self, own, turn == *turns && own + 1 == end, &largest);
            if (!play_stage(self, own, gathers) || (polls && !sweep_poll(run)))
                return false;
        }
        run->next.line += self->lines;
        if (run->ledger && run->ledger->snapshot_due(run->ledger))
            *turns = turn;
    }
    return true;
}

/* Counts down the ways into each node, as those that nothing reaches take the nodes after them along. So it
 * leaves 0 for the states of the first stage that are not reached after so many turns. */
static void count_ways_in(const recording *self, int64_t turns, uint32_t *ways_in, uint32_t *dead) {
    for (const stage *own = self->stages.at; own < LIST_END(&self->stages); own++)
        for (size_t k = own->first; k < own->first + own->count; k++)
            ways_in[stage_after(self, own)->first_node + self->all.at[k].to]++;
    size_t count = 0, taken = 0;
    const stage *own = self->stages.at;
    for (uint32_t node = 0; node < own->states; node++)
        if (!ways_in[node])
            dead[count++] = node;
    for (int64_t steps = (turns - 1) * (int64_t)self->stages.count; steps-- && taken < count;) {
        own = stage_after(self, own);
        for (size_t end = count; taken < end; taken++)
            for (size_t k = self->starts.at[dead[taken]]; k < self->starts.at[dead[taken] + 1]; k++)
                if (!--ways_in[own->first_node + self->all.at[k].to])
                    dead[count++] = (uint32_t)own->first_node + self->all.at[k].to;
    }
}

/* A state that no outcome reaches must go, or its fault would count. */
static bool drop_unreached(recording *self, int64_t turns) {
    sweeper *run = self->run;
    uint32_t *ways_in = memory_new(run->ctx, 2 * self->nodes.count, sizeof *ways_in), kept = 0;
    if (!ways_in)
        return false;
    count_ways_in(self, turns, ways_in, ways_in + self->nodes.count);
    for (uint32_t k = 0; k < run->live.count; k++)
        if (ways_in[k]) {
            self->all.at[kept] = (transition){k, kept, UNIT_RATE, 0};
            run->live.at[kept++] = run->live.at[k];
        }
    memory_free(run->ctx, ways_in);
    run->live.count = self->stages.at->states = kept;
    stage *last = &self->stages.at[self->stages.count - 1];
    last->first = 0;
    last->count = kept;
    return play_stage(self, last, false);
}

bool sweep_replay(sweeper *run, int64_t end) {
    ways_context *ctx = run->ctx;
    recording self = {run, .most = MIN(memory_available(ctx) / 4 / RECORDED_BYTES, MOST_RECORDED)};
    if (record(&self, end - run->next.line)) {
        int64_t turns = MIN((end - run->next.line) / self.lines,
                            MAX(USUAL_TURNS, USUAL_WORK / (int64_t)(self.all.count * run->amount.used)));
        (void)(play(&self, &turns) && drop_unreached(&self, turns));
    }
    for (size_t k = 0; k < self.stages.count; k++)
        gather_free(ctx, &self.stages.at[k].sorted);
    LIST_FREE(ctx, &self.stages, &self.nodes, &self.starts, &self.all, &self.latest, &self.home);
    return context_ok(ctx);
}

/* Appends to `all` whatever its states lead to by this step. False also if they come to more than `most`. */
static bool list_closure(sweeper *run, uint32_t step, size_t most, word_list *all) {
    LIST(bool) listed = {0};
    bool ok = LIST_RESERVE(run->ctx, &listed, diagram_size(run->states));
    for (size_t k = 0; ok && k < all->count; k++)
        listed.at[all->at[k]] = true;
    for (size_t k = 0; ok && k < all->count; k++) {
        transitions out;
        ok = all->count <= most && diagram_transitions(run->states, step, all->at[k], &out) &&
             LIST_RESERVE(run->ctx, &listed, diagram_size(run->states));
        for (size_t n = 0; ok && n < out.count; n++) {
            ok = listed.at[out.at[n].to] || LIST_PUSH(run->ctx, all, out.at[n].to);
            listed.at[out.at[n].to] = true;
        }
    }
    LIST_FREE(run->ctx, &listed);
    return ok;
}

bool sweep_anticipate(sweeper *run) {
    size_t count = run->live.count;
    uint32_t step = machine_step_at(run->compiled, run->next);
    if (step == NO_ID || !LIST_RESERVE(run->ctx, &run->batch, count))
        return false;
    if (!list_closure(run, step, MOST_ANTICIPATED * count, &run->live)) {
        run->live.count = count;
        return false;
    }
    for (uint32_t k = 0; k < count; k++)
        run->batch.at[k] = (transition){k, k, UNIT_RATE, 0};
    run->has_unreached |= run->live.count > count;
    run->peak = MAX(run->peak, run->live.count);
    amounts_begin(&run->measure, &run->next_amount, &run->amount);
    if (!amounts_add(run->ctx, &run->measure, &run->next_amount, run->live.count, &run->amount, run->batch.at,
                     count))
        return false;
    amounts_end(&run->measure, &run->next_amount);
    SWAP(run->amount, run->next_amount);
    return true;
}
