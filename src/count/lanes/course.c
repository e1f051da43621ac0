#include "count/lanes/course.h"

#include "base/modular.h"

typedef struct {
    course *made;
    stages *walk;
    column_id priced[MOST_TOTALS];
    size_t first_run;          /* of the cell at hand */
    LIST(word_list) stretches; /* for each stage: where each stretch of its edges ends */
    LIST(size_t) last_cells;   /* for each stage: the last cell that took it, from 1 */
} course_builder;

static int64_t last_of(progression gains, uint32_t count) {
    return gains.first + gains.step * (count - 1);
}

/* Makes the moves a part of the last run, if they go on as it does. */
static bool extend_run(course *made, course_run added, const progression *gains) {
    course_run *last = &made->runs.at[made->runs.count - 1];
    progression *own = made->gains.at + made->gains.count - made->totals;
    bool fits = last->from == added.from && last->to == added.to;
    for (size_t t = 0; fits && t < made->totals; t++) {
        int64_t step = gains[t].first - last_of(own[t], last->count);
        fits = (last->count == 1 || step == own[t].step) && (added.count == 1 || step == gains[t].step);
    }
    for (size_t t = 0; fits && t < made->totals; t++)
        own[t].step = gains[t].first - last_of(own[t], last->count);
    last->count += fits ? added.count : 0;
    return fits;
}

static bool add_run(course_builder *self, course_run added, progression *gains) {
    course *made = self->made;
    progression *cost = &gains[made->totals - 1];
    if (cost->first == COLUMN_MISSING)
        return true;
    for (const progression *gain = gains; gain < cost; gain++)
        if (gain->first == COLUMN_FAULT)
            return false;
    made->costed &= cost->first != COLUMN_FAULT;
    cost->first = cost->first == COLUMN_FAULT ? 0 : cost->first;
    return (made->runs.count > self->first_run && extend_run(made, added, gains)) ||
           (LIST_PUSH(self->walk->ctx, &made->runs, added) &&
            LIST_APPEND(self->walk->ctx, &made->gains, gains, made->totals));
}

static bool add_priced(course_builder *self, const stage *own, const int64_t *prices) {
    size_t totals = self->made->totals;
    for (size_t k = 0; k < own->edge_count; k++) {
        progression gains[MOST_TOTALS] = {{0}};
        for (size_t t = 0; t < totals; t++)
            gains[t].first = prices[own->edges[k].window * totals + t];
        if (!add_run(self, (course_run){own->edges[k].from, own->edges[k].to, 1}, gains))
            return false;
    }
    return true;
}

/* A stretch is edges between the same nodes whose symbols are consecutive integers. Its two ends price it all
 * if the bounds prove the prices linear between them. Otherwise it is halved. */
static bool add_stretch(course_builder *self, const stage_edge *first, uint32_t count) {
    column_set *set = self->made->parts->reader.columns;
    int64_t symbol = self->walk->symbols[0].at[first->window], ends[2] = {symbol, symbol + (count - 1)};
    progression gains[MOST_TOTALS] = {{0}};
    stages_bind_window(self->walk, first->window);
    column_bind(set, FIRST_CELL, column_values_of(ends, 2));
    columns_take_doubts(set);
    for (size_t t = self->made->totals; t-- > 0;) {
        column_values prices = column_evaluate(set, self->priced[t], 2);
        if (count > 1 && columns_take_doubts(set).bends >> FIRST_CELL & 1)
            return add_stretch(self, first, count / 2) &&
                   add_stretch(self, first + count / 2, count - count / 2);
        if (prices.at[0] == COLUMN_MISSING)
            return true;
        gains[t] = (progression){prices.at[0],
                                 count > 1 ? (column_lane(&prices, 1) - prices.at[0]) / (count - 1) : 0};
    }
    return add_run(self, (course_run){first->from, first->to, count}, gains);
}

static bool goes_on(const stages *walk, const stage_edge *edge) {
    const int64_t *symbols = walk->symbols[0].at, before = symbols[edge[-1].window];
    return edge->from == edge[-1].from && edge->to == edge[-1].to && before >= COLUMN_LEAST_INTEGER &&
           before < INT64_MAX && symbols[edge->window] == before + 1;
}

