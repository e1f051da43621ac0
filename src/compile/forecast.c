/* Two scouts serve two kinds of growth.
 *
 * States that multiply are counted by capture and recapture. Two independent random samples of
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
enum { COSTLY_WORK = 1 << 23, LEAST_COSTLY_BYTES = 1 << 24, MOST_COSTLY_BYTES = 1 << 27 };

/* The successors that each scout may look at. */
enum { SAMPLING_BUDGET = 1 << 26, FOLLOWING_BUDGET = 1 << 23 };

/* A sample has room for ROOM_PER_ROOT times the root of its layer. It says nothing once it has dwindled, or
 * has been halved so often that its states are all close relatives. */
enum { ROOM_PER_ROOT = 6, LEAST_ROOM = 1 << 11, DWINDLED = 1 << 7, MOST_HALVINGS = 40 };

/* Samples are credited with so many more shared states than they have, and must show so many times the limit.
 * To be refused, a layer that fits must then give under half of the shared states that are expected of it. */
enum { MISSED_SHARED = 8, SAMPLING_MARGIN = 2 };

/* States get so many periods to settle, and as many to come back. Shorter zones cannot pile up many. */
enum { SETTLING_PERIODS = 12, FEWEST_PERIODS = 1 << 12 };

/* One random walk overrates the number of all walks by 2^64 with a chance below 2^-64 (Knuth, Markov), and
 * they end in fewer than 2^64 states. */
enum { DOUBTFUL_BITS = 128 };

/* Where cells have many choices, only so many states are expanded that their successors need this many
 * halvings. */
enum { LATE_HALVINGS = 3 };

typedef struct {
    state_set states;
    LIST(int64_t) totals; /* with a tally, one that each state is reached with */
    int halvings;         /* each kept every state with a chance of a half */
    int last_halvings;    /* those at the last cell */
} layer_sample;

typedef struct {
    ways_context *ctx;
    const forecast *ahead;
    machine *compiled;
    int64_t width, budget;
    uint64_t draws;
    layer_sample spare;
    double states, bits, bytes; /* if it is hopeless: the states, the bits of each count, and their memory */
    position where;
    double peak; /* the highest bound on a layer so far */
} scout;

static uint64_t scramble(uint64_t salt, uint64_t word) {
    return hash_mix(hash_mix(hash_mix(0x9E3779B97F4A7C15U, salt), word), salt) * 0xD6E8FEB86659FD93U;
}

static bool is_drawn(const uint64_t *state, size_t words, uint64_t salt, int halvings) {
    return !halvings || scramble(salt, state_hash(state, words)) >> (64 - halvings) == 0;
}

/* True if the state is new. */
static bool admit(scout *self, layer_sample *sample, const uint64_t *state, size_t words, int64_t total) {
    size_t known = sample->totals.count = sample->states.count;
    return state_set_add(self->ctx, &sample->states, state, words) == known &&
           LIST_PUSH(self->ctx, &sample->totals, total);
}

/* Adds the states of `from` that survive so many halvings, and returns how many `to` then has. */
static size_t add_states(scout *self, layer_sample *to, const layer_sample *from, int halvings) {
    for (size_t k = 0, words = from->states.words; k < from->states.count; k++)
        if (is_drawn(state_set_at(&from->states, k), words, self->draws, halvings))
            admit(self, to, state_set_at(&from->states, k), words, from->totals.at[k]);
    return to->states.count;
}

static size_t union_size(scout *self, const layer_sample *a, const layer_sample *b) {
    state_set_clear(self->ctx, &self->spare.states);
    add_states(self, &self->spare, a, 0);
    return add_states(self, &self->spare, b, 0);
}

static void sample_free(ways_context *ctx, layer_sample *sample) {
    state_set_free(ctx, &sample->states);
    LIST_FREE(ctx, &sample->totals);
}

static bool is_viable(scout *self, const layer_sample *sample, size_t index, position at) {
    const uint64_t *state = state_set_at(&sample->states, index);
    const tally *wanted = machine_tally(self->compiled);
    int64_t least, most;
    if (wanted)
        machine_tally_outlook(self->compiled, state, sample->states.words, at, &least, &most);
    int128 total = sample->totals.at[index];
    return machine_viable(self->compiled, state, sample->states.words, at) &&
           (!wanted || (total + most >= wanted->least && total + least <= wanted->most));
}

