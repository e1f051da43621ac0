#include "trellis/trellis.h"

#include <assert.h>

enum { WORK_BETWEEN_POLLS = 1 << 17 };

static bool spend(trellis *part, size_t work) {
    part->work += work + 1;
    if (part->work < WORK_BETWEEN_POLLS)
        return true;
    part->work = 0;
    double along = (double)trellis_last_layer(part) / (double)MAX(part->source->steps, 1);
    return context_poll(part->source->ctx, part->phase,
                        part->period      ? -1
                        : part->backwards ? 1 - along
                                          : along) &&
           (!part->source->ahead ||
            forecast_check(part->source->ctx, part->source->ahead, WORK_BETWEEN_POLLS));
}

inline uint32_t trellis_find(const trellis *part, uint32_t state) {
    uint32_t node = state < part->node_of->room ? part->node_of->at[state] - 1 : NO_ID;
    bool holds =
        part->node_of != part->tables.at || (node >= part->layers.at[part->layers.count - 1] &&
                                             node < part->states.count && part->states.at[node] == state);
    return holds ? node : NO_ID;
}

/* Puts a state that the last layer lacks into it. If it cannot enter, *node is left as it is. */
static inline bool admit(trellis *part, uint32_t state, uint32_t *node) {
    trellis_source *unrolled = part->source;
    size_t layer = part->last_folded;
    bool open = state >= part->closed_at.room || part->closed_at.at[state] != layer + 1;
    if (open && unrolled->enter && !unrolled->enter(unrolled, layer, state, &open))
        return false;
    if (open)
        *node = (uint32_t)part->states.count;
    word_list *noted = open ? part->node_of : &part->closed_at;
    if (!LIST_RESERVE(unrolled->ctx, noted, (size_t)state + 1))
        return false;
    noted->at[state] = (open ? *node : (uint32_t)layer) + 1;
    return !open || LIST_PUSH(unrolled->ctx, &part->states, state);
}

static bool open_layer(trellis *part) {
    ways_context *ctx = part->source->ctx;
    size_t layer = part->last_folded = trellis_fold(part, part->first_layer + part->layers.count);
    size_t table = part->period && layer >= part->head ? layer - part->head + 1 : 0;
    if (!LIST_RESERVE(ctx, &part->tables, table + 1))
        return false;
    part->node_of = part->tables.at + table;
    part->most_choices = 1;
    return LIST_PUSH(ctx, &part->layers, (uint32_t)part->states.count);
}

bool trellis_begin(trellis *part, size_t layer, const uint32_t *states, size_t count) {
    ways_context *ctx = part->source->ctx;
    assert(!part->period || !part->layers.count);
    part->first_layer = layer;
    part->layers.count = part->states.count = part->starts.count = part->branches.count = 0;
    part->terms.count = part->factors.limbs.count = 0;
    part->factors.ctx = ctx;
    bool done = LIST_PUSH(ctx, &part->starts, 0) && LIST_RESERVE(ctx, &part->branches, 1) && open_layer(part);
    for (size_t k = 0; done && k < count; k++)
        done = trellis_find(part, states[k]) != NO_ID || admit(part, states[k], &(uint32_t){0});
    return done;
}

void trellis_free(trellis *part) {
    if (!part->source)
        return;
    ways_context *ctx = part->source->ctx;
    for (size_t k = 0; k < part->tables.room; k++)
        LIST_FREE(ctx, &part->tables.at[k]);
    LIST_FREE(ctx, &part->layers, &part->states, &part->starts, &part->branches, &part->tables,
              &part->closed_at);
    LIST_FREE(ctx, &part->terms, &part->weighed, &part->factors.words, &part->factors.limbs);
}

/* How many transitions, from the first on, have consecutive labels and one target. */
static uint32_t run_length(const transition *first, const transition *end) {
    uint32_t length = 1;
    while (first + length < end && first[length].to == first->to &&
           first[length].label == first->label + length)
        length++;
    return length;
}

/* The same, for those of such a run that also have one gain and one price. */
static uint32_t priced_run_length(const transitions *out, size_t first) {
    uint32_t length = 1;
    for (const transition *run = out->at + first;
         first + length < out->count && run_length(run + length - 1, run + length + 1) == 2 &&
         run[length].gain == run->gain &&
         transitions_price(out, first + length) == transitions_price(out, first);)
        length++;
    return length;
}

bool trellis_follow(trellis *part) {
    trellis_source *unrolled = part->source;
    size_t node = trellis_followed(part);
    transitions out;
    if ((node >= part->layers.at[part->layers.count - 1] && !open_layer(part)) ||
        !unrolled->leave(unrolled, trellis_fold(part, trellis_last_layer(part) - 1), part->states.at[node],
                         &out))
        return false;
    if (MAX(part->states.count, part->branches.count) + out.count >= NO_ID)
        return fail_with(unrolled->ctx, WAYS_LIMIT,
                         "this needs more than 2^32 transitions in memory\ntry smaller sizes");
    for (size_t k = 0, length; k < out.count; k += length) {
        transition first = out.at[k];
        length = unrolled->merged   ? 1
                 : unrolled->priced ? priced_run_length(&out, k)
                                    : run_length(out.at + k, out.at + out.count);
        branch made = {trellis_find(part, first.to), first.label,
                       unrolled->merged ? first.label : (uint32_t)length};
        if ((made.to == NO_ID && !admit(part, first.to, &made.to)) ||
            (made.to != NO_ID && !LIST_PUSH(unrolled->ctx, &part->branches, made)))
            return false;
        if (unrolled->priced && made.to != NO_ID &&
            !LIST_PUSH(unrolled->ctx, &part->terms, (branch_terms){first.gain, transitions_price(&out, k)}))
            return false;
    }
    part->most_choices = MAX(part->most_choices, out.count);
    return LIST_PUSH(unrolled->ctx, &part->starts, (uint32_t)part->branches.count) && spend(part, out.count);
}

