#include "count/routes/network/unrolled.h"

#include "count/routes/network/graph/outlook.h"

#include <string.h>

enum { WORK_BETWEEN_POLLS = 1 << 18 };

/* A state's key is the value of each tally and then, if the network has faults, the first that was met. */
typedef struct {
    unrolled *made;
    network *net;
    size_t tallies, width;
    LIST(int64_t) keys;
    outlook *outlooks;
    outlook *kept;                   /* by tally, at the stop in hand: the values that are told apart */
    word_list table;                 /* of the states of that stop, plus 1, by their hashes */
    word_list stop_of, next_stop_of; /* by node, plus 1 */
    intern_table endings;            /* by key */
    word_list ending_of;             /* by those, as in `ends` */
    size_t work;
} unroller;

static bool find_ending(unroller *self, const int64_t *key, uint32_t *end) {
    network *net = self->net;
    uint32_t known = intern_add(net->ctx, &self->endings, (const uint32_t *)key, 2 * self->width);
    if (known == self->ending_of.count) {
        route_ending found;
        bool accepted;
        if (!ending_find(net->totals, key, net->gain_faults,
                         net->faults ? (term)key[self->tallies] - 1 : NO_TERM, &accepted, &found) ||
            (accepted && !LIST_PUSH(net->ctx, &self->made->endings, found)) ||
            !LIST_PUSH(net->ctx, &self->ending_of, accepted ? (uint32_t)self->made->endings.count : 0))
            return false;
    }
    *end = known == NO_ID ? 0 : self->ending_of.at[known];
    return known != NO_ID;
}

static bool stay_as_is(unroller *self) {
    unrolled *made = self->made;
    network *net = self->net;
    made->states = (size_t)net->source + 1;
    made->slots = net->targets.at;
    bool ok = LIST_RESERVE(net->ctx, &made->ends, made->states);
    for (const uint32_t *node = net->order.at; ok && node < LIST_END(&net->order); node++)
        ok = !network_is_end(net, *node) || find_ending(self, &(int64_t){0}, &made->ends.at[*node]);
    return ok;
}

/* False if a rule is now sure to fail. One that may yet fault is not. */
static inline bool advance_tally(const unroller *self, size_t t, int64_t gain, int64_t *sum) {
    const route_tally *own = &self->net->totals->tallies.at[t];
    if (*sum == TALLY_FAULT || gain == TALLY_FAULT) {
        *sum = TALLY_FAULT;
        return true;
    }
    int128 whole = (int128)*sum + gain;
    if (own->modulus) {
        gain = gain >= 0 && gain < own->modulus ? gain : gain % own->modulus + (gain < 0 ? own->modulus : 0);
        whole = (int128)*sum + gain;
        whole -= whole >= own->modulus ? own->modulus : 0;
    } else if (own->compares && (whole <= self->kept[t].least || whole >= self->kept[t].most)) {
        bool below = whole <= self->kept[t].least;
        if ((below ? own->rejects_below : own->rejects_above) && self->net->gain_faults[t] == NO_TERM)
            return false;
        whole = below ? self->kept[t].least : self->kept[t].most;
    }
    *sum = whole == (int64_t)whole ? (int64_t)whole : TALLY_FAULT;
    return true;
}

/* The state whose key lies just past the last one's, which is added if it is new. */
static inline uint32_t place_state(unroller *self, size_t mask) {
    const size_t width = self->width;
    const int64_t *key = self->keys.at + self->made->states * width;
    uint64_t hash = 0;
    for (size_t k = 0; k < width; k++)
        hash = hash_mix(hash + 1, (uint64_t)key[k]);
    for (;; hash++) {
        uint32_t *entry = &self->table.at[hash & mask];
        if (!*entry)
            *entry = (uint32_t)++self->made->states;
        const int64_t *other = self->keys.at + (*entry - 1) * width;
        size_t same = 0;
        while (same < width && other[same] == key[same])
            same++;
        if (same == width)
            return *entry - 1;
    }
}

static void follow_arc(unroller *self, const route_stop *from, uint32_t arc, size_t mask) {
    const network *net = self->net;
    unrolled *made = self->made;
    uint32_t *slot = made->slots + from->first_slot + (arc - stop_first_arc(made, from)),
             degree = stop_degree(made, from);
    for (size_t state = from->first_state; state < from->first_state + from->states;
         state++, slot += degree) {
        int64_t *key = self->keys.at + made->states * self->width;
        const int64_t *before = self->keys.at + state * self->width;
        bool viable = true;
        for (size_t t = 0; viable && t < self->tallies; t++) {
            key[t] = before[t];
            viable = advance_tally(self, t, net->gains[t][arc], &key[t]);
        }
        if (net->faults)
            key[self->tallies] = before[self->tallies] ? before[self->tallies] : net->faults[arc];
        *slot = viable ? place_state(self, mask) : NO_ID;
    }
}

