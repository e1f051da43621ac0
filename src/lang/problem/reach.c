/* Along one side, an index is usually a * i + b * n + c, where n is the parameter that the side's length
 * follows. Each index must lie between 1 and that length, which gives inequalities in i and n. If eliminating
 * i and then n (Fourier and Motzkin) leaves a falsehood, there is no place at any size. What is not of that
 * form is left out, which can only lose a warning. */
#include "lang/problem/reach.h"

#include "base/modular.h"
#include "lang/tree.h"

/* Coefficients stay within 2^24, so the two eliminations stay within 2^100. */
enum { LARGEST_COEFFICIENT = 1 << 24, MOST_BOUNDS = 32 };

typedef struct {
    int64_t index, size, constant;
} linear;

typedef struct {
    const int64_t *loops;
    expr_kind index; /* EXPR_ROW or EXPR_COLUMN */
    size_t size_parameter;
    linear length;
    linear bounds[MOST_BOUNDS]; /* each is at least 0 */
    size_t count;
} side;

static linear combine(linear a, int64_t times_a, linear b, int64_t times_b) {
    return (linear){a.index * times_a + b.index * times_b, a.size * times_a + b.size * times_b,
                    a.constant * times_a + b.constant * times_b};
}

static bool is_small(int64_t number) {
    return number >= -LARGEST_COEFFICIENT && number <= LARGEST_COEFFICIENT;
}

static bool is_constant(linear form) {
    return form.index == 0 && form.size == 0;
}

static bool linear_of(const side *along, const expr *node, linear *form);

static bool linear_operation(const side *along, const expr *node, linear *form) {
    linear a, b;
    if (node->count != 2 || !linear_of(along, node->operands[0], &a) ||
        !linear_of(along, node->operands[1], &b))
        return false;
    if (node->op == OP_ADD || node->op == OP_SUBTRACT)
        *form = combine(a, 1, b, node->op == OP_ADD ? 1 : -1);
    else if (node->op == OP_MULTIPLY && (is_constant(a) || is_constant(b)))
        *form = is_constant(a) ? combine(b, a.constant, a, 0) : combine(a, b.constant, b, 0);
    else
        return false;
    return true;
}

/* Any other parameter may vary with the size, or from run to run. */
static bool linear_of(const side *along, const expr *node, linear *form) {
    *form = (linear){0};
    if (node->kind == along->index)
        form->index = 1;
    else if (node->kind == EXPR_PARAMETER && node->index == along->size_parameter)
        form->size = 1;
    else if (node->kind == EXPR_VALUE || (node->kind == EXPR_LOOP && along->loops))
        form->constant = node->kind == EXPR_VALUE ? node->constant.number : along->loops[node->index];
    else if (node->kind != EXPR_OPERATION || !linear_operation(along, node, form))
        return false;
    return is_small(form->index) && is_small(form->size) && is_small(form->constant);
}

static void keep_inside(side *along, linear first, linear last) {
    if (along->count + 2 > MOST_BOUNDS)
        return;
    along->bounds[along->count++] = combine(first, 1, (linear){.constant = 1}, -1);
    along->bounds[along->count++] = combine(along->length, 1, last, -1);
}

/* An empty slice exists anywhere. */
static bool never_empty(const side *along, const expr *first, const expr *last) {
    side either = {.loops = along->loops, .size_parameter = along->size_parameter};
    for (int axis = 0; first != last && axis < 2; axis++) {
        either.index = axis ? EXPR_COLUMN : EXPR_ROW;
        linear a, b;
        if (linear_of(&either, first, &a) && linear_of(&either, last, &b))
            return is_constant(combine(b, 1, a, -1)) && b.constant >= a.constant;
    }
    return first == last;
}

static void collect_bounds(side *along, const expr *node) {
    if (!(node->uses & USES_CELLS) || expr_traits_of(node->kind)->skips_inside)
        return;
    expr *const *operands = node->operands;
    size_t axis = along->index == EXPR_COLUMN;
    linear first, last;
    if (node->kind == EXPR_CELL && linear_of(along, operands[axis], &first))
        keep_inside(along, first, first);
    if (node->kind == EXPR_SLICE && never_empty(along, operands[0], operands[1]) &&
        never_empty(along, operands[2], operands[3]) && linear_of(along, operands[2 * axis], &first) &&
        linear_of(along, operands[2 * axis + 1], &last))
        keep_inside(along, first, last);
    for (size_t k = 0; k < node->count; k++)
        collect_bounds(along, operands[k]);
}

/* The values of n that are left, as fractions whose denominators are positive, or 0 for no limit. */
typedef struct {
    int128 least, least_per, most, most_per;
    bool empty;
} size_range;

static void restrict_size(size_range *range, linear bound) {
    if (bound.size == 0) {
        range->empty |= bound.constant < 0;
    } else if (bound.size > 0 && -bound.constant * range->least_per > range->least * bound.size) {
        range->least = -bound.constant;
        range->least_per = bound.size;
    } else if (bound.size < 0 && bound.constant * range->most_per < range->most * -bound.size) {
        range->most = bound.constant;
        range->most_per = -bound.size;
    }
}

static bool has_no_solution(const side *along) {
    size_range range = {.least = -1, .most = 1};
    const linear *end = along->bounds + along->count;
    for (const linear *lower = along->bounds; lower < end; lower++) {
        if (lower->index == 0)
            restrict_size(&range, *lower);
        for (const linear *upper = along->bounds; lower->index > 0 && upper < end; upper++)
            if (upper->index < 0)
                restrict_size(&range, combine(*lower, -upper->index, *upper, lower->index));
    }
    return range.empty || range.least * range.most_per > range.most * range.least_per;
}

static size_t first_parameter(const expr *node) {
    size_t found = node->kind == EXPR_PARAMETER ? node->index : SIZE_MAX;
    for (size_t k = 0; found == SIZE_MAX && k < node->count; k++)
        found = first_parameter(node->operands[k]);
    return found;
}

static bool leaves_side(const rule *tested, expr_kind index, const expr *length) {
    side along = {.loops = tested->loops, .index = index, .size_parameter = first_parameter(length)};
    if (!linear_of(&along, length, &along.length))
        along =
            (side){.loops = tested->loops, .index = index, .size_parameter = SIZE_MAX, .length = {.size = 1}};
    keep_inside(&along, (linear){.index = 1}, (linear){.index = 1});
    size_t own = along.count;
    collect_bounds(&along, tested->form->condition);
    return along.count > own && has_no_solution(&along);
}

static bool is_literal(const expr *node) {
    bool literal = !expr_reads_parameter(node);
    for (size_t k = 0; literal && k < node->count; k++)
        literal = is_literal(node->operands[k]);
    return literal;
}

bool rule_applies_nowhere(const model *parsed, const rule *tested) {
    const statement *repeated = tested->form->statement;
    rule known = *tested;
    for (size_t k = 0; k < repeated->loop_count; k++)
        if (!is_literal(repeated->loops[k].first) || !is_literal(repeated->loops[k].last))
            known.loops = NULL; /* at another size it has other repeats */
    if (repeated->filter && !is_literal(repeated->filter))
        known.loops = NULL;
    return (!parsed->wrap_rows && leaves_side(&known, EXPR_ROW, parsed->rows)) ||
           (!parsed->wrap_columns && leaves_side(&known, EXPR_COLUMN, parsed->columns));
}
