#include "api/rank_text.h"

#include "base/text/text.h"

#include <string.h>

enum { SCRATCH_COPIES = 10 }; /* of a number, while GMP converts it from decimal or raises it to a power */

typedef struct {
    ways_context *ctx;
    const source *typed;
    size_t at;
    double bits; /* of all the numbers so far */
    text digits;
} rank_parser;

static char peek(const rank_parser *parser, size_t ahead) {
    return (char)(parser->at + ahead < parser->typed->size ? parser->typed->text[parser->at + ahead] : '\n');
}

static size_t digits_from(const rank_parser *parser, size_t ahead) {
    size_t count = 0;
    while (peek(parser, ahead + count) >= '0' && peek(parser, ahead + count) <= '9')
        count++;
    return count;
}

static bool take(rank_parser *parser, char wanted) {
    while (peek(parser, 0) == ' ' || peek(parser, 0) == '\t' || peek(parser, 0) == '"')
        parser->at++;
    bool found = peek(parser, 0) == wanted;
    parser->at += found;
    return found;
}

static bool refuse(const rank_parser *parser) {
    return fail_at(parser->ctx, WAYS_INVALID, (span){parser->typed, parser->at, 1},
                   "this is not a rank\na rank is one whole number from 0, such as 41, 1e30 or 2^100-1");
}

static bool make_room(rank_parser *parser, double bits) {
    parser->bits += bits + 64;
    return memory_fits(parser->ctx, SCRATCH_COPIES * parser->bits / 8);
}

/* digits = digit+ ("_" digit+ | "," digit digit digit)* */
static bool parse_digits(rank_parser *parser, mpz_t number) {
    text_clear(&parser->digits);
    take(parser, '+');
    for (size_t run; (run = digits_from(parser, 0)) > 0;) {
        text_bytes(&parser->digits, parser->typed->text + parser->at, run);
        parser->at += run;
        size_t next = digits_from(parser, 1);
        parser->at += (peek(parser, 0) == '_' && next > 0) || (peek(parser, 0) == ',' && next == 3);
    }
    if (!parser->digits.count || !context_ok(parser->ctx))
        return refuse(parser);
    return make_room(parser, 4.0 * (double)parser->digits.count) &&
           mpz_set_str(number, text_string(&parser->digits), 10) == 0;
}

static bool raise_to(rank_parser *parser, mpz_t base, const mpz_t exponent) {
    double bits = (double)mpz_sizeinbase(base, 2) * (mpz_fits_slong_p(exponent) ? mpz_get_d(exponent) : 1e19);
    if (bits > INT32_MAX)
        return fail_at(parser->ctx, WAYS_LIMIT, (span){parser->typed, 0, parser->at},
                       "this rank is too large to hold");
    if (!make_room(parser, bits))
        return false;
    mpz_pow_ui(base, base, mpz_get_ui(exponent));
    return true;
}

/* power = digits [("e" | "^") digits] */
static bool parse_power(rank_parser *parser, mpz_t number) {
    mpz_t ten, exponent;
    mpz_init_set_ui(ten, 10);
    mpz_init(exponent);
    bool done = parse_digits(parser, number);
    if (done && take(parser, '^')) {
        done = parse_digits(parser, exponent) && raise_to(parser, number, exponent);
    } else if (done && (take(parser, 'e') || take(parser, 'E'))) {
        done = parse_digits(parser, exponent) && raise_to(parser, ten, exponent);
        mpz_mul(number, number, ten);
    }
    mpz_clears(ten, exponent, NULL);
    return done;
}

/* rank = ["-"] power (("+" | "-" ) power)* */
bool rank_read(ways_context *ctx, const source *typed, integers *ranks) {
    rank_parser parser = {ctx, typed, .digits = {.ctx = ctx}};
    mpz_t rank, part;
    mpz_inits(rank, part, NULL);
    bool subtracts = take(&parser, '-'), done;
    do {
        done = parse_power(&parser, part);
        (subtracts ? mpz_sub : mpz_add)(rank, rank, part);
        subtracts = take(&parser, '-');
    } while (done && (subtracts || take(&parser, '+')));
    done = done && (parser.at == typed->size || refuse(&parser)) && integers_push(ctx, ranks, rank);
    mpz_clears(rank, part, NULL);
    text_free(&parser.digits);
    return done;
}
