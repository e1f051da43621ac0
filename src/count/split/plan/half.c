/* A step sees only the few fields that it touches. Their values in a state are called a local here. At each
 * cell the machine is asked once for each local, and a transition then costs one look-up. */
#include "count/split/plan/half.h"

#include <assert.h>
#include <string.h>

enum {
    MOST_TRANSITIONS = 1 << 30,
    KEPT_STATES = 1 << 13,
    FEW_TRANSITIONS = 128,
    BATCH_TRANSITIONS = 1 << 12
};

typedef struct {
    frontier *front;
    half_dag *dag;
    line_view line;
    size_t offset;
    half_tables *tables;
    size_t most_moves; /* of one local */
} explorer;

static size_t used_words(const frontier *front) {
    return front->record_words + machine_words(front->compiled);
}

static bool words_suffice(frontier *front) {
    return used_words(front) <= STATE_WORDS || frontier_give_up(front, "its states are too long");
}

static void add_touched(const explorer *work, size_t offset, marked_state *mask) {
    size_t count;
    const uint32_t *touched = machine_touched(work->front->compiled, work->line.steps[offset], &count);
    for (size_t k = 0; k < count; k++)
        machine_field_mask(work->front->compiled, touched[k], mask->words + work->front->record_words);
}

/* Here and in add_transitions, `words` is the states' own; a constant there unrolls the loops. */
static inline __attribute__((always_inline)) bool number_locals(explorer *work, const marked_state *touched,
                                                                size_t words) {
    ways_context *ctx = work->front->ctx;
    uint64_t local[STATE_WORDS] = {0};
    state_set_clear(ctx, &work->tables->locals);
    if (!LIST_RESERVE(ctx, &work->tables->local_of, work->tables->states.count))
        return false;
    for (size_t id = 0; id < work->tables->states.count; id++) {
        if (id % 64 == 0 && !state_set_reserve(ctx, &work->tables->locals, 64, words))
            return false;
        for (size_t k = 0; k < words; k++)
            local[k] = state_set_at(&work->tables->states, id)[k] & touched->words[k];
        work->tables->local_of.at[id] =
            state_set_put(&work->tables->locals, local, words, state_hash(local, words));
    }
    return true;
}

static void add_marks(const explorer *work, uint32_t choice, local_move *taken) {
    for (const choice_mark *mark = work->line.marks; mark < work->line.marks + work->line.mark_count; mark++)
        if (mark->offset == work->offset && mark->choice == choice) {
            state_mark(&taken->written, mark->bit);
            taken->gain = work->line.flags & LINE_SHARED ? 0 : taken->gain;
        }
}

/* States only grow longer, so the later words of a move that is used again are still zero. */
static bool ask_machine(explorer *work, size_t local) {
    frontier *front = work->front;
    half_tables *tables = work->tables;
    successors next;
    if (!machine_expand(front->compiled, work->line.steps[work->offset],
                        state_set_at(&tables->locals, local) + front->record_words,
                        tables->locals.words - front->record_words, &next) ||
        !words_suffice(front) || !LIST_RESERVE(front->ctx, &tables->moves, tables->moves.count + next.count))
        return false;
    for (size_t k = 0; k < next.count; k++) {
        local_move *found = &tables->moves.at[tables->moves.count++];
        const uint64_t *state = next.states + k * next.words;
        if (machine_faulty(front->compiled, state, next.words))
            return frontier_give_up(front, "a rule may meet a fault");
        if (!frontier_gain(front, next.moves[k], &found->gain))
            return false;
        for (size_t word = 0; word < front->record_words + next.words; word++)
            found->written.words[word] = word < front->record_words ? 0 : state[word - front->record_words];
        add_marks(work, next.moves[k].choice, found);
    }
    work->most_moves = MAX(work->most_moves, next.count);
    return LIST_PUSH(front->ctx, &tables->first_move, (uint32_t)tables->moves.count);
}

static bool add_denominator(explorer *work) {
    int128 common = 1;
    for (size_t k = 0; common && k < work->tables->moves.count; k++) {
        uint64_t own = work->front->weights.at[work->tables->moves.at[k].gain].denominator;
        common *= own / wide_gcd(common, own);
        common = common > INT64_MAX ? 0 : common;
    }
    return common == 1 || LIST_PUSH(work->front->ctx, &work->dag->denominators, (uint64_t)common);
}

