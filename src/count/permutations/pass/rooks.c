/* The rook number r(j) counts the sets of j marked places that one arrangement can hit together. With n cells
 * and m symbols, the other cells can then be filled in (m - j)! / (m - n)! ways. Let N(j) be the product. The
 * arrangements with just k hits are the coefficient of z^k in the sum of N(j) (z - 1)^j (Kaplansky and
 * Riordan). The polynomial of the rook numbers is the product of those of the parts. */
#include "algebra/reducer.h"
#include "count/permutations/pass/passes.h"

#include <math.h>
#include <string.h>

/* A product with fewer terms than this takes less time than loading FLINT. */
enum { LONGEST_PLAIN_PRODUCT = 1 << 22, MOST_WAITING = 64 };
enum { STEPS_FOR_A_COEFFICIENT = 1000, WORDS_FOR_A_COEFFICIENT = 8 };

static bool resize(const tally_pass *pass, residue_list *list, size_t count) {
    if (!LIST_RESERVE(pass->ctx, list, count + 1))
        return false;
    if (count > list->count)
        memset(list->at + list->count, 0, (count - list->count) * sizeof *list->at);
    list->count = count;
    return true;
}

/* The product is neither of the factors. */
static bool multiply(const tally_pass *pass, const residue_list *a, const residue_list *b,
                     residue_list *product) {
    size_t count = a->count && b->count ? a->count + b->count - 1 : 0;
    if (!resize(pass, product, count))
        return false;
    if (a->count * b->count > LONGEST_PLAIN_PRODUCT)
        return pass_poll(pass) &&
               residues_multiply(pass->ctx, (residue_span){a->at, a->count}, (residue_span){b->at, b->count},
                                 0, count, pass->modulus, product->at);
    for (size_t k = 0; k < count; k++) {
        size_t first = k + 1 - MIN(k + 1, b->count);
        product->at[k] =
            residues_dot(a->at + first, b->at + (k - first), -1, MIN(k + 1, a->count) - first, pass->modulus);
    }
    return true;
}

/* to += z^shift * from */
static bool add_shifted(const tally_pass *pass, residue_list *to, const residue_list *from, size_t shift) {
    if (from->count && !resize(pass, to, MAX(to->count, from->count + shift)))
        return false;
    for (size_t k = 0; k < from->count; k++)
        to->at[k + shift] = mod_add(to->at[k + shift], from->at[k], pass->modulus);
    return true;
}

/* Two neighbours in the sequence u(0) = 0, u(1) = 1, u(k + 1) = p u(k) + z u(k - 1). For paths p is 1, and
 * for links it is 1 + z. */
typedef struct {
    residue_list before, now, spare[2];
    bool of_links;
} lucas_pair;

static bool lucas_step(const tally_pass *pass, lucas_pair *pair) {
    residue_list *next = &pair->spare[0];
    next->count = 0;
    bool ok = add_shifted(pass, next, &pair->now, 0) && add_shifted(pass, next, &pair->before, 1) &&
              (!pair->of_links || add_shifted(pass, next, &pair->now, 1));
    SWAP(pair->before, pair->now);
    SWAP(pair->now, *next);
    return ok;
}

/* u(2k - 1) = u(k)^2 + z u(k - 1)^2, and u(2k) = u(k) (u(k + 1) + z u(k - 1)). */
static bool lucas_double(const tally_pass *pass, lucas_pair *pair) {
    residue_list odd = {0};
    bool ok = multiply(pass, &pair->now, &pair->now, &odd) &&
              multiply(pass, &pair->before, &pair->before, &pair->spare[1]) &&
              add_shifted(pass, &odd, &pair->spare[1], 1) && lucas_step(pass, pair) &&
              add_shifted(pass, &pair->now, &pair->spare[0], 1) &&
              multiply(pass, &pair->before, &pair->now, &pair->spare[1]);
    SWAP(pair->before, odd);
    SWAP(pair->now, pair->spare[1]);
    LIST_FREE(pass->ctx, &odd);
    return ok;
}

/* A path of e places has u(e + 2), a cycle has u(e + 1) + z u(e - 1), and the links of e symbols have
 * u(e) + z u(e - 1). */
static bool count_chain(const tally_pass *pass, const board_part *part, residue_list *rooks) {
    lucas_pair pair = {.of_links = part->kind == PART_LINKS};
    size_t index = part->size + (part->kind == PART_PATH ? 2 : 0);
    bool ok = LIST_PUSH(pass->ctx, &pair.now, pass->modulus > 1);
    for (int bit = 62 - __builtin_clzll(index); ok && bit >= 0; bit--)
        ok = lucas_double(pass, &pair) && (!(index >> bit & 1) || lucas_step(pass, &pair));
    ok = ok && add_shifted(pass, rooks, &pair.now, 0);
    for (int times = part->kind == PART_CYCLE ? 2 : pair.of_links; ok && times > 0; times--)
        ok = add_shifted(pass, rooks, &pair.before, 1);
    LIST_FREE(pass->ctx, &pair.before, &pair.now, &pair.spare[0], &pair.spare[1]);
    return ok;
}

