/* In a model a comma always parts two items, so `1..10,000` would be `1..10` and 0. Digits and commas that
 * spell a number with its thousands marked are refused where nobody can mean two items, and get a warning
 * where they could. */
#include "lang/lexer/lexer.h"

#include "lang/model.h"

#include <string.h>

/* Integers with commas and no spaces between them: the tokens from `first` to `last`. */
typedef struct {
    const source *from;
    const token *first, *last;
    const token *before, *after; /* `before` is NULL at the start of the text */
    bool in_list;                /* any number of items may stand here */
} digit_run;

static bool is_plain_digits(const source *from, const token *found) {
    return found->kind == TOKEN_INTEGER && strspn(from->text + found->offset, "0123456789") >= found->length;
}

static bool run_goes_on(const source *from, const token *last) {
    return token_is(from, last + 1, ",") && last[2].offset == last->offset + last->length + 1 &&
           is_plain_digits(from, last + 2);
}

static const char *digits_of(const digit_run *run, const token *number) {
    return run->from->text + number->offset;
}

static bool before_is(const digit_run *run, const char *spelling) {
    return run->before && token_is(run->from, run->before, spelling);
}

static bool can_lead(const digit_run *run, const token *number) {
    return number->length <= 3 && *digits_of(run, number) != '0';
}

/* `100,010,001` may be three strings of bits, but `1,050`, `250,000` and `1..100,050` are not lists. */
static bool is_surely_one_number(const digit_run *run, const token *lead, const token *last) {
    bool padded = false, round = true;
    for (const token *group = lead + 2; group <= last; group += 2) {
        padded |= *digits_of(run, group) == '0';
        round &= group->number == 0;
    }
    return padded &&
           (lead->length < 3 || round || before_is(run, "..") || token_is(run->from, run->after, ".."));
}

/* Nobody lists a single large number, so `{100,200}` is taken as it stands. */
static bool is_an_even_list(const digit_run *run) {
    return run->first->length == 3 && (before_is(run, "{") || before_is(run, "of")) &&
           (run->after->kind == TOKEN_END || token_is(run->from, run->after, "}"));
}

/* Returns whether it gave a warning or an error. */
static bool review_number(ways_context *ctx, const digit_run *run, const token *lead, const token *last) {
    bool sure = is_surely_one_number(run, lead, last);
    if (!sure && (!run->in_list || lead != run->first || last != run->last || is_an_even_list(run)))
        return false;
    span where = {run->from, lead->offset, last->offset + last->length - lead->offset};
    char spelling[64] = "";
    memcpy(spelling, digits_of(run, lead), MIN(where.length, sizeof spelling - 1));
    for (char *comma = spelling; (comma = strchr(comma, ','));)
        *comma = '_';
    if (sure)
        message_fail(ctx, WAYS_INVALID, where,
                     "in a model, a comma cannot mark thousands\n"
                     "write %s for one number, or put a space after each comma for several",
                     spelling);
    else
        warn_at(ctx, where,
                "`" SPAN_FORMAT "` is read as several numbers\n"
                "write %s for one number, or put a space after each comma for several",
                SPAN_TEXT(where), spelling);
    return true;
}

static bool review_run(ways_context *ctx, const digit_run *run) {
    if (run->first->length > 1 && *digits_of(run, run->first) == '0')
        return false; /* the items are padded with zeros, as in `001,010,100` */
    for (const token *lead = run->first, *last; lead < run->last; lead = last + 2) {
        for (last = lead; can_lead(run, lead) && last < run->last && last[2].length == 3;)
            last += 2;
        if (last > lead && review_number(ctx, run, lead, last))
            return true;
        if (last == run->last)
            break;
    }
    return false;
}

/* Whether this bracket opens a set, or a `min` or `max` that could do without one of its commas. */
static bool opens_list(const source *from, const token *before, const token *bracket) {
    if (!before || !(token_is(from, before, "min") || token_is(from, before, "max")))
        return token_is(from, bracket, "{");
    size_t commas = 0;
    for (const token *at = bracket + 1; at < bracket + bracket->number; at = token_after(at))
        commas += token_is(from, at, ",");
    return commas > 1;
}

bool thousands_check(ways_context *ctx, const source *from, const token_list *tokens) {
    bool in_list[MOST_BRACKETS + 1] = {false}, warned = false;
    size_t depth = 0;
    for (const token *at = tokens->at; at < LIST_END(tokens) && context_ok(ctx); at++) {
        const token *before = at > tokens->at ? at - 1 : NULL;
        if (at->kind == TOKEN_MARK && at->number) {
            in_list[++depth] = opens_list(from, before, at);
        } else if (at->kind == TOKEN_MARK && strchr(")]}", from->text[at->offset])) {
            depth--;
        } else if (depth == 0 && (at->kind == TOKEN_END || token_is(from, at, "of"))) {
            in_list[0] = at->kind != TOKEN_END;
        } else if (is_plain_digits(from, at)) {
            const token *first = at;
            while (run_goes_on(from, at))
                at += 2;
            warned |=
                review_run(ctx, &(digit_run){from, first, at, before, at + 1, in_list[depth] && !warned});
        }
    }
    return context_ok(ctx);
}