static bool add_stretches(course_builder *self, const stage *own) {
    ways_context *ctx = self->walk->ctx;
    if (!LIST_RESERVE(ctx, &self->stretches, (size_t)own->number + 1))
        return false;
    word_list *ends = &self->stretches.at[own->number];
    for (uint32_t k = 1, known = ends->count > 0; !known && k <= own->edge_count; k++)
        if ((k == own->edge_count || !goes_on(self->walk, &own->edges[k])) && !LIST_PUSH(ctx, ends, k))
            return false;
    for (uint32_t k = 0, first = 0; k < ends->count; first = ends->at[k++])
        if (!add_stretch(self, &own->edges[first], ends->at[k] - first))
            return false;
    return true;
}

/* Where no price reads its place, a stage has the same runs each time. */
static bool repeat_runs(course *made, ways_context *ctx, size_t earlier) {
    size_t first = made->layers[earlier].first_run, count = made->layers[earlier + 1].first_run - first;
    return LIST_RESERVE(ctx, &made->runs, made->runs.count + count) &&
           LIST_RESERVE(ctx, &made->gains, made->gains.count + count * made->totals) &&
           LIST_APPEND(ctx, &made->runs, made->runs.at + first, count) &&
           LIST_APPEND(ctx, &made->gains, made->gains.at + first * made->totals, count * made->totals);
}

static bool add_block(course_builder *self, price_table *table) {
    course *made = self->made;
    stages *walk = self->walk;
    int64_t least;
    if (!stages_advance(walk))
        return false;
    bool tabulated = walk->window_count <= FEW_WINDOWS,
         placed = made->parts->variables & VARIABLE_BITS(0, AXES);
    bool ok = LIST_RESERVE(walk->ctx, &self->last_cells, walk->made.count) &&
              (!tabulated || stages_price(walk, self->priced, made->totals, table, &least));
    for (size_t c = 0; ok && c < walk->block_size; c++) {
        self->first_run = made->runs.count;
        if (!tabulated)
            stages_bind_place(walk, c);
        size_t *last = &self->last_cells.at[walk->block[c]->number];
        ok = *last && !placed ? repeat_runs(made, walk->ctx, *last - 1)
             : tabulated ? add_priced(self, walk->block[c], table->at + c * walk->window_count * made->totals)
                         : add_stretches(self, walk->block[c]);
        *last = walk->cells_done - walk->block_size + c + 1;
        made->layers[*last] = (course_layer){made->runs.count, walk->block[c]->nodes_after};
    }
    return ok && made->gains.count * sizeof(progression) < memory_limit(walk->ctx) / 8;
}

/* Makes room for as many runs in each later cell as in those so far, so that the lists are not copied. */
static bool expect_runs(course *made, const stages *walk) {
    enum { TELLING_CELLS = 256, MOST_EXPECTED = 1 << 17 };
    size_t expected = MIN((made->runs.count / MAX(walk->cells_done, 1) + 1) * walk->cells, MOST_EXPECTED);
    return walk->cells_done < TELLING_CELLS ||
           (LIST_RESERVE(walk->ctx, &made->runs, expected) &&
            LIST_RESERVE(walk->ctx, &made->gains, expected * made->totals));
}

total_range course_box(const course *self, size_t layer, size_t total) {
    total_range own = self->reached[layer * self->totals + total],
                all = self->reached[self->cells * self->totals + total];
    if (total == self->parts->tally_count)
        return own;
    const kept_sum *kept = &self->parts->tallies[total];
    if (kept->modulus)
        return (total_range){0, layer ? kept->modulus - 1 : 0};
    total_range allowed = self->allowed[total];
    int64_t most = MIN(own.most, allowed.most - (all.least - own.least));
    int64_t least = (only_capped(kept) ? allowed.most : allowed.least) - (all.most - own.most);
    return (total_range){MAX(own.least, only_capped(kept) ? MIN(least, most) : least), most};
}