/* Each rook in a narrower row takes one place from the next row. */
static bool count_nested(const tally_pass *pass, const board_part *part, residue_list *rooks) {
    const reducer by = reducer_of(pass->modulus);
    const size_t most = pass->form->shortcut == SHORTCUT_SLIDERS ? form_tally_end(pass->form) - 1 : SIZE_MAX;
    if (!LIST_PUSH(pass->ctx, rooks, pass->modulus > 1))
        return false;
    for (size_t row = 0; row < part->size; row++) {
        size_t places = pass->form->details.at[part->first_detail + row];
        if (!resize(pass, rooks, MIN(MIN(rooks->count, places), most) + 1) ||
            (row % 64 == 63 && !pass_poll(pass)))
            return false;
        for (size_t j = rooks->count - 1; j > 0; j--)
            rooks->at[j] = reduce_wide(&by, (uint128)(places - j + 1) * rooks->at[j - 1] + rooks->at[j]);
    }
    return true;
}

static void add_row(uint64_t *to, const uint64_t *from, size_t count, uint64_t modulus) {
    for (size_t k = 0; k < count; k++)
        to[k] = mod_add(to[k], from[k], modulus);
}

/* A polynomial for each set of the open symbols that are taken. Larger sets go first, so one table does. */
static bool count_tangle(const tally_pass *pass, const board_part *part, residue_list *rooks) {
    const uint32_t *details = pass->form->details.at + part->first_detail;
    const size_t stride = part->size + 1;
    if (!resize(pass, rooks, stride << part->width))
        return false;
    uint64_t *table = rooks->at;
    table[0] = pass->modulus > 1;
    for (uint32_t row = 0, open = 0; row < part->size && pass_poll(pass); row++, details += 2) {
        open |= details[0];
        for (uint32_t set = open; set; set = (set - 1) & open)
            for (uint32_t left = set & details[0]; left; left &= left - 1)
                add_row(table + set * stride + 1, table + (set ^ (left & -left)) * stride, row + 1,
                        pass->modulus);
        for (uint32_t set = open; set; set = (set - 1) & open)
            if (set & details[1]) {
                add_row(table + (set & ~details[1]) * stride, table + set * stride, row + 2, pass->modulus);
                memset(table + set * stride, 0, (row + 2) * sizeof *table);
            }
        open &= ~details[1];
    }
    rooks->count = stride;
    return context_ok(pass->ctx);
}

/* Factors wait on a stack until one of about their length comes. */
static bool multiply_parts(const tally_pass *pass, residue_list *rooks) {
    const permutation_form *form = pass->form;
    residue_list waiting[MOST_WAITING] = {0};
    size_t count = 0;
    bool ok = true;
    for (size_t k = 0; ok && k < form->parts.count; k++) {
        const board_part *part = &form->parts.at[k];
        waiting[count].count = 0;
        ok = (part->kind == PART_NESTED   ? count_nested
              : part->kind == PART_TANGLE ? count_tangle
                                          : count_chain)(pass, part, &waiting[count]);
        for (count++; ok && count > 1 &&
                      (k + 1 == form->parts.count || waiting[count - 2].count < 2 * waiting[count - 1].count);
             count--) {
            ok = multiply(pass, &waiting[count - 2], &waiting[count - 1], rooks);
            SWAP(*rooks, waiting[count - 2]);
        }
    }
    SWAP(*rooks, waiting[0]);
    for (size_t k = 0; k < MOST_WAITING; k++)
        LIST_FREE(pass->ctx, &waiting[k]);
    flint_forget();
    return ok;
}

bool rooks_pass(const tally_pass *pass) {
    const permutation_form *form = pass->form;
    const reducer by = reducer_of(pass->modulus);
    const uint64_t modulus = pass->modulus;
    const size_t end = form_tally_end(form);
    uint64_t *counts = pass->counts, fillings = modulus > 1;
    residue_list rooks = {0};
    bool ok = multiply_parts(pass, &rooks) && resize(pass, &rooks, form->cells + 1);
    for (size_t j = form->cells + 1, terms = 0; ok && j-- > 0;) {
        terms += terms < end && (terms || rooks.at[j]);
        for (size_t k = terms; k-- > 1;)
            counts[k] = residue_less(counts[k - 1], counts[k], modulus);
        counts[0] = residue_less(reduce_wide(&by, (uint128)rooks.at[j] * fillings), counts[0], modulus);
        fillings = reduce_wide(&by, (uint128)fillings * (form->symbols - j + 1));
        ok = j % 256 || pass_poll(pass);
    }
    LIST_FREE(pass->ctx, &rooks);
    return ok;
}

bool sliders_pass(const tally_pass *pass) {
    const size_t end = form_tally_end(pass->form);
    residue_list rooks = {0};
    bool ok = multiply_parts(pass, &rooks) && resize(pass, &rooks, end);
    if (ok)
        memcpy(pass->counts, rooks.at, end * sizeof *rooks.at);
    LIST_FREE(pass->ctx, &rooks);
    return ok;
}

pass_cost sliders_cost(const permutation_form *form) {
    double cells = (double)form->cells;
    return (pass_cost){cells * (double)form_tally_end(form), WORDS_FOR_A_COEFFICIENT * cells};
}

pass_cost rooks_cost(const permutation_form *form) {
    double cells = (double)form->cells;
    pass_cost all = {cells * (fmin(cells, STEPS_FOR_A_COEFFICIENT) + (double)form_tally_end(form)),
                     WORDS_FOR_A_COEFFICIENT * cells};
    for (size_t k = 0; k < form->parts.count; k++) {
        const board_part *part = &form->parts.at[k];
        double size = (double)part->size, table = ldexp(size + 1, (int)part->width);
        if (part->kind == PART_NESTED || part->kind == PART_TANGLE)
            all.steps += table * size * (1 + (double)part->width / 4);
        all.words = fmax(all.words, 2 * table);
    }
    return all;
}
