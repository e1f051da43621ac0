#include "emit/shortcut/read/affine.h"

#include "scheme/alike.h"

#include <stdlib.h>

static const int64_t LARGEST_FACTOR = 1 << 30, LARGEST_CONSTANT = (int64_t)1 << 61;

bool lowered_is_scalar(const lowered *node) {
    switch (node->kind) {
    case LOWERED_CONSTANT:
    case LOWERED_PARAMETER:
    case LOWERED_LOOP:
    case LOWERED_INDEX:
    case LOWERED_LENGTH:
    case LOWERED_ELEMENT:
    case LOWERED_OPERATION:
    case LOWERED_NOT:
    case LOWERED_AND:
    case LOWERED_OR:
        return true;
    case LOWERED_MEMBER:
    case LOWERED_CELL:
    case LOWERED_FOLD:
    case LOWERED_PLACES:
    case LOWERED_TRACKER:
    case LOWERED_IF:
    case LOWERED_AT:
    case LOWERED_APPLY:
    case LOWERED_OVER:
    case LOWERED_COMPARISON:
    case LOWERED_CARRIED:
    case LOWERED_STEP:
        break;
    }
    return false;
}

bool same_atom(program *code, const lowered *a, const lowered *b) {
    if (a == b || !a || !b || a->kind != b->kind || a->uses != b->uses)
        return a == b;
    if (a->kind == LOWERED_INDEX || a->kind == LOWERED_LOOP)
        return a->kind == LOWERED_INDEX || a->index == b->index;
    if (a->kind == LOWERED_CELL)
        return affine_equal(code, affine_of(code, a->area->first[AXIS_ROWS]),
                            affine_of(code, b->area->first[AXIS_ROWS]));
    if (!lowered_is_scalar(a))
        return !(a->uses & USES_LOOP) && texts_same(a->where, b->where);
    bool same = a->count == b->count && a->op == b->op && a->index == b->index &&
                value_equal(a->constant, b->constant);
    for (size_t k = 0; same && k < a->count; k++)
        same = same_atom(code, a->operands[k], b->operands[k]);
    return same;
}

affine affine_atom(const lowered *atom) {
    return (affine){.count = 1, .terms = {{atom, 1}}};
}

affine affine_index(void) {
    static const lowered row = {.kind = LOWERED_INDEX, .uses = USES_ROW};
    return affine_atom(&row);
}

int64_t affine_take(program *code, affine *form, const lowered *atom) {
    for (size_t k = 0; k < form->count; k++) {
        int64_t factor = form->terms[k].factor;
        if (same_atom(code, form->terms[k].atom, atom)) {
            form->terms[k] = form->terms[--form->count];
            return factor;
        }
    }
    return 0;
}

affine affine_add(program *code, affine a, int64_t factor, affine b) {
    int128 constant = a.constant + (int128)factor * b.constant;
    a.lost |= b.lost || constant > LARGEST_CONSTANT || constant < -LARGEST_CONSTANT;
    a.constant = a.lost ? 0 : (int64_t)constant;
    for (size_t k = 0; k < b.count && !a.lost; k++) {
        int128 sum = affine_take(code, &a, b.terms[k].atom) + (int128)factor * b.terms[k].factor;
        a.lost = sum > LARGEST_FACTOR || sum < -LARGEST_FACTOR || a.count == MOST_ATOMS;
        if (sum && !a.lost) {
            a.terms[a.count].atom = b.terms[k].atom;
            a.terms[a.count++].factor = (int64_t)sum;
        }
    }
    return a;
}

affine affine_shift(program *code, affine a, int64_t number) {
    return affine_add(code, a, 1, affine_integer(number));
}

affine affine_scale(program *code, affine a, int64_t factor) {
    return affine_add(code, affine_integer(0), factor, a);
}

/* Looks through so many `let`s, one inside another. */
static affine form_of(program *code, const lowered *node, int lets) {
    int64_t number;
    if (!context_poll(code->ctx, "reading the rules", -1))
        return (affine){.lost = true};
    if (node->kind == LOWERED_CONSTANT)
        return affine_shift(code, (affine){.lost = node->constant.named}, node->constant.number);
    if (translate_constant(code, node, &number))
        return affine_shift(code, affine_integer(0), number);
    if (node->kind == LOWERED_PARAMETER && lets &&
        code->model->parameters.at[node->index].kind == PARAMETER_LET)
        return form_of(code, lowered_of(code->model->parameters.at[node->index].definition), lets - 1);
    if (node->kind == LOWERED_ELEMENT && code->parameters[node->index].sort != SORT_NUMBER)
        return (affine){.lost = true};
    if (node->kind != LOWERED_OPERATION || !is_ring_operation(node->op))
        return affine_atom(node);
    affine a = form_of(code, node->operands[0], lets), b = form_of(code, node->operands[1], lets);
    if (node->op != OP_MULTIPLY)
        return affine_add(code, a, node->op == OP_ADD ? 1 : -1, b);
    return affine_is_constant(a)   ? affine_scale(code, b, a.constant)
           : affine_is_constant(b) ? affine_scale(code, a, b.constant)
                                   : affine_atom(node);
}

