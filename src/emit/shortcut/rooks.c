/* The rook number r[k] counts the ways to choose k marked places in different cells and symbols. Inclusion
 * and exclusion over those gives the sequences with just so many marked places (Kaplansky and Riordan, 1946).
 */
#include "emit/shortcut/rooks.h"

#include <stdlib.h>

enum { MOST_MARKS = 2, WIDEST_BAND = 16 };

/* The symbols at which a cell's place may be marked. */
typedef struct {
    survey *of;
    const lowered *cell;
    affine at[MOST_MARKS];
    bool wraps[MOST_MARKS]; /* it is only known modulo the number of symbols */
    size_t count;
    bool more;    /* there are a few others */
    bool inexact; /* not all of these need be marked */
} marks;

static bool reads_cell(const marks *found, const lowered *node) {
    bool reads = same_atom(found->of->code, node, found->cell);
    for (size_t k = 0; k < node->count && node->uses & USES_CELLS; k++)
        reads |= reads_cell(found, node->operands[k]);
    return reads;
}

/* Splits the form into its one atom that reads the cell, and the value of that at which the form is 0. */
static const lowered *isolate(const marks *found, affine *form, int64_t *factor) {
    const lowered *atom = NULL;
    for (size_t k = 0; k < form->count; k++) {
        if (!reads_cell(found, form->terms[k].atom))
            continue;
        if (atom)
            return NULL;
        atom = form->terms[k].atom;
    }
    *factor = affine_take(found->of->code, form, atom);
    *form = affine_scale(found->of->code, *form, -*factor);
    return llabs(*factor) == 1 && !form->lost ? atom : NULL;
}

static bool is_turn(const marks *found, const lowered *atom) {
    program *code = found->of->code;
    return lowered_is_operation(atom, OP_REMAINDER) &&
           affine_equal(code, affine_add(code, found->of->first, 1, affine_of(code, atom->operands[1])),
                        affine_shift(code, found->of->last, 1));
}

static bool mark_roots(marks *found, affine form, bool wraps) {
    program *code = found->of->code;
    int64_t factor;
    const lowered *atom = isolate(found, &form, &factor);
    if (!atom || atom->kind == LOWERED_CELL) {
        for (size_t k = 0; atom && k < found->count; k++)
            if (found->wraps[k] == wraps && affine_equal(code, found->at[k], form))
                return true;
        found->more |= found->count == MOST_MARKS;
        if (atom && !found->more) {
            found->wraps[found->count] = wraps;
            found->at[found->count++] = form;
        }
        return atom != NULL;
    }
    bool is_size = lowered_is_operation(atom, OP_ABS);
    if (wraps || (!is_size && !is_turn(found, atom)))
        return false;
    affine inside = affine_of(code, atom->operands[0]);
    found->inexact |= !is_size || !affine_is_constant(form) || form.constant < 0;
    return mark_roots(found, affine_add(code, inside, -1, form), !is_size) &&
           (!is_size || mark_roots(found, affine_add(code, inside, 1, form), false));
}

/* As in abs(x[i] - i) <= 2, where the form must be 0 or more. */
static bool mark_band(marks *found, affine form) {
    int64_t factor;
    const lowered *atom = isolate(found, &form, &factor);
    if (!atom || factor > 0 || (!lowered_is_operation(atom, OP_ABS) && !is_turn(found, atom)) ||
        affine_uses(form))
        return false;
    found->more |= !affine_is_constant(form);
    for (int64_t size = 0; size <= form.constant && !form.count; size++)
        if (size > WIDEST_BAND ||
            !mark_roots(found, affine_shift(found->of->code, affine_atom(atom), -size), false))
            return false;
    return true;
}

static bool mark_members(marks *found, const lowered *node) {
    program *code = found->of->code;
    const value_set *set = node->set;
    if (set->width == 2)
        return found->more = true;
    for (const set_item *item = set->items; set->array == SIZE_MAX && item < set->items + set->count; item++)
        if (item->last ||
            !mark_roots(
                found, affine_add(code, affine_of(code, node->operands[0]), -1, affine_of(code, item->first)),
                false))
            return false;
    return set->array == SIZE_MAX;
}

