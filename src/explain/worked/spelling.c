#include "explain/worked/spelling.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_letter(char byte) {
    return byte == '_' || byte & 0x80 || (byte >= '0' && byte <= '9') ||
           ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/* Past one name, number, quoted text or sign. */
static const char *skip_token(const char *at) {
    const char *closing = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
    if (closing)
        return closing + 1;
    if (!is_letter(*at))
        return at + 1 + (strchr("<>=!", *at) && at[1] == '=');
    while (is_letter(*at))
        at++;
    return at;
}

static bool token_is(const char *at, const char *word) {
    return (size_t)(skip_token(at) - at) == strlen(word) && strncmp(at, word, strlen(word)) == 0;
}

/* Past one token, or a whole bracket. */
static const char *skip_group(const char *at) {
    int depth = 0;
    do {
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        at = skip_token(at);
    } while (*at && depth > 0);
    return at;
}

static binding_power power_of_token(const char *at) {
    if (!*at)
        return BINDS_ATOM;
    if (token_is(at, "if") || token_is(at, "for"))
        return BINDS_ANY;
    if (token_is(at, "or") || token_is(at, "and"))
        return *at == 'o' ? BINDS_OR : BINDS_AND;
    if (token_is(at, "not"))
        return BINDS_NOT;
    if (token_is(at, "in") || strchr("<>=!", *at))
        return BINDS_COMPARISON;
    return strchr("+-", *at) ? BINDS_SUM : strchr("*/%^", *at) ? BINDS_PRODUCT : BINDS_ATOM;
}

static binding_power power_of(const char *words) {
    binding_power least = BINDS_ATOM;
    for (const char *at = words; *at; at = skip_group(at))
        least = MIN(least, power_of_token(at));
    return least;
}

const char *spell_bound(phrasebook *book, const char *words, binding_power wanted) {
    return power_of(words) < wanted ? phrase(book, "(%s)", words) : words;
}

const char *spell_unbound(phrasebook *book, const char *words) {
    return *words == '(' && !*skip_group(words) ? phrase(book, "%.*s", (int)strlen(words) - 2, words + 1)
                                                : words;
}

const char *spell_negation(phrasebook *book, const char *words) {
    static const char *const opposites[] = {"==", "!=", "<", ">=", ">", "<="};
    const char *sign = NULL;
    size_t signs = 0;
    for (const char *at = words; *at; at = skip_group(at))
        if (power_of_token(at) <= BINDS_COMPARISON) {
            sign = at;
            signs++;
        }
    for (size_t k = 0; signs == 1 && k < COUNT_OF(opposites); k++)
        if (token_is(sign, opposites[k]))
            return phrase(book, "%.*s%s%s", (int)(sign - words), words, opposites[k ^ 1], skip_token(sign));
    return phrase(book, "not %s", spell_bound(book, words, BINDS_ATOM));
}

/* A minus sign binds more tightly than `/` and `%`, which round down. */
static bool rounds(const char *words) {
    for (const char *at = words; *at; at = skip_group(at))
        if (*at == '/' || *at == '%')
            return true;
    return false;
}

const char *spell_opposite(phrasebook *book, const char *words) {
    return phrase(book, "-%s", spell_bound(book, words, rounds(words) ? BINDS_ATOM : BINDS_PRODUCT));
}

const char *spell_sum(phrasebook *book, const phrase_list *terms) {
    text made = {.ctx = book->ctx};
    for (size_t k = 0; k < terms->count; k++) {
        bool subtracts = k && *terms->at[k] == '-' && !rounds(terms->at[k]);
        text_format(&made, "%s%s", subtracts ? " - " : k ? " + " : "", terms->at[k] + subtracts);
    }
    return phrase_take(book, &made);
}

const char *spell_plus(phrasebook *book, const char *left, const char *right) {
    return spell_sum(book, &(phrase_list){(const char *[]){left, right}, 2, 2});
}

/* Whether the bracket has a `for` with this name. */
static bool binds_name(const char *bracket, const char *name) {
    for (const char *at = bracket + 1; *at && *at != ')'; at = skip_group(at))
        if (token_is(at, "for") && at[strlen("for")] && token_is(at + strlen("for "), name))
            return true;
    return false;
}

