/* Explanations and emitted programs, which make do with the values that there are. */
#include "explain/explain.h"
#include "api/reading.h"
#include "emit/emit.h"

/* Arrays that were set as text, but nothing from the input. */
static bool take_what_is_set(reading *pass) {
    const model *parsed = pass->query->parsed;
    for (size_t k = 0; k < parsed->inputs.count; k++)
        if (!query_lacks(pass->query, parsed->inputs.at[k]) && !reading_take(pass, k, k + 1))
            return false;
    return true;
}

static bool take_first_case(reading *pass) {
    if (!pass->query->input.name)
        return take_what_is_set(pass);
    return reading_take(pass, 0, pass->query->parsed->inputs.count) &&
           (pass->query->first_case || reading_finish(pass));
}

static bool refuse_classes(const ways_query *query, const char *what) {
    return !query->parsed->merging.source ||
           fail_at(query->ctx, WAYS_LIMIT, query->parsed->merging,
                   "this is in the way: %s counts each outcome by itself\n`ways count` gives the answer",
                   what);
}

static const uint64_t *chosen_modulus(const ways_query *query) {
    return query->has_modulus ? &query->modulus : NULL;
}

ways_status ways_write_explanation(ways_query *query, const char *format, ways_write_callback *write,
                                   void *user) {
    static const char *const formats[] = {[EXPLAIN_TEXT] = "text",
                                          [EXPLAIN_MARKDOWN] = "markdown",
                                          [EXPLAIN_JSON] = "json",
                                          [EXPLAIN_DOT] = "dot"};
    writer out;
    ways_context *ctx = writer_begin(&out, query->ctx, write, user);
    reading pass;
    size_t chosen;
    bool done =
        reading_open(&pass, query) &&
        api_choose(ctx, "format", format, formats, COUNT_OF(formats), &chosen) &&
        reading_refuse_ranges(query, "an explanation") && take_first_case(&pass) &&
        explain_model(ctx, query->parsed, pass.given,
                      &(explain_options){(explain_format)chosen, chosen_modulus(query), query->method},
                      &out.pending);
    reading_close(&pass);
    return writer_end(&out, done);
}

ways_status ways_write_program(ways_query *query, const char *format, ways_write_callback *write,
                               void *user) {
    static const char *const languages[] = {[EMIT_C] = "c", [EMIT_PYTHON] = "python", [EMIT_CPP] = "cpp"};
    writer out;
    ways_context *ctx = writer_begin(&out, query->ctx, write, user);
    reading pass;
    size_t chosen;
    bool done = reading_open(&pass, query) &&
                api_choose(ctx, "language", format, languages, COUNT_OF(languages), &chosen) &&
                refuse_classes(query, "a program") && reading_refuse_ranges(query, "a program") &&
                take_what_is_set(&pass) &&
                emit_program(ctx, query->parsed, pass.given,
                             &(emit_options){(emit_language)chosen, chosen_modulus(query)}, &out.pending);
    reading_close(&pass);
    return writer_end(&out, done);
}
