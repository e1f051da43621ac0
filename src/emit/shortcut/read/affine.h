/* An expression as a constant plus multiples of atoms. An atom is any node that is no sum and no multiple,
 * such as a parameter that the program reads, `i`, a cell or `n / 2`. What is shown of these forms holds for
 * every input. */
#pragma once

#include "emit/expression.h"

enum { MOST_ATOMS = 8, MOST_RELATIONS = 8 };

typedef struct {
    int64_t constant;
    size_t count;
    struct {
        const lowered *atom;
        int64_t factor;
    } terms[MOST_ATOMS];
    bool lost; /* it grew too large, or is no number; it then equals nothing, and uses everything */
} affine;

/* Whether it is a constant, a name, an element, or an operator on those: it has no set, area or inner rule.
 */
bool lowered_is_scalar(const lowered *node);

/* Whether the two are sure to have the same value. */
bool same_atom(program *code, const lowered *a, const lowered *b);

affine affine_of(program *code, const lowered *node);
affine affine_atom(const lowered *atom);

static inline affine affine_integer(int64_t number) {
    return (affine){.constant = number};
}

/* The variable i. */
affine affine_index(void);

/* a + factor * b */
affine affine_add(program *code, affine a, int64_t factor, affine b);
affine affine_shift(program *code, affine a, int64_t number);
affine affine_scale(program *code, affine a, int64_t factor);

/* The left side of a comparison, less the right. */
affine affine_difference(program *code, const lowered *comparison);

/* Takes the atom out of the form, and returns its factor. */
int64_t affine_take(program *code, affine *form, const lowered *atom);

/* The first atom that uses any of this, or NULL. */
const lowered *affine_find(affine form, unsigned uses);
unsigned affine_uses(affine form);
bool affine_equal(program *code, affine a, affine b);

static inline bool affine_is_constant(affine form) {
    return !form.lost && !form.count;
}

snippet affine_write(const translation *here, affine form);

/* Forms that must all be 0 or more. An equality is a form and then its opposite. */
typedef struct {
    affine at[MOST_RELATIONS];
    size_t count;
} relation_list;

/* Adds those that say just that the node has this truth. False if none do. */
bool relations_add(program *code, relation_list *list, const lowered *node, bool truth);

/* Whether the forms k and k + 1 make an equality. */
bool relations_pin(program *code, const relation_list *list, size_t k);

/* The least t for which scale * t + rest >= 0; or the greatest, if the scale is negative. */
snippet affine_bound(const translation *here, int64_t scale, affine rest);

/* Brings the least and the greatest t within that bound. An end without a text has had no bound yet. */
void affine_narrow(const translation *here, int64_t scale, affine rest, snippet ends[2]);
