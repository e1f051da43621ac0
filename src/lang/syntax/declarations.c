/* The statements that bring in names: parameters, and the symbols of a sequence or a board. */
#include "lang/syntax/parser.h"

#include <inttypes.h>
#include <string.h>

static bool expect_name(parser *p, const char *hint) {
    if (p->next->kind != TOKEN_NAME)
        return parser_fail_expected(p, "a name", hint);
    p->next++;
    return true;
}

/* The name was declared in the first pass. Parameters may be added later, so only its index lasts. */
static bool take_parameter(parser *p, size_t *index) {
    const name_entry *entry = names_find(p, parser_span(p, p->next++));
    *index = entry ? entry->parameter : 0;
    return entry != NULL;
}

bool declare_let(parser *p) {
    static const char hint[] = "as in `let k = 3`";
    let_entry *let = names_let(p, p->next);
    if (let)
        return declare_definition(p, let);
    return expect_name(p, hint) && names_declare_parameter(p, p->next - 1, PARAMETER_LET) &&
           parser_expect(p, "=", hint);
}

/* let = "let" NAME "=" number */
bool parse_let(parser *p) {
    let_entry *let = names_let(p, p->next);
    if (let)
        return parse_definition(p, let);
    size_t index;
    if (!take_parameter(p, &index))
        return false;
    p->next++;
    const expr *definition = parse_number(p, 0, "a parameter");
    p->model->parameters.at[index].definition = definition;
    return definition != NULL;
}

/* Steps over the sizes, which may use names that are declared further down. */
static size_t count_dimensions(parser *p) {
    if (!parser_at(p, "["))
        return 0;
    const token *end = token_after(p->next);
    size_t count = 1;
    for (p->next++; p->next < end; p->next = token_after(p->next))
        count += parser_at(p, ",");
    return count;
}

static bool declare_cases(parser *p, parameter *declared) {
    for (size_t k = 0; k < p->model->parameters.count; k++) {
        const parameter *earlier = &p->model->parameters.at[k];
        if (earlier->kind == PARAMETER_CASES && earlier->open_ended)
            return parser_fail(p, declared->where,
                               "the cases already begin on line %" PRId64 "\ncases do not nest",
                               span_line(earlier->where));
        if (earlier->kind == PARAMETER_CASES)
            return parser_fail(p, declared->where, "the number of cases is already `%s`\ncases do not nest",
                               earlier->name);
    }
    declared->kind = PARAMETER_CASES;
    return true;
}

/* kind = ["of" STRING | "as" ("text" | "fraction") | "cases"] */
static bool declare_kind(parser *p, parameter *declared) {
    if (parser_accept(p, "of")) {
        if (declared->dimensions == 0)
            return parser_fail(
                p, declared->where,
                "characters need a size\nwrite `input %s[n] of \"...\"`, or `input %s as text`",
                declared->name, declared->name);
        declared->kind = PARAMETER_CHARACTERS;
        return parser_characters(p, "as in `input map[r, c] of \".#\"`", &declared->characters) &&
               (declared->characters.count > 0 ||
                parser_fail(p, parser_span(p, p->next - 1),
                            "the list of characters is empty\n"
                            "name every character that the input may hold"));
    }
    if (parser_accept(p, "as")) {
        if (parser_accept(p, "fraction")) {
            declared->kind = declared->dimensions ? PARAMETER_FRACTIONS : PARAMETER_FRACTION;
            return true;
        }
        if (declared->dimensions > 1)
            return parser_fail(p, declared->where,
                               "a list of words has one size\nfor a map, write `input %s[r, c] of \".#\"`",
                               declared->name);
        declared->kind = declared->dimensions ? PARAMETER_WORDS : PARAMETER_WORD;
        declared->dimensions = 1;
        return parser_expect(p, "text",
                             "as in `input s as text`, `input p as fraction` or `input g as graph`");
    }
    if (declared->dimensions > 0)
        declared->kind = PARAMETER_INTEGERS;
    return declared->dimensions > 0 || !parser_accept(p, "cases") || declare_cases(p, declared);
}

static bool at_until(const parser *p) {
    return parser_at(p, "cases") && parser_is(p, p->next + 1, "until");
}

static void skip_item(parser *p) {
    while (p->next->kind != TOKEN_END && !parser_at(p, ","))
        p->next = token_after(p->next);
}

