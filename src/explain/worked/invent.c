#include "explain/worked/invent.h"

#include <string.h>

enum { MOST_ITEMS = 1 << 24, MOST_FRACTIONS = 1 << 12, FILE_COLUMNS = 3, MOST_LETTERS = 4, FEW_EDGES = 12 };

static uint64_t draw(uint64_t *random, uint64_t choices) {
    *random = hash_mix(*random, 3);
    return (*random >> 20) % MAX(choices, 1);
}

static void fill_plainly(array *items, size_t count, character_list letters, uint64_t seed) {
    size_t choices = items->characters ? letters.count : 2 + seed % 3;
    uint64_t favourite = hash_mix(seed, 1), turn = hash_mix(seed, 2) >> 8, random = seed;
    for (size_t k = 0; k < count && choices; k++) {
        random = hash_mix(random, k + 3);
        size_t choice = (random >> 40 & 1 ? favourite : turn++) % choices;
        if (items->characters)
            items->characters[k] = letters.codes[choice];
        else
            items->integers[k] = (int64_t)(choice + (seed & 1));
    }
}

static void fill_integers(array *items, size_t count, uint64_t random) {
    static const struct {
        int64_t least, most;
    } ranges[] = {{1, 3}, {1, 4}, {1, 5}, {1, 9}, {1, 3}, {1, 5}, {0, 1}, {0, 2}};
    size_t chosen = draw(&random, COUNT_OF(ranges));
    for (size_t k = 0; k < count; k++)
        items->integers[k] =
            ranges[chosen].least +
            (int64_t)draw(&random, (uint64_t)(ranges[chosen].most - ranges[chosen].least + 1));
}

static bool repeats_an_edge(const array *items, const int64_t *ends) {
    for (const int64_t *other = items->integers; other < ends; other += items->columns)
        if (MIN(other[0], other[1]) == ends[0] && MAX(other[0], other[1]) == ends[1])
            return true;
    return false;
}

/* The first rows make a tree. Any others mostly lead onwards too, so that often there is no circle. */
static void fill_edges(array *items, int64_t vertices, uint64_t random) {
    bool circles = draw(&random, 3) == 0;
    for (int64_t row = 0; row < items->rows && items->columns >= 2 && vertices > 1; row++) {
        int64_t *ends = items->integers + row * items->columns;
        for (int tries = 0; !tries || (row < FEW_EDGES && tries < FEW_EDGES && repeats_an_edge(items, ends));
             tries++) {
            ends[1] = row + 2 <= vertices ? row + 2 : 2 + (int64_t)draw(&random, (uint64_t)vertices - 1);
            ends[0] = 1 + (int64_t)draw(&random, (uint64_t)ends[1] - 1);
        }
        if (circles && row + 2 > vertices)
            SWAP(ends[0], ends[1]);
    }
}

static bool holds_edges(const model *parsed, size_t index) {
    for (size_t k = 0; k < parsed->edges.count; k++)
        if (parsed->edges.at[k].table == index)
            return true;
    return false;
}

/* A word may be digits, letters, or the characters that the model puts in single quotes. */
static character_list word_letters(const model *parsed, uint64_t seed, uint32_t *room) {
    static const uint32_t digits[] = {'1', '2', '3'}, letters[] = {'a', 'b', 'c'}, bits[] = {'1', '0'};
    size_t count = 0;
    for (size_t k = 0; k + 2 < parsed->source.size && count + 1 < MOST_LETTERS; k++) {
        const char *at = parsed->source.text + k;
        if (at[0] == '\'' && at[2] == '\'' && at[1] > ' ')
            room[count++] = (uint32_t)at[1];
    }
    room[count++] = 'N';
    uint64_t kind = draw(&seed, 4);
    if (count > 1 && kind)
        return (character_list){room, count > 2 ? count - 1 : count};
    return kind % 2 ? (character_list){letters, COUNT_OF(letters)}
           : kind   ? (character_list){digits, COUNT_OF(digits)}
                    : (character_list){bits, COUNT_OF(bits)};
}

