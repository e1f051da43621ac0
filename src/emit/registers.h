/* The rules of a sequence as a state of a few numbers: the last cells, and a register for each total, fixed
 * cell and pattern. It is read from the rules as they are written, so it holds for every length even when the
 * states are infinitely many. */
#pragma once

#include "emit/expression.h"
#include "lang/problem.h"

#define OWN_PART "\4"

/* The code may use `length`, the cell's number `place`, its `symbol` and that symbol's index `choice`. It
 * finds the state before the cell in old[], and the one after it in now[]. Starts with `code` and `question`
 * set. */
typedef struct {
    program *code;
    const problem *question;
    bool refused;         /* some rule has no such form */
    bool characters;      /* the symbols are not numbers */
    phrase_list updates;  /* the new value of each part of the state, with OWN_PART for its own old value */
    phrase_list meanings; /* of each part */
    phrase_list breaks;   /* conditions on which the cell breaks a rule */
    phrase_list failures; /* conditions on which the finished sequence does */
    size_t tables;
} registers;

/* Writes the tables of any patterns into the part of the program that is open. */
bool registers_find(registers *state);
