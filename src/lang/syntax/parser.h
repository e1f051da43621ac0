/* What the parts of the parser share. Statements come in any order, so there are two passes: the first
 * declares the names, and the second parses and resolves at once.
 *
 * A function that returns a node gives NULL on failure, and one that takes nodes passes a NULL on. */
#pragma once

#include "base/table/intern.h"
#include "lang/lexer/lexer.h"
#include "lang/tree.h"

typedef enum {
    SYMBOL_NONE,
    SYMBOL_QUOTED, /* a character of a string or a range, whose name a parameter may also have */
    SYMBOL_NAMED,
} symbol_kind;

typedef struct {
    const char *spelling;
    size_t parameter; /* or SIZE_MAX */
    size_t let;       /* its place in parser.lets, plus 1; or 0 */
    symbol_kind symbol;
    value as_symbol;
} name_entry;

typedef LIST(expr *) expr_list;

/* A `let` that is no parameter. */
typedef struct {
    const char *spelling;
    const token *name, *body; /* where it is first named, and its general line after the `=` */
    bool indexed;
    bool numeric;   /* its general line never gives a named symbol */
    size_t open;    /* not 0 while it is being parsed */
    size_t carried; /* its index in model->definitions, or SIZE_MAX */
    expr *parsed;
} let_entry;

typedef struct {
    size_t definition;
    fixed_line line;
    span where;
} line_entry;

/* A `for` variable, or the i or j of a definition that is written out. */
typedef struct {
    const char *spelling;
    expr *stands_for; /* NULL where i or j is itself again */
} variable;

typedef struct {
    ways_context *ctx;
    model *model;
    const source *source; /* of the tokens */
    const token *next;
    statement *statement;
    LIST(variable) variables; /* the innermost is last */
    size_t first_visible;     /* of those, as a `let`'s text does not see where it is used */
    /* What the row and the column are called. In a graph, the second is the hidden `for` over the edges. */
    const char *index_names[2];
    bool lists_edges;          /* the statement is an `edge`, whose `for`s may be called u, v and e */
    bool step_is_parameter[2]; /* di or dj stands where no move is */
    size_t slots;              /* that the `for`s round this place have taken */
    bool exact;                /* fractions may stand here, as it may turn out to be an exact place */
    LIST(let_entry) lets;
    LIST(line_entry) fixed_lines;
    size_t open_definitions;
    span otherwise;
    const token *choice; /* the word `choose`, or NULL */
    size_t nesting, terms;
    bool has_unnamed_tile, has_blocked;
    intern_table spellings;
    LIST(name_entry) names; /* by the number of the spelling */
    word_list scratch;
    expr_list stack; /* operands of the nodes that are being parsed */
    expr_list
        tentative; /* bare names that were taken for quoted symbols; their index is the name's, plus 1 */
} parser;

void parser_free(parser *p);

/* parser.c: tokens. */

span parser_span(const parser *p, const token *of);
span parser_since(const parser *p, const token *first); /* up to the last token that was taken */
span parser_quoted(const parser *p, const token *string);
bool parser_is(const parser *p, const token *found, const char *spelling);
bool parser_at(const parser *p, const char *spelling);
bool parser_at_quotes(const parser *p);
bool parser_accept(parser *p, const char *spelling);
bool parser_expect(parser *p, const char *spelling, const char *hint);
bool parser_fail_expected(const parser *p, const char *wanted, const char *hint);
bool parser_expect_end(parser *p, const char *hint);
bool parser_characters(parser *p, const char *hint, character_list *characters);

#define parser_fail(p, ...) fail_at((p)->ctx, WAYS_INVALID, __VA_ARGS__)
#define parser_refuse(p, ...) (message_fail((p)->ctx, WAYS_INVALID, __VA_ARGS__), (expr *)NULL)

/* parser.c: nodes. */

expr *node_new(parser *p, expr_kind kind, span where, size_t count, expr *const *operands);
expr *node_copy(parser *p, const expr *node, span where);

/* A copy that is worked out in 64 bits wherever it stands. */
expr *node_floored(parser *p, const expr *node, span where);

/* Lets a problem keep the node's value, if that is the same everywhere. */
expr *node_memoized(parser *p, expr *node);
expr *node_constant(parser *p, value constant, span where);
expr *node_of_parameter(parser *p, expr_kind kind, span where, size_t parameter_index);
expr *node_of_step(parser *p, size_t which, span where);
expr *node_with_operation(expr *node, operation op);
bool node_push(parser *p, expr *node);

