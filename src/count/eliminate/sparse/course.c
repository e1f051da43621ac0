#include "count/eliminate/sparse/course.h"

#include "count/eliminate/order/beam.h"

#include <stdlib.h>

typedef struct {
    bool forbids, weighs, nameless;
} table_traits;

/* With two symbols swapped, or else with all of them moved on by one. Those two make every renaming. */
static size_t renamed_entry(size_t index, size_t axes, size_t symbols, bool swaps) {
    size_t renamed = 0;
    for (size_t k = 0, stride = 1; k < axes; k++, index /= symbols, stride *= symbols) {
        size_t symbol = index % symbols;
        renamed += stride * (swaps ? symbol ^ (symbol < 2) : (symbol + 1) % symbols);
    }
    return renamed;
}

static table_traits find_traits(const factor_graph *net, uint32_t table, bool of_cells) {
    const factor_table *own = &net->tables.at[table];
    const table_entry *entries = factors_entries(net, table);
    table_traits found = {.nameless = of_cells && net->symbols > 1};
    for (size_t k = 0; k < own->count; k++) {
        const table_entry *entry = &entries[k];
        found.forbids |= !entry->allowed;
        found.weighs |= entry->allowed && !entries_equal(entry, &NEUTRAL_ENTRY);
        for (int swaps = 0; swaps < 2 && found.nameless; swaps++)
            found.nameless = entries_equal(entry, &entries[renamed_entry(k, own->axes, net->symbols, swaps)]);
    }
    return found;
}

static bool is_nameless(const schedule *plan, const table_traits *traits) {
    const factor_graph *net = &plan->net;
    bool nameless = true;
    for (size_t k = 0; k < net->cells; k++)
        nameless &= traits[net->singles[k]].nameless;
    for (size_t k = 0; k < net->pairs.count; k++)
        nameless &= traits[net->pairs.at[k].table].nameless;
    for (size_t k = 0; k < net->other_tables.count; k++)
        nameless &= traits[net->other_tables.at[k]].nameless;
    return nameless;
}

static due_factor find_due(sparse_course *course, uint32_t leaf, variable_span own, bool only_forbids) {
    due_factor due = {0, leaf, NO_ID};
    for (uint32_t k = 0; only_forbids && own.count > 1 && k < own.count; k++)
        if (!k || course->variables[own.at[k]].step > course->variables[own.at[due.target]].step)
            due.target = k;
    for (size_t k = 0; k < own.count; k++)
        due.step = MAX(due.step, k == due.target ? 0 : course->variables[own.at[k]].step);
    for (size_t k = 0; k < own.count; k++) {
        swept_variable *variable = &course->variables[own.at[k]];
        variable->first = MIN(variable->first, due.step);
        variable->last = MAX(variable->last, due.step);
    }
    return due;
}

static int compare_due(const void *left, const void *right) {
    const due_factor *a = left, *b = right;
    return a->step != b->step ? compare_words(&a->step, &b->step) : compare_words(&a->leaf, &b->leaf);
}

static bool assign_slots(ways_context *ctx, sparse_course *course) {
    uint32_t ends[MOST_SWEPT_VARIABLES] = {0}; /* the step from which each slot is free */
    for (uint32_t step = 0; step < course->order.count; step++) {
        uint32_t width = 0, slot = 0;
        for (swept_variable *own = course->variables; own != course->variables + course->order.count; own++) {
            width += own->first <= step && step <= own->last;
            if (own->first != step)
                continue;
            while (ends[slot] > step)
                slot++;
            own->slot = slot;
            ends[slot] = own->last + 1;
        }
        course->width = MAX(course->width, width);
        if (!LIST_PUSH(ctx, &course->widths, width))
            return false;
    }
    return true;
}

static bool lay_out(const schedule *plan, const table_traits *traits, sparse_course *course) {
    ways_context *ctx = plan->net.ctx;
    size_t count = plan->core.sizes.count;
    if (!order_by_beam(ctx, &plan->core, &course->order) ||
        !(course->variables = memory_new(ctx, count, sizeof *course->variables)))
        return false;
    for (uint32_t k = 0; k < count; k++)
        course->variables[course->order.at[k]] = (swept_variable){k, k, k, 0};
    for (uint32_t leaf = 0; leaf < plan->tables.count; leaf++) {
        uint32_t table = plan->tables.at[leaf];
        if (!LIST_PUSH(ctx, &course->factors,
                       find_due(course, leaf, hypergraph_scope(&plan->core, leaf),
                                table != NO_ID && !traits[table].weighs)))
            return false;
    }
    qsort(course->factors.at, course->factors.count, sizeof *course->factors.at, compare_due);
    for (uint32_t step = 0, end = 0; step <= count; step++) {
        while (end < course->factors.count && course->factors.at[end].step < step)
            end++;
        if (!LIST_PUSH(ctx, &course->due_ends, end))
            return false;
    }
    if (!assign_slots(ctx, course))
        return false;
    course->row_words = (course->width + 63) / 64;
    course->words = course->rows * course->row_words + (plan->net.tally.size > 1);
    course->nameless = is_nameless(plan, traits);
    course->applies = course->words <= MOST_STATE_WORDS;
    return true;
}

bool sparse_course_make(const schedule *plan, sparse_course *course) {
    const factor_graph *net = &plan->net;
    for (size_t k = 0; k < plan->core.sizes.count; k++)
        course->rows = MAX(course->rows, plan->core.sizes.at[k]);
    if (net->may_fault || plan->core.sizes.count > MOST_SWEPT_VARIABLES || course->rows > MOST_STATE_WORDS)
        return true;
    table_traits *traits = memory_new(net->ctx, net->tables.count, sizeof *traits);
    bool forbids = false, has_helpers = plan->core.sizes.count > plan->cells.count;
    for (uint32_t k = 0; traits && k < net->tables.count; k++) {
        bool of_cells = !has_helpers;
        for (size_t axis = 0; axis < net->tables.at[k].axes; axis++)
            of_cells &= net->axes.at[net->tables.at[k].first_axis + axis].size == net->symbols;
        traits[k] = find_traits(net, k, of_cells);
        forbids |= traits[k].forbids;
    }
    bool ok = traits && (!(forbids || is_nameless(plan, traits)) || lay_out(plan, traits, course));
    memory_free(net->ctx, traits);
    return ok;
}

void sparse_course_free(ways_context *ctx, sparse_course *course) {
    LIST_FREE(ctx, &course->order, &course->factors, &course->due_ends, &course->widths);
    memory_free(ctx, course->variables);
    *course = (sparse_course){0};
}