/* Every outcome takes exactly one transition at the cell, so the least gain there can be set aside. */
static bool list_moves(explorer *work) {
    work->tables->moves.count = work->tables->first_move.count = 0;
    work->most_moves = 1;
    bool ok = LIST_RESERVE(work->front->ctx, &work->tables->moves, 1) &&
              LIST_PUSH(work->front->ctx, &work->tables->first_move, 0);
    for (size_t id = 0; ok && id < work->tables->locals.count; id++)
        ok = ask_machine(work, id);
    if (work->front->gains == GAINS_FACTOR)
        return ok && add_denominator(work);
    int32_t least = work->tables->moves.count ? INT32_MAX : 0;
    for (size_t k = 0; k < work->tables->moves.count; k++)
        least = MIN(least, work->tables->moves.at[k].gain);
    for (size_t k = 0; k < work->tables->moves.count; k++)
        work->tables->moves.at[k].gain =
            (int32_t)MIN((int64_t)work->tables->moves.at[k].gain - least, INT32_MAX);
    work->dag->base_gain += least;
    return ok;
}

/* In a last line, only the record and the fields of the cells to come still matter. */
static marked_state kept_bits(const explorer *work) {
    marked_state kept = {0};
    bool last = work->line.flags & LINE_LAST;
    memset(kept.words, 0xFF, (last ? work->front->record_words : STATE_WORDS) * sizeof *kept.words);
    for (size_t offset = work->offset + 1; last && offset < work->front->width; offset++)
        add_touched(work, offset, &kept);
    return kept;
}

/* The caller has made room for the transitions and the states that they lead to. */
static inline __attribute__((always_inline)) void add_transitions(explorer *work, size_t first, size_t end,
                                                                  const marked_state *touched,
                                                                  const marked_state *kept, size_t words) {
    half_dag *dag = work->dag;
    const half_tables tables = *work->tables; /* copies, which the stores below cannot change */
    state_set next = tables.next;
    uint64_t after[STATE_WORDS] = {0};
    uint32_t first_before = (uint32_t)(dag->nodes - work->tables->states.count),
             first_after = (uint32_t)dag->nodes;
    transition *added = dag->transitions.at + dag->transitions.count;
    for (size_t id = first; id < end; id++) {
        const uint64_t *state = tables.states.packed.at + id * words;
        const uint32_t *range = tables.first_move.at + tables.local_of.at[id];
        for (const local_move *taken = tables.moves.at + range[0], *stop = tables.moves.at + range[1];
             taken < stop; taken++) {
            for (size_t k = 0; k < words; k++)
                after[k] = ((state[k] & ~touched->words[k]) | taken->written.words[k]) & kept->words[k];
            uint32_t to = state_set_put(&next, after, words, state_hash(after, words));
            *added++ = (transition){first_before + (uint32_t)id, first_after + to, .gain = taken->gain};
        }
    }
    work->tables->next.count = next.count;
    dag->transitions.count = (size_t)(added - dag->transitions.at);
}

static bool cross_cell(explorer *work) {
    frontier *front = work->front;
    half_dag *dag = work->dag;
    marked_state touched = {0};
    add_touched(work, work->offset, &touched);
    size_t words = work->tables->states.words;
    if (!(words == 1 ? number_locals(work, &touched, 1) : number_locals(work, &touched, words)) ||
        !list_moves(work) || !state_set_reserve(front->ctx, &work->tables->states, 0, used_words(front)))
        return false;
    words = work->tables->states.words;
    assert(work->tables->locals.words <= words && work->tables->next.words <= words);
    marked_state kept = kept_bits(work);
    size_t batch = BATCH_TRANSITIONS / work->most_moves + 1;
    for (size_t first = 0; first < work->tables->states.count; first += batch) {
        size_t end = MIN(first + batch, work->tables->states.count), most = (end - first) * work->most_moves;
        if (!LIST_RESERVE(front->ctx, &dag->transitions, dag->transitions.count + most) ||
            !state_set_reserve(front->ctx, &work->tables->next, most, words) ||
            (most >= FEW_TRANSITIONS && !context_poll(front->ctx, "listing states", -1)))
            return false;
        if (words == 1)
            add_transitions(work, first, end, &touched, &kept, 1);
        else
            add_transitions(work, first, end, &touched, &kept, words);
        if (work->tables->next.count > front->most_states || dag->transitions.count > MOST_TRANSITIONS)
            return frontier_give_up(front, "half a line has too many states");
    }
    dag->nodes += work->tables->next.count;
    dag->widest = MAX(dag->widest, work->tables->next.count);
    SWAP(work->tables->states, work->tables->next);
    state_set_clear(front->ctx, &work->tables->next);
    return LIST_PUSH(front->ctx, &dag->cell_ends, dag->transitions.count);
}

