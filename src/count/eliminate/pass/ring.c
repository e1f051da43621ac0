/* Each loop is written once, and the compiler makes a copy of it for each kind of number. */
#include "count/eliminate/pass/ring.h"

#include <string.h>

#define SPECIALISED static inline __attribute__((always_inline))

#define FOR_KIND(numbers, loop, ...)                                                                         \
    switch ((numbers)->kind) {                                                                               \
    case RING_RESIDUES:                                                                                      \
        loop(RING_RESIDUES, __VA_ARGS__);                                                                    \
        break;                                                                                               \
    case RING_MERITS:                                                                                        \
        loop(RING_MERITS, __VA_ARGS__);                                                                      \
        break;                                                                                               \
    case RING_BEST_RESIDUES:                                                                                 \
        loop(RING_BEST_RESIDUES, __VA_ARGS__);                                                               \
        break;                                                                                               \
    case RING_REALS:                                                                                         \
        loop(RING_REALS, __VA_ARGS__);                                                                       \
        break;                                                                                               \
    case RING_WHOLES:                                                                                        \
        loop(RING_WHOLES, __VA_ARGS__);                                                                      \
        break;                                                                                               \
    }

/* A real's exponent is a multiple of this, and its mantissa is below 2^this. */
enum { REAL_STEP = 256 };
enum { LONG_PRODUCT = 512, BYTES_PER_BLOCK = 24, FEWEST_IN_A_WORD = 8 };

SPECIALISED size_t size_of(ring_kind kind) {
    return kind == RING_WHOLES          ? sizeof(whole_number)
           : kind == RING_REALS         ? sizeof(real_number)
           : kind == RING_BEST_RESIDUES ? sizeof(best_residue)
                                        : sizeof(uint64_t);
}

ring ring_of(ways_context *ctx, ring_kind kind, uint64_t modulus) {
    ring made = {ctx, kind, .size = size_of(kind)};
    if (modulus != EXACT) {
        made.by = reducer_of(modulus);
        made.word_room = reducer_room(&made.by);
    }
    return made;
}

static inline uint64_t multiply_add(const ring *numbers, uint64_t a, uint64_t b, uint64_t sum) {
    return numbers->word_room ? reduce_word(&numbers->by, a * b + sum)
                              : reduce_wide(&numbers->by, (uint128)a * b + sum);
}

static inline void add_real(real_number *sum, long double mantissa, int64_t exponent) {
    if (mantissa >= 0x1p256L) {
        mantissa *= 0x1p-256L;
        exponent += REAL_STEP;
    }
    if (mantissa == 0)
        return;
    if (sum->mantissa == 0 || exponent > sum->exponent) {
        SWAP(sum->mantissa, mantissa);
        SWAP(sum->exponent, exponent);
    }
    if (sum->exponent - exponent <= REAL_STEP)
        sum->mantissa += sum->exponent == exponent ? mantissa : mantissa * 0x1p-256L;
    if (sum->mantissa >= 0x1p256L) {
        sum->mantissa *= 0x1p-256L;
        sum->exponent += REAL_STEP;
    }
}

static bool make_room(const ring *numbers, whole_number *number, size_t limbs) {
    if (limbs <= number->room)
        return true;
    if (!memory_reserve(numbers->ctx,
                        (limbs - number->room) * sizeof(mp_limb_t) + !number->room * BYTES_PER_BLOCK))
        return false;
    (number->room ? mpz_realloc2 : mpz_init2)(number->amount, limbs * GMP_NUMB_BITS);
    number->room = limbs;
    return true;
}

static void add_whole(const ring *numbers, whole_number *sum, const whole_number *a, const whole_number *b) {
    if (!a->room || !b->room)
        return;
    size_t limbs = mpz_size(a->amount) + mpz_size(b->amount);
    if ((limbs < LONG_PRODUCT || memory_fits(numbers->ctx, (double)product_scratch(limbs * GMP_NUMB_BITS))) &&
        make_room(numbers, sum, MAX(limbs, sum->room ? mpz_size(sum->amount) : 0) + 1))
        mpz_addmul(sum->amount, a->amount, b->amount);
}

SPECIALISED void add_product(ring_kind kind, const ring *numbers, void *out, const void *a, const void *b) {
    uint64_t *own = out, x = ring_merit(a), y = ring_merit(b);
    uint64_t merit = (x + y - MERIT_BIAS) & -(uint64_t)((x != 0) & (y != 0));
    if (kind == RING_RESIDUES || kind == RING_MERITS) {
        *own = kind == RING_MERITS ? MAX(*own, merit) : multiply_add(numbers, x, y, *own);
        return;
    }
    if (!merit || merit < *own)
        return;
    bool replaces = merit > *own;
    *own = merit;
    if (kind == RING_BEST_RESIDUES) {
        best_residue *sum = out;
        sum->residue = multiply_add(numbers, ((const best_residue *)a)->residue,
                                    ((const best_residue *)b)->residue, replaces ? 0 : sum->residue);
    } else if (kind == RING_REALS) {
        const real_number *left = a, *right = b;
        if (replaces)
            ((real_number *)out)->mantissa = 0;
        add_real(out, left->mantissa * right->mantissa, left->exponent + right->exponent);
    } else {
        if (replaces && ((whole_number *)out)->room)
            mpz_set_ui(((whole_number *)out)->amount, 0);
        add_whole(numbers, out, a, b);
    }
}

