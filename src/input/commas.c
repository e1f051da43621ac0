/* `100,200,300` may be one number or three. At the first such number, the rest of the input is read both ways
 * in rehearsal, and the commas part numbers if only that reading fits. */
#include "input/buffer.h"

#include <assert.h>

void input_expect(input_reader *in, size_t parameter_index) {
    in->expected[parameter_index / 8] |= (uint8_t)(1 << parameter_index % 8);
}

void input_expect_lines(input_reader *in) {
    in->lines_follow = true;
}

static bool read_expected_after(input_reader *in, binding *given, size_t parameter_index) {
    for (size_t k = parameter_index + 1; k < in->task.parsed->parameters.count; k++)
        if (input_is_expected(in, k) && !input_read(in, in->task.parsed, given, k))
            return false;
    return true;
}

typedef struct {
    input_reader *in;
    binding *given;
} rehearsal;

static bool take_expected(void *job, size_t first, size_t end) {
    rehearsal *trial = job;
    const model *parsed = trial->in->task.parsed;
    for (size_t k = first; k < end; k++)
        if (input_is_expected(trial->in, parsed->inputs.at[k]) &&
            !input_read(trial->in, parsed, trial->given, parsed->inputs.at[k]))
            return false;
    return true;
}

static bool read_open_cases(input_reader *in, binding *given, size_t cases) {
    const model *parsed = in->task.parsed;
    rehearsal trial = {in, given};
    size_t first = 1, next;
    while (parsed->inputs.at[first - 1] != cases)
        first++;
    for (bool found = true; found;)
        if (!input_open_case(in, parsed, given, first, take_expected, &trial, &next, &found) ||
            (found && !take_expected(&trial, next, parsed->inputs.count)))
            return false;
    return true;
}

/* Reads from the number in hand to the end of the last case. Inputs are numbered in the order they come. */
static bool read_the_rest(input_reader *in, binding *given) {
    const model *parsed = in->task.parsed;
    size_t current = (size_t)(in->task.declared - parsed->parameters.at), cases = 0;
    int64_t case_number = in->task.case_number;
    if (!input_read(in, parsed, given, current) || !read_expected_after(in, given, current))
        return false;
    while (cases < parsed->parameters.count && parsed->parameters.at[cases].kind != PARAMETER_CASES)
        cases++;
    if (cases < parsed->parameters.count && parsed->parameters.at[cases].open_ended && !in->lines_follow &&
        !read_open_cases(in, given, cases))
        return false;
    /* Once a case has taken no bytes, the later ones take none either. */
    for (size_t before = 0;
         cases < parsed->parameters.count && case_number < given[cases].number && in->at > before;
         case_number++) {
        before = in->at;
        if (!read_expected_after(in, given, cases))
            return false;
    }
    if (!in->lines_follow)
        return input_finish(in);
    return !input_inside_line(in) || input_is_boundary(input_skip_in_line(in, NULL));
}

/* An input that is too large to rehearse to its end fits if no fault has shown by then. */
static bool fits(input_reader *in, comma_reading commas) {
    ways_context *ctx = in->ctx;
    size_t count = in->task.parsed->parameters.count;
    binding *given = memory_new(ctx, count, sizeof *given);
    if (!given)
        return false;
    for (size_t k = 0; k < count; k++) {
        given[k] = in->task.given[k];
        array_retain(given[k].array);
    }
    input_reader before = *in;
    in->commas = commas;
    in->rehearsal = REHEARSAL_UNDER_WAY;
    bool fit = read_the_rest(in, given) || in->rehearsal == REHEARSAL_CUT_SHORT || ctx->out_of_memory;
    if (ctx->status == WAYS_INVALID || ctx->out_of_memory)
        context_recover(ctx);
    assert(in->dropped == before.dropped && in->end >= before.end);
    in->rehearsal = REHEARSAL_NONE;
    in->at = before.at;
    in->lines = before.lines;
    in->line_start = before.line_start;
    in->task = before.task;
    in->grouped = before.grouped;
    in->map = before.map;
    in->case_start = before.case_start;
    for (size_t k = 0; k < count; k++)
        array_release(ctx, given[k].array);
    memory_free(ctx, given);
    return fit;
}

/* Whether something other than a bare comma parts this number from the one before or after it in its array.
 */
static bool stands_apart(input_reader *in, size_t length) {
    size_t size;
    if (input_table_has_begun(in) && in->bytes[in->at - 1] != ',')
        return true;
    length += input_look_ahead(in, length, &size) == ',';
    if (!input_is_separator(input_look_ahead(in, length, &size)))
        return false;
    uint32_t next = input_look_ahead(in, length + size, &size);
    return !input_is_separator(next) && !input_is_boundary(next);
}

/* Parting is tried first, since for most inputs with thousands it fails at once. An array without a size may
 * fit both readings, and then its layout decides. */
void input_settle_commas(input_reader *in, size_t length) {
    bool may_part = in->terminal ? in->task.measuring : fits(in, COMMAS_PART);
    bool either = may_part && (in->terminal || fits(in, COMMAS_JOIN));
    bool parts = either ? in->task.measuring && !stands_apart(in, length) : may_part;
    in->commas = parts ? COMMAS_PART : COMMAS_JOIN;
    size_t size;
    bool in_a_list =
        (in->at > 0 && in->bytes[in->at - 1] == ',') || input_look_ahead(in, length, &size) == ',';
    bool quoted = in->at > 0 && in->bytes[in->at - 1] == '"';
    if (either && in->task.measuring && !quoted && !(parts && in_a_list))
        warn_at(in->ctx, input_here(in, length),
                "this may be one number or several, and is read as %s\n"
                "put a space after each comma that parts numbers, and write thousands without one",
                parts ? "several" : "one");
}
