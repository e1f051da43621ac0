#include "count/split/plan/schedule.h"

#include <assert.h>
#include <math.h>

enum {
    CACHED_SLOTS = 400, /* of 64 bytes, in a first cache of 32 KiB */
    CACHED_SERIES = 64, /* these are longer, and aim at the second cache */
    CACHED_IN_TESTS = 6,
    LEAST_STAGED_BANDS = 512, /* measured: with fewer, the second cache holds all the slots */
    LEAST_STAGED_RUNS = 200,  /* of a program, to repay its stages */
    MOST_PASS_GAIN = 1 << 24,
    MOST_GROWTH_BITS = 200, /* floats must span it */
};

/* Measured on the machine of docs/performance.md. */
static const double ADDITION_SECONDS = 2e-9, PATCH_SECONDS = 1.5e-7, COMPILED_TRANSITION_SECONDS = 2.5e-8;

lane_type measure_lanes(const measure *how) {
    if (measure_has_best(how))
        return how->kind == MEASURE_BEST ? LANE_BEST_8 : LANE_BEST_COUNT;
    if (how->kind == MEASURE_WEIGHT_FLOAT)
        return LANE_DOUBLE;
    return how->modulus == EXACT ? LANE_NARROW : lane_type_for(how->modulus);
}

bool planner_open(ways_context *ctx, pass_planner *planner, const problem *question, const measure *how,
                  machine_options options, double sweeps) {
    *planner = (pass_planner){.layouts = {.ctx = ctx}, .sweeps = sweeps};
    size_t lines = (size_t)order_of(question, options.by_columns).lines;
    if (!frontier_open(ctx, &planner->front, question, how, options) ||
        !LIST_RESERVE(ctx, &planner->line_kinds, lines))
        return false;
    for (size_t line = 0; line < lines; line++) {
        uint32_t kind = frontier_line(&planner->front, (int64_t)line);
        if (kind == NO_ID || (kind == planner->kind_uses.count && !LIST_PUSH(ctx, &planner->kind_uses, 0)) ||
            !context_poll(ctx, "listing states", -1))
            return false;
        planner->line_kinds.at[planner->line_kinds.count++] = kind;
        planner->kind_uses.at[kind]++;
    }
    planner->program_bytes = memory_available(ctx) / 4;
    planner->start = layout_start(&planner->layouts);
    return planner->start && frontier_cut(&planner->front, planner->front.width / 2);
}

void pass_release(ways_context *ctx, pass *half) {
    for (size_t k = 0; k < half->programs.count; k++)
        half_program_free(ctx, &half->programs.at[k]);
    LIST_FREE(ctx, &half->programs);
    memory_free(ctx, half->panel_programs);
    half->panel_programs = NULL;
}

void planner_close(pass_planner *planner) {
    ways_context *ctx = planner->front.ctx;
    for (size_t k = 0; k < planner->passes.count; k++)
        pass_release(ctx, planner->passes.at[k]);
    LIST_FREE(ctx, &planner->passes, &planner->line_kinds, &planner->kind_uses);
    intern_free(ctx, &planner->pass_keys);
    intern_free(ctx, &planner->folded.kinds);
    half_dag_free(ctx, &planner->spare);
    layout_store_free(&planner->layouts);
    frontier_close(&planner->front);
}

/* How many ways lead from the inputs to a node, and the largest gain among them. */
typedef struct {
    double ways;
    uint64_t gain;
} reach;

static bool measure_dag(pass_planner *planner, pass *half, const half_dag *dag) {
    reach *nodes = memory_new(planner->front.ctx, dag->nodes + 1, sizeof *nodes), most = {1, 0};
    if (!nodes)
        return false;
    for (size_t k = 0; k < dag->inputs.count; k++)
        nodes[k].ways = 1;
    for (size_t k = 0; k < dag->transitions.count; k++) {
        transition step = dag->transitions.at[k];
        nodes[step.to].ways += nodes[step.from].ways;
        nodes[step.to].gain = MAX(nodes[step.to].gain, nodes[step.from].gain + (uint64_t)step.gain);
    }
    for (size_t k = dag->nodes - dag->outputs.count; k < dag->nodes; k++)
        most = (reach){MAX(most.ways, nodes[k].ways), MAX(most.gain, nodes[k].gain)};
    memory_free(planner->front.ctx, nodes);
    half->growth_bits = log2(most.ways);
    half->top_gain = most.gain;
    return planner->front.gains == GAINS_LOSS ||
           (most.gain <= MOST_PASS_GAIN && half->growth_bits <= MOST_GROWTH_BITS) ||
           frontier_give_up(&planner->front, "its numbers grow too fast along a line");
}