affine affine_of(program *code, const lowered *node) {
    return form_of(code, node, 2);
}

affine affine_difference(program *code, const lowered *comparison) {
    affine left = affine_of(code, comparison->operands[0]);
    return affine_add(code, left, -1, affine_of(code, comparison->operands[1]));
}

const lowered *affine_find(affine form, unsigned uses) {
    for (size_t k = 0; k < form.count && !form.lost; k++)
        if (form.terms[k].atom->uses & uses)
            return form.terms[k].atom;
    return NULL;
}

unsigned affine_uses(affine form) {
    unsigned uses = form.lost ? ~0U : 0;
    for (size_t k = 0; k < form.count; k++)
        uses |= form.terms[k].atom->uses;
    return uses;
}

bool affine_equal(program *code, affine a, affine b) {
    affine gap = affine_add(code, a, -1, b);
    return affine_is_constant(gap) && !gap.constant;
}

snippet affine_write(const translation *here, affine form) {
    program *code = here->code;
    snippet sides[2] = {snippet_integer(code, 0), snippet_integer(code, 0)};
    if (form.lost)
        program_refuse(code, (span){0}, "its numbers are too large for a closed form");
    for (size_t k = 0; k < form.count; k++) {
        snippet *side = &sides[form.terms[k].factor < 0];
        snippet term = snippet_with(code, OP_MULTIPLY, translate_as(here, form.terms[k].atom, SORT_NUMBER),
                                    llabs(form.terms[k].factor));
        *side = snippet_operation(code, OP_ADD, *side, term);
    }
    snippet above =
        snippet_with(code, form.constant < 0 ? OP_SUBTRACT : OP_ADD, sides[0], llabs(form.constant));
    return snippet_operation(code, OP_SUBTRACT, above, sides[1]);
}

static bool relation_push(relation_list *list, affine form) {
    if (form.lost || list->count == MOST_RELATIONS)
        return false;
    list->at[list->count++] = form;
    return true;
}

/* The difference must be such that `op` has this truth. */
static bool add_comparison(program *code, relation_list *list, affine gap, operation op, bool truth) {
    bool less = order_satisfies(op, -1) == truth, more = order_satisfies(op, 1) == truth;
    int64_t margin = order_satisfies(op, 0) == truth ? 0 : -1;
    return !(less && more) && (less || relation_push(list, affine_shift(code, gap, margin))) &&
           (more || relation_push(list, affine_add(code, affine_integer(margin), -1, gap)));
}

bool relations_add(program *code, relation_list *list, const lowered *node, bool truth) {
    if (node->kind == LOWERED_NOT)
        return relations_add(code, list, node->operands[0], !truth);
    if (node->kind == (truth ? LOWERED_AND : LOWERED_OR)) {
        for (size_t k = 0; k < node->count; k++)
            if (!relations_add(code, list, node->operands[k], truth))
                return false;
        return true;
    }
    if (lowered_compares(node))
        return add_comparison(code, list, affine_difference(code, node), node->op, truth);
    const value_set *set = node->set;
    if (node->kind != LOWERED_MEMBER || !truth || set->array != SIZE_MAX || set->width * set->count != 1)
        return false;
    affine item = affine_of(code, node->operands[0]), first = affine_of(code, set->items->first);
    affine last = set->items->last ? affine_of(code, set->items->last) : first;
    return relation_push(list, affine_add(code, item, -1, first)) &&
           relation_push(list, affine_add(code, last, -1, item));
}

bool relations_pin(program *code, const relation_list *list, size_t k) {
    return k + 1 < list->count && affine_equal(code, list->at[k], affine_scale(code, list->at[k + 1], -1));
}

snippet affine_bound(const translation *here, int64_t scale, affine rest) {
    program *code = here->code;
    int64_t step = llabs(scale);
    affine above = scale < 0 ? rest : affine_add(code, affine_integer(step - 1), -1, rest);
    bool divides = true;
    for (size_t k = 0; k < above.count; k++)
        divides &= above.terms[k].factor % step == 0;
    if (!divides)
        return snippet_with(code, OP_DIVIDE, affine_write(here, above), step);
    for (size_t k = 0; k < above.count; k++)
        above.terms[k].factor /= step;
    above.constant = above.constant / step - (above.constant % step < 0);
    return affine_write(here, above);
}

void affine_narrow(const translation *here, int64_t scale, affine rest, snippet ends[2]) {
    snippet bound = affine_bound(here, scale, rest), *end = &ends[scale < 0];
    *end = end->text ? snippet_operation(here->code, scale < 0 ? OP_MIN : OP_MAX, *end, bound) : bound;
}
