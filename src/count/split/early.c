#include "count/split/early.h"

#include "algebra/crt.h"
#include "base/threads.h"
#include "count/split/engine/panels.h"

#include <assert.h>
#include <math.h>
#include <string.h>

_Static_assert(REBASED_NUMBERS == LANES * LANES, "the kernel takes a patch");

enum { PATCHES_PER_TURN = 512 };

/* Measured: reading a patch for a new prime, and touching its memory for the first time. */
static const double REBASE_SECONDS = 1.2e-7, TOUCH_SECONDS = 5e-7;

/* Sharing takes much memory, so it must save this share of the time. */
static const double LEAST_SAVING = 0.2;

/* Each of the first primes has all but a millionth of a bit, and the kernel wants two bits to spare. */
static size_t primes_for(double bits) {
    return (size_t)fmin(ceil((bits + 2.01) / PRIME_BITS), MOST_BASE_PRIMES + 1);
}

/* No prime is given up again, so the bounds only rise. */
static void complete_bounds(early_lines *early, const pass_list *trunk) {
    for (size_t line = 1; line <= MIN(trunk->count / 2, MOST_EARLY_LINES); line++) {
        double grown = trunk->at[2 * line - 2]->growth_bits + trunk->at[2 * line - 1]->growth_bits + 1e-6;
        double before = early->bits[line - 1];
        early->bits[line] = early->bits[line] > 0 ? fmax(early->bits[line], before) : before + grown;
    }
}

double early_choose(early_lines *early, const pass_schedule *plan, double sweeps, double room, bool forced) {
    const pass_list *trunk = &plan->trunk;
    complete_bounds(early, trunk);
    double rest = passes_seconds(trunk) + passes_seconds(&plan->near_end) + passes_seconds(&plan->far_end);
    double best = forced ? INFINITY : (1 - LEAST_SAVING) * sweeps * rest, shared = 0, first_done = 0;
    size_t widest = plan->first->patches;
    for (size_t line = 0; line < MIN(trunk->count / 2, MOST_EARLY_LINES); line++) {
        pass *const *halves = trunk->at + 2 * line;
        size_t known = primes_for(early->bits[line]), primes = primes_for(early->bits[line + 1]);
        widest = MAX(widest, halves[1]->after->patches);
        if (primes > MOST_BASE_PRIMES || (double)(primes * widest) > room)
            break;
        double each = passes_seconds(&(pass_list){trunk->at + 2 * line, 2, 2});
        rest -= each;
        shared += (double)primes * each +
                  (double)((primes - known) * known * halves[0]->before->patches) * REBASE_SECONDS;
        double reads = fmax(sweeps - (double)primes, 0) * (double)primes + (double)primes;
        double setting_out = shared + (double)(primes * widest) * TOUCH_SECONDS;
        double total =
            setting_out + sweeps * rest + reads * (double)halves[1]->after->patches * REBASE_SECONDS;
        if (total < best || forced) {
            best = total;
            first_done = setting_out + rest;
            early->lines = line + 1;
            early->patches = primes * widest;
        }
    }
    return first_done;
}

static rebase_term term_for(double share, uint64_t residue, uint64_t prime) {
    return (rebase_term){share, (double)residue / (double)prime, (uint32_t)residue};
}

/* The product of all the primes but one, modulo another number. */
static uint64_t product_without(const early_lines *early, size_t left_out, uint64_t modulus) {
    uint64_t product = 1;
    for (size_t k = 0; k < early->count; k++)
        product = k == left_out ? product : product * early->primes[k] % modulus;
    return product;
}

typedef struct {
    const early_lines *early;
    const pass_engine *engine;
    const count_vector *made;
    const count_vector *same; /* if the prime is a known one */
    rebase_kernel *kernel;
    rebase_plan plan;
    atomic_size_t next_patch;
} rebase_job;

static void find_patches(const rebase_job *job, size_t patch, const uint32_t **patches) {
    for (size_t k = 0; k < job->early->count; k++)
        patches[k] = (const uint32_t *)engine_patch(job->engine, &job->early->counts[k], patch);
}