/* Gives the last layer's branches, from `first` on, their factors. Those of one price share their limbs. */
static bool weigh_branches(trellis *part, size_t first) {
    trellis_source *unrolled = part->source;
    node_values *factors = &part->factors;
    part->factor_bits = 0;
    if (!LIST_RESERVE(unrolled->ctx, &factors->words, part->branches.count))
        return false;
    for (size_t k = first; k < part->branches.count; k++) {
        uint32_t price = part->terms.at[k].price;
        if (!LIST_RESERVE(unrolled->ctx, &part->weighed, (size_t)price + 1))
            return false;
        size_t twin = part->weighed.at[price];
        if (twin >= first && twin < k && part->terms.at[twin].price == price) {
            factors->words.at[k] = factors->words.at[twin];
            continue;
        }
        natural factor = unrolled->weigh(unrolled, trellis_last_layer(part) - 1, price);
        mpz_t view;
        part->factor_bits = MAX(part->factor_bits, mpz_sizeinbase(natural_view(factor, view), 2));
        part->weighed.at[price] = (uint32_t)k;
        if (!values_set(factors, k, factor))
            return false;
    }
    return true;
}

bool trellis_extend(trellis *part) {
    size_t end = part->states.count, first_branch = part->branches.count;
    bool done = open_layer(part);
    while (done && trellis_followed(part) < end)
        done = trellis_follow(part);
    return done && (!part->source->weigh || weigh_branches(part, first_branch)) && spend(part, 0);
}

static bool add_up_weighted(const trellis *part, node_values *values, size_t node, mpz_t sum, mpz_t times) {
    mpz_set_ui(sum, 0);
    for (size_t k = part->starts.at[node]; k < part->starts.at[node + 1]; k++) {
        natural ways = values_at(values, part->branches.at[k].to), factor = values_at(&part->factors, k);
        mpz_t view;
        if (!memory_fits(values->ctx, 2 * (double)(ways.size + factor.size + 2) * sizeof(mp_limb_t)))
            return false;
        mpz_mul_ui(times, natural_view(factor, view), part->branches.at[k].run);
        mpz_addmul(sum, natural_view(ways, view), times);
    }
    return values_set(values, node, natural_of(sum));
}

bool trellis_add_up(trellis *part, node_values *values) {
    assert(!part->period && values->words.count == part->states.count);
    mpz_t sum, times;
    mpz_inits(sum, times, NULL);
    bool done = true;
    for (size_t node = trellis_followed(part); done && node--;) {
        size_t count = part->starts.at[node + 1] - part->starts.at[node], limbs = values->limbs.count;
        done = (part->source->weigh ? add_up_weighted(part, values, node, sum, times)
                                    : values_add_up(values, node, trellis_branches(part, node), count)) &&
               spend(part, count * (1 + (values->limbs.count - limbs) / 16));
    }
    mpz_clears(sum, times, NULL);
    return done;
}

bool trellis_add_up_amounts(trellis *part, const measure *how, amounts *layer) {
    assert(!part->period && layer->states == part->states.count - trellis_followed(part));
    ways_context *ctx = part->source->ctx;
    transition_list reversed = {0};
    amounts earlier = {0};
    bool done = true;
    for (size_t depth = part->layers.count - 1; done && depth--;) {
        uint32_t first = part->layers.at[depth], end = part->layers.at[depth + 1];
        done = LIST_RESERVE(ctx, &reversed, part->starts.at[end] - part->starts.at[first]);
        reversed.count = 0;
        for (uint32_t node = first; done && node < end; node++)
            for (const branch *next = trellis_branches(part, node); next < trellis_branches(part, node + 1);
                 next++)
                reversed.at[reversed.count++] = (transition){next->to - end, node - first, next->run, 0};
        amounts_begin(how, &earlier, layer);
        done = done && amounts_add(ctx, how, &earlier, end - first, layer, reversed.at, reversed.count) &&
               spend(part, reversed.count);
        if (done)
            amounts_end(how, &earlier);
        SWAP(earlier, *layer);
    }
    LIST_FREE(ctx, &reversed);
    amounts_free(ctx, &earlier);
    return done;
}

bool trellis_add_boundary(const trellis *part, boundary_list *boundaries) {
    ways_context *ctx = part->source->ctx;
    size_t first = trellis_followed(part), count = part->states.count - first;
    return LIST_PUSH(ctx, boundaries, (word_list){0}) &&
           (!count ||
            LIST_APPEND(ctx, &boundaries->at[boundaries->count - 1], part->states.at + first, count));
}

void boundaries_free(ways_context *ctx, boundary_list *boundaries) {
    for (size_t k = 0; k < boundaries->count; k++)
        LIST_FREE(ctx, &boundaries->at[k]);
    LIST_FREE(ctx, boundaries);
}
