#include "invented.h"

#include "api/api.h"

#include <stdio.h>
#include <string.h>

/* The numbers in an array are from 1 to EVERY_NUMBER, so that they can be vertices or indices. */
enum { EVERY_NUMBER = 3, MOST_VALUES = 400 };

static const char GRAPH[] = "a b 1\nb c 2 x 3\nc a 5\nc c 0\nb a 1\nb d 2\ne\n";

static void write_value(const parameter *declared, uint64_t *seed, text *typed) {
    const character_list *list = &declared->characters;
    int number = (int)random_between(seed, 1, EVERY_NUMBER);
    char bytes[4];
    if (list->count)
        text_bytes(typed, bytes, utf8_encode(list->codes[random_word(seed) % list->count], bytes));
    else if (parameter_holds_fractions(declared))
        text_format(typed, "%d/4 ", number);
    else
        text_format(typed, declared->kind == PARAMETER_WORDS ? "%d0 " : "%d ", number - !declared->sizes[1]);
}

/* It stops early if the array is large, which is then an error in the input. */
static bool write_array(const ways_query *query, const parameter *declared, text *typed) {
    int64_t rows = 1, length = 1, written = 0;
    uint64_t seed = (uint8_t)declared->name[0];
    if (declared->sizes[0] &&
        !binding_evaluate(query->ctx, query->parsed, query->given, declared->sizes[0], &rows))
        return false;
    for (int64_t row = 1; row <= MIN(rows, MOST_VALUES); row++) {
        if (declared->sizes[1] &&
            !binding_evaluate_row(query->ctx, query->parsed, query->given, declared->sizes[1], row, &length))
            return false;
        for (int64_t k = 0; k < length && written < MOST_VALUES; k++, written++)
            write_value(declared, &seed, typed);
        text_add(typed, declared->sizes[1] ? "\n" : "");
    }
    return context_ok(query->ctx);
}

static bool invent_value(ways_query *query, const parameter *declared) {
    if (!parameter_is_array(declared))
        return !ways_query_set_integer(query, declared->name,
                                       declared->kind == PARAMETER_CASES ? 1 : EVERY_NUMBER);
    if (declared->is_graph || declared->kind == PARAMETER_WORD)
        return !ways_query_set(query, declared->name, declared->is_graph ? GRAPH : "101");
    text typed = {.ctx = query->ctx};
    bool done =
        write_array(query, declared, &typed) && !ways_query_set(query, declared->name, text_string(&typed));
    text_free(&typed);
    return done;
}

static bool is_left_out(const char *name, const char *left_out) {
    return left_out && strcmp(name, left_out) == 0;
}

static bool invent_if_lacking(ways_query *query, size_t index, const char *left_out) {
    const parameter *declared = &query->parsed->parameters.at[index];
    return !query_lacks(query, index) || parameter_is_hidden(declared) ||
           is_left_out(declared->name, left_out) || invent_value(query, declared);
}

/* A setting that does not suit the model is passed over, since it may have come from another. */
bool invent_values(ways_query *query, const char *settings, const char *left_out) {
    const model *parsed = query->parsed;
    char name[32], typed[100];
    for (int used; sscanf(settings, " %31[^=]=%99s%n", name, typed, &used) == 2; settings += used)
        if (!is_left_out(name, left_out))
            ways_query_set(query, name, typed);
    context_recover(query->ctx);
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (parsed->parameters.at[k].kind == PARAMETER_FREE && !invent_if_lacking(query, k, left_out))
            return false;
    for (size_t k = 0; k < parsed->inputs.count; k++)
        if (!invent_if_lacking(query, parsed->inputs.at[k], left_out))
            return false;
    return true;
}
