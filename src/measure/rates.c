#include "measure/rates.h"

#include "base/message.h"

#include <assert.h>
#include <math.h>

static double real_of(const mpq_t weight) {
    double bits =
        (double)mpz_sizeinbase(mpq_numref(weight), 2) - (double)mpz_sizeinbase(mpq_denref(weight), 2);
    return fabs(bits) < REAL_RATE_BITS - 1 ? mpq_get_d(weight) : INFINITY;
}

static bool keep_integer(rate_table *table, mpz_t view, const mpz_t number) {
    size_t size = mpz_size(number);
    const uint64_t *limbs =
        arena_copy(table->ctx, &table->pool, mpz_limbs_read(number), MAX(size, 1), sizeof *limbs);
    return limbs && mpz_roinit_n(view, limbs, mpz_sgn(number) * (mp_size_t)size);
}

/* Gives the rate the table's `weight`. */
static bool set_weight(rate_table *table, rate *made) {
    uint64_t modulus = table->how.modulus, residue;
    rate_fraction kept = {0};
    if (table->how.kind == MEASURE_WEIGHT_FLOAT) {
        made->real = real_of(table->weight);
        return true;
    }
    if (modulus == EXACT)
        return keep_integer(table, kept.numerator, mpq_numref(table->weight)) &&
               keep_integer(table, kept.denominator, mpq_denref(table->weight)) &&
               LIST_PUSH(table->ctx, &table->fractions, kept);
    if (!fraction_residue(table->ctx, table->weight, modulus, &residue))
        return false;
    made->residue = multiplier_of(residue, modulus);
    return true;
}

static bool add_rate(rate_table *table, uint32_t price, uint32_t times) {
    int128 score = machine_price_score(table->compiled, price);
    rate made = {.score = table->how.minimizes ? -score : score};
    if (table->how.kind != MEASURE_BEST) {
        machine_price_weight(table->compiled, price, table->weight);
        if (times != 1) {
            mpz_mul_ui(mpq_numref(table->weight), mpq_numref(table->weight), times);
            mpq_canonicalize(table->weight);
        }
        if (!set_weight(table, &made))
            return false;
    }
    return table->rates.count < NO_ID
               ? LIST_PUSH(table->ctx, &table->rates, made)
               : fail_with(table->ctx, WAYS_LIMIT, "there are too many different weights");
}

uint32_t rates_find(rate_table *table, uint32_t price, uint32_t times) {
    if (times != 1 && table->how.kind == MEASURE_BEST)
        return rates_label(table, price, 1);
    uint32_t label = times == 1 ? NO_ID : memo_get(&table->by_times, price, times, 0);
    if (label != NO_ID)
        return label;
    label = (uint32_t)table->rates.count;
    if (!add_rate(table, price, times))
        return 0;
    if (times != 1)
        return memo_put(table->ctx, &table->by_times, price, times, 0, label) ? label : 0;
    return LIST_RESERVE(table->ctx, &table->by_price, (size_t)price + 1) ? table->by_price.at[price] = label
                                                                         : 0;
}

rate_table *rates_new(ways_context *ctx, const machine *compiled, const measure *how) {
    assert(!measure_is_count(how));
    isa set;
    rate_table *table = isa_choose(ctx, &set) ? memory_new(ctx, 1, sizeof *table) : NULL;
    if (!table)
        return NULL;
    *table = (rate_table){.ctx = ctx, .compiled = compiled, .how = *how, scaled_kernel_for(set)};
    mpq_init(table->weight);
    mpz_inits(table->common, table->growth, NULL);
    if (add_rate(table, 0, 0) && rates_find(table, 0, 1) == UNIT_RATE)
        return table;
    rates_free(table);
    return NULL;
}

void rates_free(rate_table *table) {
    if (!table)
        return;
    ways_context *ctx = table->ctx;
    mpq_clear(table->weight);
    mpz_clears(table->common, table->growth, NULL);
    memo_free(ctx, &table->by_times);
    arena_free(ctx, &table->pool);
    MEMORY_FREE_ALL(ctx, table->rates.at, table->by_price.at, table->fractions.at, table->met.at,
                    table->scaled.at, table);
}

void rates_begin_step(rate_table *table) {
    table->step++;
    table->met.count = table->scaled.count = table->widest = 0;
    mpz_set_ui(table->common, 1);
}

static bool meet(rate_table *table, uint32_t label) {
    rate_fraction *own = &table->fractions.at[label];
    mpz_ptr factor = mpq_numref(table->weight);
    own->step = table->step;
    if (!mpz_divisible_p(table->common, own->denominator)) {
        size_t bits = (mpz_size(table->common) + mpz_size(own->denominator)) * GMP_NUMB_BITS;
        if (!memory_fits(table->ctx, (double)product_scratch(bits)))
            return false;
        mpz_gcd(factor, table->common, own->denominator);
        mpz_divexact(factor, own->denominator, factor);
        mpz_mul(table->common, table->common, factor);
        mpz_mul(table->growth, table->growth, factor);
    }
    return LIST_PUSH(table->ctx, &table->met, label);
}

/* There is room in `scaled`. */
static void scale(rate_table *table, uint32_t label) {
    const rate_fraction *own = &table->fractions.at[label];
    rate *made = &table->rates.at[label];
    mpz_srcptr whole = own->numerator;
    made->limbs = mpz_limbs_read(whole);
    if (mpz_cmp(own->denominator, table->common)) {
        mpz_ptr product = mpq_numref(table->weight);
        mpz_divexact(product, table->common, own->denominator);
        mpz_mul(product, product, own->numerator);
        whole = product;
        made->limbs = table->scaled.at + table->scaled.count;
        list_copy(table->scaled.at + table->scaled.count, mpz_limbs_read(whole),
                  mpz_size(whole) * sizeof(uint64_t));
        table->scaled.count += mpz_size(whole);
    }
    made->size = mpz_sgn(whole) * (mp_size_t)mpz_size(whole);
    table->widest = MAX(table->widest, mpz_size(whole));
}

/* The limbs that the step's rates may take, from this one on. */
static size_t scaled_limbs(const rate_table *table, size_t first) {
    size_t limbs = 0;
    for (size_t k = first; k < table->met.count; k++)
        limbs += mpz_size(table->fractions.at[table->met.at[k]].numerator) + mpz_size(table->common);
    return limbs;
}

bool rates_admit(rate_table *table, const transition *batch, size_t count) {
    size_t first = table->met.count;
    mpz_set_ui(table->growth, 1);
    for (size_t k = 0; k < count; k++)
        if (table->fractions.at[batch[k].label].step != table->step && !meet(table, batch[k].label))
            return false;
    if (mpz_cmp_ui(table->growth, 1) ||
        table->scaled.count + scaled_limbs(table, first) > table->scaled.room) {
        first = table->scaled.count = 0;
        if (!LIST_RESERVE(table->ctx, &table->scaled, 2 * scaled_limbs(table, 0)))
            return false;
    }
    for (size_t k = first; k < table->met.count; k++)
        scale(table, table->met.at[k]);
    return true;
}
