/* Finds the shortcut that fits a problem. Each of these is false if none does, and on a failure. */
#pragma once

#include "count/totals/form.h"
#include "count/totals/read/survey.h"

/* The form has been begun. Unless `forced`, it gives up on conditions that a recurrence follows sooner. */
bool shape_of_cells(rule_survey *survey, const duty_choice *duties, bool forced, totals_form *form);
bool shape_of_routes(totals_form *form);

/* The rest is for the files of this folder. */

typedef struct {
    rule_survey *survey;
    totals_form *form;
    bool forced;
    int64_t pinned[MOST_PINNED_SYMBOLS],
        pinned_cells; /* how many cells can hold only that symbol, and in all */
    uint64_t loose;   /* the symbols of one cell that has some but not all */
} shaper;

/* As conditions_scan. It also multiplies the form's states by those that the conditions need. */
bool shaper_scan(shaper *self, const condition *all, size_t count, point_range within, range_list *holding);

/* The states that one condition needs, over these points. */
double shaper_states(shaper *self, condition checked, point_range within);

bool shape_of_census(shaper *self);