/* Adds the symbols at which the node may have this truth. False unless they are few. */
static bool mark_where(marks *found, const lowered *node, bool truth) {
    relation_list relations = {0};
    if (node->kind == LOWERED_NOT)
        return mark_where(found, node->operands[0], !truth);
    if (node->kind == LOWERED_MEMBER)
        return truth && mark_members(found, node);
    if (node->kind == LOWERED_AND || node->kind == LOWERED_OR) {
        bool joins = (node->kind == LOWERED_OR) == truth;
        found->inexact |= !joins;
        for (size_t k = 0; k < node->count; k++)
            if (mark_where(found, node->operands[k], truth) != joins)
                return !joins;
        return joins;
    }
    return relations_add(found->of->code, &relations, node, truth) &&
           (relations.count == 2 ? mark_roots(found, relations.at[0], false)
                                 : mark_band(found, relations.at[0]));
}

/* Whether no two cells get the same symbol from it: it is i or -i, perhaps modulo the length, and shifted. */
static bool is_one_to_one(const marks *found, affine form, bool may_turn) {
    program *code = found->of->code;
    const lowered *atom = affine_find(form, USES_ROW);
    if (!atom || llabs(affine_take(code, &form, atom)) != 1 || affine_uses(form))
        return false;
    return atom->kind == LOWERED_INDEX || (may_turn && is_turn(found, atom) &&
                                           is_one_to_one(found, affine_of(code, atom->operands[0]), false));
}

/* Writes the action so that it runs if the place of the cell i and the symbol is marked. */
static void write_if_marked(survey *of, const claim *claims, size_t count, snippet symbol,
                            const char *action) {
    program *code = of->code;
    for (size_t k = 0; k < count; k++) {
        translation here = of->here;
        int depth = code->depth;
        translate_loops(&here, claims[k].repeats);
        WRITE(code, "if $1: $2",
              claim_is_broken(code, &claims[k], survey_with_symbol(&here, claims[k].rule, symbol)).text,
              action);
        program_close(code, depth);
    }
}

static const char mark_place[] =
    "# Joins the paths that end in two vertices, or closes a cycle.\n"
    "def void mark_place(int one, int other) {\n"
    "int start = far_end[one]\n"
    "int finish = far_end[other]\n"
    "int joined = start == other ? -edges[one] - 1 : edges[one] + edges[other] + 1\n"
    "edges[one] = 0\n"
    "edges[other] = 0\n"
    "edges[start] = joined\n"
    "edges[finish] = joined\n"
    "far_end[start] = finish\n"
    "far_end[finish] = start\n"
    "}";

static const char multiply_chains[] =
    "# The rook polynomial is the product of those of the parts. Lone places come first, all at once.\n"
    "int degree = 0\n"
    "for i in 1..$1: degree += one_if(edges[i] == 1)\n"
    "for taken in 0..degree: rooks[taken] = binomial(degree, taken)\n"
    "for vertex in 1..$1 + $2 {\n"
    "if far_end[vertex] <= vertex or edges[vertex] == 0 or edges[vertex] == 1: continue\n"
    "int size = absolute(edges[vertex])\n"
    "int half = (size + one_if(edges[vertex] > 0)) / 2\n"
    "number part[half + 1]\n"
    "for taken in 1..half {\n"
    "part[taken] = binomial(size + 1 - taken, taken)\n"
    "# A cycle loses the choices with both ends of its path.\n"
    "if edges[vertex] < 0: part[taken] = subtract(part[taken], binomial(size - 1 - taken, taken - 2))\n"
    "}\n"
    "for taken in degree + half..1 by -1 {\n"
    "for own in max(1, taken - degree)..min(half, taken) {\n"
    "rooks[taken] = add(rooks[taken], multiply(rooks[taken - own], part[own]))\n"
    "}\n"
    "}\n"
    "degree += half\n"
    "}";

