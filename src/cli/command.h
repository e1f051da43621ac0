/* The whole `ways` command, for the programs that run it: `ways` itself, and `ways-mpi`. */
#pragma once

#include "ways.h"

/* The processes that run the same command. The first alone reads the input and writes the output. */
typedef struct {
    int member, members;
    ways_exchange_callback *exchange;
    /* Gives every member the bytes that the first reads from its descriptor; they last until the process
     * ends. False, with errno set, if they cannot be had. */
    bool (*share_input)(int descriptor, const char **bytes, size_t *size);
    /* Called once, at the end: whether this member is the one to report its failure. */
    bool (*should_report)(ways_status status);
} command_team;

/* Call it before any file is opened. If standard input, output or error is closed, a file would otherwise
 * take its number, and be read as the input or have messages written into it. */
void command_fill_closed_streams(void);

/* Returns the exit status. `team` is NULL for a single process. */
int command_run(int count, char **words, const command_team *team);
