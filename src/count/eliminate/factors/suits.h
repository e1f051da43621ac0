/* Tells from the rules alone, and so at once, which problems are worth making tables for. */
#pragma once

#include "lang/problem.h"

/* Whether it is a sequence or a graph, with a symbol, and with some cells but not too many. */
bool eliminate_can_hold(const problem *question);

/* Whether it is also a graph, or has rules that name pairs of cells in no regular way. */
bool eliminate_suits(const problem *question);
