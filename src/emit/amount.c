#include "emit/amount.h"

#include "emit/input.h"

#include <string.h>

static bool needs_fractions(program *code) {
    const model *parsed = code->model;
    bool needed = parsed->goal.kind == GOAL_AVERAGE;
    for (size_t k = 0; k < parsed->parameters.count; k++)
        needed |= parameter_holds_fractions(&parsed->parameters.at[k]) && parsed->parameters.at[k].used;
    for (size_t k = 0; k < parsed->weights.count; k++)
        needed |= !lowered_is_whole(code, lowered_of(parsed->weights.at[k].condition));
    return needed;
}

bool amount_choose(program *code, const uint64_t *modulus) {
    static const amount_kind amounts[] = {[GOAL_NONE] = AMOUNT_SUM,
                                          [GOAL_MAXIMIZE] = AMOUNT_MOST,
                                          [GOAL_MINIMIZE] = AMOUNT_LEAST,
                                          [GOAL_AVERAGE] = AMOUNT_MEAN};
    const expr *written = modulus ? NULL : code->model->modulus;
    int64_t stated = 0;
    code->amounts = amounts[code->model->goal.kind];
    code->modulus = modulus ? *modulus : EXACT;
    code->has_digits = !modulus && code->model->digits;
    code->reads_modulus = written && !expr_is_known(code->model, code->given, written);
    if (written && !code->reads_modulus) {
        if (binding_evaluate(code->ctx, code->model, code->given, written, &stated) && stated < 1)
            fail_at(code->ctx, WAYS_INVALID, expr_span(written),
                    "the modulus must be at least 1\nleave out `mod` for exact answers");
        code->modulus = (uint64_t)stated;
    }
    code->numbers = code->reads_modulus || code->modulus != EXACT ? NUMBERS_MODULAR
                    : code->has_digits                            ? NUMBERS_DECIMAL
                    : needs_fractions(code)                       ? NUMBERS_FRACTION
                    : code->model->weights.count                  ? NUMBERS_SIGNED
                                                                  : NUMBERS_CAPPED;
    if (code->numbers == NUMBERS_MODULAR)
        DEFINE(code, "$1int MOD = $2\nmacro SMALL_MOD = $3", code->reads_modulus ? "" : "const ",
               program_integer(code, code->reads_modulus ? 1 : (int64_t)code->modulus),
               code->reads_modulus ? "MOD <= 2147483648" : (code->modulus <= 1U << 31 ? "1" : "0"));
    if (code->reads_modulus || code->modulus == 1)
        DEFINE(code, "macro ONE = 1 % MOD");
    return context_ok(code->ctx);
}

void amount_allow_subtraction(program *code) {
    code->numbers = code->numbers == NUMBERS_CAPPED ? NUMBERS_SIGNED : code->numbers;
}

const char *amount_weigh(program *code, const char *amount, snippet weight) {
    if (code->amounts & AMOUNT_BEST || snippet_equals(weight, 1))
        return amount;
    return FILL(code, "weigh($1, $2)", amount, snippet_as(code, weight, SORT_EXACT).text);
}

const char *amount_gain(program *code, const char *amount, snippet gain) {
    if (code->amounts == AMOUNT_SUM || snippet_equals(gain, 0))
        return amount;
    return FILL(code, "gain($1, $2)", amount,
                snippet_as(code, gain, code->amounts == AMOUNT_MEAN ? SORT_EXACT : SORT_NUMBER).text);
}

void amount_merge_into(program *code, const char *target, const char *amount) {
    WRITE(code, "$1 = merge($1, $2)", target, amount);
}

const char *amount_literal(program *code, const mpz_t count) {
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

static bool may_divide_by_zero(program *code, const lowered *node) {
    int64_t right;
    bool divides = lowered_is_operation(node, OP_DIVIDE), raises = lowered_is_operation(node, OP_POWER);
    if (!node->exact)
        return false;
    bool known = (divides || raises) && lowered_is_whole(code, node->operands[1]) &&
                 translate_constant(code, node->operands[1], &right);
    bool may = (divides && !(known && right)) || (raises && known && right < 0);
    for (size_t k = 0; k < node->count; k++)
        may = may || may_divide_by_zero(code, node->operands[k]);
    return may || (node->inner && may_divide_by_zero(code, node->inner->condition));
}

/* Modulo 1 even 0 has an inverse, so no quotient would stop. */
static const char *cannot_divide(program *code) {
    bool divides = code->model->goal.kind == GOAL_AVERAGE;
    if (!code->reads_modulus && code->modulus != 1)
        return "0";
    for (size_t k = 0; k < code->model->weights.count; k++)
        divides = divides || may_divide_by_zero(code, lowered_of(code->model->weights.at[k].condition));
    return !divides ? "0" : code->reads_modulus ? "MOD == 1" : "1";
}

static const char *printing(program *code, const char *number) {
    if (code->has_digits)
        return FILL(code, "print_decimal($1, $2)", number,
                    emit_size(code, code->model->digits, "places").text);
    return FILL(code, "if $1: stop(\"a division needs a modulus above 1\")\n$2($3)", cannot_divide(code),
                model_only_counts(code->model) ? "print_count" : "print_number", number);
}

static const char *otherwise(program *code) {
    const model *parsed = code->model;
    return parsed->otherwise.number
               ? FILL(code, "print_integer($1)", translate_fixed(code, parsed->otherwise.number).text)
           : parsed->otherwise.text
               ? FILL(code, "print_text($1)", program_string(code, parsed->otherwise.text))
               : "stop(\"there is no outcome\")";
}

static const char *printing_mean(program *code, const char *total, const char *weight) {
    return printing(code, FILL(code, "quotient($1, $2)", total, weight));
}

void emit_print_mean(program *code, const char *total, const char *weight) {
    const char *shown = printing_mean(code, total, weight);
    WRITE(code, code->numbers == NUMBERS_MODULAR ? "$3" : "if is_zero($1) {\n$2\n} else {\n$3\n}", weight,
          otherwise(code), shown);
}

void emit_print_answer(program *code, const char *amount) {
    if (code->model->goal.kind == GOAL_NONE) {
        WRITE(code, "$1",
              printing(code, code->amounts == AMOUNT_MEAN ? FILL(code, "($1).total", amount) : amount));
        return;
    }
    if (strpbrk(amount, "([")) {
        const char *name = program_name(code, "answer");
        WRITE(code, "amount $1 = $2", name, amount);
        amount = name;
    }
    /* Under a modulus, weights that add up to 0 cannot be told from a multiple of it, so the quotient stops.
     */
    bool mean = code->amounts == AMOUNT_MEAN, exact_mean = mean && code->numbers != NUMBERS_MODULAR;
    const char *shown =
        mean ? printing_mean(code, FILL(code, "$1.total", amount), FILL(code, "$1.weight", amount))
             : FILL(code, "print_integer($1)", amount);
    WRITE(code, "if $1 {\n$2\n} else {\n$3\n}",
          FILL(code, exact_mean ? "is_zero($1.weight)" : "is_none($1)", amount), otherwise(code), shown);
}
