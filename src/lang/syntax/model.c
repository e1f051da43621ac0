#include "lang/model.h"

#include "base/text/decode.h"
#include "base/text/suggest.h"
#include "lang/binding.h"
#include "lang/syntax/parser.h"

#include <inttypes.h>
#include <string.h>

static bool keep_source(ways_context *ctx, model *parsed, source *kept, const char *name, const char *bytes,
                        size_t size) {
    if (size > MOST_MODEL_BYTES)
        return fail_with(ctx, WAYS_LIMIT,
                         "the model %.300s is larger than %d MiB\nread long lists with `input`, and repeat a "
                         "statement with `for`",
                         name, MOST_MODEL_BYTES >> 20);
    text decoded = {.ctx = ctx};
    decode_text(&decoded, bytes, size);
    *kept = (source){
        .name = arena_copy(ctx, &parsed->pool, name, strlen(name) + 1, 1),
        .text = arena_copy(ctx, &parsed->pool, text_string(&decoded), decoded.count + 1, 1),
        .size = decoded.count,
    };
    text_free(&decoded);
    return context_ok(ctx);
}

static model *model_new(ways_context *ctx, const char *name, const char *bytes, size_t size) {
    model *parsed = memory_new(ctx, 1, sizeof *parsed);
    if (!parsed)
        return NULL;
    parsed->map = SIZE_MAX;
    if (keep_source(ctx, parsed, &parsed->source, name, bytes, size))
        return parsed;
    model_free(ctx, parsed);
    return NULL;
}

/* Makes it the text that the parser is in. */
static bool read_tokens(parser *p, const source *from, lexer_mode mode, token_list *tokens) {
    p->source = from;
    return lexer_read(p->ctx, (span){from, 0, from->size}, mode, tokens);
}

static bool read_statistic(parser *p, const char *typed, token_list *tokens) {
    source *kept = &p->model->statistic_source;
    return keep_source(p->ctx, p->model, kept, "--by", typed, strlen(typed)) &&
           read_tokens(p, kept, LEX_STATISTIC, tokens);
}

model *tree_parse(ways_context *ctx, const char *name, const char *bytes, size_t size) {
    return tree_parse_by(ctx, name, bytes, size, NULL);
}

model *tree_parse_by(ways_context *ctx, const char *name, const char *bytes, size_t size,
                     const char *statistic) {
    const char *foreign = decode_foreign_format(bytes, size);
    if (foreign) {
        fail_with(ctx, WAYS_INVALID, "the model %.300s is %s\nsave it as plain text", name, foreign);
        return NULL;
    }
    parser p = {.ctx = ctx, .model = model_new(ctx, name, bytes, size)};
    token_list tokens = {0}, by = {0};
    bool ok = p.model && (!statistic || read_statistic(&p, statistic, &by)) &&
              read_tokens(&p, &p.model->source, LEX_MODEL, &tokens) &&
              parse_statements(&p, &tokens, statistic ? &by : NULL) && check_classes(&p);
    LIST_FREE(ctx, &tokens, &by);
    parser_free(&p);
    if (!ok) {
        model_free(ctx, p.model);
        return NULL;
    }
    if (p.model->map != SIZE_MAX) {
        parameter *map = &p.model->parameters.at[p.model->map];
        map->only_on = !map->used && map->kind == PARAMETER_CHARACTERS;
        map->used = true;
    }
    return p.model;
}

void model_free(ways_context *ctx, model *parsed) {
    if (!parsed)
        return;
    MEMORY_FREE_ALL(ctx, parsed->parameters.at, parsed->inputs.at, parsed->lets.at, parsed->long_names.at,
                    parsed->symbols.at, parsed->pieces.at, parsed->tiles.at, parsed->rules.at,
                    parsed->moves.at, parsed->starts.at, parsed->ends.at, parsed->blocked.at,
                    parsed->settings.at, parsed->weights.at, parsed->definitions.at, parsed->edges.at,
                    parsed->picked_vertices.at, parsed->observed.at);
    arena_free(ctx, &parsed->pool);
    memory_free(ctx, parsed);
}