/* A state that cannot be finished has no successors. False also when the budget is spent. */
static bool expand(scout *self, const layer_sample *sample, size_t index, position at, uint32_t step,
                   successors *next) {
    *next = (successors){0};
    bool ok = step != NO_ID && (!is_viable(self, sample, index, at) ||
                                machine_expand(self->compiled, step, state_set_at(&sample->states, index),
                                               sample->states.words, next));
    self->budget -= (int64_t)(next->count * (1 + next->words / 4)) + 1;
    return ok && self->budget > 0;
}

static position position_of(const scout *self, int64_t cells) {
    return (position){cells / self->width, cells % self->width};
}

/* Takes the sample across a cell, and halves it whenever it outgrows the room. A room of 1 gets the first
 * choice. */
static bool cross_cell(scout *self, position at, layer_sample *sample, double room) {
    uint32_t step = machine_step_at(self->compiled, at);
    const tally *wanted = machine_tally(self->compiled);
    int64_t cap = wanted && wanted->rising ? wanted->most : INT64_MAX;
    int early = MAX(sample->last_halvings - LATE_HALVINGS, 0), late = 0;
    self->draws += 2;
    state_set_clear(self->ctx, &self->spare.states);
    for (size_t k = 0; k < sample->states.count; k++) {
        successors next = {0};
        if (is_drawn(state_set_at(&sample->states, k), sample->states.words, self->draws - 1, early) &&
            !expand(self, sample, k, at, step, &next))
            return false;
        for (size_t n = 0; n < next.count && (room > 1 || !self->spare.states.count); n++) {
            int64_t total = sample->totals.at[k] + next.moves[n].gain;
            if (total <= cap && is_drawn(next.states + n * next.words, next.words, self->draws, late))
                admit(self, &self->spare, next.states + n * next.words, next.words, total);
        }
        while ((double)self->spare.states.count > room) {
            layer_sample half = {0};
            add_states(self, &half, &self->spare, ++late);
            sample_free(self->ctx, &self->spare);
            self->spare = half;
        }
    }
    self->spare.last_halvings = early + late;
    self->spare.halvings = sample->halvings + early + late;
    SWAP(*sample, self->spare);
    return context_poll(self->ctx, "looking ahead", -1);
}

static bool is_hopeless(scout *self, position where, double states, double bytes, double margin) {
    bool last = where.line == self->ahead->end_line && self->ahead->most_at_end > 0;
    bool over = bytes > margin * (double)memory_limit(self->ctx) ||
                (last && states > margin * self->ahead->most_at_end);
    /* A sweep that was resumed may be past its peak. */
    if (!over || self->bytes || where.line < self->ahead->line)
        return false;
    self->states = states;
    self->bytes = bytes;
    self->where = where;
    return context_ok(self->ctx);
}

static bool is_telling(const layer_sample *sample) {
    return sample->halvings <= MOST_HALVINGS && sample->states.count >= (sample->halvings ? DWINDLED : 1);
}

static bool start_sample(scout *self, layer_sample *sample) {
    sample->halvings = sample->last_halvings = 0;
    state_set_clear(self->ctx, &sample->states);
    return admit(self, sample, &(uint64_t){0}, 1, 0);
}

static double bytes_each(const scout *self) {
    return self->ahead->state_bytes +
           (double)(self->ahead->packed * machine_words(self->compiled) * sizeof(uint64_t));
}

/* Takes the first choice at the first `calm` cells, and samples from there on. Returns a lower bound on the
 * layer after `end` cells, or 0. It is sharp only up to `enough` states. */
