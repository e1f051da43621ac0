/* Integers and fractions in the input. A spelling that could mean two integers (`1.000`), or that a
 * spreadsheet may have rounded (`1.23E+15`), is refused rather than guessed at. */
#include "input/buffer.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { SAFE_DIGITS = 18, MOST_EXPONENT = 999 };

static const uint64_t EXACT_IN_DOUBLE = (uint64_t)1 << 53;

static bool is_digit(uint32_t code) {
    return code >= '0' && code <= '9';
}

/* Word processors change the minus sign, and East Asian keyboards type wide digits. */
static char plain_character(uint32_t code) {
    if (code == 0x2212 || code == 0x2013)
        return '-';
    if (code >= 0xFF01 && code <= 0xFF5E)
        code -= 0xFF01 - '!';
    return (char)(code == 'E' ? 'e' : code < ASCII_COUNT && code ? code : '?');
}

/* It counts only to four, which is enough to tell a group of three. */
static size_t digits_ahead(input_reader *in, size_t ahead) {
    size_t count = 0, size;
    while (count < 4 && is_digit(input_look_ahead(in, ahead + count, &size)))
        count++;
    return count;
}

/* The bytes that `100,000` takes up, with at most so many commas, or 0 if no such number starts here. */
static size_t grouped_length(input_reader *in, size_t commas) {
    size_t size;
    char first = plain_character(input_look(in, &size));
    size_t start = first == '-' || first == '+' ? size : 0, lead = digits_ahead(in, start);
    if (lead < 1 || lead > 3 || input_look_ahead(in, start, &size) == '0')
        return 0;
    size_t end = start + lead;
    while (commas-- > 0 && input_look_ahead(in, end, &size) == ',' && digits_ahead(in, end + 1) == 3)
        end += 4;
    return end > start + lead ? end : 0;
}

/* Reads digits, with `_` or `,` between them. A number past 64 bits sticks at the largest. */
static bool scan_digits(const char **cursor, uint64_t *number) {
    const char *at = *cursor;
    for (*number = 0; is_digit((uint32_t)*at);
         at += 1 + ((at[1] == '_' || at[1] == ',') && is_digit((uint32_t)at[2])))
        *number = *number > UINT64_MAX / 10 - 1 ? UINT64_MAX : *number * 10 + (uint64_t)(*at - '0');
    bool found = at != *cursor;
    *cursor = at;
    return found;
}

static uint64_t times_power(uint64_t number, uint64_t base, uint64_t exponent) {
    for (uint64_t k = 0; k < MIN(exponent, 65); k++)
        if (__builtin_mul_overflow(number, base, &number))
            return UINT64_MAX;
    return number;
}

typedef enum { NUMBER_OK, NUMBER_MALFORMED, NUMBER_TOO_LARGE } number_result;

/* fraction = "." digits ["e" ["+"] digits], as programs print whole numbers. Every digit must be there, so
 * that no rounding can hide, and it must fit a double. Three bare zeros may be thousands. */
static bool scan_fraction(const char **cursor, uint64_t *number) {
    const char *digits = *cursor + 1;
    size_t count = strspn(digits, "0123456789");
    uint64_t exponent = 0;
    *cursor = digits + count;
    if (**cursor == 'e') {
        *cursor += 1 + ((*cursor)[1] == '+');
        if (!scan_digits(cursor, &exponent))
            return false;
    } else if (count == 0 || count == 3) {
        return false;
    }
    if (exponent > count || strspn(digits + exponent, "0") < count - exponent)
        return false;
    for (size_t k = 0; k < exponent && *number <= EXACT_IN_DOUBLE; k++)
        *number = *number * 10 + (uint64_t)(digits[k] - '0');
    return *number <= EXACT_IN_DOUBLE;
}

/* number = ["+" | "-"] digits [fraction | ("e" ["+"] | "^") digits [("+" | "-") digits]] */
static number_result parse_number(const char *at, int64_t *number) {
    bool negative = *at == '-', subtracts = false;
    uint64_t size, exponent, offset = 0;
    at += negative || *at == '+';
    if (!scan_digits(&at, &size))
        return NUMBER_MALFORMED;
    if (*at == 'e' || *at == '^') {
        bool decimal = *at++ == 'e';
        at += decimal && *at == '+';
        if (!scan_digits(&at, &exponent))
            return NUMBER_MALFORMED;
        size = decimal ? times_power(size, 10, exponent) : times_power(1, size, exponent);
        if (*at == '+' || *at == '-') {
            subtracts = *at++ == '-';
            if (!scan_digits(&at, &offset))
                return NUMBER_MALFORMED;
        }
    } else if (*at == '.' && !scan_fraction(&at, &size)) {
        return NUMBER_MALFORMED;
    }
    if (*at)
        return NUMBER_MALFORMED;
    __int128 total = (negative ? -(__int128)size : size) + (subtracts ? -(__int128)offset : offset);
    *number = (int64_t)total;
    return total == *number && size < UINT64_MAX && offset < UINT64_MAX ? NUMBER_OK : NUMBER_TOO_LARGE;
}

