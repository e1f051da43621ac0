/* Paths counted by whole rows against the plain pass, and places worked out in columns against the network.
 */
#include "count/count.h"
#include "count/routes/plain.h"
#include "count/routes/rows/rowwise.h"
#include "support/random_model.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_SIZE = 1 << 10 };

static const char *const MOVES[] = {"move right",
                                    "move down",
                                    "move (0, k)",
                                    "move (0, k + 30), (0, 3 * i)",
                                    "move (1, i), (2, -k)",
                                    "move (k, 0)",
                                    "move (0, d) for d in k..k + 20",
                                    "move (1, d) for d in -k..18",
                                    "move (1, 1) where (i + j) % 3 > 0",
                                    "move right where j % k != i",
                                    "move (0, 2) where i * j < 20 * k",
                                    "move (1, 0) where i % 2 == 0"};
static const char *const PLACES[] = {"",
                                     "blocked where (7 * i + j) % 23 == k",
                                     "blocked at (2, k)",
                                     "start where j % 40 == k and i < 3",
                                     "start at (2, k + 9)",
                                     "end where i == n and 2 * j > m",
                                     "end where i > n / 2 or j == k",
                                     "blocked where j == k; end where 50 / (j - k) < i"};

#define APPEND(text, ...) snprintf((text) + strlen(text), TEXT_SIZE - strlen(text), __VA_ARGS__)

static void write_model(uint64_t seed, char *written) {
    *written = '\0';
    APPEND(written, "let n = %" PRId64 "\n", random_between(&seed, 2, 14));
    APPEND(written, "let m = %" PRId64 "\n", random_between(&seed, 30, seed % 8 ? 200 : 600));
    APPEND(written, "let k = %" PRId64 "\npaths n by m\n", random_between(&seed, 1, 20));
    for (int64_t moves = random_between(&seed, 2, 5); moves > 0; moves--)
        APPEND(written, "%s\n", PICK(&seed, MOVES));
    for (int places = 0; places < 2; places++)
        APPEND(written, "%s\n", PICK(&seed, PLACES));
}

static void count_with(ways_context *ctx, const problem *question, uint64_t modulus,
                       bool (*count)(paths_pass *, mpz_t), mpz_t answer) {
    paths_pass pass;
    assert_done(ctx, paths_pass_open(ctx, question, modulus, (map_source){0}, &pass));
    assert_true(rowwise_serves(&pass.view, modulus));
    assert_done(ctx, count(&pass, answer));
    paths_pass_close(&pass);
}

static void whole_rows_agree_with_single_cells(void **state) {
    (void)state;
    static const uint64_t moduli[] = {1000000007, NARROW_MODULUS, 998244353, 1, 1000000007, 12, 1000003};
    CONTEXT_BEGIN();
    mpz_t rowwise, plain, network;
    mpz_inits(rowwise, plain, network, NULL);
    uint64_t first = random_first_seed(), end = random_end_seed(300), reached = 0;
    for (uint64_t seed = first; seed < end; seed++) {
        char written[TEXT_SIZE];
        sample_problem opened;
        uint64_t modulus = moduli[seed % COUNT_OF(moduli)];
        write_model(seed, written);
        assert_done(ctx, sample_open(ctx, &opened, written, NULL, NULL));
        count_with(ctx, opened.question, modulus, paths_count_rowwise, rowwise);
        count_with(ctx, opened.question, modulus, paths_count_plain, plain);
        assert_done(
            ctx, count_problem(ctx, opened.question, &(count_options){modulus, METHOD_SWEEP, NULL}, network));
        if (mpz_cmp(rowwise, plain) != 0 || mpz_cmp(plain, network) != 0)
            test_abandon("the counts differ modulo %" PRIu64 " for\n%s", modulus, written);
        reached += mpz_sgn(plain) != 0;
        sample_close(ctx, &opened);
    }
    assert_true(2 * reached >= end - first);
    mpz_clears(rowwise, plain, network, NULL);
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(whole_rows_agree_with_single_cells)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
