#include "outcome/stretch.h"

#include <string.h>

enum { WORK_BETWEEN_POLLS = 1 << 17 };

static ways_context *context_of(const stretch *run) {
    return run->choices->form->ctx;
}

static layer *last_layer(const stretch *run) {
    return run->layers.at + run->layers.count - 1;
}

static bool spend(stretch *run, size_t work) {
    run->work += work + 1;
    if (run->work < WORK_BETWEEN_POLLS)
        return true;
    run->work = 0;
    double along = (double)stretch_end(run) / (double)run->choices->form->cells;
    return context_poll(context_of(run), run->phase, run->backwards ? 1 - along : along);
}

static bool open_layer(stretch *run) {
    run->generation++;
    return LIST_PUSH(context_of(run), &run->layers, (layer){.first_node = run->states.count});
}

bool stretch_begin(stretch *run, size_t step) {
    run->first_step = step;
    run->layers.count = run->states.count = run->option_starts.count = run->options.count = 0;
    return LIST_PUSH(context_of(run), &run->option_starts, 0) && open_layer(run);
}

static bool admit(stretch *run, uint32_t state) {
    ways_context *ctx = context_of(run);
    bool open;
    if (!LIST_RESERVE(ctx, &run->sightings, (size_t)state + 1) ||
        !choices_enter(run->choices, stretch_end(run), state, &open) ||
        (open && !LIST_PUSH(ctx, &run->states, state)))
        return false;
    run->sightings.at[state] = (sighting){run->generation, open ? (uint32_t)last_layer(run)->nodes++ : NO_ID};
    return true;
}

static bool is_sighted(const stretch *run, uint32_t state) {
    return state < run->sightings.room && run->sightings.at[state].generation == run->generation;
}

bool stretch_add(stretch *run, uint32_t state, uint32_t *slot) {
    if (!is_sighted(run, state) && !admit(run, state))
        return false;
    *slot = run->sightings.at[state].slot;
    return true;
}

static bool add_options(stretch *run, transitions out) {
    ways_context *ctx = context_of(run);
    for (size_t k = 0, length; k < out.count; k += length) {
        transition first = out.at[k];
        for (length = 1; k + length < out.count; length++)
            if (out.at[k + length].to != first.to || out.at[k + length].label != first.label + length)
                break;
        uint32_t slot;
        if (!stretch_add(run, first.to, &slot) ||
            (slot != NO_ID && !LIST_PUSH(ctx, &run->options, (option){slot, first.label, (uint32_t)length})))
            return false;
    }
    return LIST_PUSH(ctx, &run->option_starts, run->options.count);
}

bool stretch_extend(stretch *run) {
    size_t step = stretch_end(run);
    if (!open_layer(run))
        return false;
    layer *from = last_layer(run) - 1;
    from->most_choices = 1;
    for (size_t node = from->first_node; node < from->first_node + from->nodes; node++) {
        transitions out;
        if (!choices_from(run->choices, step, run->states.at[node], &out) || !add_options(run, out) ||
            !spend(run, out.count))
            return false;
        from->most_choices = MAX(from->most_choices, out.count);
    }
    return spend(run, 0);
}

static bool make_room_for_counts(stretch *run, layer *at, size_t stride) {
    at->first_limb = run->limbs.count;
    at->stride = stride;
    run->limbs.count += at->nodes * stride;
    return LIST_RESERVE(context_of(run), &run->limbs, run->limbs.count);
}

static void measure(const stretch *run, layer *at) {
    mp_limb_t top = 0;
    size_t limb = at->stride;
    while (limb && !top) {
        limb--;
        for (size_t slot = 0; slot < at->nodes; slot++)
            top |= stretch_counts(run, at, slot)[limb];
    }
    at->bits = (limb + 1) * GMP_NUMB_BITS - (size_t)__builtin_clzll(top | 1);
}

static bool count_last_layer(stretch *run, const milestone *end) {
    layer *at = last_layer(run);
    if (!make_room_for_counts(run, at, end ? end->stride : 1))
        return false;
    for (size_t k = 0; k < at->nodes * at->stride; k++)
        run->limbs.at[at->first_limb + k] = !end;
    for (size_t k = 0; end && k < end->states.count; k++) {
        uint32_t state = end->states.at[k];
        if (is_sighted(run, state))
            mpn_copyi(stretch_counts(run, at, run->sightings.at[state].slot), end->counts + k * end->stride,
                      (mp_size_t)end->stride);
    }
    measure(run, at);
    return true;
}

