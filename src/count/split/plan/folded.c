#include "count/split/plan/folded.h"

#include <assert.h>

/* The twist is the word after those of the state. */
typedef struct {
    frontier *front;
    const stencil *rules;
    part side;
    marked_state own, middle, flipped; /* masks; the last has the bits that a twist flips */
    state_set states;
    half_dag *dag;
} folder;

static uint64_t touched_by(const stencil *rules, part side) {
    return rules->touched[side] | stencil_flip(rules, rules->touched[side]);
}

static uint64_t middle_offsets(const stencil *rules) {
    return touched_by(rules, LEFT) & touched_by(rules, RIGHT);
}

size_t folded_middle_bits(const stencil *rules) {
    return rules->line_words * (size_t)__builtin_popcountll(middle_offsets(rules));
}

static void set_masks(folder *work) {
    const stencil *rules = work->rules;
    uint64_t edge = ((uint64_t)1 << rules->outer_visits / 2) - 1, outer = edge | stencil_flip(rules, edge);
    uint64_t middle = middle_offsets(rules), visited = work->side == LEFT ? outer : ~outer;
    for (size_t k = 0; k < rules->words; k++) {
        work->middle.words[k] = k < rules->ahead_words ? middle : 0;
        work->own.words[k] = k < rules->ahead_words ? touched_by(rules, work->side) & ~middle : visited;
        work->flipped.words[k] = work->side == LEFT ? work->own.words[k] : UINT64_MAX;
    }
    work->middle.words[rules->words] = 1;
}

/* Positive if the masked bits are the one of the two images that an axis holds, and 0 for a palindrome. */
static int compare_with_image(const stencil *rules, const marked_state *state, const marked_state *mask) {
    for (size_t k = 0; k < rules->words; k++) {
        uint64_t word = state->words[k] & mask->words[k], image = stencil_flip(rules, word);
        if (word != image)
            return word > image ? 1 : -1;
    }
    return 0;
}

static void twist(const folder *work, marked_state *state) {
    for (size_t k = 0; k < work->rules->words; k++) {
        uint64_t moved = state->words[k] & work->flipped.words[k];
        state->words[k] ^= moved ^ stencil_flip(work->rules, moved);
    }
    state->words[work->rules->words] ^= 1;
}

static bool add_copy(const folder *work, size_t from, size_t to) {
    return LIST_PUSH(work->front->ctx, &work->dag->transitions,
                     (transition){.from = (uint32_t)from, .to = (uint32_t)to});
}

static bool end_copies(const folder *work, size_t nodes) {
    work->dag->nodes += nodes;
    return LIST_PUSH(work->front->ctx, &work->dag->cell_ends, work->dag->transitions.count);
}

/* A palindrome with a twist only repeats the one without, and leads nowhere. */
static bool unfold_inputs(folder *work) {
    half_dag *dag = work->dag;
    size_t words = work->rules->words;
    dag->nodes = dag->widest = dag->inputs.count;
    bool ok = state_set_reserve(work->front->ctx, &work->states, dag->inputs.count, words);
    for (size_t k = 0; ok && k < dag->inputs.count; k++) {
        marked_state state = {0};
        frontier_spell(work->front, MIDDLE, dag->inputs.at[k].middle, &state);
        frontier_spell(work->front, work->side, dag->inputs.at[k].own, &state);
        if (state.words[words] && !compare_with_image(work->rules, &state, &work->own))
            continue;
        if (state.words[words])
            twist(work, &state);
        size_t id = state_set_insert(&work->states, state.words, state_hash(state.words, words));
        assert(id + 1 == work->states.count);
        ok = add_copy(work, k, dag->nodes + id);
    }
    return ok && end_copies(work, work->states.count);
}

static bool add_output(const folder *work, size_t node, const marked_state *state) {
    frontier *front = work->front;
    size_t words = work->rules->words + 1;
    half_state output = {frontier_number(front, MIDDLE, state->words, words, &work->middle),
                         frontier_number(front, work->side, state->words, words, &work->own)};
    return context_ok(front->ctx) && add_copy(work, node, work->dag->nodes + work->dag->outputs.count) &&
           LIST_PUSH(front->ctx, &work->dag->outputs, output);
}

/* Each side moves its own offsets on to the next line, and the inner one the middle too. */
static bool fold_outputs(folder *work) {
    const stencil *rules = work->rules;
    size_t first = work->dag->nodes - work->states.count;
    bool ok = true;
    for (size_t id = 0; ok && id < work->states.count; id++) {
        marked_state state = {0};
        for (size_t k = 0; k < rules->words; k++)
            state.words[k] = state_set_at(&work->states, id)[k];
        stencil_advance(rules, work->flipped.words[0], state.words);
        int sign = compare_with_image(rules, &state, &work->own);
        ok = sign < 0 || add_output(work, first + id, &state);
        twist(work, &state);
        ok = ok && (sign > 0 || add_output(work, first + id, &state));
    }
    return ok && end_copies(work, work->dag->outputs.count);
}

bool folded_explore(frontier *front, const stencil *rules, uint32_t kind, part side, half_dag *dag) {
    folder work = {front, rules, side, .dag = dag};
    set_masks(&work);
    size_t first = side == LEFT ? 0 : rules->outer_visits,
           end = side == LEFT ? rules->outer_visits : rules->width;
    bool ok = unfold_inputs(&work) &&
              (stencil_cross(front->ctx, rules, kind, first, end, front->most_states, &work.states, dag) ||
               frontier_give_up(front, "half a line has too many states")) &&
              fold_outputs(&work) && half_drop_dead_ends(front->ctx, dag);
    dag->middles = intern_count(&front->parts[MIDDLE]);
    state_set_free(front->ctx, &work.states);
    return ok;
}

bool folded_is_palindrome(const frontier *front, const stencil *rules, part side, uint32_t number) {
    marked_state state = {0};
    frontier_spell(front, side, number, &state);
    for (size_t k = 0; k < rules->words; k++)
        if (state.words[k] != stencil_flip(rules, state.words[k]))
            return false;
    return true;
}

bool folded_is_twisted(const frontier *front, const stencil *rules, uint32_t middle) {
    marked_state state = {0};
    frontier_spell(front, MIDDLE, middle, &state);
    return state.words[rules->words];
}
