/* Over a short list of symbols, each symbol adds its share to one total. So the counts by that total are the
 * coefficients of P(z)^n, where P has a term for each share. If the total must also stay between walls, the
 * sequence is a walk, which André's reflection counts. */
#include "emit/amount.h"
#include "emit/shortcut/read/shares.h"
#include "emit/shortcut/shortcut.h"

#include <stdlib.h>
#include <string.h>

/* A total with fewer values than FEW_VALUES makes a finite automaton, which another family writes. */
enum { FEW_VALUES = 1000, MOST_WALK_SYMBOLS = 8 };

/* The coefficient of z^share in P. */
static snippet coefficient(const share_table *self, int64_t share) {
    program *code = self->sum.of->code;
    snippet found = snippet_integer(code, 0);
    for (size_t k = 0; k < self->sum.of->listed_count; k++)
        if (self->shares[k] == share)
            found = snippet_operation(code, OP_ADD, found, self->weights[k]);
    return found;
}

static const char *times_power(const share_table *self, const char *count, int64_t share,
                               const char *exponent) {
    program *code = self->sum.of->code;
    snippet base = coefficient(self, share);
    return base.constant && base.value.number == 1 ? count
                                                   : FILL(code, "multiply($1, raised($2, $3))", count,
                                                          snippet_as(code, base, SORT_EXACT).text, exponent);
}

static void narrow(share_table *self, const char *wish) {
    program *code = self->sum.of->code;
    summation_begin(&self->sum);
    summation_narrow(&self->sum, wish, snippet_integer(code, 0),
                     snippet_with(code, OP_MULTIPLY, self->sum.of->cells, self->top));
}

/* The symbols with this share, in words. */
static const char *symbols_with(const share_table *self, int64_t share) {
    const survey *of = self->sum.of;
    phrase_list names = {0};
    for (size_t k = 0; k < of->listed_count; k++)
        if (self->shares[k] == share)
            phrase_push(of->code->book, &names, phrase_value(of->code->book, of->code->model, of->listed[k]));
    return phrase_series(of->code->book, &names, ", ", " or ");
}

