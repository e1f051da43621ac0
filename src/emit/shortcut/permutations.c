/* Sequences in which no symbol comes twice. Where the rules see only the order of the cells, a binomial
 * chooses the symbols, and the orders are counted by inserting values or by the rank of the last cell. */
#include "emit/shortcut/read/order.h"
#include "emit/shortcut/rooks.h"
#include "emit/shortcut/shortcut.h"

#include <stdlib.h>

static bool is_own_cell(const survey *of, const lowered *node) {
    int64_t offset;
    return survey_cell_offset(of, node, &offset) && !offset;
}

/* The value that the fold has if no symbol comes twice, where any other value means that one does. A count is
 * then at its least, and a number of different symbols at its greatest. */
static bool value_without_repeats(const survey *of, const lowered *fold, affine *found) {
    program *code = of->code;
    affine one = affine_integer(1), i = affine_index();
    if (!is_own_cell(of, counted_value(fold))) {
        bool whole = survey_is_whole(of, fold, FOLD_DISTINCT);
        *found = whole ? of->length : i;
        return whole || survey_is_fold(of, fold, FOLD_DISTINCT, one, i);
    }
    for (int64_t own = 0; own < 2; own++) {
        *found = affine_integer(own);
        if (survey_is_fold(of, fold, FOLD_COUNT, one, affine_shift(code, i, own - 1)) ||
            survey_is_fold(of, fold, FOLD_COUNT, affine_shift(code, i, 1 - own), of->length))
            return true;
    }
    return survey_is_whole(of, fold, FOLD_COUNT);
}

static bool forbids_repeats(const survey *of, const claim *one) {
    program *code = of->code;
    const lowered_rule *checked = one->rule;
    int64_t least, most;
    if (survey_bounds_each_count(of, one, &least, &most))
        return (most == 1 && !least) || (of->symbols.text == of->cells.text && least == 1 && most >= 1);
    const lowered *fold = checked->read_count ? checked->reads[checked->read_count - 1] : NULL;
    relation_list relations = {0};
    affine expected;
    if (!fold || !value_without_repeats(of, fold, &expected))
        return pairs_all_differ(of, one);
    if (claim_repeats(one) || checked->read_count != 1U + (fold->fold == FOLD_COUNT) ||
        (checked->indices && !(fold->uses & USES_ROW)) ||
        !relations_add(code, &relations, checked->condition, one->truth))
        return false;
    bool forbids = false;
    for (affine *form = relations.at; form < LIST_END(&relations); form++) {
        int64_t scale = affine_take(code, form, fold);
        if (!affine_equal(code, *form, affine_scale(code, expected, -scale)))
            return false;
        forbids |= fold->fold == FOLD_COUNT ? scale < 0 : scale > 0;
    }
    return forbids;
}

static bool end_with_orders(summation *sum, const char *orders) {
    const survey *of = sum->of;
    return summation_end(sum, of->symbols.text == of->cells.text
                                  ? orders
                                  : FILL(of->code, "multiply(binomial($1, $2), $3)", of->symbols.text,
                                         of->cells.text, orders));
}

static bool write_inversions(summation *sum) {
    program *code = sum->of->code;
    const char *n = sum->of->cells.text;
    program_tell(
        code, "Put among the smaller ones, the i-th value adds from 0 to i - 1 inversions. So the counts are "
              "multiplied by (1 - z^i) / (1 - z). They read the same from both ends.");
    WRITE(code, "int pairs = $1 * ($1 - 1) / 2", n);
    summation_begin(sum);
    summation_narrow(sum, "inversions", snippet_integer(code, 0),
                     snippet_variable("pairs", 0, (int64_t)1 << 61));
    WRITE(code,
          "int size = min(min($1, pairs - $2), pairs / 2)\n"
          "number ways[size + 1] = ZERO\n"
          "ways[0] = ONE\n"
          "for i in 2..$3 {\n"
          "int top = min(size, i * (i - 1) / 2)\n"
          "for at in top..i by -1: ways[at] = subtract(ways[at], ways[at - i])\n"
          "for at in 1..top: ways[at] = add(ways[at], ways[at - 1])\n"
          "}",
          sum->most.text, sum->least.text, n);
    summation_each(sum);
    return end_with_orders(sum, FILL(code, "ways[min($1, pairs - $1)]", sum->total.text));
}