/* Gives the states from `first` on their stop, their slots and their endings. */
static bool close_stop(unroller *self, uint32_t node, size_t first, bool may_end, word_list *stop_of) {
    unrolled *made = self->made;
    ways_context *ctx = self->net->ctx;
    route_stop stop = {node, (uint32_t)first, (uint32_t)(made->states - first), made->own_slots.count};
    size_t slots = (size_t)stop.states * stop_degree(made, &stop);
    if (!stop.states)
        return true;
    if (!LIST_PUSH(ctx, &made->stops, stop) ||
        !LIST_RESERVE(ctx, &made->own_slots, stop.first_slot + slots + 1) ||
        !LIST_RESERVE(ctx, &made->ends, made->states))
        return false;
    stop_of->at[node] = (uint32_t)made->stops.count;
    made->slots = made->own_slots.at;
    made->own_slots.count += slots;
    memset(made->slots + stop.first_slot, 0xFF, slots * sizeof *made->slots);
    for (size_t state = first; may_end && network_is_end(self->net, node) && state < made->states; state++)
        if (!find_ending(self, self->keys.at + state * self->width, &made->ends.at[state]))
            return false;
    self->work += slots + 1;
    if (self->work < WORK_BETWEEN_POLLS)
        return true;
    self->work = 0;
    return context_poll(ctx, "following the routes", -1);
}

/* The stop that an arc leaves, if it is one from `first_stop` on. */
static const route_stop *stop_before(const unroller *self, incoming_arc along, size_t first_stop) {
    uint32_t stop = self->stop_of.at[along.from];
    return stop > first_stop && self->net->targets.at[along.arc] != NO_ID ? &self->made->stops.at[stop - 1]
                                                                          : NULL;
}

static bool add_stop(unroller *self, uint32_t node, size_t first_stop, int64_t moves, word_list *stop_of) {
    const network *net = self->net;
    const incoming_arc *first = net->incoming + net->first_incoming[node],
                       *end = net->incoming + net->first_incoming[node + 1];
    size_t most = 0, size = 2, first_state = self->made->states;
    for (const incoming_arc *along = first; along < end; along++)
        most += stop_before(self, *along, first_stop) ? stop_before(self, *along, first_stop)->states : 0;
    while (self->width && size < 2 * most)
        size *= 2;
    if (first_state + most >= NO_ID)
        return fail_at(net->ctx, WAYS_LIMIT, net->question->model->shape,
                       "these routes have more than 2^32 states\ntry smaller sizes");
    if (!LIST_RESERVE(net->ctx, &self->table, size) ||
        !LIST_RESERVE(net->ctx, &self->keys, (first_state + most + 1) * self->width))
        return false;
    memset(self->table.at, 0, size * sizeof *self->table.at);
    for (size_t t = 0; t < self->tallies; t++)
        self->kept[t] = outlook_kept_values(net, self->outlooks, t, node, net->question->steps[1] - moves);
    for (const incoming_arc *along = first; along < end; along++)
        if (stop_before(self, *along, first_stop))
            follow_arc(self, stop_before(self, *along, first_stop), along->arc, size - 1);
    return close_stop(self, node, first_state, moves >= net->question->steps[0], stop_of);
}

/* Adds the stops after so many moves, from those from `first_stop` on. */
static bool add_layer(unroller *self, size_t first_stop, int64_t moves, word_list *reached) {
    const network *net = self->net;
    size_t end_stop = self->made->stops.count;
    reached->count = 0;
    for (const route_stop *stop = self->made->stops.at + first_stop; stop < self->made->stops.at + end_stop;
         stop++)
        for (uint32_t arc = net->first_arcs.at[stop->node]; arc < net->first_arcs.at[stop->node + 1]; arc++) {
            uint32_t to = net->targets.at[arc];
            if (to != NO_ID && self->next_stop_of.at[to] != NO_ID && LIST_PUSH(net->ctx, reached, to))
                self->next_stop_of.at[to] = NO_ID;
        }
    for (size_t k = 0; k < reached->count && context_ok(net->ctx); k++) {
        self->next_stop_of.at[reached->at[k]] = 0;
        add_stop(self, reached->at[k], first_stop, moves, &self->next_stop_of);
    }
    SWAP(self->stop_of, self->next_stop_of);
    return context_ok(net->ctx);
}

