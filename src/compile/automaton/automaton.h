/* A pattern, or a list of words, as a deterministic automaton whose states are made when they are reached. It
 * reads the whole sequence, and pays out its matches as they become certain; wrapping is hidden inside. */
#pragma once

#include "base/table/record.h"
#include "lower/lowered.h"

typedef struct automaton automaton;

/* The start; and the state from which nothing more is ever paid. */
enum { AUTOMATON_START = 1, AUTOMATON_SPENT = 0 };

typedef struct {
    uint32_t state;
    uint32_t paid;
} automaton_step;

/* For TRACK_MATCHES the payments add up to its value. For TRACK_PATTERN and TRACK_WORDS they add up
 * to 0 or 1: after paying, the state is AUTOMATON_SPENT. The sequence is not empty. */
automaton *automaton_new(ways_context *ctx, const problem *question, const lowered *node,
                         const int64_t *loops);

/* No stretch of so many cells may weigh more than `most`. */
typedef struct {
    int64_t length, most;
    bool wraps;
} window_bound;

/* It pays 1 if some stretch does, given the weights of the symbols. The sequence is at least that long. */
automaton *automaton_of_window(ways_context *ctx, window_bound bound, const uint32_t *weights,
                               uint32_t symbols);
void automaton_free(ways_context *ctx, automaton *reader);

/* It reads the symbols of one class alike. */
uint32_t automaton_class_of(const automaton *reader, uint32_t symbol);

/* `last` is set for the sequence's last cell, and the state after it is AUTOMATON_SPENT. */
bool automaton_read(ways_context *ctx, automaton *reader, uint32_t state, uint32_t symbol, bool last,
                    automaton_step *step);

/* A large automaton numbers its states as it meets them, so saved states need that numbering saved too. These
 * four are as in archive.h. A small automaton is the same in every run: it adds nothing to the hash or the
 * words. */
uint64_t automaton_fingerprint(const automaton *reader, uint64_t hash);
size_t automaton_archive_size(const automaton *reader);
bool automaton_archive_write(ways_context *ctx, const automaton *reader, word_list *out);
bool automaton_archive_read(ways_context *ctx, automaton *reader, record *rest);
