/* A total that is only compared with bounds need not take every value. Given what the later cells may add, a
 * value may already be hopeless, or be so far past every bound that a nearer one behaves the same. */
#include "emit/cells/writer.h"

#include <string.h>

snippet test_bound(sweep_writer *sweep, const scheme_test *test) {
    translation here = sweep_plain(sweep, test->site->turn);
    return snippet_as(sweep->code, linear_sum(&here, &test->bound), SORT_NUMBER);
}

static bool is_plain(const scheme_share *share) {
    return !share_is_linked(share) && (!share->site || (!share->site->high[0] && !share->site->high[1]));
}

/* Tries each symbol at each place; if all the steps are alike, at one. Their bounds then include 0, so that
 * the limits of an early step also hold for the later ones that a matrix stands for. */
static void measure_shares(sweep_writer *sweep, const scheme_part *part) {
    program *code = sweep->code;
    const char *least = program_name(code, "least_rest"), *most = program_name(code, "most_rest");
    bool uniform = sweep->plan->uniform;
    int depth = code->depth;
    WRITE(code,
          uniform ? "# The least and the most that a cell can add.\nint $1 = 0\nint $2 = 0\nfor i in "
                    "1..min($3, 1) {"
                  : "# The least and the most that the cells after cell i can add.\nint $1[$3 + 1]\nint "
                    "$2[$3 + 1]\nfor i in $3..1 by -1 {",
          least, most, sweep->size[0].text);
    WRITE(code, "int least = LARGEST\nint most = -LARGEST");
    symbols_open(sweep, NULL);
    for (size_t k = 0; k < sweep->plan->rules.count; k++) {
        const scheme_site *site = sweep->plan->rules.at[k];
        if (site->when == SITE_EACH && !site->linked && !site->high[0])
            WRITE(code, "if not $1: continue", site_value(sweep, site, OP_MIN, false).text);
    }
    WRITE(code, "least = min(least, $1)\nmost = max(most, $1)\n}",
          snippet_keep(code, "added", shares_sum(sweep, &part->shares, false, false)).text);
    WRITE(code,
          uniform
              ? "if least > most: continue\n$1 = min(least, 0)\n$2 = max(most, 0)"
              : "if least > most: continue\n$1[i - 1] = plus($1[i], least)\n$2[i - 1] = plus($2[i], most)",
          least, most);
    program_close(code, depth);
    part_of(sweep, part)->rest[0] = FILL(code, uniform ? "wide($1) * $2" : "$1[i]", least, sweep->left.text);
    part_of(sweep, part)->rest[1] = FILL(code, uniform ? "wide($1) * $2" : "$1[i]", most, sweep->left.text);
}

/* A count grows by at most 1 for each place, though a ring or `around` may leave many places for the last
 * cell. */
static void count_shares(sweep_writer *sweep, const scheme_part *part) {
    program *code = sweep->code;
    int64_t signs[2] = {0, 0};
    bool late = code->model->wrap_rows;
    for (size_t k = 0; k < part->shares.count; k++) {
        const scheme_share *share = &part->shares.at[k];
        if (share->term.factor_count ||
            (share->site ? share->site->valued : !share->matcher && share->term.node->fold != FOLD_COUNT))
            return;
        signs[!share->term.negative] += share->term.negative ? -1 : 1;
        late |= share->matcher || (share->site && share->site->loose);
    }
    for (int high = 0; high < 2; high++)
        part_of(sweep, part)->rest[high] =
            !signs[high] ? "0"
                         : FILL(code, "wide($1) * $2", (late ? sweep->cells : sweep->left).text,
                                program_integer(code, signs[high]));
}

void bounds_prepare(sweep_writer *sweep) {
    for (size_t k = 0; k < sweep->plan->parts.count; k++) {
        const scheme_part *part = sweep->plan->parts.at[k];
        part_writer *own = &sweep->parts[k];
        bool plain = !sweep->board, wanted = !part->untested;
        for (size_t share = 0; share < part->shares.count; share++)
            plain &= is_plain(&part->shares.at[share]);
        for (size_t test = 0; test < part->tests.count; test++)
            wanted |= part->tests.at[test].required;
        if (!wanted || !part->tests.count)
            continue;
        if (part->kind == PART_TOTAL) {
            count_shares(sweep, part);
            if (plain && !own->rest[0])
                measure_shares(sweep, part);
        } else if (part->node->fold == FOLD_DISTINCT) {
            own->rest[0] = "0";
            own->rest[1] = sweep->left.text;
        }
    }
}

static const char *nearest(program *code, const char *before, const char *more, bool least) {
    return before ? FILL(code, least ? "min($1, $2)" : "max($1, $2)", before, more) : more;
}

static const char *threshold(sweep_writer *sweep, snippet bound, int64_t beyond, const char *rest) {
    if (!rest || strcmp(rest, "0") == 0)
        rest = NULL;
    snippet shifted = snippet_with(sweep->code, OP_ADD, bound, beyond);
    return rest || snippet_may_stop(shifted) ? FILL(sweep->code, "clip(wide($1) + $2 - $3)", bound.text,
                                                    program_integer(sweep->code, beyond), rest ? rest : "0")
                                             : shifted.text;
}

static void bound_part(sweep_writer *sweep, const scheme_part *part) {
    program *code = sweep->code;
    part_writer *own = part_of(sweep, part);
    bool extreme = part_is_fold(part, FOLD_EXTREME), distinct = part->kind == PART_FOLD && !extreme;
    for (size_t k = 0; k < part->tests.count && (own->rest[0] || extreme); k++) {
        const scheme_test *test = &part->tests.at[k];
        snippet bound = test_bound(sweep, test);
        if (distinct && test->required && !sweep->board && part->node->area->shape == AREA_WHOLE &&
            !order_satisfies(test->op, -1) && strcmp(bound.text, sweep->cells.text) == 0)
            sweep->used = part;
        for (int high = 0; high < 2; high++) {
            int sign = high ? 1 : -1;
            bool at_bound = order_satisfies(test->op, 0), past_bound = order_satisfies(test->op, sign);
            if (test->required && !past_bound && !extreme)
                own->limits[high] =
                    nearest(code, own->limits[high],
                            threshold(sweep, bound, at_bound ? 0 : -sign, own->rest[!high]), high);
            if (!part->untested && !distinct)
                own->clamps[high] = nearest(
                    code, own->clamps[high],
                    threshold(sweep, bound, at_bound == past_bound ? 0 : sign, own->rest[!high]), !high);
        }
    }
    for (int high = 0; high < 2; high++) {
        if (sweep->used == part)
            own->limits[high] = NULL;
        if (own->limits[high])
            own->clamps[high] = NULL;
        const char **chosen = own->limits[high] ? &own->limits[high] : &own->clamps[high];
        if (!*chosen)
            continue;
        const char *name = program_name(code, high ? "highest" : "lowest");
        WRITE(code, "int $1 = $2  # $3", name, *chosen,
              own->limits[high] ? "beyond it, a rule is sure to fail" : "values beyond it all fare alike");
        *chosen = name;
    }
}

void bounds_begin_step(sweep_writer *sweep) {
    for (size_t k = 0; k < sweep->plan->parts.count; k++)
        bound_part(sweep, sweep->plan->parts.at[k]);
}
