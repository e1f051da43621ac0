/* Garner's method: each prime adds one digit in a mixed radix. It is quadratic, but every residue has cost a
 * whole sweep, so joining them never shows. */
#include "algebra/crt.h"

#include "base/message.h"

#include <assert.h>
#include <math.h>

_Static_assert(sizeof(unsigned long) == sizeof(uint64_t) && GMP_NUMB_BITS == 64, "GMP must take whole words");

bool word_is_prime(uint64_t number) {
    mp_limb_t limb = number;
    mpz_t view;
    /* This many rounds is the Baillie-PSW test alone, which no composite below 2^64 passes. */
    return mpz_probab_prime_p(mpz_roinit_n(view, &limb, 1), 24) != 0;
}

uint64_t prime_below(uint64_t bound) {
    do
        bound--;
    while (!word_is_prime(bound));
    return bound;
}

uint64_t mod_inverse(uint64_t unit, uint64_t modulus) {
    uint64_t remainder = modulus, next_remainder = unit;
    int64_t factor = 0, next_factor = 1; /* both stay within modulus / 2 */
    while (next_remainder > 1) {
        uint64_t quotient = remainder / next_remainder, rest = remainder % next_remainder;
        int64_t following = factor - (int64_t)quotient * next_factor;
        remainder = next_remainder;
        next_remainder = rest;
        factor = next_factor;
        next_factor = following;
    }
    return next_factor < 0 ? modulus - (uint64_t)-next_factor : (uint64_t)next_factor;
}

bool crt_primes(ways_context *ctx, int prime_bits, double answer_bits, residue_list *primes) {
    uint64_t prime = (uint64_t)1 << prime_bits, least = prime / 2;
    double covered = 0;
    for (bool spare = false; !spare;) {
        spare = covered > MAX(answer_bits, 0);
        prime = prime_below(prime);
        if (prime < least)
            return fail_with(ctx, WAYS_LIMIT, "the answer is too large to join from residues\nuse --mod");
        if (!LIST_PUSH(ctx, primes, prime))
            return false;
        covered += log2((double)prime) - 1e-6; /* more than all the rounding */
    }
    return true;
}

uint64_t crt_correction(const mpz_t number, uint64_t residue, uint64_t product_inverse, uint64_t prime) {
    uint64_t missing = mod_add(residue, prime - mpz_fdiv_ui(number, prime), prime);
    return mod_multiply(missing, product_inverse, prime);
}

bool crt_join(ways_context *ctx, const uint64_t *primes, const uint64_t *residues, size_t count,
              mpz_t answer) {
    size_t bytes = 4 * count * sizeof(mp_limb_t);
    if (!memory_reserve(ctx, bytes))
        return false;
    mpz_t product;
    mpz_init_set_ui(product, 1);
    mpz_set_ui(answer, 0);
    for (size_t k = 0; k + 1 < count; k++) {
        uint64_t inverse = mod_inverse(mpz_fdiv_ui(product, primes[k]), primes[k]);
        mpz_addmul_ui(answer, product, crt_correction(answer, residues[k], inverse, primes[k]));
        mpz_mul_ui(product, product, primes[k]);
    }
    mpz_clear(product);
    memory_release(ctx, bytes);
    return mpz_fdiv_ui(answer, primes[count - 1]) == residues[count - 1] ||
           fail_with(ctx, WAYS_LIMIT,
                     "the residues of the answer disagree with the spare one, so no number is given\n"
                     "run it again without any checkpoint; if that fails too, please report it");
}

typedef struct {
    const crt_task *task;
    residue_list moduli;
} crt_run;

static bool work_out(void *job, size_t index, uint64_t *residues) {
    const crt_run *run = job;
    return run->task->work(run->task->job, run->moduli.at[index], index, run->moduli.count, residues);
}

bool crt_solve(ways_context *ctx, const crt_task *task, mpz_ptr answers) {
    assert(task->answers == 1 || !task->book);
    crt_run run = {.task = task};
    bool ok = task->modulus == EXACT ? crt_primes(ctx, task->prime_bits, task->answer_bits, &run.moduli)
                                     : LIST_PUSH(ctx, &run.moduli, task->modulus);
    size_t count = run.moduli.count;
    /* A row for each modulus, and then room for one column. */
    uint64_t *table = ok ? memory_new(ctx, (task->answers + 1) * count, sizeof *table) : NULL;
    ok = table &&
         (!task->book || task->book->residues(task->book, run.moduli.at, count, work_out, &run, table));
    for (size_t k = 0; ok && !task->book && k < count; k++)
        ok = work_out(&run, k, table + k * task->answers);
    for (size_t a = 0; ok && a < task->answers; a++) {
        uint64_t *column = table + count * task->answers;
        for (size_t k = 0; k < count; k++)
            column[k] = table[k * task->answers + a];
        if (task->modulus == EXACT)
            ok = crt_join(ctx, run.moduli.at, column, count, answers + a);
        else
            mpz_set_ui(answers + a, *column);
    }
    memory_free(ctx, table);
    LIST_FREE(ctx, &run.moduli);
    return ok;
}