const char *spell_with(phrasebook *book, const char *words, const char *name, const char *replacement) {
    text made = {.ctx = book->ctx};
    char before = '(';
    for (const char *at = words, *end; *at; at = end) {
        end = *at == '(' && binds_name(at, name) ? skip_group(at) : skip_token(at);
        char after = end[strspn(end, " ")];
        bool loose = (strchr("([{,.=<>+", before) || is_letter(before)) &&
                     (strchr(")]},.:=!<>+-", after) || is_letter(after));
        if (token_is(at, name))
            text_add(&made, spell_bound(book, replacement, loose ? BINDS_SUM : BINDS_ATOM));
        else
            text_bytes(&made, at, (size_t)(end - at));
        if (*at != ' ')
            before = end[-1];
    }
    return phrase_take(book, &made);
}

const char *spell_shifted(phrasebook *book, const char *words, const char *name, int64_t shift) {
    if (!shift)
        return words;
    const char *shifted = phrase(book, "%s%+" PRId64, name, shift);
    words = spell_with(book, words, name, shifted);
    text made = {.ctx = book->ctx};
    for (const char *at = words, *end; *at; at = end) {
        end = skip_token(at);
        const char *sign =
            token_is(at, name) && strncmp(at, shifted, strlen(shifted)) == 0 ? at + strlen(shifted) : "";
        sign += strspn(sign, " ");
        char *rest = NULL;
        int64_t more = *sign == '+' || *sign == '-' ? strtoll(sign + 1, &rest, 10) : 0;
        if (more <= 0 || more > INT32_MAX || is_letter(*rest) || (*rest == '.' && rest[1] != '.') ||
            power_of_token(rest + strspn(rest, " ")) == BINDS_PRODUCT) {
            text_bytes(&made, at, (size_t)(end - at));
            continue;
        }
        more = shift + (*sign == '+' ? more : -more);
        text_add(&made, more ? phrase(book, "%s%+" PRId64, name, more) : name);
        end = rest;
    }
    return phrase_take(book, &made);
}

static bool mentions(const char *words, const char *name) {
    for (const char *at = words; *at; at = skip_token(at))
        if (token_is(at, name))
            return true;
    return false;
}

const char *spell_loops(phrasebook *book, const statement *repeated) {
    for (const char *at = phrase_source(book, repeated->where); *at; at = skip_group(at))
        if (token_is(at, "for"))
            return phrase(book, " %s", at);
    return "";
}

const char *spell_symbols(phrasebook *book, const model *parsed) {
    const char *at = phrase_source(book, parsed->shape);
    while (*at && !token_is(at, "of"))
        at = skip_group(at);
    const char *listed = *at ? at + strlen("of ") : "the symbols";
    bool has_comma = false;
    for (at = listed; *at; at = skip_group(at))
        has_comma |= *at == ',';
    return has_comma || (!strstr(listed, "..") && *listed != '"') ? phrase(book, "{%s}", listed) : listed;
}

const char *spell_fresh(phrasebook *book, const model *parsed, const char *wanted) {
    const char *all = phrase_source(book, (span){&parsed->source, 0, parsed->source.size});
    while (*wanted && mentions(all, wanted))
        wanted = phrase(book, "%s_", wanted);
    return wanted;
}

typedef struct {
    phrasebook *book;
    node_namer *name_of;
    const void *job;
} speller;

static const char *spell(const speller *self, const lowered *node);

static const char *operand(const speller *self, const lowered *node, size_t k, binding_power wanted) {
    return spell_bound(self->book, spell(self, node->operands[k]), wanted);
}

