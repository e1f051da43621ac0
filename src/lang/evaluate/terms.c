/* Runs through `for`s and places, and combines the terms that are found there. */
#include "lang/evaluate/evaluator.h"

typedef struct {
    evaluator *walk;
    const statement *repeated;
    size_t *allowance;
    loop_visitor *visit;
    void *job;
    bool ended;
    scope at;
    int64_t loops[MOST_SLOTS];
} repetition;

static fault repeat_from(repetition *run, size_t depth) {
    const statement *repeated = run->repeated;
    int64_t first = 1, last;
    if (depth == repeated->loop_count) {
        int64_t passes = 1;
        fault kind =
            repeated->filter ? evaluator_integer(run->walk, repeated->filter, &run->at, &passes) : FAULT_NONE;
        run->ended = kind == FAULT_NONE && passes && !run->visit(run->job, run->loops);
        return kind;
    }
    const loop *range = &repeated->loops[depth];
    fault kind = evaluator_integer(run->walk, range->first, &run->at, &first);
    if (kind != FAULT_NONE ||
        (kind = evaluator_integer(run->walk, range->last, &run->at, &last)) != FAULT_NONE || last < first)
        return kind;
    uint64_t beyond_first = (uint64_t)last - (uint64_t)first;
    if (run->allowance && beyond_first >= *run->allowance)
        return evaluator_blame(run->walk, FAULT_TOO_MANY_REPEATS, range->last);
    if (run->allowance)
        *run->allowance -= beyond_first + 1;
    for (int64_t next = first;; next++) {
        run->loops[repeated->first_slot + depth] = next;
        kind = evaluator_tick(run->walk) ? repeat_from(run, depth + 1) : FAULT_STOPPED;
        if (kind != FAULT_NONE || run->ended || next == last)
            return kind;
    }
}

static fault run_loops(repetition *run, const scope *outer) {
    for (size_t slot = 0; slot < run->repeated->first_slot; slot++)
        if (run->repeated->outer_slots >> slot & 1)
            run->loops[slot] = outer->loops[slot];
    run->at = *outer;
    run->at.loops = run->loops;
    return repeat_from(run, 0);
}

fault problem_repeat(ways_context *ctx, const problem *question, const statement *repeated, scope at,
                     size_t *allowance, loop_visitor *visit, void *job, const expr **culprit) {
    evaluator walk = {.ctx = ctx, .question = question};
    repetition run = {
        .walk = &walk, .repeated = repeated, .allowance = allowance, .visit = visit, .job = job};
    return evaluator_report(&walk, run_loops(&run, &at), culprit);
}

typedef struct {
    evaluator *walk;
    const expr *term;
    scope at;
    term_visitor *visit;
    void *job;
    fault outcome;
} term_search;

static bool visit_term(void *job, const int64_t *loops) {
    term_search *search = job;
    bool applies, done = false;
    search->at.loops = loops;
    search->outcome = evaluator_applies(search->walk, search->term, &search->at, &applies);
    if (search->outcome == FAULT_NONE && applies)
        search->outcome = search->visit(search->walk, search->job, search->term, &search->at, &done);
    return search->outcome == FAULT_NONE && !done;
}

static fault visit_places(term_search *search) {
    unsigned indices = search->term->uses & (USES_ROW | USES_COLUMN | USES_STEP);
    for (size_t passed = 0; evaluator_next_place(search->walk, indices ? indices : USES_ROW | USES_COLUMN,
                                                 passed, &search->at) &&
                            visit_term(search, search->at.loops);)
        passed++;
    return search->outcome;
}

fault evaluator_terms(evaluator *walk, const expr *node, const scope *at, term_visitor *visit, void *job) {
    term_search search = {walk, node->operands[0], *at, visit, job, FAULT_NONE};
    if (node->kind != EXPR_OVER)
        return visit_places(&search);
    repetition run = {.walk = walk, .repeated = node->repeats, .visit = visit_term, .job = &search};
    walk->open_loops++;
    fault kind = run_loops(&run, at);
    walk->open_loops--;
    return kind != FAULT_NONE ? kind : search.outcome;
}

