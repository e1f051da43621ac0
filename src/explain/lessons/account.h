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

/* What the second table hands on: its own entry, and the gain for each way in the first. */
const char *account_sums_words(phrasebook *book, const char *sums, const char *entry, const char *gain,
                               bool bracketed);

/* Lists an update in the recurrence, on two lines if it is long. */
void account_list_update(const account *asked, int depth, const char *to, const char *from,
                         const char *price);

/* Lists how an entry goes into the answer. `sums` is its entry in the second table. If it is the only one and
 * there is nothing to judge, that is one equation. */
void account_list_answer(const account *asked, int depth, const char *entry, const char *sums);

/* Only the last lines of that: `top` goes into the answer, and for an average `entry` into its divisor. */
void account_list_result(const account *asked, int depth, const char *top, const char *entry,
                         const char *price);

/* As account_list_answer, on a sheet. False on a fault. */
bool account_close(const account *asked, worksheet *sheet, const int64_t *totals, uint32_t entry,
                   uint32_t sums);

/* Makes the entries of the answer, once all the others are made. */
void account_open_answer(const account *asked, worksheet *sheet);

/* Sets `amount` to the share, of a total that has gained so much. False on a fault. */
bool account_share(worksheet *sheet, const goal_share *share, mpq_t amount);

/* Adds to a total, and reduces it. False on a fault. */
bool account_gain(worksheet *sheet, const kept_total *kept, int64_t gain, int64_t *total);

/* "[3][0]" and "s=3 t=0" */
const char *account_key(const account *asked, worksheet *sheet, const int64_t *totals, bool as_label);

/* " * S", and the sentence that tells what that is. */
const char *account_cost_factor(const account *asked);
const char *account_cost_words(const account *asked);
