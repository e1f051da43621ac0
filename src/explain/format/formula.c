/* Every format is made of the same few parts: sums with signs, lists of numbers, a fraction. */
#include "explain/format/formula.h"

#include "algebra/closed/form.h"
#include "base/text/json.h"
#include "explain/phrase.h"

#include <math.h>
#include <string.h>

enum { TERMS_SHOWN = 10, OEIS_DATA_CHARACTERS = 260 };

typedef struct {
    phrasebook book;
    text part; /* the one being written; it may be too long for a phrase */
    const formula *found;
    closed_form closed;
    const char *index, *variable, *growth, *capacity;
    size_t start; /* the first of the terms that start the recurrence */
    size_t end;   /* past those, and a few to check it by */
    bool latex;
    mpz_t number;
} formula_writer;

static const char *finish_part(formula_writer *to, const char *if_empty) {
    const char *made =
        arena_copy(to->book.ctx, &to->book.pool, text_string(&to->part), to->part.count + 1, 1);
    text_clear(&to->part);
    return made && *made ? made : if_empty;
}

/* Writes the sign and the coefficient of the next term of a sum; the caller writes its factor, if any. */
static void write_coefficient(formula_writer *to, const mpz_t coefficient, int sign, bool has_factor) {
    bool negative = mpz_sgn(coefficient) == -sign;
    text_add(&to->part, to->part.count ? (negative ? " - " : " + ") : (negative ? "-" : ""));
    mpz_abs(to->number, coefficient);
    if (has_factor && mpz_cmp_ui(to->number, 1) == 0)
        return;
    text_integer(&to->part, to->number);
    text_add(&to->part, has_factor && !to->latex ? "*" : "");
}

static void write_monomial(formula_writer *to, const mpz_t coefficient, const char *variable, size_t power) {
    if (!mpz_sgn(coefficient))
        return;
    write_coefficient(to, coefficient, 1, power > 0);
    text_add(&to->part, power ? variable : "");
    if (power > 1)
        text_format(&to->part, to->latex ? "^{%zu}" : "^%zu", power);
}

static const char *polynomial(formula_writer *to, const integers *coefficients, bool reversed) {
    for (size_t k = 0; k < coefficients->count; k++)
        write_monomial(to, coefficients->at[k], to->variable, reversed ? coefficients->count - 1 - k : k);
    return finish_part(to, "0");
}

static bool is_reducible(const formula_writer *to) {
    const factor_list *all = &to->closed.factors;
    return all->count > 1 || (all->count && all->at[0].multiplicity > 1);
}

/* The denominator as a product. */
static const char *product(formula_writer *to) {
    text all = {.ctx = to->book.ctx};
    for (size_t k = 0; k < to->closed.factors.count; k++) {
        const polynomial_factor *factor = &to->closed.factors.at[k];
        text_format(&all, "%s(%s)", k && !to->latex ? "*" : "", polynomial(to, &factor->coefficients, false));
        if (factor->multiplicity > 1)
            text_format(&all, to->latex ? "^{%zu}" : "^%zu", factor->multiplicity);
    }
    return phrase_take(&to->book, &all);
}

/* The polynomial for one residue of n, from its highest power down. */
static const char *polynomial_in_n(formula_writer *to, size_t residue) {
    const rational_polynomial *own = &to->closed.pieces.at[residue];
    for (size_t power = own->coefficients.count; power-- > 0;)
        write_monomial(to, own->coefficients.at[power], to->index, power);
    const char *above = finish_part(to, "0");
    if (mpz_cmp_ui(own->divisor.at[0], 1) == 0)
        return above;
    text_format(&to->part, to->latex ? "\\frac{%s}{" : strchr(above, ' ') ? "(%s)/" : "%s/", above);
    text_integer(&to->part, own->divisor.at[0]);
    text_add(&to->part, to->latex ? "}" : "");
    return finish_part(to, "");
}

/* How a program spells the factors with their multiplicities, and the choice among the polynomials. */
typedef struct {
    const char *before_factors, *between_factors, *after_factors;
    const char *before_pieces, *before_period, *before_start, *after_start;
} closed_spelling;

static void write_closed_form(formula_writer *to, closed_spelling words, text *out) {
    const closed_form *closed = &to->closed;
    for (size_t k = 0; is_reducible(to) && k < closed->factors.count; k++)
        text_format(out, "%s%s, %zu%s", k ? words.between_factors : words.before_factors,
                    polynomial(to, &closed->factors.at[k].coefficients, false),
                    closed->factors.at[k].multiplicity,
                    k + 1 < closed->factors.count ? "" : words.after_factors);
    for (size_t residue = 0; residue < closed->pieces.count; residue++)
        text_format(out, "%s%s", residue ? ", " : words.before_pieces, polynomial_in_n(to, residue));
    if (closed->pieces.count)
        text_format(out, "%s%zu%s%zu%s", words.before_period, closed->period, words.before_start, to->start,
                    words.after_start);
}