fault evaluator_modulus(evaluator *walk, const expr *node, const scope *at, int64_t *modulus) {
    *modulus = 0;
    if (node->over != OVER_PRODUCT || node->op != OP_REMAINDER)
        return FAULT_NONE;
    fault kind = evaluator_integer(walk, node->operands[1], at, modulus);
    return kind == FAULT_NONE && *modulus == 0 ? evaluator_blame(walk, FAULT_DIVISION_BY_ZERO, node) : kind;
}

bool tally_add(ways_context *ctx, tally *so_far, over_kind over, int64_t modulus, value term) {
    bool first = so_far->terms++ == 0;
    so_far->met_name |= term.named;
    if (over == OVER_DISTINCT) {
        uint32_t key[] = {(uint32_t)term.number, (uint32_t)((uint64_t)term.number >> 32), term.named};
        return intern_add(ctx, &so_far->seen, key, COUNT_OF(key)) != NO_ID;
    }
    if (over == OVER_PRODUCT) {
        int128 product = (first ? 1 : so_far->amount) * term.number;
        so_far->amount = modulus ? product % modulus : clamp_past_64_bits(product);
    } else if (over == OVER_SUM) {
        so_far->amount += term.number;
    } else if (over == OVER_XOR) {
        so_far->amount ^= term.number;
    } else if (over == OVER_ALL || over == OVER_ANY) {
        so_far->amount = term.number != 0; /* the last term that is looked at decides */
    } else if (first || (term.number < so_far->amount) == (over == OVER_MIN)) {
        so_far->amount = term.number;
    }
    return true;
}

fault tally_result(const tally *so_far, over_kind over, int64_t modulus, int64_t *number) {
    int128 amount = over == OVER_DISTINCT ? (int128)intern_count(&so_far->seen)
                    : so_far->terms > 0   ? so_far->amount
                                          : over == OVER_PRODUCT || over == OVER_ALL;
    if (so_far->met_name && over != OVER_DISTINCT)
        return FAULT_NAMED_SYMBOL;
    if (so_far->terms == 0 && (over == OVER_MIN || over == OVER_MAX))
        return FAULT_EMPTY_SLICE;
    amount = modulus ? (amount + modulus) % modulus : amount;
    *number = (int64_t)amount;
    return *number == amount ? FAULT_NONE : FAULT_OVERFLOW;
}

typedef struct {
    const expr *node;
    int64_t modulus;
    tally so_far;
} combination;

static fault add_term(evaluator *walk, void *job, const expr *term, const scope *at, bool *done) {
    combination *all = job;
    over_kind over = all->node->over;
    value found = {0};
    fault kind = over == OVER_DISTINCT ? evaluator_value(walk, term, at, &found)
                                       : evaluator_integer(walk, term, at, &found.number);
    if (kind != FAULT_NONE)
        return kind;
    found.number = all->node->kind == EXPR_PLACES ? found.number != 0 : found.number;
    *done = over == (found.number ? OVER_ANY : OVER_ALL);
    return tally_add(walk->ctx, &all->so_far, over, all->modulus, found) ? FAULT_NONE : FAULT_STOPPED;
}

fault evaluator_combine(evaluator *walk, const expr *node, const scope *at, int64_t *number) {
    combination all = {.node = node};
    fault kind = evaluator_modulus(walk, node, at, &all.modulus);
    if (kind == FAULT_NONE)
        kind = evaluator_terms(walk, node, at, add_term, &all);
    if (kind == FAULT_NONE)
        kind = evaluator_blame(walk, tally_result(&all.so_far, node->over, all.modulus, number), node);
    if (node->over == OVER_DISTINCT)
        intern_free(walk->ctx, &all.so_far.seen);
    return kind;
}