static void add_up(course *self) {
    for (size_t c = 0; c < self->cells && !self->hopeless; c++)
        for (size_t t = 0; t < self->totals && !self->hopeless; t++) {
            total_range added = {INT64_MAX, INT64_MIN}, *own = &self->reached[c * self->totals + t];
            for (size_t k = self->layers[c].first_run; k < self->layers[c + 1].first_run; k++) {
                progression gains = self->gains.at[k * self->totals + t];
                int64_t last = last_of(gains, self->runs.at[k].count);
                added = (total_range){MIN(added.least, MIN(gains.first, last)),
                                      MAX(added.most, MAX(gains.first, last))};
            }
            self->hopeless = added.least > added.most;
            own[self->totals] =
                self->hopeless ? *own : (total_range){own->least + added.least, own->most + added.most};
        }
    for (size_t c = 0; c <= self->cells; c++)
        for (size_t t = 0; t < self->totals; t++) {
            total_range box = course_box(self, c, t);
            self->hopeless |= box.least > box.most;
        }
}

/* Cuts the end off each run where it jumps over the next box, as most numbers of copies of a coin do. */
static bool trim_runs(course *self) {
    bool trimmed = false;
    for (size_t c = 0; c < self->cells; c++)
        for (size_t k = self->layers[c].first_run; k < self->layers[c + 1].first_run; k++)
            for (size_t t = 0; self->runs.at[k].count > 1 && t < self->parts->tally_count; t++) {
                const kept_sum *kept = &self->parts->tallies[t];
                progression gains = self->gains.at[k * self->totals + t];
                total_range from = course_box(self, c, t), to = course_box(self, c + 1, t);
                if (kept->modulus || !gains.step || (gains.step < 0 && only_capped(kept)))
                    continue;
                int64_t room = gains.step > 0 ? to.most - from.least : to.least - from.most;
                int64_t count = MAX((room - gains.first) / gains.step, 0) + 1;
                trimmed |= count < self->runs.at[k].count;
                self->runs.at[k].count = (uint32_t)MIN(count, self->runs.at[k].count);
            }
    return trimmed;
}

bool course_find(course *self, stages *walk) {
    ways_context *ctx = walk->ctx;
    const sums *parts = walk->parts;
    *self =
        (course){parts, walk->cells, parts->tally_count + 1, .costed = !(parts->variables & REGISTER_BITS)};
    if (self->cells * (self->totals + 1) * sizeof(total_range) > memory_available(ctx) / 4)
        return false;
    self->layers = memory_new(ctx, self->cells + 1, sizeof *self->layers);
    self->reached = memory_new(ctx, self->cells + 1, self->totals * sizeof *self->reached);
    course_builder builder = {.made = self, .walk = walk};
    for (size_t t = 0; t < parts->tally_count; t++) {
        builder.priced[t] = parts->tallies[t].gain;
        self->allowed[t] = (total_range){parts->tallies[t].least, parts->tallies[t].most};
        self->units[t] = 1;
    }
    builder.priced[parts->tally_count] =
        self->costed ? parts->price : column_constant(parts->reader.columns, 0);
    price_table table = {0};
    bool ok = context_ok(ctx);
    for (stages_restart(walk); ok && walk->cells_done < walk->cells;)
        ok = add_block(&builder, &table) && expect_runs(self, walk);
    for (size_t k = 0; k < builder.stretches.room; k++)
        LIST_FREE(ctx, &builder.stretches.at[k]);
    LIST_FREE(ctx, &table, &builder.stretches, &builder.last_cells);
    if (!ok || !context_ok(ctx) || walk->last->faulty)
        return false;
    self->layers[0].nodes = 1;
    add_up(self);
    if (!self->hopeless && trim_runs(self))
        add_up(self);
    return true;
}

void course_shrink(course *self) {
    for (size_t t = 0; t < self->parts->tally_count && !self->hopeless; t++) {
        int64_t unit = self->parts->tallies[t].modulus != 0;
        for (size_t k = t; unit != 1 && k < self->gains.count; k += self->totals)
            unit = (int64_t)wide_gcd(wide_gcd(self->gains.at[k].first, unit), self->gains.at[k].step);
        if (unit <= 1)
            continue;
        for (size_t k = t; k < self->gains.count; k += self->totals)
            self->gains.at[k] = (progression){self->gains.at[k].first / unit, self->gains.at[k].step / unit};
        self->allowed[t] = (total_range){-(int64_t)wide_floor_divide(-self->allowed[t].least, unit),
                                         (int64_t)wide_floor_divide(self->allowed[t].most, unit)};
        self->units[t] = unit;
        add_up(self);
    }
}

void course_free(ways_context *ctx, course *self) {
    MEMORY_FREE_ALL(ctx, self->runs.at, self->gains.at, self->layers, self->reached);
}
