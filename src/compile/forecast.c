/* Two scouts serve two kinds of growth.
 *
 * States that multiply are counted as fish are, by capture and recapture. Two independent random samples of
 * the layer are swept. If they hold a and b of its n states, they are expected to share at least a * b / n,
 * however uneven the chances are. So samples of a few times the root of n show that there are n.
 *
 * States that pile up slowly, as the depths of brackets do, are bounded by a proof. Where lines repeat, a
 * layer that is contained in a later one is in all the later ones, and so is each state that it leads to. */
#include "compile/forecast.h"

#include "base/message.h"
#include "base/modular.h"
#include "compile/states.h"

#include <math.h>

/* A sweep has become costly with so many transitions; or with an eighth of the limit, between these bytes. */
enum { COSTLY_WORK = 1 << 23, LEAST_COSTLY_BYTES = 1 << 24, MOST_COSTLY_BYTES = 1 << 28 };

/* The successors that each scout may look at. */
enum { SAMPLING_BUDGET = 1 << 26, FOLLOWING_BUDGET = 1 << 23 };

/* A sample has room for ROOM_PER_ROOT times the root of its layer. It says nothing once it has dwindled, or
 * has been halved so often that its states are all close relatives. */
enum { ROOM_PER_ROOT = 8, LEAST_ROOM = 1 << 12, DWINDLED = 1 << 8, MOST_HALVINGS = 40 };

/* Samples are credited with so many more shared states than they have, and must show so many times the limit.
 * A layer that fits is then expected to give over 32 shared states, and four times what would refuse it. */
enum { MISSED_SHARED = 8, SAMPLING_MARGIN = 4 };

/* States get so many periods to settle, and as many to come back. Shorter zones cannot pile up many. */
enum { SETTLING_PERIODS = 12, FEWEST_PERIODS = 1 << 12 };

/* One random walk overrates the number of all walks by 2^64 with a chance below 2^-64 (Knuth, Markov), and
 * they end in fewer than 2^64 states. */
enum { DOUBTFUL_BITS = 128 };

typedef struct {
    ways_context *ctx;
    const forecast *ahead;
    machine *compiled;
    int64_t width, line, end_line, budget;
    uint64_t draws;
    state_set spare;
    double states, bits, bytes; /* if it is hopeless: the states, the bits of each count, and their memory */
    position where;
} scout;

typedef struct {
    state_set states;
    int halvings; /* each kept every state with a chance of a half */
} layer_sample;

static uint64_t scramble(uint64_t salt, uint64_t word) {
    return hash_mix(hash_mix(hash_mix(0x9E3779B97F4A7C15U, salt), word), salt) * 0xD6E8FEB86659FD93U;
}

static bool is_drawn(const uint64_t *state, size_t words, uint64_t salt, int halvings) {
    return !halvings || scramble(salt, state_hash(state, words)) >> (64 - halvings) == 0;
}

/* Adds the states of `from` that survive so many halvings. */
static bool add_states(scout *self, state_set *to, const state_set *from, int halvings) {
    for (size_t k = 0; k < from->count; k++)
        if (is_drawn(state_set_at(from, k), from->words, self->draws, halvings) &&
            state_set_add(self->ctx, to, state_set_at(from, k), from->words) == NO_ID)
            return false;
    return true;
}

/* The size of the union, which is left in `spare`. */
static double unite(scout *self, const state_set *a, const state_set *b) {
    state_set_clear(self->ctx, &self->spare);
    (void)(add_states(self, &self->spare, a, 0) && add_states(self, &self->spare, b, 0));
    return (double)self->spare.count;
}

/* A state that cannot be finished has no successors. False also when the budget is spent. */
static bool expand(scout *self, position at, uint32_t step, const uint64_t *state, size_t words,
                   successors *next) {
    *next = (successors){0};
    bool ok = step != NO_ID && (!machine_viable(self->compiled, state, words, at) ||
                                machine_expand(self->compiled, step, state, words, next));
    self->budget -= (int64_t)(next->count * (1 + next->words / 4)) + 1;
    return ok && self->budget > 0;
}