typedef struct {
    double growth, shrink_bits, roundings;
} weighted_reach;

/* A program may put a factor off, so a small weight is not counted against a large one. A weight that is cut
 * short to a double is two roundings, and its product and the sum are one each. */
static bool measure_weights(pass_planner *planner, pass *half, const half_dag *dag) {
    ways_context *ctx = planner->front.ctx;
    weighted_reach *nodes = memory_new(ctx, dag->nodes + 1, sizeof *nodes), most = {1, 0, 0};
    if (!nodes)
        return false;
    for (size_t k = 0; k < dag->inputs.count; k++)
        nodes[k].growth = 1;
    for (size_t k = 0; k < dag->transitions.count; k++) {
        transition step = dag->transitions.at[k];
        double bits = planner->front.weights.at[step.gain].bits;
        weighted_reach from = nodes[step.from], *to = &nodes[step.to];
        to->growth += bits > 0 ? from.growth * exp2(bits) : from.growth;
        to->shrink_bits = MAX(to->shrink_bits, from.shrink_bits - MIN(bits, 0));
        to->roundings = 1 + MAX(to->roundings, from.roundings + (step.gain ? 3 : 0));
        most = (weighted_reach){MAX(most.growth, to->growth), MAX(most.shrink_bits, to->shrink_bits),
                                MAX(most.roundings, to->roundings)};
    }
    memory_free(ctx, nodes);
    half->growth_bits = log2(most.growth);
    half->shrink_bits = most.shrink_bits;
    half->roundings = most.roundings;
    half->denominator_count = dag->denominators.count;
    if (half->denominator_count)
        half->denominators = arena_copy(ctx, &planner->layouts.pool, dag->denominators.at,
                                        dag->denominators.count, sizeof(uint64_t));
    return context_ok(ctx);
}

static uint32_t *rows_of(const pass_planner *planner, arena *scratch, const layout *shape, part side,
                         const half_states *states) {
    ways_context *ctx = planner->front.ctx;
    uint32_t *indices = layout_indices(ctx, scratch, shape, side, intern_count(&planner->front.parts[side]));
    uint32_t *rows = indices ? arena_new(ctx, scratch, states->count, sizeof *rows) : NULL;
    for (size_t k = 0; rows && k < states->count; k++)
        rows[k] = layout_row(shape, side, indices[states->at[k].own], states->at[k].middle);
    return rows;
}

static bool add_program(ways_context *ctx, pass *half, const half_dag *dag, const program_frame *frame) {
    return LIST_PUSH(ctx, &half->programs, (half_program){0}) &&
           half_program_make(ctx, dag, frame, &half->programs.at[half->programs.count - 1]) &&
           context_poll(ctx, "listing states", -1);
}

/* How often the pass is expected to run. */
static double runs_of(const pass_planner *planner, const pass *half) {
    return planner->sweeps *
           (half->kind < planner->kind_uses.count ? MAX(planner->kind_uses.at[half->kind], 1) : 1);
}

static bool stages_pay(const pass_planner *planner, const pass *half) {
    double panels = (double)half->before->sides[other_side(half->side)].groups;
    size_t bands = half->before->sides[half->side].band_count;
    return planner->front.gains == GAINS_NONE && bands &&
           (planner->stages_all ||
            (bands >= LEAST_STAGED_BANDS && panels * runs_of(planner, half) >= LEAST_STAGED_RUNS));
}

static size_t cached_slots(const pass_planner *planner, const pass *half) {
    if (half->staged)
        return planner->stages_all ? CACHED_IN_TESTS : CACHED_IN_STAGES;
    return planner->front.gains == GAINS_TALLY ? CACHED_SERIES : CACHED_SLOTS;
}

static uint32_t input_slot(const pass *half, uint32_t row) {
    return half->staged ? row : row_slot(row);
}

static bool own_program_pays(const pass_planner *planner, const pass *half, size_t panel,
                             size_t panels_alike) {
    double bands = (double)half->before->sides[half->side].band_count;
    double share = (double)layout_group_patches(half->before, other_side(half->side), panel) / MAX(bands, 1);
    double saved = (double)panels_alike * runs_of(planner, half) * (1 - share) * ADDITION_SECONDS;
    size_t bundled = lane_bundle(measure_lanes(planner->front.how));
    return saved / (double)bundled > (0.5 + 2 * share) * COMPILED_TRANSITION_SECONDS;
}

typedef struct {
    uint32_t panels, program;
} panel_class;

