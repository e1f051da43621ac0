/* Counts and solutions, as numbers, as values, and as the lines that the command prints. */
#include "api/answer/terms.h"

#include <inttypes.h>

static bool check_one_term(const ways_query *query, const char *instead) {
    return !query_has_many_terms(query) ||
           fail_with(query->ctx, WAYS_INVALID, "%s has several answers\ncall %s",
                     query->parsed->statistic ? "a statistic" : "a range or `input t cases`", instead);
}

static bool keep_value(void *kept, const ways_term *term) {
    *(ways_value **)kept = value_copy(term->value);
    return true;
}

/* NULL on failure. */
static ways_value *answer_once(const ways_query *query, term_request request) {
    ways_value *kept = NULL;
    request.callback = keep_value;
    request.user = (void *)&kept;
    if (terms_answer(query, &request))
        return kept;
    ways_value_free(kept);
    return NULL;
}

ways_status ways_count(ways_query *query, mpz_t count) {
    ways_context *ctx = api_begin(query->ctx);
    ways_value *found = check_one_term(query, "ways_count_each")
                            ? answer_once(query, (term_request){WAYS_COUNT, .whole = true})
                            : NULL;
    bool done = found != NULL;
    if (done)
        mpz_set(count, found->numerator);
    ways_value_free(found);
    return api_end(ctx, done);
}

ways_status ways_count_each(ways_query *query, ways_term_callback *callback, void *user) {
    term_request request = {WAYS_COUNT, .whole = true, .callback = callback, .user = user};
    ways_context *ctx = api_begin(query->ctx);
    return api_end(ctx, terms_answer(query, &request));
}

ways_status ways_answer(ways_query *query, ways_question question, ways_value **made) {
    ways_context *ctx = api_begin(query->ctx);
    *made =
        check_one_term(query, "ways_answer_each")
            ? answer_once(query, (term_request){.question = question == WAYS_SHOW ? WAYS_SOLVE : question})
            : NULL;
    return api_end(ctx, *made);
}

ways_status ways_answer_each(ways_query *query, ways_question question, ways_term_callback *callback,
                             void *user) {
    ways_context *ctx = api_begin(query->ctx);
    return api_end(ctx, terms_answer(query, &(term_request){question, .callback = callback, .user = user}));
}

typedef struct {
    writer out;
    ways_question question;
    int128 index;      /* of a b-file's next line */
    bool line_is_open; /* a term has been written on the one line of the format `oeis` */
} term_writer;

/* The formats that only ranges of numbers have. They follow those of a sheet. */
enum { FORMAT_BFILE = SHEET_FORMATS, FORMAT_OEIS, TERM_FORMATS };

static bool write_bfile_term(void *user, const ways_term *term) {
    term_writer *lines = user;
    text *out = &lines->out.pending;
    if (lines->index > INT64_MAX)
        return fail_with(out->ctx, WAYS_LIMIT, "the index has passed 2^63-1\nuse a smaller offset");
    text_format(out, "%" PRId64 " ", (int64_t)lines->index++);
    value_write(term->value, out);
    text_add(out, "\n");
    return writer_flush(&lines->out);
}

static bool write_oeis_term(void *user, const ways_term *term) {
    term_writer *lines = user;
    text_add(&lines->out.pending, lines->line_is_open ? ", " : "");
    value_write(term->value, &lines->out.pending);
    bool done = writer_flush(&lines->out);
    lines->line_is_open |= done;
    return done;
}

/* It does not go through the pending text, which a failure would keep back. */
static bool end_line(term_writer *lines) {
    return !lines->line_is_open || lines->out.write(lines->out.user, "\n", 1) ||
           fail_with(lines->out.pending.ctx, WAYS_IO, "cannot write the output");
}

static bool write_text_term(void *user, const ways_term *term) {
    writer *out = user;
    for (size_t k = 0; k < term->ranges; k++)
        text_format(&out->pending, "%" PRId64 " ", term->values[k]);
    if (term->statistic)
        text_format(&out->pending, "%" PRId64 " ", *term->statistic);
    value_write(term->value, &out->pending);
    text_add(&out->pending, "\n");
    if (term->outcome)
        text_format(&out->pending, "%s\n", term->outcome);
    return writer_flush(out);
}

/* The file must be a picture from its first byte, so the value follows as a comment. */
static bool write_svg_term(void *user, const ways_term *term) {
    writer *out = user;
    if (!term->outcome)
        return fail_with(out->pending.ctx, WAYS_LIMIT, "there is no outcome to draw");
    text_format(&out->pending, "%s\n<!-- ", term->outcome);
    value_write(term->value, &out->pending);
    text_add(&out->pending, " -->\n");
    return writer_flush(out);
}