/* Of the i places for a new value, so many keep a total at `at`, and so many raise it from at - 1. */
typedef struct {
    const char *name, *why, *keeps, *raises;
} insertion;

static const insertion
    descents = {"descents",
                "The greatest value adds no descent if it is put into one or at the end. Rises are "
                "spread alike.",
                "at + 1", "i - at"},
    peaks = {"peaks",
             "The greatest value adds no peak if it is put beside one or at an end. Valleys are "
             "spread alike.",
             "min(2 * at + 2, i)", "max(i - 2 * at, 0)"},
    records = {"records", "The value that beats no other adds a record only if it is put first.", "i - 1",
               "1"};

static bool write_insertion(summation *sum, const insertion *kind) {
    program *code = sum->of->code;
    const char *n = sum->of->cells.text;
    bool by_formula = kind == &descents && sum->pinned && code->numbers == NUMBERS_MODULAR;
    program_tell(code,
                 by_formula
                     ? "The Eulerian number for d descents, or rises, is the sum of (-1)^j C(n + 1, j) "
                       "(d + 1 - j)^n. That inverts Worpitzky's count of all words by their sorting order."
                     : FILL(code, "The values are inserted one by one. $1", kind->why));
    summation_begin(sum);
    summation_narrow(sum, kind->name, snippet_integer(code, 0), sum->of->cells);
    if (by_formula) {
        summation_each(sum);
        WRITE(code,
              "number count = ZERO\n"
              "for j in 0..$2: count = alternate(count, j, multiply(binomial($1 + 1, j), raised(whole($2 + 1 "
              "- j), $1)))",
              n, sum->total.text);
        return end_with_orders(sum, "count");
    }
    WRITE(code,
          "number ways[$1 + 1] = ZERO\n"
          "ways[0] = ONE\n"
          "for i in 1..$2 {\n"
          "for at in min(i, $1)..0 by -1 {\n"
          "ways[at] = multiply(ways[at], whole($3))\n"
          "if at > 0: ways[at] = add(ways[at], multiply(ways[at - 1], whole($4)))\n"
          "}\n"
          "}",
          sum->most.text, n, kind->keeps, kind->raises);
    summation_each(sum);
    return end_with_orders(sum, FILL(code, "ways[$1]", sum->total.text));
}

/* A rule that reads only the cells from x[i + first] to x[i + first + steps]. */
typedef struct {
    const lowered_rule *rule;
    int64_t first, steps;
    ordering cells;
} window;

static bool read_window(const survey *of, const lowered_rule *checked, window *found) {
    int64_t first = INT64_MAX, last = INT64_MIN, offset;
    for (size_t k = 0; k < checked->read_count; k++) {
        if (!survey_cell_offset(of, checked->reads[k], &offset) || llabs(offset) > MOST_RANKED)
            return false;
        first = MIN(first, offset);
        last = MAX(last, offset);
    }
    if (last <= first || last - first >= MOST_RANKED)
        return false;
    *found = (window){checked, first, last - first, {.neighbours_only = true}};
    for (size_t k = 0; k < checked->read_count && survey_cell_offset(of, checked->reads[k], &offset); k++)
        found->cells.reads[offset - first] = checked->reads[k];
    return true;
}

/* Bit 0 of `rises` tells of the last step. */
static snippet window_value(const translation *here, window *seen, unsigned rises) {
    for (int64_t k = seen->steps; k > 0; k--, rises /= 2)
        seen->cells.ranks[k - 1] = seen->cells.ranks[k] + (rises % 2 ? -1 : 1);
    return order_value(here, seen->rule, &seen->cells);
}

