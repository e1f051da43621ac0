/* The formulas of the method `permutations`. */
#include "count/permutations/pass/passes.h"
#include "count/permutations/read/recognise.h"
#include "explain/shortcuts/formulas.h"
#include "explain/worked/spelling.h"

typedef enum {
    BY_PRODUCT,
    BY_DERANGEMENTS,
    BY_ROOKS,
    BY_SLIDERS,
    BY_RISES,
    BY_RANKS,
    BY_INSERTION, /* and one more for each inserted_total after the first */
    FORMULAS = BY_INSERTION + INSERTED_KINDS
} permutation_formula;

#define MARKED                                                                                               \
    "A place is a cell with a symbol, or two symbols side by side, and the rules only ask how many of some " \
    "marked places an arrangement hits; "
#define INSERTING(total)                                                                                     \
    "Only the order of the N values matters, so choose them in `C(K, N)` ways, and insert them one at a "    \
    "time. Let `count[k][t]` be the orders of k values with t " total ". "
#define INSERTED(first, terms)                                                                               \
    "count[" first "][0] = " first "\nfor k in " first " + 1..N:\n"                                          \
    "    for t in 0..k:\n"                                                                                   \
    "        count[k][t] = " terms "\nanswer = C(K, N) * sum(count[N][t] for t in wanted)"
#define SQUARE "That takes N^2 operations at most."

