/* Cells, elements of the input, and slices of both. */
#include "lang/syntax/parser.h"

#include "base/text/suggest.h"

/* The index of the EXPR_OPERATION that brings an index round a seam, plus 1 for a column. */
enum { WRAPPING = 1 };

expr *make_wrapped(parser *p, expr *index, size_t axis) {
    expr *size = (expr *)(axis ? p->model->columns : p->model->rows);
    span where = index->where;
    expr *one = node_constant(p, value_of_integer(1), where);
    expr *from_zero =
        make_arithmetic(p, OP_REMAINDER, make_arithmetic(p, OP_SUBTRACT, index, one, where), size, where);
    expr *wrapped = make_arithmetic(p, OP_ADD, from_zero, one, where);
    if (wrapped)
        wrapped->index = WRAPPING + axis;
    return wrapped;
}

/* If the node is a wrapped index plus or minus something: that index before it was wrapped. */
static expr *wrapped_in(const expr *node, size_t axis) {
    if (node->kind != EXPR_OPERATION || (node->op != OP_ADD && node->op != OP_SUBTRACT))
        return NULL;
    return node->index == WRAPPING + axis ? node->operands[0]->operands[0]->operands[0]
                                          : wrapped_in(node->operands[0], axis);
}

static expr *unwrapped(parser *p, expr *node, size_t axis) {
    if (node->index == WRAPPING + axis)
        return wrapped_in(node, axis);
    return make_arithmetic(p, node->op, unwrapped(p, node->operands[0], axis), node->operands[1],
                           node->where);
}

/* Sets bounds[0] and bounds[1] to the ends of a range, or both to one index. */
static bool take_bounds(parser *p, expr *index, expr *bounds[2]) {
    bool range = index->kind == EXPR_RANGE;
    bounds[0] = range ? index->operands[0] : index;
    bounds[1] = range ? index->operands[1] : index;
    return as_index(p, bounds[0]);
}

expr *make_cells(parser *p, expr *const indices[2], size_t count, span where) {
    bool sequence = p->model->family == FAMILY_SEQUENCE;
    if (count != (sequence ? 1 : 2))
        return parser_refuse(
            p, where, "%s",
            p->model->on_graph
                ? "a cell of a graph has one index\nas in x[v]; the ends of an edge are x[u] and x[v]"
            : sequence ? "a cell of a sequence has one index\nas in x[i]"
                       : "a cell of a board has two indices\nas in x[i, j], row first");
    expr *bounds[4];
    bool slice = false;
    for (size_t axis = 0; axis < 2; axis++) {
        expr *index = axis < count ? indices[axis] : node_constant(p, value_of_integer(1), where);
        expr **ends = bounds + 2 * axis;
        if (!index || !take_bounds(p, index, ends) ||
            !node_limited(p, index, USES_POSITION, "an index of `x`"))
            return NULL;
        slice |= index->kind == EXPR_RANGE;
        /* Cells wrap by themselves, and x[i + 1] is a form that the compiler can follow. */
        if (wrapped_in(ends[0], axis) && wrapped_in(ends[0], axis) == wrapped_in(ends[1], axis)) {
            ends[0] = unwrapped(p, ends[0], axis);
            ends[1] = index->kind == EXPR_RANGE ? unwrapped(p, ends[1], axis) : ends[0];
        }
    }
    return slice ? node_new(p, EXPR_SLICE, where, 4, bounds)
                 : node_new(p, EXPR_CELL, where, 2, (expr *[]){bounds[0], bounds[2]});
}

static expr *of_array(expr *node, size_t array_index) {
    if (node)
        node->index = array_index;
    return node;
}

expr *make_element(parser *p, size_t array_index, size_t count, expr *const *indices, span where) {
    const parameter *items = &p->model->parameters.at[array_index];
    expr_kind kind = parameter_holds_fractions(items) ? EXPR_INPUT_FRACTION
                     : items->kind == PARAMETER_WORDS ? EXPR_LETTER
                                                      : EXPR_ELEMENT;
    return of_array(node_new(p, kind, where, count, indices), array_index);
}

