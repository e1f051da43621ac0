/* The bytes are a checkpoint file. Random bytes never pass a checksum, so they are also read as the body of a
 * file with a sound header, which one changed byte must then make unsound. Each answer in it is read as
 * the rows that `solve` and `--by` save. */
#include "harness.h"

#include "checkpoint/format.h"
#include "checkpoint/term.h"

#include <string.h>

static void read_rows(ways_context *ctx, const mpz_t answer) {
    term_row row;
    for (size_t at = 0; term_next_row(ctx, answer, &at, &row);) {
        fuzz_check(ctx, at <= mpz_size(answer) && mpz_sgn(row.denominator) > 0);
        fuzz_check(ctx, mpz_cmpabs(row.numerator, answer) < 0);
    }
    fuzz_check(ctx, context_ok(ctx) || ctx->status == WAYS_INVALID);
    context_recover(ctx);
}

static bool parse(ways_context *ctx, const char *bytes, size_t size, bool *sound) {
    answer_table known = {0};
    bool ok = checkpoint_parse(ctx, bytes, size, &known, sound);
    fuzz_check(ctx, !ok || *sound || known.values.count == 0);
    for (size_t k = 0; ok && k < known.values.count; k++)
        read_rows(ctx, known.values.at[k]);
    answers_free(ctx, &known);
    return ok;
}

bool fuzz_reader(ways_context *ctx, const char *bytes, size_t size) {
    checkpoint_header header = {.version = CHECKPOINT_VERSION,
                                .kind = KIND_ANSWERS,
                                .body_size = size,
                                .body_checksum = checksum_add(0, bytes, size)};
    char *file = memory_new(ctx, HEADER_BYTES + size, 1);
    if (!file)
        return false;
    header_write(&header, file);
    memcpy(file + HEADER_BYTES, bytes, size);
    bool sound = false;
    bool ok = parse(ctx, bytes, size, &sound) && parse(ctx, file, HEADER_BYTES + size, &sound);
    file[header.body_checksum % (HEADER_BYTES + size)] ^= 1;
    ok = ok && parse(ctx, file, HEADER_BYTES + size, &sound);
    fuzz_check(ctx, !ok || !sound);
    memory_free(ctx, file);
    return ok;
}