static double sample_cells(scout *self, layer_sample *a, layer_sample *b, int64_t calm, int64_t end,
                           double enough) {
    double states = 1, least = 0;
    double held = 0, record = 0; /* a fading sum over the layers that are held, and its last doubling */
    bool ok = start_sample(self, a) && start_sample(self, b);
    for (int64_t cells = 0, last_record = calm; ok && cells < end; cells++) {
        double needed = fmin(enough, SAMPLING_MARGIN * (double)memory_limit(self->ctx) / bytes_each(self));
        double room = cells < calm ? 1 : fmax(ROOM_PER_ROOT * sqrt(fmin(states, needed)), LEAST_ROOM);
        position at = position_of(self, cells);
        if (!cross_cell(self, at, a, room) || !cross_cell(self, at, b, room) || !is_telling(a) ||
            !is_telling(b))
            return 0;
        double in_a = (double)a->states.count, in_b = (double)b->states.count;
        double shared = in_a + in_b - (double)union_size(self, a, b);
        /* What the layer would have, if only the states that the samples have seen to merge did so. */
        double unmerged = fmin(ldexp(in_a, a->halvings), ldexp(in_b, b->halvings));
        least = fmin(unmerged, in_a * in_b / (shared + MISSED_SHARED));
        /* The next samples are sized generously, as one that is too small tends to stay so. */
        states = fmin(unmerged, 8 * in_a * in_b / (shared + 1));
        self->peak = fmax(self->peak, least);
        held += least - held / self->ahead->layers;
        if (held > 2 * record) {
            record = held;
            last_record = cells;
        }
        bool levelled_off = cells - last_record > self->width + 64;
        ok = !is_hopeless(self, position_of(self, cells + 1), least, held * bytes_each(self),
                          SAMPLING_MARGIN) &&
             !levelled_off;
    }
    return ok ? least : 0;
}

/* Past the first line, random choices lead mostly to a few common states, and the bound is far too low. So
 * where the peak would be too much if it lasted, layers are sampled one by one, with choices in only the line
 * before. */
static void sample_ahead(scout *self, layer_sample *a, layer_sample *b) {
    const forecast *ahead = self->ahead;
    int64_t width = self->width, end = MIN(ahead->end_line, SAMPLING_BUDGET) * width;
    double most = SAMPLING_MARGIN * ahead->most_at_end;
    sample_cells(self, a, b, 0, end, most ? 4 * most : INFINITY);
    if (!self->bytes && most && self->peak > most)
        sample_cells(self, a, b, end - width, end, 4 * most);
    /* A sum of many independent bounds needs no margin. */
    double enough = (double)memory_limit(self->ctx) / bytes_each(self) / ahead->layers;
    double held = 0, least = self->peak;
    int64_t tries = ahead->packed ? 0 : MIN((int64_t)ahead->layers, end - width + 1);
    for (int64_t calm = 0; !self->bytes && calm < tries && least > enough / 4; calm++) {
        held += least = sample_cells(self, a, b, calm, calm + width, 4 * enough);
        is_hopeless(self, position_of(self, calm + width), least, held * bytes_each(self), 1);
    }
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
    layer_sample state;
    int64_t cells;
    double bits;
} random_walk;

static double walk_to(scout *self, random_walk *walk, int64_t line) {
    for (; position_of(self, walk->cells).line < line; walk->cells++) {
        position at = position_of(self, walk->cells);
        successors next;
        if (!expand(self, &walk->state, 0, at, machine_step_at(self->compiled, at), &next) || !next.count)
            return 0;
        size_t taken = (size_t)((uint128)scramble(++self->draws, 0) * next.count >> 64);
        walk->bits += log2((double)next.count * next.moves[taken].times);
        state_set_clear(self->ctx, &walk->state.states);
        if (!admit(self, &walk->state, next.states + taken * next.words, next.words, 0))
            return 0;
    }
    return fmax(walk->bits - DOUBTFUL_BITS, 0);
}

/* Leaves in the layer only the states that are not yet lasting, and makes them so. */
static bool keep_new_states(scout *self, layer_sample *layer, layer_sample *lasting) {
    state_set_clear(self->ctx, &self->spare.states);
    for (size_t k = 0, words = layer->states.words; k < layer->states.count; k++)
        if (admit(self, lasting, state_set_at(&layer->states, k), words, 0))
            admit(self, &self->spare, state_set_at(&layer->states, k), words, 0);
    SWAP(*layer, self->spare);
    return context_ok(self->ctx);
}

