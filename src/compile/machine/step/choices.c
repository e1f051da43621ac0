/* Works out a state's successors from its fields' terms. Each lane's reaction to a symbol, and each narrowing
 * of what a cell may hold, is worked out once and remembered. */
#include "compile/ground/grounding.h"

enum { LARGEST_WEIGHT = INT32_MAX, ROW_SYMBOLS = 32 };

static bool is_push(const terms *store, term t) {
    term_node node = term_open(store, t);
    return (node.kind == TERM_IN || node.kind == TERM_BEAM) &&
           term_kind_of(store, node.operands[0]) == TERM_CELL;
}

/* Adds a demand on one cell to the result's others at that offset. */
static void add_push(machine *rules, lane_result *result, term demand) {
    terms *store = &rules->store;
    uint32_t offset = (uint32_t)term_open(store, term_open(store, demand).operands[0]).a;
    for (size_t k = result->first_push + result->push_count; k > result->first_push; k -= 2) {
        if (rules->pushes.at[k - 2] != offset)
            continue;
        rules->pushes.at[k - 1] = term_join_two(store, TERM_ALL, rules->pushes.at[k - 1], demand);
        return;
    }
    if (LIST_PUSH(rules->ctx, &rules->pushes, offset) && LIST_PUSH(rules->ctx, &rules->pushes, demand))
        result->push_count += 2;
}

/* Sorts a lane's new demands: a fault, those on one cell, and the rest. */
static void settle(machine *rules, const field *lane, term whole, lane_result *result) {
    terms *store = &rules->store;
    whole = term_join_two(store, TERM_ALL, whole, TERM_TRUE);
    term_node all = term_conjuncts(store, &whole);
    size_t base = term_base(store);
    for (size_t k = 0; k < all.count; k++) {
        if (term_kind_of(store, all.operands[k]) == TERM_FAULT)
            result->fault = all.operands[k];
        else if (!lane->keeps_demands && is_push(store, all.operands[k]))
            add_push(rules, result, all.operands[k]);
        else
            term_push(store, all.operands[k]);
    }
    result->next = term_base(store) - base == all.count ? term_drop(store, base, whole)
                                                        : term_join(store, TERM_ALL, base);
}

/* A tiling's FIELD_CELLS is the sorted list of its covered cells, or TERM_TRUE for none. */
static term uncover(machine *rules, const uint32_t *action, term covered, int32_t *times_covered) {
    terms *store = &rules->store;
    term_node cells = term_open(store, covered);
    size_t base = term_base(store);
    for (size_t k = 0; k < cells.count; k++) {
        term_node where = term_open(store, cells.operands[k]);
        if (cells.operands[k] == action[ACTION_FIXED_CELL] || (where.kind == TERM_CELL && where.b == 0))
            ++*times_covered;
        else
            term_push(store, where.kind == TERM_CELL ? term_leaf(store, TERM_CELL, where.a, where.b - 1)
                                                     : cells.operands[k]);
    }
    store->stack.count = base + sort_distinct_words(store->stack.at + base, term_base(store) - base);
    return term_base(store) == base ? TERM_TRUE : term_make(store, TERM_LIST, 0, 0, 0, base);
}

static term cover(terms *store, term covered, term added) {
    term_node cells = term_open(store, covered);
    size_t base = term_base(store);
    term_push(store, added);
    for (size_t k = 0; k < cells.count; k++)
        term_push(store, cells.operands[k]);
    bool overlaps = sort_distinct_words(store->stack.at + base, term_base(store) - base) <= cells.count;
    return overlaps ? term_drop(store, base, TERM_FALSE) : term_make(store, TERM_LIST, 0, 0, 0, base);
}

/* For a FIELD_CELLS, `weight` tells of the step's own cell: the set that it may hold, or how often it is
 * covered. */
