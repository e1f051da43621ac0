#include "emit/program.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* A mark is one of these bytes, a name's number and MARK_END. No comment or literal holds a control
 * character. MARK_UNUSED follows a declaration, and keeps the C compiler quiet if the name is never read. */
enum { MARK_NAME = 1, MARK_UNUSED = 2, MARK_END = 3, LINE_WIDTH = 100 };

/* Keywords of C, its dialects and Python, and the macros in lower case that compilers and headers define. */
static const char reserved[] =
    "alignas alignof and as asm assert async auto await bool break case char class const constexpr continue "
    "def default del do double elif else enum errno except extern false finally float for from global goto "
    "i386 if import in inline int is lambda linux long mips nonlocal not nullptr or pass raise register "
    "restrict return short signed sizeof sparc static static_assert stderr stdin stdout struct sun switch "
    "thread_local true try typedef typeof union unix unsigned void volatile while with yield";

void program_enter(program *code, program_part part) {
    code->part = part;
    code->depth = part == PART_MAIN;
}

const char *program_name(program *code, const char *wish) {
    phrase_push(code->book, &code->names, wish);
    return phrase(code->book, "%c%zu%c", MARK_NAME, code->names.count - 1, MARK_END);
}

const char *program_fill(program *code, const char *form, const char *const *values) {
    text made = {.ctx = code->ctx};
    for (const char *sign; (sign = strchr(form, '$')); form = sign + 2)
        text_format(&made, "%.*s%s", (int)(sign - form), form, values[sign[1] - '1']);
    text_add(&made, form);
    return phrase_take(code->book, &made);
}

void program_line(program *code, const char *lines) {
    for (int count; *lines; lines += count + (lines[count] == '\n')) {
        count = (int)strcspn(lines, "\n");
        text_format(&code->parts[code->part], "%*s%.*s\n", 4 * code->depth, "", count, lines);
    }
}

void program_statement(program *code, const char *action) {
    program_spell(code, "$1;", "$1", action);
}

/* A C comment runs on into the next line after a backslash, which may also be spelled as a trigraph. */
static const char *comment_line(program *code, const char *words, size_t count) {
    text line = {.ctx = code->ctx};
    text_add(&line, EITHER(code, "// ", "# "));
    for (size_t k = 0; k < count; k++) {
        text_bytes(&line, words + k, 1);
        if (k + 1 < count ? words[k] == '?' && words[k + 1] == '?' : words[k] == '\\')
            text_add(&line, k + 1 < count ? " " : " .");
    }
    return phrase_take(code->book, &line);
}

void program_comment(program *code, const char *words) {
    size_t room = (size_t)MAX(LINE_WIDTH - 4 * code->depth - 3, 40);
    for (const char *rest = phrase_plain(code->book, words, strlen(words)); *rest;) {
        size_t count = strcspn(rest, " ");
        while (rest[count] && count + 1 + strcspn(rest + count + 1, " ") <= room)
            count += 1 + strcspn(rest + count + 1, " ");
        program_line(code, comment_line(code, rest, count));
        rest += count + (rest[count] == ' ');
    }
}

const char *program_remark(program *code, const char *words) {
    const char *plain = phrase_plain(code->book, words, strlen(words));
    return phrase(code->book, "  %s", comment_line(code, plain, strlen(plain)));
}

void program_declare(program *code, const char *c_type, const char *name, const char *initial) {
    const char *unused = *name == MARK_NAME ? phrase(code->book, "%c%s", MARK_UNUSED, name + 1) : "";
    program_spell(code, "$1 $2 = $3;$4", "$2 = $3", c_type, name, initial, unused);
}

void program_open(program *code, const char *keyword, const char *condition) {
    program_block(code, "$1 ($2) {", "$1 $2:", keyword, condition);
}

void program_for(program *code, const char *name, const char *first, const char *last) {
    program_block(code, "for (long long $1 = $2; $1 <= $3; $1++) {", "for $1 in range($2, $3 + 1):", name,
                  first, last);
}

void program_close(program *code) {
    assert(code->depth > 0);
    code->depth--;
    program_spell(code, "}", "");
}

void program_if(program *code, const char *condition, const char *action) {
    if (!condition)
        program_statement(code, action);
    else if (4 * (size_t)code->depth + strlen(condition) + strlen(action) + 6 <= LINE_WIDTH)
        program_spell(code, "if ($1) $2;", "if $1:\n    $2", condition, action);
    else
        program_spell(code, "if ($1)\n    $2;", "if $1:\n    $2", condition, action);
}

void program_stop_if(program *code, const char *condition, const char *message) {
    program_if(code, condition, SPELL(code, "stop(\"$1\")", "sys.exit(\"$1\")", message));
}

void program_items(program *code, const char *start, const phrase_list *items, const char *end) {
    size_t width = strlen(start);
    for (size_t k = 0; k < items->count; k++)
        width += strlen(items->at[k]) + 2;
    if (width <= LINE_WIDTH) {
        program_linef(code, "%s%s%s", start, phrase_join(code->book, items, ", ", ", "), end);
        return;
    }
    text *out = &code->parts[code->part];
    text_add(out, start);
    for (size_t k = 0; k < items->count; k++) {
        size_t size = strlen(items->at[k]) + 2;
        bool wraps = width + size > LINE_WIDTH;
        width = (wraps ? 3 : width) + size;
        text_format(out, "%s %s,", wraps ? "\n   " : "", items->at[k]);
    }
    text_format(out, "\n%s\n", end);
}

