/* The tiles that fit at a cell are its menu. A menu names cells by their distance in the outcome's lists, so
 * most cells share one, and it is worked out when a cell is first met.
 *
 * Its words are: the number of tiles; the choice of each placement; where each choice's entry starts; and the
 * entries. */
#include "outcome/filling/tiling.h"

#include "compile/placement.h"

#include <stdlib.h>
#include <string.h>

enum { ENTRY_SYMBOL, ENTRY_SIZE, ENTRY_DISTANCES }; /* distances are modulo 2^32 */

typedef struct {
    const position *cells;
    size_t count;
    uint32_t symbol, place;
} candidate;

struct tiler {
    const outcome_form *form;
    order sweep;
    intern_table menus;
    uint32_t *menu_at; /* id + 1 */
    uint32_t *scratch; /* a word for each cell */
    placements found;
    LIST(candidate) sorted;
    word_list words;
};

tiler *tiler_new(const outcome_form *form) {
    tiler *tiles = memory_new(form->ctx, 1, sizeof *tiles);
    if (!tiles)
        return NULL;
    tiles->form = form;
    tiles->sweep = order_of_outcomes(form->question);
    tiles->menu_at = memory_new(form->ctx, form->cells, sizeof *tiles->menu_at);
    tiles->scratch = memory_new(form->ctx, form->cells, sizeof *tiles->scratch);
    if (tiles->menu_at && tiles->scratch)
        return tiles;
    tiler_free(tiles);
    return NULL;
}

void tiler_free(tiler *tiles) {
    if (!tiles)
        return;
    ways_context *ctx = tiles->form->ctx;
    intern_free(ctx, &tiles->menus);
    MEMORY_FREE_ALL(ctx, tiles->menu_at, tiles->scratch);
    placements_free(ctx, &tiles->found);
    LIST_FREE(ctx, &tiles->sorted, &tiles->words);
    memory_free(ctx, tiles);
}

static int compare_candidates(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    for (size_t k = 0; k < MIN(a->count, b->count); k++) {
        int side = position_before(b->cells[k], a->cells[k]) - position_before(a->cells[k], b->cells[k]);
        if (side)
            return side;
    }
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    return (a->symbol > b->symbol) - (a->symbol < b->symbol);
}

static bool sort_candidates(tiler *tiles, size_t index) {
    const outcome_form *form = tiles->form;
    placements *found = &tiles->found;
    position at = order_position(&tiles->sweep, form_cell(form, index));
    if (!placements_at(form->ctx, form->question, &tiles->sweep, at, found) ||
        !LIST_RESERVE(form->ctx, &tiles->sorted, found->tiles.count))
        return false;
    tiles->sorted.count = found->tiles.count;
    for (uint32_t k = 0; k < found->tiles.count; k++) {
        placement laid = found->tiles.at[k];
        tiles->sorted.at[k] = (candidate){found->cells.at + laid.first, laid.count, laid.symbol, k};
    }
    qsort(tiles->sorted.at, tiles->sorted.count, sizeof(candidate), compare_candidates);
    return true;
}

static uint32_t make_menu(tiler *tiles, size_t index) {
    ways_context *ctx = tiles->form->ctx;
    if (!sort_candidates(tiles, index))
        return NO_ID;
    size_t count = tiles->sorted.count, end = 1 + 2 * count;
    if (!LIST_RESERVE(ctx, &tiles->words, end + ENTRY_DISTANCES * count + tiles->found.cells.count))
        return NO_ID;
    uint32_t *words = tiles->words.at;
    words[0] = (uint32_t)count;
    for (uint32_t choice = 0; choice < count; choice++) {
        candidate next = tiles->sorted.at[choice];
        words[1 + next.place] = choice;
        words[1 + count + choice] = (uint32_t)end;
        words[end++] = next.symbol;
        words[end++] = (uint32_t)next.count;
        for (size_t k = 0; k < next.count; k++)
            words[end++] =
                (uint32_t)(form_index(tiles->form, order_cell(&tiles->sweep, next.cells[k])) - index);
    }
    return intern_add(ctx, &tiles->menus, words, end);
}

