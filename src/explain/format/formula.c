/* Every format is made of the same few parts: sums with signs, lists of numbers, a fraction. */
#include "explain/format/formula.h"

#include "base/text/json.h"

#include <math.h>
#include <string.h>

enum { TERMS_SHOWN = 10, OEIS_DATA_CHARACTERS = 260 };

typedef struct {
    text *out;
    const formula *found;
    const char *index, *variable;
    bool latex;
    mpz_t number;
} formula_writer;

/* Writes the sign and the coefficient of the next term of a sum; the caller writes its factor, if any. */
static void write_coefficient(formula_writer *to, const mpz_t coefficient, bool first, bool has_factor) {
    bool negative = mpz_sgn(coefficient) < 0;
    text_add(to->out, first ? (negative ? "-" : "") : (negative ? " - " : " + "));
    mpz_abs(to->number, coefficient);
    if (has_factor && mpz_cmp_ui(to->number, 1) == 0)
        return;
    text_integer(to->out, to->number);
    text_add(to->out, has_factor && !to->latex ? "*" : "");
}

static void write_power(formula_writer *to, size_t power) {
    text_add(to->out, power ? to->variable : "");
    if (power > 1)
        text_format(to->out, to->latex ? "^{%zu}" : "^%zu", power);
}

static size_t nonzero_count(const integers *list) {
    size_t count = 0;
    for (size_t k = 0; k < list->count; k++)
        count += mpz_sgn(list->at[k]) != 0;
    return count;
}

static void write_polynomial(formula_writer *to, const integers *coefficients, bool reversed) {
    bool first = true;
    for (size_t k = 0; k < coefficients->count; k++) {
        size_t power = reversed ? coefficients->count - 1 - k : k;
        if (!mpz_sgn(coefficients->at[k]))
            continue;
        write_coefficient(to, coefficients->at[k], first, power > 0);
        write_power(to, power);
        first = false;
    }
    text_add(to->out, first ? "0" : "");
}

static void write_fraction(formula_writer *to) {
    const formula *found = to->found;
    bool bracket = nonzero_count(&found->numerator) > 1;
    if (found->order)
        text_add(to->out, to->latex ? "\\frac{" : bracket ? "(" : "");
    write_polynomial(to, &found->numerator, false);
    if (!found->order)
        return;
    text_add(to->out, to->latex ? "}{" : bracket ? ")/(" : "/(");
    write_polynomial(to, &found->denominator, false);
    text_add(to->out, to->latex ? "}" : ")");
}

static void write_recurrence(formula_writer *to) {
    const formula *found = to->found;
    text_format(to->out, to->latex ? "a_{%s} &= " : "a(%s) = ", to->index);
    bool first = true;
    for (size_t back = 1; back <= found->order; back++) {
        mpz_neg(to->number, found->denominator.at[back]);
        if (!mpz_sgn(to->number))
            continue;
        write_coefficient(to, to->number, first, true);
        text_format(to->out, to->latex ? "a_{%s-%zu}" : "a(%s-%zu)", to->index, back);
        first = false;
    }
    text_add(to->out, first ? "0" : "");
}

typedef struct {
    const char *opening, *between, *closing;

} list_style;

static const list_style BARE = {"", ", ", ""}, GP = {"[", ", ", "]"}, MATHEMATICA = {"{", ", ", "}"},
                        SIGNATURE = {"(", ",", ")"};

static void write_list(formula_writer *to, list_style style, const integers *list, size_t first, size_t end,
                       int sign) {
    text_add(to->out, style.opening);
    for (size_t k = first; k < end; k++) {
        text_add(to->out, k > first ? style.between : "");
        mpz_mul_si(to->number, list->at[k], sign);
        text_integer(to->out, to->number);
    }
    text_add(to->out, style.closing);
}

static void write_terms(formula_writer *to, list_style style, size_t first, size_t end) {
    write_list(to, style, &to->found->terms, first, end, 1);
}

static void write_signature(formula_writer *to, list_style style) {
    write_list(to, style, &to->found->denominator, 1, to->found->order + 1, -1);
}

/* The terms that start the recurrence, and a few to check it by. */
static size_t shown_end(const formula *found) {
    return MAX(found->valid_from, found->first + TERMS_SHOWN);
}

/* Without printf's %f, whose decimal point follows the locale. */
static void write_capacity(formula_writer *to) {
    const long long unit = 1000000000000;
    long long scaled = llround(to->found->capacity * (double)unit);
    text_format(to->out, "%lld.%012lld", scaled / unit, scaled % unit);
}

static void write_text(formula_writer *to) {
    const formula *found = to->found;
    text_add(to->out, "recurrence:  ");
    write_recurrence(to);
    text_format(to->out, " for %s >= %zu\norder:       %zu\n", to->index, found->valid_from, found->order);
    text_format(to->out, "first terms: a(%zu..%zu) = ", found->first, shown_end(found) - 1);
    write_terms(to, BARE, found->first, shown_end(found));
    text_add(to->out, "\ngenerating function: ");
    write_fraction(to);
    text_format(to->out, "\ngrowth:      %s\ncapacity:    ", text_string(&found->growth));
    if (found->order)
        write_capacity(to);
    text_add(to->out, found->order ? " bits\n" : "none, as the sequence ends\n");
}

static void write_json_list(json_writer *json, const char *key, const integers *list, size_t first,
                            size_t end) {
    json_open(json, key, JSON_ARRAY);
    for (size_t k = first; k < end; k++)
        json_digits(json, NULL, list->at[k]);
    json_close(json);
}