/* The panels that occur with the same middles may get a program of their own, which skips the other blocks.
 */
static bool compile_dag(pass_planner *planner, arena *scratch, pass *half, const half_dag *dag) {
    ways_context *ctx = planner->front.ctx;
    part other = other_side(half->side);
    const axis *panels = &half->before->sides[other];
    uint32_t *rows = rows_of(planner, scratch, half->before, half->side, &dag->inputs);
    uint32_t *slots = arena_new(ctx, scratch, dag->inputs.count, sizeof *slots);
    panel_class *classes = arena_new(ctx, scratch, intern_count(&planner->layouts.sets), sizeof *classes);
    half->panel_programs = memory_new(ctx, panels->groups, sizeof *half->panel_programs);
    program_frame frame = {.input_slots = slots,
                           .output_rows = rows_of(planner, scratch, half->after, half->side, &dag->outputs),
                           .row_count = half->after->sides[half->side].band_count * LANES,
                           .zero_slot = pass_zero_slot(half),
                           .cached_slots = cached_slots(planner, half),
                           .gains = planner->front.gains,
                           .staged_bands = half->staged ? half->before->sides[half->side].band_count : 0};
    if (!rows || !slots || !classes || !half->panel_programs || !frame.output_rows)
        return false;
    for (size_t k = 0; k < dag->inputs.count; k++)
        slots[k] = input_slot(half, rows[k]);
    for (size_t g = 0; g < panels->groups; g++)
        classes[panels->group_middles[g]].panels++;
    bool ok = add_program(ctx, half, dag, &frame);
    for (size_t g = 0; ok && g < panels->groups; g++) {
        panel_class *alike = &classes[panels->group_middles[g]];
        if (!alike->program && own_program_pays(planner, half, g, alike->panels)) {
            for (size_t k = 0; k < dag->inputs.count; k++)
                slots[k] = layout_find_band(half->before, other, g, dag->inputs.at[k].middle)
                               ? input_slot(half, rows[k])
                               : NO_ID;
            alike->program = (uint32_t)half->programs.count;
            ok = add_program(ctx, half, dag, &frame);
        }
        half->panel_programs[g] = alike->program;
    }
    return ok;
}

bool pass_prepare(pass_planner *planner, pass *half) {
    half_dag dag = {0};
    if (!planner->folded.words)
        SWAP(dag, planner->spare);
    arena scratch = {0};
    bool ok = layout_states(&planner->layouts, half->before, half->side, &dag.inputs) &&
              (planner->folded.words
                   ? folded_explore(&planner->front, &planner->folded, half->kind, half->side, &dag)
                   : half_explore(&planner->front, half->kind, half->side, &dag));
    half->base_gain = dag.base_gain;
    half->widest = dag.widest;
    half->transitions = dag.transitions.count;
    if (ok && !half->after)
        ok = (half->after = layout_after(&planner->layouts, half->before, half->side, &dag)) &&
             (planner->front.gains == GAINS_FACTOR ? measure_weights : measure_dag)(planner, half, &dag);
    ok = ok && compile_dag(planner, &scratch, half, &dag);
    arena_free(planner->front.ctx, &scratch);
    half_dag_clear(planner->front.ctx, &dag);
    SWAP(dag, planner->spare);
    half_dag_free(planner->front.ctx, &dag);
    return ok;
}

static void sum_up_pass(pass_planner *planner, pass *half) {
    part other = other_side(half->side);
    for (size_t g = 0; g < half->before->sides[other].groups; g++) {
        size_t read = layout_group_patches(half->before, other, g);
        size_t written = layout_group_patches(half->after, other, g);
        half->extra_patches += written > read ? written - read : 0;
        half->additions += written ? (double)half->programs.at[half->panel_programs[g]].count : 0;
    }
    size_t bytes = 0, rows = half->after->sides[half->side].band_count * LANES;
    for (size_t k = 0; k < half->programs.count; k++) {
        half->slots = MAX(half->slots, half->programs.at[k].slots);
        half->longest = MAX(half->longest, half->programs.at[k].count);
        bytes += half->programs.at[k].count * sizeof(addition) + rows * sizeof(uint32_t);
    }
    half->resident = bytes <= planner->program_bytes;
    if (half->resident)
        planner->program_bytes -= bytes;
    else
        pass_release(planner->front.ctx, half);
}

