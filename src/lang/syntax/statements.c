/* The passes over the statements, and those statements that declare nothing. */
#include "lang/syntax/parser.h"

#include "base/text/suggest.h"

#include <inttypes.h>

static bool check_tile_name(parser *p, const expr *name) {
    if (name->kind == EXPR_VALUE && name->constant.named)
        return true;
    suggestion near = suggest_begin(name->where.source->text + name->where.offset, name->where.length);
    for (size_t k = 0; k < p->names.count; k++)
        if (p->names.at[k].symbol != SYMBOL_NONE)
            suggest_offer(&near, p->names.at[k].spelling);
    return parser_fail(p, name->where, "`" SPAN_FORMAT "` is not the name of a tile\n%s",
                       SPAN_TEXT(name->where), suggest_hint(&near, "name one, as in `tile d = 1 by 2`"));
}

/* Rules about a tiling see how many tiles there are of each name, and nothing else of the cells. */
bool check_tiling_rule(parser *p, const expr *node) {
    if (p->model->family != FAMILY_TILES || !(node->uses & USES_CELLS))
        return true;
    if (node->kind == EXPR_COUNT && node->operands[1]->kind == EXPR_WHOLE) {
        const expr *names = node->operands[0];
        for (size_t k = 0; k < names->count; k++)
            if (!check_tile_name(p, names->operands[k]))
                return false;
        return true;
    }
    if (node->kind == EXPR_CELL || node->kind == EXPR_PLACES || node->kind == EXPR_TOTAL ||
        node_is_slice(node))
        return parser_fail(
            p, node->where,
            "a rule about a tiling can only count tiles\nname one, as in `tile d = 1 by 2`, and "
            "use count(d)");
    for (size_t k = 0; k < node->count; k++)
        if (!check_tiling_rule(p, node->operands[k]))
            return false;
    return true;
}

/* One condition as it is written, and with the statement that it has if a graph checks it at each vertex, or
 * at each edge. */
enum { AS_WRITTEN, ON_VERTICES, ON_EDGES, READINGS };

static bool add_rules(parser *p, const rule_form *readings) {
    const expr *condition = readings->condition;
    size_t reading = condition->uses & USES_STEP  ? ON_EDGES
                     : condition->uses & USES_ROW ? ON_VERTICES
                                                  : AS_WRITTEN;
    if (condition->kind != (readings->forbidden ? EXPR_OR : EXPR_AND) || condition->index == KEPT_WHOLE)
        return LIST_PUSH(p->ctx, &p->model->rules, readings[reading]);
    for (size_t k = 0; k < condition->count; k++) {
        rule_form parts[READINGS];
        for (size_t r = 0; r < READINGS; r++)
            parts[r] =
                (rule_form){readings[r].statement, readings[r].condition->operands[k], readings->forbidden};
        if (!add_rules(p, parts))
            return false;
    }
    return true;
}

static statement *statement_to_extend(parser *p, bool extended) {
    return extended ? arena_copy(p->ctx, &p->model->pool, p->statement, 1, sizeof *p->statement)
                    : p->statement;
}

static expr *parse_condition(parser *p) {
    return as_number(p, parse_expression(p));
}

/* rule = ("require" | "forbid") condition */
static bool parse_rule(parser *p) {
    const token *first = p->next;
    bool forbidden = parser_is(p, first - 1, "forbid");
    statement *each_vertex = statement_to_extend(p, model_chooses_on_graph(p->model)),
              *each_edge = statement_to_extend(p, p->model->on_graph);
    expr *condition = each_vertex && each_edge ? parse_condition(p) : NULL;
    if (!condition)
        return false;
    expr *on_vertices = parse_over_vertices(p, condition, first, each_vertex, parse_condition);
    const expr *on_edges = on_vertices && condition->uses & USES_STEP
                               ? parse_over_edges(p, condition, first, each_edge, parse_condition)
                               : on_vertices;
    return on_edges && check_tiling_rule(p, condition) &&
           add_rules(p, (rule_form[]){{p->statement, condition, forbidden},
                                      {each_vertex, on_vertices, forbidden},
                                      {each_edge, on_edges, forbidden}});
}

/* wrap = "wrap" [("i" | "j") {"," ("i" | "j")}] */
static bool parse_wrap(parser *p) {
    static const char hint[] = "`wrap i` joins top and bottom, `wrap j` left and right, and `wrap i, j` both";
    if (p->model->family == FAMILY_SEQUENCE) {
        parser_accept(p, "i");
        p->model->wrap_rows = true;
        return parser_expect_end(p, "a sequence takes a plain `wrap`");
    }
    do {
        if (parser_accept(p, "i"))
            p->model->wrap_rows = true;
        else if (parser_accept(p, "j"))
            p->model->wrap_columns = true;
        else
            return parser_fail_expected(p, "`i` or `j`", hint);
    } while (parser_accept(p, ","));
    return parser_expect_end(p, hint);
}