/* Takes the layer into the zone, and sets *stride to the lines after which all of `lasting` comes back. */
static bool find_stride(scout *self, zone lines, layer_sample *layer, layer_sample *lasting, int64_t *line,
                        int64_t *stride) {
    int64_t period = machine_zones(self->compiled)->period;
    if (!cross_lines(self, layer, line, lines.first + SETTLING_PERIODS * period) ||
        !add_states(self, lasting, layer, 0))
        return false;
    for (*stride = period; *stride <= SETTLING_PERIODS * period && cross_lines(self, layer, line, period);
         *stride += period)
        if (union_size(self, lasting, layer) == layer->states.count)
            return true;
    return false;
}

static bool zone_piles_up(scout *self, zone lines, layer_sample *layer, layer_sample *lasting,
                          random_walk *walk) {
    const forecast *ahead = self->ahead;
    double each = ahead->shape.tally ? sizeof(uint64_t) : ahead->state_bytes;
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
        for (size_t k = 0; k < lasting->states.count; k++)
            states += is_viable(self, lasting, k, at);
        /* Only one layer in each stride is known to have them all. A cell adds under 4 bytes to a count, and
         * the walk is spared where even that would fit. */
        double held = states * fmax(ahead->layers / (double)(stride * self->width), 1);
        bool may_matter = held * 4 * (double)(at.line * self->width) > (double)memory_limit(self->ctx);
        self->bits = ahead->exact && may_matter ? walk_to(self, walk, at.line) : 0;
        if (is_hopeless(self, at, states, held * (each + self->bits / 8), 1))
            return true;
    }
    return false;
}

static zone first_long_zone(const scout *self) {
    const zones *repeats = machine_zones(self->compiled);
    for (size_t k = 0; k < repeats->repeating.count; k++) {
        zone lines = {repeats->repeating.at[k].first,
                      MIN(repeats->repeating.at[k].end, self->ahead->end_line)};
        if ((lines.end - lines.first) / repeats->period >= FEWEST_PERIODS)
            return lines;
    }
    return (zone){0};
}

static bool scout_finds_too_many(scout *self, bool by_samples) {
    random_walk walk = {0};
    layer_sample a = {0}, b = {0}, *sets[] = {&a, &b, &walk.state, &self->spare};
    zone lines = first_long_zone(self);
    if (by_samples)
        sample_ahead(self, &a, &b);
    else if (lines.end && start_sample(self, &a) && start_sample(self, &walk.state))
        zone_piles_up(self, lines, &a, &b, &walk);
    for (size_t k = 0; k < COUNT_OF(sets); k++)
        sample_free(self->ctx, sets[k]);
    return self->bytes && context_ok(self->ctx);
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

static bool look_ahead(ways_context *ctx, const forecast *ahead, bool by_samples) {
    scout self = {ctx, ahead, .width = order_of(ahead->question, ahead->shape.by_columns).width,
                  by_samples ? SAMPLING_BUDGET : FOLLOWING_BUDGET};
    machine_options shape = ahead->shape;
    shape.tally &= by_samples; /* totals pile up too, so there each of them counts as a state */
    self.compiled = machine_new(ctx, ahead->question, shape);
    bool hopeless = self.compiled && scout_finds_too_many(&self, by_samples);
    if (hopeless)
        refuse(&self);
    machine_free(self.compiled);
    /* What stops the scout need not stop the sweep. A deadline that has passed stops it at its next poll. */
    if (!hopeless && (ctx->status == WAYS_LIMIT || ctx->status == WAYS_INVALID))
        context_recover(ctx);
    return context_ok(ctx);
}

bool forecast_check(ways_context *ctx, forecast *ahead, size_t work) {
    ahead->work += work;
    size_t used = atomic_load(&ctx->memory_used);
    if (used >= MAX(LEAST_COSTLY_BYTES, 4 * ahead->sampled_at) && ahead->end_line > ahead->sampled_to &&
        used >= MIN(memory_limit(ctx) / 8, MOST_COSTLY_BYTES)) {
        ahead->sampled_to = ahead->end_line;
        ahead->sampled_at = used;
        return look_ahead(ctx, ahead, true);
    }
    if (ahead->followed || ahead->work < COSTLY_WORK || ahead->end_line < FEWEST_PERIODS)
        return true;
    ahead->followed = true;
    return look_ahead(ctx, ahead, false);
}
