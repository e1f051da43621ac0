/* A worksheet is a recurrence worked through on a small problem: named entries, each with the terms that make
 * it. A term is a product of earlier entries and a price, or for a best value their sum. */
#pragma once

#include "explain/phrase.h"

enum { MOST_ENTRIES = 400 };

typedef enum { COMBINE_SUM, COMBINE_MAX, COMBINE_MIN } combining;

typedef struct {
    const char *name, *row, *column; /* one without a row stays out of the table */
    mpq_t value;
    size_t terms; /* nothing reaches an entry that has none */
} sheet_entry;

typedef struct {
    uint32_t to;
    size_t count;
    const uint32_t *from;
    const char *price, *by; /* `by` is the choice in words, or "" */
} sheet_term;

typedef struct {
    phrasebook book;
    const problem *sample;
    problem *owned; /* the sample, unless that is the user's */
    combining combine;
    size_t room, count;
    sheet_entry entries[MOST_ENTRIES];
    LIST(sheet_term) terms;
    mpq_t price, scratch; /* the caller sets the price of the next term */
    bool full;            /* an entry or a number did not fit */
    bool cut;             /* so only the first rows are kept, and there is no answer */
    bool sorts_rows;      /* else they are shown as they were made; columns are always sorted */
    phrase_list letters;  /* what the letters of a formula are for the sample, as "N = 4" */
    uint32_t answer;      /* an entry, or NO_ID */
    uint32_t divisor;     /* of an average; or NO_ID */
} worksheet;

worksheet *worksheet_new(ways_context *ctx);
void worksheet_free(worksheet *sheet);

/* Empties it, for so many entries at most. */
void sheet_reset(worksheet *sheet, const problem *sample, combining combine, size_t room);

/* Whether the sample has cells, and no more cells or symbols than these. */
bool sheet_sample_fits(const worksheet *sheet, size_t most_cells, size_t most_symbols);

#define sheet_phrase(sheet, ...) phrase(&(sheet)->book, __VA_ARGS__)

/* Finds the entry, or adds it. NO_ID once the sheet is full. */
uint32_t sheet_entry_for(worksheet *sheet, const char *name, const char *row, const char *column);

/* Adds a term, and then makes the price neutral again. It does nothing if any entry is NO_ID. */
void sheet_add_product(worksheet *sheet, uint32_t to, const uint32_t *from, size_t count, const char *by);

static inline void sheet_add(worksheet *sheet, uint32_t to, uint32_t from, const char *by) {
    sheet_add_product(sheet, to, &from, 1, by);
}

static inline void sheet_start(worksheet *sheet, uint32_t to) {
    sheet_add_product(sheet, to, NULL, 0, "");
}

/* As sheet_add with a whole price. A price of 0 adds no term. */
void sheet_add_times(worksheet *sheet, uint32_t to, uint32_t from, int64_t times);
void sheet_neutral_price(worksheet *sheet);

/* Multiplies the price by the amount, or for a best value adds that. */
void sheet_charge(worksheet *sheet, const mpq_t amount);

/* The entry `answer`, which the sheet then has for its answer. */
uint32_t sheet_answer(worksheet *sheet);

/* Drops the entries from this one on. */
void sheet_cut(worksheet *sheet, size_t count);

/* Sets the answer, divided for an average. False if there is none. */
bool sheet_result(const worksheet *sheet, mpq_t result);

/* The labels of the table's rows or columns, in the order that they are shown. */
phrase_list sheet_labels(worksheet *sheet, bool of_rows);

/* "dp[2][5] = max(dp[1][5], dp[1][2] + 4) = max(3, 3 + 4) = 7" */
const char *sheet_equation(worksheet *sheet, uint32_t entry);
