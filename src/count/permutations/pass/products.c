/* Let j cells avoid a lone place each, with s spare symbols. They have a(j) arrangements, where
 * a(j + 1) = (s + j) a(j) + j a(j - 1). A plain product is such a recurrence without its second term.
 *
 * Three steps are a matrix of words. Residues take one such matrix at a time, and whole numbers multiply them
 * by halves, so that GMP gets factors of the same size. */
#include "count/permutations/pass/products.h"

#include "algebra/reducer.h"
#include "algebra/residues.h"

enum { STEPS_IN_A_WORD = 3, STEPS_BETWEEN_POLLS = 1 << 10, NUMBERS_IN_FLIGHT = 4 };

typedef struct {
    const uint32_t *factors; /* of a(j); or NULL, for: */
    uint64_t first_factor;
    bool deranges;
} recurrence;

/* Takes (a(j), a(j - 1)) to a later such pair. */
typedef struct {
    uint64_t at[2][2];
} word_matrix;

/* No factor is above 2^20, and j is below that, so a row's sum stays below 2^63. */
static inline word_matrix few_steps(const recurrence *steps, size_t first, size_t count) {
    word_matrix made = {{{1, 0}, {0, 1}}};
#pragma GCC unroll 3
    for (size_t j = first; j < first + count; j++) {
        uint64_t own = steps->factors ? steps->factors[j] : steps->first_factor + j,
                 earlier = steps->deranges ? j : 0;
        made = (word_matrix){
            {{own * made.at[0][0] + earlier * made.at[1][0], own * made.at[0][1] + earlier * made.at[1][1]},
             {made.at[0][0], made.at[0][1]}}};
    }
    return made;
}

static inline void apply_words(const reducer *by, word_matrix words, uint64_t *now, uint64_t *before) {
    uint64_t next = reduce_wide(by, (uint128)words.at[0][0] * *now + (uint128)words.at[0][1] * *before);
    *before = reduce_wide(by, (uint128)words.at[1][0] * *now + (uint128)words.at[1][1] * *before);
    *now = next;
}

/* Without spare symbols, a(j) - j a(j - 1) only changes its sign with each step, so three steps need only one
 * reduction. It leaves the last few steps, and gives the place that it has come to. */
static inline size_t skip_derangements(const reducer *by, size_t j, size_t end, uint64_t *now,
                                       uint64_t *before) {
    uint64_t minus_now = mod_negate(*now, by->modulus), own = *now;
    uint64_t added = reduce_wide(by, (uint128)j * *before + minus_now);
    for (; j + STEPS_IN_A_WORD < end; j += STEPS_IN_A_WORD, added = mod_negate(added, by->modulus)) {
        uint64_t last_two = (j + 2) * (j + 3), all = (j + 1) * last_two;
        own = reduce_wide(by, (uint128)all * own + (uint128)(last_two - j - 2) * added);
    }
    *before = own;
    *now = reduce_wide(by, (uint128)(j + 1) * own + added);
    return j + 1;
}

/* It works modulo a multiple of the modulus that has 63 bits, so that a reduction shifts by a constant. */
static void advance_residues(recurrence steps, size_t first, size_t end, uint64_t modulus, mpz_t pair[2]) {
    reducer by = reducer_of(modulus << (__builtin_clzll(modulus) - 1));
    by.shift = 1;
    uint64_t now = mpz_fdiv_ui(pair[0], modulus), before = mpz_fdiv_ui(pair[1], modulus);
    if (steps.deranges && !steps.first_factor && first < end)
        first = skip_derangements(&by, first, end, &now, &before);
    for (; first + STEPS_IN_A_WORD <= end; first += STEPS_IN_A_WORD)
        apply_words(&by, few_steps(&steps, first, STEPS_IN_A_WORD), &now, &before);
    apply_words(&by, few_steps(&steps, first, end - first), &now, &before);
    mpz_set_ui(pair[0], now % modulus);
    mpz_set_ui(pair[1], before % modulus);
}

