/* The statements that say what to work out about the outcomes, which of them count as one, and where their
 * arithmetic is exact.
 *
 * Whether a part is exact is known only once all that stands round it has been read: `1/2` is, but not in
 * `1/2 % 3`. So a weight is parsed with fractions allowed anywhere, and then judged from its root down. */
#include "lang/syntax/parser.h"

#include <inttypes.h>
#include <string.h>

static bool folds_exactly(const expr *node) {
    return node->op != OP_REMAINDER && (node->over == OVER_SUM || node->over == OVER_PRODUCT ||
                                        node->over == OVER_MIN || node->over == OVER_MAX);
}

/* Whether it can be exact, and if so sets a bit for each of its first operands that is exact with it. */
static bool can_be_exact(const expr *node, unsigned *operands) {
    enum { FIRST = 1, SECOND = 2, THIRD = 4 };
    expr_kind kind = node->kind;
    bool has_terms = kind == EXPR_TOTAL || kind == EXPR_OVER;
    *operands = kind == EXPR_OPERATION ? FIRST | SECOND
                : kind == EXPR_IF      ? SECOND | THIRD
                : kind == EXPR_NUMBER  ? SECOND
                : has_terms            ? FIRST
                                       : 0;
    if (kind == EXPR_OPERATION)
        return node->op != OP_REMAINDER && node->op != OP_GCD && node->op != OP_XOR &&
               !is_comparison(node->op);
    if (has_terms || kind == EXPR_SUM || kind == EXPR_PRODUCT || kind == EXPR_EXTREME ||
        kind == EXPR_INPUT_FOLD)
        return folds_exactly(node);
    return kind == EXPR_IF || kind == EXPR_FRACTION || kind == EXPR_INPUT_FRACTION ||
           (kind == EXPR_NUMBER && node->count == 2);
}

/* The marked nodes are copies, as the others may also stand elsewhere. */
static expr *made_exact(parser *p, expr *node) {
    unsigned exact_operands;
    if (!node || node->floored || !can_be_exact(node, &exact_operands))
        return in_64_bits(p, node);
    expr *copy = node_copy(p, node, node->where);
    for (size_t k = 0; copy && k < copy->count; k++, exact_operands >>= 1) {
        expr *operand = node->operands[k];
        if (!(copy->operands[k] = exact_operands & 1 ? made_exact(p, operand) : in_64_bits(p, operand)))
            return NULL;
    }
    if (copy)
        copy->exact = true;
    return node->memo ? node_memoized(p, copy) : copy; /* its exact value may be another */
}

static expr *parse_measured(parser *p, bool exact) {
    p->exact = exact;
    expr *node = as_number(p, parse_expression(p));
    p->exact = false;
    node = exact ? made_exact(p, node) : node;
    return node && check_tiling_rule(p, node) ? node : NULL;
}

static expr *parse_factor(parser *p) {
    return parse_measured(p, true);
}

/* weight = "weight" number */
bool parse_weight(parser *p) {
    const token *first = p->next;
    const expr *factor = parse_over_edges(p, parse_factor(p), first, p->statement, parse_factor);
    return factor && LIST_PUSH(p->ctx, &p->model->weights, (rule_form){p->statement, factor, false});
}

static const expr *parse_of_whole_outcome(parser *p, bool exact, const char *role) {
    const expr *node = parse_measured(p, exact);
    if (!node || !(node->uses & USES_INDICES))
        return node;
    return parser_refuse(p, node->where,
                         "%s has one value for a whole outcome, so it has no %s\n"
                         "to add over all the places, write total(" SPAN_FORMAT ")",
                         role,
                         p->model->on_graph       ? "`u`, `v` or `e`"
                         : node->uses & USES_STEP ? "`di` or `dj`"
                                                  : "`i` or `j`",
                         SPAN_TEXT(node->where));
}

static bool fail_second(parser *p, const char *what, span first) {
    return parser_fail(p, p->statement->where, "the model already has %s, on line %" PRId64 "\nkeep one",
                       what, span_line(first));
}

/* goal = ("maximize" | "maximise" | "minimize" | "minimise" | "average") number */
bool parse_goal(parser *p) {
    const token *word = p->next - 1;
    goal_form *goal = &p->model->goal;
    if (goal->kind != GOAL_NONE)
        return fail_second(p, "a goal", goal->where);
    goal->kind = parser_is(p, word, "average")                                      ? GOAL_AVERAGE
                 : parser_is(p, word, "maximize") || parser_is(p, word, "maximise") ? GOAL_MAXIMIZE
                                                                                    : GOAL_MINIMIZE;
    goal->where = p->statement->where;
    return (goal->expression = parse_of_whole_outcome(p, goal->kind == GOAL_AVERAGE, "a goal")) != NULL;
}

