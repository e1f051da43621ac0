/* What the parts of problem_new share. */
#pragma once

#include "lang/problem.h"
#include "lang/tree.h"

typedef struct {
    ways_context *ctx;
    problem *question;
    size_t repeats_left;
    size_t steps;
} builder;

/* `loops` lasts only for the call. */
typedef bool repeat_visitor(builder *build, const void *form, const int64_t *loops);

/* Visits each repeat of the statement's `for`s, the last of them varying fastest. */
bool builder_repeat(builder *build, const statement *repeated, repeat_visitor *visit, const void *form);

bool build_symbols(builder *build);
bool build_blocked(builder *build);
bool build_choice(builder *build);
bool build_graph(builder *build);
bool build_tiles(builder *build);

/* Fails if the model takes all the columns of a graph file at once, and they hold more than integers. */
bool check_graph_reads(builder *build, size_t table);

/* Gives each PARAMETER_VERTEX its number. */
bool pick_vertices(builder *build);
