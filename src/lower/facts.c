/* The properties that methods ask about. Each is proved from a rule's form, and is false when in doubt. */
#include "lower/facts.h"

#include <assert.h>

const fold_traits *fold_traits_of(fold_kind fold) {
    static const fold_traits traits[] = {
        [FOLD_COUNT] = {"the value of @ so far", .adds = true},
        [FOLD_SUM] = {"the value of @ so far", .adds = true},
        [FOLD_DISTINCT] = {"the set of values used so far", .blind_to_names = true},
        [FOLD_EXTREME] = {"the value of @ so far", .adds = false},
        [FOLD_REMAINDER] = {"the remainder of the number read so far", .ordered = true},
        /* 66 digits outweigh any constant. */
        [FOLD_COMPARISON] = {"how the digits so far compare with those of the bound", .ordered = true,
                             .tail = 66},
        [FOLD_PRODUCT] = {"the value of @ so far", .adds = false},
        [FOLD_XOR] = {"the value of @ so far", .adds = false},
        [FOLD_DIGITS] = {"the value of @ so far", .ordered = true},
        [FOLD_LIST] = {"the cells of @, until they have been compared", .ordered = true, .spelled = true},
    };
    return &traits[fold];
}

const char *read_description(const lowered *read) {
    static const char carried[] = "the value of @ so far, and enough of the last cells to carry it on";
    static const char *const trackers[] = {
        [TRACK_PATTERN] = "how much of a match of @ the last cells make",
        [TRACK_MATCHES] = carried,
        [TRACK_WORDS] = "how much of a match of @ the last cells make",
        [TRACK_ORDER] = "whether the cells so far are still the start of @",
        [TRACK_CONNECT] = "which cells of the frontier hang together, for @"};
    return read->kind == LOWERED_FOLD      ? fold_traits_of(read->fold)->state
           : read->kind == LOWERED_TRACKER ? trackers[read->tracker]
           : read->kind == LOWERED_CARRIED ? "the last values of the definition in @"
           : read->inner                   ? carried
                                           : "@, until the rule is settled";
}

/* A node's parts are the bounds of its set's items and its operands, from the left. A part may be NULL. */
static size_t part_count(const lowered *node) {
    return node->count + (node->set ? 2 * node->set->width * node->set->count : 0);
}

static const lowered *part_of(const lowered *node, size_t k) {
    if (k < node->count)
        return node->operands[k];
    const set_item *item = &node->set->items[(k - node->count) / 2];
    return (k - node->count) % 2 ? item->last : item->first;
}

static spread spread_along(const cell_area *area, board_axis along) {
    static const spread by_ends[2][2] = {{SPREAD_OTHER, SPREAD_PREFIX}, {SPREAD_SUFFIX, SPREAD_MOVING}};
    unsigned index = axis_flag(along);
    for (size_t k = 0; k < area->leap_count; k++)
        if ((area->leaps[k].offset[AXIS_ROWS]->uses | area->leaps[k].offset[AXIS_COLUMNS]->uses) & index)
            return SPREAD_OTHER;
    if (area->shape == AREA_AROUND)
        return area->centre[along] ? SPREAD_OTHER : SPREAD_MOVING;
    if (!(area->uses & index))
        return SPREAD_FIXED;
    const lowered *first = area->first[along], *last = area->last[along];
    bool first_moves = first->uses & index, last_moves = last->uses & index;
    if ((area->first[!along]->uses | area->last[!along]->uses) & index ||
        first->slope[along] != first_moves || last->slope[along] != last_moves)
        return SPREAD_OTHER;
    return by_ends[first_moves][last_moves];
}

void area_find_spreads(cell_area *area) {
    area->spreads[AXIS_ROWS] = spread_along(area, AXIS_ROWS);
    area->spreads[AXIS_COLUMNS] = spread_along(area, AXIS_COLUMNS);
}

static bool is_operation(const lowered *node, operation one, operation other) {
    return node->kind == LOWERED_OPERATION && (node->op == one || node->op == other);
}

static int slope_along(const lowered *node, board_axis along) {
    if (!(node->uses & axis_flag(along)) || node->kind == LOWERED_INDEX)
        return (node->uses & axis_flag(along)) != 0;
    if (!is_operation(node, OP_ADD, OP_SUBTRACT))
        return NO_SLOPE;
    int left = node->operands[0]->slope[along], right = node->operands[1]->slope[along];
    return left == NO_SLOPE || right == NO_SLOPE ? NO_SLOPE
           : node->op == OP_ADD                  ? left + right
                                                 : left - right;
}

