/* Over a short list of symbols, each symbol adds its share to one total. So the counts by that total are the
 * coefficients of P(z)^n, where P has a term for each share. If the total must also stay between walls, the
 * sequence is a walk, which André's reflection counts. */
#include "emit/amount.h"
#include "emit/shortcut/read/summation.h"
#include "emit/shortcut/shortcut.h"

#include <stdlib.h>
#include <string.h>

/* A total with fewer values than FEW_VALUES makes a finite automaton, which another family writes. */
enum { LARGEST_GAIN = 1 << 20, LARGEST_SHARE = 1000, FEW_VALUES = 1000, MOST_WALK_SYMBOLS = 8 };

typedef struct {
    summation sum; /* it comes first */
    int64_t shares[MOST_LISTED],
        top; /* the least share is 0, and their gcd is 1; `top` is 0 until they are known */
    snippet weights[MOST_LISTED];
    snippet walls[2]; /* the least and the greatest height, if there is one */
} totals_form;

/* What a cell with this symbol adds to a read of the first cells, up to `last`. */
static bool gain_of(const survey *of, const lowered *read, affine last, value symbol, int64_t *gain) {
    snippet held = snippet_constant(of->code, symbol), added = {0};
    if (survey_is_fold(of, read, FOLD_SUM, affine_integer(1), last))
        added = held;
    else if (survey_is_fold(of, read, FOLD_COUNT, affine_integer(1), last) && !read->set->uses)
        added = translate_member(&of->here, &held, read->set);
    else if (read->kind == LOWERED_PLACES && affine_equal(of->code, last, of->length) &&
             survey_reads_own_cell(of, read->inner))
        added = survey_with_symbol(&of->here, read->inner, held);
    *gain = added.value.number;
    return added.constant && !added.value.named && *gain >= -LARGEST_GAIN && *gain <= LARGEST_GAIN;
}

static int64_t common_divisor(int64_t a, int64_t b) {
    value found;
    return value_apply(OP_GCD, value_of_integer(a), value_of_integer(b), &found) ? 1 : found.number;
}

/* The first form that tells symbols apart settles their shares. */
static bool measure_up_to(totals_form *self, affine *form, affine last, int64_t *scale) {
    const survey *of = self->sum.of;
    int64_t gains[MOST_LISTED] = {0}, gain, least = INT64_MAX, step = 0, base = 0;
    for (const lowered *read; (read = affine_find(*form, USES_CELLS));) {
        int64_t factor = affine_take(of->code, form, read);
        for (size_t k = 0; k < of->listed_count; k++) {
            if (!gain_of(of, read, last, of->listed[k], &gain))
                return false;
            gains[k] += factor * gain;
        }
    }
    for (size_t k = 0; k < of->listed_count; k++) {
        least = MIN(least, gains[k]);
        step = common_divisor(step, gains[k] - gains[0]);
    }
    for (size_t k = 0, settles = !self->top && step; settles && k < of->listed_count; k++) {
        self->shares[k] = (gains[k] - least) / step;
        self->top = MAX(self->top, self->shares[k]);
    }
    for (size_t k = 0; k < of->listed_count; k++)
        base = self->shares[k] ? base : gains[k];
    *scale = base == least ? step : -step;
    for (size_t k = 0; k < of->listed_count; k++)
        if (gains[k] != base + (int128)*scale * self->shares[k])
            return false;
    *form = affine_add(of->code, *form, base, last);
    return self->top <= LARGEST_SHARE;
}

static bool measure_whole(summation *sum, affine *form, int64_t *scale) {
    return measure_up_to((totals_form *)sum, form, sum->of->length, scale);
}

