#include "trellis/cells.h"

#include <assert.h>

position cells_position(const cell_source *cells, size_t step) {
    int64_t width = machine_order(cells->compiled)->width;
    return (position){cells->first_line + (int64_t)step / width, (int64_t)step % width};
}

bool cells_leave(trellis_source *unrolled, size_t step, uint32_t state, transitions *out) {
    cell_source *cells = (cell_source *)unrolled;
    uint32_t *kind = cells->kinds + step;
    if (!*kind)
        *kind = machine_step_at(cells->compiled, cells_position(cells, step)) + 1;
    return *kind && diagram_transitions(cells->states, *kind - 1, state, out);
}

bool cells_open(ways_context *ctx, machine *compiled, diagram *states, bool merged, int64_t first_line,
                int64_t lines, cell_source *cells) {
    size_t width = (size_t)machine_order(compiled)->width;
    *cells =
        (cell_source){{.ctx = ctx, .steps = (size_t)lines * width, .merged = merged, .leave = cells_leave},
                      compiled,
                      states,
                      first_line,
                      memory_new(ctx, (size_t)lines, width * sizeof *cells->kinds)};
    return cells->kinds;
}

void cells_close(cell_source *cells) {
    memory_free(cells->source.ctx, cells->kinds);
}

/* Replaces each node's state with the least faulty state that it can end in, or NO_ID. */
static void trace_faults(const cell_source *cells, trellis *part) {
    uint32_t *least = part->states.at;
    for (size_t node = trellis_followed(part); node < part->states.count; node++)
        least[node] = diagram_faulty(cells->states, least[node]) ? least[node] : NO_ID;
    for (size_t node = trellis_followed(part); node--;) {
        least[node] = NO_ID;
        for (const branch *next = trellis_branches(part, node); next < trellis_branches(part, node + 1);
             next++)
            least[node] = MIN(least[node], least[next->to]);
    }
}

bool cells_finish(cell_source *cells, const uint32_t *states, size_t count, const measure *how,
                  size_t most_nodes, mpz_t *ways, uint32_t *faults) {
    ways_context *ctx = cells->source.ctx;
    trellis part = {.source = &cells->source, .phase = "finding states"};
    amounts layer = {0};
    bool done = trellis_begin(&part, 0, states, count);
    assert(!done || part.states.count == count);
    while (done && trellis_last_layer(&part) < cells->source.steps)
        done = part.states.count <= most_nodes && trellis_extend(&part);
    done = done && amounts_start(ctx, how, &layer, part.states.count - trellis_followed(&part)) &&
           trellis_add_up_amounts(&part, how, &layer) &&
           memory_fits(ctx, (double)(layer.numbers * layer.stride) * sizeof(mp_limb_t));
    if (done)
        trace_faults(cells, &part);
    for (size_t k = 0; done && k < count; k++) {
        mpz_t view;
        mpz_set(ways[k], amounts_number(&layer, k, view));
        faults[k] = part.states.at[k];
    }
    amounts_free(ctx, &layer);
    trellis_free(&part);
    return done;
}