static position position_of(const scout *self, int64_t cells) {
    return (position){cells / self->width, cells % self->width};
}

/* Takes the sample across a cell, and halves it whenever it outgrows the room. */
static bool cross_cell(scout *self, position at, layer_sample *sample, double room) {
    uint32_t step = machine_step_at(self->compiled, at);
    int halvings = 0;
    self->draws++;
    state_set_clear(self->ctx, &self->spare);
    for (size_t k = 0; k < sample->states.count; k++) {
        successors next;
        if (!expand(self, at, step, state_set_at(&sample->states, k), sample->states.words, &next))
            return false;
        for (const uint64_t *state = next.states; next.count--; state += next.words)
            if (is_drawn(state, next.words, self->draws, halvings) &&
                state_set_add(self->ctx, &self->spare, state, next.words) == NO_ID)
                return false;
        while ((double)self->spare.count > room) {
            state_set half = {0};
            (void)add_states(self, &half, &self->spare, ++halvings);
            state_set_free(self->ctx, &self->spare);
            self->spare = half;
        }
    }
    SWAP(sample->states, self->spare);
    sample->halvings += halvings;
    return context_poll(self->ctx, "looking ahead", -1);
}

static bool is_hopeless(scout *self, position where, double states, double bytes, double margin) {
    bool last = where.line == self->end_line && self->ahead->most_at_end > 0;
    bool over = bytes > margin * (double)memory_limit(self->ctx) ||
                (last && states > margin * self->ahead->most_at_end);
    if (!over || where.line < self->line) /* a sweep that was resumed may be past its peak */
        return false;
    self->states = states;
    self->bytes = bytes;
    self->where = where;
    return context_ok(self->ctx);
}

static bool is_telling(const layer_sample *sample) {
    return sample->halvings <= MOST_HALVINGS && sample->states.count >= (sample->halvings ? DWINDLED : 1);
}

static bool samples_show_too_many(scout *self, layer_sample *a, layer_sample *b) {
    const forecast *ahead = self->ahead;
    double enough = SAMPLING_MARGIN * (double)memory_limit(self->ctx) / ahead->state_bytes;
    double states = 1, held = 0, record = 0; /* `held` is a running sum that forgets after ahead->layers */
    for (int64_t cells = 0, last_record = 0; position_of(self, cells).line < self->end_line; cells++) {
        double room = fmax(ROOM_PER_ROOT * sqrt(fmin(states, enough)), LEAST_ROOM);
        position at = position_of(self, cells);
        if (!cross_cell(self, at, a, room) || !cross_cell(self, at, b, room) || !is_telling(a) ||
            !is_telling(b))
            return false;
        double in_a = (double)a->states.count, in_b = (double)b->states.count;
        double shared = in_a + in_b - unite(self, &a->states, &b->states);
        double unmerged = fmin(ldexp(in_a, a->halvings), ldexp(in_b, b->halvings));
        double least = fmin(unmerged, in_a * in_b / (shared + MISSED_SHARED));
        states = fmin(unmerged, in_a * in_b / (shared + 1));
        held += least - held / ahead->layers;
        if (is_hopeless(self, position_of(self, cells + 1), least, held * ahead->state_bytes,
                        SAMPLING_MARGIN))
            return true;
        if (held > 2 * record) {
            record = held;
            last_record = cells;
        }
        if (cells - last_record > 3 * self->width + 64) /* the states have levelled off */
            return false;
    }
    return false;
}

static bool cross_lines(scout *self, layer_sample *layer, int64_t *line, int64_t lines) {
    for (int64_t end = *line + lines; *line < end; ++*line)
        for (position at = {*line, 0}; at.offset < self->width; at.offset++)
            if (!cross_cell(self, at, layer, INFINITY))
                return false;
    return true;
}