static void rebase_patches(void *argument, int worker, int workers) {
    (void)workers;
    rebase_job *job = argument;
    const pass_engine *engine = job->engine;
    const uint32_t *known[MOST_BASE_PRIMES], *next[MOST_BASE_PRIMES];
    size_t patches = job->made->shape->patches;
    for (size_t first; context_ok(engine->ctx) &&
                       (first = atomic_fetch_add(&job->next_patch, PATCHES_PER_TURN)) < patches;) {
        for (size_t patch = first; patch < MIN(first + PATCHES_PER_TURN, patches); patch++) {
            void *made = engine_patch(engine, job->made, patch);
            if (job->same) {
                memcpy(made, engine_patch(engine, job->same, patch), engine_patch_bytes(engine));
                continue;
            }
            find_patches(job, patch, known);
            find_patches(job, MIN(patch + 1, patches - 1), next);
            job->kernel(&job->plan, made, known, next);
        }
        if (worker == 0)
            context_poll(engine->ctx, engine->phase, engine->done);
    }
}

/* Fills in counts that have the layout of the known ones. */
static bool rebase(const early_lines *early, const pass_engine *engine, isa set, uint64_t prime,
                   const count_vector *made) {
    assert(made->shape == early->counts[0].shape && prime < (uint64_t)1 << PRIME_BITS);
    rebase_job job = {early, engine, made, .kernel = rebase_kernel_for(set),
                      .plan = {early->count, (uint32_t)prime,
                               .product = term_for(1, product_without(early, SIZE_MAX, prime), prime)}};
    for (size_t k = 0; k < early->count; k++) {
        uint64_t own = early->primes[k], inverse = mod_inverse(product_without(early, k, own), own);
        job.plan.terms[k] = term_for((double)inverse / (double)own,
                                     inverse * product_without(early, k, prime) % prime, prime);
        job.same = own == prime ? &early->counts[k] : job.same;
    }
    size_t workers = MIN((size_t)engine->sizes.workers, 1 + made->shape->patches / PATCHES_PER_TURN);
    threads_run((int)workers, rebase_patches, &job);
    return context_ok(engine->ctx);
}

static bool add_prime(early_lines *early, pass_engine *engine, isa set, size_t widest) {
    size_t count = early->count;
    early->primes[count] = prime_below(early->primes[count - 1]);
    early->counts[count] = engine_take(engine, early->counts[0].shape, early->tables + count * widest);
    bool ok = rebase(early, engine, set, early->primes[count], &early->counts[count]);
    early->count++;
    return ok;
}

bool early_sweep(early_lines *early, pass_engine *engine, isa set, const pass_schedule *plan,
                 count_spot from) {
    size_t widest = early->patches / primes_for(early->bits[early->lines]);
    if (!(early->tables = memory_new(engine->ctx, early->patches, sizeof *early->tables)))
        return false;
    engine->modulus = early->primes[0] = prime_below((uint64_t)1 << PRIME_BITS);
    early->counts[0] = engine_begin(engine, plan->first, from);
    early->counts[0].patches =
        memcpy(early->tables, early->counts[0].patches, plan->first->patches * sizeof *early->tables);
    early->count = 1;
    for (size_t line = 0; line < early->lines; line++) {
        while (early->count < primes_for(early->bits[line + 1]))
            if (!add_prime(early, engine, set, widest))
                return false;
        for (size_t k = 0; k < early->count; k++) {
            engine->modulus = early->primes[k];
            if (!engine_pass(engine, plan->trunk.at[2 * line], &early->counts[k]) ||
                !engine_pass(engine, plan->trunk.at[2 * line + 1], &early->counts[k]))
                return false;
        }
    }
    return true;
}

bool early_begin(const early_lines *early, pass_engine *engine, isa set, count_vector *counts) {
    *counts = engine_take(engine, early->counts[0].shape, NULL);
    return rebase(early, engine, set, engine->modulus, counts);
}