static void write_chains(const marks *found, const claim *claims, size_t count) {
    survey *of = found->of;
    program *code = of->code;
    snippet first = snippet_keep(code, "first", affine_write(&of->here, of->first));
    program_tell(
        code, "Each cell and each symbol has two marked places at most, so as edges between them these form "
              "paths and cycles, whose rook numbers are binomials.");
    DEFINE(code, mark_place);
    WRITE(code,
          "# Of each end of a path: its other end, and its edges; the negative of those for a cycle.\n"
          "int far_end[$1 + $2 + 1]\n"
          "int edges[$1 + $2 + 1]\n"
          "for vertex in 1..$1 + $2: far_end[vertex] = vertex\n"
          "for i in 1..$1 {",
          of->cells.text, of->symbols.text);
    const char *before = NULL;
    for (size_t k = 0; k < found->count; k++) {
        const char *name = program_name(code, k ? "second" : "offset"), *flag = program_name(code, "marked");
        snippet offset = affine_write(&of->here, affine_add(code, found->at[k], -1, of->first));
        WRITE(code, "int $1 = $2\nif $1 >= 0 and $1 < $3 and $4 {\nint $5 = 0", name,
              found->wraps[k] ? snippet_operation(code, OP_REMAINDER, offset, of->symbols).text : offset.text,
              of->symbols.text, before ? FILL(code, "$1 != $2", name, before) : "1", flag);
        write_if_marked(of, claims, count,
                        snippet_operation(code, OP_ADD, snippet_variable(name, 0, LARGEST_SIDE), first),
                        FILL(code, "$1 = 1", flag));
        WRITE(code, "if $1 != 0: mark_place(i, $2 + 1 + $3)\n}", flag, of->cells.text, name);
        before = name;
    }
    WRITE(code, "}");
    WRITE(code, multiply_chains, of->cells.text, of->symbols.text);
}

static const char sweep_places[] =
    "# Cells that share a symbol are visited close together.\n"
    "int order[]\n"
    "byte queued[$1 + 1]\n"
    "int last_turn[$2]\n"
    "for turn in 0..$1 - 1 {\n"
    "int fresh = 1\n"
    "while turn == len(order) and queued[fresh] != 0: fresh += 1\n"
    "if turn == len(order): push(order, fresh)\n"
    "queued[order[turn]] = 1\n"
    "for symbol in 0..$2 - 1 {\n"
    "if marked[order[turn]][symbol] == 0: continue\n"
    "last_turn[symbol] = turn\n"
    "for i in 1..$1 {\n"
    "if marked[i][symbol] != 0 and queued[i] == 0: push(order, i)\n"
    "queued[i] |= marked[i][symbol]\n"
    "}\n"
    "}\n"
    "}\n"
    "# A symbol has a bit only until its last cell.\n"
    "int bit_of[$2]\n"
    "int closing[$1]\n"
    "int busy = 0\n"
    "int sets = 1\n"
    "for turn in 0..$1 - 1 {\n"
    "for symbol in 0..$2 - 1 {\n"
    "if marked[order[turn]][symbol] == 0: continue\n"
    "if last_turn[symbol] == turn {\n"
    "closing[turn] |= bit_of[symbol]\n"
    "} else if bit_of[symbol] == 0 {\n"
    "bit_of[symbol] = (busy + 1) & ~busy\n"
    "busy |= bit_of[symbol]\n"
    "sets = max(sets, 2 * bit_of[symbol])\n"
    "if sets * $1 > 100000000: stop(\"the marked places are too tangled\")\n"
    "}\n"
    "}\n"
    "busy ^= closing[turn]\n"
    "}\n"
    "number ways[$1 + 1][sets] = ZERO  # by the number of rooks, and the set of symbols that they hold\n"
    "ways[0][0] = ONE\n"
    "for turn in 0..$1 - 1 {\n"
    "int bits[]\n"
    "for symbol in 0..$2 - 1: if marked[order[turn]][symbol] != 0: push(bits, bit_of[symbol])\n"
    "if len(bits) == 0: continue\n"
    "for taken in turn..0 by -1 {\n"
    "for held in 0..sets - 1 {\n"
    "number here = ways[taken][held]\n"
    "if is_zero(here): continue\n"
    "for at in 0..len(bits) - 1 {\n"
    "int grown = (held | bits[at]) & ~closing[turn]\n"
    "if (held & bits[at]) == 0: ways[taken + 1][grown] = add(ways[taken + 1][grown], here)\n"
    "}\n"
    "ways[taken][held] = ZERO\n"
    "ways[taken][held & ~closing[turn]] = add(ways[taken][held & ~closing[turn]], here)\n"
    "}\n"
    "}\n"
    "}\n"
    "for taken in 0..$1: rooks[taken] = ways[taken][0]";

