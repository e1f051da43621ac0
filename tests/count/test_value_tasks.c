/* Tasks from the judges, with answers from plain programs. The larger size of each must go without the sweep,
 * and within a memory that lists or stages of all its states would pass. */
#include "support/solving.h"

#include <inttypes.h>
#include <stdio.h>

enum { INPUT_SIZE = 1 << 20, MEMORY = 16 << 20 };

/* The input is the head, and then so many scattered numbers from 1 to `most`. */
typedef struct {
    const char *head;
    int64_t count, most;
    const char *answer;
} task_size;

static const struct {
    const char *text;
    task_size small, large;
} TASKS[] = {
    /* A longest rising subsequence. */
    {"input n,h[n]; sequence n of 0..1; let t[0]=0; let t[i]=h[i] if x[i] else t[i-1]; "
     "forbid x[i] and h[i]<=t[i-1]; maximize sum(x)",
     {"8", 8, 11, "5"},
     {"100000", 100000, 999983, "608"}},
    /* Two feet on a dance mat. */
    {"input n,d[n]; sequence n of 0..1; let l[0]=0; let r[0]=0; "
     "let l[i]=d[i] if x[i] else l[i-1]; let r[i]=r[i-1] if x[i] else d[i]; "
     "let f[i]=l[i-1] if x[i] else r[i-1]; "
     "minimize total(1 if f[i]==d[i] else 2 if f[i]==0 else 4 if abs(f[i]-d[i])==2 else 3)",
     {"8", 8, 4, "12"},
     {"20000", 20000, 4, "34336"}},
    /* The k-th number taken counts k times. */
    {"input n,m,a[n]; sequence n of 0..1; require sum(x)==m; "
     "maximize total(x[i]*a[i]*sum(x[1..i]))",
     {"8 4", 8, 11, "103"},
     {"2000 1000", 2000, 9973, "3896469569"}},
    /* The nearest rising sequence. */
    {"input n,m,a[n]; sequence n of 1..m; require x[i]<=x[i+1]; minimize total(abs(x[i]-a[i]))",
     {"6 5", 6, 5, "7"},
     {"500 4999", 500, 4999, "628179"}},
    /* Neighbouring wins, each game with its own odds. */
    {"input n,p[n]; sequence n of 0..1; weight p[i]/100 if x[i] else 1-p[i]/100; "
     "average matches(\"11\"); mod 998244353",
     {"6", 6, 97, "774637620"},
     {"10000", 10000, 97, "296680627"}},
    /* The expected inversions. */
    {"input n,r[n]; sequence n of 1..100; require x[i]<=r[i]; "
     "average sum(x[a]>x[b] for b in 1..n for a in 1..b-1); digits 6",
     {"5", 5, 7, "2416667"},
     {"100", 100, 97, "2562136536"}},
};

static void check(const char *written, task_size size, bool must_not_sweep) {
    CONTEXT_BEGIN();
    static char input[INPUT_SIZE];
    int length = snprintf(input, sizeof input, "%s", size.head);
    for (int64_t k = 0; k < size.count; k++)
        length += snprintf(input + length, sizeof input - (size_t)length, " %" PRId64,
                           (k * k * 7919 + k * 104729) % 1000003 % size.most + 1);
    sample_problem opened;
    assert_done(ctx, sample_open(ctx, &opened, written, NULL, input));
    const problem *question = opened.question;
    solve_options options = {.counting.modulus = question->modulus, .digits = question->digits};
    memory_set_limit(ctx, MEMORY);
    assert_string_equal(solving_answer(ctx, question, options, true).text, size.answer);
    count_plan plan;
    if (must_not_sweep && question->digits < 0) { /* independent cells have no plan */
        assert_done(ctx, solve_choose(ctx, question, &options, true, &plan));
        assert_int_equal(plan.method, METHOD_LANES);
    }
    sample_close(ctx, &opened);
    context_end(ctx);
}

static void tasks_are_answered(void **state) {
    (void)state;
    for (size_t k = 0; k < COUNT_OF(TASKS); k++) {
        check(TASKS[k].text, TASKS[k].small, false);
        check(TASKS[k].text, TASKS[k].large, true);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(tasks_are_answered)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
