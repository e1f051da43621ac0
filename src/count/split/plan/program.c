/* A node with one transition into it is only another name for the node before, so copies cost nothing.
 *
 * Cell by cell, a half would stream all its slots through the cache at every cell. But a run of cells leaves
 * the other fields alone, so its additions fall into many small groups that share no value. The program goes
 * through such a run group by group, and each group stays in the first cache. */
#include "count/split/plan/program.h"

/* A value with a gain that it has yet to take, its lag. Values are numbered from 1: the inputs of the dag,
 * and then the sums. Value 0 is zero. */
typedef struct {
    uint32_t value, lag;
} operand;

typedef struct {
    uint32_t a, b, lag;
} sum;

typedef struct {
    ways_context *ctx;
    const half_dag *dag;
    const program_frame *frame;
    size_t first_sum; /* the number of the first value that is a sum */
    operand *of_node;
    LIST(sum) sums;
    word_list cell_ends;  /* in `sums` */
    uint32_t *order;      /* of the sums */
    word_list group_ends; /* in that order */
    size_t first_run;     /* its length */
} compiler;

static size_t value_count(const compiler *work) {
    return work->first_sum + work->sums.count;
}

/* Makes the operand take its lag, by adding it to zero. */
static bool settle(compiler *work, operand *pending) {
    sum settled = {0, pending->value, pending->lag};
    if (!settled.b || !settled.lag)
        return true;
    *pending = (operand){(uint32_t)value_count(work), 0};
    return LIST_PUSH(work->ctx, &work->sums, settled);
}

/* Factors cannot be divided by, so a sum keeps a factor only if both its operands have it. */
static bool add_operand(compiler *work, operand *total, operand added) {
    if (!added.value || !total->value) {
        *total = added.value ? added : *total;
        return true;
    }
    operand low = added.lag < total->lag ? added : *total, high = added.lag < total->lag ? *total : added;
    if (work->frame->gains == GAINS_FACTOR && low.lag != high.lag && !settle(work, &low))
        return false;
    *total = (operand){(uint32_t)value_count(work), low.lag};
    return LIST_PUSH(work->ctx, &work->sums, (sum){low.value, high.value, high.lag - low.lag});
}

static bool take_transition(compiler *work, transition step) {
    operand *from = &work->of_node[step.from];
    uint32_t gain = (uint32_t)step.gain;
    if (gain && (work->frame->gains == GAINS_FACTOR || from->lag > UINT32_MAX - gain) && !settle(work, from))
        return false;
    return add_operand(work, &work->of_node[step.to], (operand){from->value, from->lag + gain});
}

/* A power of z costs nothing when the outputs are stored, but they must take a price before that. */
static bool list_sums(compiler *work) {
    const half_dag *dag = work->dag;
    for (uint32_t k = 0; k < dag->inputs.count; k++)
        work->of_node[k].value = work->frame->input_slots[k] == NO_ID ? 0 : k + 1;
    for (size_t c = 0, k = 0; c < dag->cell_ends.count; c++) {
        for (; k < dag->cell_ends.at[c]; k++)
            if (!take_transition(work, dag->transitions.at[k]))
                return false;
        bool settles = c + 1 == dag->cell_ends.count && work->frame->gains != GAINS_TALLY;
        for (size_t node = dag->nodes - dag->outputs.count; settles && node < dag->nodes; node++)
            if (!settle(work, &work->of_node[node]))
                return false;
        if (!LIST_PUSH(work->ctx, &work->cell_ends, (uint32_t)work->sums.count))
            return false;
    }
    return true;
}

/* Disjoint sets of the values that the current run of cells has used. */
typedef struct {
    uint32_t run; /* the entry is stale if this is not the current one */
    uint32_t parent;
    uint32_t sources, sums; /* at a root: its values from before the run, and its additions */
    uint32_t next;          /* at a root: where its next addition goes in the order, plus 1 */
} group;

static uint32_t root_of(group *groups, uint32_t member, uint32_t run) {
    if (groups[member].run != run)
        groups[member] = (group){.run = run, .parent = member, .sources = 1};
    while (groups[member].parent != member)
        member = groups[member].parent = groups[groups[member].parent].parent;
    return member;
}

/* Returns how many sources the sum's group now has. */
static size_t group_sum(const compiler *work, group *groups, size_t k, uint32_t run) {
    sum next = work->sums.at[k];
    uint32_t a = root_of(groups, next.a ? next.a : next.b, run), b = root_of(groups, next.b, run);
    if (a != b) {
        groups[b].parent = a;
        groups[a].sources += groups[b].sources;
        groups[a].sums += groups[b].sums;
    }
    groups[a].sums++;
    groups[work->first_sum + k] = (group){.run = run, .parent = a};
    return groups[a].sources;
}

static void order_run(compiler *work, group *groups, size_t first, size_t end, uint32_t run) {
    uint32_t taken = (uint32_t)first;
    for (size_t k = first; k < end; k++) {
        group *root = &groups[root_of(groups, (uint32_t)(work->first_sum + k), run)];
        if (!root->next) {
            root->next = taken + 1;
            taken += root->sums;
            if (work->frame->staged_bands && !LIST_PUSH(work->ctx, &work->group_ends, taken))
                return;
        }
        work->order[root->next++ - 1] = (uint32_t)k;
    }
}

