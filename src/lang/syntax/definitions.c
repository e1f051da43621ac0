/* The `let`s that are no parameters: short names for what reads cells, and definitions with an index.
 *
 * Each is parsed when it is first needed. A definition is written out where it is used, by parsing its text
 * again with i and j standing for the indices. One that is met while it is still being parsed uses itself,
 * and is carried instead, as is one with a fixed line. So is a large one where that can be done, or else each
 * link in a chain of definitions would multiply the size of the next. */
#include "lang/syntax/parser.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_WRITTEN_OUT = 1 << 10 }; /* terms */

/* Judged from the tokens, so it may be wrong to say yes. */
static bool may_read_cells(parser *p, const token *at) {
    static const char *const functions[] = {"count", "total",      "places", "matches", "contains", "around",
                                            "steps", "components", "joined", "degree",  "link"};
    for (; at->kind != TOKEN_END; at++) {
        const name_entry *entry = at->kind == TOKEN_NAME ? names_find(p, parser_span(p, at)) : NULL;
        if (at->kind == TOKEN_PATTERN || parser_is(p, at, "x") || (entry && entry->let))
            return true;
        for (size_t k = 0; k < COUNT_OF(functions); k++)
            if (parser_is(p, at, functions[k]) && parser_is(p, at + 1, "("))
                return true;
    }
    return false;
}

static bool note_let(parser *p, const token *name) {
    bool indexed = parser_is(p, name + 1, "[");
    name_entry *entry = indexed || may_read_cells(p, name + 1) ? names_find(p, parser_span(p, name)) : NULL;
    if (entry && !entry->let &&
        LIST_PUSH(
            p->ctx, &p->lets,
            (let_entry){.spelling = entry->spelling, .name = name, .indexed = indexed, .carried = SIZE_MAX}))
        entry->let = p->lets.count;
    return context_ok(p->ctx);
}

/* Each round may find those that use the ones found before. A longer chain could not be parsed. */
bool find_definitions(parser *p, const token *begin, const token *end) {
    for (size_t round = 0, found = SIZE_MAX; round <= MOST_BRACKETS && found != p->lets.count; round++) {
        found = p->lets.count;
        for (const token *first = begin; first < end; first = token_end_of(first) + 1)
            if (parser_is(p, first, "let") && first[1].kind == TOKEN_NAME && !note_let(p, first + 1))
                return false;
    }
    return true;
}

static bool can_carry(const model *parsed) {
    return parsed->family == FAMILY_SEQUENCE && !parsed->wrap_rows && !parsed->on_graph;
}

static bool carry(parser *p, let_entry *let, span where, const char *reason) {
    if (!can_carry(p->model))
        return parser_fail(p, where,
                           "`%s` %s, which needs a sequence that does not wrap\n"
                           "%s has no first place to start from",
                           let->spelling, reason,
                           p->model->on_graph                    ? "a graph"
                           : p->model->family == FAMILY_SEQUENCE ? "a ring"
                                                                 : "a board");
    if (let->carried != SIZE_MAX)
        return true;
    let->carried = p->model->definitions.count;
    return LIST_PUSH(p->ctx, &p->model->definitions,
                     (definition_form){.name = let->spelling, .where = parser_span(p, let->name)});
}

/* Takes the index of a fixed line, if that is what follows the `[`. */
static bool accept_fixed_index(parser *p, int64_t *index) {
    bool negative = parser_at(p, "-");
    const token *digits = p->next + negative;
    if (digits->kind != TOKEN_INTEGER || digits->number > INT64_MAX)
        return false;
    *index = negative ? -(int64_t)digits->number : (int64_t)digits->number;
    p->next = digits + 1;
    return true;
}