/* A line for each residue. */
static void write_pieces(formula_writer *to, const char *before, const char *after, text *out) {
    for (size_t residue = 0; residue < to->closed.pieces.count; residue++) {
        text_format(out, "%sa(%s) = %s for %s >= %zu", before, to->index, polynomial_in_n(to, residue),
                    to->index, to->start);
        if (to->closed.period > 1)
            text_format(out, " with %s == %zu (mod %zu)", to->index, residue, to->closed.period);
        text_format(out, "%s\n", after);
    }
}

static const char *fraction(formula_writer *to) {
    const char *above = polynomial(to, &to->found->numerator, false);
    if (!to->found->order)
        return above;
    text_format(&to->part,
                to->latex            ? "\\frac{%s}{%s}"
                : strchr(above, ' ') ? "(%s)/(%s)"
                                     : "%s/(%s)",
                above, polynomial(to, &to->found->denominator, false));
    return finish_part(to, "");
}

/* The right side of the recurrence. */
static const char *recurrence(formula_writer *to) {
    for (size_t back = 1; back <= to->found->order; back++)
        if (mpz_sgn(to->found->denominator.at[back])) {
            write_coefficient(to, to->found->denominator.at[back], -1, true);
            text_format(&to->part, to->latex ? "a_{%s-%zu}" : "a(%s-%zu)", to->index, back);
        }
    return finish_part(to, "0");
}

static const char *terms(formula_writer *to, size_t first, size_t end) {
    for (size_t k = first; k < end; k++) {
        text_add(&to->part, k > first ? ", " : "");
        text_integer(&to->part, to->found->terms.at[k]);
    }
    return finish_part(to, "");
}

static const char *signature(formula_writer *to, const char *between) {
    for (size_t back = 1; back <= to->found->order; back++) {
        text_add(&to->part, back > 1 ? between : "");
        mpz_neg(to->number, to->found->denominator.at[back]);
        text_integer(&to->part, to->number);
    }
    return finish_part(to, "");
}

static void write_text(formula_writer *to, const formula *found, text *out) {
    text_format(out, "recurrence:  a(%s) = %s for %s >= %zu\n", to->index, recurrence(to), to->index,
                found->valid_from);
    text_format(out, "order:       %zu\nfirst terms: a(%zu..%zu) = %s\n", found->order, found->first,
                to->end - 1, terms(to, found->first, to->end));
    text_format(out, "generating function: %s\ngrowth:      %s\n", fraction(to), to->growth);
    text_format(out, "capacity:    %s%s\n", found->order ? to->capacity : "none",
                found->order ? " bits" : ", as the sequence ends");
    if (is_reducible(to))
        text_format(out, "denominator: %s\n", product(to));
    if (to->closed.period > 1)
        text_format(out, "quasi-polynomial: degree %zu, period %zu\n", to->closed.degree, to->closed.period);
    write_pieces(to, to->closed.period > 1 ? "  " : "polynomial:  ", "", out);
}

static void write_json_list(json_writer *json, const char *key, const integers *list, size_t first,
                            size_t end) {
    json_open(json, key, JSON_ARRAY);
    for (size_t k = first; k < end; k++)
        json_digits(json, NULL, list->at[k]);
    json_close(json);
}

static void write_json(formula_writer *to, const formula *found, text *out) {
    json_writer json = {.out = out};
    json_open(&json, NULL, JSON_PAGE_OBJECT);
    json_string(&json, "parameter", text_string(&found->parameter));
    write_json_list(&json, "numerator", &found->numerator, 0, found->numerator.count);
    write_json_list(&json, "denominator", &found->denominator, 0, found->denominator.count);
    json_integer(&json, "order", (int64_t)found->order);
    json_integer(&json, "valid_from", (int64_t)found->valid_from);
    json_integer(&json, "offset", (int64_t)found->first);
    write_json_list(&json, "terms", &found->terms, found->first, to->end);
    json_string(&json, "growth", to->growth);
    text_add(json_value(&json, "capacity"), found->order ? to->capacity : "null");
    json_close(&json);
}

static void write_latex(formula_writer *to, const formula *found, text *out) {
    text_format(out, "\\begin{align*}\na_{n} &= %s \\qquad (n \\ge %zu) \\\\\n", recurrence(to),
                found->valid_from);
    text_format(out, "a_{%zu}, \\dots, a_{%zu} &= %s \\\\\n", found->first, to->end - 1,
                terms(to, found->first, to->end));
    text_format(out, "\\sum_{n \\ge %zu} a_n z^n &= %s", found->first, fraction(to));
    if (found->order) {
        text_format(out, " \\\\\n\\lambda = \\limsup_{n \\to \\infty} a_n^{1/n} &\\approx %s", to->growth);
        text_format(out, " \\\\\n\\log_2 \\lambda &\\approx %s", to->capacity);
    }
    if (is_reducible(to))
        text_format(out, " \\\\\n%s &= %s", polynomial(to, &found->denominator, false), product(to));
    for (size_t residue = 0; residue < to->closed.pieces.count; residue++) {
        text_format(out, " \\\\\na_{n} &= %s \\qquad (n \\ge %zu", polynomial_in_n(to, residue), to->start);
        if (to->closed.period > 1)
            text_format(out, ",\\ n \\bmod %zu = %zu", to->closed.period, residue);
        text_add(out, ")");
    }
    text_add(out, "\n\\end{align*}\n");
}

