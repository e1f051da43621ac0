/* A journal counts terms so that no finished work is done twice: neither after a restart, which the
 * checkpoint survives, nor by two members of a team. The methods see it as a ledger. */
#pragma once

#include "checkpoint/team.h"
#include "checkpoint/term.h"

typedef struct journal journal;

typedef struct {
    char *folder; /* of the checkpoint, or NULL */
    double snapshot_seconds;
    team_link team;
} journal_settings;

/* The settings and the pool outlive it. */
journal *journal_open(ways_context *ctx, const journal_settings *settings, const model *parsed,
                      counter_pool *counting);

/* Saves what is finished, even after a failure, and frees. */
void journal_close(journal *kept);

/* The members agree whether they will all work on this term, by sharing out its residues. */
bool journal_agree_on_sharing(journal *kept, const term_job *job, bool only_term, bool *jointly);
bool journal_count_jointly(journal *kept, const term_job *job, mpz_t answer);

/* Member k counts job k, of at most as many as there are members, and each gets all the answers. */
bool journal_count_round(journal *kept, const term_job *jobs, size_t count, integers *answers);
