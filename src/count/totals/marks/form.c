#include "count/totals/marks/form.h"

#include "count/totals/read/compile.h"
#include "lower/parameters.h"

enum { MOST_KINDS = 64, MOST_READ_RULES = 1 << 12, LONGEST_REACH = 64 };

typedef struct {
    condition_set set;
    uint64_t counted; /* a bit for each symbol that adds to some total */
    uint64_t bounded; /* and for each whose number a rule bounds */
    int64_t marks;
    int64_t between[AXES], at_edge[AXES]; /* from so many blank lines on, the gaps are alike */
} mark_reading;

static bool is_total(const lowered *node) {
    return node->kind == LOWERED_FOLD && node->area->shape == AREA_WHOLE &&
           (node->fold == FOLD_COUNT || node->fold == FOLD_SUM);
}

/* Gives a bit for each symbol that adds to the total, and the least that one of them adds. */
static bool read_gains(condition_set *set, const lowered *total, scope at, uint64_t *adding, int64_t *least) {
    uint32_t root = condition_variable(set, VARIABLE_CELL);
    if (total->fold == FOLD_COUNT)
        root = condition_member(set, root, total->set, at);
    *adding = 0;
    *least = INT64_MAX;
    for (size_t k = 0; root != NO_ID && k < set->question->symbols.count; k++) {
        value symbol = set->question->symbols.at[k];
        moving gain;
        set->variables.at[VARIABLE_CELL] = (moving){symbol.number, 0, symbol.named};
        if (!condition_evaluate(set, root, 0, &(int64_t){0}, &gain) || gain.named)
            return false;
        *adding |= (uint64_t)(gain.number != 0) << k;
        *least = gain.number ? MIN(*least, gain.number) : *least;
    }
    return root != NO_ID;
}

/* Looks for comparisons that a large total fails, among those that must be `truth`. */
static void find_bounds(mark_reading *work, const lowered *node, bool truth, scope at) {
    if (node->kind == LOWERED_NOT || node->kind == (truth ? LOWERED_AND : LOWERED_OR))
        for (size_t k = 0; k < node->count; k++)
            find_bounds(work, node->operands[k], truth != (node->kind == LOWERED_NOT), at);
    if (node->kind != LOWERED_OPERATION || !is_comparison(node->op))
        return;
    bool mirrored = is_total(node->operands[1]);
    const lowered *total = node->operands[mirrored], *limit = node->operands[!mirrored];
    operation op = mirrored ? comparison_mirrored(node->op) : node->op;
    int64_t most, gain;
    uint64_t adding;
    if (!is_total(total) || limit->uses & ~USES_LOOP || order_satisfies(op, 1) == truth ||
        !condition_integer(&work->set, limit, at, &most) ||
        !read_gains(&work->set, total, at, &adding, &gain) || gain < 0 || !(adding & ~work->bounded))
        return;
    most = most > 0 ? (most - (order_satisfies(op, 0) != truth)) / gain : 0;
    if (most <= MOST_MARKS) {
        work->marks += most;
        work->bounded |= adding;
    }
}

static bool is_near(int64_t offset) {
    return offset >= -LONGEST_REACH && offset <= LONGEST_REACH;
}

/* Widens the offsets from (i, j) that a rule names along one axis, from window[0] to window[1]. */
static bool take_in(const condition_set *set, const lowered *index, scope at, int64_t window[2]) {
    int64_t offset;
    if (!condition_integer(set, index, at, &offset) || !is_near(offset))
        return false;
    window[0] = MIN(window[0], offset);
    window[1] = MAX(window[1], offset);
    return true;
}

static bool read_area(const condition_set *set, const cell_area *area, board_axis along, scope at,
                      int64_t window[2]) {
    if (area->shape == AREA_RECTANGLE) {
        const lowered *first = area->first[along], *last = area->last[along];
        return first->slope[along] == 1 && last->slope[along] == 1 &&
               ((first->uses | last->uses) & BOTH_AXES) == axis_flag(along) &&
               take_in(set, first, at, window) && take_in(set, last, at, window);
    }
    bool moves = area->shape == AREA_AROUND && !area->centre[along];
    for (size_t k = 0; moves && k < area->leap_count; k++) {
        const lowered *offset = area->leaps[k].offset[along];
        moves = !area->leaps[k].slides && !(offset->uses & BOTH_AXES) && take_in(set, offset, at, window);
    }
    return moves;
}

