#include "count/split/plan/route.h"

#include <math.h>

enum {
    CACHED_SLOTS = 400, /* of 64 bytes, in a first cache of 32 KiB */
    CACHED_SERIES = 64, /* these are longer, and aim at the second cache */
    MOST_PASS_WEIGHT = 1 << 24,
    MOST_GAIN_BITS = 200, /* floats must span it */
};

/* Measured on the machine of docs/performance.md. */
static const double ADDITION_SECONDS = 2e-9, PATCH_SECONDS = 1.5e-7, COMPILED_EDGE_SECONDS = 2.5e-8;

bool route_open(ways_context *ctx, route *way, const problem *question, bool by_columns, double sweeps) {
    *way = (route){.layouts = {.ctx = ctx}, .sweeps = sweeps};
    size_t lines = (size_t)order_of(question, by_columns).lines;
    if (!frontier_open(ctx, &way->front, question, by_columns) || !LIST_RESERVE(ctx, &way->line_kinds, lines))
        return false;
    for (size_t line = 0; line < lines; line++) {
        uint32_t kind = frontier_line(&way->front, (int64_t)line);
        if (kind == NO_ID || (kind == way->kind_uses.count && !LIST_PUSH(ctx, &way->kind_uses, 0)) ||
            !context_poll(ctx, "listing states", -1))
            return false;
        way->line_kinds.at[way->line_kinds.count++] = kind;
        way->kind_uses.at[kind]++;
    }
    way->program_bytes = memory_available(ctx) / 4;
    way->start = layout_start(&way->layouts);
    return way->start && frontier_cut(&way->front, way->front.width / 2);
}

void pass_release(ways_context *ctx, pass *half) {
    for (size_t k = 0; k < half->programs.count; k++)
        half_program_free(ctx, &half->programs.at[k]);
    LIST_FREE(ctx, &half->programs);
    memory_free(ctx, half->strip_programs);
    half->strip_programs = NULL;
}

void route_close(route *way) {
    ways_context *ctx = way->front.ctx;
    for (size_t k = 0; k < way->passes.count; k++)
        pass_release(ctx, way->passes.at[k]);
    LIST_FREE(ctx, &way->passes);
    LIST_FREE(ctx, &way->line_kinds);
    LIST_FREE(ctx, &way->kind_uses);
    intern_free(ctx, &way->pass_keys);
    layout_store_free(&way->layouts);
    frontier_close(&way->front);
}

/* How many ways through the graph reach a node, and the heaviest of them. */
typedef struct {
    double ways;
    uint64_t weight;
} reach;

static bool measure_graph(route *way, pass *half, const half_graph *graph) {
    reach *nodes = memory_new(way->front.ctx, graph->nodes + 1, sizeof *nodes), most = {1, 0};
    if (!nodes)
        return false;
    for (size_t k = 0; k < graph->inputs.count; k++)
        nodes[k].ways = 1;
    for (size_t k = 0; k < graph->edges.count; k++) {
        half_edge step = graph->edges.at[k];
        nodes[step.to].ways += nodes[step.from].ways;
        nodes[step.to].weight = MAX(nodes[step.to].weight, nodes[step.from].weight + step.weight);
    }
    for (size_t k = graph->nodes - graph->outputs.count; k < graph->nodes; k++)
        most = (reach){MAX(most.ways, nodes[k].ways), MAX(most.weight, nodes[k].weight)};
    memory_free(way->front.ctx, nodes);
    half->gain_bits = log2(most.ways);
    half->top_weight = (uint32_t)most.weight;
    half->base_weight = graph->base_weight;
    half->widest = graph->widest;
    half->edges = graph->edges.count;
    return (most.weight <= MOST_PASS_WEIGHT && half->gain_bits <= MOST_GAIN_BITS) ||
           frontier_give_up(&way->front, "its numbers grow too fast along a line");
}

static uint32_t *rows_of(const route *way, const layout *shape, part side, const half_states *states) {
    ways_context *ctx = way->front.ctx;
    uint32_t *seats = layout_seats(ctx, shape, side, intern_count(&way->front.parts[side]));
    uint32_t *rows = seats ? memory_new(ctx, states->count + 1, sizeof *rows) : NULL;
    for (size_t k = 0; rows && k < states->count; k++)
        rows[k] = layout_row(shape, side, seats[states->at[k].own], states->at[k].middle);
    memory_free(ctx, seats);
    return rows;
}

static bool add_program(route *way, pass *half, const half_graph *graph, const program_frame *frame) {
    ways_context *ctx = way->front.ctx;
    return LIST_PUSH(ctx, &half->programs, (half_program){0}) &&
           half_program_make(ctx, graph, frame, &half->programs.at[half->programs.count - 1]) &&
           context_poll(ctx, "listing states", -1);
}

