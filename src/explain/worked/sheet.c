#include "explain/worked/sheet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Numbers stay so short that their memory need not be counted. */
enum { MOST_BITS = 200, TERMS_FOR_AN_ENTRY = 12, WIDEST_TERMS = 64, WIDEST_EQUATION = 94 };

worksheet *worksheet_new(ways_context *ctx) {
    worksheet *sheet = memory_new(ctx, 1, sizeof *sheet);
    if (sheet) {
        sheet->book.ctx = ctx;
        mpq_inits(sheet->price, sheet->scratch, NULL);
    }
    return sheet;
}

static void drop_entries(worksheet *sheet, size_t count) {
    while (sheet->count > count)
        mpq_clear(sheet->entries[--sheet->count].value);
    size_t kept = 0;
    for (size_t k = 0; k < sheet->terms.count; k++)
        if (sheet->terms.at[k].to < count)
            sheet->terms.at[kept++] = sheet->terms.at[k];
    sheet->terms.count = kept;
    sheet->answer = sheet->divisor = NO_ID;
}

void worksheet_free(worksheet *sheet) {
    if (!sheet)
        return;
    ways_context *ctx = sheet->book.ctx;
    drop_entries(sheet, 0);
    mpq_clears(sheet->price, sheet->scratch, NULL);
    arena_free(ctx, &sheet->book.pool);
    problem_free(ctx, sheet->owned);
    MEMORY_FREE_ALL(ctx, sheet->terms.at, sheet);
}

void sheet_neutral_price(worksheet *sheet) {
    mpq_set_ui(sheet->price, sheet->combine == COMBINE_SUM, 1);
}

void sheet_reset(worksheet *sheet, const problem *sample, combining combine, size_t room) {
    drop_entries(sheet, 0);
    arena_free(sheet->book.ctx, &sheet->book.pool);
    sheet->book.pool = (arena){0};
    sheet->sample = sample;
    sheet->combine = combine;
    sheet->room = room;
    sheet->letters = (phrase_list){0};
    sheet->full = sheet->cut = sheet->sorts_rows = false;
    sheet_neutral_price(sheet);
}

bool sheet_sample_fits(const worksheet *sheet, size_t most_cells, size_t most_symbols) {
    const problem *sample = sheet->sample;
    double cells = (double)sample->rows * (double)sample->columns;
    return cells > 0 && cells <= (double)most_cells && sample->symbols.count <= most_symbols;
}

void sheet_cut(worksheet *sheet, size_t count) {
    drop_entries(sheet, count);
    sheet->full = false;
    sheet->cut = true;
}

uint32_t sheet_entry_for(worksheet *sheet, const char *name, const char *row, const char *column) {
    for (size_t k = sheet->count; k-- > 0;)
        if (strcmp(sheet->entries[k].name, name) == 0)
            return (uint32_t)k;
    sheet->full |= sheet->count == sheet->room || !context_ok(sheet->book.ctx);
    if (sheet->full)
        return NO_ID;
    sheet_entry *made = &sheet->entries[sheet->count];
    *made = (sheet_entry){.name = name, .row = row, .column = column};
    mpq_init(made->value);
    return (uint32_t)sheet->count++;
}

uint32_t sheet_answer(worksheet *sheet) {
    return sheet->answer = sheet_entry_for(sheet, "answer", NULL, NULL);
}

static bool is_short(const mpq_t number) {
    return fraction_bits(number) <= MOST_BITS;
}

void sheet_charge(worksheet *sheet, const mpq_t amount) {
    sheet->full |= !is_short(amount) || !is_short(sheet->price);
    if (!sheet->full)
        (sheet->combine == COMBINE_SUM ? mpq_mul : mpq_add)(sheet->price, sheet->price, amount);
}

static void take_price(worksheet *sheet, sheet_entry *entry) {
    if (sheet->combine == COMBINE_SUM)
        mpq_add(entry->value, entry->value, sheet->price);
    else if (!entry->terms || (mpq_cmp(sheet->price, entry->value) > 0) == (sheet->combine == COMBINE_MAX))
        mpq_set(entry->value, sheet->price);
    entry->terms++;
    sheet->full |= !is_short(entry->value);
}

void sheet_add_product(worksheet *sheet, uint32_t to, const uint32_t *from, size_t count, const char *by) {
    ways_context *ctx = sheet->book.ctx;
    sheet->full |=
        to == NO_ID || !is_short(sheet->price) || sheet->terms.count >= TERMS_FOR_AN_ENTRY * sheet->room;
    bool reached = true;
    for (size_t k = 0; k < count; k++)
        reached &= from[k] != NO_ID && sheet->entries[from[k]].terms;
    if (!sheet->full && reached) {
        sheet_term term = {to, count,
                           count ? arena_copy(ctx, &sheet->book.pool, from, count, sizeof *from) : NULL,
                           phrase_fraction(&sheet->book, sheet->price), by};
        for (size_t k = 0; k < count; k++)
            sheet_charge(sheet, sheet->entries[from[k]].value);
        if (context_ok(ctx) && LIST_PUSH(ctx, &sheet->terms, term))
            take_price(sheet, &sheet->entries[to]);
    }
    sheet_neutral_price(sheet);
}

