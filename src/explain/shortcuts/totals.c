/* The formulas of the method `totals`. */
#include "count/totals/totals.h"

#include "explain/shortcuts/totals_tables.h"

#define ONE_TOTAL                                                                                            \
    "The rules see only one total t of the N free cells, scaled so that a cell adds from 0 to D, and "       \
    "`wanted` lists the values that will do. "
#define FACTORIALS "With a table of factorials, each binomial takes two multiplications."
#define WALLS                                                                                                \
    "Each step moves a height by at most 1, and the rules are walls that it must stay between. The first "   \
    "or the last step is taken apart where other rules hold there, which leaves N steps from the height 0, " \
    "and a few cases. Let `free[h]` be the walks to h that ignore the walls. Mirror a walk from where it "   \
    "first passes a wall, and it becomes a free walk to the mirror image of its end. So take those away, "   \
    "and with two walls the images of the images in turn; a ceiling of N is never passed. With weights, a "  \
    "walk to an image weighs as one to the end. For brackets, which never go below 0 and end there, this "   \
    "gives the Catalan numbers."
#define REFLECTED                                                                                            \
    "for (floor, ceiling, first, last, times) in cases:\n"                                                   \
    "    period = 2 * (ceiling - floor + 2)\n"                                                               \
    "    for h in first..last:\n"                                                                            \
    "        for k in -N..N:\n"                                                                              \
    "            answer += times * (free[h + k * period] - free[h + k * period + 2 * (1 - floor)])"
#define OBSTACLES                                                                                            \
    "A point counts how often each of the two moves has been made. The lists give the blocked points in "    \
    "reading order, and then the end. Let `first[k]` be the routes to point k that meet no earlier one. "    \
    "Any other route to it meets a first such point, and goes on freely from there."
#define FIRSTS                                                                                               \
    "for k in 1..len(rows):\n"                                                                               \
    "    first[k] = routes(rows[k], columns[k])\n"                                                           \
    "    for j in 1..k - 1:\n"                                                                               \
    "        first[k] -= first[j] * routes(rows[k] - rows[j], columns[k] - columns[j])\n"                    \
    "answer = first[len(rows)]"
#define PAIRS "That takes one `routes` for each pair of points, whatever the size of the map."

