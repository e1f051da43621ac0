#include "support/solving.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

answer_text solving_text(ways_context *ctx, bool done, const solution *found) {
    answer_text given = {"none"};
    if (!done)
        snprintf(given.text, sizeof given.text, "error %d", (int)ctx->status);
    else if (found->kind != ANSWER_NONE)
        assert_true(gmp_snprintf(given.text, sizeof given.text, "%Qd", found->number) <
                    (int)sizeof given.text);
    context_recover(ctx);
    return given;
}

answer_text solving_answer(ways_context *ctx, const problem *question, solve_options options, bool for_goal) {
    solution found = {.kind = ANSWER_NONE};
    mpq_init(found.number);
    bool done = (for_goal ? solve_goal : solve_count)(ctx, question, &options, &found);
    answer_text given = solving_text(ctx, done, &found);
    mpq_clear(found.number);
    return given;
}

solve_options solving_random_options(uint64_t *seed) {
    static const uint64_t moduli[] = {EXACT, EXACT, EXACT, 1000000007, 14641, 4052555153018976267};
    int64_t pick = random_between(seed, 0, COUNT_OF(moduli) - 1);
    return (solve_options){{.modulus = moduli[pick]}, pick ? -1 : 9};
}

void solving_append_numbers(uint64_t *seed, char *input, size_t room, int64_t count, int64_t least,
                            int64_t most, int zeros) {
    for (size_t used = strlen(input); count > 0; count--) {
        int64_t number = random_between(seed, 0, 99) < zeros ? 0 : random_between(seed, least, most);
        used += (size_t)snprintf(input + used, room - used, " %" PRId64, number);
        assert_true(used < room);
    }
}