static void advance_cells(machine *rules, uint32_t action, term t, lane_result *result) {
    terms *store = &rules->store;
    if (rules->question->model->family == FAMILY_TILES) {
        result->next = uncover(rules, intern_words(&rules->actions, action), t, &result->weight);
        return;
    }
    term_node all = term_conjuncts(store, &t);
    size_t base = term_base(store);
    result->weight = (int32_t)store->all_symbols;
    for (size_t k = 0; k < all.count; k++) {
        term_node part = term_open(store, all.operands[k]);
        term_node where = part.count ? term_open(store, part.operands[0]) : (term_node){.b = 1};
        if (where.b != 0) {
            term_push(store, lane_advance(rules, action, all.operands[k], NO_ID));
            continue;
        }
        result->weight =
            (int32_t)term_set_combine(store, SET_BOTH, (uint32_t)result->weight, (uint32_t)part.a);
        if (part.kind == TERM_BEAM)
            add_push(rules, result, pieces_beam(rules, where.a, (uint32_t)part.a, part.b, true));
    }
    result->next = term_join(store, TERM_ALL, base);
}

/* Where a term's results begin, for `count` symbols from the row's first. NO_ID on failure. */
static uint32_t result_row(machine *rules, uint32_t action, term t, uint32_t row, size_t count) {
    uint32_t first = memo_get(&rules->advances, action, t, row);
    if (first != NO_ID)
        return first;
    first = (uint32_t)rules->advanced.count;
    if (first >= NO_ID - ROW_SYMBOLS)
        (void)fail_at(rules->ctx, WAYS_LIMIT, machine_blame(rules),
                      "this makes more steps than can be numbered in memory");
    if (!LIST_RESERVE(rules->ctx, &rules->advanced, first + count) ||
        !memo_put(rules->ctx, &rules->advances, action, t, row, first))
        return NO_ID;
    while (count-- > 0)
        rules->advanced.at[rules->advanced.count++].next = NO_TERM;
    return context_ok(rules->ctx) ? first : NO_ID;
}

static bool work_out(machine *rules, uint32_t action, term t, uint32_t symbol, lane_result *result) {
    size_t index = intern_words(&rules->actions, action)[ACTION_FIELD];
    *result = (lane_result){.fault = NO_TERM, .code = NO_ID, .first_push = (uint32_t)rules->pushes.count};
    int64_t weight = 0;
    if (rules->fields.at[index].info.kind == FIELD_CELLS) {
        advance_cells(rules, action, t, result);
    } else if (index == rules->tally_field) {
        result->next = term_without_constant(&rules->store, lane_advance(rules, action, t, symbol), &weight);
        result->weight = (int32_t)weight;
    } else {
        settle(rules, &rules->fields.at[index], lane_advance(rules, action, t, symbol), result);
        result->next = index == rules->different_field && result->next == t ? TERM_FALSE : result->next;
    }
    if (weight > LARGEST_WEIGHT || weight < -LARGEST_WEIGHT)
        return fail_at(rules->ctx, WAYS_LIMIT, rules->fields.at[index].info.where,
                       "this total changes by too much in one step");
    return machine_tick(rules);
}

typedef struct {
    machine *rules;
    const uint32_t *step;

    const uint64_t *state;
    size_t words;
    field_change own;  /* of the step's FIELD_CELLS, whatever the choice */
    lane_result cells; /* which gave that, and passes its beams on */
} deriving;

/* The change to a field that several lanes may write to. */
static field_change *changing(const deriving *job, uint32_t index) {
    machine *rules = job->rules;
    uint32_t *at = &rules->places.at[index];
    if (*at >= rules->changed.count || rules->changed.at[*at].field != index) {
        uint32_t code = machine_field_value(rules, job->state, job->words, index);
        *at = (uint32_t)rules->changed.count++;
        rules->changed.at[*at] = (field_change){index, machine_field_term(rules, index, code), code};
    }
    return &rules->changed.at[*at];
}

/* Adds demands on one offset's cells, or a covered cell, to its FIELD_CELLS. False if nothing is then
 * possible. */