static const formula_words WORDS[FORMULAS] = {
    [BY_NOTHING] = {"nothing", "The totals that the rules ask for cannot be reached, so there is no outcome.",
                    "answer = 0", NULL, NULL},
    [BY_BINOMIALS] = {"binomials",
                      ONE_TOTAL "As D is 1, just choose the t cells that add 1. Each of those has B symbols "
                                "to choose from, and each other cell A.",
                      "for t in 0..N:\n"
                      "    ways[t] = C(N, t) * A^(N - t) * B^t\n"
                      "answer = sum(ways[t] for t in wanted)",
                      FACTORIALS, "`ways`"},
    [BY_STARS_AND_BARS] =
        {"stars and bars",
         ONE_TOTAL
         "Each amount has A symbols. With no upper bound, t is split into N parts in `C(t + N - 1, N - 1)` "
         "ways. Inclusion and exclusion takes out those in which j chosen parts are above D.",
         "for t in 0..N * D:\n"
         "    for j in 0..N:\n"
         "        ways[t] += (-1)^j * C(N, j) * C(t - j * (D + 1) + N - 1, N - 1) * A^N\n"
         "answer = sum(ways[t] for t in wanted)",
         "Only the wanted t are needed, at about t / D binomials each; one more bar sums a whole range. "
         "Where that is quicker, the coefficients come from a short recurrence instead.",
         "`ways`"},
    [BY_POLYNOMIAL] = {"coefficients",
                       ONE_TOTAL "Let the polynomial P have a term `z^g` for each symbol that adds g, so "
                                 "that `P[g + 1]` is their number. Multiplying polynomials adds exponents, "
                                 "so the ways to reach t are the coefficient of `z^t` in `P^N`.",
                       "power[0][0] = 1\n"
                       "for k in 1..N:\n"
                       "    for t in 0..k * D:\n"
                       "        power[k][t] = sum(P[g + 1] * power[k-1][t-g] for g in 0..D)\n"
                       "answer = sum(power[N][t] for t in wanted)",
                       "Only the last row is needed. As `P * (P^N)' = N * P' * P^N`, each of its "
                       "coefficients follows from the D before it; or P is squared log N times.",
                       "`power`"},
    [BY_MULTISETS] = {"multisets",
                      "A sorted sequence is a multiset: N stars, with K - 1 bars between the symbols. If it "
                      "must rise strictly, first take 0, 1, 2, ... from its cells, which leaves K symbols.",
                      "answer = C(N + K - 1, N)", FACTORIALS, NULL},
    [BY_PARTITIONS] = {"Gaussian binomial",
                       ONE_TOTAL "The sequence is sorted, so it is a partition of t into at most N parts of "
                                 "at most D. Those are counted by the product of `(1 - z^(D + k)) / (1 - "
                                 "z^k)` for k up to N, and each factor is one pass.",
                       "parts[0][0] = 1\n"
                       "for k in 1..N:\n"
                       "    for t in 0..k * D:\n"
                       "        parts[k][t] = parts[k][t-k] + parts[k-1][t] - parts[k-1][t-D-k]\n"
                       "answer = sum(parts[N][t] for t in wanted)",
                       "That takes min(N, D) passes, each as far as the greatest wanted t.", "`parts`"},
    [BY_SURJECTIONS] = {"surjections",
                        "The rules see only how many of the K symbols the N cells use, and `wanted` lists "
                        "the numbers that will do. Let `onto[u]` be the sequences that use all of u given "
                        "symbols. Inclusion and exclusion takes out those that leave j chosen ones unused.",
                        "for u in 1..min(N, K):\n"
                        "    onto[u] = sum((-1)^j * C(u, j) * (u - j)^N for j in 0..u)\n"
                        "answer = sum(C(K, u) * onto[u] for u in wanted)",
                        "A range of u folds into one such sum, so that takes about K powers.", "`onto`"},
    [BY_MULTINOMIAL] = {"multinomial",
                        "The rules fix how often some symbols are used: `uses`. Each in turn chooses its "
                        "cells among those that are left of N, and any others hold one of K free symbols. "
                        "`sizes` tells how many symbols share each number.",
                        "ways[0] = 1\n"
                        "left = N\n"
                        "for g in 1..len(uses):\n"
                        "    ways[g] = ways[g-1] * C(left, uses[g]) * sizes[g]^uses[g]\n"
                        "    left -= uses[g]\n"
                        "answer = ways[len(uses)] * K^left",
                        FACTORIALS, "`ways`"},
    [BY_INTERLEAVING] =
        {"interleaving",
         "The symbols fall into G groups that no rule ties to each other. Let `fill[g][u]` be the ways to "
         "fill u cells from group g as its own rules allow, and `ways[g][m]` the ways to fill m cells from "
         "the first g groups. A new group chooses which cells are its own.",
         "ways[0][0] = 1\n"
         "for g in 1..G:\n"
         "    for m in 0..N:\n"
         "        ways[g][m] = sum(C(m, u) * fill[g][u] * ways[g-1][m-u] for u in 0..m)\n"
         "answer = ways[G][N]",
         "That is a product of exponential generating functions, so groups that are alike are one power, and "
         "a long product goes by a transform.",
         "`fill` and `ways`"},
    [BY_REFLECTION] = {"reflection", WALLS,
                       "for u in 0..N:\n"
                       "    free[2 * u - N] = C(N, u)\n" REFLECTED,
                       FACTORIALS, "`free`"},
    [BY_REFLECTION_WITH_RESTS] =
        {"reflection", WALLS " A step may also stay level, in L ways.",
         "for u in 0..N:\n"
         "    for d in 0..N - u:\n"
         "        free[u - d] += C(N, u) * C(N - u, d) * L^(N - u - d)\n" REFLECTED,
         "The free walks are the coefficients of `(1 + L * z + z^2)^N`, which take about N operations.",
         "`free`"},
    [BY_OBSTACLES] = {"obstacles", OBSTACLES, "routes(a, b) = C(a + b, a)\n" FIRSTS, PAIRS, "`first`"},
    [BY_DIAGONAL_OBSTACLES] =
        {"obstacles", OBSTACLES " A third move is both at once.",
         "routes(a, b) = sum(C(a + b - d, d) * C(a + b - 2 * d, a - d) for d in 0..min(a, b))\n" FIRSTS,
         PAIRS, "`first`"},
    [BY_WALLED_OBSTACLES] =
        {"obstacles",
         OBSTACLES
         " Diagonal walls also bound the routes. So `routes` between two points is the binomial for the "
         "second, less that for its mirror image beyond a wall, and with two walls so on in turn.",
         FIRSTS, PAIRS, NULL},
};

