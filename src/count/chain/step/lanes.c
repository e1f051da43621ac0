/* A batch is up to LANES parts of one shape. It gathers its inputs from wherever the run before left them,
 * and then adds whole slots, inside the first cache. Copies are renamed away, and slots are used again. */
#include "count/chain/step/lanes.h"

#include "count/chain/step/gather.h"
#include "count/chain/step/parts.h"

#include <assert.h>
#include <stdlib.h>

/* A run of stages should fall into so many parts. With fewer, too many lanes stay empty; with more, the runs
 * are short, and each costs a gather. */
enum { PARTS_WANTED = 3 * LANES };

enum { CYCLES_PER_BATCH = 20, SLOT_BYTES_PER_CYCLE = 20 };

typedef struct {
    size_t first_slot, inputs, lanes;
    const uint32_t *sources; /* for each lane of each input slot, its place before the run */
    const addition *program;
    size_t additions;
    bool reads_state;
    gathering from_slots;
} batch;

struct lane_plan {
    const add_kernel *kernel;
    uint64_t modulus;
    bool wide;
    LIST(batch) batches;
    size_t runs, states, slot_count; /* slot 0 stays zero */
    char *slots;
    uint32_t *places; /* of each state after the runs so far, counted in lanes */
    double cycles;
    arena pool;
};

typedef struct {
    addition *program;
    program_value *values;
    size_t slots;
} slot_plan;

static size_t slot_bytes(const lane_plan *plan) {
    return lane_slot_bytes(plan->wide ? LANE_WIDE : LANE_NARROW);
}

/* The inputs take the first slots. */
static bool assign_slots(ways_context *ctx, lane_plan *plan, part_shape shape, slot_plan *laid) {
    laid->program = arena_new(ctx, &plan->pool, shape.additions + 1, sizeof(addition));
    laid->values =
        laid->program ? memory_new(ctx, shape.inputs + shape.additions, sizeof *laid->values) : NULL;
    if (!laid->values)
        return false;
    for (uint32_t k = 0; k < shape.inputs; k++)
        laid->values[k].slot = k;
    for (size_t k = 0; k < shape.outputs; k++)
        laid->values[shape.results[k]].uses++;
    for (size_t k = 0; k < shape.additions; k++)
        laid->program[k] = (addition){shape.inputs + k, shape.operands[2 * k], shape.operands[2 * k + 1]};
    laid->slots = add_assign_slots(laid->program, shape.additions, laid->values, shape.inputs);
    return true;
}

typedef struct {
    ways_context *ctx;
    lane_plan *plan;
    partition cut;
    const uint32_t *places_before; /* NULL for the first run, which reads the state itself */
} planner;

static bool add_batch(planner *work, part_shape shape, const slot_plan *laid, const part *parts,
                      size_t count) {
    lane_plan *plan = work->plan;
    uint32_t *sources = arena_new(work->ctx, &plan->pool, shape.inputs * LANES, sizeof *sources);
    batch made = {.first_slot = plan->slot_count,
                  .inputs = shape.inputs,
                  .lanes = count,
                  .sources = sources,
                  .program = laid->program,
                  .additions = shape.additions,
                  .reads_state = !work->places_before};
    if (!sources || !LIST_PUSH(work->ctx, &plan->batches, made))
        return false;
    for (size_t lane = 0; lane < count; lane++) {
        const uint32_t *states = work->cut.states.at + parts[lane].first_state;
        for (size_t k = 0; k < shape.inputs; k++)
            sources[k * LANES + lane] = made.reads_state ? states[k] : work->places_before[states[k]];
        for (size_t k = 0; k < shape.outputs; k++)
            plan->places[states[shape.inputs + k]] =
                (made.first_slot + laid->values[shape.results[k]].slot) * LANES + lane;
    }
    plan->slot_count += laid->slots;
    plan->cycles += CYCLES_PER_BATCH + (double)(shape.inputs * LANES) +
                    (double)(shape.additions * slot_bytes(plan)) / SLOT_BYTES_PER_CYCLE;
    return true;
}

static bool add_shape(planner *work, const part *parts, size_t count) {
    part_shape shape = partition_shape(&work->cut, parts->shape);
    slot_plan laid;
    bool done = assign_slots(work->ctx, work->plan, shape, &laid);
    for (size_t first = 0; done && first < count; first += LANES)
        done = add_batch(work, shape, &laid, parts + first, MIN(LANES, count - first));
    memory_free(work->ctx, laid.values);
    return done;
}

static int compare_parts(const void *left, const void *right) {
    const part *a = left, *b = right;
    return a->shape != b->shape ? (a->shape > b->shape) - (a->shape < b->shape)
                                : (a->first_state > b->first_state) - (a->first_state < b->first_state);
}