static void write_json(formula_writer *to) {
    const formula *found = to->found;
    json_writer json = {.out = to->out};
    json_open(&json, NULL, JSON_PAGE_OBJECT);
    json_string(&json, "parameter", text_string(&found->parameter));
    write_json_list(&json, "numerator", &found->numerator, 0, found->numerator.count);
    write_json_list(&json, "denominator", &found->denominator, 0, found->denominator.count);
    json_integer(&json, "order", (int64_t)found->order);
    json_integer(&json, "valid_from", (int64_t)found->valid_from);
    json_integer(&json, "offset", (int64_t)found->first);
    write_json_list(&json, "terms", &found->terms, found->first, shown_end(found));
    json_string(&json, "growth", text_string(&found->growth));
    text_add(json_value(&json, "capacity"), found->order ? "" : "null");
    if (found->order)
        write_capacity(to);
    json_close(&json);
}

static void write_latex(formula_writer *to) {
    const formula *found = to->found;
    text_add(to->out, "\\begin{align*}\n");
    write_recurrence(to);
    text_format(to->out, " \\qquad (n \\ge %zu) \\\\\na_{%zu}, \\dots, a_{%zu} &= ", found->valid_from,
                found->first, shown_end(found) - 1);
    write_terms(to, BARE, found->first, shown_end(found));
    text_format(to->out, " \\\\\n\\sum_{n \\ge %zu} a_n z^n &= ", found->first);
    write_fraction(to);
    if (found->order) {
        text_format(to->out, " \\\\\n\\lambda = \\limsup_{n \\to \\infty} a_n^{1/n} &\\approx %s \\\\\n",
                    text_string(&found->growth));
        text_add(to->out, "\\log_2 \\lambda &\\approx ");
        write_capacity(to);
    }
    text_add(to->out, "\n\\end{align*}\n");
}

static void write_gp(formula_writer *to) {
    const formula *found = to->found;
    size_t start = found->valid_from - found->order;
    text_add(to->out, "gf = ");
    write_fraction(to);
    text_format(to->out, ";\ngrowth = %s;\na(n) = my(v = ", text_string(&found->growth));
    write_terms(to, GP, 0, found->valid_from);
    text_add(to->out, "); if(n < #v, v[n + 1], ");
    if (found->order) {
        text_format(to->out, "Vecrev(lift(Mod(%s, ", to->variable);
        write_polynomial(to, &found->denominator, true);
        text_format(to->out, start ? ")^(n - %zu))" : ")^n)", start);
        text_format(to->out, ", %zu) * v[%zu..#v]~", found->order, start + 1);
    }
    text_add(to->out, found->order ? ");\n" : "0);\n");
}

static void write_mathematica(formula_writer *to) {
    const formula *found = to->found;
    size_t start = found->valid_from - found->order;
    text_add(to->out, "gf = ");
    write_fraction(to);
    text_format(to->out, ";\ngrowth = %s;\na[n_Integer] := If[n < %zu, ", text_string(&found->growth),
                found->valid_from);
    write_terms(to, MATHEMATICA, 0, found->valid_from);
    text_add(to->out, "[[n + 1]], ");
    if (found->order) {
        text_add(to->out, "First[LinearRecurrence[");
        write_signature(to, MATHEMATICA);
        text_add(to->out, ", ");
        write_terms(to, MATHEMATICA, start, found->valid_from);
        text_format(to->out, ", {n, n} + 1 - %zu]]", start);
    }
    text_add(to->out, found->order ? "];\n" : "0];\n");
}

/* As many terms as fill the three lines of an entry's data, and at least one. */
static size_t oeis_data_end(const formula *found) {
    size_t end = found->first + 1, characters = mpz_sizeinbase(found->terms.at[found->first], 10);
    while (end < found->terms.count &&
           (characters += mpz_sizeinbase(found->terms.at[end], 10) + 2) <= OEIS_DATA_CHARACTERS)
        end++;
    return end;
}

static void write_oeis(formula_writer *to) {
    const formula *found = to->found;
    text_add(to->out, "Data: ");
    write_terms(to, BARE, found->first, oeis_data_end(found));
    text_format(to->out, "\nOffset: %zu\nG.f.: ", found->first);
    write_fraction(to);
    text_add(to->out, ".\n");
    write_recurrence(to);
    text_format(to->out, " for n >= %zu.\n", found->valid_from);
    if (!found->order)
        return;
    text_format(to->out,
                "<a href=\"/index/Rec#order_%02zu\">Index entries for linear recurrences with constant "
                "coefficients</a>, signature ",
                found->order);
    write_signature(to, SIGNATURE);
    text_add(to->out, ".\n");
}

void formula_write(const formula *found, formula_format format, text *out) {
    static void (*const writers[])(formula_writer *) = {[FORMULA_TEXT] = write_text,
                                                        [FORMULA_JSON] = write_json,
                                                        [FORMULA_LATEX] = write_latex,
                                                        [FORMULA_GP] = write_gp,
                                                        [FORMULA_MATHEMATICA] = write_mathematica,
                                                        [FORMULA_OEIS] = write_oeis};
    /* Other programs get n, since a model's name may mean something to them. */
    const char *name = text_string(&found->parameter);
    bool own_name = format == FORMULA_TEXT && strcmp(name, "a") != 0 && strcmp(name, "z") != 0;
    formula_writer to = {.out = out,
                         .found = found,
                         .index = own_name ? name : "n",
                         .variable = format == FORMULA_OEIS ? "x" : "z",
                         .latex = format == FORMULA_LATEX};
    mpz_init(to.number);
    writers[format](&to);
    mpz_clear(to.number);
}