static totals_formula formula_of(const totals_form *form) {
    const lattice *routes = &form->routes;
    bool fixed = true;
    switch (form->kind) {
    case SHORTCUT_COEFFICIENTS:
        return form->degree == 1           ? BY_BINOMIALS
               : form->flat && form->cells ? BY_STARS_AND_BARS
                                           : BY_POLYNOMIAL;
    case SHORTCUT_SORTED:
        return form->degree ? BY_PARTITIONS : form->wholes ? BY_MULTISETS : BY_NOTHING;
    case SHORTCUT_DISTINCT:
        return BY_SURJECTIONS;
    case SHORTCUT_CENSUS:
        for (size_t k = 0; k < form->groups.count; k++)
            fixed &= group_is_fixed(form, &form->groups.at[k]);
        return fixed ? BY_MULTINOMIAL : BY_INTERLEAVING;
    case SHORTCUT_WALK:
        return form->degree == 1 ? BY_REFLECTION : BY_REFLECTION_WITH_RESTS;
    case SHORTCUT_OBSTACLES:
        if (routes->floor > -routes->points.at[routes->points.count - 1].column ||
            routes->ceiling < routes->points.at[routes->points.count - 1].row)
            return BY_WALLED_OBSTACLES;
        return routes->diagonal ? BY_DIAGONAL_OBSTACLES : BY_OBSTACLES;
    case SHORTCUT_NOTHING:
    case SHORTCUT_KINDS:
        break;
    }
    return BY_NOTHING;
}

static void add_wanted(phrasebook *book, phrase_list *letters, const totals_form *form) {
    phrase_list items = {0};
    for (size_t k = 0; form->kind == SHORTCUT_DISTINCT && k < form->ranges.count; k++)
        letter_add_range(book, &items, form->ranges.at[k].first, form->ranges.at[k].last);
    for (int64_t t = 0, last; form->kind != SHORTCUT_DISTINCT && t <= form->cells * form->degree &&
                              items.count <= MOST_LISTED_VALUES;
         t = last + 1)
        for (int64_t times = totals_times_wanted(form, t, &last); times > 0; times--)
            letter_add_range(book, &items, t, last);
    letter_add_list(book, letters, "wanted", &items);
}

static void add_groups(phrasebook *book, phrase_list *letters, const totals_form *form) {
    phrase_list uses = {0}, sizes = {0};
    for (size_t g = 0; g < form->groups.count; g++) {
        const symbol_group *group = &form->groups.at[g];
        int64_t used = form->ranges.at[group->first_range].first;
        for (int64_t k = 0; used && k < MIN(group->copies, MOST_LISTED_VALUES + 1); k++) {
            letter_add_range(book, &uses, used, used);
            letter_add_range(book, &sizes, (int64_t)group->weights[0], (int64_t)group->weights[0]);
        }
    }
    letter_add_list(book, letters, "uses", &uses);
    letter_add_list(book, letters, "sizes", &sizes);
}

static int64_t count_groups(const totals_form *form) {
    int64_t groups = form->symbols > 0;
    for (size_t g = 0; g < form->groups.count; g++)
        groups += form->groups.at[g].copies;
    return groups;
}