static bool declare_until(parser *p) {
    const token *first = p->next;
    p->next += 2;
    parameter cases = {.name = "cases until", .where = parser_since(p, first), .open_ended = true};
    skip_item(p);
    return declare_cases(p, &cases) && LIST_PUSH(p->ctx, &p->model->inputs, p->model->parameters.count) &&
           names_add_parameter(p, cases);
}

static bool declare_item(parser *p) {
    static const char rows_hint[] = "as in `input (w, v)[n]`, which reads n rows of two numbers";
    size_t first = p->model->parameters.count;
    bool several = parser_accept(p, "(");
    do {
        if (!expect_name(p, several ? rows_hint : "as in `input n, k`") ||
            !names_declare_parameter(p, p->next - 1, PARAMETER_INTEGER) ||
            !LIST_PUSH(p->ctx, &p->model->inputs, p->model->parameters.count - 1))
            return false;
    } while (several && parser_accept(p, ","));
    if (several && !parser_expect(p, ")", rows_hint))
        return false;
    parameter *declared = &p->model->parameters.at[first];
    declared->dimensions = count_dimensions(p);
    if (several && declared->dimensions != 1)
        return parser_fail(p, declared->where, "names in brackets take one size\n%s", rows_hint);
    if (declared->dimensions > 2)
        return parser_fail(
            p, declared->where,
            "an array has one size or two\nas in a[n] or a[r, c]; three dimensions are not supported");
    if (parser_at(p, "as") && parser_is(p, p->next + 1, "graph"))
        return declare_graph_file(p);
    if (!declare_kind(p, declared))
        return false;
    if (several && declared->kind != PARAMETER_INTEGERS && declared->kind != PARAMETER_FRACTIONS)
        return parser_fail(p, declared->where, "names in brackets stand for numbers\n%s", rows_hint);
    for (parameter *other = declared + 1; other < LIST_END(&p->model->parameters); other++)
        *other =
            (parameter){other->name, declared->kind, other->where, .dimensions = 1, .continues_row = true};
    return true;
}

bool declare_input(parser *p) {
    do {
        if (!(at_until(p) ? declare_until(p) : declare_item(p)))
            return false;
    } while (parser_accept(p, ","));
    return parser_expect_end(p, "commas separate inputs, and one may end in `of \"...\"`, `as text`, `as "
                                "fraction`, `as graph` or `cases`");
}

/* until = "cases" "until" ("end" | number) */
static bool parse_until(parser *p) {
    p->next += 2;
    if (parser_at(p, "end") && (p->next[1].kind == TOKEN_END || parser_is(p, p->next + 1, ",")))
        return parser_accept(p, "end");
    if (p->next->kind == TOKEN_END)
        return parser_fail_expected(p, "`end` or a condition", "as in `input cases until n == 0`");
    const expr *condition = parse_number(p, 0, "the end of the cases");
    for (size_t k = 0; k < p->model->parameters.count; k++)
        if (p->model->parameters.at[k].open_ended)
            p->model->parameters.at[k].until = condition;
    return condition != NULL;
}

/* Gives the size to the parameters `first` to `last`. */
static bool parse_size(parser *p, size_t first, size_t last, size_t side) {
    const expr *size = parse_number(p, side ? USES_ROW : 0, side ? "a row's length" : "a size");
    if (!size)
        return false;
    parameter *all = p->model->parameters.at;
    bool bare = size->kind == EXPR_PARAMETER && all[size->index].kind == PARAMETER_FREE;
    if (bare && !all[size->index].measured_by)
        all[size->index].measured_by = first + 1;
    for (size_t k = first; k <= last; k++) {
        all[k].sizes[side] = size;
        all[k].size_names[side] = bare ? size->index + 1 : 0;
        all[k].ragged = size->uses & USES_ROW;
    }
    return true;
}

/* item = (NAME | "(" NAME {"," NAME} ")") ["[" number ["," number] "]"] kind */
static bool parse_item(parser *p) {
    size_t first, side = 0;
    bool several = parser_accept(p, "(");
    if (!take_parameter(p, &first))
        return false;
    size_t last = first;
    for (; several && !parser_accept(p, ")"); p->next += 2)
        last++;
    if (parser_accept(p, "[")) {
        do {
            if (!parse_size(p, first, last, side++))
                return false;
        } while (parser_accept(p, ","));
        if (!parser_expect(p, "]", "a size is one number, as in a[n]"))
            return false;
    }
    skip_item(p);
    return true;
}