enum {
    IN_SEQUENCE = 1 << FAMILY_SEQUENCE,
    IN_BOARD = 1 << FAMILY_BOARD | 1 << FAMILY_PIECES | 1 << FAMILY_TILES,
    IN_MAP = 1 << FAMILY_PATHS,
    ON_GRAPH = FAMILY_PATHS + 1, /* a family's bit is shifted so far */
    IN_GRAPH = IN_SEQUENCE << ON_GRAPH,
    IN_GRAPH_PATHS = IN_MAP << ON_GRAPH,
    IN_PATHS = IN_MAP | IN_GRAPH_PATHS,
    IN_ANY = IN_SEQUENCE | IN_BOARD | IN_GRAPH | IN_PATHS,
};

typedef struct {
    const char *word;
    bool (*declare)(parser *p), (*parse)(parser *p);
    unsigned families;
    bool repeats; /* it may end in `for` */
} statement_kind;

/* The first four say what is counted. */
enum { SHAPE_KINDS = 4 };

static const statement_kind kinds[] = {
    {"sequence", NULL, parse_sequence, IN_SEQUENCE, false},
    {"board", NULL, parse_board, IN_BOARD, false},
    {"paths", declare_graph, parse_paths, IN_PATHS, false},
    {"graph", declare_graph, parse_sequence, IN_GRAPH, false},
    {"let", declare_let, parse_let, IN_ANY, false},
    {"input", declare_input, parse_input, IN_ANY, false},
    {"mod", NULL, parse_modulus, IN_ANY, false},
    {"require", NULL, parse_rule, IN_ANY, true},
    {"forbid", NULL, parse_rule, IN_ANY, true},
    {"weight", NULL, parse_weight, IN_ANY, true},
    {"maximize", NULL, parse_goal, IN_ANY, false},
    {"maximise", NULL, parse_goal, IN_ANY, false},
    {"minimize", NULL, parse_goal, IN_ANY, false},
    {"minimise", NULL, parse_goal, IN_ANY, false},
    {"average", NULL, parse_goal, IN_ANY, false},
    {"up", NULL, parse_up_to, IN_ANY, false},
    {"observe", NULL, parse_observe, IN_SEQUENCE | IN_BOARD, true},
    {"otherwise", NULL, parse_otherwise, IN_ANY, false},
    {"digits", NULL, parse_digits, IN_ANY, false},
    {"wrap", parse_wrap, parse_wrap, IN_SEQUENCE | IN_BOARD, false}, /* definitions must know of it early */
    {"piece", declare_piece, parse_piece, IN_BOARD, false},
    {"tile", declare_tile, parse_tile, IN_BOARD, true},
    {"blocked", NULL, parse_marking, IN_BOARD | IN_PATHS, false},
    {"move", NULL, parse_move, IN_MAP, true},
    {"slide", NULL, parse_move, IN_MAP, true},
    {"start", NULL, parse_marking, IN_PATHS, false},
    {"end", NULL, parse_marking, IN_PATHS, false},
    {"steps", NULL, parse_steps, IN_PATHS, false},
    {"edges", NULL, parse_edges, IN_GRAPH | IN_GRAPH_PATHS, false},
    {"edge", NULL, parse_edge, IN_GRAPH | IN_GRAPH_PATHS, true},
    {"choose", declare_choice, parse_choose, 1 << FAMILY_BOARD | IN_GRAPH, false},
};

static const statement_kind *kind_of(parser *p, const token *first) {
    for (size_t k = 0; k < COUNT_OF(kinds); k++)
        if (parser_is(p, first, kinds[k].word))
            return &kinds[k];
    suggestion near = suggest_begin(p->model->source.text + first->offset, first->length);
    for (size_t k = 0; k < COUNT_OF(kinds); k++)
        suggest_offer(&near, kinds[k].word);
    const char *hint = hint_for_statement(p, first);
    if (!hint)
        hint = suggest_hint(&near, "a statement starts with a word such as input, let, sequence, board, "
                                   "paths, require, forbid or mod; `ways help language` lists them");
    if (parser_is(p, first, "and") || parser_is(p, first, "or") || parser_is(p, first, "for"))
        hint = "a line goes on only inside brackets, and after a comma, `and` or `or`";
    else if (parser_is(p, first + 1, "="))
        hint = "a parameter is defined with `let`";
    span where = parser_span(p, first);
    parser_fail(p, where, "there is no statement `" SPAN_FORMAT "`\n%s", SPAN_TEXT(where), hint);
    return NULL;
}