/* Drops the symbols that no cell may hold, and takes in the weights that hang only on a cell's symbol. */
static bool read_symbols(totals_form *self) {
    survey *of = self->sum.of;
    program *code = of->code;
    for (claim *one = of->rules; one < of->rules + of->rule_count; one++) {
        value kept[MOST_LISTED];
        size_t count = 0;
        one->covered = !claim_repeats(one) && survey_reads_own_cell(of, one->rule);
        for (size_t k = 0; one->covered && k < of->listed_count; k++) {
            snippet truth = survey_with_symbol(&of->here, one->rule, snippet_constant(code, of->listed[k]));
            one->covered = truth.constant;
            kept[count] = of->listed[k];
            count += truth.value.number == one->truth;
        }
        if (one->covered)
            memcpy(of->listed, kept, (of->listed_count = count) * sizeof *kept);
    }
    for (size_t k = 0; k < of->listed_count; k++)
        self->weights[k] = snippet_integer(code, 1);
    for (claim *one = of->weights; one < of->weights + of->weight_count; one++) {
        one->covered = !claim_repeats(one) && survey_reads_own_cell(of, one->rule) &&
                       !one->rule->condition->bare_indices;
        for (size_t k = 0; one->covered && k < of->listed_count; k++) {
            snippet factor = survey_with_symbol(&of->here, one->rule, snippet_constant(code, of->listed[k]));
            self->weights[k] =
                snippet_operation(code, OP_MULTIPLY, self->weights[k], snippet_as(code, factor, SORT_EXACT));
        }
    }
    return of->listed_count > 1;
}

/* The coefficient of z^share in P. */
static snippet coefficient(const totals_form *self, int64_t share) {
    program *code = self->sum.of->code;
    snippet found = snippet_integer(code, 0);
    for (size_t k = 0; k < self->sum.of->listed_count; k++)
        if (self->shares[k] == share)
            found = snippet_operation(code, OP_ADD, found, self->weights[k]);
    return found;
}

static const char *times_power(const totals_form *self, const char *count, int64_t share,
                               const char *exponent) {
    program *code = self->sum.of->code;
    snippet base = coefficient(self, share);
    return base.constant && base.value.number == 1 ? count
                                                   : FILL(code, "multiply($1, raised($2, $3))", count,
                                                          snippet_as(code, base, SORT_EXACT).text, exponent);
}

static void narrow(totals_form *self, const char *wish) {
    program *code = self->sum.of->code;
    summation_begin(&self->sum);
    summation_narrow(&self->sum, wish, snippet_integer(code, 0),
                 snippet_with(code, OP_MULTIPLY, self->sum.of->cells, self->top));
}

/* The symbols with this share, in words. */
static const char *symbols_with(const totals_form *self, int64_t share) {
    const survey *of = self->sum.of;
    phrase_list names = {0};
    for (size_t k = 0; k < of->listed_count; k++)
        if (self->shares[k] == share)
            phrase_push(of->code->book, &names, phrase_value(of->code->book, of->code->model, of->listed[k]));
    return phrase_join(of->code->book, &names, ", ", " or ");
}

static bool write_binomial(totals_form *self) {
    program *code = self->sum.of->code;
    program_tell(code,
                 FILL(code, "The rules see only how many cells hold $1, and a binomial chooses those cells.",
                      symbols_with(self, 1)));
    narrow(self, "chosen");
    summation_each(&self->sum);
    const char *n = self->sum.of->cells.text, *chosen = self->sum.total.text;
    const char *count = times_power(self, FILL(code, "binomial($1, $2)", n, chosen), 1, chosen);
    return summation_end(&self->sum, times_power(self, count, 0, FILL(code, "$1 - $2", n, chosen)));
}

static bool write_even_shares(totals_form *self) {
    program *code = self->sum.of->code;
    const char *n = self->sum.of->cells.text, *top = program_integer(code, self->top);
    program_tell(code, FILL(code,
                            "Each cell adds from 0 to $1 to the total, counted from $2. Totals that are "
                            "equally far from the two ends are equally common.",
                            top, symbols_with(self, 0)));
    narrow(self, "total");
    summation_each(&self->sum);
    const char *count =
        FILL(code, "stars_and_bars(min($1, $2 * $3 - $1), $2, $3, 0)", self->sum.total.text, n, top);
    return summation_end(&self->sum, times_power(self, count, 0, n));
}

