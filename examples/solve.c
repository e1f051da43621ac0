/* Finds the best load for a knapsack, and a probability, with the input taken from arrays. Build it with:
 * cc solve.c $(pkg-config --cflags --libs ways) */
#include <stdio.h>
#include <string.h>

#include <ways.h>

typedef ways_status setter(ways_query *query);

static ways_status set_items(ways_query *query) {
    const int64_t weights[] = {3, 4, 5, 2}, values[] = {30, 50, 60, 15};
    ways_status status = ways_query_set_array(query, "w", weights, 4, 1);
    return status == WAYS_OK ? ways_query_set_array(query, "v", values, 4, 1) : status;
}

static ways_status set_coins(ways_query *query) {
    const int64_t numerators[] = {1, 3}, denominators[] = {2, 10};
    return ways_query_set_fractions(query, "p", numerators, denominators, 2, 1);
}

static ways_status solve(ways_context *ctx, const char *title, const char *rules, setter *set) {
    ways_model *model = NULL;
    ways_query *query = NULL;
    ways_value *answer = NULL;
    const char *printed = NULL;

    ways_status status = ways_model_parse(ctx, &model, "model", rules, strlen(rules));
    if (status == WAYS_OK)
        status = ways_query_new(ctx, &query, model);
    if (status == WAYS_OK)
        status = set(query);
    if (status == WAYS_OK)
        status = ways_answer(query, WAYS_SOLVE, &answer);
    if (status == WAYS_OK)
        status = ways_value_text(answer, &printed);
    if (status == WAYS_OK)
        printf("%s %s\n", title, printed ? printed : "nothing");
    else
        fputs(ways_message(ctx), stderr);

    ways_value_free(answer);
    ways_query_free(query);
    ways_model_free(model);
    return status;
}

int main(void) {
    ways_context *ctx = ways_context_new();
    if (!ctx)
        return WAYS_LIMIT;
    ways_status status = solve(ctx, "the best load is worth",
                               "input w[n], v[n]; sequence n of 0..1\n"
                               "require total(w[i] * x[i]) <= 9; maximize total(v[i] * x[i])",
                               set_items);
    if (status == WAYS_OK)
        status = solve(ctx, "the chance of exactly one head is",
                       "input p[n] as fraction; sequence n of head, tail\n"
                       "weight p[i] if x[i] == head else 1 - p[i]; average count(head) == 1",
                       set_coins);
    ways_context_free(ctx);
    return (int)status;
}