static const insertion *find_insertion(const survey *of, const lowered_rule *term) {
    window seen;
    unsigned counted = 0;
    if (read_window(of, term, &seen)) {
        for (unsigned rises = 0; rises < 1U << seen.steps; rises++) {
            snippet result = window_value(&of->here, &seen, rises);
            if (!result.constant || (uint64_t)result.value.number > 1 || seen.cells.failed)
                return NULL;
            counted |= (unsigned)result.value.number << rises;
        }
        return seen.first > 0 || seen.first + seen.steps < 0       ? NULL
               : seen.steps == 1 && (counted == 1 || counted == 2) ? &descents
               : seen.steps == 2 && (counted == 2 || counted == 4) ? &peaks
                                                                   : NULL;
    }
    if (term->read_count != 2)
        return pairs_make_record(of, term) ? &records : NULL;
    size_t own = !is_own_cell(of, term->reads[0]);
    const lowered *const reads[] = {term->reads[own], term->reads[!own]};
    int64_t as_best, otherwise;
    return is_own_cell(of, reads[0]) &&
                   (survey_is_fold(of, reads[1], FOLD_EXTREME, affine_integer(1), affine_index()) ||
                    survey_is_fold(of, reads[1], FOLD_EXTREME, affine_index(), of->length)) &&
                   order_constant(of, term, reads, 0, &as_best) && as_best == 1 &&
                   order_constant(of, term, reads, reads[1]->op == OP_MAX ? -1 : 1, &otherwise) && !otherwise
               ? &records
               : NULL;
}

/* Whether the step from the cell i to the next may end in these rises. */
static snippet allows_step(survey *of, window *windows, const claim *const *claims, size_t count,
                           unsigned rises) {
    program *code = of->code;
    snippet allowed = snippet_bool(true), i = snippet_variable("i", 1, MAX(of->cells.most, 1));
    for (size_t k = 0; k < count; k++) {
        int64_t shift = 1 - windows[k].first - windows[k].steps;
        translation here = {code,
                            .row = snippet_with(code, shift < 0 ? OP_SUBTRACT : OP_ADD, i, llabs(shift))};
        snippet applies = snippet_with(code, OP_AT_LEAST, i, MAX(windows[k].steps, 1 - shift));
        if (shift > 1)
            applies = snippet_and(code, applies, snippet_operation(code, OP_AT_MOST, here.row, of->cells));
        snippet broken = claim_is_broken(code, claims[k], window_value(&here, &windows[k], rises));
        allowed = snippet_and(code, allowed, snippet_not(code, snippet_and(code, applies, broken)));
    }
    return allowed;
}

static const char extend_ranks[] =
    "# A cell with the rank r may rise from the ranks below r, and fall from the others.\n"
    "def void extend(int cells, int source, int target, int rises) {\n"
    "number sum = ZERO\n"
    "for passed in 0..cells - 1 {\n"
    "int rank = rises != 0 ? passed + 1 : cells - 1 - passed\n"
    "sum = add(sum, ways[source][rank - rises])\n"
    "following[target][rank] = add(following[target][rank], sum)\n"
    "}\n"
    "}";