static const formula_words WORDS[FORMULAS] = {
    [BY_PRODUCT] =
        {"product",
         "Take the cells from the one that allows the fewest symbols. Each allows all that the earlier ones "
         "do, so whatever those took, the k-th has the same number left: `choices[k]`.",
         "ways[0] = 1\n"
         "for k in 1..len(choices):\n"
         "    ways[k] = ways[k-1] * choices[k]\n"
         "answer = ways[len(choices)]",
         "That takes one multiplication for each cell.", "`ways`"},
    [BY_DERANGEMENTS] =
        {"derangements",
         MARKED "`wanted` lists the numbers that will do. N cells take different ones of K symbols, and H "
                "places are marked, no two with the same cell or symbol. Let `avoid[j]` be the ways for j "
                "cells to miss their places. The last of them takes a spare symbol or another cell's, and in "
                "the second case that cell may take the last one's in return. For h hits, choose them, let "
                "the rest miss, and fill the other cells freely.",
         "avoid[0] = 1\n"
         "for j in 1..H:\n"
         "    avoid[j] = (K - H + j - 1) * avoid[j-1] + (j - 1) * avoid[j-2]\n"
         "answer = C(K - H, N - H) * factorial(N - H) * sum(C(H, h) * avoid[H-h] for h in wanted)",
         "That takes about N operations.", "`avoid`"},
    [BY_ROOKS] = {"rook numbers",
                  MARKED
                  "`wanted` lists the numbers that will do. N cells take different ones of K symbols. Let "
                  "`rooks[j]` be the ways to choose j marked places that can be hit together. Filling the "
                  "other cells freely counts an arrangement with h hits `C(h, j)` times, and inclusion and "
                  "exclusion undoes that. Parts that share no cell and no symbol multiply their polynomials, "
                  "and a chain of e places that each exclude the next has `C(e - j + 1, j)` for its numbers.",
                  "for j in 0..N:\n"
                  "    marked[j] = rooks[j] * C(K - j, N - j) * factorial(N - j)\n"
                  "answer = sum((-1)^(j - h) * C(j, h) * marked[j] for h in wanted for j in h..N)",
                  "That takes at most N^2 operations, unless a part is tangled and needs the sets of its "
                  "open symbols.",
                  "`rooks` and `marked`"},
    [BY_SLIDERS] = {"rook numbers",
                    "Each piece takes one of N lines of one direction and one of K lines of the other, and "
                    "`wanted` lists how many pieces will do. Let `rooks[j]` be the ways to place j. Parts "
                    "that share no line, as the two colours do for bishops, multiply their polynomials. A "
                    "chain of e squares that each attack the next has `C(e - j + 1, j)` for its numbers. "
                    "Where each line of a part meets all that the shorter ones do, take them from the "
                    "shortest: each piece so far then rules out one square of the next.",
                    "for each line of the part, with s free squares:\n"
                    "    rooks[j] += (s - (j - 1)) * rooks[j-1], for j from high to low\n"
                    "answer = the sum of the product's coefficients j, for j in wanted",
                    SQUARE, NULL},
    [BY_RISES] = {"ranks",
                  "The rules see only whether each of the N cells is above or below the last, so choose the "
                  "values in `C(K, N)` ways and forget them. Let `count[k][r]` be the orders of k cells in "
                  "which the last is the r-th smallest. A new cell of rank r is above the one before just if "
                  "that had a rank below r. The lists tell which steps may rise and which may fall.",
                  "count[1][1] = 1\n"
                  "for k in 2..N:\n"
                  "    for r in 1..k:\n"
                  "        count[k][r] += rises[k-1] * sum(count[k-1][q] for q in 1..r - 1)\n"
                  "        count[k][r] += falls[k-1] * sum(count[k-1][q] for q in r..k - 1)\n"
                  "answer = C(K, N) * sum(count[N][r] for r in 1..N)",
                  "With running sums, that takes N^2 additions.", "`count`"},
    [BY_RANKS] =
        {"ranks",
         "The rules see only the order of a few neighbouring cells, so choose the N values in `C(K, N)` ways "
         "and forget them. A state holds the total t, and the ranks of the last few cells among all so far; "
         "where only rises and falls matter, the last rank and the last few of those. A new cell may take "
         "any rank, and pushes up those from there on.",
         "for each state (t, ranks) in count[k-1], and each rank r in 1..k:\n"
         "    if the order of the last cells breaks a rule: skip\n"
         "    count[k][t + what that order gains][the new ranks] += count[k-1][t][ranks]\n"
         "answer = C(K, N) * the sum of count[N][t][ranks] for t in wanted",
         "A whole range of r gives the same order, so with running sums each state costs a few additions.",
         NULL},
    [BY_INSERTION + INSERTED_INVERSIONS] =
        {"insertion",
         INSERTING("inversions") "The largest value makes an inversion with each one after it, so its k gaps "
                                 "add 0, 1, ..., k - 1.",
         "count[1][0] = 1\n"
         "for k in 2..N:\n"
         "    for t in 0..C(k, 2):\n"
         "        count[k][t] = sum(count[k-1][t-g] for g in 0..k - 1)\n"
         "answer = C(K, N) * sum(count[N][t] for t in wanted)",
         "With a sliding sum, each entry up to the greatest wanted t costs two additions.", "`count`"},
    [BY_INSERTION + INSERTED_DESCENTS] =
        {"insertion",
         INSERTING("descents, or as many with t ascents") "The largest value adds none at the end or within "
                                                          "a descent, and one in any other gap.",
         INSERTED("1", "(t + 1) * count[k-1][t] + (k - t) * count[k-1][t-1]"), SQUARE, "`count`"},
    [BY_INSERTION + INSERTED_PEAKS] =
        {"insertion",
         INSERTING("peaks, or as many with t valleys") "The largest value adds none at an end or beside a "
                                                       "peak, and one in any other gap.",
         INSERTED("1", "(2 * t + 2) * count[k-1][t] + (k - 2 * t) * count[k-1][t-1]"), SQUARE, "`count`"},
    [BY_INSERTION + INSERTED_TURNS] =
        {"insertion",
         INSERTING("turns") "The largest value adds none at the top of a run, one in a gap at either end, "
                            "and two in any other gap.",
         INSERTED("2", "(t + 1) * count[k-1][t] + 2 * count[k-1][t-1] + (k - t - 1) * count[k-1][t-2]"),
         SQUARE, "`count`"},
    [BY_INSERTION +
        INSERTED_RECORDS] = {"insertion",
                             INSERTING("records after the first") "The weakest value is a record only in the "
                                                                  "first gap, and hides no other.",
                             INSERTED("1", "(k - 1) * count[k-1][t] + count[k-1][t-1]"), SQUARE, "`count`"},
    [BY_INSERTION + INSERTED_TWO_RECORDS] =
        {"insertion",
         "Only the order of the N values matters, so choose them in `C(K, N)` ways, and insert them one at a "
         "time. Let `count[k][s][t]` be the orders of k values with s and t records of the two kinds, after "
         "the first. One gap makes a record of each kind, and the others make none.",
         "count[1][0][0] = 1\n"
         "count[k][s][t] = (k - 2) * count[k-1][s][t] + count[k-1][s-1][t] + count[k-1][s][t-1]",
         "That takes N operations for each pair of s and t.", NULL},
};

static permutation_formula formula_of(const permutation_form *form) {
    switch (form->shortcut) {
    case SHORTCUT_PRODUCT:
        return BY_PRODUCT;
    case SHORTCUT_DERANGEMENTS:
        return BY_DERANGEMENTS;
    case SHORTCUT_ROOKS:
        return BY_ROOKS;
    case SHORTCUT_SLIDERS:
        return BY_SLIDERS;
    case SHORTCUT_SIGNS:
        return form->window == 2 && !form->total_count ? BY_RISES : BY_RANKS;
    case SHORTCUT_INSERTION:
        return (permutation_formula)(BY_INSERTION + form->inserted);
    case SHORTCUT_PATTERNS:
    case SHORTCUTS:
        break;
    }
    return BY_RANKS;
}

