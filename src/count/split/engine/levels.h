/* Keeps floats and ranged numbers within what their lanes can hold, by rescaling all the counts at once. */
#pragma once

#include "count/split/engine/pool.h"

/* For floats: the bits of the largest count, or a little more. */
double engine_measure(const pass_engine *engine, count_vector *counts);

/* Makes room for the levels of ranged numbers to fall and to rise by so much, and takes it that they do. */
bool engine_make_room(pass_engine *engine, count_vector *counts, double fall, double rise);

/* Makes whatever room the pass needs. */
bool engine_prepare_numbers(pass_engine *engine, const pass *half, count_vector *counts);