static bool try_ranks(summation *sum) {
    survey *of = sum->of;
    program *code = of->code;
    window windows[MOST_CLAIMS];
    const claim *claims[MOST_CLAIMS];
    snippet allowed[1 << (MOST_RANKED - 1)];
    size_t count = 0;
    unsigned states = 1;
    EACH_OPEN_RULE (one, of) {
        if (claim_repeats(one) || !read_window(of, one->rule, &windows[count]))
            return false;
        states = MAX(states, 1U << (windows[count].steps - 1));
        claims[count++] = one;
    }
    for (unsigned rises = 0; rises < 2 * states; rises++)
        allowed[rises] = allows_step(of, windows, claims, count, rises);
    for (size_t k = 0; k < count; k++)
        if (windows[k].cells.failed)
            return false;
    program_tell(
        code,
        FILL(code,
             "ways[s][r] counts the orders of the first i cells in which r of them are below the last$1.",
             states > 1 ? ", and the bits of s tell which of the last steps rose" : ""));
    DEFINE(code, extend_ranks);
    summation_begin(sum);
    const char *n = of->cells.text, *state_count = program_integer(code, states);
    WRITE(code,
          "number ways[$2][$1 + 1] = ZERO\n"
          "number following[$2][$1 + 1] = ZERO\n"
          "ways[0][0] = ONE\n"
          "for i in 1..$1 - 1 {\n"
          "fill(following, ZERO)",
          n, state_count);
    for (unsigned rises = 0; rises < 2 * states; rises++)
        WRITE(code, "if $1: extend(i, $2)", allowed[rises].text,
              phrase(code->book, "%u, %u, %u", rises / 2, rises % states, rises % 2));
    WRITE(code,
          "swap(ways, following)\n"
          "}\n"
          "number count = ZERO\n"
          "for state in 0..$2 - 1: for rank in 0..$1: count = add(count, ways[state][rank])",
          n, state_count);
    return end_with_orders(sum, "count");
}

/* Rules that bound each cell from the same side, if there are any. */
static bool try_nested(summation *sum) {
    survey *of = sum->of;
    program *code = of->code;
    snippet choices = of->symbols;
    int64_t side = 0;
    EACH_OPEN_RULE (one, of) {
        relation_list relations = {0};
        if (claim_repeats(one) || !survey_reads_own_cell(of, one->rule) ||
            !relations_add(code, &relations, one->rule->condition, one->truth) || relations.count != 1)
            return false;
        int64_t scale = affine_take(code, relations.at, one->rule->reads[0]);
        if (llabs(scale) != 1 || scale == -side || affine_uses(*relations.at) & USES_CELLS)
            return false;
        side = scale;
        affine within = affine_add(code, *relations.at, side, side > 0 ? of->last : of->first);
        choices =
            snippet_operation(code, OP_MIN, choices, affine_write(&of->here, affine_shift(code, within, 1)));
    }
    program_tell(
        code, side ? "The cells' sets of symbols are nested. Taken from the smallest, each set has lost one "
                     "symbol to each cell before it."
                   : "Each cell has one symbol fewer to choose from.");
    summation_begin(sum);
    if (side)
        WRITE(code, "int choices[]\nfor i in 1..$1: push(choices, max($2, 0))\nsort(choices)", of->cells.text,
              choices.text);
    WRITE(code, "number count = ONE\nfor i in 0..$1 - 1: count = multiply(count, whole(max($2 - i, 0)))",
          of->cells.text, side ? "choices[i]" : choices.text);
    return summation_end(sum, "count");
}

bool emit_permutations(program *code) {
    survey *of = survey_sequence(code, LARGEST_SIDE);
    summation sum = {.of = of};
    bool found = false, others = false;
    /* A short list of symbols with a length from the input makes a finite automaton. */
    if (!of || !of->is_range || (of->listed_count && !of->cells.constant))
        return false;
    EACH_OPEN_RULE (one, of)
        found |= one->covered = forbids_repeats(of, one);
    if (!found || !summation_read(&sum) || sum.weight_count < of->weight_count)
        return false;
    EACH_OPEN_RULE (one, of)
        others = true;
    if (!sum.statistic)
        return try_nested(&sum) || try_ranks(&sum) || rooks_write(&sum);
    if (!others && pairs_count_inversions(of, sum.statistic))
        return write_inversions(&sum);
    const insertion *kind =
        !others && sum.statistic->kind == LOWERED_PLACES ? find_insertion(of, sum.statistic->inner) : NULL;
    return kind ? write_insertion(&sum, kind) : rooks_write(&sum);
}
