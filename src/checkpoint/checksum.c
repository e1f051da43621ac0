#include "checkpoint/checksum.h"

#include <pthread.h>
#include <string.h>

static const uint64_t POLYNOMIAL = 0xC96C5795D7870F42U; /* of ECMA-182, reflected */

static uint64_t after[WORD_BYTES][256]; /* the effect on the sum of a byte that so many more bytes follow */

static void fill_table(void) {
    for (size_t byte = 0; byte < 256; byte++) {
        uint64_t sum = byte;
        for (size_t later = 0; later < WORD_BYTES; later++) {
            for (int bit = 0; bit < 8; bit++)
                sum = sum >> 1 ^ (sum & 1 ? POLYNOMIAL : 0);
            after[later][byte] = sum;
        }
    }
}

static uint64_t add_word(uint64_t sum, uint64_t word) {
    uint64_t mixed = ~sum ^ word, next = 0;
#pragma GCC unroll 8
    for (size_t k = 0; k < WORD_BYTES; k++)
        next ^= after[WORD_BYTES - 1 - k][mixed >> 8 * k & 0xFF];
    return ~next;
}

uint64_t checksum_add(uint64_t sum, const void *bytes, size_t size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    const unsigned char *at = bytes;
    for (; size >= WORD_BYTES; size -= WORD_BYTES, at += WORD_BYTES)
        sum = add_word(sum, word_load(at));
    for (; size > 0; size--, at++)
        sum = ~(after[0][(~sum ^ *at) & 0xFF] ^ ~sum >> 8);
    return sum;
}

uint64_t fingerprint_model(const model *parsed) {
    return checksum_add(0, parsed->source.text, parsed->source.size);
}

static uint64_t add_digits(uint64_t sum, mpz_srcptr number) {
    sum = add_word(sum, (uint64_t)mpz_sgn(number) * mpz_size(number));
    return checksum_add(sum, mpz_limbs_read(number), mpz_size(number) * sizeof(mp_limb_t));
}

static uint64_t add_array(uint64_t sum, const array *items) {
    size_t rows = (size_t)items->rows;
    sum = add_word(add_word(sum, rows), (uint64_t)items->columns);
    for (size_t k = 1; items->word_starts && k <= rows; k++)
        sum = add_word(sum, items->word_starts[k]);
    for (size_t k = 0; k < array_size(items); k++)
        sum = items->fractions
                  ? add_digits(add_digits(sum, mpq_numref(items->fractions[k])),
                               mpq_denref(items->fractions[k]))
                  : add_word(sum, items->integers ? (uint64_t)items->integers[k] : items->characters[k]);
    return items->holes ? checksum_add(sum, items->holes, array_size(items)) : sum;
}

uint64_t fingerprint_question(const problem *question) {
    uint64_t sum = fingerprint_model(question->model);
    for (size_t k = 0; k < question->model->parameters.count; k++) {
        const binding *given = &question->bindings[k];
        const char *name = question->model->parameters.at[k].name;
        sum = checksum_add(sum, name, strlen(name) + 1);
        sum = given->array ? add_array(sum, given->array) : add_word(sum, (uint64_t)given->number);
    }
    return sum;
}
