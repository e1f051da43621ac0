/* The work of scheme_derive. A failure is left in the context, and the work goes on harmlessly. */
#pragma once

#include "scheme/scheme.h"

enum { IN_A_GENERAL_LINE = -1, INSIDE_A_SUM = -2 }; /* for fixed_place */

typedef struct {
    ways_context *ctx;
    scheme *made;
    const model *model;
    const binding *given;
    const lowered *memo; /* the node to remember in place of the last cell, or NULL */
    int64_t fixed_place; /* that of the definition's line being read; negative in other inner rules; else 0 */
    scheme_part spare;   /* stands for a part that could not be made */
} deriver;

#define KEEP(work, list, ...) POOL_PUSH((work)->ctx, &(work)->made->pool, list, __VA_ARGS__)

static inline bool derive_refuse(const deriver *work, span where, const char *why) {
    return fail_at(work->ctx, WAYS_LIMIT, where.source ? where : work->model->shape,
                   "this is in the way: %s\n`ways solve` gives the answer", why);
}

static inline void derive_refuse_reach(const deriver *work, span where) {
    derive_refuse(work, where, "a state would have to remember too many cells for it");
}

static inline knowledge derive_knowledge(const deriver *work, const scheme_turn *turn) {
    bool unrolled = turn && turn->unrolled;
    return (knowledge){work->model, work->given, unrolled ? turn->loops : NULL,
                       unrolled ? turn->statement->loop_count : 0};
}

/* In reads.c. A site for the rule, with its reads bound to parts; or NULL. `must` is 1 if it is required, -1
 * if it is forbidden, and else 0. */
scheme_site *derive_site(deriver *work, const lowered *node, const scheme_turn *turn, int must);

/* Splits the goal or a weight into gains and the finish. False, with nothing done, if it gains nothing. */
bool derive_gains(deriver *work, const lowered *node, const scheme_turn *turn, bool always);

/* In parts.c. The part that is the same as this one, which is added if it is new. */
scheme_part *derive_part(deriver *work, scheme_part wanted);

/* Makes the sites and the automata of the shares. */
void derive_shares(deriver *work, share_list *shares);

/* In reach.c. Sets when the site is worked out, and how many values of each part the state must hold for it.
 */
void derive_reach(deriver *work, scheme_site *site);

/* In tables.c. */
void derive_matcher(deriver *work, scheme_part *part);
void derive_tiles(deriver *work);
void derive_attacks(deriver *work);