/* Knuth's estimate of the number of partial outcomes is the product of the choices along a random walk. */
typedef struct {
    state_set state;
    int64_t cells;
    double bits;
} random_walk;

static double walk_to(scout *self, random_walk *walk, int64_t line) {
    for (; position_of(self, walk->cells).line < line; walk->cells++) {
        position at = position_of(self, walk->cells);
        successors next;
        if (!expand(self, at, machine_step_at(self->compiled, at), walk->state.packed.at, walk->state.words,
                    &next) ||
            !next.count)
            return 0;
        size_t taken = (size_t)((uint128)scramble(++self->draws, 0) * next.count >> 64);
        walk->bits += log2((double)next.count * next.moves[taken].times);
        state_set_clear(self->ctx, &walk->state);
        if (state_set_add(self->ctx, &walk->state, next.states + taken * next.words, next.words) == NO_ID)
            return 0;
    }
    return fmax(walk->bits - DOUBTFUL_BITS, 0);
}

/* Leaves in the layer only the states that are not yet lasting, and makes them so. */
static bool keep_new_states(scout *self, layer_sample *layer, state_set *lasting) {
    state_set_clear(self->ctx, &self->spare);
    for (size_t k = 0, words = layer->states.words; k < layer->states.count; k++) {
        size_t known = lasting->count;
        if (state_set_add(self->ctx, lasting, state_set_at(&layer->states, k), words) == known)
            (void)state_set_add(self->ctx, &self->spare, state_set_at(&layer->states, k), words);
    }
    SWAP(layer->states, self->spare);
    return context_ok(self->ctx);
}

/* Takes the layer into the zone, and sets *stride to the lines after which all of `lasting` comes back. */
static bool find_stride(scout *self, zone lines, layer_sample *layer, state_set *lasting, int64_t *line,
                        int64_t *stride) {
    int64_t period = machine_zones(self->compiled)->period;
    if (!cross_lines(self, layer, line, lines.first + SETTLING_PERIODS * period) ||
        !add_states(self, lasting, &layer->states, 0))
        return false;
    for (*stride = period; *stride <= SETTLING_PERIODS * period && cross_lines(self, layer, line, period);
         *stride += period)
        if (unite(self, lasting, &layer->states) == (double)layer->states.count)
            return true;
    return false;
}

static bool zone_piles_up(scout *self, zone lines, layer_sample *layer, state_set *lasting,
                          random_walk *walk) {
    const forecast *ahead = self->ahead;
    int64_t line = 0, stride, held_lines = (int64_t)ahead->layers / self->width + 1;
    if (!find_stride(self, lines, layer, lasting, &line, &stride))
        return false;
    for (int64_t goal = 2 * line; goal + stride + held_lines < lines.end && goal < FOLLOWING_BUDGET;
         goal += goal / 2) {
        while (line < goal && layer->states.count)
            if (!keep_new_states(self, layer, lasting) || !cross_lines(self, layer, &line, stride))
                return false;
        position at = {goal + stride + held_lines, 0};
        double states = 0;
        for (size_t k = 0; k < lasting->count; k++)
            states += machine_viable(self->compiled, state_set_at(lasting, k), lasting->words, at);
        /* A cell adds under 4 bytes to a count, and the walk is spared where even that would fit. */
        double held = states * ahead->layers;
        bool may_matter = held * 4 * (double)(at.line * self->width) > (double)memory_limit(self->ctx);
        self->bits = ahead->exact && may_matter ? walk_to(self, walk, at.line) : 0;
        if (is_hopeless(self, at, states, held * (ahead->state_bytes + self->bits / 8), 1))
            return true;
    }
    return false;
}

