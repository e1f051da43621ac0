/* The symbol list. It is also kept as sorted runs, so that a symbol is found, and one that is listed twice is
 * caught, at a cost that follows the items as they were written and not the width of their ranges. */
#include "lang/problem/builder.h"

#include <stdlib.h>

static int compare_values(value a, value b) {
    return a.named != b.named ? a.named - b.named : (a.number > b.number) - (a.number < b.number);
}

static int compare_runs(const void *left, const void *right) {
    return compare_values(((const value_run *)left)->first, ((const value_run *)right)->first);
}

static bool run_holds(const value_run *run, value wanted) {
    return wanted.named == run->first.named && wanted.number >= run->first.number &&
           (uint64_t)wanted.number - (uint64_t)run->first.number < run->count;
}

uint32_t problem_find_symbol(const problem *question, value wanted) {
    const value_run *run = question->runs.at;
    size_t count = question->runs.count;
    for (; count > 1; count -= count / 2)
        if (compare_values(run[count / 2].first, wanted) <= 0)
            run += count / 2;
    return count && run_holds(run, wanted) ? run->place + (uint32_t)(wanted.number - run->first.number)
                                           : NO_ID;
}

static bool evaluate_item(builder *build, const expr *item, value *first, int64_t *last) {
    *first = value_of_integer(0);
    if (item->kind == EXPR_RANGE)
        return problem_integer(build->ctx, build->question, item->operands[0], (scope){0}, &first->number) &&
               problem_integer(build->ctx, build->question, item->operands[1], (scope){0}, last);
    const expr *culprit = NULL;
    fault kind = problem_evaluate(build->ctx, build->question, item, (scope){0}, first, &culprit);
    *last = first->number;
    return kind == FAULT_NONE || problem_fail(build->ctx, build->question, kind, culprit);
}

static bool add_item(builder *build, const expr *item) {
    problem *question = build->question;
    value first;
    int64_t last;
    if (!evaluate_item(build, item, &first, &last))
        return false;
    if (last < first.number)
        return true;
    uint64_t beyond_first = (uint64_t)last - (uint64_t)first.number;
    size_t place_of_first = question->symbols.count;
    if (beyond_first >= MOST_SYMBOLS - place_of_first)
        return fail_at(build->ctx, WAYS_LIMIT, item->where,
                       "there are more than %d symbols\nspell a large number with several cells, and read it "
                       "with `number`",
                       MOST_SYMBOLS);
    value_run run = {first, (uint32_t)beyond_first + 1, (uint32_t)place_of_first, item};
    if (!LIST_RESERVE(build->ctx, &question->symbols, place_of_first + run.count))
        return false;
    /* A renewed problem has one range. If that begins where it did, the earlier cases have listed a part of
     * it. */
    value *listed = question->symbols.at + place_of_first;
    bool kept = !place_of_first && question->symbols_listed && listed->number == first.number;
    uint32_t k = kept ? question->symbols_listed : 0;
    for (; k < run.count; k++)
        listed[k] = (value){first.number + k, first.named};
    question->symbols_listed = k;
    question->symbols.count += run.count;
    return LIST_PUSH(build->ctx, &question->runs, run);
}

static bool fail_twice(builder *build, const value_run *a, const value_run *b) {
    text name = {.ctx = build->ctx};
    model_write_value(build->question->model, b->first, &name);
    fail_at(build->ctx, WAYS_INVALID, (a->place > b->place ? a : b)->item->where,
            "the symbol `%s` is listed twice\nlist each symbol once", text_string(&name));
    text_free(&name);
    return false;
}

bool build_symbols(builder *build) {
    problem *question = build->question;
    for (size_t k = 0; k < question->model->symbols.count; k++)
        if (!add_item(build, question->model->symbols.at[k]))
            return false;
    value_run *runs = question->runs.at;
    if (question->runs.count > 1)
        qsort(runs, question->runs.count, sizeof *runs, compare_runs);
    for (size_t k = 1; k < question->runs.count; k++)
        if (run_holds(&runs[k - 1], runs[k].first))
            return fail_twice(build, &runs[k - 1], &runs[k]);
    return true;
}
