/* What a bare name means: a `for` variable, `x`, `i`, `j`, a definition, a parameter or a symbol, in that
 * order. Any other name is a parameter that the command line must set.
 *
 * With the symbols 'a'..'z', the `k` of `count(a) == k` is a letter too. Such a name is taken for the symbol
 * until it is seen where only a number can stand, and then it is a parameter throughout the model. */
#include "lang/syntax/parser.h"

#include <inttypes.h>
#include <string.h>

static char *copy_spelling(parser *p, const char *bytes, size_t length) {
    char *copy = arena_new(p->ctx, &p->model->pool, length + 1, 1);
    return copy ? memcpy(copy, bytes, length) : NULL;
}

name_entry *names_find(parser *p, span spelling) {
    const char *bytes = spelling.source->text + spelling.offset;
    size_t words = spelling.length / sizeof(uint32_t) + 1;
    if (!LIST_RESERVE(p->ctx, &p->scratch, words))
        return NULL;
    p->scratch.at[words - 1] = 0;
    memcpy(p->scratch.at, bytes, spelling.length);
    uint32_t id = intern_add(p->ctx, &p->spellings, p->scratch.at, words);
    if (id == NO_ID)
        return NULL;
    if (id == p->names.count) {
        name_entry entry = {.spelling = copy_spelling(p, bytes, spelling.length), .parameter = SIZE_MAX};
        if (!entry.spelling || !LIST_PUSH(p->ctx, &p->names, entry))
            return NULL;
    }
    return &p->names.at[id];
}

let_entry *names_let(parser *p, const token *name) {
    const name_entry *entry = name->kind == TOKEN_NAME ? names_find(p, parser_span(p, name)) : NULL;
    return entry && entry->let ? &p->lets.at[entry->let - 1] : NULL;
}

bool names_fail_declared(parser *p, const token *name, span first) {
    span where = parser_span(p, name);
    return parser_fail(p, where,
                       "`" SPAN_FORMAT "` is already declared, on line %" PRId64
                       "\ngive each parameter its own name",
                       SPAN_TEXT(where), span_line(first));
}

bool names_add_parameter(parser *p, parameter added) {
    if (p->model->parameters.count == MOST_PARAMETERS)
        return fail_at(p->ctx, WAYS_LIMIT, added.where,
                       "the model has more than %d parameters\nuse an input array", MOST_PARAMETERS);
    return LIST_PUSH(p->ctx, &p->model->parameters, added);
}

static bool add_parameter(parser *p, name_entry *name, parameter_kind kind, span where) {
    name->parameter = p->model->parameters.count;
    return names_add_parameter(p, (parameter){.name = name->spelling, .kind = kind, .where = where});
}

static bool fail_two_meanings(parser *p, span where) {
    return parser_fail(p, where,
                       "`" SPAN_FORMAT
                       "` is both a symbol and a parameter\nrename one; in a list of symbols, "
                       "`1.." SPAN_FORMAT "` is a range and `(" SPAN_FORMAT ")` is the parameter's value",
                       SPAN_TEXT(where), SPAN_TEXT(where), SPAN_TEXT(where));
}

static bool is_operator(const parser *p, const token *name) {
    return parser_is(p, name, "and") || parser_is(p, name, "or") || parser_is(p, name, "not") ||
           parser_is(p, name, "in");
}

bool names_is_fixed(const parser *p, const token *name) {
    return parser_is(p, name, "x") ||
           (p->model->on_graph ? parser_is(p, name, "u") || parser_is(p, name, "v") || parser_is(p, name, "e")
                               : parser_is(p, name, "i") || parser_is(p, name, "j"));
}

