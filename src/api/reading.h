/* One call's pass over a query's input: the query's own values, and those that have been read so far. */
#pragma once

#include "api/api.h"
#include "input/input.h"

typedef struct {
    ways_context *ctx;
    const ways_query *query;
    binding *given;
    input_reader *in;   /* NULL until something must be read */
    size_t passed_over; /* a parameter that stays without a value, or SIZE_MAX */
    bool case_is_open;  /* the one case has been taken, and the input may still close the cases */
    bool renews;        /* one problem can serve all the cases */
    problem *spare;     /* that one, between two uses; or NULL */
} reading;

/* Close it even if it fails. */
bool reading_open(reading *pass, const ways_query *query);
void reading_close(reading *pass);

/* The problem for the values so far, or NULL on failure. Free it, or hand it back to be used again. */
problem *reading_problem(reading *pass);
void reading_recycle(reading *pass, problem *question);

/* The reader, which is opened on first use. NULL on failure. */
input_reader *reading_reader(reading *pass);

/* Gives values to the model's inputs number first to end - 1. */
bool reading_take(reading *pass, size_t first, size_t end);

/* Begins another case, after `done` of them; or finishes, and *found is false. *next is the first input of it
 * that is still to be taken. */
bool reading_next_case(reading *pass, int64_t done, size_t *next, bool *found);

/* Whether the case of this number is known to be the last. */
bool reading_is_last_case(const reading *pass, int64_t number);

/* Fails if something was read, and more is left. */
bool reading_finish(reading *pass);

/* Fails if the query has a range; `what` is the command that cannot take one. */
bool reading_refuse_ranges(const ways_query *query, const char *what);

/* The input is read once, so this fails if one of its sizes follows a parameter that varies. */
bool reading_check_sizes(const ways_query *query, size_t varying);

/* Fails, before anybody is kept typing, if a parameter lacks a value that the input cannot give. */
bool reading_check_values(const ways_query *query);

/* Reads all the input of a call that answers one question, but does not finish. */
bool reading_take_one_case(reading *pass, const char *what);