/* Whether it reads the cells otherwise than through an area. */
static bool reads_beyond_areas(const lowered *node) {
    return node->uses & USES_CELLS &&
           (node->inner || node->kind == LOWERED_TRACKER || node->kind == LOWERED_CARRIED);
}

/* A function over `for`s is local if its terms are, and are the same ones on every line. */
static void find_repeat_facts(lowered *node) {
    const statement *repeated = node->repeats;
    unsigned choosing = repeated->filter ? lowered_of(repeated->filter)->uses : 0;
    for (size_t k = 0; k < repeated->loop_count; k++)
        choosing |= lowered_of(repeated->loops[k].first)->uses | lowered_of(repeated->loops[k].last)->uses;
    const lowered *body = node->inner->condition;
    node->local = node->uses & USES_CELLS ? body->local & ~choosing : BOTH_AXES;
    node->bare_indices = (body->bare_indices | choosing) & BOTH_AXES;
    node->irregular = body->irregular;
    node->same_cells = !node->bare_indices;
    for (size_t k = 0; k < node->inner->read_count; k++)
        node->same_cells &=
            node->inner->reads[k]->kind == LOWERED_CELL && !(node->inner->reads[k]->uses & USES_LOOP);
}

void node_find_facts(lowered *node) {
    node->local = reads_beyond_areas(node) ? 0 : BOTH_AXES;
    node->bare_indices = node->kind == LOWERED_INDEX ? node->uses & BOTH_AXES : 0;
    if (node->kind == LOWERED_OVER)
        find_repeat_facts(node);
    for (board_axis along = 0; along < AXES; along++) {
        spread kind = node->area ? node->area->spreads[along] : SPREAD_MOVING;
        node->local &= kind == SPREAD_MOVING || kind == SPREAD_SUFFIX ? BOTH_AXES : ~axis_flag(along);
        node->slope[along] = slope_along(node, along);
    }
    for (size_t k = 0; k < part_count(node); k++) {
        const lowered *part = part_of(node, k);
        node->local &= part ? part->local : BOTH_AXES;
        node->bare_indices |= part ? part->bare_indices : 0;
        node->irregular |= part ? part->irregular : 0;
    }
    /* These cannot be taken apart into what moves and what stays put. */
    if (node->kind == LOWERED_OVER || node->kind == LOWERED_COMPARISON || node->kind == LOWERED_TRACKER)
        node->irregular |= node->uses & BOTH_AXES & ~node->local;
    if (node->kind == LOWERED_CARRIED) {
        assert(node->operands[0]);
        node->bare_indices = 0;
        node->irregular = node->uses & USES_ROW && node->operands[0]->slope[AXIS_ROWS] != 1 ? USES_ROW : 0;
    }
}

/* Counts the reads, and lists them if there is a list. */
static size_t list_reads(const lowered *node, const lowered **reads, size_t count) {
    if (!node || !(node->uses & USES_CELLS))
        return count;
    for (size_t k = 0; k < part_count(node); k++)
        count = list_reads(part_of(node, k), reads, count);
    bool is_read = node->area || reads_beyond_areas(node);
    if (is_read && reads)
        reads[count] = node;
    return count + is_read;
}

/* The reads in a fold's set are listed just before it. */
bool read_is_counted(const lowered_rule *checked, size_t k) {
    for (size_t later = k + 1; later < checked->read_count; later++)
        if (checked->reads[later]->set && later - k < list_reads(checked->reads[later], NULL, 0))
            return true;
    return false;
}

static unsigned names_of(const lowered *read) {
    static const unsigned by_shape[] = {
        [AREA_WHOLE] = NAMES_WHOLE, [AREA_RECTANGLE] = NAMES_SLICE, [AREA_AROUND] = NAMES_AROUND};
    return read->inner                  ? NAMES_PLACES | read->inner->names
           : read->kind == LOWERED_CELL ? NAMES_CELL
           : read->area                 ? by_shape[read->area->shape]
                                        : NAMES_WHOLE;
}