static void write_gp(formula_writer *to, const formula *found, text *out) {
    text_format(out, "gf = %s;\ngrowth = %s;\n", fraction(to), to->growth);
    text_format(out, "a(n) = my(v = [%s]); if(n < #v, v[n + 1], ", terms(to, 0, found->valid_from));
    if (found->order)
        text_format(out, "Vecrev(lift(Mod(z, %s)^%s), %zu) * v[%zu..#v]~",
                    polynomial(to, &found->denominator, true),
                    to->start ? phrase(&to->book, "(n - %zu)", to->start) : "n", found->order, to->start + 1);
    text_add(out, found->order ? ");\n" : "0);\n");
    write_closed_form(to,
                      (closed_spelling){"factored = Mat([", "; ", "]);\n", "closed(n) = [", "][n % ",
                                        " + 1]; \\\\ for n >= ", "\n"},
                      out);
}

static void write_mathematica(formula_writer *to, const formula *found, text *out) {
    text_format(out, "gf = %s;\ngrowth = %s;\n", fraction(to), to->growth);
    text_format(out, "a[n_Integer] := If[n < %zu, {%s}[[n + 1]], ", found->valid_from,
                terms(to, 0, found->valid_from));
    if (found->order)
        text_format(out, "First[LinearRecurrence[{%s}, {%s}, {n, n} + 1 - %zu]]", signature(to, ", "),
                    terms(to, to->start, found->valid_from), to->start);
    text_add(out, found->order ? "];\n" : "0];\n");
    write_closed_form(to,
                      (closed_spelling){"factored = {{", "}, {", "}};\n", "closed[n_Integer] := {",
                                        "}[[Mod[n, ", "] + 1]]; (* for n >= ", " *)\n"},
                      out);
}

/* The data are as many terms as fill the three lines of an entry, and at least one. */
static void write_oeis(formula_writer *to, const formula *found, text *out) {
    size_t end = found->first + 1, characters = mpz_sizeinbase(found->terms.at[found->first], 10);
    while (end < found->terms.count &&
           (characters += mpz_sizeinbase(found->terms.at[end], 10) + 2) <= OEIS_DATA_CHARACTERS)
        end++;
    text_format(out, "Data: %s\nOffset: %zu\n", terms(to, found->first, end), found->first);
    text_format(out, "G.f.: %s.\na(n) = %s for n >= %zu.\n", fraction(to), recurrence(to), found->valid_from);
    if (found->order)
        text_format(out,
                    "<a href=\"/index/Rec#order_%02zu\">Index entries for linear recurrences with constant "
                    "coefficients</a>, signature (%s).\n",
                    found->order, signature(to, ","));
    if (is_reducible(to)) {
        const char *above = polynomial(to, &found->numerator, false);
        text_format(out, strchr(above, ' ') ? "G.f.: (%s)/" : "G.f.: %s/", above);
        text_format(out, to->closed.factors.count > 1 ? "(%s).\n" : "%s.\n", product(to));
    }
    write_pieces(to, "", ".", out);
}

void formula_write(const formula *found, formula_format format, text *out) {
    static void (*const writers[])(formula_writer *, const formula *, text *) = {
        [FORMULA_TEXT] = write_text,
        [FORMULA_JSON] = write_json,
        [FORMULA_LATEX] = write_latex,
        [FORMULA_GP] = write_gp,
        [FORMULA_MATHEMATICA] = write_mathematica,
        [FORMULA_OEIS] = write_oeis,
    };
    /* Other programs get n, since a model's name may mean something to them. */
    const char *name = text_string(&found->parameter);
    bool own_name = format == FORMULA_TEXT && strcmp(name, "a") != 0 && strcmp(name, "z") != 0;
    formula_writer to = {.book.ctx = out->ctx,
                         .part.ctx = out->ctx,
                         .found = found,
                         .index = own_name ? name : "n",
                         .variable = format == FORMULA_OEIS ? "x" : "z",
                         .growth = text_string(&found->growth),
                         .start = found->valid_from - found->order,
                         .end = MAX(found->valid_from, found->first + TERMS_SHOWN),
                         .latex = format == FORMULA_LATEX};
    /* Without printf's %f, whose decimal point follows the locale. */
    const long long unit = 1000000000000, scaled = found->order ? llround(found->capacity * (double)unit) : 0;
    to.capacity = phrase(&to.book, "%lld.%012lld", scaled / unit, scaled % unit);
    mpz_init(to.number);
    if (format == FORMULA_JSON || !closed_form_is_possible(out->ctx, &found->denominator) ||
        closed_form_find(out->ctx, &found->denominator, &found->terms, to.start, &to.closed))
        writers[format](&to, found, out);
    closed_form_free(out->ctx, &to.closed);
    mpz_clear(to.number);
    text_free(&to.part);
    arena_free(out->ctx, &to.book.pool);
}
