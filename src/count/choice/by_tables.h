/* Weighs the method `eliminate` against those that go in order. */
#pragma once

#include "count/method.h"

/* Plans it. Memory that is too short for the tables is no failure if a sweep may still do. */
bool plan_tables(const count_attempt *like, count_attempt *tables);

/* Makes `best` the best of them all, or refuses a graph that is too wide. */
bool weigh_tables_and_order(count_attempt *best);