static const uint32_t *menu_of(tiler *tiles, size_t index) {
    if (!tiles->menu_at[index])
        tiles->menu_at[index] = make_menu(tiles, index) + 1;
    return tiles->menu_at[index] ? intern_words(&tiles->menus, tiles->menu_at[index] - 1) : NULL;
}

static const uint32_t *entry_of(const uint32_t *menu, uint32_t choice) {
    return menu + menu[1 + menu[0] + choice];
}

const uint32_t *tiler_choices_at(tiler *tiles, size_t index) {
    const uint32_t *menu = menu_of(tiles, index);
    return menu ? menu + 1 : NULL;
}

static void number_in_reading_order(tiler *tiles, word_list *owners) {
    uint32_t *number = tiles->scratch, next = 0;
    memset(number, 0xFF, owners->count * sizeof *number);
    for (uint32_t *owner = owners->at; owner < LIST_END(owners); owner++) {
        if (*owner == NO_ID)
            continue;
        if (number[*owner] == NO_ID)
            number[*owner] = next++;
        *owner = number[*owner];
    }
}

bool tiler_lay(tiler *tiles, outcome *item) {
    size_t cells = tiles->form->cells;
    uint32_t *choices = memcpy(tiles->scratch, item->symbols.at, cells * sizeof *choices);
    memset(item->tiles.at, 0xFF, cells * sizeof *item->tiles.at);
    for (uint32_t index = 0; index < cells; index++) {
        if (choices[index] == NO_ID)
            continue;
        const uint32_t *menu = menu_of(tiles, index);
        if (!menu)
            return false;
        const uint32_t *entry = entry_of(menu, choices[index]);
        for (uint32_t k = 0; k < entry[ENTRY_SIZE]; k++) {
            uint32_t covered = index + entry[ENTRY_DISTANCES + k];
            item->symbols.at[covered] = entry[ENTRY_SYMBOL];
            item->tiles.at[covered] = index;
        }
    }
    number_in_reading_order(tiles, &item->tiles);
    return true;
}

static uint32_t find_choice(const uint32_t *menu, const outcome *item, uint32_t index, uint32_t size) {
    for (uint32_t choice = 0; choice < menu[0]; choice++) {
        const uint32_t *entry = entry_of(menu, choice);
        bool same = entry[ENTRY_SIZE] == size && entry[ENTRY_SYMBOL] == item->symbols.at[index];
        for (uint32_t k = 0; same && k < size; k++)
            same = item->tiles.at[(uint32_t)(index + entry[ENTRY_DISTANCES + k])] == item->tiles.at[index];
        if (same)
            return choice;
    }
    return NO_ID;
}

bool tiler_lift(tiler *tiles, const outcome *item, uint32_t *choices, uint32_t *misfit) {
    size_t cells = tiles->form->cells;
    uint32_t *sizes = memset(tiles->scratch, 0, cells * sizeof *sizes); /* 0 once the tile is found */
    for (size_t index = 0; index < cells; index++)
        if (item->tiles.at[index] != NO_ID)
            sizes[item->tiles.at[index]]++;
    *misfit = NO_ID;
    for (size_t step = 0; step < cells && *misfit == NO_ID; step++) {
        uint32_t index = (uint32_t)sweep_index(&tiles->sweep, step), owner = item->tiles.at[index];
        choices[index] = NO_ID;
        if (owner == NO_ID || !sizes[owner])
            continue;
        const uint32_t *menu = menu_of(tiles, index);
        if (!menu)
            return false;
        choices[index] =
            form_blocked(tiles->form, index) ? NO_ID : find_choice(menu, item, index, sizes[owner]);
        sizes[owner] = 0;
        if (choices[index] == NO_ID)
            *misfit = owner;
    }
    return true;
}
