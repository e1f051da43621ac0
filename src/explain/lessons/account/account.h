/* What a model asks of the totals of a whole outcome. A goal that only adds totals up is carried in the
 * table's values. Any other total is a part of the state, and is judged at the end. */
#pragma once

#include "explain/lesson.h"
#include "explain/worked/spelling.h"

enum { MOST_KEPT_TOTALS = 3, MOST_SHARES = 6, MOST_FACTORS_OF_WEIGHT = 8 };

typedef struct {
    const lowered *read, *modulus; /* the modulus, or NULL */
    const lowered *whole;          /* the read, or its remainder */
    const char *name;
} kept_total;

/* The goal gains factor * read. One of the two may be NULL. */
typedef struct {
    const lowered *read, *factor;
    bool negated;
} goal_share;

/* A factor of the weight. With a base, it is that to the power of the total `node`. */
typedef struct {
    const rule_form *form;
    const lowered *node, *base;
    bool at_end;
} weight_factor;

typedef struct {
    lesson *told;
    const model *parsed;
    bool fits; /* else the model asks more than this can tell */
    bool best, averages;
    bool goal_adds; /* the goal is its shares; for an average, a second table then adds them up */
    size_t total_count, share_count, factor_count;
    kept_total totals[MOST_KEPT_TOTALS];
    goal_share shares[MOST_SHARES];
    weight_factor factors[MOST_FACTORS_OF_WEIGHT];
} account;

/* Only a lesson that keeps a second table sets `adds_averages`. */
account account_of(lesson *told, bool adds_averages);

/* Whether the rule or the weight waits for the totals. */
bool account_waits(const account *asked, const lowered *node);

/* The total that the node is, or NULL. */
const kept_total *account_find_total(const account *asked, const lowered *node);

/* Whether a second table, `sums`, adds up the goal of an average. */
static inline bool account_has_sums(const account *asked) {
    return asked->averages && asked->goal_adds;
}

/* In words.c. */

/* The totals as subscripts, each with this before its name: "[new_s][new_t]". */
const char *account_subscripts(const account *asked, const char *prefix);

/* "s" or "(s, t)" */
const char *account_names(const account *asked);

/* Says what the totals of a state are. */
void account_tell_totals(const account *asked);

/* What an entry of the table is: "the number of", "the greatest `goal` among". */
const char *account_value_words(const account *asked);

/* The share, where `term` is what its total gains. */
const char *account_share_words(const account *asked, const goal_share *share, const char *term);

/* The line that skips what breaks the rule. */
const char *account_skip_words(phrasebook *book, const rule_form *form, const char *condition);

/* One factor for all the repeats of the weight's `for`s. */
const char *account_factor_words(phrasebook *book, const rule_form *form, const char *factor);

/* "to += from * price", or "to = max(to, from + price)". The price may be "". */
const char *account_update(const account *asked, const char *to, const char *from, const char *price);

/* The entries of one state as a listing names them. `sums` is NULL if there is no second table. */
typedef struct {
    const char *ways, *sums;
} entry_names;

/* Lists how `from` is handed on to `to`. The weight and the gain may be "". */
void account_list_step(const account *asked, int depth, entry_names to, entry_names from, const char *weight,
                       const char *gain);

/* What a last state adds to the top of an average, if the end adds this gain or "". */
const char *account_top_words(phrasebook *book, entry_names last, const char *gain);

/* Lists how a last state goes into the answer. If it is the only one and
 * there is nothing to judge, that is one equation. */
void account_list_answer(const account *asked, int depth, entry_names last);

/* Only the last lines of that: `top` goes into the answer, and for an average `entry` into its divisor. */
void account_list_result(const account *asked, int depth, const char *top, const char *entry,
                         const char *price);

/* " * T", and the sentence that tells what that is. */
const char *account_cost_factor(const account *asked);
const char *account_cost_words(const account *asked);

/* In fill.c. */

/* The entries of one state: in the table of the ways, and in the second table. Either may be NO_ID. */
typedef struct {
    uint32_t ways, sums;
} entry_pair;

/* Where the last states go. With `sums` the answer is a sum of gains, and the ways go into its divisor. */
static inline entry_pair account_answer_entries(const worksheet *sheet, bool sums) {
    return sums ? (entry_pair){sheet->divisor, sheet->answer} : (entry_pair){sheet->answer, NO_ID};
}

/* As account_list_answer, on a sheet. False on a fault. */
bool account_close(const account *asked, worksheet *sheet, const int64_t *totals, entry_pair last);

/* Adds what `from` gives to `to`, by a choice with this weight and this gain. */
void account_hand_on(const account *asked, worksheet *sheet, entry_pair to, entry_pair from,
                     const mpq_t weight, const mpq_t gain, const char *by);

/* Makes the entries of the answer, once all the others are made. */
void account_open_answer(const account *asked, worksheet *sheet);

/* Sets `amount` to the share, of a total that has gained so much. False on a fault. */
bool account_share(worksheet *sheet, const goal_share *share, mpq_t amount);

/* Adds to a total, and reduces it. False on a fault. */
bool account_gain(worksheet *sheet, const kept_total *kept, int64_t gain, int64_t *total);

/* "[3][0]" and "s=3 t=0" */
const char *account_key(const account *asked, worksheet *sheet, const int64_t *totals, bool as_label);