static span statement_span(parser *p, const token *first) {
    return (span){&p->model->source, first->offset, token_end_of(first)->offset - first->offset};
}

static bool finish_statement(parser *p, const statement_kind *kind) {
    static const char *const words[] = {"and", "or", "in", "fixed", "rotated"};
    suggestion near = suggest_begin(p->model->source.text + p->next->offset, p->next->length);
    suggest_offer_all(&near, words + (kind->parse == parse_tile ? 3 : 0), kind->parse == parse_tile ? 2 : 3);
    const char *hint = suggest_hint(&near, "put each statement on its own line, or join them with `;`");
    if (parser_at(p, "for"))
        hint = kind->repeats
                   ? "as in `for k in 1..n`"
                   : "only require, forbid, weight, observe, tile, edge, move and slide take a `for`; for "
                     "many cells, write "
                     "`where (i, j) in ARRAY`";
    else if (parser_at(p, ",") && kind->parse == parse_rule)
        hint = "join conditions with `and` or `or`";
    else if (kind->parse == parse_rule &&
             (parser_at(p, "if") || parser_at(p, "where") || parser_at(p, "when")))
        hint = "a rule with a condition is written `forbid CONDITION and ...`; `if` needs an `else`, or a "
               "`for` before it";
    return parser_expect_end(p, hint);
}

/* Follows a failure to parse a shape, and tells its cause if that is a third side. */
static bool refuse_third_side(parser *p, const token *first, const statement_kind *kind) {
    size_t sides = 1;
    for (const token *at = first; at < p->next; at = token_after(at))
        sides += parser_is(p, at, "by");
    if (p->ctx->status != WAYS_INVALID || sides != 2 || !parser_at(p, "by"))
        return false;
    context_recover(p->ctx);
    return parser_fail(p, parser_span(p, p->next), "three dimensions are not supported\n%s",
                       kind->parse == parse_paths
                           ? "number the cells as the vertices of `paths N`, and give each move as an `edge`"
                           : "number the cells as the vertices of a `graph`, with an `edge` between "
                             "neighbours; dominoes are then `choose perfect matching`");
}

/* statement = WORD ... {loop}. The loops are read first, as the rest uses their variables. */
static bool parse_statement(parser *p, const token *first) {
    const statement_kind *kind = kind_of(p, first);
    statement *current = arena_new(p->ctx, &p->model->pool, 1, sizeof *current);
    if (!kind || !current)
        return false;
    current->where = statement_span(p, first);
    p->statement = current;
    const token *loops = first + 1;
    while (loops->kind != TOKEN_END && !(kind->repeats && parser_at_loop(p, loops)))
        loops = token_after(loops);
    p->next = loops;
    p->variables.count = p->slots = 0;
    p->lists_edges = kind->parse == parse_edge;
    if (!parse_loops(p, current, USES_LOOP) || !finish_statement(p, kind) ||
        (current->filter && !LIST_PUSH(p->ctx, &p->model->settings, current->filter)))
        return false;
    p->next = first + 1;
    bool done = kind->parse(p);
    if (done && p->next > loops)
        return parser_fail(p, parser_span(p, loops),
                           "expected a value, but found `for`\nthe `for` comes last");
    done = done && (p->next == loops || finish_statement(p, kind));
    if (!done && (kind->parse == parse_board || kind->parse == parse_paths || kind->parse == parse_tile))
        return refuse_third_side(p, first, kind);
    if (kind->parse != parse_rule)
        return done;
    if (done)
        warn_of_unquoted_digits(p, first + 1);
    return done || refuse_unquoted_pattern(p, first + 1);
}

static bool has_two_sides(const parser *p, const token *shape) {
    const token *at = token_after(shape + (shape[1].kind != TOKEN_END));
    while (at->kind != TOKEN_END && !parser_is(p, at, "by"))
        at = token_after(at);
    return at->kind != TOKEN_END;
}