static bool may_step(const permutation_form *form, size_t placed, bool rises) {
    return form->gains.at[2 * placed + rises] != FORBIDDEN_GAIN;
}

static phrase_list letters_of(phrasebook *book, const permutation_form *form) {
    permutation_formula kind = formula_of(form);
    phrase_list letters = {0}, items[2] = {0};
    for (size_t k = 0; kind == BY_PRODUCT && k < form->choices.count; k++)
        letter_add_range(book, items, form->choices.at[k], form->choices.at[k]);
    if (kind == BY_PRODUCT) {
        letter_add_list(book, &letters, "choices", items);
        return letters;
    }
    letter_add(book, &letters, "N", form->cells);
    letter_add(book, &letters, "K", form->symbols);
    if (kind == BY_DERANGEMENTS)
        letter_add(book, &letters, "H", form->lone_places);
    for (size_t k = 2; kind == BY_RISES && k < 2 * form->cells; k++)
        letter_add_range(book, &items[k % 2], may_step(form, k / 2, k % 2), may_step(form, k / 2, k % 2));
    for (size_t k = 0; kind != BY_RISES && k < form->wanted.count; k++)
        letter_add_range(book, items, form->wanted.at[k].first, form->wanted.at[k].last);
    if (kind == BY_RISES)
        letter_add_list(book, &letters, "rises", &items[1]);
    letter_add_list(book, &letters, kind == BY_RISES ? "falls" : "wanted", items);
    return letters;
}

static bool is_wanted(const permutation_form *form, int64_t hits) {
    for (size_t k = 0; k < form->wanted.count; k++)
        if (form->wanted.at[k].first <= hits && hits <= form->wanted.at[k].last)
            return true;
    return false;
}

/* The ways to fill the cells that are left when so many have their symbols. */
static int64_t free_fillings(const permutation_form *form, int64_t filled) {
    int64_t ways = 1;
    for (int64_t k = filled; k < (int64_t)form->cells; k++)
        ways *= (int64_t)form->symbols - k;
    return ways;
}

static void fill_product(worksheet *sheet, const permutation_form *form) {
    uint32_t last = formula_entry(sheet, "ways", "", -1, "k", 0);
    sheet_start(sheet, last);
    for (size_t k = 0; k < form->choices.count; k++) {
        uint32_t next = formula_entry(sheet, "ways", "", -1, "k", (int64_t)k + 1);
        sheet_add_times(sheet, next, last, form->choices.at[k]);
        last = next;
    }
    sheet_add(sheet, sheet_answer(sheet), last, "");
}

static void fill_derangements(worksheet *sheet, const permutation_form *form) {
    int64_t places = (int64_t)form->lone_places;
    sheet_start(sheet, formula_entry(sheet, "avoid", "", -1, "j", 0));
    for (int64_t j = 1; j <= places; j++) { /* avoid[j] is the entry j */
        uint32_t entry = formula_entry(sheet, "avoid", "", -1, "j", j);
        sheet_add_times(sheet, entry, entry - 1, (int64_t)form->symbols - places + j - 1);
        sheet_add_times(sheet, entry, entry - 2, j - 1);
    }
    sheet_answer(sheet);
    for (int64_t hits = 0; hits <= places; hits++)
        if (is_wanted(form, hits)) {
            formula_times_binomial(sheet, places, hits);
            formula_times(sheet, free_fillings(form, places));
            sheet_add(sheet, sheet->answer, (uint32_t)(places - hits), "");
        }
}

/* The method's own pass gives the arrangements by their hits, and the rook numbers follow from those. */
static void fill_rooks(worksheet *sheet, const permutation_form *form) {
    int64_t cells = (int64_t)form->cells;
    uint64_t counts[LARGEST_SAMPLE + 1] = {0};
    uint32_t marked[LARGEST_SAMPLE + 1];
    permutation_form whole = *form;
    whole.wanted = (segment_list){&(segment){.last = cells}, 1, 1};
    sheet->full |= !rooks_pass(&(tally_pass){sheet->book.ctx, &whole, INT64_MAX, counts, -1});
    for (int64_t j = 0; j <= cells; j++) {
        uint64_t sets = 0;
        for (int64_t hits = j, chosen = 1; hits <= cells; hits++, chosen = chosen * hits / (hits - j))
            sets += (uint64_t)chosen * counts[hits];
        uint32_t rooks = formula_entry(sheet, "rooks", "", -1, "j", j);
        formula_times(sheet, (int64_t)sets / free_fillings(form, j));
        sheet_start(sheet, rooks);
        marked[j] = formula_entry(sheet, "marked", "", -1, "j", j);
        sheet_add_times(sheet, marked[j], rooks, free_fillings(form, j));
    }
    sheet_answer(sheet);
    for (int64_t hits = 0; hits <= cells; hits++)
        for (int64_t j = hits; j <= cells && is_wanted(form, hits); j++) {
            formula_times_binomial(sheet, j, hits);
            formula_times_power(sheet, -1, j - hits);
            sheet_add(sheet, sheet->answer, marked[j], "");
        }
}