/* Takes as its operands all that was pushed since the stack had `base` nodes. */
expr *node_from_stack(parser *p, expr_kind kind, span where, size_t base);

/* Fails unless the node mentions only what is `allowed`; `role` names it in the message: "a size". */
expr *node_limited(parser *p, expr *node, unsigned allowed, const char *role);

enum { USES_INDICES = USES_ROW | USES_COLUMN | USES_STEP, USES_POSITION = USES_INDICES | USES_LOOP };

/* names.c */

/* Valid until the next name is looked up. */
name_entry *names_find(parser *p, span spelling);
let_entry *names_let(parser *p, const token *name);
bool names_fail_declared(parser *p, const token *name, span first);
parameter *names_declare_parameter(parser *p, const token *name, parameter_kind kind);

/* Adds a parameter that no name stands for. */
bool names_add_parameter(parser *p, parameter added);

/* Adds a symbol that is given by name to the model's list; with `again`, it may be there already. */
bool names_declare_symbol(parser *p, span spelling, bool again, value *declared);
bool names_declare_quoted(parser *p, const expr *item);
bool names_list_symbol(parser *p, value symbol, span where);

/* The binding lasts until p->variables is cut back. */
bool names_bind(parser *p, const char *spelling, expr *stands_for);
expr *names_bound(const parser *p, const char *spelling);

/* Whether it is `x` or an index, which no declaration can hide. */
bool names_is_fixed(const parser *p, const token *name);

/* Also takes the indices of a definition. */
expr *names_resolve(parser *p, const token *name);

/* Turns a bare name that was taken for a quoted symbol into a parameter, as it stands for a number. */
bool names_make_number(parser *p, expr *node);
void names_settle(parser *p);

/* operands.c: what may stand where, and the forms that comparisons are lowered to. */

bool node_is_slice(const expr *node);
bool node_may_be_named(const parser *p, const expr *node);

/* Fails if something in it needs exact arithmetic. */
expr *in_64_bits(parser *p, expr *node);
expr *as_value(parser *p, expr *node);
expr *as_number(parser *p, expr *node);
expr *as_index(parser *p, expr *node);
expr *as_slice(parser *p, expr *node, const char *function);
expr *as_set(parser *p, expr *node);
expr *as_word(parser *p, expr *node, bool several);
bool only_for_sequences(parser *p, span where, const char *feature);
expr *make_arithmetic(parser *p, operation op, expr *left, expr *right, span where);
expr *make_comparison(parser *p, operation op, expr *left, expr *right, span where);
expr *make_membership(parser *p, expr *wanted, expr *set, span where);

/* Of an input slice. `other` is the set of a count, a product's modulus, or NULL. */
expr *make_input_fold(parser *p, over_kind over, expr *slice, expr *other, span where);
expr *make_input_count(parser *p, expr *set, expr *slice, span where);
expr *make_length(parser *p, expr *items, span where);

/* The index of an EXPR_OR that stands for one test, and so is not split into rules. */
enum { KEPT_WHOLE = 1 };

/* expressions.c */

expr *parse_expression(parser *p);
expr *parse_without_if(parser *p);
expr *parse_number(parser *p, unsigned allowed, const char *role);

/* "(" number "," number ")" */
bool parse_offsets(parser *p, unsigned allowed, const char *role, expr *pair[2]);

/* Pushes the members of a set, or else the node. */
bool push_members(parser *p, expr *node);

/* functions.c */

expr *parse_call(parser *p);
expr *parse_pattern(parser *p, expr_kind kind);
expr *parse_attacks(parser *p, unsigned allowed);

/* If the word is no attack, `other` is one more word that it may be a misspelling of, or NULL. */
bool push_named_attack(parser *p, const char *wanted, const char *other, const char *hint);

/* subscripts.c */

/* Returns how many there are, and 0 on failure. */
size_t parse_indices(parser *p, expr *indices[2]);
expr *parse_subscripts(parser *p, expr *subject);
expr *make_cells(parser *p, expr *const indices[2], size_t count, span where);
expr *make_element(parser *p, size_t array_index, size_t count, expr *const *indices, span where);
expr *make_word(parser *p, size_t array_index, expr *which, span where);

/* The index brought onto a side that wraps; axis 0 is the rows. */
expr *make_wrapped(parser *p, expr *index, size_t axis);

/* loops.c */

bool parser_at_loop(const parser *p, const token *at);

/* Gives its variable. */
expr *add_counter(parser *p, statement *repeated, loop counted, span where);