static expr *make_input_slice(parser *p, size_t array_index, size_t count, expr *const *bounds, bool one_row,
                              span where) {
    expr *node = of_array(node_new(p, EXPR_INPUT_SLICE, where, count, bounds), array_index);
    if (node)
        node->one_row = one_row;
    return node;
}

expr *make_word(parser *p, size_t array_index, expr *which, span where) {
    return make_input_slice(p, array_index, 2, (expr *[]){which, which}, true, where);
}

static expr *index_input(parser *p, size_t array_index, expr *indices[2], size_t count, span where) {
    const parameter *items = &p->model->parameters.at[array_index];
    bool words = items->kind == PARAMETER_WORDS, one_row = indices[0]->kind != EXPR_RANGE;
    if (words && !one_row)
        return parser_refuse(p, indices[0]->where,
                             "`%s` is a list of words, and takes one at a time\n"
                             "a word is %s[k], and a part of it %s[k, p..q]",
                             items->name, items->name, items->name);
    if (!words && count != items->dimensions)
        return parser_refuse(p, where, "`%s` takes %s\nas in %s[%s]", items->name,
                             items->dimensions == 1 ? "one index" : "two indices", items->name,
                             items->dimensions == 1 ? "i" : "i, j");
    expr *bounds[4];
    for (size_t k = 0; k < count; k++)
        if (!take_bounds(p, indices[k], bounds + 2 * k))
            return NULL;
    if (words && count == 1)
        return make_word(p, array_index, indices[0], where);
    return one_row && indices[count - 1]->kind != EXPR_RANGE
               ? make_element(p, array_index, count, indices, where)
               : make_input_slice(p, array_index, 2 * count, bounds, one_row, where);
}

/* subscripts = "[" expression ["," expression] "]" */
size_t parse_indices(parser *p, expr *indices[2]) {
    size_t count = 0;
    p->next++;
    do {
        if (!(indices[count++] = parse_expression(p)))
            return 0;
    } while (count < 2 && parser_accept(p, ","));
    return parser_expect(p, "]",
                         parser_at(p, ",")
                             ? "there are at most two indices: three dimensions are not supported"
                             : "there are at most two indices")
               ? count
               : 0;
}

expr *parse_subscripts(parser *p, expr *subject) {
    const token *name = p->next - 1;
    span spelling = parser_span(p, name);
    bool word = subject->kind == EXPR_INPUT_SLICE && subject->one_row && subject->count == 2;
    if (subject->kind != EXPR_WHOLE && subject->kind != EXPR_ARRAY && !word) {
        suggestion near = suggest_begin(spelling.source->text + spelling.offset, spelling.length);
        suggest_offer(&near, "x");
        for (size_t k = 0; k < p->model->parameters.count; k++)
            if (p->model->parameters.at[k].dimensions > 0)
                suggest_offer(&near, p->model->parameters.at[k].name);
        for (size_t k = 0; k < p->lets.count; k++)
            if (p->lets.at[k].indexed)
                suggest_offer(&near, p->lets.at[k].spelling);
        return parser_refuse(p, spelling, "`" SPAN_FORMAT "` is not an array\n%s", SPAN_TEXT(spelling),
                             suggest_hint(&near, "the cells are `x`, and `input a[n]` declares an array"));
    }
    expr *indices[2] = {NULL, NULL};
    size_t count = parse_indices(p, indices);
    span where = parser_since(p, name);
    if (count == 0)
        return NULL;
    if (word)
        return count == 1
                   ? index_input(p, subject->index, (expr *[]){subject->operands[0], indices[0]}, 2, where)
                   : parser_refuse(p, where, "a word takes one index\nits characters count from 1");
    return subject->kind == EXPR_WHOLE ? make_cells(p, indices, count, where)
                                       : index_input(p, subject->index, indices, count, where);
}