/* definition = "let" NAME ["[" (["-"] INTEGER | "i" ["," "j"]) "]"] "=" expression */
bool declare_definition(parser *p, let_entry *let) {
    const token *name = p->next++;
    span where = parser_span(p, name);
    bool sequence = p->model->family == FAMILY_SEQUENCE, indexed = parser_accept(p, "[");
    const char *hint = !indexed             ? "as in `let k = 3`"
                       : p->model->on_graph ? "as in `let h[v] = ...`"
                       : sequence ? "a definition has a line `let h[i] = ...`, and may have `let h[0] = ...`"
                                  : "as in `let h[i, j] = ...`";
    int64_t index;
    bool fixed = indexed && sequence && accept_fixed_index(p, &index);
    if (names_is_fixed(p, name))
        return parser_fail(p, where, "`%s` cannot be defined\n%s", let->spelling,
                           p->model->on_graph
                               ? "`x` is the cells, `v` a vertex, and `e` an edge from `u`"
                               : "`x`, `i` and `j` always mean the cells, the row and the column");
    if (indexed && p->model->family == FAMILY_PATHS)
        return parser_fail(p, where,
                           "a `paths` model has no definitions with an index\nwrite the expression out");
    if (indexed != let->indexed || (!fixed && let->body))
        return names_fail_declared(p, name > let->name ? name : let->name,
                                   parser_span(p, MIN(name, let->name)));
    if (indexed && !fixed &&
        !(parser_expect(p, p->index_names[0], hint) &&
          (sequence || (parser_expect(p, ",", hint) && parser_expect(p, "j", hint)))))
        return false;
    if ((indexed && !parser_expect(p, "]", hint)) || !parser_expect(p, "=", hint))
        return false;
    let->body = fixed ? let->body : p->next;
    return true;
}

/* Parses a `let`'s text, which sees no `for` variable from where it is used, but these for its i and j. */
static expr *parse_text(parser *p, const let_entry *let, const token *body, expr *row, expr *column) {
    parser outer = *p;
    p->source = &p->model->source;
    p->next = body;
    p->first_visible = p->variables.count;
    p->slots = row || column ? p->slots : 0;
    p->exact = !let->indexed;
    expr *node = names_bind(p, p->index_names[0], row) && names_bind(p, p->index_names[1], column)
                     ? parse_expression(p)
                     : NULL;
    node = let->indexed ? as_value(p, node) : node;
    if (let->indexed && !row)
        node = node_limited(p, node, ~(unsigned)USES_STEP, "a definition");
    bool ended = node && parser_expect_end(p, "put each statement on its own line, or join them with `;`");
    p->source = outer.source;
    p->next = outer.next;
    p->variables.count = outer.variables.count;
    p->first_visible = outer.first_visible;
    p->slots = outer.slots;
    p->exact = outer.exact;
    return ended ? node : NULL;
}

/* A short name may be met again while it is open, but only through a definition, which then uses itself. */
static expr *parse_short_name(parser *p, let_entry *let, expr *row, expr *column, span use) {
    size_t outer = let->open;
    if (outer == p->open_definitions + 1)
        return parser_refuse(p, use,
                             "`%s` is defined in terms of itself\nto carry a value along, give it an "
                             "index: `let %s[i] = ...`",
                             let->spelling, let->spelling);
    let->open = p->open_definitions + 1;
    expr *node = parse_text(p, let, let->body, row, column);
    let->open = outer;
    return node;
}

static bool become_parameter(parser *p, let_entry *let, expr *node) {
    const source *outer = p->source;
    p->source = &p->model->source;
    name_entry *entry = names_find(p, parser_span(p, let->name));
    if (entry)
        entry->let = 0;
    node = node_limited(p, as_number(p, in_64_bits(p, node)), 0, "a parameter");
    parameter *declared = entry && node ? names_declare_parameter(p, let->name, PARAMETER_LET) : NULL;
    if (declared)
        declared->definition = node;
    p->source = outer;
    return declared != NULL;
}

/* Parses the general line, or the short name's text, with i and j as themselves. */
static bool parse_once(parser *p, let_entry *let, span use) {
    if (let->parsed)
        return true;
    if (!let->indexed) {
        let->parsed = parse_short_name(p, let, NULL, NULL, use);
        return let->parsed && (let->parsed->uses || become_parameter(p, let, let->parsed));
    }
    if (let->open)
        return carry(p, let, use, "uses itself");
    let->open = ++p->open_definitions;
    let->parsed = parse_text(p, let, let->body, NULL, NULL);
    let->open = 0;
    p->open_definitions--;
    let->numeric = true; /* as far as its own earlier values go */
    let->numeric = let->parsed && !node_may_be_named(p, let->parsed);
    if (let->parsed && let->parsed->terms > MOST_WRITTEN_OUT && can_carry(p->model))
        return carry(p, let, use, "is large");
    return let->parsed && check_tiling_rule(p, let->parsed);
}