/* A program for the strips that meet the same middles as this one, which skips the other blocks. */
static bool add_own_program(route *way, pass *half, const half_graph *graph, program_frame frame,
                            size_t strip) {
    uint32_t *slots = memory_new(way->front.ctx, graph->inputs.count + 1, sizeof *slots);
    if (!slots)
        return false;
    for (size_t k = 0; k < graph->inputs.count; k++)
        slots[k] = layout_find_band(half->before, other_side(half->side), strip, graph->inputs.at[k].middle)
                       ? frame.input_slots[k]
                       : NO_ID;
    frame.input_slots = slots;
    bool ok = add_program(way, half, graph, &frame);
    memory_free(way->front.ctx, slots);
    return ok;
}

static bool own_program_pays(const route *way, const pass *half, size_t strip, size_t strips_alike) {
    double bands = (double)half->before->sides[half->side].band_count;
    double share = (double)layout_group_patches(half->before, other_side(half->side), strip) / MAX(bands, 1);
    double lines = half->kind < way->kind_uses.count ? way->kind_uses.at[half->kind] : 1;
    double saved = (double)strips_alike * lines * way->sweeps * (1 - share) * ADDITION_SECONDS;
    return saved > (0.5 + 2 * share) * COMPILED_EDGE_SECONDS;
}

typedef struct {
    uint32_t strips, program;
} strip_class;

static bool add_programs(route *way, pass *half, const half_graph *graph, const program_frame *frame) {
    ways_context *ctx = way->front.ctx;
    const roster *strips = &half->before->sides[other_side(half->side)];
    strip_class *classes = memory_new(ctx, intern_count(&way->layouts.sets), sizeof *classes);
    half->strip_programs = memory_new(ctx, strips->groups + 1, sizeof *half->strip_programs);
    bool ok = classes && half->strip_programs && add_program(way, half, graph, frame);
    for (size_t g = 0; ok && g < strips->groups; g++)
        classes[strips->group_middles[g]].strips++;
    for (size_t g = 0; ok && g < strips->groups; g++) {
        strip_class *alike = &classes[strips->group_middles[g]];
        if (!alike->program && own_program_pays(way, half, g, alike->strips)) {
            alike->program = (uint32_t)half->programs.count;
            ok = add_own_program(way, half, graph, *frame, g);
        }
        half->strip_programs[g] = alike->program;
    }
    memory_free(ctx, classes);
    return ok;
}

static bool compile_graph(route *way, pass *half, const half_graph *graph) {
    uint32_t *inputs = rows_of(way, half->before, half->side, &graph->inputs);
    uint32_t *outputs = rows_of(way, half->after, half->side, &graph->outputs);
    program_frame frame = {.input_slots = inputs,
                           .output_rows = outputs,
                           .row_count = half->after->sides[half->side].band_count * LANES,
                           .zero_slot = pass_zero_slot(half),
                           .cached_slots = route_weighted(way) ? CACHED_SERIES : CACHED_SLOTS,
                           .weighted = route_weighted(way)};
    for (size_t k = 0; inputs && k < graph->inputs.count; k++)
        inputs[k] = row_slot(inputs[k]);
    bool ok = inputs && outputs && add_programs(way, half, graph, &frame);
    memory_free(way->front.ctx, inputs);
    memory_free(way->front.ctx, outputs);
    return ok;
}

static bool first_look(route *way, pass *half, const half_graph *graph) {
    half->after = layout_after(&way->layouts, half->before, half->side, graph);
    return half->after && measure_graph(way, half, graph);
}

bool pass_prepare(route *way, pass *half) {
    half_graph graph = {0};
    bool ok = layout_states(&way->layouts, half->before, half->side, &graph.inputs) &&
              half_explore(&way->front, half->kind, half->side, &graph) &&
              (half->after || first_look(way, half, &graph)) && compile_graph(way, half, &graph);
    half_graph_free(way->front.ctx, &graph);
    return ok;
}

static void take_stock(route *way, pass *half) {
    part other = other_side(half->side);
    for (size_t g = 0; g < half->before->sides[other].groups; g++) {
        size_t read = layout_group_patches(half->before, other, g);
        size_t written = layout_group_patches(half->after, other, g);
        half->extra_patches += written > read ? written - read : 0;
        half->additions += written ? (double)half->programs.at[half->strip_programs[g]].count : 0;
    }
    size_t bytes = 0, rows = half->after->sides[half->side].band_count * LANES;
    for (size_t k = 0; k < half->programs.count; k++) {
        half->slots = MAX(half->slots, half->programs.at[k].slots);
        half->longest = MAX(half->longest, half->programs.at[k].count);
        bytes += half->programs.at[k].count * sizeof(addition) + rows * sizeof(uint32_t);
    }
    half->resident = bytes <= way->program_bytes;
    if (half->resident)
        way->program_bytes -= bytes;
    else
        pass_release(way->front.ctx, half);
}

