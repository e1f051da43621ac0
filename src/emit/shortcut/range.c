/* Sequences over a range of symbols whose ends may be input. */
#include "emit/amount.h"
#include "emit/shortcut/read/summation.h"
#include "emit/shortcut/shortcut.h"

enum { LARGEST_GAP = 1 << 20 };

/* Finds a rule that has each cell pass the one before it by *gap or more, going up or going down. */
static bool read_sorting(const survey *of, const claim *one, int64_t *gap) {
    const lowered_rule *checked = one->rule;
    relation_list relations = {0};
    int64_t offsets[2];
    if (claim_repeats(one) || checked->read_count != 2 ||
        !survey_cell_offset(of, checked->reads[0], &offsets[0]) ||
        !survey_cell_offset(of, checked->reads[1], &offsets[1]) || (offsets[0] && offsets[1]) ||
        (offsets[0] + offsets[1] != 1 && offsets[0] + offsets[1] != -1) ||
        !relations_add(of->code, &relations, checked->condition, one->truth) || relations.count != 1)
        return false;
    int64_t a = affine_take(of->code, relations.at, checked->reads[0]);
    int64_t b = affine_take(of->code, relations.at, checked->reads[1]);
    *gap = -relations.at->constant;
    return a * b == -1 && affine_is_constant(*relations.at) && *gap >= 0 && *gap <= LARGEST_GAP;
}

static snippet all_cells(const survey *of, affine each) {
    return snippet_operation(of->code, OP_MULTIPLY, of->cells, affine_write(&of->here, each));
}

static bool write_sorted(summation *sum, int64_t gap) {
    survey *of = sum->of;
    program *code = of->code;
    const char *n = of->cells.text;
    snippet gaps = snippet_with(code, OP_MULTIPLY, snippet_with(code, OP_SUBTRACT, of->cells, 1), gap);
    snippet room =
        snippet_operation(code, OP_SUBTRACT, snippet_with(code, OP_SUBTRACT, of->symbols, 1), gaps);
    program_tell(
        code, sum->seen
                  ? "Less the least sorted sequence, a sorted one is a partition into at most n parts of at "
                    "most `room`. A Gaussian binomial counts those by their sum."
                  : "Less the least sorted sequence, a sorted one is any n values from 0 to `room`, with "
                    "repeats and in no order. Stars and bars count those.");
    WRITE(code, "int room = $1 == 0 ? 0 : $2", n, room.text);
    summation_begin(sum);
    WRITE(code, "if room >= 0 {");
    if (!sum->seen)
        return summation_end(sum, FILL(code, "binomial(room + $1, $1)", n));
    snippet steps = snippet_with(code, OP_DIVIDE, snippet_operation(code, OP_MULTIPLY, gaps, of->cells), 2);
    snippet least =
        snippet_keep(code, "least_sum", snippet_operation(code, OP_ADD, all_cells(of, of->first), steps));
    WRITE(code, "int box = times(room, $1)", n);
    summation_narrow(sum, "sum", least, snippet_operation(code, OP_ADD, least, snippet_number("box")));
    WRITE(code,
          "int size = min($1 - $2, box / 2)  # the counts are symmetric\n"
          "number ways[size + 1] = ZERO\n"
          "ways[0] = ONE\n"
          "for part in 1..min(min(room, $3), size) {\n"
          "# Times (1 - z^longer) / (1 - z^part).\n"
          "int longer = max(room, $3) + part\n"
          "for at in size..longer by -1: ways[at] = subtract(ways[at], ways[at - longer])\n"
          "for at in part..size: ways[at] = add(ways[at], ways[at - part])\n"
          "}",
          sum->most.text, least.text, n);
    summation_each(sum);
    return summation_end(sum, FILL(code, "ways[min($1 - $2, box - ($1 - $2))]", sum->total.text, least.text));
}

static bool write_sum(summation *sum) {
    survey *of = sum->of;
    program *code = of->code;
    program_tell(code, "Less the least symbol, the cells are terms from 0 to a top with a given sum.");
    summation_begin(sum);
    WRITE(code, "if $1 > 0 or $2 == 0 {", of->symbols.text, of->cells.text);
    snippet least = snippet_keep(code, "least_sum", all_cells(of, of->first));
    /* The greatest sum may overflow where no sum that matters does. */
    WRITE(code, "int top = $1 - 1\nint box = top > 0 and $2 > LARGEST / 2 / top ? LARGEST / 2 : $2 * top",
          of->symbols.text, of->cells.text);
    summation_narrow(sum, "sum", least, snippet_operation(code, OP_ADD, least, snippet_number("box")));
    WRITE(code, "if $1 - $2 == LARGEST / 2: stop(\"the sum is too large\")", sum->most.text, least.text);
    if (!sum->pinned && summation_is_plain(sum) && code->numbers == NUMBERS_MODULAR) {
        WRITE(code, "# A spare term makes up any lesser sum.");
        return summation_end(
            sum,
            FILL(code,
                 "subtract(stars_and_bars($1 - $3, $4, top, 1), stars_and_bars($2 - $3 - 1, $4, top, 1))",
                 sum->most.text, sum->least.text, least.text, of->cells.text));
    }
    summation_each(sum);
    WRITE(
        code,
        "int rest = $1 - $2\nif box < LARGEST / 2: rest = min(rest, box - rest)  # the counts are symmetric",
        sum->total.text, least.text);
    return summation_end(sum, FILL(code, "stars_and_bars(rest, $1, top, 0)", of->cells.text));
}