/* input = "input" (until | item) {"," (until | item)} */
bool parse_input(parser *p) {
    do {
        if (!(at_until(p) ? parse_until(p) : parse_item(p)))
            return false;
    } while (parser_accept(p, ","));
    return true;
}

bool check_ragged_inputs(parser *p) {
    for (size_t k = 0; k < p->model->parameters.count; k++) {
        const parameter *declared = &p->model->parameters.at[k];
        if (declared->ragged && (declared->searched[1] || k == p->model->map))
            return parser_fail(
                p, declared->where,
                "the rows of `%s` differ in length, so it is no %s\nread it by index, as in %s[i, j]",
                declared->name, k == p->model->map ? "map for `on`" : "list of pairs", declared->name);
    }
    return true;
}

static bool list_items(parser *p, size_t base) {
    for (size_t k = base; k < p->stack.count; k++) {
        expr *item = p->stack.at[k];
        if ((item->kind != EXPR_RANGE && !as_value(p, item)) || !node_limited(p, item, 0, "a symbol") ||
            !names_declare_quoted(p, item) || !LIST_PUSH(p->ctx, &p->model->symbols, item) ||
            !LIST_PUSH(p->ctx, &p->model->settings, item))
            return false;
    }
    p->stack.count = base;
    return true;
}

/* symbols = [item {"," item}];  item = NAME | value | range | STRING */
static bool parse_symbols(parser *p) {
    if (p->next->kind == TOKEN_END)
        return true;
    do {
        size_t base = p->stack.count;
        value declared;
        if (p->next->kind == TOKEN_NAME && (p->next[1].kind == TOKEN_END || parser_is(p, p->next + 1, ","))) {
            if (!names_declare_symbol(p, parser_span(p, p->next++), false, &declared))
                return false;
        } else if (!push_members(p, parse_expression(p)) || !list_items(p, base)) {
            return false;
        }
    } while (parser_accept(p, ","));
    return parser_expect_end(p, "commas separate the symbols");
}

/* sequence = ("sequence" | "graph") number "of" symbols */
bool parse_sequence(parser *p) {
    const char *hint = p->model->on_graph ? "as in `graph n of 0..1`" : "as in `sequence n of 0..1`";
    if (parser_at(p, "of") && !parser_is(p, p->next + 1, "of"))
        return parser_fail_expected(p, p->model->on_graph ? "the number of vertices" : "a length", hint);
    return (p->model->on_graph ? parse_vertices(p)
                               : (p->model->rows = parse_number(p, 0, "a size")) != NULL) &&
           (p->model->columns = node_constant(p, value_of_integer(1), p->model->shape)) &&
           (p->model->choice.kind ? refuse_choice_symbols(p)
                                  : parser_expect(p, "of", hint) && parse_symbols(p));
}

/* sides = number "by" number */
static bool parse_sides(parser *p, unsigned allowed, const expr **rows, const expr **columns) {
    return (*rows = parse_number(p, allowed, "a size")) &&
           parser_expect(p, "by", "the rows come first, then the columns, as in `3 by 4`") &&
           (*columns = parse_number(p, allowed, "a size"));
}

/* board = "board" sides ["of" symbols] */
bool parse_board(parser *p) {
    if (!parse_sides(p, 0, &p->model->rows, &p->model->columns))
        return false;
    if (p->model->choice.kind)
        return refuse_choice_symbols(p);
    bool filled = p->model->family != FAMILY_BOARD;
    if (filled && parser_at(p, "of"))
        return parser_fail(
            p, parser_span(p, p->next),
            "this board already holds %s\na board has `of SYMBOLS`, pieces or tiles, but only one "
            "of these",
            p->model->family == FAMILY_PIECES ? "pieces" : "tiles");
    return filled ||
           (parser_expect(p, "of", "fill the board: add `of SYMBOLS`, or a `piece` or `tile` statement") &&
            parse_symbols(p));
}

/* paths = "paths" (sides | number) */
bool parse_paths(parser *p) {
    if (p->model->on_graph)
        return parse_vertices(p) &&
               (p->model->columns = node_constant(p, value_of_integer(1), p->model->shape)) &&
               parser_expect_end(p, "a map is `paths R by C`, and a graph is `paths N` with `edges`");
    return parse_sides(p, 0, &p->model->rows, &p->model->columns);
}