static void write_sweep(survey *of, const claim *claims, size_t count) {
    program *code = of->code;
    snippet symbol = snippet_operation(code, OP_ADD, snippet_variable("symbol", 0, LARGEST_SIDE),
                                       affine_write(&of->here, of->first));
    program_tell(code,
                 "The rook numbers come from a sweep over the cells, which keeps the set of the symbols that "
                 "are taken and that later cells could take.");
    WRITE(code, "byte marked[$1 + 1][$2]\nfor i in 1..$1 {\nfor symbol in 0..$2 - 1 {", of->cells.text,
          of->symbols.text);
    write_if_marked(of, claims, count, symbol, "marked[i][symbol] = 1");
    WRITE(code, "}\n}");
    WRITE(code, sweep_places, of->cells.text, of->symbols.text);
}

/* Of the n - 1 pairs of consecutive values, `taken` are glued together, which leaves n - taken blocks. */
static void write_neighbours(const marks *found) {
    program *code = found->of->code;
    program_tell(
        code, "Here a place is a pair of consecutive values that stand side by side, and so make one block.");
    WRITE(code,
          found->count == 1
              ? "rooks[0] = ONE\nfor taken in 1..$1 - 1: rooks[taken] = binomial($1 - 1, taken)"
              : "rooks[0] = ONE\n"
                "for taken in 1..$1 - 1 {\n"
                "number directions = ONE  # each block of several values may rise or fall\n"
                "for blocks in 1..min(taken, $1 - taken) {\n"
                "directions = add(directions, directions)\n"
                "number choices = multiply(binomial(taken - 1, blocks - 1), binomial($1 - taken, blocks))\n"
                "rooks[taken] = add(rooks[taken], multiply(choices, directions))\n"
                "}\n"
                "}",
          found->of->cells.text);
}

static bool write_derangements(summation *sum) {
    program *code = sum->of->code;
    const char *n = sum->of->cells.text;
    program_tell(code,
                 "In a derangement, the last cell swaps with another or stands in a longer cycle, so D(n) = "
                 "(n - 1) (D(n - 1) + D(n - 2)).");
    summation_begin(sum);
    if (sum->seen)
        summation_narrow(sum, "fixed", snippet_integer(code, 0), sum->of->cells);
    WRITE(code,
          "number deranged[$1 + 2] = ZERO\n"
          "deranged[0] = ONE\n"
          "for size in 2..$1: deranged[size] = multiply(whole(size - 1), add(deranged[size - 1], "
          "deranged[size - 2]))",
          n);
    if (sum->seen)
        summation_each(sum);
    return summation_end(sum,
                     FILL(code, sum->seen ? "multiply(binomial($1, $2), deranged[$1 - $2])" : "deranged[$1]",
                          n, sum->total.text));
}