static pass *find_pass(pass_planner *planner, uint32_t kind, part side, const layout *before) {
    ways_context *ctx = planner->front.ctx;
    uint32_t key[] = {kind, side, before->id}, id = intern_find(&planner->pass_keys, key, COUNT_OF(key));
    if (id != NO_ID)
        return planner->passes.at[id];
    pass *half = arena_new(ctx, &planner->layouts.pool, 1, sizeof *half);
    if (!half)
        return NULL;
    *half = (pass){.kind = kind, .side = side, .before = before};
    half->staged = stages_pay(planner, half);
    if (!pass_prepare(planner, half) || intern_add(ctx, &planner->pass_keys, key, COUNT_OF(key)) == NO_ID ||
        !LIST_PUSH(ctx, &planner->passes, half)) {
        pass_release(ctx, half);
        return NULL;
    }
    sum_up_pass(planner, half);
    return half;
}

bool planner_add_line(pass_planner *planner, uint32_t kind, const layout **shape, pass_list *passes) {
    for (part side = LEFT; side <= RIGHT; side++) {
        pass *half = kind == NO_ID ? NULL : find_pass(planner, kind, side, *shape);
        if (!half || !LIST_PUSH(planner->front.ctx, passes, half))
            return false;
        assert(half->before == *shape);
        *shape = half->after;
    }
    return true;
}

bool planner_add_lines(pass_planner *planner, int64_t first, int64_t end, const layout **shape,
                       pass_list *passes) {
    assert(first >= 0 && (size_t)end <= planner->line_kinds.count);
    for (int64_t line = first; line < end; line++) {
        uint32_t kind = planner->line_kinds.at[line];
        if ((size_t)line + 1 == planner->line_kinds.count && !planner->folded.words)
            kind = frontier_marked_line(&planner->front, kind, LINE_LAST, NULL, 0);
        if (!planner_add_line(planner, kind, shape, passes) ||
            !memory_fits(planner->front.ctx, (double)(*shape)->patches * LANES *
                                                 (double)lane_slot_bytes(measure_lanes(planner->front.how))))
            return false;
    }
    return true;
}

static pass_totals totals_after(pass_totals sum, const pass_list *passes, double times) {
    for (size_t k = 0; k < passes->count; k++) {
        const pass *half = passes->at[k];
        sum.additions += times * half->additions;
        sum.moved += times * (double)(half->before->patches + half->after->patches) / 2;
        sum.patches = MAX(sum.patches, half->before->patches + half->extra_patches);
        sum.slots = MAX(sum.slots, half->slots);
        sum.bands = MAX(sum.bands, half->before->sides[half->side].band_count);
        sum.bands = MAX(sum.bands, half->after->sides[half->side].band_count);
        sum.least += half->base_gain;
        sum.most += half->base_gain + (int64_t)half->top_gain;
        sum.resident &= half->resident;
    }
    return sum;
}

double passes_seconds(const pass_list *passes) {
    pass_totals sum = totals_after((pass_totals){0}, passes, 1);
    return sum.additions * ADDITION_SECONDS + sum.moved * PATCH_SECONDS;
}

void pass_schedule_free(ways_context *ctx, pass_schedule *schedule) {
    LIST_FREE(ctx, &schedule->trunk, &schedule->near_end, &schedule->far_end, &schedule->sweeps);
    *schedule = (pass_schedule){0};
}

pass_totals pass_schedule_totals(const pass_schedule *schedule) {
    const pass_list *near_end = &schedule->near_end, *far_end = &schedule->far_end;
    pass_totals trunk =
        totals_after((pass_totals){.patches = schedule->first->patches, .resident = true}, &schedule->trunk,
                     schedule->mirrored ? 1 : (double)schedule->sweeps.count);
    pass_totals sum = totals_after(totals_after(trunk, near_end, 1), far_end, 1);
    pass_totals near = totals_after((pass_totals){0}, near_end, 1);
    pass_totals far = far_end->count ? totals_after((pass_totals){0}, far_end, 1) : near;
    if (far_end->count) { /* each end runs while the other's counts are kept */
        sum.patches = MAX(sum.patches, near.patches + near_end->at[0]->before->patches);
        sum.patches = MAX(sum.patches, far.patches + near_end->at[near_end->count - 1]->after->patches);
    }
    if (schedule->trunk_is_far_end && near_end->count)
        sum.patches = MAX(sum.patches, near.patches + near_end->at[0]->before->patches);
    sum.terms = (size_t)(1 + trunk.most - trunk.least + MAX(near.most - near.least, far.most - far.least));
    if (schedule->mirrored) {
        sum.least = 2 * trunk.least + near.least + far.least;
        sum.most = 2 * trunk.most + near.most + far.most;
    }
    return sum;
}
