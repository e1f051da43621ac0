#include "emit/program.h"

#include <inttypes.h>
#include <string.h>

/* A longer text would not make a program that anyone could hand in. */
enum { LONGEST_FILLING = 1 << 26 };

const char *program_fill(program *code, const char *form, const char *const *parts) {
    text made = {.ctx = code->ctx};
    for (const char *sign; (sign = strchr(form, '$')); form = sign + 2) {
        text_bytes(&made, form, (size_t)(sign - form));
        const char *filling = parts[sign[1] - '1'];
        text_add(&made, filling ? filling : "");
    }
    text_add(&made, form);
    if (made.count > LONGEST_FILLING)
        program_refuse(code, code->model->shape, "its program would be too long");
    return phrase_take(code->book, &made);
}

void program_write(program *code, const char *lines) {
    for (size_t count; *lines; lines += count + (lines[count] == '\n')) {
        lines += strspn(lines, " ");
        count = strcspn(lines, "\n");
        const char *remark = memchr(lines, '#', count);
        bool opens = count && lines[count - 1] == '{' && (!remark || (remark > lines && remark[-1] == '\''));
        code->depth += opens - (*lines == '}');
        text_bytes(code->out, lines, count);
        text_add(code->out, "\n");
    }
}

void program_define(program *code, const char *lines) {
    text_format(&code->definitions, "%s\n", lines);
}

void program_close(program *code, int depth) {
    while (code->depth > depth)
        program_write(code, "}");
}

void program_begin(program *code, program_detour *detour) {
    *detour = (program_detour){{.ctx = code->ctx}, code->out, code->depth};
    code->out = &detour->lines;
    code->depth = 0;
}

void program_end(program *code, program_detour *detour) {
    program_close(code, 0);
    program_define(code, text_string(&detour->lines));
    text_free(&detour->lines);
    code->out = detour->outer;
    code->depth = detour->depth;
}

const char *program_name(program *code, const char *wish) {
    const char *stem = phrase_identifier(code->book, wish, !wish[0] || !wish[1]); /* macros are in capitals */
    return phrase(code->book, "%s%s" FORM_MARK "%zu", *stem < 'A' ? "value" : "", stem, code->names++);
}

const char *program_words(program *code, const char *words) {
    const char *plain = phrase_plain(code->book, words, strlen(words));
    return *plain && plain[strlen(plain) - 1] == '{' ? phrase(code->book, "%s .", plain) : plain;
}

void program_tell(program *code, const char *words) {
    text_format(&code->opening, "# %s\n", program_words(code, words));
}

const char *program_integer(program *code, int64_t number) {
    return number == INT64_MIN ? "(-9223372036854775807 - 1)"
                               : phrase(code->book, number < 0 ? "(%" PRId64 ")" : "%" PRId64, number);
}

const char *program_string(program *code, const char *words) {
    text made = {.ctx = code->ctx};
    text_add(&made, "\"");
    for (const unsigned char *at = (const unsigned char *)words; *at; at++)
        text_format(&made, *at < ' ' || strchr("\"\\?\x7f", *at) ? "\\%03o" : "%c", *at);
    text_add(&made, "\"");
    return phrase_take(code->book, &made);
}

const char *program_list(program *code, const char *type, const char *wish, const char *about,
                         const phrase_list *items) {
    const char *name = program_name(code, wish);
    if (about)
        DEFINE(code, "# $1", program_words(code, about));
    DEFINE(code, "const $1 $2[]$3 = {$4}", type, name, items->count && *items->at[0] == '{' ? "[]" : "",
           items->count ? phrase_join(code->book, items, ", ") : "0");
    return name;
}

bool program_refuse(program *code, span where, const char *why) {
    if (!where.source)
        where = code->model->shape;
    return fail_at(code->ctx, WAYS_LIMIT, where, "`%s` is in the way: %s\n`ways solve` gives the answer",
                   phrase_source(code->book, where), why);
}