static expr *use_short_name(parser *p, let_entry *let, const token *name) {
    span use = parser_span(p, name);
    if (!parse_once(p, let, use))
        return NULL;
    if (!let->parsed->uses)
        return names_resolve(p, name);
    expr *row = names_bound(p, p->index_names[0]), *column = names_bound(p, p->index_names[1]);
    expr *node = let->parsed->uses & USES_INDICES && (row || column)
                     ? parse_short_name(p, let, row, column, use)
                     : let->parsed;
    if (!node || p->exact)
        return node;
    for (size_t k = 0; k < node->count; k++) /* the node itself is judged where it stands */
        if (!in_64_bits(p, node->operands[k]))
            return NULL;
    return node;
}

/* What i or j stands for in a definition that is written out; NULL if for itself. */
static expr *index_inside(parser *p, expr *index, size_t axis) {
    if (!index || index->kind == (axis ? EXPR_COLUMN : EXPR_ROW))
        return NULL;
    bool wraps = axis ? p->model->wrap_columns && p->model->columns : p->model->wrap_rows && p->model->rows;
    return wraps ? make_wrapped(p, index, axis) : index;
}

expr *use_definition(parser *p, let_entry *let, const token *name) {
    if (!let->indexed)
        return use_short_name(p, let, name);
    expr *indices[2] = {NULL, NULL};
    bool sequence = p->model->family == FAMILY_SEQUENCE;
    size_t count = parser_at(p, "[") ? parse_indices(p, indices) : 0;
    span where = parser_since(p, name);
    if (count != (sequence ? 1 : 2) || indices[0]->kind == EXPR_RANGE ||
        indices[count - 1]->kind == EXPR_RANGE)
        return parser_refuse(
            p, where,
            "`%s` takes %s\nas in %s[%s]; for many of its values, use `total`, or a function with a `for`",
            let->spelling, sequence ? "one index, which is no range" : "two indices, which are no ranges",
            let->spelling, sequence ? p->index_names[0] : "i, j");
    for (size_t k = 0; k < count; k++)
        if (!node_limited(p, as_number(p, indices[k]), USES_POSITION, "the index of a definition") ||
            !in_64_bits(p, indices[k]))
            return NULL;
    if (!parse_once(p, let, where))
        return NULL;
    if (let->carried != SIZE_MAX) {
        expr *node = node_new(p, EXPR_CARRIED, where, 1, indices);
        if (node)
            node->index = let->carried;
        return node;
    }
    expr *row = index_inside(p, indices[0], 0), *column = index_inside(p, indices[1], 1);
    /* Where it surely exists, what reads no cell needs none, and may then stand in an index. */
    if (!row && !column && !p->has_blocked &&
        let->parsed->uses == (sequence ? USES_ROW : USES_ROW | USES_COLUMN))
        return node_floored(p, let->parsed, where);
    expr *operands[] = {model_chooses_on_graph(p->model) ? name_vertex(p, indices[0], where)
                                                         : make_cells(p, indices, count, where),
                        let->parsed};
    if (operands[0] && (row || column))
        operands[1] = parse_text(p, let, let->body, row, column);
    return context_ok(p->ctx) ? node_new(p, EXPR_AT, where, 2, operands) : NULL;
}

bool parse_definition(parser *p, let_entry *let) {
    const token *name = p->next, *end = token_end_of(name);
    span where = parser_span(p, name);
    line_entry fixed = {.definition = let->carried};
    p->next += 2;
    bool is_fixed = let->indexed && accept_fixed_index(p, &fixed.line.index);
    const token *body = p->next + 2;
    p->next = end;
    if (!is_fixed)
        return parse_once(p, let, where);
    expr *row = node_constant(p, value_of_integer(fixed.line.index), where);
    fixed.where = where;
    return row && (fixed.line.value = parse_text(p, let, body, row, NULL)) &&
           LIST_PUSH(p->ctx, &p->fixed_lines, fixed);
}

