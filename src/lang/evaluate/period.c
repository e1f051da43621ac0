/* Where a carried definition exists, far from anything that could change that.
 *
 * Say that every index in the general lines is a constant, or i plus one. A definition is missing at p if
 * some chain of uses leads from there to a missing cell or place. Between landmarks (the ends, the fixed
 * lines, and where an index crosses an end) all places look alike, so it only matters which distances the
 * chains can cover. Those are sums of the lengths of circles of uses, each at most N, the sum of all the
 * offsets. Past about N^2 (Schur's bound for coins) they repeat, with a period that divides the length of any
 * one of the circles. */
#include "lang/evaluate/evaluator.h"

/* With more than these, places are visited one by one. */
enum { MOST_DEFINITIONS = 64 };
#define LONGEST_REACH ((int64_t)1 << 30)

typedef struct {
    size_t from, to;
    int64_t offset;
} carried_use;

typedef struct {
    evaluator *walk;
    carried_period *found;
    size_t definition;
    LIST(carried_use) uses;
    bool regular;
} analysis;

enum { NOT_LINEAR = 1 << 30 }; /* more than an expression has terms */

static int slope_of(const expr *node) {
    if (!(node->uses & USES_ROW) || node->kind == EXPR_ROW)
        return node->kind == EXPR_ROW;
    if (node->kind != EXPR_OPERATION || (node->op != OP_ADD && node->op != OP_SUBTRACT))
        return NOT_LINEAR;
    int left = slope_of(node->operands[0]), right = slope_of(node->operands[1]);
    return left == NOT_LINEAR || right == NOT_LINEAR ? NOT_LINEAR
           : node->op == OP_ADD                      ? left + right
                                                     : left - right;
}

typedef struct {
    bool moves;
    int64_t offset;
} index_form;

static index_form read_index(analysis *look, const expr *node) {
    int slope = slope_of(node);
    index_form form = {slope == 1, 0};
    look->regular =
        look->regular && (slope == 0 || slope == 1) &&
        evaluator_integer(look->walk, node, &(scope){.row = 0, .column = 1}, &form.offset) == FAULT_NONE;
    return form;
}

static void add_landmark(analysis *look, int128 place_index) {
    if (place_index >= 1 && place_index <= look->walk->question->rows &&
        !LIST_PUSH(look->walk->ctx, &look->found->landmarks, (int64_t)place_index))
        look->regular = false;
}

static void note_bound(analysis *look, index_form bound, index_form other) {
    if (!bound.moves)
        return;
    add_landmark(look, (int128)1 - bound.offset);
    add_landmark(look, (int128)look->walk->question->rows - bound.offset);
    if (!other.moves) /* the slice is empty on one side of this */
        add_landmark(look, (int128)other.offset - bound.offset);
}

static void note_uses(analysis *look, const expr *node) {
    if (!(node->uses & USES_CELLS) || expr_traits_of(node->kind)->skips_inside)
        return;
    if (node->kind == EXPR_CELL || node->kind == EXPR_SLICE) {
        index_form first = read_index(look, node->operands[0]);
        index_form last = node->kind == EXPR_CELL ? first : read_index(look, node->operands[1]);
        note_bound(look, first, last);
        note_bound(look, last, first);
    } else if (node->kind == EXPR_CARRIED) {
        index_form index = read_index(look, node->operands[0]);
        if (index.moves && !LIST_PUSH(look->walk->ctx, &look->uses,
                                      (carried_use){look->definition, node->index, index.offset}))
            look->regular = false;
    }
    for (size_t k = 0; k < node->count; k++)
        note_uses(look, node->operands[k]);
}

/* The length of some circle of uses that passes through `home`, going on from `from`; 0 if there is none. */
static int64_t find_circle(const analysis *look, size_t home, size_t from, int64_t distance, uint64_t *seen) {
    int64_t length = 0;
    *seen |= (uint64_t)1 << from;
    for (size_t k = 0; length == 0 && k < look->uses.count; k++) {
        carried_use use = look->uses.at[k];
        if (use.from == from && use.to == home)
            length = distance - use.offset;
        else if (use.from == from && !(*seen >> use.to & 1))
            length = find_circle(look, home, use.to, distance - use.offset, seen);
    }
    return length;
}

static void find_length(const analysis *look, size_t definitions) {
    int128 reach = 2, length = 1;
    for (size_t k = 0; k < look->uses.count; k++)
        reach += MAX((int128)look->uses.at[k].offset, -(int128)look->uses.at[k].offset);
    for (size_t k = 0; k < definitions && reach <= LONGEST_REACH && length <= LONGEST_REACH; k++) {
        value common, circle = value_of_integer(find_circle(look, k, k, 0, &(uint64_t){0}));
        value_apply(OP_GCD, value_of_integer((int64_t)length), circle, &common);
        length *= circle.number > 0 ? circle.number / common.number : 1;
    }
    if (reach > LONGEST_REACH || length > LONGEST_REACH)
        return;
    look->found->length = (int64_t)length;
    look->found->reach = (int64_t)reach;
    look->found->settling = (int64_t)(2 * reach * (reach + 2 * (int128)definitions));
}

bool carried_find_period(evaluator *walk, carried_period *found) {
    const model *parsed = walk->question->model;
    analysis look = {.walk = walk, .found = found, .regular = parsed->definitions.count <= MOST_DEFINITIONS};
    for (; look.regular && look.definition < parsed->definitions.count; look.definition++) {
        const definition_form *defined = &parsed->definitions.at[look.definition];
        note_uses(&look, defined->general);
        for (size_t k = 0; k < defined->fixed_count; k++)
            add_landmark(&look, defined->fixed[k].index);
    }
    if (look.regular)
        find_length(&look, parsed->definitions.count);
    found->end = walk->question->rows;
    LIST_FREE(walk->ctx, &look.uses);
    return context_ok(walk->ctx);
}

int64_t carried_like_place(const carried_period *period, int64_t place_index) {
    if (period->length == 0 || place_index <= period->settling)
        return place_index;
    int64_t before = 1, after = period->end;
    for (size_t k = 0; k < period->landmarks.count; k++) {
        int64_t landmark = period->landmarks.at[k];
        before = landmark <= place_index ? MAX(before, landmark) : before;
        after = landmark > place_index ? MIN(after, landmark) : after;
    }
    int64_t settled = place_index - before - period->settling;
    return settled < 0 || after - place_index <= period->reach
               ? place_index
               : place_index - settled + settled % period->length;
}
