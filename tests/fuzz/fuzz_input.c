/* The bytes are a model's input. What is read must have the declared sizes and characters. */
#include "harness.h"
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
};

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

bool fuzz_reader(ways_context *ctx, const char *bytes, size_t size) {
    const char *written = FUZZ_PICK(bytes, models);
    model *parsed = model_parse(ctx, "model", written, strlen(written));
    fuzz_check(ctx, parsed);
    binding *given = memory_new(ctx, parsed->parameters.count, sizeof *given);
    input_reader *in = input_open_memory(ctx, "input", bytes + 1, size - 1);
    fuzz_check(ctx, given && in);
    bool ok = input_read_all(in, parsed, given);
    for (size_t k = 0; ok && k < parsed->parameters.count; k++) {
        fuzz_check(ctx, given[k].given);
        if (parsed->parameters.at[k].dimensions > 0)
            check_array(ctx, parsed, given, k);
    }
    input_close(in);
    fuzz_release(ctx, parsed, given);
    model_free(ctx, parsed);
    return ok;
}
