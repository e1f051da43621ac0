/* Finds, once for each expression, what it reads and what else its value depends on. */
#include "count/eliminate/factors/grounding.h"

bool is_sum(const lowered *node) {
    return node->kind == LOWERED_PLACES || (node->kind == LOWERED_OVER && node->over == OVER_SUM) ||
           (node->kind == LOWERED_FOLD && (node->fold == FOLD_COUNT || node->fold == FOLD_SUM));
}

bool holds_sum(const lowered *node) {
    if (!(node->uses & USES_CELLS))
        return false;
    if (node->kind == LOWERED_AT)
        return holds_sum(node->operands[1]);
    if (node->kind != LOWERED_OPERATION)
        return is_sum(node);
    if (node->op == OP_MULTIPLY) {
        const lowered *scale = node->operands[node->operands[0]->uses & USES_CELLS ? 1 : 0];
        if (scale->uses & USES_CELLS || scale->exact)
            return false;
    } else if (node->op != OP_ADD && node->op != OP_SUBTRACT) {
        return false;
    }
    return holds_sum(node->operands[0]) || holds_sum(node->operands[1]);
}

static bool varies(const lowered *node) {
    return node->uses & (BOTH_AXES | USES_LOOP);
}

typedef bool part_finder(ground_site *site, const lowered *node);

static bool find_in_set(ground_site *site, const value_set *set, part_finder *find) {
    for (size_t k = 0; set && k < set->width * set->count; k++)
        if (!find(site, set->items[k].first) || (set->items[k].last && !find(site, set->items[k].last)))
            return false;
    return true;
}

static bool find_in_parts(ground_site *site, const lowered *node, part_finder *find) {
    for (size_t k = 0; k < node->count; k++)
        if (!find(site, node->operands[k]))
            return false;
    return find_in_set(site, node->set, find);
}

static bool find_areas(ground_site *site, const lowered *node) {
    bool known = !node->area || node->area->shape != AREA_RECTANGLE;
    for (size_t k = 0; k < site->area_count; k++)
        known |= site->areas[k] == node->area;
    if (!known && site->area_count == MOST_READS)
        return false;
    if (!known)
        site->areas[site->area_count++] = node->area;
    return !(node->uses & USES_CELLS) || find_in_parts(site, node, find_areas);
}

static bool add_read(ground_site *site, const lowered *node, read_kind kind) {
    for (size_t k = 0; k < site->read_count; k++)
        if (site->reads[k].node == node)
            return true;
    if (site->read_count == MOST_READS)
        return false;
    site->reads[site->read_count++] = (site_read){.node = node, .kind = kind};
    site->only_cells &= kind == READ_CELL;
    for (size_t k = 0; kind == READ_FOLD && k < node->count; k++)
        site->unshared |= !node->operands[k]->area && varies(node->operands[k]);
    return kind == READ_CELL || find_areas(site, node);
}

static bool find_reads(ground_site *site, const lowered *node) {
    if (!(node->uses & USES_CELLS)) {
        if (varies(node) && site->argument_count < MOST_ARGUMENTS)
            site->arguments[site->argument_count++] = node;
        else
            site->unshared |= varies(node);
        return true;
    }
    if (holds_sum(node))
        return add_read(site, node, READ_SUM);
    switch (node->kind) {
    case LOWERED_CELL:
        return add_read(site, node, READ_CELL);
    case LOWERED_AT:
        return find_areas(site, node->operands[0]) && find_reads(site, node->operands[1]);
    case LOWERED_FOLD:
    case LOWERED_OVER:
    case LOWERED_COMPARISON:
        return add_read(site, node, READ_FOLD);
    case LOWERED_OPERATION:
        if (is_comparison(node->op) && (holds_sum(node->operands[0]) || holds_sum(node->operands[1])))
            return add_read(site, node, READ_COMPARISON);
        return find_in_parts(site, node, find_reads);
    case LOWERED_NOT:
    case LOWERED_AND:
    case LOWERED_OR:
    case LOWERED_MEMBER:
    case LOWERED_IF:
    case LOWERED_APPLY:
    case LOWERED_CONSTANT:
    case LOWERED_PARAMETER:
    case LOWERED_LOOP:
    case LOWERED_INDEX:
    case LOWERED_LENGTH:
    case LOWERED_ELEMENT:
        return find_in_parts(site, node, find_reads);
    case LOWERED_PLACES:
    case LOWERED_TRACKER:
    case LOWERED_CARRIED:
    case LOWERED_STEP:
        break;
    }
    return false;
}

static index_column find_column(const problem *question, const lowered *index) {
    if (index->kind != LOWERED_ELEMENT || index->count != 2 || index->operands[0]->kind != LOWERED_LOOP ||
        index->operands[1]->kind != LOWERED_CONSTANT)
        return (index_column){0};
    const array *items = question->bindings[index->index].array;
    value column = index->operands[1]->constant;
    if (!items->integers || items->word_starts || column.named || !array_has(items, 1, column.number))
        return (index_column){0};
    return (index_column){items->integers + column.number - 1, (size_t)items->rows, (size_t)items->columns,
                          index->operands[0]->index};
}

ground_site *site_of(grounder *self, const lowered *node, bool of_one_cell) {
    uint64_t address = (uintptr_t)node;
    uint32_t number =
        memo_get(&self->site_numbers, (uint32_t)address, (uint32_t)(address >> 32), of_one_cell);
    if (number != NO_ID)
        return self->sites.at[number];
    ground_site *site = arena_new(self->ctx, &self->pool, 1, sizeof *site);
    number = (uint32_t)self->sites.count;
    if (!site || !LIST_PUSH(self->ctx, &self->sites, site) ||
        !memo_put(self->ctx, &self->site_numbers, (uint32_t)address, (uint32_t)(address >> 32), of_one_cell,
                  number))
        return NULL;
    *site = (ground_site){node, number, of_one_cell, .only_cells = true};
    bool found = of_one_cell ? find_in_set(site, node->set, find_reads) : find_reads(site, node);
    for (site_read *read = site->reads; read != site->reads + site->read_count; read++)
        if (read->kind == READ_CELL)
            read->listed = find_column(self->question, read->node->area->first[AXIS_ROWS]);
    if (found)
        return site;
    factors_decline(self->net, "a rule has a pattern or a carried definition, or reads too many cells");
    return NULL;
}
