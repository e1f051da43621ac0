/* Orders the `let`s so that each follows those that it uses, by a depth-first search. The search keeps its
 * own stack, since a chain of `let`s may be longer than a recursion can be deep. */
#include "lang/syntax/parser.h"

typedef enum { UNSEEN, OPEN, PLACED } let_state;

typedef struct {
    const expr *node; /* to be searched; or NULL, and then: */
    size_t finished;  /* the `let` whose definition has been searched */
} task;

typedef struct {
    parser *p;
    uint8_t *states;
    LIST(task) tasks;
} let_search;

static bool open_let(let_search *search, size_t index, span where) {
    const parameter *let = &search->p->model->parameters.at[index];
    if (let->kind != PARAMETER_LET || search->states[index] == PLACED)
        return true;
    if (search->states[index] == OPEN)
        return parser_fail(search->p, where,
                           "`%s` is defined in terms of itself\ngive one of these `let`s a number",
                           let->name);
    search->states[index] = OPEN;
    return LIST_PUSH(search->p->ctx, &search->tasks, (task){NULL, index}) &&
           LIST_PUSH(search->p->ctx, &search->tasks, (task){let->definition, 0});
}

static bool run_task(let_search *search, task next) {
    ways_context *ctx = search->p->ctx;
    if (!next.node) {
        search->states[next.finished] = PLACED;
        return LIST_PUSH(ctx, &search->p->model->lets, next.finished);
    }
    for (size_t k = 0; k < next.node->count; k++)
        if (!LIST_PUSH(ctx, &search->tasks, (task){next.node->operands[k], 0}))
            return false;
    return next.node->kind != EXPR_PARAMETER || open_let(search, next.node->index, next.node->where);
}

bool order_lets(parser *p) {
    uint8_t states[MOST_PARAMETERS] = {UNSEEN};
    let_search search = {.p = p, .states = states};
    bool ok = true;
    for (size_t k = 0; ok && k < p->model->parameters.count; k++) {
        ok = open_let(&search, k, p->model->parameters.at[k].where);
        while (ok && search.tasks.count > 0)
            ok = run_task(&search, search.tasks.at[--search.tasks.count]);
    }
    LIST_FREE(p->ctx, &search.tasks);
    return ok;
}