static bool write_power(totals_form *self) {
    program *code = self->sum.of->code;
    phrase_list terms = {0};
    if (!survey_has_prime(self->sum.of) || code->modulus < (uint64_t)1e8 ||
        self->sum.of->weight_count > self->sum.weight_count)
        return false;
    for (int64_t share = 0; share <= self->top; share++)
        phrase_push(code->book, &terms, coefficient(self, share).text);
    const char *list = program_list(code, "int", "symbols_by_share",
                                    "How many symbols add 0, 1, 2... to the total.", &terms);
    program_tell(code,
                 "The counts by total are the coefficients of Q = P^n, where P has a term z^share for each "
                 "symbol. They follow from each other, since P Q' = n P' Q.");
    narrow(self, "total");
    WRITE(code,
          "if $1 >= MOD: stop(\"the total must be below the modulus\")\n"
          "number ways[$1 + 1]\n"
          "number inverses[$1 + 2] = ONE\n"
          "number scale = quotient(ONE, $3[0])\n"
          "ways[0] = raised($3[0], $2)\n"
          "for at in 1..$1 {\n"
          "if at > 1: inverses[at] = multiply(MOD - MOD / at, inverses[MOD % at])\n"
          "for share in 1..min(at, $4) {\n"
          "number factor = whole(($2 + 1) * share - at)\n"
          "ways[at] = add(ways[at], multiply(multiply(factor, $3[share]), ways[at - share]))\n"
          "}\n"
          "ways[at] = multiply(ways[at], multiply(scale, inverses[at]))\n"
          "}",
          self->sum.most.text, self->sum.of->cells.text, list, program_integer(code, self->top));
    summation_each(&self->sum);
    return summation_end(&self->sum, FILL(code, "ways[$1]", self->sum.total.text));
}

/* Whether the bounds lie at fixed distances from 0 or from the ends of the total's range. */
static bool has_few_states(const totals_form *self) {
    program *code = self->sum.of->code;
    for (size_t k = 0; k < self->sum.bounds.count; k++) {
        affine form = self->sum.bounds.at[k];
        affine from_top = affine_add(code, form, self->sum.scales[k] * self->top, self->sum.of->length);
        if (!(affine_is_constant(form) && llabs(form.constant) < FEW_VALUES) &&
            !(affine_is_constant(from_top) && llabs(from_top.constant) < FEW_VALUES))
            return false;
    }
    return self->sum.bounds.count || amount_is_count(code);
}

static bool write_coefficients(totals_form *self) {
    snippet first = coefficient(self, 0);
    bool even = first.constant;
    for (int64_t share = 1; even && share <= self->top; share++)
        even =
            coefficient(self, share).constant && coefficient(self, share).value.number == first.value.number;
    return self->top && !has_few_states(self) &&
           (self->top == 1 ? write_binomial(self)
            : even         ? write_even_shares(self)
                           : write_power(self));
}

/* The height after i cells is 2 total - i if there are two shares, and total - i if there are three. */
static bool read_walls(totals_form *self, claim *one) {
    survey *of = self->sum.of;
    program *code = of->code;
    relation_list walls = {0};
    if (claim_repeats(one) || !relations_add(code, &walls, one->rule->condition, one->truth))
        return false;
    /* A read that cancels out of the forms could still make the rule be skipped. */
    for (size_t k = 0; k < one->rule->read_count; k++)
        if (!gain_of(of, one->rule->reads[k], affine_index(), of->listed[0], &(int64_t){0}))
            return false;
    for (affine *form = walls.at; form < walls.at + walls.count; form++) {
        int64_t scale;
        if (!measure_up_to(self, form, affine_index(), &scale))
            return false;
        int64_t slope = -affine_take(code, form, affine_index().terms->atom);
        if (!slope || self->top > 2 || scale * self->top != 2 * slope || affine_uses(*form))
            return false;
        snippet bound = affine_bound(&of->here, slope, *form), *wall = &self->walls[slope < 0];
        *wall = wall->text ? snippet_operation(code, slope < 0 ? OP_MIN : OP_MAX, *wall, bound) : bound;
    }
    return one->covered = true;
}

static bool reads_long_input(const survey *of, const lowered *node) {
    const expr *size =
        node->kind == LOWERED_ELEMENT ? of->code->model->parameters.at[node->index].sizes[0] : NULL;
    bool found = size && affine_equal(of->code, affine_of(of->code, lowered_of(size)), of->length);
    for (size_t k = 0; k < node->count; k++)
        found |= reads_long_input(of, node->operands[k]);
    return found;
}