/* Finds the one statement that says what is counted, and so the family. */
static const token *find_shape(parser *p, const token *first, const token *end) {
    const token *shape = NULL, *filling = NULL;
    for (; first < end; first = token_end_of(first) + 1) {
        const statement_kind *kind = kind_of(p, first);
        if (!kind)
            return NULL;
        if (kind < kinds + SHAPE_KINDS && shape) {
            parser_fail(p, parser_span(p, first),
                        "the model already says what to count, on line %" PRId64
                        "\nit has exactly one `sequence`, `board`, `graph` or `paths`",
                        span_line(parser_span(p, shape)));
            return NULL;
        }
        shape = kind < kinds + SHAPE_KINDS ? first : shape;
        if (!filling && (kind->parse == parse_piece || kind->parse == parse_tile))
            filling = first;
    }
    if (!shape) {
        parser_fail(
            p, ((span){&p->model->source, 0, 0}),
            "the model does not say what to count\n"
            "add one of `sequence N of SYMBOLS`, `board R by C`, `graph N of SYMBOLS` and `paths R by C`");
        return NULL;
    }
    p->model->on_graph =
        parser_is(p, shape, "graph") || (parser_is(p, shape, "paths") && !has_two_sides(p, shape));
    p->index_names[0] = p->model->on_graph ? "v" : "i";
    p->index_names[1] = p->model->on_graph ? "each edge" : "j";
    p->model->family = parser_is(p, shape, "sequence") || parser_is(p, shape, "graph") ? FAMILY_SEQUENCE
                       : parser_is(p, shape, "paths")                                  ? FAMILY_PATHS
                       : !filling                                                      ? FAMILY_BOARD
                       : parser_is(p, filling, "tile")                                 ? FAMILY_TILES
                                                                                       : FAMILY_PIECES;
    p->model->shape = statement_span(p, shape);
    return shape;
}

static bool refuse_statement(parser *p, const token *first, const statement_kind *kind) {
    family counted = p->model->family;
    bool on_graph = p->model->on_graph;
    const char *shape = counted == FAMILY_PATHS      ? on_graph ? "paths N" : "paths"
                        : on_graph                   ? "graph"
                        : counted == FAMILY_SEQUENCE ? "sequence"
                                                     : "board";
    const char *hint = kind->parse == parse_choose
                           ? "it belongs with `graph N`, or a `board R by C` that holds nothing"
                       : kind->families & IN_GRAPH ? "it belongs with `graph N of SYMBOLS` or `paths N`"
                       : counted == FAMILY_PATHS && on_graph
                           ? "routes go along the `edges` of a graph; a map is `paths R by C`"
                       : counted == FAMILY_PATHS ? "paths are shaped by move, slide, start, end and blocked"
                       : on_graph && kind->families & IN_GRAPH_PATHS
                           ? "it belongs with `paths N`; here a rule can fix a vertex's symbol"
                       : on_graph                      ? "a graph is shaped by `edges` and `edge`"
                       : !(kind->families & ~IN_PATHS) ? "it belongs with `paths R by C`"
                                                       : "it belongs with `board R by C`, and R may be 1";
    return parser_fail(p, parser_span(p, first), "a `%s` model has no `%s`\n%s", shape, kind->word, hint);
}

static bool declare_statement(parser *p, const token *first) {
    const statement_kind *kind = kind_of(p, first);
    family counted = p->model->family;
    if (!kind)
        return false;
    if (!(kind->families >> (counted + (p->model->on_graph ? ON_GRAPH : 0)) & 1))
        return refuse_statement(p, first, kind);
    if ((kind->parse == parse_piece && counted != FAMILY_PIECES) ||
        (kind->parse == parse_tile && counted != FAMILY_TILES))
        return parser_fail(
            p, parser_span(p, first),
            "a board holds pieces or tiles, but not both\na tile of 1 by 1 can stand for a piece");
    p->has_blocked |= parser_is(p, first, "blocked");
    p->next = first + 1;
    return !kind->declare || kind->declare(p);
}

bool parse_statements(parser *p, const token_list *tokens, const token_list *statistic) {
    const token *begin = tokens->at, *end = tokens->count ? begin + tokens->count : begin;
    const token *shape = find_shape(p, begin, end);
    if (!shape || !find_definitions(p, begin, end))
        return false;
    find_step_parameters(p, begin, end);
    for (const token *first = begin; first < end; first = token_end_of(first) + 1)
        if (!declare_statement(p, first))
            return false;
    if (!carry_fixed_lines(p, begin, end) || !parse_statement(p, shape) || /* these declare the symbols */
        (p->choice && !parse_statement(p, p->choice)))
        return false;
    for (const token *first = begin; first < end; first = token_end_of(first) + 1)
        if (first != shape && first != p->choice && !parse_statement(p, first))
            return false;
    if (!finish_choice(p) || (statistic && !parse_statistic(p, statistic)))
        return false;
    names_settle(p);
    return finish_definitions(p) && check_ragged_inputs(p) && order_lets(p);
}
