/* As in a longest rising subsequence, whose register is the last number taken. All the values that it may be
 * set to are ranked beforehand, and each node has a Fenwick tree of the least cost at each rank. A symbol
 * that keeps the register hands the tree on, and adds its cost to an offset. One that sets it is allowed on
 * one side of a threshold, so it asks the tree once. The thresholds of a whole block are found by one binary
 * search in lanes.
 */
#include "count/lanes/carried/carried.h"

#include <string.h>

enum { DIGIT_BITS = 11, MOST_SETTINGS = 1 << 26 };

/* Making or merging a tree passes over all the ranks. So many such passes are allowed. */
enum { SPARE_PASSES = 64 };

/* A tree answers for the ranks below a threshold, or for those from it on. */
enum { BELOW, ABOVE, SIDES };

/* What one symbol does. */
typedef struct {
    column_id allowed, cost, next;
    bool sets;
    unsigned trend;       /* of `allowed` */
    size_t first_setting; /* the cells' settings follow the register's start, symbol by symbol */
    column_values costs;
    uint32_t thresholds[COLUMN_LANES];
} symbol_effect;

typedef struct {
    int64_t *costs; /* less the offset, `size` for each side; NULL if nothing reaches the node */
    int64_t offset, least;
    uint32_t heirs; /* the edges that have yet to keep it */
} cost_tree;

typedef struct {
    int64_t value;
    size_t number;
} setting;

typedef struct {
    stages *walk;
    column_set *set;
    const carried_register *carried;
    unsigned variable;
    symbol_effect effects[FEW_WINDOWS];
    bool asks[SIDES];
    size_t size; /* the different values */
    int64_t *values, spare_words;
    uint32_t *ranks; /* of each setting */
    LIST(cost_tree) trees, next;
    price_table offers;
} kept_sweep;

/* The register is never missing, as it starts as an integer and is only set to such. */
static column_id for_symbol(const kept_sweep *self, column_id id, int64_t symbol) {
    column_set *set = self->set;
    id = column_replace(set, id, column_is_missing(set, column_variable(set, self->variable)),
                        column_constant(set, 0));
    return column_replace(set, id, column_variable(set, FIRST_CELL), column_constant(set, symbol));
}

static bool find_effects(kept_sweep *self, size_t *settings) {
    const stages *walk = self->walk;
    column_set *set = self->set;
    bool keeps = false;
    for (size_t w = 0; w < walk->window_count; w++) {
        symbol_effect *own = &self->effects[w];
        own->allowed = for_symbol(self, walk->parts->allowed, walk->symbols[0].at[w]);
        own->cost = for_symbol(self, walk->parts->cost, walk->symbols[0].at[w]);
        own->next = for_symbol(self, self->carried->next, walk->symbols[0].at[w]);
        if (own->allowed == NO_ID || own->cost == NO_ID || own->next == NO_ID)
            return false;
        own->sets = own->next != column_variable(set, self->variable);
        own->trend = column_trend(set, own->allowed, self->variable);
        uint64_t read =
            column_variables(set, own->cost) | column_variables(set, own->sets ? own->next : own->allowed);
        if (read & REGISTER_BITS || own->trend == TREND_ANY)
            return false;
        keeps |= !own->sets;
        self->asks[BELOW] |= own->trend == TREND_FALLS;
        self->asks[ABOVE] |= own->trend == TREND_RISES;
        own->first_setting = *settings;
        *settings += own->sets ? walk->cells : 0;
    }
    return keeps && *settings <= MOST_SETTINGS;
}

static void list_settings(const kept_sweep *self, setting *all) {
    for (size_t first = 0; first < self->walk->cells; first += COLUMN_LANES) {
        size_t lanes = MIN(COLUMN_LANES, self->walk->cells - first);
        column_bind(self->set, AXIS_ROWS, column_counting_up((int64_t)first + 1, lanes));
        for (const symbol_effect *own = self->effects; own < self->effects + self->walk->window_count;
             own++) {
            if (!own->sets)
                continue;
            column_values next = column_evaluate(self->set, own->next, lanes);
            for (size_t k = 0, number = own->first_setting + first; k < lanes; k++)
                all[number + k] = (setting){column_lane(&next, k), number + k};
        }
    }
}

/* A radix sort from the lowest digit. Returns the one of the two lists that then holds them. */
static setting *sort_settings(setting *from, setting *to, size_t count, int64_t least, int64_t most) {
    for (int shift = 0; shift < 64 && ((uint64_t)most - (uint64_t)least) >> shift; shift += DIGIT_BITS) {
        uint32_t starts[(1 << DIGIT_BITS) + 1] = {0};
#define DIGIT(k) (((uint64_t)from[k].value - (uint64_t)least) >> shift & ((1 << DIGIT_BITS) - 1))
        for (size_t k = 0; k < count; k++)
            starts[DIGIT(k) + 1]++;
        for (size_t k = 1; k < COUNT_OF(starts); k++)
            starts[k] += starts[k - 1];
        for (size_t k = 0; k < count; k++)
            to[starts[DIGIT(k)]++] = from[k];
        SWAP(from, to);
    }
    return from;
}