size_t model_find_parameter(const model *parsed, const char *name) {
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (!parameter_is_hidden(&parsed->parameters.at[k]) &&
            strcmp(parsed->parameters.at[k].name, name) == 0)
            return k;
    return SIZE_MAX;
}

/* Returns whether it marked a `let`. */
static bool mark_read(const model *parsed, const expr *node, bool *read) {
    bool let = false;
    if (expr_reads_parameter(node)) {
        read[node->index] = true;
        let = parsed->parameters.at[node->index].kind == PARAMETER_LET;
    }
    for (size_t k = 0; k < node->count; k++)
        let |= mark_read(parsed, node->operands[k], read);
    return let;
}

void model_mark_parameters(const model *parsed, const expr *node, const binding *given, bool *read) {
    memset(read, 0, parsed->parameters.count * sizeof *read);
    for (size_t k = mark_read(parsed, node, read) ? parsed->lets.count : 0; k-- > 0;) {
        size_t let = parsed->lets.at[k];
        if (read[let] && !(given && given[let].given))
            mark_read(parsed, parsed->parameters.at[let].definition, read);
    }
}

bool model_depends_on(const model *parsed, const expr *node, size_t parameter_index) {
    bool read[MOST_PARAMETERS];
    if (!node || parameter_index >= parsed->parameters.count)
        return false;
    model_mark_parameters(parsed, node, NULL, read);
    return read[parameter_index];
}

static bool is_a_letter_too(const model *parsed, const char *name) {
    uint32_t code;
    if (utf8_decode(name, strlen(name), &code) != strlen(name))
        return false;
    for (size_t k = 0; k < parsed->symbols.count; k++)
        if (value_equal(parsed->symbols.at[k]->constant, value_of_character(code)))
            return true;
    return false;
}

/* What a name without a value may have been meant as, in a model of another kind; or NULL. */
static const char *likely_meaning(const model *parsed, const parameter *unset) {
    const char *name = unset->name;
    bool on_map = parsed->family == FAMILY_PATHS && !parsed->on_graph;
    if (parsed->on_graph && (strcmp(name, "i") == 0 || strcmp(name, "j") == 0))
        return "in a graph, `v` is a vertex, and `e` an edge from `u` to `v`";
    if (on_map && (strcmp(name, "di") == 0 || strcmp(name, "dj") == 0))
        return "a move's offsets are known only in its `where`, and in rules, weights and goals";
    if (parsed->family == FAMILY_PATHS && strcmp(name, "steps") == 0)
        return "a route's number of moves is steps()";
    for (size_t k = 0; k < parsed->picked_vertices.count; k++)
        if (parsed->picked_vertices.at[k].number->where.offset == unset->where.offset)
            return "a vertex's name is written in double quotes";
    bool whole_size =
        parsed->rows->kind == EXPR_PARAMETER && parsed->rows->where.offset == unset->where.offset;
    return parsed->on_graph && whole_size && !parsed->edges.count
               ? "a graph file is declared with `input NAME as graph`"
               : NULL;
}

static bool stands_as_condition(const expr *node, size_t parameter_index) {
    bool joins = node->kind == EXPR_NOT || node->kind == EXPR_AND || node->kind == EXPR_OR;
    for (size_t k = 0; joins && k < node->count; k++)
        if (stands_as_condition(node->operands[k], parameter_index))
            return true;
    return node->kind == EXPR_PARAMETER && node->index == parameter_index;
}

/* `forbid HH` parses, with HH as a parameter. */
static bool may_be_pattern(const model *parsed, size_t parameter_index) {
    bool has_symbols = !parsed->on_graph && !parsed->choice.kind &&
                       (parsed->family == FAMILY_SEQUENCE || parsed->family == FAMILY_BOARD);
    for (size_t k = 0; has_symbols && k < parsed->rules.count; k++)
        if (stands_as_condition(parsed->rules.at[k].condition, parameter_index))
            return true;
    return false;
}

