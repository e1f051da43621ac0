/* A formula counts the outcomes by the value of one total. This reads the rules, the weights and the average
 * that see only that total, and writes the sum over the values that they accept:
 *
 *     summation_begin(&sum);
 *     summation_narrow(&sum, least, most);     then whatever tables the formula needs, up to sum.most
 *     summation_each(&sum);                    then whatever it needs for sum.total
 *     return summation_end(&sum, count);
 */
#pragma once

#include "emit/shortcut/read/survey.h"

/* Starts as {.of = of}, perhaps with a `measure`. */
typedef struct summation summation;
struct summation {
    survey *of;
    /* Rewrites the reads in a form as *scale times the total, and the rest. Without it, the total is the one
     * read that there is, `statistic`. */
    bool (*measure)(summation *sum, affine *form, int64_t *scale);
    const lowered *statistic;

    relation_list bounds; /* of each, scale * total + form >= 0 */
    int64_t scales[MOST_RELATIONS];
    bool pinned; /* the bounds leave one value at most */
    const claim *conditions[MOST_CLAIMS], *weights[MOST_CLAIMS];
    size_t condition_count, weight_count;
    bool seen; /* something reads the total */
    bool failed, single;
    snippet total, least, most;
};

/* Covers the rules and weights that use no index and no `for`, and name no single cell. False if one of them,
 * or the average, sees more than the total. */
bool summation_read(summation *sum);

/* Whether only the bounds matter, so that all the values between them may be counted at once. */
bool summation_is_plain(const summation *sum);

/* Declares the answer. Blocks that are opened after this may be left open. */
void summation_begin(summation *sum);

/* Given the values that the total can have, opens a block in which sum->least <= sum->most. */
void summation_narrow(summation *sum, const char *wish, snippet least, snippet most);
void summation_each(summation *sum);

/* Adds the number of outcomes, and prints the answer. */
bool summation_end(summation *sum, const char *count);
