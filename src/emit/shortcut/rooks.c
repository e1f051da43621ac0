/* The rook number r[k] counts the ways to choose k marked places in different cells and symbols. Inclusion
 * and exclusion over those gives the sequences with just so many marked places (Kaplansky and Riordan, 1946).
 */
#include "emit/shortcut/rooks.h"

#include "emit/shortcut/read/marks.h"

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
        const char *name = program_name(code, k ? "second" : "offset");
        snippet offset = affine_write(&of->here, affine_add(code, found->at[k], -1, of->first));
        snippet symbol = snippet_operation(code, OP_ADD, snippet_variable(name, 0, LARGEST_SIDE), first);
        snippet marked = snippet_bool(false);
        for (const claim *one = claims; one < claims + count; one++)
            marked = snippet_or(code, marked,
                                claim_is_broken(code, one, survey_with_symbol(&of->here, one->rule, symbol)));
        WRITE(code, "int $1 = $2\nif $1 >= 0 and $1 < $3 and $4 and $5: mark_place(i, $6 + 1 + $1)", name,
              found->wraps[k] ? snippet_operation(code, OP_REMAINDER, offset, of->symbols).text : offset.text,
              of->symbols.text, before ? FILL(code, "$1 != $2", name, before) : "1", marked.text,
              of->cells.text);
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
    "if sets * $1 > 50000000: stop(\"the marked places are too tangled\")\n"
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
    WRITE(code, "byte marked[$1 + 1][$2]", of->cells.text, of->symbols.text);
    for (size_t k = 0; k < count; k++) {
        translation here;
        int depth = code->depth;
        snippet at = survey_each_cell(of, &claims[k], &here);
        WRITE(code, "for symbol in 0..$1 - 1: if $2: marked[$3][symbol] = 1", of->symbols.text,
              claim_is_broken(code, &claims[k], survey_with_symbol(&here, claims[k].rule, symbol)).text,
              at.text);
        program_close(code, depth);
    }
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
    return summation_end(
        sum, FILL(code, sum->seen ? "multiply(binomial($1, $2), deranged[$1 - $2])" : "deranged[$1]", n,
                  sum->total.text));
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

bool rooks_write(summation *sum) {
    static const statement once = {0};
    survey *of = sum->of;
    program *code = of->code;
    claim claims[MOST_CLAIMS];
    size_t count = 0;
    EACH_OPEN_RULE (one, of)
        claims[count++] = *one;
    if (sum->statistic && (count || sum->statistic->kind != LOWERED_PLACES || sum->statistic->inner->valued))
        return false;
    if (sum->statistic)
        claims[count++] = (claim){sum->statistic->inner, .repeats = &once};
    marks found = {.of = of}, steps = found;
    /* Two terms of a total could count the same place. */
    bool of_places = (!sum->statistic || survey_reads_own_cell(of, claims->rule)) &&
                     marks_of_places(&found, claims, count);
    if (!of_places && !marks_of_neighbours(&steps, claims, count))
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
