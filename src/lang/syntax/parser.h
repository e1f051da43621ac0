/* What the parts of the parser share. Statements come in any order, so there are two passes: the first
 * declares the names, and the second parses and resolves at once.
 *
 * A function that returns a node gives NULL on failure, and one that takes nodes passes a NULL on. */
#pragma once

#include "base/table/intern.h"
#include "lang/syntax/lexer.h"
#include "lang/tree.h"

typedef enum {
    SYMBOL_NONE,
    SYMBOL_QUOTED, /* a character of a string or a range, whose name a parameter may also have */
    SYMBOL_NAMED,
} symbol_kind;

typedef struct {
    const char *spelling;
    size_t parameter; /* or SIZE_MAX */
    symbol_kind symbol;
    value as_symbol;
} name_entry;

typedef LIST(expr *) expr_list;

typedef struct {
    ways_context *ctx;
    model *model;
    const token *next;
    const statement *statement; /* whose `for` variables are in scope, or NULL */
    size_t nesting, terms;
    bool has_unnamed_tile;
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
bool parser_accept(parser *p, const char *spelling);
bool parser_expect(parser *p, const char *spelling, const char *hint);
bool parser_fail_expected(const parser *p, const char *wanted, const char *hint);
bool parser_expect_end(parser *p, const char *hint);
bool parser_characters(parser *p, const char *hint, character_list *characters);

#define parser_fail(p, ...) fail_at((p)->ctx, WAYS_INVALID, __VA_ARGS__)
#define parser_refuse(p, ...) (message_fail((p)->ctx, WAYS_INVALID, __VA_ARGS__), (expr *)NULL)

/* parser.c: nodes. */

expr *node_new(parser *p, expr_kind kind, span where, size_t count, expr *const *operands);
expr *node_constant(parser *p, value constant, span where);
expr *node_of_parameter(parser *p, expr_kind kind, span where, size_t parameter_index);
expr *node_with_operation(expr *node, operation op);
bool node_push(parser *p, expr *node);

/* Takes as its operands all that was pushed since the stack had `base` nodes. */
expr *node_from_stack(parser *p, expr_kind kind, span where, size_t base);

/* Fails unless the node mentions only what is `allowed`; `role` names it in the message: "a size". */
expr *node_limited(parser *p, expr *node, unsigned allowed, const char *role);

enum { USES_POSITION = USES_ROW | USES_COLUMN | USES_LOOP };

/* names.c */

/* Valid until the next name is looked up. */
name_entry *names_find(parser *p, span spelling);
parameter *names_declare_parameter(parser *p, const token *name, parameter_kind kind);

/* Adds a symbol that is given by name to the model's list; with `again`, it may be there already. */
bool names_declare_symbol(parser *p, span spelling, bool again, value *declared);
bool names_declare_quoted(parser *p, const expr *item);
bool names_list_symbol(parser *p, value symbol, span where);
expr *names_resolve(parser *p, const token *name);

/* Turns a bare name that was taken for a quoted symbol into a parameter, as it stands for a number. */
bool names_make_number(parser *p, expr *node);
void names_settle(parser *p);

/* operands.c: what may stand where, and the forms that comparisons are lowered to. */

bool node_is_slice(const expr *node);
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

/* The index of an EXPR_OR that stands for one test, and so is not split into rules. */
enum { KEPT_WHOLE = 1 };

/* expressions.c */

expr *parse_expression(parser *p);
expr *parse_number(parser *p, unsigned allowed, const char *role);

/* "(" number "," number ")" */
bool parse_offsets(parser *p, unsigned allowed, const char *role, expr *pair[2]);

/* Pushes the members of a set, or else the node. */
bool push_members(parser *p, expr *node);

/* functions.c */

expr *parse_call(parser *p);
expr *parse_subscripts(parser *p, expr *subject);
expr *parse_pattern(parser *p, expr_kind kind);
expr *parse_attacks(parser *p, unsigned allowed);

/* declarations.c: the first pass over a statement, and the second. */

bool declare_let(parser *p);
bool declare_input(parser *p);
bool declare_piece(parser *p);
bool declare_tile(parser *p);
bool parse_let(parser *p);
bool parse_input(parser *p);
bool parse_sequence(parser *p);
bool parse_board(parser *p);
bool parse_paths(parser *p);
bool parse_piece(parser *p);
bool parse_tile(parser *p);

/* lets.c */

bool order_lets(parser *p);

/* statements.c */

bool parse_statements(parser *p, const token_list *tokens);