/* Marks the symbols that a rule on one cell bars from it. */
static void write_barred(survey *of, const claim *one) {
    program *code = of->code;
    translation here = of->here;
    int depth = code->depth;
    translate_loops(&here, one->repeats);
    if (one->rule->indices)
        WRITE(code, "for i in 1..$1 {", of->cells.text);
    snippet at = snippet_keep(
        code, "cell", translate_as(&here, one->rule->reads[0]->area->first[AXIS_ROWS], SORT_NUMBER));
    WRITE(code, "if $1 {", snippet_within(code, at, snippet_integer(code, 1), of->cells).text);
    for (size_t k = 0; k < of->listed_count; k++) {
        snippet truth = survey_with_symbol(&here, one->rule, snippet_constant(code, of->listed[k]));
        WRITE(code, "if $1: barred[$2] |= $3", claim_is_broken(code, one, truth).text, at.text,
              program_integer(code, 1 << k));
    }
    WRITE(code, "if barred[$1] != 0: given = max(given, $1)", at.text);
    program_close(code, depth);
}

static const char *within_walls(const totals_form *self, const char *height) {
    const snippet *walls = self->walls;
    return FILL(self->sum.of->code,
                !walls[1].text   ? "$1 >= $2"
                : !walls[0].text ? "$1 <= $3"
                                 : "$1 >= $2 and $1 <= $3",
                height, walls[0].text, walls[1].text);
}

static void write_first_cells(totals_form *self, const claim *const *given, size_t count) {
    survey *of = self->sum.of;
    program *code = of->code;
    WRITE(code,
          "# The first `given` cells are filled one by one, and only the heights that occur are visited.\n"
          "int given = min(1, $1)\n$2",
          of->cells.text,
          count ? FILL(code, "byte barred[$1 + 1]  # a bit for each symbol", of->cells.text) : "");
    for (size_t k = 0; k < count; k++)
        write_barred(of, given[k]);
    WRITE(code, "number ways[2][2 * given + 1] = ZERO  # by the cell's parity, and its height plus `given`\n"
                "ways[0][given] = ONE\n"
                "int lowest = 0\n"
                "int highest = 0\n"
                "for i in 1..given {\n"
                "int bottom = lowest\n"
                "int top = highest\n"
                "lowest = i\n"
                "highest = -i\n"
                "for height in bottom..top {\n"
                "number here = ways[1 - i % 2][height + given]\n"
                "ways[1 - i % 2][height + given] = ZERO");
    for (size_t k = 0; k < of->listed_count; k++) {
        int64_t step = self->shares[k] * (3 - self->top) - 1;
        const char *reached = step < 0 ? "height - 1" : step ? "height + 1" : "height";
        WRITE(code,
              "if $1 and $2 {\n"
              "ways[i % 2][$3 + given] = add(ways[i % 2][$3 + given], $4)\n"
              "lowest = min(lowest, $3)\n"
              "highest = max(highest, $3)\n"
              "}",
              count ? FILL(code, "(barred[i] & $1) == 0", program_integer(code, 1 << k)) : "1",
              within_walls(self, reached), reached, amount_weigh(code, "here", self->weights[k]));
    }
    WRITE(code, "}\n}");
}

/* The walks over `steps` cells that move, from the height `start` to `finish`. */
static const char *moving_walks(const totals_form *self, const char *steps, const char *start) {
    program *code = self->sum.of->code;
    const snippet *walls = self->walls;
    const char *count = FILL(code,
                             !walls[1].text   ? "walks_beside($1, $2 - $3, finish - $3)"
                             : !walls[0].text ? "walks_beside($1, $4 - $2, $4 - finish)"
                                              : "walks_between($1, $2 - $3, finish - $3, $4 - $3)",
                             steps, start, walls[0].text, walls[1].text);
    count = times_power(self, count, self->top, FILL(code, "max($1 + finish - $2, 0) / 2", steps, start));
    return times_power(self, count, 0, FILL(code, "max($1 - finish + $2, 0) / 2", steps, start));
}