SPECIALISED void clear(ring_kind kind, const ring *numbers, void *first, size_t count) {
    for (whole_number *number = first; kind == RING_WHOLES && number != (whole_number *)first + count;
         number++) {
        if (number->room) {
            mpz_clear(number->amount);
            memory_release(numbers->ctx, number->room * sizeof(mp_limb_t) + BYTES_PER_BLOCK);
        }
    }
    memset(first, 0, count * size_of(kind));
}

void ring_clear(const ring *numbers, void *first, size_t count) {
    clear(numbers->kind, numbers, first, count);
}

static void set_real(real_number *number, const mpz_t weight) {
    enum { STEP_LIMBS = REAL_STEP / GMP_NUMB_BITS };
    mp_size_t top = (mp_size_t)mpz_size(weight) - 1;
    if (top < 0)
        return;
    long double leading =
        (long double)mpz_getlimbn(weight, top) + (long double)mpz_getlimbn(weight, top - 1) * 0x1p-64L;
    add_real(number, top % STEP_LIMBS ? ldexpl(leading, (int)(top % STEP_LIMBS) * GMP_NUMB_BITS) : leading,
             top / STEP_LIMBS * REAL_STEP);
}

void ring_set(const ring *numbers, void *number, const factor_graph *net, const table_entry *entry) {
    if (!entry->allowed)
        return;
    *(uint64_t *)number = MERIT_BIAS + (uint64_t)(numbers->seeks_faults ? entry->faulty : entry->score);
    if (numbers->kind == RING_MERITS)
        return;
    mp_limb_t limb = (mp_limb_t)MAX(entry->weight, -entry->weight);
    mpz_t view;
    mpz_srcptr weight = entry->large ? net->large_weights.at[entry->weight]
                                     : mpz_roinit_n(view, &limb, entry->weight < 0 ? -1 : 1);
    whole_number *whole = number;
    if (numbers->kind == RING_REALS)
        set_real(number, weight);
    else if (numbers->kind != RING_WHOLES)
        ((uint64_t *)number)[numbers->kind == RING_BEST_RESIDUES] =
            !entry->large && (uint64_t)entry->weight < numbers->by.modulus
                ? limb
                : mpz_fdiv_ui(weight, numbers->by.modulus);
    else if (make_room(numbers, whole, mpz_size(weight) + 1))
        (numbers->drops_signs ? mpz_abs : mpz_set)(whole->amount, weight);
}

static inline uint64_t add_residue_products(const ring *numbers, uint64_t sum, const uint64_t *a,
                                            const uint64_t *b, offset_span terms) {
    const offsets *term = terms.at, *end = LIST_END(&terms);
    if (numbers->word_room < MIN(terms.count, FEWEST_IN_A_WORD)) {
        uint128 wide = sum;
        for (; term != end; term++)
            wide = add_wide_product(&numbers->by, wide, a[term->left], b[term->right]);
        return reduce_wide(&numbers->by, wide);
    }
    while (term != end) {
        for (const offsets *stop = term + MIN((size_t)(end - term), numbers->word_room); term != stop; term++)
            sum += a[term->left] * b[term->right];
        sum = reduce_word(&numbers->by, sum);
    }
    return sum;
}

SPECIALISED void add_products(ring_kind kind, ring numbers, char *out, const char *left, const char *right,
                              offset_span entries, offset_span terms) {
    size_t size = size_of(kind);
    for (size_t k = 0; k < entries.count; k++, out += size) {
        const void *a = left + entries.at[k].left * size, *b = right + entries.at[k].right * size;
        uint64_t word = ring_merit(out);
        for (const offsets *term = terms.at; kind != RING_RESIDUES && term != LIST_END(&terms); term++)
            add_product(kind, &numbers, kind == RING_MERITS ? (void *)&word : out,
                        (const char *)a + term->left * size, (const char *)b + term->right * size);
        if (kind == RING_RESIDUES || kind == RING_MERITS)
            *(uint64_t *)out = kind == RING_MERITS ? word : add_residue_products(&numbers, word, a, b, terms);
    }
}

void ring_add_products(const ring *numbers, void *out, const void *left, const void *right,
                       offset_span entries, offset_span terms){
    FOR_KIND(numbers, add_products, *numbers, out, left, right, entries, terms)}

SPECIALISED void add_multiple(ring_kind kind, ring numbers, char *out, const void *factor, const char *run,
                              size_t count) {
    size_t size = size_of(kind);
    if (kind == RING_RESIDUES && ring_merit(factor) == 1) {
        for (size_t k = 0; k < count; k++)
            ((uint64_t *)out)[k] =
                mod_add(((uint64_t *)out)[k], ring_merit(run + k * size), numbers.by.modulus);
        return;
    }
    any_number copy; /* which the compiler knows that `out` does not change */
    memcpy(&copy, factor, size);
    for (size_t k = 0; k < count; k++)
        add_product(kind, &numbers, out + k * size, &copy, run + k * size);
}