static bool narrow(const deriving *job, int64_t offset, term added) {
    machine *rules = job->rules;
    terms *store = &rules->store;
    field_change *own = changing(job, (uint32_t)cells_field(offset));
    term narrowed = memo_get(&rules->narrowings, own->value, added, 0);
    if (narrowed == NO_TERM) {
        narrowed = term_has(store, added, IS_CONDITION) ? term_join_two(store, TERM_ALL, own->value, added)
                                                        : cover(store, own->value, added);
        narrowed = rules->beam_offsets.count ? pieces_behind_beams(store, narrowed) : narrowed;
        memo_put(rules->ctx, &rules->narrowings, own->value, added, 0, narrowed);
    }
    if (narrowed != own->value)
        *own = (field_change){own->field, narrowed, NO_ID};
    return narrowed != TERM_FALSE;
}

static bool keep(machine *rules, machine_move taken) {
    if (!LIST_PUSH(rules->ctx, &rules->moves, taken) ||
        !LIST_RESERVE(rules->ctx, &rules->kept, rules->kept.count + rules->changed.count + 1))
        return false;
    for (size_t k = 0; k < rules->changed.count; k++) {
        field_change next = rules->changed.at[k];
        next.code = next.code == NO_ID ? field_code(rules, next.field, next.value) : next.code;
        rules->kept.at[rules->kept.count++] = next;
    }
    rules->kept.at[rules->kept.count++] = (field_change){.field = NO_ID};
    rules->store.effort += rules->changed.count / 2;
    return context_ok(rules->ctx);
}

static bool push_all(const deriving *job, const lane_result *result) {
    for (uint32_t k = result->first_push; k < result->first_push + result->push_count; k += 2)
        if (!narrow(job, job->rules->pushes.at[k], job->rules->pushes.at[k + 1]))
            return false;
    return true;
}

/* False if the lane rejects the symbol, and after a failure. */
static bool consult(const deriving *job, consulted_lane *lane, uint32_t symbol, machine_move *taken) {
    machine *rules = job->rules;
    uint32_t index = symbol == NO_ID ? 0 : symbol;
    if (lane->row != index / ROW_SYMBOLS) {
        lane->row = index / ROW_SYMBOLS;
        lane->first_result = result_row(rules, lane->action, lane->value, lane->row,
                                        MIN(MAX(rules->store.symbols.count, 1), ROW_SYMBOLS));
    }
    if (lane->first_result == NO_ID)
        return false;
    lane_result *result = &rules->advanced.at[lane->first_result + index % ROW_SYMBOLS];
    if ((result->next == NO_TERM && !work_out(rules, lane->action, lane->value, symbol, result)) ||
        (result->next == TERM_FALSE && lane->field != rules->tally_field))
        return false;
    taken->weight += result->weight;
    if (result->next != lane->value) {
        result->code = result->code == NO_ID ? field_code(rules, lane->field, result->next) : result->code;
        rules->changed.at[rules->changed.count++] = (field_change){lane->field, result->next, result->code};
    }
    if (result->fault != NO_TERM)
        *changing(job, 0) = (field_change){0, result->fault, NO_ID};
    return push_all(job, result);
}

/* False only on failure. */
static bool try_choice(const deriving *job, machine_move taken, uint32_t symbol, term_node laid) {
    machine *rules = job->rules;
    rules->changed.count = 1;
    rules->changed.at[0] = job->own;
    rules->places.at[job->own.field] = 0;

    if (!push_all(job, &job->cells))
        return context_ok(rules->ctx);
    for (size_t k = 1; k < laid.count; k++)
        if (!narrow(job, term_open(&rules->store, laid.operands[k]).a, laid.operands[k]))
            return context_ok(rules->ctx);
    for (size_t k = 0; k < rules->consulted.count; k++)
        if (!consult(job, &rules->consulted.at[k], symbol, &taken))
            return context_ok(rules->ctx);
    return (!rules->nameless || rename_successor(rules, job->state, job->words)) && keep(rules, taken);
}

