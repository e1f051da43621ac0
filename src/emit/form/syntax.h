/* The form as a tree. All of it lies in one arena, so a failure jumps straight back to form_print. */
#pragma once

#include "emit/form/form.h"

#include <setjmp.h>
#include <string.h>

typedef enum {
    FORM_INTEGER,   /* number */
    FORM_CHARACTER, /* number */
    FORM_STRING,    /* word, with its quotes */
    FORM_NAME,
    FORM_CALL,   /* the arguments */
    FORM_INDEX,  /* the subscripts of the array `word` */
    FORM_FIELD,  /* the record */
    FORM_UNARY,  /* word is the operator */
    FORM_BINARY, /* likewise; number is its level */
    FORM_CHOICE, /* condition, then, else */
    FORM_ITEMS,  /* those in braces */

    FORM_VARIABLE, /* its first value; a parameter has none, and number is 1 if it is an array */
    FORM_ARRAY,    /* what fills it, then its sizes; a table and a heap are arrays of those types */
    FORM_ASSIGN,   /* word is the operator; target, value */
    FORM_DO,       /* a call */
    FORM_IF,       /* condition, block, and perhaps another */
    FORM_WHILE,    /* condition, block */
    FORM_FOR,      /* first, last, step, block */
    FORM_JUMP,     /* word is break, continue or return; perhaps a value */
    FORM_COMMENT,
    FORM_BLOCK,

    FORM_FUNCTION, /* a block of parameters, and the body; number is 1 while the parameters are `...` */
    FORM_MACRO,    /* a block of parameters, and the value */
    FORM_RECORD,   /* a block of fields */
    FORM_CONSTANT, /* the value; number is its rank */
} form_kind;

/* How tightly operators bind. */
enum {
    LEVEL_CHOICE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARISON,
    LEVEL_BIT_OR,
    LEVEL_XOR,
    LEVEL_BIT_AND,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_UNARY,
    LEVEL_ATOM,
};

typedef struct form_node form_node;
struct form_node {
    form_kind kind;
    const char *word, *type;
    const char *remark; /* the comment after a statement, or before a definition */
    int64_t number;
    form_node *first, *next;
    bool reached; /* a definition that main needs */
    bool helper;  /* a definition from the library */
    bool shared;  /* a variable that other functions use */
    bool unread;  /* a variable that is set, but never read */
};

#define EACH_CHILD(child, parent)                                                                            \
    for (form_node * (child) = (parent)->first; (child); (child) = (child)->next)

typedef struct {
    ways_context *ctx;
    arena pool;
    jmp_buf failed;
    unsigned variant;
    form_node *opening;     /* a block of the first comments */
    form_node *definitions; /* a block; once they are linked, each comes after those that it needs */
    form_node *globals;     /* a block of copies of the arrays' and shared variables' declarations */
    text *out;
    int depth;
} form;

static inline bool form_is(const form_node *node, form_kind kind, const char *word) {
    return node->kind == kind && strcmp(node->word, word) == 0;
}

static inline bool form_has_type(const form_node *node, const char *type) {
    return node && strcmp(node->type, type) == 0;
}

static inline bool form_is_integer(const form_node *node, int64_t number) {
    return node->kind == FORM_INTEGER && node->number == number;
}

static inline bool form_is_letter(char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

/* Whether it is among the words of a list that spaces part. */
bool form_listed(const char *list, const char *word, size_t length);

const char *form_format(form *tree, const char *format, ...) PRINTF_LIKE(2, 3);
form_node *form_new(form *tree, form_kind kind, const char *word);
form_node *form_integer(form *tree, int64_t number);

/* With its children, but not its siblings. */
form_node *form_copy(form *tree, const form_node *node);

/* Returns the parent. */
form_node *form_append(form_node *parent, form_node *child);

/* Puts `with` in the node's place among its siblings. */
void form_replace(form_node *node, const form_node *with);

/* The first child that has this word, or NULL. */
form_node *form_find(const form_node *parent, const char *word);

/* Whether it calls a function that might stop the program or change something. */
bool form_acts(const form_node *node);

/* Works out what is constant in one node, whose children have had their turn. */
void form_fold(form *tree, form_node *node);
form_node *form_binary(form *tree, const char *sign, int level, const form_node *a, const form_node *b);