bool carry_fixed_lines(parser *p, const token *begin, const token *end) {
    for (const token *first = begin; first < end; first = token_end_of(first) + 1) {
        if (!parser_is(p, first, "let") || !parser_is(p, first + 2, "[") ||
            parser_is(p, first + 3, p->index_names[0]))
            continue;
        span where = parser_span(p, first + 1);
        let_entry *let = names_let(p, first + 1);
        if (!let || !carry(p, let, where, "has a line for one place"))
            return false;
        if (!let->body)
            return parser_fail(p, where, "`%s` has no general line\nadd `let %s[i] = ...`", let->spelling,
                               let->spelling);
    }
    return true;
}

static int compare_lines(const void *left, const void *right) {
    const line_entry *a = left, *b = right;
    if (a->definition != b->definition)
        return a->definition < b->definition ? -1 : 1;
    if (a->line.index != b->line.index)
        return a->line.index < b->line.index ? -1 : 1;
    return (a->where.offset > b->where.offset) - (a->where.offset < b->where.offset);
}

static bool gather_fixed_lines(parser *p) {
    line_entry *found = p->fixed_lines.at;
    fixed_line *lines = arena_new(p->ctx, &p->model->pool, p->fixed_lines.count, sizeof *lines);
    if (p->fixed_lines.count > 1)
        qsort(found, p->fixed_lines.count, sizeof *found, compare_lines);
    for (size_t k = 0; lines && k < p->fixed_lines.count; k++) {
        definition_form *defined = &p->model->definitions.at[found[k].definition];
        lines[k] = found[k].line;
        if (defined->fixed_count++ == 0)
            defined->fixed = &lines[k];
        else if (lines[k].index == lines[k - 1].index)
            return parser_fail(p, found[k].where,
                               "`%s[%" PRId64 "]` is already defined, on line %" PRId64 "\nkeep one",
                               defined->name, lines[k].index, span_line(found[k - 1].where));
    }
    return lines != NULL;
}

/* A definition that the node needs at every place, and that is not known to have a start; or SIZE_MAX. */
static size_t needs_unfounded(const expr *node, const bool *founded) {
    if (!(node->uses & USES_CELLS) || expr_traits_of(node->kind)->skips_inside)
        return SIZE_MAX;
    size_t found = node->kind == EXPR_CARRIED && !founded[node->index] ? node->index : SIZE_MAX;
    for (size_t k = 0; found == SIZE_MAX && k < node->count; k++)
        found = needs_unfounded(node->operands[k], founded);
    return found;
}

/* Definitions that need each other round a circle without a fixed line exist nowhere. */
static bool check_starts(parser *p) {
    const definition_form *defined = p->model->definitions.at;
    size_t count = p->model->definitions.count, unfounded = SIZE_MAX;
    bool *founded = memory_new(p->ctx, count, sizeof *founded);
    for (bool changed = founded != NULL; changed;) {
        changed = false;
        unfounded = SIZE_MAX;
        for (size_t k = 0; k < count; k++) {
            size_t needed = founded[k] || defined[k].fixed_count
                                ? SIZE_MAX
                                : needs_unfounded(defined[k].general, founded);
            changed |= !founded[k] && needed == SIZE_MAX;
            founded[k] = needed == SIZE_MAX;
            unfounded = MIN(unfounded, needed);
        }
    }
    memory_free(p->ctx, founded);
    if (unfounded == SIZE_MAX)
        return context_ok(p->ctx);
    return parser_fail(
        p, defined[unfounded].where,
        "`%s` uses itself and has no starting value, so it exists nowhere\nadd one, as in `let %s[0] = 0`",
        defined[unfounded].name, defined[unfounded].name);
}

bool finish_definitions(parser *p) {
    for (size_t k = 0; k < p->lets.count; k++)
        if (p->lets.at[k].carried != SIZE_MAX)
            p->model->definitions.at[p->lets.at[k].carried].general = p->lets.at[k].parsed;
    return p->model->definitions.count == 0 || (gather_fixed_lines(p) && check_starts(p));
}
