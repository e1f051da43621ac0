/* A rule is evaluated at each of n places, so `max(a)` or `sum(a[1..i])` in it must not read all of `a` each
 * time. The problem keeps the value of each function that is the same everywhere, and the running sums of
 * each array. They are made when first needed. Threads share them: the first to claim one fills it, and the
 * others do without until it is ready. */
#include "lang/evaluate/evaluator.h"

#include <stdatomic.h>

enum { MEMO_EMPTY, MEMO_CLAIMED, MEMO_READY };

/* One for each parameter, and then one for each node that has a `memo`. */
struct memo {
    atomic_int state;
    bool exact;
    value held;
    mpq_t fraction;
    int128 *sums; /* of the array's first k values */
    int64_t *counts;
};

static size_t count_memos(const model *parsed) {
    return parsed->parameters.count + parsed->memo_count;
}

bool memos_begin(ways_context *ctx, problem *question) {
    const model *parsed = question->model;
    return (parsed->memo_count == 0 && parsed->inputs.count == 0) ||
           (question->memos = arena_new(ctx, &question->pool, count_memos(parsed), sizeof *question->memos));
}

void memos_end(ways_context *ctx, problem *question) {
    for (size_t k = 0; question->memos && k < count_memos(question->model); k++) {
        if (question->memos[k].exact)
            mpq_clear(question->memos[k].fraction);
        MEMORY_FREE_ALL(ctx, question->memos[k].sums, question->memos[k].counts);
    }
}

static struct memo *memo_of(const problem *question, const expr *node) {
    return node->memo && question->memos
               ? &question->memos[question->model->parameters.count + node->memo - 1]
               : NULL;
}

static bool is_ready(struct memo *kept) {
    return kept && atomic_load(&kept->state) == MEMO_READY;
}

static bool claim(struct memo *kept) {
    return kept && atomic_compare_exchange_strong(&kept->state, &(int){MEMO_EMPTY}, MEMO_CLAIMED);
}

fault memo_value(evaluator *walk, const expr *node, const scope *at, value_finder *find, value *result) {
    struct memo *kept = node->exact ? NULL : memo_of(walk->question, node);
    if (is_ready(kept)) {
        *result = kept->held;
        return FAULT_NONE;
    }
    fault kind = find(walk, node, at, result);
    if (kind == FAULT_NONE && claim(kept)) {
        kept->held = *result;
        atomic_store(&kept->state, MEMO_READY);
    }
    return kind;
}

fault memo_fraction(evaluator *walk, const expr *node, const scope *at, fraction_finder *find, mpq_t result) {
    struct memo *kept = memo_of(walk->question, node);
    if (is_ready(kept)) {
        mpq_set(result, kept->fraction);
        return FAULT_NONE;
    }
    fault kind = find(walk, node, at, result);
    if (kind == FAULT_NONE && claim(kept)) {
        kept->exact = true;
        mpq_init(kept->fraction);
        mpq_set(kept->fraction, result);
        atomic_store(&kept->state, MEMO_READY);
    }
    return kind;
}

const int128 *memo_sums(evaluator *walk, size_t parameter_index) {
    const array *items = walk->question->bindings[parameter_index].array;
    struct memo *kept =
        walk->question->memos && items->integers ? &walk->question->memos[parameter_index] : NULL;
    if (is_ready(kept))
        return kept->sums;
    if (!claim(kept))
        return NULL;
    size_t size = array_size(items);
    kept->sums = memory_new(walk->ctx, size + 1, sizeof *kept->sums);
    for (size_t k = 0; kept->sums && k < size; k++)
        kept->sums[k + 1] = kept->sums[k] + items->integers[k];
    atomic_store(&kept->state, MEMO_READY);
    return kept->sums;
}

const int64_t *memo_counts(evaluator *walk, size_t parameter_index) {
    const array *items = walk->question->bindings[parameter_index].array;
    struct memo *kept =
        walk->question->memos && items->characters ? &walk->question->memos[parameter_index] : NULL;
    if (is_ready(kept))
        return kept->counts;
    if (!claim(kept))
        return NULL;
    int64_t *counts = kept->counts = memory_new(walk->ctx, MEMO_CHARACTERS + 1, sizeof *counts);
    for (size_t k = 0, size = array_size(items); counts && k < size; k++)
        counts[MIN(items->characters[k], MEMO_CHARACTERS)]++;
    atomic_store(&kept->state, MEMO_READY);
    return counts;
}