static const struct {
    const char *sign;
    binding_power left, right; /* BINDS_ANY for a function */
} forms[] = {[OP_ADD] = {"+", BINDS_SUM, BINDS_SUM},
             [OP_SUBTRACT] = {"-", BINDS_SUM, BINDS_PRODUCT},
             [OP_MULTIPLY] = {"*", BINDS_PRODUCT, BINDS_ATOM},
             [OP_DIVIDE] = {"/", BINDS_PRODUCT, BINDS_ATOM},
             [OP_REMAINDER] = {"%", BINDS_PRODUCT, BINDS_ATOM},
             [OP_POWER] = {"^", BINDS_ATOM, BINDS_ATOM},
             [OP_ABS] = {.sign = "abs"},
             [OP_GCD] = {.sign = "gcd"},
             [OP_MIN] = {.sign = "min"},
             [OP_MAX] = {.sign = "max"},
             [OP_EQUAL] = {"==", BINDS_SUM, BINDS_SUM},
             [OP_UNEQUAL] = {"!=", BINDS_SUM, BINDS_SUM},
             [OP_LESS] = {"<", BINDS_SUM, BINDS_SUM},
             [OP_AT_MOST] = {"<=", BINDS_SUM, BINDS_SUM},
             [OP_GREATER] = {">", BINDS_SUM, BINDS_SUM},
             [OP_AT_LEAST] = {">=", BINDS_SUM, BINDS_SUM},
             [OP_XOR] = {.sign = "xor"}};

const char *spell_operator(operation op) {
    return forms[op].sign;
}

bool spell_is_function(operation op) {
    return forms[op].left == BINDS_ANY;
}

static const char *spell_operation(const speller *self, const lowered *node) {
    const char *sign = forms[node->op].sign, *left = operand(self, node, 0, forms[node->op].left);
    if (node->count == 1)
        return phrase(self->book, "%s(%s)", sign, left);
    if (node->op == OP_SUBTRACT && strcmp(left, "-") == 0) /* a minus sign is lowered to 0 - a */
        return spell_opposite(self->book, spell(self, node->operands[1]));
    const char *right = operand(self, node, 1, forms[node->op].right);
    return spell_is_function(node->op) ? phrase(self->book, "%s(%s, %s)", sign, left, right)
                                       : phrase(self->book, "%s %s %s", left, sign, right);
}

/* The operands, the term of an inner rule, and the ends of a set's items. Some are NULL. */
static size_t part_count(const lowered *node) {
    return node->count + 1 + (node->set ? 2 * node->set->count * node->set->width : 0);
}

static const lowered *part_at(const lowered *node, size_t k) {
    if (k <= node->count)
        return k < node->count ? node->operands[k] : node->inner ? node->inner->condition : NULL;
    k -= node->count + 1;
    return k % 2 ? node->set->items[k / 2].last : node->set->items[k / 2].first;
}

bool spell_hides_index(const lowered *node) {
    for (size_t k = 0; k < part_count(node); k++) {
        const lowered *part = part_at(node, k);
        if (!part || !(part->uses & BOTH_AXES) || !(part->uses & USES_CELLS))
            continue;
        bool elsewhere = part->where.offset < node->where.offset ||
                         part->where.offset >= node->where.offset + node->where.length;
        if ((elsewhere && node->kind != LOWERED_AT) || spell_hides_index(part))
            return true;
    }
    return false;
}

static bool has_names(const speller *self, const lowered *node) {
    if (!node || !(node->uses & USES_CELLS))
        return false;
    bool found = self->name_of(self->job, node);
    for (size_t k = 0; k < part_count(node) && !found; k++)
        found = has_names(self, part_at(node, k));
    return found;
}

/* Whatever has no spelling here keeps its text, with each part that changes replaced within it. */
static const char *spell_by_text(const speller *self, const lowered *node, span where, size_t first_part) {
    const char *words = phrase_source(self->book, where);
    for (size_t k = first_part; k < part_count(node); k++) {
        const lowered *part = part_at(node, k);
        const char *old = has_names(self, part) ? spell_node(self->book, part) : "";
        if (*old)
            words = phrase_replace(
                self->book, words, old,
                spell_bound(self->book, spell(self, part), k == node->count ? BINDS_ANY : BINDS_SUM));
    }
    return words;
}