/* A run ends when one more cell, at the rate of the last, would outgrow the cache. */
static bool order_sums(compiler *work) {
    work->order = memory_new(work->ctx, work->sums.count + 1, sizeof *work->order);
    if (value_count(work) <= work->frame->cached_slots) {
        work->first_run = work->sums.count;
        for (uint32_t k = 0; work->order && k < work->sums.count; k++)
            work->order[k] = k;
        return work->order;
    }
    group *groups = memory_new(work->ctx, value_count(work), sizeof *groups);
    size_t first = 0, k = 0, largest = 1;
    uint32_t run = 1;
    for (size_t c = 0; groups && work->order && c < work->cell_ends.count; c++) {
        size_t before = largest;
        for (; k < work->cell_ends.at[c]; k++) {
            size_t sources = group_sum(work, groups, k, run);
            largest = MAX(largest, sources);
        }
        if (c + 1 == work->cell_ends.count || largest * largest > work->frame->cached_slots * before) {
            order_run(work, groups, first, k, run++);
            work->first_run = first ? work->first_run : k;
            first = k;
            largest = 1;
        }
    }
    memory_free(work->ctx, groups);
    return context_ok(work->ctx);
}

static bool write_program(const compiler *work, half_program *program) {
    size_t count = work->sums.count, rows = work->frame->row_count;
    *program = (half_program){.count = count, .slots = (size_t)work->frame->zero_slot + 1};
    program->additions = memory_new(work->ctx, count, sizeof *program->additions);
    program->rows = memory_new(work->ctx, rows, sizeof *program->rows);
    if (work->frame->gains != GAINS_NONE)
        program->lags = memory_new(work->ctx, count, sizeof *program->lags);
    if (work->frame->gains == GAINS_TALLY)
        program->row_lags = memory_new(work->ctx, rows, sizeof *program->row_lags);
    program_value *values =
        context_ok(work->ctx) ? memory_new(work->ctx, value_count(work), sizeof *values) : NULL;
    if (!values)
        return false;
    const half_dag *dag = work->dag;
    const operand *outputs = work->of_node + dag->nodes - dag->outputs.count;
    values[0] = (program_value){work->frame->zero_slot, .uses = 1};
    for (size_t k = 0; k < dag->inputs.count; k++)
        values[k + 1].slot = work->frame->input_slots[k];
    for (size_t k = 0; k < dag->outputs.count; k++)
        values[outputs[k].value].uses++;
    for (size_t k = 0; k < work->sums.count; k++) {
        sum next = work->sums.at[work->order[k]];
        program->additions[k] = (addition){(uint32_t)work->first_sum + work->order[k], next.a, next.b};
        if (program->lags)
            program->lags[k] = next.lag;
    }
    program->slots = add_assign_slots(program->additions, program->count, values, program->slots);
    for (size_t row = 0; row < work->frame->row_count; row++)
        program->rows[row] = work->frame->zero_slot;
    for (size_t k = 0; k < dag->outputs.count; k++) {
        program->rows[work->frame->output_rows[k]] = values[outputs[k].value].slot;
        if (program->row_lags)
            program->row_lags[work->frame->output_rows[k]] = outputs[k].lag;
    }
    memory_free(work->ctx, values);
    return true;
}

static bool write_stages(const compiler *work, half_program *program) {
    const half_dag *dag = work->dag;
    const program_frame *frame = work->frame;
    addition *sums = memory_new(work->ctx, work->sums.count + 1, sizeof *sums);
    uint32_t *row_values = memory_new(work->ctx, frame->row_count + 1, sizeof *row_values);
    for (size_t k = 0; sums && k < work->sums.count; k++) {
        sum next = work->sums.at[work->order[k]];
        sums[k] = (addition){(uint32_t)work->first_sum + work->order[k], next.a, next.b};
    }
    for (size_t k = 0; row_values && k < dag->outputs.count; k++)
        row_values[frame->output_rows[k]] = work->of_node[dag->nodes - dag->outputs.count + k].value;
    stage_source listed = {.sums = sums,
                           .count = work->sums.count,
                           .values = value_count(work),
                           .input_rows = frame->input_slots,
                           .row_values = row_values,
                           .inputs = dag->inputs.count,
                           .input_bands = frame->staged_bands,
                           .output_bands = frame->row_count / LANES,
                           .group_ends = &work->group_ends,
                           .first_run = work->first_run};
    bool ok = sums && row_values && stages_make(work->ctx, &listed, &program->staged);
    program->count = work->sums.count;
    program->slots = program->staged.slots;
    MEMORY_FREE_ALL(work->ctx, sums, row_values);
    return ok;
}

bool half_program_make(ways_context *ctx, const half_dag *dag, const program_frame *frame,
                       half_program *program) {
    *program = (half_program){0};
    compiler work = {.ctx = ctx, .dag = dag, .frame = frame, .first_sum = dag->inputs.count + 1};
    work.of_node = memory_new(ctx, dag->nodes + 1, sizeof *work.of_node);
    bool ok = work.of_node &&
              LIST_RESERVE(ctx, &work.sums, MIN(dag->transitions.count, frame->cached_slots)) &&
              list_sums(&work) && order_sums(&work) &&
              (frame->staged_bands ? write_stages : write_program)(&work, program);
    MEMORY_FREE_ALL(ctx, work.of_node, work.order, work.sums.at, work.cell_ends.at, work.group_ends.at);
    return ok;
}

void half_program_free(ways_context *ctx, half_program *program) {
    MEMORY_FREE_ALL(ctx, program->additions, program->lags, program->rows, program->row_lags);
    stages_free(ctx, &program->staged);
}