static phrase_list letters_of(phrasebook *book, const totals_form *form) {
    totals_formula kind = formula_of(form);
    phrase_list letters = {0}, items[2] = {0};
    if (kind == BY_NOTHING)
        return letters;
    if (form->kind == SHORTCUT_OBSTACLES) {
        for (const cell *at = form->routes.points.at; at < LIST_END(&form->routes.points); at++) {
            letter_add_range(book, &items[0], at->row, at->row);
            letter_add_range(book, &items[1], at->column, at->column);
        }
        letter_add_list(book, &letters, "rows", &items[0]);
        letter_add_list(book, &letters, "columns", &items[1]);
        return letters;
    }
    letter_add(book, &letters, "N", form->cells);
    if (kind == BY_STARS_AND_BARS || kind == BY_POLYNOMIAL || kind == BY_PARTITIONS)
        letter_add(book, &letters, "D", form->degree);
    if (kind == BY_MULTISETS || kind == BY_SURJECTIONS || kind == BY_MULTINOMIAL)
        letter_add(book, &letters, "K", form->symbols);
    if (kind == BY_BINOMIALS || kind == BY_STARS_AND_BARS)
        letter_add(book, &letters, "A", form_weight(form, 0));
    if (kind == BY_BINOMIALS || kind == BY_REFLECTION_WITH_RESTS)
        letter_add(book, &letters, kind == BY_BINOMIALS ? "B" : "L", form_weight(form, 1));
    for (int64_t g = 0; kind == BY_POLYNOMIAL && g <= MIN(form->degree, MOST_LISTED_VALUES); g++)
        letter_add_range(book, items, (int64_t)form_weight(form, g), (int64_t)form_weight(form, g));
    for (size_t k = 0; form->kind == SHORTCUT_WALK && k < MIN(form->legs.count, (size_t)MOST_LISTED_VALUES);
         k++) {
        walk_leg leg = totals_near_leg(form, k);
        phrase_add(book, items, "(%" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRIu64 ")",
                   leg.floor, leg.ceiling, leg.first, leg.last, leg.weights[0] * leg.weights[1]);
    }
    if (kind == BY_POLYNOMIAL || form->kind == SHORTCUT_WALK)
        letter_add_list(book, &letters, kind == BY_POLYNOMIAL ? "P" : "cases", items);
    if (kind == BY_INTERLEAVING)
        letter_add(book, &letters, "G", count_groups(form));
    if (kind == BY_MULTINOMIAL)
        add_groups(book, &letters, form);
    else if (kind != BY_MULTISETS && kind != BY_INTERLEAVING && form->kind != SHORTCUT_WALK)
        add_wanted(book, &letters, form);
    return letters;
}

/* NULL if the problem has none of the forms. */
static const totals_form *recognise(totals_session *session, const problem *question, const measure *sum,
                                    bool forced) {
    measure how = *sum;
    totals_quote quote;
    how.modulus = ((uint64_t)1 << 61) - 1;
    return session && totals_consider(session, question, &how, forced, &quote) && quote.applies
               ? totals_form_of(session)
               : NULL;
}

typedef struct {
    totals_formula kind;
    totals_session *session;
    const measure *sum;
} totals_recipe;

static bool fill_formula(worksheet *sheet, const void *job) {
    const totals_recipe *recipe = job;
    const problem *sample = sheet->sample;
    const totals_form *form = MAX(sample->rows, sample->columns) <= LARGEST_SAMPLE
                                  ? recognise(recipe->session, sample, recipe->sum, true)
                                  : NULL;
    if (!form || formula_of(form) != recipe->kind || form->degree > MOST_ENTRIES)
        return false;
    sheet->letters = letters_of(&sheet->book, form);
    totals_fill_table(sheet, form, recipe->kind);
    if (form->denominator > 1 && !sheet->full) {
        uint32_t whole = sheet->answer;
        sheet->entries[whole].name = "whole";
        formula_times_power(sheet, (int64_t)form->denominator, sample->rows * sample->columns);
        mpq_inv(sheet->price, sheet->price);
        sheet_add(sheet, sheet_answer(sheet), whole, "");
    }
    return true;
}

bool shortcut_of_totals(lesson *told, const problem *question, const measure *sum) {
    totals_session *session = totals_session_new(told->ctx, question->model);
    const totals_form *form = recognise(session, question, sum, !told->lacks_values);
    bool found = form && (form->kind != SHORTCUT_NOTHING || !told->lacks_values);
    if (found) {
        totals_recipe recipe = {formula_of(form), session, sum};
        phrase_list letters = letters_of(told->book, form);
        uint64_t denominator = form->denominator;
        bool weighs_steps = form->kind == SHORTCUT_WALK &&
                            (form_weight(form, 0) != 1 || form_weight(form, form->degree) != 1);
        formula_tell(told, &WORDS[recipe.kind], &letters,
                     (worked_recipe){fill_formula, &recipe, .measured = sum});
        if (weighs_steps)
            lesson_say(told, TOPIC_SHORTCUT,
                       "The formula counts each step up or down once. Here they stand for several symbols or "
                       "have weights, so "
                       "each walk in it must also be multiplied by the weight of its steps up and down.");
        if (sum->duties.weights)
            lesson_say(told, TOPIC_SHORTCUT_COST, "A symbol counts as often as its weight.%s",
                       denominator > 1 ? " The weights are first made whole, so at the end divide by their "
                                         "common denominator, once for each cell."
                                       : "");
        if (sum->duties.averaged)
            lesson_say(told, TOPIC_SHORTCUT_COST,
                       "Here the averaged condition is one of the rules. Divide by the same sum without it.");
    }
    totals_session_free(session);
    return found;
}
