/* Turns a lowered expression into a condition on totals. */
#pragma once

#include "count/totals/condition.h"

typedef enum { INDEX_REFUSED, INDEX_FIXED, INDEX_VARIABLE } index_use;

typedef struct condition_scope condition_scope;
struct condition_scope {
    scope at; /* its row counts with INDEX_FIXED */
    index_use index;
    int64_t rows; /* unless 0: what needs only i, and is the same from 1 up to this, becomes a constant */
    /* Gives the node for a read of cells, or for LOWERED_AT; or NO_ID. May be NULL. */
    uint32_t (*read)(const condition_scope *names, const lowered *node);
    void *job;
};

/* Each gives a node, or NO_ID for what it cannot express, for a NO_ID, and on a failure. */
uint32_t condition_compile(condition_set *set, const lowered *node, const condition_scope *names);
uint32_t condition_variable(condition_set *set, uint32_t variable);
uint32_t condition_member(condition_set *set, uint32_t operand, const value_set *members, scope at);
uint32_t condition_truth(condition_set *set, uint32_t operand, bool negated);

/* Of what reads no cell. False on a fault, which is not recorded. */
bool condition_integer(const condition_set *set, const lowered *node, scope at, int64_t *number);