/* Sets the rows and the columns, and where the rows start if they may differ. */
static bool measure_array(ways_context *ctx, const model *parsed, const binding *values, size_t index,
                          uint64_t random, array *items) {
    const parameter *declared = &parsed->parameters.at[index];
    int64_t sizes[] = {1, 1};
    for (size_t k = 0; k < declared->dimensions && declared->sizes[k] && !(k && declared->ragged); k++)
        if (!binding_evaluate(ctx, parsed, values, declared->sizes[k], &sizes[k]))
            return false;
    if (declared->is_graph)
        memcpy(sizes, (int64_t[]){values[index + 1].number + 1, FILE_COLUMNS}, sizeof sizes);
    if (declared->kind == PARAMETER_WORD || declared->kind == PARAMETER_WORDS)
        sizes[declared->kind == PARAMETER_WORDS] = 1 + (int64_t)draw(&random, 4);
    double most = parameter_holds_fractions(declared) || declared->ragged ? MOST_FRACTIONS : MOST_ITEMS;
    bool fits = sizes[0] >= 0 && sizes[1] >= 0 && (double)sizes[0] * (double)MAX(sizes[1], 1) <= most;
    items->rows = fits ? sizes[0] : 0;
    items->columns = sizes[1];
    if (fits && (declared->ragged || declared->kind == PARAMETER_WORDS))
        items->word_starts = memory_new(ctx, (size_t)items->rows + 1, sizeof *items->word_starts);
    for (int64_t row = 1; fits && items->word_starts && row <= items->rows; row++) {
        if (declared->ragged &&
            !binding_evaluate_row(ctx, parsed, values, declared->sizes[1], row, &sizes[1]))
            return false;
        fits = sizes[1] >= 0 && (double)items->word_starts[row - 1] + (double)sizes[1] <= most;
        items->word_starts[row] = items->word_starts[row - 1] + (size_t)sizes[1];
        items->columns = MAX(items->columns, sizes[1]);
    }
    return fits ? context_ok(ctx)
                : fail_at(ctx, WAYS_INVALID, declared->where,
                          "`%s` has no value, and no small example can stand for it\n"
                          "give the input with --input FILE",
                          declared->name);
}

static void fill_fractions(ways_context *ctx, array *items, size_t count, uint64_t random) {
    items->fractions = memory_new(ctx, count + 1, sizeof *items->fractions);
    for (size_t k = 0; items->fractions && k < count; k++) {
        uint64_t below = 2 + draw(&random, 3);
        mpq_init(items->fractions[k]);
        mpq_set_ui(items->fractions[k], 1 + draw(&random, below - 1), below);
        mpq_canonicalize(items->fractions[k]);
    }
}

static void fill_numbers(ways_context *ctx, const model *parsed, binding *values, size_t index, uint64_t seed,
                         bool plain) {
    array *items = values[index].array;
    size_t count = array_size(items);
    if (!(items->integers = memory_new(ctx, count + 1, sizeof *items->integers)))
        return;
    if (plain)
        fill_plainly(items, count, (character_list){0}, seed);
    else
        fill_integers(items, count, seed);
    int64_t vertices = 0;
    if (parsed->parameters.at[index].is_graph && (items->graph = memory_new(ctx, 1, sizeof *items->graph)))
        vertices = items->graph->vertices = values[index + 1].number;
    else if (holds_edges(parsed, index) && !items->word_starts)
        binding_evaluate(ctx, parsed, values, parsed->rows, &vertices);
    fill_edges(items, vertices, seed);
}

void invent_array(ways_context *ctx, const model *parsed, binding *values, size_t index, uint64_t seed,
                  bool plain) {
    const parameter *declared = &parsed->parameters.at[index];
    array *items = array_new(ctx);
    values[index] = (binding){.given = true, .array = items};
    if (!items || !measure_array(ctx, parsed, values, index, seed, items))
        return;
    size_t count = array_size(items);
    uint32_t room[MOST_LETTERS];
    if (parameter_holds_fractions(declared))
        fill_fractions(ctx, items, count, seed);
    else if (declared->kind == PARAMETER_INTEGERS)
        fill_numbers(ctx, parsed, values, index, seed, plain);
    else if ((items->characters = memory_new(ctx, count + 1, sizeof *items->characters)))
        fill_plainly(items, count,
                     declared->kind == PARAMETER_CHARACTERS ? declared->characters
                                                            : word_letters(parsed, seed, room),
                     seed);
    bool thins = !plain && items->characters && declared->characters.count && draw(&seed, 2);
    for (size_t k = 0; thins && k < count; k++) /* the first character is usually the free cell */
        items->characters[k] = draw(&seed, 4) ? declared->characters.codes[0] : items->characters[k];
}
