/* Printing a far term costs more than finding it. So the number is cut in halves at a power of ten, and the
 * halves again, until every thread has a piece for GMP to convert. */
#include "base/text/text.h"

#include "base/threads.h"

#include <string.h>

enum { LEAST_PIECE_DIGITS = 50000, MOST_PIECES = 32 };

/* For the pieces, GMP's powers of ten and the scratch of its divisions. */
enum { SCRATCH_PER_LIMB = 12 * sizeof(mp_limb_t) };

typedef struct {
    mpz_t pieces[MOST_PIECES]; /* the most significant first */
    size_t count, digits;      /* each piece is written with this many digits */
    size_t span;               /* how many pieces each number still stands for */
    mpz_t five_power;
    char *written; /* digits + SLACK bytes for each piece */
} conversion;

enum { SLACK = 3 }; /* mpz_get_str asks for room for a sign, a '\0' and one digit too many */

/* Divides by 10^d as by 2^d and then 5^d, which is a third shorter. */
static void halve_pieces(void *job, int worker, int workers) {
    conversion *work = job;
    mp_bitcnt_t digits = work->span / 2 * work->digits;
    mpz_t low_bits;
    mpz_init(low_bits);
    for (size_t k = (size_t)worker * work->span; k < work->count; k += (size_t)workers * work->span) {
        mpz_ptr high = work->pieces[k], low = work->pieces[k + work->span / 2];
        mpz_tdiv_r_2exp(low_bits, high, digits);
        mpz_tdiv_q_2exp(high, high, digits);
        mpz_tdiv_qr(high, low, high, work->five_power);
        mpz_mul_2exp(low, low, digits);
        mpz_add(low, low, low_bits);
    }
    mpz_clear(low_bits);
}

static void convert_pieces(void *job, int worker, int workers) {
    conversion *work = job;
    for (size_t k = (size_t)worker; k < work->count; k += (size_t)workers)
        mpz_get_str(work->written + k * (work->digits + SLACK), 10, work->pieces[k]);
}

/* Closes the gaps between the pieces, and gives each but the first its leading zeros. */
static size_t join_pieces(const conversion *work) {
    char *end = work->written;
    for (size_t k = 0; k < work->count; k++) {
        const char *piece = work->written + k * (work->digits + SLACK);
        size_t length = strlen(piece), zeros = k ? work->digits - length : 0;
        memmove(end + zeros, piece, length);
        memset(end, '0', zeros);
        end += zeros + length;
    }
    *end = '\0';
    return (size_t)(end - work->written);
}

static size_t convert(ways_context *ctx, conversion *work, const mpz_t number) {
    mpz_init(work->five_power);
    for (size_t k = 0; k < work->count; k++)
        mpz_init(work->pieces[k]);
    mpz_set(work->pieces[0], number);
    for (work->span = work->count; work->span > 1 && context_poll(ctx, "printing", -1); work->span /= 2) {
        mpz_ui_pow_ui(work->five_power, 5, work->span / 2 * work->digits);
        threads_run((int)(work->count / work->span), halve_pieces, work);
    }
    mpz_clear(work->five_power);
    if (work->span == 1)
        threads_run((int)work->count, convert_pieces, work);
    for (size_t k = 0; k < work->count; k++)
        mpz_clear(work->pieces[k]);
    return work->span == 1 ? join_pieces(work) : 0;
}

static void convert_whole(text *out, const mpz_t number) {
    /* GMP's powers of ten and quotients reach a little over 7 times the number. */
    size_t scratch = mpz_size(number) * sizeof(mp_limb_t) * 15 / 2;
    if (!LIST_RESERVE(out->ctx, out, out->count + mpz_sizeinbase(number, 10) + 2) ||
        !memory_reserve(out->ctx, scratch))
        return;
    out->count += strlen(mpz_get_str(out->at + out->count, 10, number));
    memory_release(out->ctx, scratch);
}

void text_integer(text *out, const mpz_t number) {
    size_t digits = mpz_sizeinbase(number, 10), most = MIN(digits / LEAST_PIECE_DIGITS, MOST_PIECES);
    size_t scratch = mpz_size(number) * SCRATCH_PER_LIMB;
    /* Threads also leave gaps in malloc's memory, so with little to spare, one does it all. */
    size_t threads = most > 1 && mpz_sgn(number) > 0 && 2 * scratch < memory_available(out->ctx)
                         ? (size_t)threads_allowed(out->ctx)
                         : 1;
    if (threads == 1) {
        convert_whole(out, number);
        return;
    }
    conversion work = {.count = 2};
    while (2 * work.count <= MIN(most, threads))
        work.count *= 2;
    work.digits = digits / work.count + 1;
    if (!LIST_RESERVE(out->ctx, out, out->count + work.count * (work.digits + SLACK)) ||
        !memory_reserve(out->ctx, scratch))
        return;
    work.written = out->at + out->count;
    out->count += convert(out->ctx, &work, number);
    memory_release(out->ctx, scratch);
}