void program_list(program *code, const char *c_type, const char *name, const phrase_list *items) {
    const char *start = SPELL(code, "static const $1 $2[] = {", "$2 = [", c_type, name);
    program_items(code, start, items, EITHER(code, "};", "]"));
}

const char *program_count(program *code, const mpz_t count) {
    enum { LONGEST_DECIMAL = 4000 }; /* Python refuses a decimal literal of over 4300 digits */
    if (code->modulus != EXACT)
        return phrase(code->book, "%lu", mpz_fdiv_ui(count, code->modulus));
    size_t bits = mpz_sizeinbase(count, 2);
    if (code->python && mpz_sizeinbase(count, 10) > LONGEST_DECIMAL) {
        char *digits = book_new(code->book, mpz_sizeinbase(count, 16) + 2, 1);
        bool negative = mpz_sgn(count) < 0;
        return digits ? phrase(code->book, "%s0x%s", negative ? "-" : "",
                               mpz_get_str(digits, 16, count) + negative)
                      : "";
    }
    if (code->python || bits < 64)
        return phrase_integer(code->book, count);
    return bits == 64 && mpz_sgn(count) > 0 ? phrase(code->book, "%luu", mpz_get_ui(count)) : "TOO_LARGE";
}

const char *program_string(program *code, character_list characters) {
    text literal = {.ctx = code->ctx};
    text_add(&literal, "\"");
    for (size_t k = 0; k < characters.count; k++) {
        uint32_t letter = characters.codes[k];
        if (letter == '"' || letter == '\\' || (letter == '?' && !code->python))
            text_format(&literal, "\\%c", (char)letter);
        else if (letter >= ' ' && letter <= '~')
            text_format(&literal, "%c", (char)letter);
        else
            text_format(&literal,
                        letter < 0x80      ? "\\%03o"
                        : letter <= 0xFFFF ? "\\u%04x"
                                           : "\\U%08x",
                        letter);
    }
    text_add(&literal, "\"");
    return phrase_take(code->book, &literal);
}

static const char *past_literal(const char *at) {
    char quote = *at++;
    while (*at && *at != quote)
        at += 1 + (*at == '\\' && at[1]);
    return at + (*at != '\0');
}

bool program_mentions(const program *code, const char *lines, const char *word) {
    size_t wanted = strlen(word);
    for (const char *at = lines; *at;) {
        size_t count = strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
        if (count == wanted && strncmp(at, word, count) == 0)
            return true;
        if (EITHER(code, at[0] == '/' && at[1] == '/', *at == '#'))
            at += strcspn(at, "\n");
        else if (*at == '"' || *at == '\'')
            at = past_literal(at);
        else
            at += MAX(count, 1U);
    }
    return false;
}

/* The names are all variables of main, so one may be any word that main does not already use. */
static phrase_list spell_names(program *code) {
    const char *lines = text_string(&code->parts[PART_MAIN]);
    phrase_list spelled = {0};
    for (size_t k = 0; k < code->names.count; k++) {
        const char *wish = code->names.at[k];
        const char *stem = phrase_identifier(code->book, wish, !wish[1]); /* macros are in capitals */
        if (*stem < 'A')
            stem = phrase(code->book, "value%s", stem);
        const char *name = stem;
        for (size_t tries = 2; context_ok(code->ctx) &&
                               (phrase_listed(&spelled, name) || program_mentions(code, reserved, name) ||
                                program_mentions(code, lines, name));
             tries++)
            name = phrase(code->book, "%s_%zu", stem, tries);
        phrase_push(code->book, &spelled, name);
    }
    return spelled;
}

static void write_spelled(program *code, const char *lines, text *out) {
    static const char marks[] = {MARK_NAME, MARK_UNUSED, 0};
    phrase_list spelled = spell_names(code);
    for (const char *at = lines; context_ok(code->ctx); at++) {
        size_t plain = strcspn(at, marks);
        text_bytes(out, at, plain);
        if (!at[plain])
            break;
        char *end;
        size_t number = strtoul(at + plain + 1, &end, 10);
        if (number >= spelled.count)
            break;
        if (at[plain] == MARK_NAME)
            text_add(out, spelled.at[number]);
        else if (!strstr(end, phrase(code->book, "%c%zu%c", MARK_NAME, number, MARK_END)))
            text_format(out, " (void)%s;", spelled.at[number]);
        at = end;
    }
}

bool program_finish(program *code, text *out) {
    text rest = {.ctx = code->ctx}, *whole = &code->parts[PART_OPENING];
    if (code->parts[PART_DEFINITIONS].count)
        text_format(&rest, "%s%s", EITHER(code, "\n", "\n\n"), text_string(&code->parts[PART_DEFINITIONS]));
    text_format(&rest, EITHER(code, "\nint main(void) {\n%s}\n", "\n\ndef main() -> None:\n%s\n\nmain()\n"),
                text_string(&code->parts[PART_MAIN]));
    program_write_helpers(code, text_string(&rest), whole);
    text_add(whole, text_string(&rest));
    write_spelled(code, text_string(whole), out);
    text_free(&rest);
    return context_ok(code->ctx);
}
