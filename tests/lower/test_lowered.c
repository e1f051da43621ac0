/* What the lowering pass says of rules. A property that is claimed wrongly would give a wrong count, and one
 * that is missed would lose a method, so each is held both ways. */
#include "lower/parameters.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>

static ways_context context;

static model *parse(const char *start, const char *rest) {
    char written[256];
    snprintf(written, sizeof written, "%s %s", start, rest);
    context = (ways_context){0};
    model *parsed = model_parse(&context, "model", written, strlen(written));
    assert_done(&context, parsed);
    return parsed;
}

static void areas_tell_how_they_move(void **state) {
    (void)state;
    static const struct {
        const char *rule;
        spread by_rows, by_columns;
    } rows[] = {
        {"x[i + 1, j - k] > 0", SPREAD_MOVING, SPREAD_MOVING},
        {"x[k + i - 2, 3] > 0", SPREAD_MOVING, SPREAD_FIXED},
        {"x[n + 1 - i, j] > 0", SPREAD_OTHER, SPREAD_MOVING},
        {"x[2 * i, j] > 0", SPREAD_OTHER, SPREAD_MOVING},
        {"x[j, i] > 0", SPREAD_OTHER, SPREAD_OTHER},
        {"sum(x[1..i, j..n]) > 0", SPREAD_PREFIX, SPREAD_SUFFIX},
        {"sum(x) > i", SPREAD_FIXED, SPREAD_FIXED},
        {"sum(around((1, j))) > 0", SPREAD_MOVING, SPREAD_OTHER},
    };
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        model *parsed = parse("board n by n of 0..1; require", rows[k].rule);
        const lowered_rule *checked = rule_lowered(&parsed->rules.at[0]);
        assert_int_equal(checked->read_count, 1);
        assert_int_equal(checked->reads[0]->area->spreads[AXIS_ROWS], rows[k].by_rows);
        assert_int_equal(checked->reads[0]->area->spreads[AXIS_COLUMNS], rows[k].by_columns);
        model_free(&context, parsed);
    }
}

static void rules_tell_what_they_read_and_are_blind_to(void **state) {
    (void)state;
    static const struct {
        const char *rule;
        size_t reads;
        unsigned names;
        bool blind_to_names, blind_to_position, weighs_index;
    } rows[] = {
        {"x[i] != x[i+1]", 2, NAMES_CELL, true, false, false},
        {"x[i] < x[i+1]", 2, NAMES_CELL, false, false, false},
        {"x[i] != x[1]", 2, NAMES_CELL, false, false, false},
        {"x[i] != 2", 1, NAMES_CELL, false, false, false},
        {"x[i] in {x[i+1], x[i+2]}", 3, NAMES_CELL, true, false, false},
        {"x[i] in x[i+1]..x[i+2]", 3, NAMES_CELL, false, false, false},
        {"count(x[i], x[1..i]) < 3", 2, NAMES_CELL | NAMES_SLICE, true, false, false},
        {"distinct(x) == 3", 1, NAMES_WHOLE, true, false, false},
        {"count(1) < sum(x)", 2, NAMES_WHOLE, false, true, false},
        {"count(x[1]) < 3", 2, NAMES_CELL | NAMES_WHOLE, true, false, false},
        {"sum(x[2..5]) < 3", 1, NAMES_SLICE, false, false, false},
        {"places(x[i] == x[i+1]) < 3", 1, NAMES_PLACES | NAMES_CELL, true, false, false},
        {"max(around(wazir)) > 0", 1, NAMES_AROUND, false, false, false},
        {"\"12\"", 1, NAMES_WHOLE, false, false, false},
        {"2 * count(1, x[1..i]) >= i", 1, NAMES_SLICE, false, false, true},
        {"count(1, x[1..i]) >= i % 2", 1, NAMES_SLICE, false, false, false},
    };
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        model *parsed = parse("sequence n of 1..3; require", rows[k].rule);
        const lowered_rule *checked = rule_lowered(&parsed->rules.at[0]);
        if (checked->read_count != rows[k].reads || checked->names != rows[k].names ||
            (checked->blind_to_names & USES_ROW) != rows[k].blind_to_names ||
            checked->blind_to_position != rows[k].blind_to_position ||
            (checked->weighs_index & USES_ROW) != rows[k].weighs_index)
            test_abandon("`%s` is lowered wrongly", rows[k].rule);
        model_free(&context, parsed);
    }
}

static void parameters_tell_their_roles(void **state) {
    (void)state;
    static const struct {
        const char *rest;
        bool in_sizes, in_places, is_setting, is_target;
    } rows[] = {
        {"require count(1) == k", false, false, false, true},
        {"let m = k + 1; require 2 <= sum(x) + 1 < m", false, false, false, true},
        {"require count(1) % k == 0", false, false, false, false},
        {"require count(1) == k; require x[1, 1] < k", false, false, false, false},
        {"require count(1) + sum(x) * k < 9", false, false, false, false},
        {"require x[1, d] == 0 for d in 1..k", false, false, true, false},
        {"blocked at (k, 1)", false, true, false, false},
        {"let n = 2 * k", true, false, false, false},
    };
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        model *parsed = parse("board n by 3 of 0..1;", rows[k].rest);
        parameter_roles roles = parameter_roles_of(parsed, model_find_parameter(parsed, "k"));
        if (roles.in_sizes != rows[k].in_sizes || roles.in_places != rows[k].in_places ||
            !roles.setting.source == rows[k].is_setting || !roles.target == rows[k].is_target)
            test_abandon("the roles of `k` in `%s` are wrong", rows[k].rest);
        model_free(&context, parsed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(areas_tell_how_they_move),
        cmocka_unit_test(rules_tell_what_they_read_and_are_blind_to),
        cmocka_unit_test(parameters_tell_their_roles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