static bool add_run(ways_context *ctx, lane_plan *plan, const chain *links, size_t *stage) {
    planner work = {.ctx = ctx, .plan = plan, .places_before = plan->places};
    bool done = partition_find(ctx, links, *stage, PARTS_WANTED, &work.cut) &&
                (plan->places = arena_new(ctx, &plan->pool, links->stages.at[work.cut.end - 1].targets + 1,
                                          sizeof *plan->places));
    part *parts = work.cut.parts.at;
    size_t count = done ? work.cut.parts.count : 0;
    if (count)
        qsort(parts, count, sizeof *parts, compare_parts);
    for (size_t first = 0, end = 0; done && first < count; first = end) {
        while (end < count && parts[end].shape == parts[first].shape)
            end++;
        done = add_shape(&work, parts + first, end - first);
    }
    *stage = work.cut.end;
    plan->runs++;
    partition_free(ctx, &work.cut);
    return done;
}

/* The first run can also read what the last one left. A lone run cannot, as it would write over that. */
static bool plan_gather(ways_context *ctx, lane_plan *plan, batch *next) {
    const uint32_t *sources = next->sources;
    if (next->reads_state) {
        if (plan->runs == 1)
            return true;
        uint32_t *places = arena_new(ctx, &plan->pool, next->inputs * LANES, sizeof *places);
        if (!places)
            return false;
        for (size_t k = 0; k < next->inputs * LANES; k++)
            places[k] = plan->places[sources[k]];
        sources = places;
    }
    return gather_plan(ctx, sources, next->inputs, next->lanes, &next->from_slots);
}

static bool finish_plan(ways_context *ctx, lane_plan *plan) {
    for (size_t k = 0; k < plan->batches.count; k++)
        if (!plan_gather(ctx, plan, &plan->batches.at[k]))
            return false;
    return (plan->slots = memory_new(ctx, plan->slot_count, slot_bytes(plan))) != NULL;
}

/* At worst every entry is a doubling and an addition for each of its bits, in a slot of its own. */
static bool can_number_lanes(const chain *links) {
    double slots = 0;
    for (size_t index = 0; index < links->stages.count; index++) {
        const chain_stage *stage = &links->stages.at[index];
        slots += (double)stage->sources;
        for (size_t k = 0; k < stage->entries.count; k++)
            slots += 2 * (63 - __builtin_clzll(stage->entries.at[k].times | 1)) + 1;
    }
    return links->stages.count && slots * LANES < UINT32_MAX;
}

bool lanes_plan(ways_context *ctx, const chain *links, double most_cycles, lane_plan **plan) {
    assert(links->modulus != EXACT);
    isa set;
    *plan = NULL;
    if (!can_number_lanes(links))
        return true;
    lane_plan *made = isa_choose(ctx, &set) ? memory_new(ctx, 1, sizeof *made) : NULL;
    if (!made)
        return false;
    *made = (lane_plan){.kernel = add_kernel_for(set, lane_type_for(links->modulus)),
                        .modulus = links->modulus,
                        .wide = lane_type_for(links->modulus) == LANE_WIDE,
                        .states = links->states,
                        .slot_count = 1,
                        .cycles = (double)links->states};
    bool done = true;
    for (size_t stage = 0; done && stage < links->stages.count && made->cycles <= most_cycles;)
        done = add_run(ctx, made, links, &stage);
    if (done && made->cycles <= most_cycles && (done = finish_plan(ctx, made)))
        *plan = made;
    else
        lanes_free(ctx, made);
    return done;
}

void lanes_free(ways_context *ctx, lane_plan *plan) {
    if (!plan)
        return;
    for (size_t k = 0; k < plan->batches.count; k++)
        LIST_FREE(ctx, &plan->batches.at[k].from_slots);
    LIST_FREE(ctx, &plan->batches);
    memory_free(ctx, plan->slots);
    arena_free(ctx, &plan->pool);
    memory_free(ctx, plan);
}

void lanes_step(lane_plan *plan, uint64_t *state, bool again) {
    for (size_t k = 0; k < plan->batches.count; k++) {
        const batch *next = &plan->batches.at[k];
        void *slots = plan->slots + next->first_slot * slot_bytes(plan);
        if (next->reads_state && !(again && plan->runs > 1))
            gather_numbers(slots, plan->wide, state, true, next->sources, next->inputs * LANES);
        else
            gather_run(&next->from_slots, plan->kernel, plan->wide, slots, plan->slots);
        plan->kernel->run(slots, next->program, next->additions, plan->modulus);
    }
    gather_numbers(state, true, plan->slots, plan->wide, plan->places, plan->states);
}
