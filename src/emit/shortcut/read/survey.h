/* What every shortcut first finds out about a model. A shortcut marks the rules that its formula covers, and
 * may write its program only if none is left. */
#pragma once

#include "emit/shortcut/read/affine.h"

enum { MOST_CLAIMS = 64, MOST_LISTED = 256 };

/* Sums of a few such sizes fit in 64 bits. */
#define FAR_SIZE ((int64_t)2e18)

/* A rule or a weight. */
typedef struct {
    const lowered_rule *rule;
    const statement *repeats;
    bool truth; /* that the rule must have */
    bool covered;
} claim;

typedef struct {
    program *code;
    translation here; /* its row is a variable called i */
    claim rules[MOST_CLAIMS], weights[MOST_CLAIMS];
    size_t rule_count, weight_count;

    /* The rest is of a sequence. Its symbols are one range, or a short list of constants, or both. */
    affine length;
    snippet cells, symbols; /* how many */
    bool is_range;
    affine first, last;
    value listed[MOST_LISTED];
    size_t listed_count;
} survey;

#define EACH_OPEN_RULE(one, of)                                                                              \
    for (claim * (one) = (of)->rules; (one) < (of)->rules + (of)->rule_count; (one)++)                       \
        if (!(one)->covered)

/* Writes the reading of the input. NULL if the model is of another family, or has what no shortcut takes. */
survey *survey_model(program *code, family wanted);

/* The same for a sequence. The program stops if it has more cells or symbols than `largest`. */
survey *survey_sequence(program *code, int64_t largest);

/* Works out a size, which may be from 0 to `largest`. */
snippet survey_size(survey *of, const expr *size, const char *wish, int64_t largest);

/* Whether each rule and each weight is covered. */
bool survey_is_covered(const survey *of);

/* Whether the modulus is a prime that is known before the program runs. */
bool survey_has_prime(const survey *of);

static inline bool claim_repeats(const claim *one) {
    return one->repeats->loop_count || one->repeats->filter;
}

/* Whether the node is this fold of the cells from `first` to `last`; of all the cells. */
bool survey_is_fold(const survey *of, const lowered *node, fold_kind fold, affine first, affine last);
bool survey_is_whole(const survey *of, const lowered *node, fold_kind fold);

/* The V of count(V, ...), if that is one value. Else NULL. */
const lowered *counted_value(const lowered *node);

/* The one cell that the rule reads, or NULL. */
const lowered *survey_only_cell(const survey *of, const lowered_rule *checked);

/* Whether the node is x[i + *offset]. */
bool survey_cell_offset(const survey *of, const lowered *node, int64_t *offset);

/* Whether the rule reads x[i] and no other cell. */
bool survey_reads_own_cell(const survey *of, const lowered_rule *checked);

/* The value of a rule that reads one cell, if that holds the symbol. */
snippet survey_with_symbol(const translation *here, const lowered_rule *checked, snippet symbol);

/* Opens the blocks that go through the places of a claim that reads one cell, and returns that cell. */
snippet survey_each_cell(const survey *of, const claim *one, translation *here);

/* Whether the claim is broken, given the value of its rule. */
snippet claim_is_broken(program *code, const claim *one, snippet result);

/* Whether the claim is just least <= count(c) <= most for each symbol c of the range. */
bool survey_bounds_each_count(const survey *of, const claim *one, int64_t *least, int64_t *most);
