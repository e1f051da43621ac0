#include "count/entry/claim.h"

#include <math.h>

static const char LABELS[] = "empirical empirically conjecture conjectured conjectural recurrence formula";

static bool is_mark_among(const claim_word *word, const char *marks) {
    for (; *marks; marks++)
        if (word->kind == *marks)
            return true;
    return false;
}

static bool begins_bound(const side_reader *in, const claim_word *word) {
    return side_is_index(in, word) && (word[1].kind == '>' || word[1].kind == WORD_AT_LEAST);
}

/* Whether the `n` is an initial, or numbers a row as in "n=2:". In "n = 2k:" it limits the claim. */
static bool is_harmless_n(const claim_word *word) {
    return word[1].kind == '.' || (word[1].kind == '=' && word[2].kind == WORD_NUMBER && word[3].kind == ':');
}

/* The word after a label such as "Empirical for column k:", "k=2:" or "%F A000045"; else `word` itself. A
 * label has no arithmetic and says nothing of n, so "G.f.: 1/(1-x)" and "For odd n:" are none. */
static const claim_word *past_label(const claim_word *word) {
    if (word->kind == '%' && word[1].kind == WORD_NAME && word[2].kind == WORD_NAME &&
        word[3].kind == WORD_NUMBER)
        return word + 4;
    if (word->kind != WORD_NAME)
        return word;
    for (const claim_word *at = word;
         at->kind != WORD_END && !side_is_term(at) && !is_mark_among(at, "+*/^<>"); at++) {
        if (at->kind == ':')
            return at + 1;
        if (at->kind == WORD_AT_LEAST || (word_is_among(at, "n") && !is_harmless_n(at)))
            break;
    }
    return word + word_is_among(word, LABELS);
}

/* bound = "n" (">" | ">=") INTEGER */
static bool read_bound(side_reader *in, claim *made) {
    const claim_word *first = in->next;
    if (made->bound.source)
        return fail_at(in->ctx, WAYS_INVALID, first->where, "there are two bounds on n\nkeep one of them");
    in->next += 2;
    if (!side_read_integer(in, &made->from))
        return false;
    made->from += first[1].kind == '>';
    made->bound = first->where;
    made->bound.length = in->next[-1].where.offset + in->next[-1].where.length - first->where.offset;
    return true;
}

static bool begins_first_value(const claim_word *word) {
    return side_is_term(word) && word[2].kind == WORD_NUMBER;
}

/* first values = "a(" NUMBER ")" "=" {"a(" NUMBER ")" "="} side */
static bool read_first_values(side_reader *in, claim *made, mpq_t result) {
    size_t before = made->first_values.count;
    while (begins_first_value(in->next)) {
        first_value item = {.term = in->next};
        in->next += 2;
        if (!side_read_integer(in, &item.n) ||
            !side_expect(in, item.term[1].kind == '(' ? ')' : ']', "`)`") || !side_expect(in, '=', "`=`") ||
            !LIST_PUSH(in->ctx, &made->first_values, item))
            return false;
    }
    const claim_word *first = in->next;
    for (size_t k = before; k < made->first_values.count; k++)
        made->first_values.at[k].side = first;
    side_form form;
    return side_read(in, result, &form) &&
           ((!form.has_terms && form.degree == 0 && form.bases == 0) ||
            fail_at(in->ctx, WAYS_INVALID, first->where, "a first value must be a number"));
}

/* equation = side "=" side */
static bool read_equation(side_reader *in, claim *made, mpq_t result) {
    const claim_word *first = in->next;
    side_form left, right;
    if (!side_read(in, result, &left) || !side_expect(in, '=', "`=`"))
        return false;
    in->next += in->next->kind == '=';
    if (!side_read(in, result, &right))
        return false;
    made->sides = *in;
    made->sides.next = first;
    made->free_order = (left.bases + right.bases + 1) * (fmax(left.degree, right.degree) + 1);
    return left.has_terms || right.has_terms ||
           fail_at(in->ctx, WAYS_INVALID, first->where, "this equation has no term such as a(n)");
}

/* A signature, as in "- _R. H. Hardin_, Jan 01 2015" or "[From R. J. Mathar]", has no formula in it. */
static bool is_signature(const claim_word *word) {
    const claim_word *first = word;
    while (is_mark_among(word, "-["))
        word++;
    if (word->kind != '_' && !(word > first && (word_is_capitalised(word) || word_is_among(word, LABELS))))
        return false;
    for (; word->kind != WORD_END; word++)
        if (word->kind == WORD_AT_LEAST || is_mark_among(word, "=<>+*/^") || side_is_term(word) ||
            (word_is_among(word, "n") && word[1].kind != '.'))
            return false;
    return true;
}

/* Passes what parts the clauses, and tells whether there was any. */
static bool pass_filler(side_reader *in, bool has_equation) {
    const claim_word *word = in->next;
    if (word->kind == '(' && word[1].kind == WORD_NAME && word[2].kind == ')' &&
        (word_is_among(word + 1, "start end") || word_is_among(word + 1, LABELS)))
        in->next += 3;
    else if (is_mark_among(word, ",;.:") || word_is_among(word, "with and where then") ||
             (has_equation && is_mark_among(word, "()")))
        in->next++;
    else if (!has_equation)
        in->next = past_label(word);
    return in->next > word;
}

static bool read_clause(side_reader *in, claim *made, mpq_t result) {
    if (word_is_among(in->next, "for if when")) {
        in->next += 1 + word_is_among(in->next + 1, "all");
        return begins_bound(in, in->next) ? read_bound(in, made)
                                          : side_expect(in, -1, "a bound such as `n > 4`");
    }
    if (begins_bound(in, in->next))
        return read_bound(in, made);
    if (begins_first_value(in->next))
        return read_first_values(in, made, result);
    return made->sides.next ? side_expect(in, -1, "the end of the recurrence; check one at a time")
                            : read_equation(in, made, result);
}

bool claim_read(ways_context *ctx, const char *bytes, size_t size, const char *index, claim *made) {
    if (!claim_text_read(ctx, bytes, size, &made->read))
        return false;
    side_reader in = {
        ctx, &made->read, index, made->read.words.at, .lowest = INT64_MAX, .highest = INT64_MIN};
    mpq_t result;
    mpq_init(result);
    bool done = true;
    while (done && !(made->sides.next && (in.next->kind == WORD_END || is_signature(in.next))))
        done = pass_filler(&in, made->sides.next != NULL) || read_clause(&in, made, result);
    mpq_clear(result);
    return done;
}

void claim_free(ways_context *ctx, claim *made) {
    claim_text_free(ctx, &made->read);
    LIST_FREE(ctx, &made->first_values);
}

bool claim_evaluate(const claim *made, const integers *terms, int64_t n, mpq_t left, mpq_t right) {
    side_reader in = made->sides;
    side_form form;
    in.terms = terms;
    in.n = n;
    if (!side_read(&in, left, &form))
        return false;
    while (in.next->kind == '=')
        in.next++;
    return side_read(&in, right, &form);
}

bool claim_first_value(const claim *made, size_t index, mpq_t result) {
    side_reader in = made->sides;
    side_form form;
    in.next = made->first_values.at[index].side;
    return side_read(&in, result, &form);
}
