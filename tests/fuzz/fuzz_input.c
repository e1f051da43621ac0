/* The bytes are a model's input. What is read must have the declared sizes and characters. A count then
 * reads it again, with all its cases or as a stream. After a first byte `=`, they are values as on the
 * command line. */
#include "harness.h"
#include "invented.h"
#include "lower/lowered.h"

#include "input/input.h"

#include <string.h>

static const char *const models[] = {
    "input a, b, c; sequence 1 of 0, 1",
    "input n, a[n]; input m; input b[m, 2]; sequence 1 of 0, 1",
    "input r, c; input map[r, c] of \"ESBX\"; sequence 1 of 0, 1",
    "input r, c; input map[r, c] of \", #1aA가\"; input k; sequence 1 of 0, 1",
    "input s as text; input m; input w[m] as text; sequence 1 of 0, 1",
    "input n; input s[n] of \"01?\"; input t[2] of \"ab\"; input k; sequence 1 of 0, 1",
    "input n, (w, v)[n], a[n, i], m[n, n - i] of \"ab\"; sequence 1 of 0, 1",
    "input q as fraction, (p, r)[n] as fraction, t[k, c] as fraction; sequence 1 of 0, 1",
    "input a[n], w[m] as text, t[r, c], map[h, h] of \".#\", u[d, i], z[k]; sequence 1 of 0, 1",
    "input cases until n == 0, n, a[m]; sequence 1 of 0, 1",
    "input k, t cases, n, (w, v)[n], s as text; sequence 1 of 0, 1",
    "input cases until end; input map[r, c] of \".#\", p[n] as fraction; sequence 1 of 0, 1",
    "input r, c, map[r, c] of \".#\"; paths r by c; move right, down; blocked on \"#\"; mod 1e9+7",
    "input a as text, k, g as graph; paths g; start at a; steps 2; minimize total(g[e, 3])",
};

static const char TYPED_MODEL[] = "input n, k, m, a[m], t[2, i], p[2] as fraction, s as text, g as graph\n"
                                  "input map[2, 2] of \".#\"; sequence 1 of 0, 1; require n + x[1] > k";

static bool is_listed(const parameter *declared, uint32_t code) {
    for (size_t k = 0; k < declared->characters.count; k++)
        if (declared->characters.codes[k] == code)
            return true;
    return false;
}

static void check_array(ways_context *ctx, const model *parsed, const binding *given, size_t index) {
    const parameter *declared = &parsed->parameters.at[index];
    const array *items = given[index].array;
    for (size_t k = 0; k < 2 && declared->sizes[k]; k++) {
        int64_t size;
        for (int64_t row = 1; row <= (k && declared->ragged ? items->rows : 1); row++) {
            fuzz_check(ctx, binding_evaluate_row(ctx, parsed, given, declared->sizes[k], row, &size));
            fuzz_check(ctx, size == (k == 0 ? items->rows : array_row_length(items, row)));
        }
    }
    for (size_t k = 0; declared->kind == PARAMETER_CHARACTERS && k < array_size(items); k++)
        fuzz_check(ctx, is_listed(declared, items->characters[k]));
    for (size_t k = 0; items->fractions && k < array_size(items); k++)
        fuzz_check(ctx, mpz_sgn(mpq_denref(items->fractions[k])) > 0);
    for (int64_t k = 0; declared->kind == PARAMETER_WORDS && k < items->rows; k++)
        fuzz_check(ctx, items->word_starts[k] < items->word_starts[k + 1]);
}

static bool read_once(ways_context *ctx, const char *written, const char *bytes, size_t size) {
    model *parsed = model_parse(ctx, "model", written, strlen(written));
    fuzz_check(ctx, parsed);
    binding *given = memory_new(ctx, parsed->parameters.count, sizeof *given);
    input_reader *in = input_open_memory(ctx, "input", bytes, size);
    fuzz_check(ctx, given && in);
    bool ok = input_read_all(in, parsed, given);
    for (size_t k = 0; ok && k < parsed->parameters.count; k++) {
        fuzz_check(ctx, given[k].given || parameter_is_hidden(&parsed->parameters.at[k]));
        if (given[k].given && parsed->parameters.at[k].dimensions > 0)
            check_array(ctx, parsed, given, k);
    }
    input_close(in);
    fuzz_release(ctx, parsed, given);
    model_free(ctx, parsed);
    return ok;
}

static bool count_with(ways_context *ctx, const char *written, const char *settings, const char *bytes,
                       size_t size) {
    asking asked;
    bool ok = fuzz_ended(ctx, asking_open(ctx, &asked, written, NULL, NULL)) &&
              (settings ? invent_values(asked.query, settings, NULL)
                        : !ways_query_set_input(asked.query, "input", bytes, size)) &&
              fuzz_ended(ctx, ways_write_counts(asked.query, "json", fuzz_discard, ctx));
    asking_close(&asked);
    return ok;
}

bool fuzz_reader(ways_context *ctx, const char *bytes, size_t size) {
    if (bytes[0] == '=') {
        char settings[200] = {0};
        return count_with(ctx, TYPED_MODEL, memcpy(settings, bytes + 1, MIN(size, sizeof settings) - 1), NULL,
                          0);
    }
    const char *written = FUZZ_PICK(bytes, models);
    bool read = read_once(ctx, written, bytes + 1, size - 1);
    fuzz_check(ctx, read == fuzz_ended(ctx, (ways_status)ctx->status));
    return count_with(ctx, written, NULL, bytes + 1, size - 1);
}
