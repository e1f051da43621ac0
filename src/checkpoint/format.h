/* The bytes of a checkpoint file: a header and a body, each with its checksum. docs/long-runs.md describes
 * them. */
#pragma once

#include "algebra/integers.h"
#include "checkpoint/checksum.h"

enum { CHECKPOINT_VERSION = 1, HEADER_BYTES = 11 * WORD_BYTES };
enum { KIND_ANSWERS = 1, KIND_SNAPSHOT = 2 };

typedef struct {
    uint64_t version, kind, model;
    uint64_t question, modulus, fingerprint, position; /* of a snapshot; else 0 */
    uint64_t body_size, body_checksum;
} checkpoint_header;

void header_write(const checkpoint_header *header, char *bytes);

/* False if the HEADER_BYTES are damaged. */
bool header_read(const char *bytes, checkpoint_header *header);

/* Terms and residues alike are the answer to a question under a modulus. Starts as {0}. */
typedef struct {
    intern_table keys;
    integers values;
} answer_table;

/* NULL if it is not known. */
mpz_srcptr answers_find(const answer_table *known, uint64_t question, uint64_t modulus);

void answers_free(ways_context *ctx, answer_table *known);

/* Appends one record to the body of a file of answers. */
bool answer_write(text *body, uint64_t question, uint64_t modulus, const mpz_t answer);

/* Adds the answers of a whole file to the table. If the file is damaged or of another kind, it adds none and
 * clears *sound. It fails only for lack of memory. */
bool checkpoint_parse(ways_context *ctx, const char *bytes, size_t size, answer_table *known, bool *sound);
