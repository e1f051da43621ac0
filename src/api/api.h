/* The inside of the public handles, and what every public function begins and ends with. */
#pragma once

#include "api/range/range.h"
#include "base/text/json.h"
#include "checkpoint/journal.h"

struct ways_model {
    ways_context *ctx;
    model *parsed;
};

/* Where some input comes from. It has no name until it is set. */
typedef struct {
    char *name;
    int descriptor; /* negative for bytes */
    const char *bytes;
    size_t size;
} input_origin;

struct ways_query {
    ways_context *ctx;
    const model *parsed;
    binding *given; /* one for each parameter; a range has its first value, if that is a number */
    char **typed;   /* the same, for arrays that are set as text; they are read once their sizes are known */
    size_t first_case; /* the first input that is read for each case; 0 without cases */
    range_list ranges;
    bool by_antidiagonals, has_offset;
    int64_t offset;
    bool has_modulus; /* these two then replace the model's `mod` and `digits` */
    uint64_t modulus;
    int64_t digits; /* or -1 */
    count_method method;
    input_origin input, lines;
    journal_settings saving;
};

/* Whether the query itself gives the parameter no value. */
static inline bool query_lacks(const ways_query *query, size_t index) {
    return !query->given[index].given && !query->typed[index];
}

/* Forgets the last call's failure. */
static inline ways_context *api_begin(ways_context *ctx) {
    context_recover(ctx);
    return ctx;
}

/* Gives the status of the call. */
ways_status api_end(ways_context *ctx, bool done);

/* Finds a word in a list, where NULL stands for the first; else fails and names the choices. `kind` is
 * "format" or the like. */
bool api_choose(ways_context *ctx, const char *kind, const char *word, const char *const *choices,
                size_t count, size_t *chosen);

/* By sheet_format. The first two also serve for what is not drawn. */
enum { PLAIN_FORMATS = 2, SHEET_FORMATS = 6 };
extern const char *const sheet_format_names[SHEET_FORMATS];

/* Text on its way to a write callback. */
typedef struct {
    text pending;
    json_writer json; /* into `pending` */
    ways_write_callback *write;
    void *user;
} writer;

/* Begins the public call. */
ways_context *writer_begin(writer *out, ways_context *ctx, ways_write_callback *write, void *user);

/* Hands over what is pending, unless a failure stands. */
bool writer_flush(writer *out);

/* If `done`, closes an open JSON stream and flushes. Then frees, and ends the public call. */
ways_status writer_end(writer *out, bool done);