static const char *hint_for(const char *plain) {
    if (strchr(plain, '.') && strchr(plain, 'e') && is_digit((uint32_t)plain[plain[0] == '-']))
        return "a spreadsheet may have rounded it; write out all its digits";
    if (strchr(plain, '.') && strspn(plain, "+-.,0123456789") == strlen(plain))
        return "numbers are whole, and thousands are written 1000, 1,000 or 1_000";
    if (plain[0] == '`')
        return "remove the Markdown fence that was pasted with the input";
    if (plain[0] == '(' || (plain[0] && strchr(plain + 1, '-') && !strchr(plain, 'e')))
        return "write a number without brackets, and with any minus sign in front";
    if (strchr(plain, '=') || strchr(plain, '#') || strchr(plain, '[') || strchr(plain, ':'))
        return "the input holds only the values, in order, without names or brackets; a comment needs a line "
               "of its own";
    return "write it in digits, such as 42, -7, 100,000 or 1e18; the input has no title or header";
}

static bool refuse_number(input_reader *in, size_t length, const char *plain, number_result result) {
    const parameter *declared = in->task.declared;
    span where = input_here(in, length);
    if (!input_check_text(in))
        return false;
    if (result == NUMBER_TOO_LARGE)
        return fail_at(in->ctx, WAYS_INVALID, where,
                       "this number is too large for `%s`\nintegers have 64 bits, up to about 9.2e18; "
                       "read a longer one with `input NAME as text`",
                       declared->name);
    char hint[2 * EXCERPT_SIDE];
    if (in->grouped.where.source && !is_digit((uint32_t)plain[0]))
        snprintf(hint, sizeof hint,
                 "`" SPAN_FORMAT "` at line %" PRId64 " was read as one number; if it is several, put a "
                 "space after each comma",
                 SPAN_TEXT(in->grouped.where), span_line(in->grouped.where));
    else
        snprintf(hint, sizeof hint, "%s", hint_for(plain));
    return fail_at(in->ctx, WAYS_INVALID, where, "`%s` needs an integer, but this is `" SPAN_FORMAT "`\n%s",
                   declared->name, SPAN_TEXT(where), hint);
}

/* The usual case, for speed: a few digits and a space or a line end, all in the buffer. */
static bool read_plain_digits(input_reader *in, int64_t *number) {
    size_t at = in->at, limit = MIN(in->end, at + SAFE_DIGITS);
    int64_t read = 0;
    for (; at < limit && is_digit((uint32_t)in->bytes[at]); at++)
        read = read * 10 + (in->bytes[at] - '0');
    if (at == in->at || at == in->end || (in->bytes[at] != ' ' && in->bytes[at] != '\n'))
        return false;
    in->at = at;
    *number = read;
    return true;
}

/* The bytes that the number here takes up, if its commas join it, and else 0. Those of a quoted field always
 * do. */
static bool joined_length(input_reader *in, size_t *length) {
    size_t size, first_group = grouped_length(in, 1);
    if (first_group && in->commas == COMMAS_UNSETTLED)
        input_settle_commas(in, grouped_length(in, EXCERPT_SIDE / 4));
    bool quoted = in->at > 0 && in->bytes[in->at - 1] == '"';
    *length = first_group && (in->commas == COMMAS_JOIN || quoted) ? grouped_length(in, EXCERPT_SIDE / 4) : 0;
    if (!first_group || in->commas == COMMAS_JOIN || (quoted && input_look_ahead(in, *length, &size) == '"'))
        return true;
    *length = 0;
    /* Nobody writes `000` for a number by itself, so `1,000` is never parted. */
    return in->bytes[in->at + first_group - 3] != '0' ||
           fail_at(in->ctx, WAYS_INVALID, input_here(in, first_group),
                   "this comma seems to mark thousands, but those before it part numbers\nwrite it as 1000 "
                   "or 1_000");
}

static void copy_token(input_reader *in, size_t ahead, size_t length, char plain[2 * EXCERPT_SIDE]) {
    assert(length < 2 * (size_t)EXCERPT_SIDE);
    for (size_t end = ahead + length, size; ahead < end; ahead += size)
        *plain++ = plain_character(input_look_ahead(in, ahead, &size));
    *plain = 0;
}

bool input_spells_integer(input_reader *in, size_t ahead, size_t length, int64_t *number) {
    char plain[2 * EXCERPT_SIDE];
    copy_token(in, ahead, length < EXCERPT_SIDE ? length : 0, plain);
    return parse_number(plain, number) == NUMBER_OK;
}