static bool rank_settings(kept_sweep *self, int64_t start, size_t count) {
    ways_context *ctx = self->walk->ctx;
    if (count * 2 * sizeof(setting) > memory_available(ctx) / 2)
        return false;
    setting *all = memory_new(ctx, 2 * count, sizeof *all);
    self->values = memory_new(ctx, count, sizeof *self->values);
    self->ranks = memory_new(ctx, count, sizeof *self->ranks);
    int64_t least = start, most = start;
    if (context_ok(ctx)) {
        all[0].value = start;
        list_settings(self, all);
        for (size_t k = 0; k < count; k++) {
            least = MIN(least, all[k].value);
            most = MAX(most, all[k].value);
        }
    }
    bool ok = context_ok(ctx) && least >= COLUMN_LEAST_INTEGER;
    const setting *sorted = ok ? sort_settings(all, all + count, count, least, most) : NULL;
    for (size_t k = 0; ok && k < count; k++) {
        if (!k || sorted[k].value != sorted[k - 1].value)
            self->values[self->size++] = sorted[k].value;
        self->ranks[sorted[k].number] = (uint32_t)self->size - 1;
    }
    memory_free(ctx, all);
    return ok;
}

static void bind_register(const kept_sweep *self, const int64_t *lanes) {
    column_bind(self->set, self->variable,
                (column_values){lanes, self->size > 1 ? SIZE_MAX : 0, self->values[0],
                                self->values[self->size - 1], false});
}

/* Whether the block is proved free of faults for every value of the register, so that the effects hold. */
static bool is_sound(const kept_sweep *self, uint32_t window) {
    const stages *walk = self->walk;
    int64_t lanes[COLUMN_LANES];
    for (size_t k = 0; k < walk->block_size; k++)
        lanes[k] = self->values[0];
    bind_register(self, lanes);
    stages_bind_window(walk, window);
    columns_take_doubts(self->set);
    return column_evaluate(self->set, walk->parts->price, walk->block_size).least != COLUMN_FAULT &&
           column_evaluate(self->set, self->carried->next, walk->block_size).least >= COLUMN_LEAST_INTEGER &&
           !(columns_take_doubts(self->set).faults >> self->variable & 1);
}

/* Without a trend, one round tells whether the symbol is allowed at all. */
static void find_thresholds(const kept_sweep *self, symbol_effect *own) {
    size_t lanes = self->walk->block_size, size = self->size;
    int64_t tried[COLUMN_LANES];
    memset(own->thresholds, 0, sizeof own->thresholds);
    for (size_t step = own->trend ? (size_t)1 << (63 - __builtin_clzll(size)) : 1; step; step /= 2) {
        for (size_t k = 0; k < lanes; k++)
            tried[k] = self->values[MIN(own->thresholds[k] + step, size) - 1];
        bind_register(self, tried);
        column_values held = column_evaluate(self->set, own->allowed, lanes);
        int64_t below = own->trend != TREND_RISES;
        for (size_t k = 0; k < lanes; k++) {
            size_t further = MIN(own->thresholds[k] + step, size);
            own->thresholds[k] +=
                (uint32_t)((further - own->thresholds[k]) * (column_lane(&held, k) == below));
        }
    }
}

/* Makes sure that the tree has its costs, and counts one pass over them. */
static bool prepare_pass(kept_sweep *self, cost_tree *tree) {
    size_t words = (self->asks[ABOVE] + 1) * self->size;
    if ((self->spare_words -= (int64_t)self->size) < 0)
        return false;
    if (tree->costs)
        return true;
    if (words * sizeof(int64_t) > memory_available(self->walk->ctx) / 2)
        return false;
    *tree = (cost_tree){memory_new(self->walk->ctx, words, sizeof(int64_t)), .least = WORDS_UNREACHED};
    for (size_t k = 0; tree->costs && k < words; k++)
        tree->costs[k] = WORDS_UNREACHED;
    return tree->costs != NULL;
}

static bool lower_cost(kept_sweep *self, cost_tree *tree, size_t rank, int64_t cost) {
    if (!tree->costs && !prepare_pass(self, tree))
        return false;
    cost -= tree->offset;
    tree->least = MIN(tree->least, cost);
    for (size_t side = 0, size = self->size; side < SIDES; side++) {
        if (!self->asks[side])
            continue;
        int64_t *costs = tree->costs + side * size;
        for (size_t k = side == BELOW ? rank : size - 1 - rank; k < size && costs[k] > cost; k |= k + 1)
            costs[k] = cost;
    }
    return true;
}

/* Of the values after which the symbol is allowed at this cell of the block. */
static int64_t least_allowed(const kept_sweep *self, const cost_tree *tree, const symbol_effect *own,
                             size_t lane) {
    size_t threshold = own->thresholds[lane];
    if (!tree->costs || !own->trend)
        return tree->costs && threshold ? tree->least + tree->offset : WORDS_UNREACHED;
    bool above = own->trend == TREND_RISES;
    const int64_t *costs = tree->costs + above * self->size;
    int64_t least = WORDS_UNREACHED;
    for (size_t k = above ? self->size - threshold : threshold; k; k &= k - 1)
        least = MIN(least, costs[k - 1]);
    return least + tree->offset;
}