/* A window may reject blank cells too, so a gap is wide only if it holds a whole one. */
static bool read_rule(mark_reading *work, rule checked) {
    const lowered_rule *form = rule_lowered(checked.form);
    scope at = {.loops = checked.loops};
    int64_t windows[AXES][2] = {{0}}, gain;
    bool suits = !form->condition->bare_indices;
    for (size_t k = 0; suits && k < form->read_count; k++) {
        const lowered *read = form->reads[k];
        uint64_t adding = 0;
        suits = is_total(read)
                    ? read_gains(&work->set, read, at, &adding, &gain)
                    : (read->kind == LOWERED_CELL || read->kind == LOWERED_FOLD) &&
                          read_area(&work->set, read->area, AXIS_ROWS, at, windows[AXIS_ROWS]) &&
                          read_area(&work->set, read->area, AXIS_COLUMNS, at, windows[AXIS_COLUMNS]);
        work->counted |= adding;
    }
    for (board_axis along = 0; form->indices && along < AXES; along++)
        work->at_edge[along] = MAX(work->at_edge[along], windows[along][1] - windows[along][0] + 1);
    if (suits && !form->indices)
        find_bounds(work, form->condition, !checked.form->forbidden, at);
    return suits;
}

static bool read_pieces(mark_reading *work, const problem *question) {
    for (size_t k = 0; k < question->pieces.count; k++)
        for (size_t a = 0; a < question->pieces.at[k].attacks.count; a++) {
            attack leap = question->pieces.at[k].attacks.at[a];
            if (leap.slides || !is_near(leap.down) || !is_near(leap.right))
                return false;
            work->between[AXIS_ROWS] = MAX(work->between[AXIS_ROWS], MAX(leap.down, -leap.down));
            work->between[AXIS_COLUMNS] = MAX(work->between[AXIS_COLUMNS], MAX(leap.right, -leap.right));
        }
    return true;
}

/* The mark of a tile is the first corner of its bounding box. Only a tile of one cell can be the blank. */
static bool read_tiles(mark_reading *work, const problem *question, uint64_t blank) {
    for (size_t k = 0; k < question->tiles.count; k++) {
        const tile *laid = &question->tiles.at[k];
        if (!is_near(laid->height) || !is_near(laid->width) || (blank >> laid->symbol & 1 && laid->count > 1))
            return false;
        work->at_edge[AXIS_ROWS] = MAX(work->at_edge[AXIS_ROWS], laid->height - 1);
        work->at_edge[AXIS_COLUMNS] = MAX(work->at_edge[AXIS_COLUMNS], laid->width - 1);
    }
    return true;
}

/* It takes no time. */
static bool may_suit(const problem *question) {
    const model *parsed = question->model;
    return parsed->family != FAMILY_SEQUENCE && parsed->family != FAMILY_PATHS && !parsed->on_graph &&
           !parsed->choice.kind && !parsed->blocked.count && !parsed->observed.count &&
           question->rules.count && question->rules.count <= MOST_READ_RULES && question->symbols.count &&
           question->symbols.count < MOST_KINDS;
}

bool marks_read(ways_context *ctx, const problem *question, marks_form *form) {
    if (!may_suit(question))
        return false;
    const model *parsed = question->model;
    mark_reading work = {0};
    bool suits = conditions_begin(ctx, &work.set, question);
    for (size_t k = 0; suits && k < question->rules.count; k++)
        suits = read_rule(&work, question->rules.at[k]);
    conditions_free(&work.set);
    uint64_t placed = ((uint64_t)1 << question->symbols.count) - 1 - (parsed->family == FAMILY_TILES);
    uint64_t blank = placed & ~work.bounded;
    if (!suits || !context_ok(ctx) || __builtin_popcountll(blank) != 1 || blank & work.counted ||
        work.marks > MOST_MARKS || !read_pieces(&work, question) || !read_tiles(&work, question, blank))
        return false;
    *form = (marks_form){.marks = work.marks, .kinds = __builtin_popcountll(placed) - 1};
    for (board_axis along = 0; along < AXES; along++) {
        bool wraps = along == AXIS_ROWS ? parsed->wrap_rows : parsed->wrap_columns;
        int64_t between = MAX(MAX(work.between[along], work.at_edge[along]), 1);
        int64_t at_edge = wraps ? between : work.at_edge[along];
        form->reach[along] = between;
        /* Round a shorter ring, two places of a tile may cover the same cells, and count once. */
        int64_t shortest = wraps ? 2 * between + 1 : MAX(at_edge, 1);
        form->least[along] = MAX((work.marks - 1) * between + 2 * at_edge, shortest);
    }
    return true;
}

bool marks_only_resize(const model *parsed, size_t parameter_index) {
    bool only = !parameter_roles_of(parsed, parameter_index).setting.source;
    for (size_t k = 0; only && k < parsed->rules.count; k++)
        only = !model_depends_on(parsed, parsed->rules.at[k].condition, parameter_index);
    return only;
}