void sheet_add_times(worksheet *sheet, uint32_t to, uint32_t from, int64_t times) {
    if (!times)
        return;
    mpq_set_si(sheet->price, times, 1);
    sheet_add(sheet, to, from, "");
}

bool sheet_result(const worksheet *sheet, mpq_t result) {
    if (sheet->answer == NO_ID || (sheet->combine != COMBINE_SUM && !sheet->entries[sheet->answer].terms) ||
        (sheet->divisor != NO_ID && !mpq_sgn(sheet->entries[sheet->divisor].value)))
        return false;
    mpq_set(result, sheet->entries[sheet->answer].value);
    if (sheet->divisor != NO_ID)
        mpq_div(result, result, sheet->entries[sheet->divisor].value);
    return true;
}

static bool begins_number(const char *at) {
    return isdigit((unsigned char)at[*at == '-']);
}

/* Numbers within the labels go by their values. */
static int compare_labels(const void *left, const void *right) {
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    while (*a && *b) {
        if (begins_number(a) && begins_number(b)) {
            char *ends[2];
            int64_t one = strtoll(a, &ends[0], 10), other = strtoll(b, &ends[1], 10);
            if (one != other)
                return one < other ? -1 : 1;
            a = ends[0];
            b = ends[1];
        } else if (*a == *b) {
            a++, b++;
        } else {
            break;
        }
    }
    return (unsigned char)*a - (unsigned char)*b;
}

phrase_list sheet_labels(worksheet *sheet, bool of_rows) {
    phrase_list labels = {0};
    for (const sheet_entry *entry = sheet->entries; entry < sheet->entries + sheet->count; entry++)
        if (entry->row && !phrase_listed(&labels, of_rows ? entry->row : entry->column))
            phrase_push(&sheet->book, &labels, of_rows ? entry->row : entry->column);
    if (labels.count && (sheet->sorts_rows || !of_rows))
        qsort((void *)labels.at, labels.count, sizeof *labels.at, compare_labels);
    return labels;
}

static const char *term_words(worksheet *sheet, const sheet_term *term, bool by_names) {
    phrasebook *book = &sheet->book;
    bool multiplies = sheet->combine == COMBINE_SUM;
    phrase_list parts = {0};
    bool shows_price = !term->count || strcmp(term->price, multiplies ? "1" : "0") != 0;
    if (shows_price && multiplies)
        phrase_push(book, &parts, term->price);
    for (size_t k = 0; k < term->count; k++) {
        const sheet_entry *from = &sheet->entries[term->from[k]];
        phrase_add(book, &parts, !by_names && multiplies && mpq_sgn(from->value) < 0 ? "(%s)" : "%s",
                   by_names ? from->name : phrase_fraction(book, from->value));
    }
    if (shows_price && !multiplies)
        phrase_push(book, &parts, term->price);
    const char *between = multiplies ? " * " : " + ";
    return phrase_join(book, &parts, between);
}

static const char *terms_words(worksheet *sheet, uint32_t entry, bool by_names) {
    phrasebook *book = &sheet->book;
    phrase_list terms = {0};
    for (size_t k = 0, width = 0; k < sheet->terms.count && width <= WIDEST_TERMS; k++)
        if (sheet->terms.at[k].to == entry) {
            const char *words = term_words(sheet, &sheet->terms.at[k], by_names);
            width += strlen(words) + 3;
            phrase_push(book, &terms,
                        width <= WIDEST_TERMS || terms.count + 1 == sheet->entries[entry].terms ? words
                                                                                                : "...");
        }
    const char *between = sheet->combine == COMBINE_SUM ? " + " : ", ";
    const char *all = phrase_replace(book, phrase_join(book, &terms, between), "+ -", "- ");
    all = phrase_replace(book, all, "- 1 * ", "- ");
    return sheet->combine == COMBINE_SUM || terms.count < 2
               ? all
               : phrase(book, "%s(%s)", sheet->combine == COMBINE_MAX ? "max" : "min", all);
}

const char *sheet_equation(worksheet *sheet, uint32_t entry) {
    const sheet_entry *shown = &sheet->entries[entry];
    const char *sides[] = {terms_words(sheet, entry, true), terms_words(sheet, entry, false),
                           phrase_fraction(&sheet->book, shown->value)};
    const char *made = shown->name;
    for (size_t k = 0; k < COUNT_OF(sides); k++) {
        bool repeats = k + 1 < COUNT_OF(sides) && (!*sides[k] || strcmp(sides[k], sides[k + 1]) == 0);
        bool crowds = k == 1 && strlen(made) + strlen(sides[1]) + strlen(sides[2]) + 6 > WIDEST_EQUATION;
        if (!repeats && !crowds)
            made = sheet_phrase(sheet, "%s = %s", made, sides[k]);
    }
    return made;
}