static bool write_walk(totals_form *self, const claim *const *given, size_t given_count) {
    summation *sum = &self->sum;
    program *code = sum->of->code;
    const char *n = sum->of->cells.text;
    bool by_hand = given_count > 0;
    program_tell(code, FILL(code,
                            "The sequence is a walk that goes up on $1 and down on $2, and keeps within its "
                            "walls. Reflection counts such walks by their last height.",
                            symbols_with(self, self->top), symbols_with(self, 0)));
    for (size_t side = 0; side < 2; side++) {
        snippet *wall = &self->walls[side];
        if (!wall->text)
            continue;
        by_hand |= side ? wall->least < 0 : wall->most > 0;
        /* A wall that no walk can reach is brought nearer, so that nothing overflows. */
        if (wall->least < -LARGEST_SIDE || wall->most > LARGEST_SIDE)
            *wall = snippet_number(FILL(code, "max(-$2 - 1, min($1, $2 + 1))", wall->text, n));
        *wall = snippet_keep(code, side ? "upper_wall" : "lower_wall", *wall);
    }
    if (by_hand)
        write_first_cells(self, given, given_count);
    sum->seen = true;
    narrow(self, self->top == 1 ? "ups" : "total");
    summation_each(sum);
    WRITE(code, "int finish = $1 * $2 - $3", program_integer(code, 3 - self->top), sum->total.text, n);
    const char *steps = by_hand ? FILL(code, "($1 - given)", n) : n, *start = by_hand ? "start" : "0";
    if (!by_hand && self->top == 1)
        return summation_end(sum, moving_walks(self, steps, start));
    int depth = code->depth;
    WRITE(code, by_hand ? "number count = ZERO\nfor start in lowest..highest {" : "number count = ZERO");
    const char *term = moving_walks(self, self->top == 1 ? steps : "moves", start);
    if (self->top == 2) {
        WRITE(code, "# The other cells keep their height.\nfor moves in 0..$1 {", steps);
        term = times_power(self, FILL(code, "multiply(binomial($1, moves), $2)", steps, term), 1,
                           FILL(code, "$1 - moves", steps));
    }
    WRITE(code, "count = add(count, $1)",
          by_hand ? FILL(code, "multiply(ways[given % 2][start + given], $1)", term) : term);
    program_close(code, depth);
    /* With no cell there is no wall. */
    return summation_end(sum, by_hand ? FILL(code, "($1 == 0 ? ONE : count)", n) : "count");
}

static bool try_walk(totals_form *self) {
    survey *of = self->sum.of;
    const claim *given[MOST_CLAIMS];
    size_t count = 0;
    EACH_OPEN_RULE(one, of) {
        if (!survey_only_cell(of, one->rule) || reads_long_input(of, one->rule->condition))
            return false;
        one->covered = true;
        given[count++] = one;
    }
    /* Between two walls, exact terms dwarf their sum, and fixed walls make a finite automaton. */
    bool two_walls = self->walls[0].text && self->walls[1].text;
    if (two_walls &&
        (of->code->numbers != NUMBERS_MODULAR || (self->walls[0].constant && self->walls[1].constant)))
        return false;
    return of->listed_count <= MOST_WALK_SYMBOLS && survey_is_covered(of) && write_walk(self, given, count);
}

bool emit_totals(program *code) {
    bool has_walls = false;
    for (size_t k = 0; k < code->model->rules.count; k++)
        has_walls |= rule_lowered(&code->model->rules.at[k])->names & NAMES_SLICE &&
                     rule_lowered(&code->model->rules.at[k])->indices;
    survey *of = code->numbers > NUMBERS_SIGNED
                     ? NULL
                     : survey_sequence(code, has_walls ? LARGEST_SIDE : FAR_SIZE / LARGEST_SHARE);
    totals_form *self = of ? book_new(code->book, 1, sizeof *self) : NULL;
    if (!self)
        return false;
    self->sum = (summation){of, .measure = measure_whole};
    if (!read_symbols(self))
        return false;
    EACH_OPEN_RULE(one, of)
    if (one->rule->indices && one->rule->names & NAMES_SLICE && !read_walls(self, one))
        return false;
    return summation_read(&self->sum) &&
           (has_walls ? try_walk(self) : survey_is_covered(of) && write_coefficients(self));
}