/* Binds their variables. `allowed` is what the ranges and the `if` may mention. */
bool parse_loops(parser *p, statement *repeated, unsigned allowed);
expr *parse_terms(parser *p, over_kind over, const token *loops, span where);
expr *make_over(parser *p, const statement *repeated, over_kind over, expr *body, expr *modulus, span where);

/* definitions.c, in the order of the passes. */

bool find_definitions(parser *p, const token *begin, const token *end);
bool declare_definition(parser *p, let_entry *let);
bool carry_fixed_lines(parser *p, const token *begin, const token *end);
bool parse_definition(parser *p, let_entry *let);
expr *use_definition(parser *p, let_entry *let, const token *name);
bool finish_definitions(parser *p);

/* measures.c */

bool parse_weight(parser *p);
bool parse_goal(parser *p);
bool parse_otherwise(parser *p);
bool parse_modulus(parser *p);
bool parse_digits(parser *p);
bool parse_statistic(parser *p, const token_list *tokens);
bool parse_up_to(parser *p);
bool parse_observe(parser *p);
bool check_classes(parser *p); /* after all the statements, and `--by` */

/* declarations.c: the first pass over a statement, and the second. */

bool declare_let(parser *p);
bool declare_input(parser *p);
bool declare_piece(parser *p);
bool declare_tile(parser *p);
bool parse_let(parser *p);
bool parse_input(parser *p);
bool check_ragged_inputs(parser *p); /* after all the statements */
bool parse_sequence(parser *p);
bool parse_board(parser *p);
bool parse_paths(parser *p);
bool parse_piece(parser *p);
bool parse_tile(parser *p);

/* routes.c */

bool parse_marking(parser *p);
bool parse_move(parser *p);
bool parse_steps(parser *p);
void find_step_parameters(parser *p, const token *begin, const token *end);

/* graphs.c */

bool declare_graph(parser *p);
bool parse_edge(parser *p);
bool parse_edges(parser *p);

/* Makes the parameter that was declared last a graph file. */
bool declare_graph_file(parser *p);

/* What follows `graph` or `paths`. */
bool parse_vertices(parser *p);

/* The N of a graph file. */
expr *make_vertex_count(parser *p, const expr *graph, span where);

/* Gives the number of a vertex that is written as a number or by its name. */
expr *parse_vertex(parser *p, unsigned allowed, const char *role);

/* What the name u, v or e stands for here. */
expr *resolve_graph_index(parser *p, const token *name);

/* In a graph of symbols, what uses u or e is parsed again from `first`, inside one more `for` that is added
 * to `repeated`. With `choose`, so is what uses v alone. Gives anything else as it is. */
expr *parse_over_edges(parser *p, expr *node, const token *first, statement *repeated,
                       expr *(*parse)(parser *p));

/* The same for the vertices alone, whatever else it uses. */
expr *parse_over_vertices(parser *p, expr *node, const token *first, statement *repeated,
                          expr *(*parse)(parser *p));
expr *add_vertex_counter(parser *p, statement *repeated, span where);

/* connect/ */

bool declare_choice(parser *p);
bool parse_choose(parser *p);

/* Adds the rules that `choose` stands for, after all the others. */
bool finish_choice(parser *p);

/* Fails at an `of`. */
bool refuse_choice_symbols(parser *p);

/* These read a function's arguments. On a board with `choose`, the last reads those of `sum` or `count`. */
expr *parse_components(parser *p, span where);
expr *parse_joined_points(parser *p, span where);
expr *parse_degree(parser *p, span where);
expr *parse_link(parser *p, span where);
expr *parse_edge_count(parser *p, bool counted, span where);
expr *refuse_board_cells(parser *p, span where);

/* On a graph with `choose`: what names a missing cell just if the vertex does not exist. */
expr *name_vertex(parser *p, expr *vertex, span where);

/* hints/habits.c: what to write in place of a word from elsewhere; NULL if it is none of those. */
const char *hint_for_function(const parser *p, const token *name);
const char *hint_for_statement(const parser *p, const token *first);

/* hints/unquoted.c. Each takes the first token of a rule's condition. The first follows a failure to parse
 * it, and puts a better message in that one's place if it is a pattern without quotes. It returns false. */
bool refuse_unquoted_pattern(parser *p, const token *first);
void warn_of_unquoted_digits(parser *p, const token *first);

/* lets.c */

bool order_lets(parser *p);

/* statements.c */

/* On a board of tiles, fails if it reads more of the cells than the numbers of named tiles. */
bool check_tiling_rule(parser *p, const expr *node);

/* `statistic` is the tokens of `count --by`, or NULL. */
bool parse_statements(parser *p, const token_list *tokens, const token_list *statistic);