static zone first_long_zone(const scout *self) {
    const zones *repeats = machine_zones(self->compiled);
    for (size_t k = 0; k < repeats->repeating.count; k++) {
        zone lines = {repeats->repeating.at[k].first, MIN(repeats->repeating.at[k].end, self->end_line)};
        if ((lines.end - lines.first) / repeats->period >= FEWEST_PERIODS)
            return lines;
    }
    return (zone){0};
}

static bool scout_finds_too_many(scout *self, bool by_samples) {
    layer_sample a = {0}, b = {0};
    random_walk walk = {0};
    state_set lasting = {0}, *sets[] = {&a.states, &b.states, &walk.state, &lasting, &self->spare};
    for (size_t k = 0; k < 3; k++)
        (void)state_set_add(self->ctx, sets[k], &(uint64_t){0}, 1);
    zone lines = first_long_zone(self);
    bool hopeless =
        context_ok(self->ctx) && (by_samples ? samples_show_too_many(self, &a, &b)
                                             : lines.end && zone_piles_up(self, lines, &a, &lasting, &walk));
    for (size_t k = 0; k < COUNT_OF(sets); k++)
        state_set_free(self->ctx, sets[k]);
    return hopeless;
}

static void refuse(const scout *self) {
    ways_context *ctx = self->ctx;
    span blamed = machine_blame(self->compiled);
    double cells = (double)self->where.line * (double)self->width + (double)self->where.offset;
    if (self->bytes <= (double)memory_limit(ctx))
        (void)fail_at(ctx, WAYS_LIMIT, blamed,
                      "this makes too many states: %.2g or more, and a recurrence can be proved from %.0f\n"
                      "formulas and very long sizes need a narrower board, or rules that remember less",
                      self->states, self->ahead->most_at_end);
    else
        (void)fail_at(
            ctx, WAYS_LIMIT, blamed,
            "this makes too many states: %.2g or more after %.0f cells%s, which need at least %s of "
            "memory, and the limit is %s\n%s",
            self->states, cells, self->bits > 0 ? ", each with a long exact count" : "",
            memory_label(self->bytes).text, memory_label((double)memory_limit(ctx)).text,
            self->bits > 0 ? "try smaller sizes, or ask for the remainder, as with --mod 1e9+7"
                           : "it has the most to remember; try smaller sizes");
}

/* The scout's machine has no tally, so that each of its states is a state and a total of the sweep's. */
static bool look_ahead(ways_context *ctx, const forecast *ahead, int64_t line, int64_t end_line,
                       bool by_samples) {
    scout self = {ctx,  ahead,    .width = order_of(ahead->question, ahead->by_columns).width,
                  line, end_line, by_samples ? SAMPLING_BUDGET : FOLLOWING_BUDGET};
    self.compiled =
        machine_new(ctx, ahead->question,
                    (machine_options){.by_columns = ahead->by_columns, .nameless = ahead->nameless});
    bool hopeless = self.compiled && scout_finds_too_many(&self, by_samples);
    if (hopeless)
        refuse(&self);
    machine_free(self.compiled);
    /* What stops the scout need not stop the sweep. A deadline that has passed stops it at its next poll. */
    if (!hopeless && (ctx->status == WAYS_LIMIT || ctx->status == WAYS_INVALID))
        context_recover(ctx);
    return context_ok(ctx);
}

bool forecast_check(ways_context *ctx, forecast *ahead, int64_t line, int64_t end_line, size_t work) {
    size_t used = atomic_load(&ctx->memory_used);
    if (used >= MAX(LEAST_COSTLY_BYTES, 4 * ahead->sampled_at) && end_line > ahead->sampled_to &&
        used >= MIN(memory_limit(ctx) / 8, MOST_COSTLY_BYTES)) {
        ahead->sampled_to = end_line;
        ahead->sampled_at = used;
        return look_ahead(ctx, ahead, line, end_line, true);
    }
    if (ahead->followed || work < COSTLY_WORK || end_line < FEWEST_PERIODS)
        return true;
    ahead->followed = true;
    return look_ahead(ctx, ahead, line, end_line, false);
}