bool input_integer(input_reader *in, int64_t *number) {
    size_t grouped;
    if (read_plain_digits(in, number))
        return true;
    if (!joined_length(in, &grouped))
        return false;
    size_t length = input_token_end(in, grouped);
    char plain[2 * EXCERPT_SIDE];
    copy_token(in, 0, length, plain);
    number_result result = parse_number(plain, number);
    if (result == NUMBER_OK && length >= EXCERPT_SIDE)
        result = NUMBER_TOO_LARGE;
    if (result == NUMBER_TOO_LARGE && grouped)
        return fail_at(in->ctx, WAYS_INVALID, input_mark_here(in, length, &in->grouped),
                       "this was read as one number, which is too large\n"
                       "if it is several numbers, put a space after each comma");
    if (result != NUMBER_OK)
        return refuse_number(in, length, plain, result);
    if (grouped)
        input_mark_here(in, length, &in->grouped);
    in->at += length;
    return context_ok(in->ctx);
}

/* Appends the digits, leaving out any `_` between them, and gives their number. */
static size_t copy_digits(const char **cursor, char *into) {
    size_t count = 0;
    for (into += strlen(into); is_digit((uint32_t) * *cursor);
         *cursor += 1 + ((*cursor)[1] == '_' && is_digit((uint32_t)(*cursor)[2])))
        into[count++] = **cursor;
    into[count] = 0;
    return count;
}

/* Most numbers fit in a word, where GMP would take several times as long. */
static void set_scaled(mpz_t number, const char *digits, int64_t tens) {
    enum { WORD_DIGITS = 19 };
    if ((int64_t)strlen(digits) + tens <= WORD_DIGITS) {
        uint64_t word = 0;
        while (*digits)
            word = 10 * word + (uint64_t)(*digits++ - '0');
        while (tens--)
            word *= 10;
        mpz_set_ui(number, word);
        return;
    }
    mpz_t scale;
    mpz_init(scale);
    mpz_ui_pow_ui(scale, 10, (unsigned long)tens);
    mpz_set_str(number, digits, 10);
    mpz_mul(number, number, scale);
    mpz_clear(scale);
}

/* fraction = ["+" | "-"] [digits] ["." [digits]] ["e" ["+" | "-"] digits] ["/" digits] ["%"] */
static bool parse_fraction(const char *at, mpq_t fraction) {
    char above[2 * EXCERPT_SIDE], below[2 * EXCERPT_SIDE];
    *above = *below = 0;
    bool negative = *at == '-';
    at += negative || *at == '+';
    copy_digits(&at, above);
    int64_t tens = 0;
    if (*at == '.') {
        at++;
        tens = -(int64_t)copy_digits(&at, above);
    }
    if (*at == 'e') {
        uint64_t exponent;
        bool shrinks = *++at == '-';
        at += shrinks || *at == '+';
        if (!scan_digits(&at, &exponent) || exponent > MOST_EXPONENT)
            return false;
        tens += shrinks ? -(int64_t)exponent : (int64_t)exponent;
    }
    bool divides = *at == '/';
    at += divides;
    if (!above[0] || (divides && !copy_digits(&at, below)) || at[*at == '%'])
        return false;
    tens -= *at == '%' ? 2 : 0;
    set_scaled(mpq_numref(fraction), above, MAX(tens, 0));
    set_scaled(mpq_denref(fraction), divides ? below : "1", MAX(-tens, 0));
    if (negative)
        mpz_neg(mpq_numref(fraction), mpq_numref(fraction));
    return true;
}

bool input_fraction(input_reader *in, mpq_t fraction) {
    const char *name = in->task.declared->name;
    size_t length = input_token_end(in, 0);
    char plain[2 * EXCERPT_SIDE];
    copy_token(in, 0, length, plain);
    if (length >= EXCERPT_SIDE)
        return fail_at(in->ctx, WAYS_INVALID, input_here(in, length),
                       "this is too long for `%s`\na fraction has fewer than %d characters", name,
                       EXCERPT_SIDE);
    if (!parse_fraction(plain, fraction)) {
        span where = input_here(in, length);
        return input_check_text(in) && fail_at(in->ctx, WAYS_INVALID, where,
                                               "`%s` needs a fraction, but this is `" SPAN_FORMAT "`\n"
                                               "write it without spaces, such as 3, 0.30, .5, 3/10 or 30%%",
                                               name, SPAN_TEXT(where));
    }
    if (mpz_sgn(mpq_denref(fraction)) == 0)
        return fail_at(in->ctx, WAYS_INVALID, input_here(in, length),
                       "this fraction in `%s` divides by zero\nits denominator is 1 or more", name);
    mpq_canonicalize(fraction);
    in->at += length;
    return context_ok(in->ctx);
}