parameter *names_declare_parameter(parser *p, const token *name, parameter_kind kind) {
    span where = parser_span(p, name);
    name_entry *entry = names_find(p, where);
    if (!entry)
        return NULL;
    if (entry->parameter != SIZE_MAX)
        names_fail_declared(p, name, p->model->parameters.at[entry->parameter].where);
    else if (entry->let)
        names_fail_declared(p, MAX(name, p->lets.at[entry->let - 1].name),
                            parser_span(p, MIN(name, p->lets.at[entry->let - 1].name)));
    else if (entry->symbol == SYMBOL_NAMED)
        fail_two_meanings(p, where);
    else if (p->model->on_graph && names_is_fixed(p, name))
        parser_fail(p, where,
                    "in a graph, a parameter cannot be called `%s`\n`x` is the cells, `v` a vertex, and `e` "
                    "an edge from `u`: give it another name",
                    entry->spelling);
    else if (names_is_fixed(p, name))
        warn_at(
            p->ctx, where,
            "no expression can read this parameter\n`x`, `i` and `j` always mean the cells, the row and the "
            "column: give it another name");
    if (!context_ok(p->ctx) || !add_parameter(p, entry, kind, where))
        return NULL;
    return &p->model->parameters.at[entry->parameter];
}

static bool add_long_name(parser *p, const char *spelling, value *added) {
    *added = (value){FIRST_LONG_NAME + (int64_t)p->model->long_names.count, true};
    return LIST_PUSH(p->ctx, &p->model->long_names, spelling);
}

bool names_list_symbol(parser *p, value symbol, span where) {
    const expr *item = node_constant(p, symbol, where);
    return item && LIST_PUSH(p->ctx, &p->model->symbols, item);
}

bool names_declare_symbol(parser *p, span spelling, bool again, value *declared) {
    name_entry *entry = names_find(p, spelling);
    if (!entry)
        return false;
    if (entry->parameter != SIZE_MAX || entry->let)
        return fail_two_meanings(p, spelling);
    *declared = entry->as_symbol;
    if (entry->symbol != SYMBOL_NONE)
        return again || parser_fail(p, spelling, "the symbol `%s` is declared twice\nlist each symbol once",
                                    entry->spelling);
    uint32_t code;
    if (utf8_decode(entry->spelling, spelling.length, &code) == spelling.length)
        *declared = value_of_character(code);
    else if (!add_long_name(p, entry->spelling, declared))
        return false;
    entry->symbol = SYMBOL_NAMED;
    entry->as_symbol = *declared;
    return names_list_symbol(p, *declared, spelling);
}

bool names_declare_quoted(parser *p, const expr *item) {
    if (item->kind != EXPR_VALUE || !item->constant.named || item->constant.number >= FIRST_LONG_NAME)
        return true;
    char bytes[4];
    source character = {.text = bytes, .size = utf8_encode((uint32_t)item->constant.number, bytes)};
    name_entry *entry = names_find(p, (span){&character, 0, character.size});
    if (entry && entry->symbol == SYMBOL_NONE) {
        entry->symbol = SYMBOL_QUOTED;
        entry->as_symbol = item->constant;
    }
    return entry != NULL;
}

static expr *resolve_position(parser *p, const token *name) {
    span where = parser_span(p, name);
    if (parser_is(p, name, "x") && p->model->family == FAMILY_PATHS)
        return parser_refuse(p, where,
                             "a `paths` model has no cells `x`\nits rules use %s and the input; "
                             "a parameter needs another name",
                             p->model->on_graph ? "`u`, `v`, `e`" : "`i`, `j`, `di`, `dj`");
    if (parser_is(p, name, "x") && p->choice && !p->model->on_graph)
        return refuse_board_cells(p, where);
    if (p->model->on_graph && !parser_is(p, name, "x"))
        return resolve_graph_index(p, name);
    if (parser_is(p, name, "j") && p->model->family == FAMILY_SEQUENCE)
        return parser_refuse(p, where,
                             "a sequence has no column `j`\nfor a second index, end the rule with "
                             "`for k in 1..n`; the symbol is written 'j'");
    return node_new(p,
                    parser_is(p, name, "x")   ? EXPR_WHOLE
                    : parser_is(p, name, "i") ? EXPR_ROW
                                              : EXPR_COLUMN,
                    where, 0, NULL);
}