static pass *find_pass(route *way, uint32_t kind, part side, const layout *before) {
    ways_context *ctx = way->front.ctx;
    uint32_t key[] = {kind, side, before->id}, id = intern_find(&way->pass_keys, key, COUNT_OF(key));
    if (id != NO_ID)
        return way->passes.at[id];
    pass *half = arena_new(ctx, &way->layouts.pool, 1, sizeof *half);
    if (!half)
        return NULL;
    *half = (pass){.kind = kind, .side = side, .before = before};
    if (!pass_prepare(way, half) || intern_add(ctx, &way->pass_keys, key, COUNT_OF(key)) == NO_ID ||
        !LIST_PUSH(ctx, &way->passes, half)) {
        pass_release(ctx, half);
        return NULL;
    }
    take_stock(way, half);
    return half;
}

bool route_add_line(route *way, uint32_t kind, const layout **shape, pass_list *passes) {
    for (part side = LEFT; side <= RIGHT; side++) {
        pass *half = kind == NO_ID ? NULL : find_pass(way, kind, side, *shape);
        if (!half || !LIST_PUSH(way->front.ctx, passes, half))
            return false;
        *shape = half->after;
    }
    return true;
}

bool route_add_lines(route *way, int64_t first, int64_t end, const layout **shape, pass_list *passes) {
    for (int64_t line = first; line < end; line++) {
        uint32_t kind = way->line_kinds.at[line];
        if ((size_t)line + 1 == way->line_kinds.count)
            kind = frontier_marked_line(&way->front, kind, LINE_LAST, NULL, 0);
        if (!route_add_line(way, kind, shape, passes) ||
            !memory_fits(way->front.ctx,
                         (double)(*shape)->patches * LANES * (double)lane_slot_bytes(LANE_NARROW)))
            return false;
    }
    return true;
}

static work_done work_after(work_done work, const pass_list *passes, double times) {
    for (size_t k = 0; k < passes->count; k++) {
        const pass *half = passes->at[k];
        work.additions += times * half->additions;
        work.patches += times * (double)(half->before->patches + half->after->patches) / 2;
    }
    return work;
}

double passes_seconds(const pass_list *passes) {
    work_done work = work_after((work_done){0}, passes, 1);
    return work.additions * ADDITION_SECONDS + work.patches * PATCH_SECONDS;
}

work_done itinerary_work(const itinerary *plan) {
    work_done trunk =
        work_after((work_done){0}, &plan->trunk, plan->mirrored ? 1 : (double)plan->trips.count);
    return work_after(work_after(trunk, &plan->near_end, 1), &plan->far_end, 1);
}

void itinerary_free(ways_context *ctx, itinerary *plan) {
    LIST_FREE(ctx, &plan->trunk);
    LIST_FREE(ctx, &plan->near_end);
    LIST_FREE(ctx, &plan->far_end);
    LIST_FREE(ctx, &plan->trips);
    *plan = (itinerary){0};
}

static size_t most_patches(const pass_list *passes) {
    size_t most = 0;
    for (size_t k = 0; k < passes->count; k++)
        most = MAX(most, passes->at[k]->before->patches + passes->at[k]->extra_patches);
    return most;
}

size_t itinerary_patches(const itinerary *plan) {
    size_t near = most_patches(&plan->near_end), far = most_patches(&plan->far_end);
    if (plan->far_end.count) {
        near += plan->near_end.at[0]->before->patches;
        far += plan->near_end.at[plan->near_end.count - 1]->after->patches;
    }
    size_t trunk = MAX(most_patches(&plan->trunk), plan->first->patches), ends = MAX(near, far);
    return MAX(trunk, ends);
}

static weight_range weights_after(weight_range range, const pass_list *passes) {
    for (size_t k = 0; k < passes->count; k++) {
        range.least += passes->at[k]->base_weight;
        range.most += passes->at[k]->base_weight + passes->at[k]->top_weight;
        range.terms += passes->at[k]->top_weight;
    }
    return range;
}

weight_range itinerary_weights(const itinerary *plan) {
    weight_range trunk = weights_after((weight_range){0, 0, 1}, &plan->trunk);
    if (!plan->mirrored)
        return trunk;
    weight_range near = weights_after(trunk, &plan->near_end);
    weight_range far = plan->far_end.count ? weights_after(trunk, &plan->far_end) : near;
    return (weight_range){near.least + far.least, near.most + far.most, MAX(near.terms, far.terms)};
}