bool declare_piece(parser *p) {
    static const source empty = {.name = "", .text = "empty", .size = sizeof "empty" - 1};
    value name;
    if (p->model->symbols.count == 0) {
        const name_entry *entry = names_find(p, (span){&empty, 0, empty.size});
        if (entry && entry->parameter != SIZE_MAX)
            return parser_fail(p, p->model->parameters.at[entry->parameter].where,
                               "`empty` is the symbol of a cell without a piece\nrename the parameter");
        if (!entry || !names_declare_symbol(p, (span){&empty, 0, empty.size}, false, &name))
            return false;
    }
    if (parser_at(p, "attacks") && !parser_is(p, p->next + 1, "attacks"))
        return parser_fail_expected(p, "the piece's name", "as in `piece K attacks king`");
    return expect_name(p, "as in `piece K attacks king`") &&
           names_declare_symbol(p, parser_span(p, p->next - 1), false, &name);
}

/* piece = "piece" NAME ["attacks" attacks] */
bool parse_piece(parser *p) {
    const name_entry *entry = names_find(p, parser_span(p, p->next++));
    if (!entry)
        return false;
    piece_form form = {.name = entry->as_symbol, .where = p->statement->where};
    if (p->next->kind == TOKEN_END)
        form.attacks = node_new(p, EXPR_AROUND, form.where, 0, NULL);
    else if (parser_expect(p, "attacks", "as in `piece K attacks king`"))
        form.attacks = parse_attacks(p, 0);
    for (size_t k = 0; form.attacks && k < form.attacks->count; k++)
        for (size_t side = 0; side < 2; side++)
            if (!LIST_PUSH(p->ctx, &p->model->settings, form.attacks->operands[k]->operands[side]))
                return false;
    return form.attacks && LIST_PUSH(p->ctx, &p->model->pieces, form);
}

/* Integers, so that no rule can name them. */
enum { NO_TILE, UNNAMED_TILE };

static bool at_tile_name(const parser *p) {
    return p->next->kind == TOKEN_NAME && parser_is(p, p->next + 1, "=");
}

bool declare_tile(parser *p) {
    value name;
    span where = parser_span(p, p->next - 1);
    if (p->model->symbols.count == 0 && !names_list_symbol(p, value_of_integer(NO_TILE), where))
        return false;
    if (at_tile_name(p))
        return names_declare_symbol(p, parser_span(p, p->next), true, &name);
    bool listed = p->has_unnamed_tile;
    p->has_unnamed_tile = true;
    return listed || names_list_symbol(p, value_of_integer(UNNAMED_TILE), where);
}

static bool parse_drawing(parser *p, span *drawing) {
    static const char hint[] = "draw cells as `#` and gaps as `.`, with `/` between the rows: \"#./##\"";
    *drawing = parser_quoted(p, p->next++);
    const char *marks = drawing->source->text + drawing->offset;
    size_t valid = strspn(marks, "#./");
    if (valid < drawing->length)
        return parser_fail(p, ((span){drawing->source, drawing->offset + valid, 1}),
                           "this character is no part of a drawing\n%s", hint);
    return memchr(marks, '#', drawing->length) ||
           parser_fail(p, parser_span(p, p->next - 1), "this tile has no cell\n%s", hint);
}

static bool note_tile_settings(parser *p, const tile_form *form) {
    for (size_t k = 0; k < form->statement->loop_count; k++)
        if (!LIST_PUSH(p->ctx, &p->model->settings, form->statement->loops[k].first) ||
            !LIST_PUSH(p->ctx, &p->model->settings, form->statement->loops[k].last))
            return false;
    return !form->height || (LIST_PUSH(p->ctx, &p->model->settings, form->height) &&
                             LIST_PUSH(p->ctx, &p->model->settings, form->width));
}

/* tile = "tile" [NAME "="] (STRING | sides) ["fixed" | "rotated"] */
bool parse_tile(parser *p) {
    tile_form form = {.statement = p->statement, .name = value_of_integer(UNNAMED_TILE)};
    if (at_tile_name(p)) {
        const name_entry *entry = names_find(p, parser_span(p, p->next));
        if (!entry)
            return false;
        form.name = entry->as_symbol;
        p->next += 2;
    }
    if (p->next->kind == TOKEN_STRING ? !parse_drawing(p, &form.drawing)
                                      : !parse_sides(p, USES_LOOP, &form.height, &form.width))
        return false;
    form.freedom = parser_accept(p, "fixed")     ? TURN_NEVER
                   : parser_accept(p, "rotated") ? TURN_ONLY
                                                 : TURN_AND_FLIP;
    return note_tile_settings(p, &form) && LIST_PUSH(p->ctx, &p->model->tiles, form);
}