static bool try_tiles(const deriving *job, int32_t times_covered) {
    const terms *store = &job->rules->store;
    if (times_covered)
        return times_covered > 1 || try_choice(job, (machine_move){NO_CHOICE, 0, 1}, 0, (term_node){0});
    term_node tiles = term_open(store, job->step[STEP_TILES]);
    for (uint32_t k = 0; k < tiles.count; k++) {
        term_node laid = term_open(store, tiles.operands[k]);
        if (!try_choice(job, (machine_move){k, 0, 1}, (uint32_t)term_open(store, laid.operands[0]).a, laid))
            return false;
    }
    return true;
}

static bool try_symbols(const deriving *job, uint32_t possible) {
    const terms *store = &job->rules->store;
    const uint32_t *by_state = intern_words(&store->sets, possible),
                   *by_step = intern_words(&store->sets, job->step[STEP_ALLOWED]);
    for (uint32_t word = 0; word < store->set_words; word++)
        for (uint32_t left = by_state[word] & by_step[word]; left; left &= left - 1) {
            uint32_t symbol = 32 * word + (uint32_t)__builtin_ctz(left);
            if (!try_choice(job, (machine_move){symbol, 0, 1}, symbol, (term_node){0}))
                return false;
        }
    return true;
}

static bool try_runs(const deriving *job, uint32_t possible) {
    machine *rules = job->rules;
    if (!rename_find_runs(rules, job->state, job->words))
        return false;
    for (size_t k = 0; k + 1 < rules->run_starts.count; k++) {
        uint32_t symbol = rules->run_starts.at[k], times = rules->run_starts.at[k + 1] - symbol;
        if (term_set_has(&rules->store, possible, symbol) &&
            !try_choice(job, (machine_move){symbol, 0, times}, symbol, (term_node){0}))
            return false;
    }
    return true;
}

static void list_lanes(const deriving *job, size_t end) {
    machine *rules = job->rules;
    rules->consulted.count = 0;
    for (size_t k = STEP_HEAD; k < end; k++) {
        uint32_t index = intern_words(&rules->actions, job->step[k])[ACTION_FIELD];
        term t = machine_field_term(rules, index, machine_field_value(rules, job->state, job->words, index));
        if (!term_is_small(t))
            rules->consulted.at[rules->consulted.count++] =
                (consulted_lane){job->step[k], index, t, NO_ID, NO_ID};
    }
}

bool choices_derive(machine *rules, uint32_t step, const uint64_t *state, size_t words) {
    const step_kind *kind = &rules->kinds.at[step];
    deriving job = {rules, intern_words(&rules->steps, step), state, words, {.code = NO_ID}, {0}};
    rules->moves.count = rules->kept.count = 0;
    if (rules->hopeless)
        return true;
    if (!machine_tick(rules) || !LIST_RESERVE(rules->ctx, &rules->changed, kind->touched_count + 1) ||
        !LIST_RESERVE(rules->ctx, &rules->consulted, kind->touched_count) ||
        !LIST_RESERVE(rules->ctx, &rules->places, rules->fields.count))
        return false;
    list_lanes(&job, intern_length(&rules->steps, step));
    job.own.field = (uint32_t)cells_field(job.step[STEP_OFFSET]);
    term before =
        machine_field_term(rules, job.own.field, machine_field_value(rules, state, words, job.own.field));
    uint32_t own = result_row(rules, kind->own_action, before, 0, 1);
    lane_result *cells = own == NO_ID ? NULL : &rules->advanced.at[own];
    if (!cells || (cells->next == NO_TERM && !work_out(rules, kind->own_action, before, NO_ID, cells)))
        return false;
    job.own.value = cells->next;
    job.cells = *cells;
    if (job.step[STEP_BLOCKED])
        return try_choice(&job, (machine_move){NO_CHOICE, 0, 1}, NO_ID, (term_node){0});
    if (rules->nameless)
        return try_runs(&job, (uint32_t)cells->weight);
    return rules->question->model->family == FAMILY_TILES ? try_tiles(&job, cells->weight)
                                                          : try_symbols(&job, (uint32_t)cells->weight);
}