static bool fail_as_pattern(ways_context *ctx, const model *parsed, const parameter *unset) {
    const char *name = unset->name;
    if (parsed->family != FAMILY_SEQUENCE)
        return fail_at(ctx, WAYS_INVALID, unset->where,
                       "`%s` has no value\npatterns are not supported on a board, so compare cells, as in "
                       "`x[i, j] == x[i, j+1]`; a parameter gets its value as %s=VALUE",
                       name, name);
    return fail_at(ctx, WAYS_INVALID, unset->where,
                   "`%s` has no value\na pattern is written in double quotes: \"%s\"%s; a parameter gets its "
                   "value as %s=VALUE",
                   name, name, strcmp(parsed->source.name, "-e") == 0 ? ", which the shell must pass on" : "",
                   name);
}

bool model_fail_unset(ways_context *ctx, const model *parsed, size_t parameter_index) {
    const parameter *unset = &parsed->parameters.at[parameter_index];
    const char *name = unset->name;
    if (unset->kind != PARAMETER_FREE)
        return fail_at(
            ctx, WAYS_INVALID, unset->where,
            "`%s` is needed before it has been read\n`input` lines are read in their order: put `%s` "
            "before the sizes that use it",
            name, name);
    if (is_a_letter_too(parsed, name))
        return fail_at(
            ctx, WAYS_INVALID, unset->where,
            "`%s` has no value\na number is needed here, and the symbol '%s' is none; give a parameter "
            "its value as %s=VALUE",
            name, name, name);
    if (may_be_pattern(parsed, parameter_index))
        return fail_as_pattern(ctx, parsed, unset);
    const char *meaning = likely_meaning(parsed, unset);
    if (meaning)
        return fail_at(ctx, WAYS_INVALID, unset->where,
                       "`%s` has no value\n%s; a parameter gets its value as %s=VALUE", name, meaning, name);
    suggestion near = suggest_begin(name, strlen(name));
    for (size_t k = 0; k < parsed->long_names.count; k++)
        suggest_offer(&near, parsed->long_names.at[k]);
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (k != parameter_index && !parameter_is_hidden(&parsed->parameters.at[k]))
            suggest_offer(&near, parsed->parameters.at[k].name);
    if (near.nearest)
        return fail_at(ctx, WAYS_INVALID, unset->where, "`%s` has no value\n%s", name,
                       suggest_hint(&near, ""));
    return fail_at(
        ctx, WAYS_INVALID, unset->where,
        "`%s` has no value\ngive it one as %s=VALUE, or add `input %s` or `let %s = ...` to the model", name,
        name, name, name);
}

void model_write_value(const model *parsed, value shown, text *out) {
    char bytes[4];
    if (!shown.named)
        text_format(out, "%" PRId64, shown.number);
    else if (shown.number >= FIRST_LONG_NAME)
        text_add(out, parsed->long_names.at[shown.number - FIRST_LONG_NAME]);
    else
        text_bytes(out, bytes, utf8_encode((uint32_t)shown.number, bytes));
}

static const expr *parse_typed(parser *p, const token_list *tokens) {
    static const char hint[] = "write it like 1000, 1,000, 1e3 or 2^10 - 24";
    for (size_t k = 0; k < tokens->count; k++) {
        p->next = &tokens->at[k];
        if (p->next->kind != TOKEN_INTEGER && p->next->kind != TOKEN_MARK &&
            (k == 0 || k + 1 < tokens->count)) {
            parser_fail_expected(p, "an integer", hint);
            return NULL;
        }
    }
    p->next = tokens->at;
    const expr *node = parse_number(p, 0, "a value");
    return node && (p->next->kind == TOKEN_END || parser_fail_expected(p, "the end of the number", hint))
               ? node
               : NULL;
}

bool model_parse_integer(ways_context *ctx, const char *origin, const char *typed, int64_t *number) {
    parser p = {.ctx = ctx, .model = model_new(ctx, origin, typed, strlen(typed))};
    token_list tokens = {0};
    const expr *node =
        p.model && read_tokens(&p, &p.model->source, LEX_TYPED, &tokens) ? parse_typed(&p, &tokens) : NULL;
    bool ok = node && binding_evaluate(ctx, p.model, NULL, node, number);
    LIST_FREE(ctx, &tokens);
    parser_free(&p);
    model_free(ctx, p.model);
    return ok;
}
