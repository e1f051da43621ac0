/* A batch is up to LANES parts of one shape. It gathers its inputs from wherever the run before left them,
 * and then adds whole slots, inside the first cache. Copies are renamed away, and slots are used again. */
#include "count/chain/step/lanes.h"

#include "count/chain/step/gather.h"
#include "count/chain/step/parts.h"

#include <assert.h>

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

static size_t slot_bytes(const lane_plan *plan) {
    return lane_slot_bytes(plan->wide ? LANE_WIDE : LANE_NARROW);
}

/* Gives the batch the parts from `first` on. The first run has no places before it, and reads the state. */
static bool add_batch(ways_context *ctx, lane_plan *plan, batch made, const part_shape *shape, size_t first,
                      const program_value *values, const uint32_t *places_before) {
    uint32_t *sources = arena_new(ctx, &plan->pool, shape->inputs * LANES, sizeof *sources);
    made.first_slot = plan->slot_count;
    made.lanes = MIN(LANES, shape->parts - first);
    made.sources = sources;
    made.reads_state = !places_before;
    for (size_t lane = 0; sources && lane < made.lanes; lane++) {
        const uint32_t *states = shape->states.at + (first + lane) * (shape->inputs + shape->outputs);
        for (size_t k = 0; k < shape->inputs; k++)
            sources[k * LANES + lane] = places_before ? places_before[states[k]] : states[k];
        for (size_t k = 0; k < shape->outputs; k++)
            plan->places[states[shape->inputs + k]] =
                (made.first_slot + values[shape->results[k]].slot) * LANES + lane;
    }
    plan->cycles += CYCLES_PER_BATCH + (double)(shape->inputs * LANES) +
                    (double)(shape->additions * slot_bytes(plan)) / SLOT_BYTES_PER_CYCLE;
    return sources && LIST_PUSH(ctx, &plan->batches, made);
}

/* The inputs take the first slots of each batch. */
static bool add_shape(ways_context *ctx, lane_plan *plan, const part_shape *shape,
                      const uint32_t *places_before) {
    addition *program = arena_new(ctx, &plan->pool, shape->additions, sizeof *program);
    program_value *values =
        program ? memory_new(ctx, shape->inputs + shape->additions, sizeof *values) : NULL;
    if (!values)
        return false;
    for (uint32_t k = 0; k < shape->inputs; k++)
        values[k].slot = k;
    for (size_t k = 0; k < shape->outputs; k++)
        values[shape->results[k]].uses++;
    for (size_t k = 0; k < shape->additions; k++)
        program[k] = (addition){shape->inputs + k, shape->operands[2 * k], shape->operands[2 * k + 1]};
    size_t slots = add_assign_slots(program, shape->additions, values, shape->inputs);
    batch made = {.inputs = shape->inputs, .program = program, .additions = shape->additions};
    bool done = true;
    for (size_t first = 0; done && first < shape->parts; first += LANES, plan->slot_count += slots)
        done = add_batch(ctx, plan, made, shape, first, values, places_before);
    memory_free(ctx, values);
    return done;
}

static bool add_run(ways_context *ctx, lane_plan *plan, const chain *links, size_t *stage) {
    const uint32_t *places_before = plan->places;
    partition cut = {0};
    bool done =
        partition_find(ctx, links, *stage, PARTS_WANTED, &cut) &&
        (plan->places = arena_new(ctx, &plan->pool, links->stages.at[cut.end - 1].targets, sizeof(uint32_t)));
    for (size_t k = 0; done && k < cut.shapes.count; k++)
        done = add_shape(ctx, plan, &cut.shapes.at[k], places_before);
    *stage = cut.end;
    plan->runs++;
    partition_free(ctx, &cut);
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

bool lane_plan_new(ways_context *ctx, const chain *links, double most_cycles, lane_plan **plan) {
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
    bool pays = made->cycles <= most_cycles;
    for (size_t k = 0; done && pays && k < made->batches.count; k++)
        done = plan_gather(ctx, made, &made->batches.at[k]);
    if (done && pays && (done = (made->slots = memory_new(ctx, made->slot_count, slot_bytes(made))) != NULL))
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
    arena_free(ctx, &plan->pool);
    MEMORY_FREE_ALL(ctx, plan->batches.at, plan->slots, plan);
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