static bool write_inclusion(summation *sum) {
    survey *of = sum->of;
    program *code = of->code;
    if (sum->seen) {
        summation_narrow(sum, "hits", snippet_integer(code, 0), of->cells);
        summation_each(sum);
    }
    WRITE(code,
          "number count = ZERO\n"
          "number others = ONE  # the ways to fill the cells without a rook\n"
          "for taken in $1..$3 by -1 {\n"
          "count = alternate(count, taken - $3, multiply($4, others))\n"
          "others = multiply(others, whole($2 - taken + 1))\n"
          "}",
          of->cells.text, of->symbols.text, sum->seen ? sum->total.text : "0",
          sum->seen ? FILL(code, "multiply(binomial(taken, $1), rooks[taken])", sum->total.text)
                    : "rooks[taken]");
    return summation_end(sum, "count");
}

/* Whether the claims mark just the neighbours that rise by 1, those that fall by 1, or both. */
static bool read_neighbours(marks *found, const claim *claims, size_t count) {
    survey *of = found->of;
    const lowered *earlier = NULL;
    for (size_t k = 0; k < count; k++) {
        const lowered_rule *checked = claims[k].rule;
        int64_t offset;
        for (size_t r = 0; r < checked->read_count; r++) {
            const lowered *read = checked->reads[r];
            if (!survey_cell_offset(of, read, &offset) || llabs(offset) > 1)
                return false;
            const lowered **kept = offset ? &found->cell : &earlier;
            if (*kept && !same_atom(of->code, *kept, read))
                return false;
            *kept = read;
        }
        if (claim_repeats(&claims[k]) || !earlier || !found->cell ||
            !mark_where(found, checked->condition, !claims[k].truth))
            return false;
    }
    for (size_t k = 0; k < found->count; k++) {
        affine step = affine_add(of->code, found->at[k], -1, affine_atom(earlier));
        if (!affine_is_constant(step) || llabs(step.constant) != 1)
            return false;
    }
    return found->count && !found->more && !found->inexact && of->symbols.text == of->cells.text;
}

static bool read_places(marks *found, const claim *claims, size_t count) {
    for (size_t k = 0; k < count; k++) {
        if (!survey_reads_own_cell(found->of, claims[k].rule))
            return false;
        found->cell = claims[k].rule->reads[0];
        found->more |= claim_repeats(&claims[k]);
        if (!mark_where(found, claims[k].rule->condition, !claims[k].truth))
            return false;
    }
    for (size_t k = 0; k < found->count; k++)
        found->more |= !is_one_to_one(found, found->at[k], true);
    return true;
}

bool rooks_write(summation *sum) {
    static const statement once = {0};
    survey *of = sum->of;
    program *code = of->code;
    claim claims[MOST_CLAIMS];
    size_t count = 0;
    EACH_OPEN_RULE(one, of)
    claims[count++] = *one;
    if (sum->statistic && (count || sum->statistic->kind != LOWERED_PLACES || sum->statistic->inner->valued))
        return false;
    if (sum->statistic)
        claims[count++] = (claim){sum->statistic->inner, .repeats = &once};
    marks found = {.of = of}, steps = found;
    bool of_places = read_places(&found, claims, count);
    if (!of_places && !read_neighbours(&steps, claims, count))
        return false;
    if (of_places && found.count == 1 && !found.more && !found.inexact &&
        of->symbols.text == of->cells.text &&
        affine_equal(code, affine_shift(code, found.at[0], 1),
                     affine_add(code, affine_index(), 1, of->first)))
        return write_derangements(sum);
    program_tell(
        code, "The rules mark some places. rooks[k] counts the ways to use k of them at once, and inclusion "
              "and exclusion over those gives the answer.");
    summation_begin(sum);
    WRITE(code, "if $1 {\nnumber rooks[$2 + 1] = ZERO",
          of->symbols.text == of->cells.text ? "1" : FILL(code, "$1 >= $2", of->symbols.text, of->cells.text),
          of->cells.text);
    if (!of_places)
        write_neighbours(&steps);
    else if (found.more)
        write_sweep(of, claims, count);
    else
        write_chains(&found, claims, count);
    return write_inclusion(sum);
}
