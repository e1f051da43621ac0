/* A model's goal and parameters, as a form sees them. */
#include "support/asking.h"

#include <stdio.h>
#include <string.h>

static void check(const char *written, ways_goal goal, const char *expected) {
    CONTEXT_BEGIN();
    ways_model *handle;
    char found[200] = "";
    unsigned traits;
    const char *name;
    assert_done(ctx, !ways_model_parse(ctx, &handle, "-e", written, strlen(written)));
    for (size_t k = 0; (name = ways_model_parameter(handle, k, &traits)); k++)
        snprintf(found + strlen(found), sizeof found - strlen(found), "%s:%u ", name, traits);
    assert_string_equal(found, expected);
    assert_int_equal(ways_model_goal(handle), goal);
    ways_model_free(handle);
    context_end(ctx);
}

static void parameters_tell_their_shape_and_origin(void **state) {
    (void)state;
    check("sequence 3 of 0..1", WAYS_GOAL_NONE, "");
    check("input n; let k = 2; sequence n of k..top; maximize sum(x)", WAYS_GOAL_MAXIMIZE, "n:5 k:9 top:1 ");
    check("input s as text, p as fraction; sequence len(s) of 0..1; average p", WAYS_GOAL_AVERAGE,
          "s:4 p:4 ");
    check("input a[n]; sequence n of 0..1; minimize total(a[i] * x[i])", WAYS_GOAL_MINIMIZE, "a:6 n:5 ");
}

static void what_cannot_be_set_is_left_out(void **state) {
    (void)state;
    check("let unused = 1; input g as graph; graph g of 0..1", WAYS_GOAL_NONE, "g:6 ");
    check("input cases until end; input n; sequence n of 0..1", WAYS_GOAL_NONE, "n:5 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(parameters_tell_their_shape_and_origin),
                                       cmocka_unit_test(what_cannot_be_set_is_left_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