static bool hand_on(kept_sweep *self, cost_tree *to, cost_tree *from, int64_t cost) {
    if (!--from->heirs && !to->costs) {
        SWAP(*to, *from);
        to->offset += cost;
        return true;
    }
    if (!prepare_pass(self, to))
        return false;
    int64_t added = from->offset + cost - to->offset;
    for (size_t k = 0; k < (self->asks[ABOVE] + 1) * self->size; k++)
        to->costs[k] = MIN(to->costs[k], from->costs[k] + added);
    to->least = MIN(to->least, from->least + added);
    return true;
}

static bool take_cell(kept_sweep *self, size_t lane) {
    const stages *walk = self->walk;
    const stage *own = walk->block[lane];
    if (!LIST_RESERVE(walk->ctx, &self->next, own->nodes_after) ||
        !LIST_RESERVE(walk->ctx, &self->offers, own->edge_count))
        return false;
    int64_t *offers = self->offers.at;
    for (size_t k = 0; k < own->edge_count; k++) {
        const symbol_effect *effect = &self->effects[own->edges[k].window];
        cost_tree *from = &self->trees.at[own->edges[k].from];
        offers[k] = least_allowed(self, from, effect, lane);
        if (offers[k] <= LARGEST_SUM && column_lane(&effect->costs, lane) < COLUMN_LEAST_INTEGER)
            return false;
        from->heirs += offers[k] <= LARGEST_SUM && !effect->sets;
    }
    size_t done = walk->cells_done - walk->block_size + lane;
    for (int sets = 0; sets < 2; sets++) /* a tree can only be handed to a node that has none yet */
        for (size_t k = 0; k < own->edge_count; k++) {
            stage_edge edge = own->edges[k];
            const symbol_effect *effect = &self->effects[edge.window];
            if (effect->sets != sets || offers[k] > LARGEST_SUM)
                continue;
            int64_t cost = column_lane(&effect->costs, lane);
            cost_tree *to = &self->next.at[edge.to];
            if (sets ? !lower_cost(self, to, self->ranks[effect->first_setting + done], offers[k] + cost)
                     : !hand_on(self, to, &self->trees.at[edge.from], cost))
                return false;
        }
    for (cost_tree *tree = self->trees.at; tree < self->trees.at + own->nodes_before;
         *tree++ = (cost_tree){0})
        if (tree->costs)
            memory_free(walk->ctx, tree->costs);
    SWAP(self->trees, self->next);
    return true;
}

static bool take_block(kept_sweep *self) {
    stages *walk = self->walk;
    if (!stages_advance(walk) || !walk->last->nodes_after)
        return false;
    stages_bind_block(walk);
    for (uint32_t w = 0; w < walk->window_count; w++) {
        if (!is_sound(self, w))
            return false;
        self->effects[w].costs = column_evaluate(self->set, self->effects[w].cost, walk->block_size);
        find_thresholds(self, &self->effects[w]);
    }
    self->spare_words += SPARE_PASSES * (int64_t)walk->block_size;
    for (size_t lane = 0; lane < walk->block_size; lane++)
        if (!take_cell(self, lane))
            return false;
    return true;
}

bool kept_pass(stages *walk, int64_t *least) {
    ways_context *ctx = walk->ctx;
    const sums *parts = walk->parts;
    unsigned variable;
    const carried_register *carried = sums_only_register(parts, &variable);
    kept_sweep *self = carried && walk->histories == 1 && walk->window_count <= FEW_WINDOWS
                           ? memory_new(ctx, 1, sizeof *self)
                           : NULL;
    if (!self)
        return false;
    self->walk = walk;
    self->set = parts->reader.columns;
    self->carried = carried;
    self->variable = variable;
    column_bind_all(self->set, AXIS_COLUMNS, 1);
    size_t settings = 1;
    bool ok = find_effects(self, &settings) && rank_settings(self, carried->start, settings);
    self->spare_words = SPARE_PASSES * (int64_t)self->size;
    ok = ok && LIST_RESERVE(ctx, &self->trees, 1) && lower_cost(self, self->trees.at, self->ranks[0], 0);
    for (stages_restart(walk); ok && walk->cells_done < walk->cells;)
        ok = take_block(self);
    ok = ok && context_ok(ctx) && !walk->last->faulty;
    for (size_t node = 0; node < self->trees.room; node++) {
        cost_tree *tree = &self->trees.at[node];
        if (ok && tree->costs)
            sums_end(parts, &(int64_t){tree->least + tree->offset}, 1, least);
        memory_free(ctx, tree->costs);
    }
    for (size_t node = 0; node < self->next.room; node++)
        memory_free(ctx, self->next.at[node].costs);
    MEMORY_FREE_ALL(ctx, self->values, self->ranks, self->trees.at, self->next.at, self->offers.at, self);
    return ok;
}