static expr *resolve_symbol(parser *p, const name_entry *entry, span where) {
    expr *node = node_constant(p, entry->as_symbol, where);
    if (!node || entry->symbol == SYMBOL_NAMED)
        return node;
    node->index = (size_t)(entry - p->names.at) + 1;
    return LIST_PUSH(p->ctx, &p->tentative, node) ? node : NULL;
}

bool names_bind(parser *p, const char *spelling, expr *stands_for) {
    return LIST_PUSH(p->ctx, &p->variables, (variable){spelling, stands_for});
}

expr *names_bound(const parser *p, const char *spelling) {
    for (size_t k = p->variables.count; k-- > p->first_visible;)
        if (strcmp(p->variables.at[k].spelling, spelling) == 0)
            return p->variables.at[k].stands_for;
    return NULL;
}

expr *names_resolve(parser *p, const token *name) {
    span where = parser_span(p, name);
    name_entry *entry = names_find(p, where);
    if (!entry)
        return NULL;
    const expr *bound = names_bound(p, entry->spelling);
    if (bound)
        return node_copy(p, bound, where);
    if (names_is_fixed(p, name))
        return resolve_position(p, name);
    if (entry->let)
        return use_definition(p, &p->lets.at[entry->let - 1], name);
    size_t axis = parser_is(p, name, "dj");
    if (p->model->family == FAMILY_PATHS && !p->model->on_graph && entry->parameter == SIZE_MAX &&
        (axis || parser_is(p, name, "di")) && !p->step_is_parameter[axis])
        return node_of_step(p, axis, where);
    if (entry->parameter == SIZE_MAX && entry->symbol != SYMBOL_NONE)
        return resolve_symbol(p, entry, where);
    if (entry->parameter == SIZE_MAX && is_operator(p, name))
        return parser_refuse(p, where, "expected a value, but found `%s`\n%s", entry->spelling,
                             parser_is(p, name, "not") ? "put brackets round it: (not ...)" : "");
    if (entry->parameter == SIZE_MAX && !add_parameter(p, entry, PARAMETER_FREE, where))
        return NULL;
    const parameter *declared = &p->model->parameters.at[entry->parameter];
    expr_kind kind = declared->kind == PARAMETER_FRACTION ? EXPR_INPUT_FRACTION
                     : parameter_is_array(declared)       ? EXPR_ARRAY
                                                          : EXPR_PARAMETER;
    return node_of_parameter(p, kind, where, entry->parameter);
}

static void become_parameter(parser *p, expr *node, size_t parameter_index) {
    node->kind = EXPR_PARAMETER;
    node->index = parameter_index;
    node->constant = value_of_integer(0);
    p->model->parameters.at[parameter_index].used = true;
}

bool names_make_number(parser *p, expr *node) {
    for (size_t k = 1; (node->kind == EXPR_IF || node->kind == EXPR_AT) && k < node->count; k++)
        if (!names_make_number(p, node->operands[k]))
            return false;
    if (node->kind != EXPR_VALUE || node->index == 0)
        return true;
    name_entry *entry = &p->names.at[node->index - 1];
    if (entry->parameter == SIZE_MAX && !add_parameter(p, entry, PARAMETER_FREE, node->where))
        return false;
    become_parameter(p, node, entry->parameter);
    return true;
}

void names_settle(parser *p) {
    for (size_t k = 0; k < p->tentative.count; k++) {
        expr *node = p->tentative.at[k];
        if (node->kind != EXPR_VALUE)
            continue;
        size_t parameter_index = p->names.at[node->index - 1].parameter;
        node->index = 0;
        if (parameter_index != SIZE_MAX)
            become_parameter(p, node, parameter_index);
    }
}