static bool write_count(summation *sum, const set_item *item) {
    survey *of = sum->of;
    program *code = of->code;
    affine ends[] = {affine_of(code, item->first), affine_of(code, item->last ? item->last : item->first)};
    if (affine_uses(ends[0]) || affine_uses(ends[1]))
        return false;
    snippet first =
        snippet_operation(code, OP_MAX, affine_write(&of->here, ends[0]), affine_write(&of->here, of->first));
    snippet last =
        snippet_operation(code, OP_MIN, affine_write(&of->here, ends[1]), affine_write(&of->here, of->last));
    program_tell(
        code, "A binomial chooses the cells that are counted, and then each cell has its choice of symbols.");
    WRITE(code, "int counted = $2 < $1 ? 0 : $2 - $1 + 1  # symbols", first.text, last.text);
    summation_begin(sum);
    summation_narrow(sum, "chosen", snippet_integer(code, 0), of->cells);
    summation_each(sum);
    WRITE(code, "number choices = multiply(raised(whole(counted), $1), raised(whole($2 - counted), $3 - $1))",
          sum->total.text, of->symbols.text, of->cells.text);
    return summation_end(sum,
                         FILL(code, "multiply(binomial($1, $2), choices)", of->cells.text, sum->total.text));
}

static bool write_distinct(summation *sum, bool uses_all) {
    survey *of = sum->of;
    program *code = of->code;
    program_tell(code,
                 "A binomial chooses the symbols that are used. Inclusion and exclusion over those of them "
                 "that are missed leaves the sequences with all of them.");
    summation_begin(sum);
    summation_narrow(sum, "used", uses_all ? of->symbols : snippet_integer(code, 0),
                     snippet_operation(code, OP_MIN, of->symbols, of->cells));
    WRITE(
        code,
        "number powers[$1 + 1]\n"
        "int factor[$1 + 1]  # from a sieve, so that only primes are raised\n"
        "for base in 0..$1 {\n"
        "int prime = factor[base]\n"
        "powers[base] = prime > 0 ? multiply(powers[prime], powers[base / prime]) : raised(whole(base), $2)\n"
        "if prime == 0 and base > 1: for other in base..$1 / base: factor[base * other] = base\n"
        "}",
        sum->most.text, of->cells.text);
    summation_each(sum);
    WRITE(code,
          "number onto = ZERO\n"
          "for missed in 0..$1: onto = alternate(onto, missed, multiply(binomial($1, missed), powers[$1 - "
          "missed]))",
          sum->total.text);
    return summation_end(sum,
                         FILL(code, "multiply(binomial($1, $2), onto)", of->symbols.text, sum->total.text));
}

bool emit_range(program *code) {
    survey *of = code->numbers & NUMBERS_RATIONAL ? NULL : survey_sequence(code, FAR_SIZE);
    summation sum = {.of = of};
    int64_t gap = -1, found, least, most;
    bool uses_all = false;
    if (!of || !summation_read(&sum))
        return false;
    EACH_OPEN_RULE (one, of) {
        bool sorts = gap < 0 && of->is_range && read_sorting(of, one, &found);
        bool each = survey_bounds_each_count(of, one, &least, &most) && least == 1 && most == INT64_MAX;
        gap = sorts ? found : gap;
        uses_all |= each;
        one->covered = sorts || each;
    }
    const lowered *total = sum.statistic;
    /* A short list of symbols makes a finite automaton, unless a bound is input. */
    bool grows = !of->listed_count;
    for (size_t k = 0; k < sum.bounds.count; k++)
        grows |= !affine_is_constant(sum.bounds.at[k]);
    if (!survey_is_covered(of) || !grows)
        return false;
    if (uses_all || survey_is_whole(of, total, FOLD_DISTINCT))
        return gap < 0 && (!total || survey_is_whole(of, total, FOLD_DISTINCT)) &&
               write_distinct(&sum, uses_all);
    if (!of->is_range || (total && !sum.bounds.count))
        return false;
    if (survey_is_whole(of, total, FOLD_SUM))
        return gap < 0 ? write_sum(&sum) : write_sorted(&sum, gap);
    if (total)
        return gap < 0 && survey_is_whole(of, total, FOLD_COUNT) && total->set->array == SIZE_MAX &&
               total->set->count == 1 && write_count(&sum, total->set->items);
    if (gap >= 0)
        return write_sorted(&sum, gap);
    program_tell(code, "Each cell has its own choice of symbols.");
    summation_begin(&sum);
    return summation_end(&sum, FILL(code, "raised(whole($1), $2)", of->symbols.text, of->cells.text));
}