/* How many ways lead to `to` among k values, from `from` among one less. */
static int64_t ways_between(const permutation_form *form, int64_t k, int64_t from, int64_t to) {
    int64_t gain = to - from;
    if (form->shortcut == SHORTCUT_SIGNS)
        return may_step(form, (size_t)k - 1, from < to);
    if (form->inserted == INSERTED_INVERSIONS)
        return gain >= 0 && gain < k;
    const int64_t gaps[INSERTED_KINDS][3] = {[INSERTED_DESCENTS] = {to + 1, k - to},
                                             [INSERTED_PEAKS] = {2 * to + 2, k - 2 * to},
                                             [INSERTED_TURNS] = {to + 1, 2, k - to - 1},
                                             [INSERTED_RECORDS] = {k - 1, 1}};
    return gain >= 0 && gain < 3 ? gaps[form->inserted][gain] : 0;
}

/* A row of `count` for each length, whose entries stand together in the sheet. */
static void fill_orders(worksheet *sheet, const permutation_form *form) {
    bool ranks = form->shortcut == SHORTCUT_SIGNS;
    const char *letter = ranks ? "r" : "t";
    int64_t k = !ranks && form->inserted == INSERTED_TURNS ? 2 : 1, least = ranks, most = least;
    uint32_t first = formula_entry(sheet, "count", "k", k, letter, least);
    formula_times(sheet, k);
    sheet_start(sheet, first);
    for (k++; k <= (int64_t)form->cells && !sheet->full; k++) {
        int64_t top = ranks ? k : form->inserted == INSERTED_INVERSIONS ? most + k - 1 : k - 1;
        uint32_t next = (uint32_t)sheet->count;
        for (int64_t to = least; to <= top; to++) {
            uint32_t entry = formula_entry(sheet, "count", "k", k, letter, to);
            for (int64_t from = least; from <= most && !sheet->full; from++)
                sheet_add_times(sheet, entry, first + (uint32_t)(from - least),
                                ways_between(form, k, from, to));
        }
        first = next;
        most = top;
    }
    sheet_answer(sheet);
    for (int64_t last = least; last <= most && !sheet->full; last++)
        if (ranks || is_wanted(form, last)) {
            formula_times_binomial(sheet, (int64_t)form->symbols, (int64_t)form->cells);
            sheet_add(sheet, sheet->answer, first + (uint32_t)(last - least), "");
        }
}

typedef struct {
    permutation_formula kind;
    duty_choice duties;
} permutation_recipe;

static bool fill_formula(worksheet *sheet, const void *job) {
    const permutation_recipe *recipe = job;
    permutation_form form = {0};
    bool found = false;
    if (sheet->sample->symbols.count <= LARGEST_SAMPLE && sheet->sample->rows <= LARGEST_SAMPLE)
        permutation_recognise(sheet->book.ctx, sheet->sample, &recipe->duties, &form, &found);
    found = found && formula_of(&form) == recipe->kind && form.cells >= 2 && form.cells <= form.symbols;
    if (found) {
        sheet->letters = letters_of(&sheet->book, &form);
        (recipe->kind == BY_PRODUCT        ? fill_product
         : recipe->kind == BY_DERANGEMENTS ? fill_derangements
         : recipe->kind == BY_ROOKS        ? fill_rooks
                                           : fill_orders)(sheet, &form);
    }
    form_free(sheet->book.ctx, &form);
    return found;
}

bool shortcut_of_permutations(lesson *told, const problem *question, const measure *sum) {
    permutation_form form = {0};
    measure counting = measure_counting(EXACT);
    bool found = false;
    if (permutation_recognise(told->ctx, question, &sum->duties, &form, &found) && found) {
        permutation_recipe recipe = {formula_of(&form), sum->duties};
        phrase_list letters = letters_of(told->book, &form);
        formula_tell(told, &WORDS[recipe.kind], &letters,
                     (worked_recipe){fill_formula, &recipe, .measured = &counting});
        if (!measure_is_count(sum))
            lesson_say(told, TOPIC_SHORTCUT_COST,
                       "That counts the outcomes. The weights and the average see only the same total, so "
                       "each term of the last sum is then multiplied by its own.");
    }
    form_free(told->ctx, &form);
    return found;
}