/* Sets the low limbs of `total`, and returns the one above them: there are under 2^32 choices. The first term
 * is not copied until it must be, which saves a pass over the limbs of most states. */
static mp_limb_t add_up(const stretch *run, const option *first, const option *end, const layer *next,
                        mp_limb_t *total) {
    mp_size_t size = (mp_size_t)layer_limbs(next);
    const mp_limb_t *sum = NULL;
    mp_limb_t carry = 0;
    for (const option *choice = first; choice < end; choice++) {
        const mp_limb_t *term = stretch_counts(run, next, choice->to);
        if (choice->run == 1 && !sum) {
            sum = term;
            continue;
        }
        if (choice->run > 1 && sum && sum != total)
            mpn_copyi(total, sum, size);
        carry += choice->run == 1 ? mpn_add_n(total, sum, term, size)
                 : sum            ? mpn_addmul_1(total, term, size, choice->run)
                                  : mpn_mul_1(total, term, size, choice->run);
        sum = total;
    }
    if (!sum)
        mpn_zero(total, size);
    else if (sum != total)
        mpn_copyi(total, sum, size);
    return carry;
}

static bool count_layer(stretch *run, layer *at) {
    const layer *next = at + 1;
    size_t size = layer_limbs(next);
    at->bits =
        next->bits + 64 - (size_t)__builtin_clzll(at->most_choices); /* a bound, until it is measured */
    if (!make_room_for_counts(run, at, layer_limbs(at)))
        return false;
    for (size_t slot = 0; slot < at->nodes; slot++) {
        const size_t *starts = run->option_starts.at + at->first_node + slot;
        mp_limb_t *total = stretch_counts(run, at, slot);
        mp_limb_t carry = add_up(run, run->options.at + starts[0], run->options.at + starts[1], next, total);
        if (at->stride > size)
            total[size] = carry;
        if (!spend(run, (starts[1] - starts[0]) * (1 + size / 16)))
            return false;
    }
    measure(run, at);
    return true;
}

bool stretch_count(stretch *run, const milestone *end) {
    run->limbs.count = 0;
    if (!LIST_RESERVE(context_of(run), &run->options, 1) || !count_last_layer(run, end))
        return false;
    for (layer *at = last_layer(run); at > run->layers.at;)
        if (!count_layer(run, --at))
            return false;
    return true;
}

bool stretch_keep_last_states(const stretch *run, milestone *kept) {
    const layer *at = last_layer(run);
    if (!LIST_RESERVE(context_of(run), &kept->states, at->nodes))
        return false;
    for (size_t slot = 0; slot < at->nodes; slot++)
        kept->states.at[slot] = run->states.at[at->first_node + slot];
    kept->states.count = at->nodes;
    return true;
}

bool stretch_keep_first_counts(const stretch *run, milestone *kept) {
    ways_context *ctx = context_of(run);
    const layer *at = run->layers.at;
    size_t size = layer_limbs(at), count = 0;
    kept->stride = size;
    kept->counts = memory_new(ctx, at->nodes, size * sizeof *kept->counts);
    if (!kept->counts || !LIST_RESERVE(ctx, &kept->states, at->nodes))
        return false;
    for (size_t slot = 0; slot < at->nodes; slot++) {
        const mp_limb_t *ways = stretch_counts(run, at, slot);
        if (!trimmed_size(ways, size))
            continue;
        mpn_copyi(kept->counts + count * size, ways, (mp_size_t)size);
        kept->states.at[count++] = run->states.at[slot];
    }
    kept->states.count = count;
    return true;
}

void stretch_free(stretch *run) {
    ways_context *ctx = context_of(run);
    LIST_FREE(ctx, &run->layers);
    LIST_FREE(ctx, &run->states);
    LIST_FREE(ctx, &run->option_starts);
    LIST_FREE(ctx, &run->options);
    LIST_FREE(ctx, &run->limbs);
    LIST_FREE(ctx, &run->sightings);
}

void milestone_free(ways_context *ctx, milestone *kept) {
    LIST_FREE(ctx, &kept->states);
    memory_free(ctx, kept->counts);
}