/* Takes each of the pairs through the steps. The later half of those is first made into one matrix. */
static void advance_whole(ways_context *ctx, const recurrence *steps, size_t first, size_t end,
                          mpz_t (*pairs)[2], size_t count) {
    mpz_t columns[2][2], next;
    mpz_inits(columns[0][0], columns[0][1], columns[1][0], columns[1][1], next, NULL);
    bool few = end - first <= STEPS_IN_A_WORD;
    word_matrix words = few_steps(steps, first, few ? end - first : 0);
    for (size_t k = 0; k < 4; k++)
        mpz_set_ui(columns[k / 2][k % 2], words.at[k % 2][k / 2]);
    if (!few && (end - first < STEPS_BETWEEN_POLLS || context_poll(ctx, "multiplying", -1))) {
        advance_whole(ctx, steps, first, (first + end) / 2, pairs, count);
        advance_whole(ctx, steps, (first + end) / 2, end, columns, 2);
    }
    for (size_t k = 0; k < count && context_ok(ctx); k++) {
        mpz_mul(next, columns[0][0], pairs[k][0]);
        mpz_addmul(next, columns[1][0], pairs[k][1]);
        mpz_mul(pairs[k][1], pairs[k][1], columns[1][1]);
        mpz_addmul(pairs[k][1], columns[0][1], pairs[k][0]);
        mpz_swap(next, pairs[k][0]);
    }
    mpz_clears(columns[0][0], columns[0][1], columns[1][0], columns[1][1], next, NULL);
}

static void advance(ways_context *ctx, recurrence steps, size_t first, size_t end, uint64_t modulus,
                    mpz_t (*pair)[2]) {
    if (modulus == EXACT)
        advance_whole(ctx, &steps, first, end, pair, 1);
    else
        advance_residues(steps, first, end, modulus, *pair);
}

/* To hit just k of h places, choose them, let the cells of the others avoid theirs, and fill the free cells
 * last. The binomial is kept whole, so that nothing is divided modulo anything. */
static void count_by_hits(ways_context *ctx, const permutation_form *form, uint64_t modulus, mpz_t (*pair)[2],
                          integers *counts) {
    size_t places = form->lone_places, hits = form_tally_end(form) - 1, answer = counts->count - 1;
    const recurrence avoiding = {NULL, form->symbols - places, true};
    advance(ctx, (recurrence){.first_factor = form->symbols - form->cells + 1}, 0, form->cells - places,
            modulus, pair);
    mpz_set_ui((*pair)[1], 0);
    advance(ctx, avoiding, 0, places - hits, modulus, pair);
    mpz_t chosen;
    mpz_init(chosen);
    mpz_bin_uiui(chosen, places, hits);
    for (const segment *run = &form->wanted.at[form->wanted.count - 1];; hits--) {
        if ((int64_t)hits <= run->last) {
            mpz_ptr count = counts->at[answer];
            answer -= answer > 0;
            if (modulus == EXACT) {
                mpz_addmul(count, chosen, (*pair)[0]);
            } else {
                mpz_addmul_ui(count, (*pair)[0], mpz_fdiv_ui(chosen, modulus));
                mpz_mod_ui(count, count, modulus);
            }
        }
        if ((int64_t)hits == form->wanted.at->first || !context_poll(ctx, "multiplying", -1))
            break;
        run -= (int64_t)hits == run->first;
        advance(ctx, avoiding, places - hits, places - hits + 1, modulus, pair);
        mpz_mul_ui(chosen, chosen, hits);
        mpz_divexact_ui(chosen, chosen, places - hits + 1);
    }
    mpz_clear(chosen);
}

bool products_count(ways_context *ctx, const permutation_form *form, uint64_t modulus, double bits,
                    integers *counts) {
    size_t bytes = NUMBERS_IN_FLIGHT * product_scratch(modulus == EXACT ? (size_t)bits : form->lone_places);
    if (!memory_reserve(ctx, bytes))
        return false;
    mpz_t pair[2];
    mpz_init_set_ui(pair[0], 1);
    mpz_init(pair[1]);
    if (form->shortcut == SHORTCUT_PRODUCT) {
        advance(ctx, (recurrence){.factors = form->choices.at}, 0, form->choices.count, modulus, &pair);
        mpz_swap(counts->at[0], pair[0]);
    } else {
        count_by_hits(ctx, form, modulus, &pair, counts);
    }
    mpz_clears(pair[0], pair[1], NULL);
    memory_release(ctx, bytes);
    return context_ok(ctx);
}