static bool add_layers(unroller *self) {
    const network *net = self->net;
    word_list reached = {0};
    /* Unless a tally cuts them short, routes round a circle reach a stop after every number of moves. */
    bool ok = LIST_RESERVE(net->ctx, &self->next_stop_of, (size_t)net->source + 1) &&
              (!net->circle.count || self->tallies ||
               memory_fits(net->ctx, (double)net->question->steps[1] * sizeof(route_stop)));
    size_t first_stop = 0;
    for (int64_t moves = 0; ok && first_stop < self->made->stops.count; moves++) {
        size_t end_stop = self->made->stops.count;
        ok = add_layer(self, first_stop, moves, &reached);
        first_stop = moves < net->question->steps[1] ? end_stop : SIZE_MAX;
    }
    LIST_FREE(net->ctx, &reached);
    return ok;
}

static bool unroll(unroller *self) {
    network *net = self->net;
    self->made->states = 1;
    bool ok = network_reverse(net) && (self->outlooks = outlooks_new(net)) &&
              (self->kept = memory_new(net->ctx, self->tallies, sizeof *self->kept)) &&
              LIST_RESERVE(net->ctx, &self->keys, self->width + 1) &&
              LIST_RESERVE(net->ctx, &self->stop_of, (size_t)net->source + 1) &&
              close_stop(self, net->source, 0, false, &self->stop_of);
    if (network_has_steps(net))
        return ok && add_layers(self);
    for (size_t k = 1; ok && k < net->order.count; k++)
        ok = add_stop(self, net->order.at[k], 0, 0, &self->stop_of);
    return ok;
}

bool unrolled_open(network *net, unrolled *self) {
    size_t tallies = net->totals->tallies.count;
    *self = (unrolled){.net = net};
    unroller run = {self, net, tallies, .width = tallies + (net->faults != NULL)};
    bool ok = run.width || network_has_steps(net) ? unroll(&run) : stay_as_is(&run);
    self->stop_count = self->stops.count ? self->stops.count : net->order.count;
    LIST_FREE(net->ctx, &run.keys, &run.table, &run.stop_of, &run.next_stop_of, &run.ending_of);
    MEMORY_FREE_ALL(net->ctx, run.outlooks, run.kept);
    intern_free(net->ctx, &run.endings);
    return ok;
}

void unrolled_close(unrolled *self) {
    if (self->net)
        LIST_FREE(self->net->ctx, &self->stops, &self->ends, &self->endings, &self->own_slots);
}

/* A cost is kept as what it lacks of this, so that 0 stands for a state that is not reached. */
#define COST_CEILING ((int128)1 << 125)

static void keep_cheapest(unrolled *self, const int128 *margins, int128 best) {
    for (size_t index = 0; index < self->stop_count; index++) {
        const route_stop here = stop_at(self, index), *stop = &here;
        for (uint32_t state = stop->first_state; state < stop->first_state + stop->states; state++) {
            uint32_t *slots = stop_slots(self, stop, state), *end = &self->ends.at[state];
            for (uint32_t k = 0, arc = stop_first_arc(self, stop); k < stop_degree(self, stop); k++, arc++)
                if (slots[k] != NO_ID && margins[state] - network_cost(self->net, arc) != margins[slots[k]])
                    slots[k] = NO_ID;
            if (*end && margins[state] - self->endings.at[*end - 1].cost != best)
                *end = 0;
        }
    }
}

bool unrolled_cheapest(unrolled *self, bool tightens, bool *reached, int128 *least) {
    ways_context *ctx = self->net->ctx;
    int128 *margins = memory_new(ctx, self->states, sizeof *margins), best = 0;
    if (!margins)
        return false;
    if (self->stop_count)
        margins[stop_at(self, 0).first_state] = COST_CEILING;
    for (size_t index = 0; index < self->stop_count; index++) {
        const route_stop here = stop_at(self, index), *stop = &here;
        const uint32_t degree = stop_degree(self, stop), first_arc = stop_first_arc(self, stop);
        for (uint32_t state = stop->first_state; state < stop->first_state + stop->states; state++) {
            const uint32_t *slots = stop_slots(self, stop, state), end = self->ends.at[state];
            const int128 own = margins[state];
            for (uint32_t k = 0; k < degree; k++)
                if (slots[k] != NO_ID)
                    margins[slots[k]] = MAX(margins[slots[k]], own - network_cost(self->net, first_arc + k));
            best = end ? MAX(best, own - self->endings.at[end - 1].cost) : best;
        }
    }
    *reached = best != 0;
    *least = COST_CEILING - best;
    if (tightens)
        keep_cheapest(self, margins, best);
    memory_free(ctx, margins);
    return context_poll(ctx, "finding the best", -1);
}
