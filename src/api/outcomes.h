/* The inside of a ways_outcomes. */
#pragma once

#include "api/reading.h"
#include "outcome/space.h"

struct ways_outcomes {
    ways_context *ctx;
    problem *question;
    space *all;
    outcome item;
    text written;
};

/* Reads one case of the input. Unless more is to be read after it, nothing may be left over. */
ways_outcomes *outcomes_open(reading *pass, const char *what, bool input_goes_on);