static bool write_binomial(share_table *self) {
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

static bool write_even_shares(share_table *self) {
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

static bool write_power(share_table *self) {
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
          "number factor = whole(times($2 + 1, share) - at)\n"
          "ways[at] = add(ways[at], multiply(multiply(factor, $3[share]), ways[at - share]))\n"
          "}\n"
          "ways[at] = multiply(ways[at], multiply(scale, inverses[at]))\n"
          "}",
          self->sum.most.text, self->sum.of->cells.text, list, program_integer(code, self->top));
    summation_each(&self->sum);
    return summation_end(&self->sum, FILL(code, "ways[$1]", self->sum.total.text));
}

/* Whether the bounds lie at fixed distances from 0 or from the ends of the total's range. */
static bool has_few_states(const share_table *self) {
    program *code = self->sum.of->code;
    for (size_t k = 0; k < self->sum.bounds.count; k++) {
        affine form = self->sum.bounds.at[k];
        affine from_top = affine_add(code, form, self->sum.scales[k] * self->top, self->sum.of->length);
        if (!(affine_is_constant(form) && llabs(form.constant) < FEW_VALUES) &&
            !(affine_is_constant(from_top) && llabs(from_top.constant) < FEW_VALUES))
            return false;
    }
    return self->sum.bounds.count || model_only_counts(code->model);
}

static bool write_coefficients(share_table *self) {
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

static bool reads_long_input(const survey *of, const lowered *node) {
    const expr *size =
        node->kind == LOWERED_ELEMENT ? of->code->model->parameters.at[node->index].sizes[0] : NULL;
    bool found = size && affine_equal(of->code, affine_of(of->code, lowered_of(size)), of->length);
    for (size_t k = 0; k < node->count; k++)
        found |= reads_long_input(of, node->operands[k]);
    return found;
}

/* The input in `x[1..len(s)] == s`, or SIZE_MAX. */
static size_t given_prefix(const survey *of, const claim *one) {
    program *code = of->code;
    const lowered *node = one->rule->condition;
    if (node->kind != LOWERED_COMPARISON || node->op != (one->truth ? OP_EQUAL : OP_UNEQUAL) ||
        node->uses != USES_CELLS || claim_repeats(one))
        return SIZE_MAX;
    size_t side = node->operands[0]->kind == LOWERED_APPLY;
    const cell_area *area = node->operands[side]->area;
    if (node->operands[!side]->kind != LOWERED_APPLY || area->shape != AREA_RECTANGLE ||
        !affine_equal(code, affine_of(code, area->first[AXIS_ROWS]), affine_integer(1)))
        return SIZE_MAX;
    input_stretch word = lowered_applied(code->ctx, &code->book->pool, node->operands[!side]).of;
    const input_shape *shape = &code->shapes[word.array];
    return !word.first[AXIS_ROWS] && shape->rows.text && !shape->is_table && !shape->starts &&
                   strcmp(translate(&of->here, area->last[AXIS_ROWS]).text, shape->rows.text) == 0
               ? word.array
               : SIZE_MAX;
}

/* Marks the symbols that a rule on one cell, or a prefix, bars from each cell. */
static void write_barred(survey *of, const claim *one) {
    program *code = of->code;
    translation here;
    int depth = code->depth;
    size_t word = given_prefix(of, one);
    snippet start = snippet_integer(code, 1);
    if (word != SIZE_MAX)
        WRITE(code, "if $1 <= $2 {\nfor i in 1..$1 {", code->shapes[word].rows.text, of->cells.text);
    snippet at = word == SIZE_MAX ? survey_each_cell(of, one, &here)
                                  : snippet_between("i", start, code->shapes[word].rows);
    for (size_t k = 0; k < of->listed_count; k++) {
        snippet symbol = snippet_constant(code, of->listed[k]);
        snippet broken =
            word == SIZE_MAX
                ? claim_is_broken(code, one, survey_with_symbol(&here, one->rule, symbol))
                : snippet_operation(code, OP_UNEQUAL, snippet_element(code, word, at, start), symbol);
        WRITE(code, "if $1: barred[$2] |= $3", broken.text, at.text, program_integer(code, 1 << k));
    }
    WRITE(code, "if barred[$1] != 0: given = max(given, $1)", at.text);
    program_close(code, depth);
}

static const char *within_walls(const share_table *self, const char *height) {
    const snippet *walls = self->walls;
    return FILL(self->sum.of->code,
                !walls[1].text   ? "$1 >= $2"
                : !walls[0].text ? "$1 <= $3"
                                 : "$1 >= $2 and $1 <= $3",
                height, walls[0].text, walls[1].text);
}

static void write_first_cells(share_table *self, const claim *const *given, size_t count) {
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
static const char *moving_walks(const share_table *self, const char *steps, const char *start) {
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

static bool write_walk(share_table *self, const claim *const *given, size_t given_count) {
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

static bool try_walk(share_table *self) {
    survey *of = self->sum.of;
    const claim *given[MOST_CLAIMS];
    size_t count = 0;
    EACH_OPEN_RULE (one, of) {
        if (given_prefix(of, one) == SIZE_MAX &&
            (!survey_only_cell(of, one->rule) || reads_long_input(of, one->rule->condition)))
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
    survey *of =
        code->numbers & NUMBERS_RATIONAL ? NULL : survey_sequence(code, has_walls ? LARGEST_SIDE : FAR_SIZE);
    share_table *self = of ? book_new(code->book, 1, sizeof *self) : NULL;
    if (!self)
        return false;
    if (!shares_begin(self, of))
        return false;
    EACH_OPEN_RULE (one, of)
        if (one->rule->indices && one->rule->names & NAMES_SLICE && !shares_read_walls(self, one))
            return false;
    return summation_read(&self->sum) &&
           (has_walls ? try_walk(self) : survey_is_covered(of) && write_coefficients(self));
}