/* A short name for an expression stands elsewhere than its parts, so what changes is put together anew. */
static const char *spell(const speller *self, const lowered *node) {
    phrasebook *book = self->book;
    if (!has_names(self, node))
        return spell_node(book, node);
    const char *name = self->name_of(self->job, node);
    if (name)
        return name;
    if (node->kind == LOWERED_AT) /* the definition's own text has i for the index */
        return spell_with(book, spell(self, node->operands[1]), "i",
                          spell_node(book, node->operands[0]->area->first[AXIS_ROWS]));
    if (node->kind == LOWERED_NOT)
        return spell_negation(book, spell(self, node->operands[0]));
    if (node->kind == LOWERED_IF)
        return phrase(book, "%s if %s else %s", operand(self, node, 1, BINDS_OR),
                      operand(self, node, 0, BINDS_OR), operand(self, node, 2, BINDS_ANY));
    if (node->kind == LOWERED_OPERATION)
        return spell_operation(self, node);
    if (node->kind == LOWERED_MEMBER && node->count == 1)
        return phrase(book, "%s in %s", operand(self, node, 0, BINDS_SUM),
                      spell_by_text(self, node, node->set->where, 1));
    if (node->kind != LOWERED_AND && node->kind != LOWERED_OR)
        return spell_by_text(self, node, node->where, 0);
    phrase_list parts = {0};
    for (size_t k = 0; k < node->count; k++)
        phrase_push(book, &parts, operand(self, node, k, node->kind == LOWERED_OR ? BINDS_OR : BINDS_AND));
    const char *between = node->kind == LOWERED_OR ? " or " : " and ";
    return phrase_join(book, &parts, between);
}

const char *spell_term(phrasebook *book, const lowered *total, const char *own) {
    const lowered *term = total->inner ? total->inner->condition : NULL, *written = term;
    /* `places` over the edges is lowered to a sum of its condition's truth, which has no text of its own. */
    while (written && written->count && written->where.offset == total->where.offset)
        written = written->operands[0];
    const char *words = written ? spell_node(book, written) : own;
    if (total->inner ? total->inner->valued && written == term : total->fold != FOLD_COUNT)
        return words;
    const value_set *set = total->set;
    if (!total->inner)
        words = set->array == SIZE_MAX && set->count == 1 && !set->items->last
                    ? phrase(book, "%s == %s", own, spell_node_bound(book, set->items->first, BINDS_SUM))
                    : phrase(book, "%s in %s", own, phrase_source(book, set->where));
    return phrase(book, "1 if %s else 0", spell_bound(book, words, BINDS_OR));
}

const char *spell_named(phrasebook *book, const lowered *node, node_namer *name_of, const void *job) {
    return spell(&(speller){book, name_of, job}, node);
}

static const char *spell_row(phrasebook *book, const model *parsed, const array *items, size_t first,
                             size_t count) {
    phrase_list all = {0};
    for (size_t at = first; at < first + count; at++)
        phrase_push(book, &all,
                    items->fractions ? phrase_fraction(book, items->fractions[at])
                    : items->integers
                        ? phrase(book, "%" PRId64, items->integers[at])
                        : phrase_value(book, parsed, value_of_character(items->characters[at])));
    const char *between = items->characters ? "" : ", ";
    return phrase(book, items->characters ? "\"%s\"" : "[%s]", phrase_join(book, &all, between));
}

const char *spell_binding(phrasebook *book, const problem *question, size_t parameter_index) {
    const parameter *declared = &question->model->parameters.at[parameter_index];
    const array *items = question->bindings[parameter_index].array;
    if (!items)
        return phrase(book, "%" PRId64, question->bindings[parameter_index].number);
    if (declared->kind == PARAMETER_FRACTION)
        return phrase_fraction(book, items->fractions[0]);
    if (declared->dimensions < 2 && declared->kind != PARAMETER_WORDS && !declared->is_graph)
        return spell_row(book, question->model, items, 0, array_size(items));
    phrase_list rows = {0};
    for (int64_t row = 1; row <= items->rows; row++)
        phrase_push(book, &rows,
                    spell_row(book, question->model, items, array_row_start(items, row),
                              (size_t)array_row_length(items, row)));
    return phrase(book, "[%s]", phrase_join(book, &rows, ", "));
}