static bool is_running_sum(const lowered *node) {
    return node->kind == LOWERED_FOLD && fold_traits_of(node->fold)->adds && !node->exact;
}

static bool is_linear(const lowered *node) {
    return is_operation(node, OP_ADD, OP_SUBTRACT) ||
           (is_operation(node, OP_MULTIPLY, OP_MULTIPLY) &&
            !(node->operands[0]->uses & ~USES_LOOP && node->operands[1]->uses & ~USES_LOOP));
}

/* What one linear combination holds. */
typedef struct {
    bool index, prefix_sum;
} summands;

/* Finds whether the index stands in some linear combination with a prefix sum, and in some without one. */
static void find_index(const lowered *node, board_axis along, summands *beside, bool *weighed, bool *stray) {
    summands own[2] = {{0}}; /* of the operands, and of the set */
    *stray |= node->kind == LOWERED_OVER && node->bare_indices & axis_flag(along);
    beside->index |= node->kind == LOWERED_INDEX && node->uses & axis_flag(along);
    beside->prefix_sum |= is_running_sum(node) && node->area->spreads[along] == SPREAD_PREFIX;
    bool linear = is_linear(node);
    for (size_t k = 0; k < part_count(node); k++)
        if (part_of(node, k))
            find_index(part_of(node, k), along, linear ? beside : &own[k >= node->count], weighed, stray);
    for (size_t k = 0; k < COUNT_OF(own); k++)
        *(own[k].prefix_sum ? weighed : stray) |= own[k].index;
}

static bool only_weighs_index(const lowered *condition, board_axis along) {
    summands top = {0};
    bool weighed = false, stray = false;
    find_index(condition, along, &top, &weighed, &stray);
    return weighed && !stray && !top.index;
}

/* Whether the node only compares cells with each other. All of them must move with `index`: a fixed cell
 * would leave its symbol in the state as a bare value, which no renaming can find. */
static bool compares_cells(const lowered *node, unsigned index) {
    bool holds = !node->set || (node->set->array == SIZE_MAX && node->set->width == 1);
    for (size_t k = 0; holds && k < part_count(node); k++) {
        const lowered *part = part_of(node, k);
        bool ends_range = k >= node->count && (k - node->count) % 2;
        holds = ends_range ? !part : part->kind == LOWERED_CELL && (part->uses & index) == index;
    }
    return holds && (!node->area || node->area->shape == AREA_AROUND || (node->area->uses & index) == index);
}

static bool is_blind_to_names(const lowered *node, board_axis along, unsigned index) {
    if (!node || !(node->uses & USES_CELLS))
        return true;
    if (node->kind == LOWERED_PLACES)
        return node->inner->blind_to_names & axis_flag(along);
    if (node->kind == LOWERED_FOLD)
        return node->set ? compares_cells(node, index) : fold_traits_of(node->fold)->blind_to_names;
    bool tests_equality = node->kind == LOWERED_MEMBER || is_operation(node, OP_EQUAL, OP_UNEQUAL);
    if (tests_equality && node->operands[0]->kind == LOWERED_CELL)
        return compares_cells(node, index);
    bool blind = node->kind != LOWERED_CELL && !reads_beyond_areas(node);
    for (size_t k = 0; blind && k < part_count(node); k++)
        blind = is_blind_to_names(part_of(node, k), along, index);
    return blind;
}

bool rule_find_facts(ways_context *ctx, arena *pool, lowered_rule *made) {
    const lowered *condition = made->condition;
    const lowered **reads = arena_new(ctx, pool, list_reads(condition, NULL, 0), sizeof *reads);
    if (!reads)
        return false;
    made->reads = reads;
    made->read_count = list_reads(condition, reads, 0);
    made->blind_to_position = !(condition->uses & BOTH_AXES);
    for (size_t k = 0; k < made->read_count; k++) {
        made->names |= names_of(reads[k]);
        made->blind_to_position &= is_running_sum(reads[k]) && reads[k]->area->shape == AREA_WHOLE &&
                                   !(reads[k]->set && reads[k]->set->uses & USES_CELLS);
    }
    for (board_axis along = 0; along < AXES; along++) {
        unsigned flag = axis_flag(along);
        made->weighs_index |= only_weighs_index(condition, along) ? flag : 0;
        made->blind_to_names |= is_blind_to_names(condition, along, made->indices & flag) ? flag : 0;
    }
    return true;
}