void ring_add_multiple(const ring *numbers, void *out, const void *factor, const void *run,
                       size_t count){FOR_KIND(numbers, add_multiple, *numbers, out, factor, run, count)}

SPECIALISED void fold(ring_kind kind, const ring *numbers, char *onto, const char *from, const char *table,
                      offsets strides, size_t count) {
    size_t size = size_of(kind);
    bool in_a_word = kind == RING_RESIDUES && count <= numbers->word_room;
#pragma GCC unroll 2
    for (size_t b = 0; b < count; b++, onto += size, table += strides.right * size) {
        any_number sum, product;
        memset(&sum, 0, size);
        memset(&product, 0, size);
#pragma GCC unroll 2
        for (size_t a = 0; a < count; a++) {
            if (in_a_word)
                sum.word += ring_merit(from + a * size) * ring_merit(table + a * strides.left * size);
            else
                add_product(kind, numbers, &sum, from + a * size, table + a * strides.left * size);
        }
        if (in_a_word)
            sum.word = reduce_word(&numbers->by, sum.word);
        add_product(kind, numbers, &product, &sum, onto);
        if (kind == RING_WHOLES) {
            clear(kind, numbers, &sum, 1);
            clear(kind, numbers, onto, 1);
        }
        memcpy(onto, &product, size);
    }
}

void ring_fold(const ring *numbers, void *onto, const void *from, const void *table, offsets strides,
               size_t count) {
    const ring copy = *numbers; /* which the compiler knows that `onto` does not change */
    if (count == 2 && copy.kind == RING_RESIDUES && copy.word_room >= 2)
        fold(RING_RESIDUES, &copy, onto, from, table, strides, 2);
    else if (count == 2 && copy.kind == RING_MERITS)
        fold(RING_MERITS, &copy, onto, from, table, strides, 2);
    else if (count == 4 && copy.kind == RING_MERITS) /* the edges of a matching */
        fold(RING_MERITS, &copy, onto, from, table, strides, 4);
    else
        FOR_KIND(numbers, fold, numbers, onto, from, table, strides, count)
}

SPECIALISED void fold_compared(ring_kind kind, ring numbers, uint64_t *restrict onto,
                               const uint64_t *restrict from, const uint64_t *restrict table, size_t count,
                               uint64_t *restrict before) {
    uint64_t sum = 0;
    for (size_t k = 0; k < count; k++) {
        before[k] = sum;
        add_product(kind, &numbers, &sum, &from[k], &table[1]);
    }
    sum = 0; /* now of those after k */
    for (size_t k = count; k-- > 0;) {
        uint64_t all =
                     kind == RING_MERITS ? MAX(before[k], sum) : mod_add(before[k], sum, numbers.by.modulus),
                 product = 0;
        add_product(kind, &numbers, &all, &from[k], table);
        add_product(kind, &numbers, &product, &all, &onto[k]);
        onto[k] = product;
        add_product(kind, &numbers, &sum, &from[k], &table[1]);
    }
}

void ring_fold_compared(const ring *numbers, void *onto, const void *from, const void *table, size_t count,
                        void *scratch) {
    if (numbers->kind == RING_MERITS)
        fold_compared(RING_MERITS, *numbers, onto, from, table, count, scratch);
    else
        fold_compared(RING_RESIDUES, *numbers, onto, from, table, count, scratch);
}

SPECIALISED void graft(ring_kind kind, const ring *numbers, char *restrict parent, const char *restrict child,
                       graft_edge edge, const graft_steps *restrict steps, char *restrict closed) {
    const size_t size = size_of(kind), states = steps->states;
    char *joined = closed + states * size;
    for (size_t k = 0; k < steps->closing.count; k++) {
        const graft_step *step = &steps->closing.at[k];
        any_number factor;
        memcpy(&factor, (const char *)edge.factor + step->right[edge.factor_turned] * size, size);
        if (kind != RING_RESIDUES)
            factor.word = ring_scored(factor.word, edge.scores[step->right[edge.scores_turned]]);
        add_product(kind, numbers, closed + step->out * size, child + step->left * size, &factor);
    }
    for (size_t k = 0; k < steps->joining.count; k++) {
        const graft_step *step = &steps->joining.at[k];
        add_product(kind, numbers, joined + step->out * size, parent + step->left * size,
                    closed + *step->right * size);
    }
    for (size_t k = 0; k < states; k++) {
        clear(kind, numbers, closed + k * size, 1);
        clear(kind, numbers, parent + k * size, 1);
        memcpy(parent + k * size, joined + k * size, size);
        memset(joined + k * size, 0, size);
        __asm__ volatile(""); /* there are too few states for calls of memset to pay */
    }
}

void ring_graft(const ring *numbers, void *parent, const void *child, const graft_edge *edge,
                const graft_steps *steps, void *scratch) {
    FOR_KIND(numbers, graft, numbers, parent, child, *edge, steps, scratch)
}