static bool join_inputs(explorer *work, part side) {
    const frontier *front = work->front;
    half_dag *dag = work->dag;
    assert(side != MIDDLE && dag->transitions.count == 0);
    dag->nodes = dag->widest = dag->inputs.count;
    if (!state_set_reserve(front->ctx, &work->tables->states, dag->inputs.count, used_words(front)))
        return false;
    marked_state state = {0};
    for (size_t k = 0; k < dag->inputs.count; k++) {
        memset(state.words, 0, work->tables->states.words * sizeof *state.words);
        frontier_spell(front, MIDDLE, dag->inputs.at[k].middle, &state);
        frontier_spell(front, side, dag->inputs.at[k].own, &state);
        state_set_insert(&work->tables->states, state.words,
                         state_hash(state.words, work->tables->states.words));
    }
    assert(work->tables->states.count == dag->inputs.count);
    return true;
}

static bool cut_outputs(explorer *work, part side) {
    frontier *front = work->front;
    marked_state masks[PARTS];
    frontier_masks(front, masks);
    size_t words = work->tables->states.words;
    if (!LIST_RESERVE(front->ctx, &work->dag->outputs, work->tables->states.count))
        return false;
    for (size_t id = 0; id < work->tables->states.count; id++) {
        const uint64_t *state = state_set_at(&work->tables->states, id);
        half_state output = {frontier_number(front, MIDDLE, state, words, &masks[MIDDLE]),
                             frontier_number(front, side, state, words, &masks[side])};
        if (!context_ok(front->ctx) || !LIST_PUSH(front->ctx, &work->dag->outputs, output))
            return false;
    }
    return true;
}

bool half_drop_dead_ends(ways_context *ctx, half_dag *dag) {
    bool *alive = memory_new(ctx, dag->nodes + 1, sizeof *alive);
    if (!alive)
        return false;
    memset(alive + dag->nodes - dag->outputs.count, true, dag->outputs.count);
    for (size_t k = dag->transitions.count; k-- > 0;)
        alive[dag->transitions.at[k].from] |= alive[dag->transitions.at[k].to];
    size_t kept = 0, k = 0;
    for (size_t c = 0; c < dag->cell_ends.count; c++) {
        for (; k < dag->cell_ends.at[c]; k++)
            if (alive[dag->transitions.at[k].to])
                dag->transitions.at[kept++] = dag->transitions.at[k];
        dag->cell_ends.at[c] = kept;
    }
    dag->transitions.count = kept;
    memory_free(ctx, alive);
    return true;
}

bool half_explore(frontier *front, uint32_t kind, part side, half_dag *dag) {
    ways_context *ctx = front->ctx;
    explorer work = {
        .front = front, .dag = dag, .line = frontier_view(front, kind), .tables = &front->tables};
    size_t end = side == LEFT ? front->cut : front->width;
    bool ok = LIST_RESERVE(ctx, &dag->transitions, FEW_TRANSITIONS) && words_suffice(front) &&
              join_inputs(&work, side);
    for (work.offset = side == LEFT ? 0 : front->cut; ok && work.offset < end; work.offset++)
        ok = cross_cell(&work);
    ok = ok && cut_outputs(&work, side) && half_drop_dead_ends(ctx, dag);
    dag->middles = intern_count(&front->parts[MIDDLE]);
    state_set_clear(ctx, &front->tables.states);
    if (!ok || dag->widest > KEPT_STATES)
        frontier_free_tables(front);
    return ok;
}

void half_dag_clear(ways_context *ctx, half_dag *dag) {
    if (dag->transitions.room > KEPT_STATES || dag->widest > KEPT_STATES)
        half_dag_free(ctx, dag);
    *dag = (half_dag){.inputs = dag->inputs,
                      .outputs = dag->outputs,
                      .transitions = dag->transitions,
                      .cell_ends = dag->cell_ends,
                      .denominators = dag->denominators};
    dag->inputs.count = dag->outputs.count = dag->transitions.count = 0;
    dag->cell_ends.count = dag->denominators.count = 0;
}

void half_dag_free(ways_context *ctx, half_dag *dag) {
    LIST_FREE(ctx, &dag->inputs, &dag->outputs, &dag->transitions, &dag->cell_ends, &dag->denominators);
    *dag = (half_dag){0};
}