/* Graphviz passes over a line that begins with `//`, and draws any number of graphs. */
static bool write_dot_term(void *user, const ways_term *term) {
    text_add(&((writer *)user)->pending, "// ");
    return write_text_term(user, term);
}

static void write_json_value(json_writer *json, const char *key, const ways_value *answer) {
    if (answer->kind == WAYS_VALUE_NONE) {
        json_string(json, key, NULL);
        json_string(json, "otherwise", text_string(&answer->written));
        return;
    }
    text *out = json_value(json, key);
    text_add(out, "\"");
    value_write(answer, out);
    text_add(out, "\"");
}

static bool write_json_term(void *user, const ways_term *term) {
    term_writer *lines = user;
    json_writer *json = &lines->out.json;
    json_open(json, NULL, JSON_LINE_OBJECT);
    if (term->case_number)
        json_integer(json, "case", term->case_number);
    if (term->ranges) {
        json_open(json, "parameters", JSON_OBJECT);
        for (size_t k = 0; k < term->ranges; k++)
            json_word_digits(json, term->names[k], term->values[k]);
        json_close(json);
    }
    if (term->statistic)
        json_word_digits(json, "by", *term->statistic);
    write_json_value(json, lines->question == WAYS_COUNT ? "count" : "value", term->value);
    if (term->modulus == EXACT)
        json_string(json, "modulus", NULL);
    else
        json_word_digits(json, "modulus", (int64_t)term->modulus);
    if (lines->question == WAYS_SHOW)
        json_string(json, "outcome", term->outcome);
    json_close(json);
    return writer_flush(&lines->out);
}

static bool check_picture(const ways_query *query, ways_question question, size_t format) {
    if (format >= FORMAT_BFILE)
        return question != WAYS_SHOW ||
               fail_with(query->ctx, WAYS_INVALID, "this format has only numbers\nleave --show out");
    if (format > SHEET_JSON && question != WAYS_SHOW)
        return fail_with(query->ctx, WAYS_INVALID, "the format `%s` draws an outcome\nadd --show",
                         sheet_format_names[format]);
    if (!sheet_check_format(query->ctx, query->parsed, (sheet_format)format))
        return false;
    return format != SHEET_SVG || !query_has_many_terms(query) ||
           fail_with(query->ctx, WAYS_INVALID,
                     "an SVG file shows one answer, and a range or cases have several\nuse --format grid");
}

static bool choose_format(ways_context *ctx, ways_question question, const char *format, size_t *chosen) {
    const char *names[TERM_FORMATS];
    size_t count = question == WAYS_COUNT ? PLAIN_FORMATS : SHEET_FORMATS;
    for (size_t k = 0; k < count; k++)
        names[k] = sheet_format_names[k];
    names[count] = "bfile";
    names[count + 1] = "oeis";
    if (!api_choose(ctx, "format", format, names, count + 2, chosen))
        return false;
    *chosen += *chosen < count ? 0 : FORMAT_BFILE - count;
    return true;
}

ways_status ways_write_answers(ways_query *query, ways_question question, const char *format,
                               ways_write_callback *write, void *user) {
    static ways_term_callback *const writers[TERM_FORMATS] = {[SHEET_JSON] = write_json_term,
                                                              [SHEET_SVG] = write_svg_term,
                                                              [SHEET_DOT] = write_dot_term,
                                                              [FORMAT_BFILE] = write_bfile_term,
                                                              [FORMAT_OEIS] = write_oeis_term};
    term_writer lines = {.question = question, .index = query->has_offset ? query->offset : 1};
    ways_context *ctx = writer_begin(&lines.out, query->ctx, write, user);
    size_t chosen;
    if (!choose_format(ctx, question, format, &chosen) || !check_picture(query, question, chosen))
        return api_end(ctx, false);
    if (chosen == SHEET_JSON && query_has_many_terms(query))
        json_open(&lines.out.json, NULL, JSON_STREAM);
    bool unlabelled = chosen >= FORMAT_BFILE;
    term_request request = {question,
                            .needs_text = true,
                            .fills_gaps = unlabelled,
                            .shown = chosen == SHEET_JSON || unlabelled ? SHEET_TEXT : (sheet_format)chosen,
                            .callback = writers[chosen] ? writers[chosen] : write_text_term,
                            .user = &lines};
    bool done = terms_answer(query, &request);
    return writer_end(&lines.out, end_line(&lines) && done);
}

ways_status ways_write_counts(ways_query *query, const char *format, ways_write_callback *write, void *user) {
    return ways_write_answers(query, WAYS_COUNT, format, write, user);
}
