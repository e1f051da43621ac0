#include "count/lanes/counts/digits.h"

#include "algebra/reducer.h"

#include <assert.h>
#include <string.h>

enum { DIGIT_BITS = 40 };

#define DIGIT_END ((uint64_t)1 << DIGIT_BITS)

bool digits_open(ways_context *ctx, digit_layer *layer, uint64_t modulus, size_t count) {
    *layer = (digit_layer){ctx, modulus, modulus > DIGIT_END ? 2 : 1, count, .largest = 1};
    if (!LIST_RESERVE(ctx, &layer->words, layer->planes * count))
        return false;
    for (size_t k = 0; k < count; k++)
        layer->words.at[k] = 1;
    return true;
}

void digits_close(digit_layer *layer) {
    LIST_FREE(layer->ctx, &layer->words, &layer->next);
}

/* The modulus stands for its other multiples, so that only a count of no outcomes is 0. */
static void reduce(digit_layer *layer) {
    const reducer by = reducer_of(layer->modulus);
    uint64_t *low = layer->words.at, *high = low + layer->count;
    for (size_t k = 0, count = layer->planes == 1 ? layer->count : 0; k < count; k++)
        low[k] = low[k] ? reduce_word(&by, low[k] - 1) + 1 : 0;
    for (size_t k = 0, count = layer->planes == 2 ? layer->count : 0; k < count; k++) {
        uint128 whole = ((uint128)high[k] << DIGIT_BITS) + low[k];
        uint64_t residue = whole ? reduce_wide(&by, whole - 1) + 1 : 0;
        low[k] = residue % DIGIT_END;
        high[k] = residue / DIGIT_END;
    }
}

static bool carry(digit_layer *layer) {
    size_t count = layer->count, size = layer->planes * count;
    if (!LIST_RESERVE(layer->ctx, &layer->words, size + count))
        return false;
    uint64_t *words = layer->words.at, top = 0;
    memset(words + size, 0, count * sizeof *words);
    for (size_t k = 0; k < size; k++) {
        words[k + count] += words[k] / DIGIT_END;
        words[k] %= DIGIT_END;
    }
    for (size_t k = 0; k < count; k++)
        top |= words[size + k];
    layer->planes += top != 0;
    return true;
}

/* A word stays below 2^63, give or take the rounding of its bound, and so has room for a carry. */
static bool make_room(digit_layer *layer, size_t terms) {
    assert(terms <= MOST_DIGIT_TERMS);
    if (layer->largest * (double)terms > 0x1p63) {
        if (layer->modulus != EXACT)
            reduce(layer);
        else if (!carry(layer))
            return false;
        layer->largest = (double)(layer->modulus == EXACT ? DIGIT_END : MIN(layer->modulus, DIGIT_END));
    }
    layer->largest *= (double)MAX(terms, 1);
    return true;
}

bool digits_begin(digit_layer *layer, size_t count, size_t terms) {
    if (!make_room(layer, terms) || !LIST_RESERVE(layer->ctx, &layer->next, layer->planes * count + 1))
        return false;
    memset(layer->next.at, 0, layer->planes * count * sizeof *layer->next.at);
    layer->next_count = count;
    return true;
}

bool digits_are_zero(const digit_layer *layer) {
    for (size_t k = layer->planes * layer->count; k--;)
        if (layer->words.at[k])
            return false;
    return true;
}

bool digits_sum(digit_layer *layer, mpz_t sum) {
    if (!make_room(layer, layer->count) || !memory_fits(layer->ctx, (double)layer->planes * sizeof(uint64_t)))
        return false;
    mpz_set_ui(sum, 0);
    for (size_t plane = layer->planes; plane--;) {
        uint64_t digit = 0;
        for (size_t k = 0; k < layer->count; k++)
            digit += layer->words.at[plane * layer->count + k];
        mpz_mul_2exp(sum, sum, DIGIT_BITS);
        mpz_add_ui(sum, sum, digit);
    }
    if (layer->modulus != EXACT)
        mpz_fdiv_r_ui(sum, sum, layer->modulus);
    return true;
}