/* otherwise = "otherwise" (STRING | number) */
bool parse_otherwise(parser *p) {
    if (p->otherwise.source)
        return fail_second(p, "an `otherwise`", p->otherwise);
    p->otherwise = p->statement->where;
    if (p->next->kind == TOKEN_STRING) {
        span quoted = parser_quoted(p, p->next++);
        char *copy = arena_new(p->ctx, &p->model->pool, quoted.length + 1, 1);
        p->model->otherwise.text =
            copy ? memcpy(copy, quoted.source->text + quoted.offset, quoted.length) : NULL;
        return copy != NULL;
    }
    return (p->model->otherwise.number = parse_number(p, 0, "`otherwise`")) != NULL;
}

static bool parse_number_format(parser *p, const expr **setting, const char *what, const char *role) {
    if (*setting)
        return fail_second(p, what, (*setting)->where);
    if (p->model->modulus || p->model->digits)
        return parser_fail(
            p, p->statement->where,
            "`digits` and `mod` do not go together\nkeep one; --digits or --mod replaces it for one run");
    return (*setting = parse_number(p, 0, role)) != NULL;
}

/* mod = "mod" number */
bool parse_modulus(parser *p) {
    return parse_number_format(p, &p->model->modulus, "a `mod`", "the modulus");
}

/* digits = "digits" number */
bool parse_digits(parser *p) {
    return parse_number_format(p, &p->model->digits, "`digits`", "the number of digits");
}

bool parse_statistic(parser *p, const token_list *tokens) {
    p->source = &p->model->statistic_source;
    p->next = tokens->at;
    p->variables.count = p->slots = 0;
    span where = {p->source, 0, p->source->size};
    for (size_t k = 0; k < p->model->parameters.count; k++)
        if (p->model->parameters.at[k].kind == PARAMETER_CASES)
            return parser_fail(
                p, where, "--by does not go with cases\nit prints many lines, so ask for one case at a time");
    return (p->model->statistic = parse_of_whole_outcome(p, false, "--by")) &&
           parser_expect_end(p, "--by takes one expression");
}

static bool parse_motion(parser *p) {
    model *parsed = p->model;
    span where = parser_span(p, p->next);
    bool in_line = parsed->family == FAMILY_SEQUENCE;
    unsigned named = parser_accept(p, "rotation")     ? in_line ? UP_TO_SHIFT : UP_TO_ROTATION
                     : parser_accept(p, "reflection") ? UP_TO_REFLECTION
                     : parser_accept(p, "shift")      ? UP_TO_SHIFT
                     : parser_accept(p, "renaming")   ? UP_TO_RENAMING
                                                      : 0;
    parsed->up_to |= named;
    if (!named)
        return parser_fail_expected(p, "`rotation`, `reflection`, `shift` or `renaming`",
                                    "as in `up to rotation, reflection`");
    if (named == UP_TO_RENAMING)
        return ((in_line || parsed->family == FAMILY_BOARD) && !p->choice) ||
               parser_fail(p, where,
                           "only symbols can be renamed\npieces, tiles and edges take only motions");
    if (parsed->on_graph)
        return parser_fail(p, where, "a graph has no motions\nit takes only `up to renaming`");
    return named != UP_TO_SHIFT || parsed->wrap_rows || parsed->wrap_columns ||
           parser_fail(p, where, "`" SPAN_FORMAT "` needs ends that are joined\nadd %s", SPAN_TEXT(where),
                       in_line ? "`wrap`" : "`wrap i`, `wrap j` or `wrap i, j`");
}

static void note_merging(parser *p) {
    if (!p->model->merging.source)
        p->model->merging = p->statement->where;
}

/* up_to = "up" "to" MOTION {"," MOTION} */
bool parse_up_to(parser *p) {
    if (p->model->family == FAMILY_PATHS)
        return parser_fail(p, p->statement->where,
                           "`up to` does not go with `paths`\nit is for sequences, boards and graphs");
    note_merging(p);
    bool ok = parser_expect(p, "to", "as in `up to rotation`") && parse_motion(p);
    while (ok && parser_accept(p, ","))
        ok = parse_motion(p);
    return ok && parser_expect_end(p, "part the motions with commas");
}

/* observe = "observe" value */
bool parse_observe(parser *p) {
    if (p->model->family == FAMILY_TILES)
        return parser_fail(p, p->statement->where,
                           "`observe` does not go with tiles\nit is for symbols and pieces");
    note_merging(p);
    const expr *seen = as_value(p, parse_expression(p));
    return seen && LIST_PUSH(p->ctx, &p->model->observed, (rule_form){p->statement, seen, false});
}

bool check_classes(parser *p) {
    const model *parsed = p->model;
    bool observes = parsed->observed.count > 0;
    const char *clash = parsed->weights.count                        ? "`weight`"
                        : parsed->goal.kind == GOAL_AVERAGE          ? "`average`"
                        : observes && parsed->goal.kind != GOAL_NONE ? "a goal"
                        : observes && parsed->statistic              ? "--by"
                        : observes && parsed->up_to                  ? "`up to`"
                                                                     : NULL;
    return !parsed->merging.source || !clash ||
           parser_fail(p, observes ? parsed->observed.at[0].statement->where : parsed->merging,
                       "`%s` does not go with %s\nleave one of them out", observes ? "observe" : "up to",
                       clash);
}
