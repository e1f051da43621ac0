/* Parts of a model as a listing writes them: in the model's own words, with some parts given other names. */
#pragma once

#include "explain/phrase.h"
#include "lower/lowered.h"

/* How tightly the words must hold together to stand in a place, from the loosest. The order matters. */
typedef enum {
    BINDS_ANY,
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_ATOM
} binding_power;

/* Adds brackets if the words hold together less tightly. */
const char *spell_bound(phrasebook *book, const char *words, binding_power wanted);

/* Takes off brackets that hold all of the words. */
const char *spell_unbound(phrasebook *book, const char *words);

/* "not (a < b)" as "a >= b" where that is simple. */
const char *spell_negation(phrasebook *book, const char *words);

/* With a minus sign before all of it. */
const char *spell_opposite(phrasebook *book, const char *words);

/* With plus signs, or a minus where a term begins with one that holds for all of it. */
const char *spell_sum(phrasebook *book, const phrase_list *terms);
const char *spell_plus(phrasebook *book, const char *left, const char *right);

/* Whether a short name in it stands for something that reads an index, which spell_with cannot reach. */
bool spell_hides_index(const lowered *node);

/* Puts an expression in place of a name, wherever that stands as a word of its own. */
const char *spell_with(phrasebook *book, const char *words, const char *name, const char *replacement);

/* The same for the name plus a number, which is added to any that follows: with -1, `a[i+1]` becomes `a[i]`.
 */
const char *spell_shifted(phrasebook *book, const char *words, const char *name, int64_t shift);

/* The `for`s of a statement and their `if`, with a space before them; or "". */
const char *spell_loops(phrasebook *book, const statement *repeated);

/* The model's symbols as a set or a range: "0..1", "{head, tail}". */
const char *spell_symbols(phrasebook *book, const model *parsed);

/* The wanted name, or one like it that the model does not use. */
const char *spell_fresh(phrasebook *book, const model *parsed, const char *wanted);

/* The name of a node, or NULL if it is written out. */
typedef const char *node_namer(const void *job, const lowered *node);

/* An expression whose reads may have names. */
const char *spell_named(phrasebook *book, const lowered *node, node_namer *name_of, const void *job);

static inline const char *spell_node(phrasebook *book, const lowered *node) {
    return phrase_source(book, node->where);
}

static inline const char *spell_expr(phrasebook *book, const expr *node) {
    return phrase_source(book, expr_span(node));
}

/* The same, as spell_bound. */
static inline const char *spell_node_bound(phrasebook *book, const lowered *node, binding_power wanted) {
    return spell_bound(book, spell_node(book, node), wanted);
}

static inline const char *spell_expr_bound(phrasebook *book, const expr *node, binding_power wanted) {
    return spell_bound(book, spell_expr(book, node), wanted);
}

/* The sign of an operation, as "<=", or the name of its function, as "gcd". */
const char *spell_operator(operation op);
bool spell_is_function(operation op);

/* One term of a total, a `count` or a `sum`, where `own` is the cell that a fold meets. */
const char *spell_term(phrasebook *book, const lowered *total, const char *own);

/* A parameter's value: "3", "[1, 2]", "[[1, 2], [3, 4]]", or a word in quotes. */
const char *spell_binding(phrasebook *book, const problem *question, size_t parameter_index);
