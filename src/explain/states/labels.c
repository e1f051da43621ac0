#include "explain/states/labels.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LISTED_LABELS = 8, LONGEST_STRETCH = 16, LONGEST_TILE = 64 };

const char *names_offset(const line_trellis *lines) {
    return lines->sweep.by_columns ? "row" : "column";
}

const char *names_bits(const line_trellis *lines, uint64_t offsets) {
    char bits[WIDEST_LINE + 1] = {0};
    for (int64_t offset = 0; offset < lines->sweep.width; offset++)
        bits[offset] = (char)('0' + (offsets >> offset & 1));
    return phrase(lines->book, "%s", bits);
}

const char *names_cells_ahead(const line_trellis *lines, uint64_t offsets, int64_t ahead) {
    phrasebook *book = lines->book;
    const char *where = ahead < 0 ? "the far end"
                        : ahead > 1
                            ? phrase(book, "the %s %" PRId64 " after the next", lines->noun, ahead)
                            : phrase(book, ahead ? "the %s after the next" : "the next %s", lines->noun);
    if (lines->sweep.width == 1)
        return where;
    phrase_list numbers = {0};
    for (int64_t offset = 0; offset < lines->sweep.width; offset++)
        if (offsets >> offset & 1)
            phrase_add(book, &numbers, "%" PRId64, offset + 1);
    return phrase(book, "%s%s %s of %s", names_offset(lines), numbers.count > 1 ? "s" : "",
                  phrase_join(book, &numbers, ", "), where);
}

static const char *names_symbol(const line_trellis *lines, uint32_t symbol) {
    return symbol == NO_CHOICE ? "#" : phrase_symbol(lines->book, lines->question, symbol);
}

static bool symbols_are_short(const problem *question) {
    for (size_t k = 0; k < question->symbols.count; k++) {
        value symbol = question->symbols.at[k];
        if (symbol.named ? symbol.number >= FIRST_LONG_NAME || symbol.number <= ' '
                         : symbol.number < 0 || symbol.number > 9)
            return false;
    }
    return true;
}

/* A column or row of one kind of piece is drawn as bits, or if it has two cells said in words. */
static bool has_one_piece(const line_trellis *lines) {
    return lines->question->model->family == FAMILY_PIECES && lines->question->pieces.count == 1 &&
           lines->sweep.width > 1;
}

static const char *pair_label(const line_trellis *lines, const uint32_t *cells) {
    static const char *const sides[2][2] = {{"on the left", "on the right"}, {"on top", "below"}};
    const char *name = names_symbol(lines, 1);
    if (cells[0] == 1 && cells[1] == 1)
        return phrase(lines->book, "%s in both", name);
    return cells[0] == 1 || cells[1] == 1
               ? phrase(lines->book, "%s %s", name, sides[lines->sweep.by_columns][cells[1] == 1])
               : "empty";
}

static const char *tile_shape(const line_trellis *lines, uint32_t id) {
    const uint32_t *words = intern_words(&lines->tiles, id);
    size_t cells = intern_length(&lines->tiles, id) / 2;
    uint32_t along = 0, least = UINT32_MAX, most = 0;
    for (size_t k = 0; k < cells; k++) {
        along = MAX(along, words[1 + 2 * k] + 1);
        least = MIN(least, words[2 + 2 * k]);
        most = MAX(most, words[2 + 2 * k]);
    }
    bool turned = lines->sweep.by_columns;
    size_t across = most - least + 1, height = turned ? across : along, width = turned ? along : across;
    if (height * width == cells)
        return phrase(lines->book, "%zux%zu", height, width);
    char *drawing = along <= LONGEST_TILE ? book_new(lines->book, height, width + 1) : NULL;
    if (!drawing)
        return "a tile across the seam";
    for (size_t at = 0; at + 1 < height * (width + 1); at++)
        drawing[at] = at % (width + 1) == width ? '/' : '.';
    for (size_t k = 0; k < cells; k++) {
        size_t line = words[1 + 2 * k], offset = words[2 + 2 * k] - least;
        drawing[turned ? offset * (width + 1) + line : line * (width + 1) + offset] = '#';
    }
    return phrase(lines->book, "\"%s\"", drawing);
}

static const char *tiles_label(const line_trellis *lines, const uint32_t *cells) {
    phrasebook *book = lines->book;
    phrase_list laid = {0};
    for (int64_t offset = 0; offset < lines->sweep.width; offset++) {
        if (cells[offset] == NO_CHOICE)
            continue;
        uint32_t symbol = intern_words(&lines->tiles, cells[offset])[0];
        const char *shape = tile_shape(lines, cells[offset]);
        if (lines->question->symbols.at[symbol].named)
            shape = phrase(book, "%s %s", names_symbol(lines, symbol), shape);
        phrase_push(book, &laid,
                    lines->sweep.width > 1 ? phrase(book, "%s at %" PRId64, shape, offset + 1) : shape);
    }
    return laid.count ? phrase(book, "[%s]", phrase_join(book, &laid, ", ")) : "no new tile";
}

static const char *names_label(const line_trellis *lines, uint32_t label) {
    const uint32_t *cells = intern_words(&lines->labels, label);
    if (lines->tiling)
        return tiles_label(lines, cells);
    if (lines->sweep.width == 1)
        return names_symbol(lines, cells[0]);
    bool bits = has_one_piece(lines);
    if (bits && lines->sweep.width == 2)
        return pair_label(lines, cells);
    phrase_list symbols = {0};
    for (int64_t offset = 0; offset < lines->sweep.width; offset++)
        phrase_push(lines->book, &symbols,
                    bits && cells[offset] != NO_CHOICE ? cells[offset] ? "1" : "0"
                                                       : names_symbol(lines, cells[offset]));
    const char *between = bits || symbols_are_short(lines->question) ? "" : " ";
    return phrase(lines->book, "[%s]", phrase_join(lines->book, &symbols, between));
}

const char *names_notation(const line_trellis *lines) {
    if (lines->tiling)
        return phrase(
            lines->book,
            " A %s is filled by the tiles that begin in it. They are written as rows x columns or drawn%s.",
            lines->noun,
            lines->sweep.width > 1
                ? phrase(lines->book, ", each with the first %s that it takes there", names_offset(lines))
                : "");
    if (lines->sweep.width <= 1 + has_one_piece(lines))
        return "";
    return phrase(lines->book, " A %s is written from %s%s.", lines->noun,
                  lines->sweep.by_columns ? "top to bottom" : "left to right",
                  has_one_piece(lines)
                      ? phrase(lines->book, ", with 1 for %s and 0 for empty", names_symbol(lines, 1))
                      : "");
}

static bool follows(value before, value after) {
    return before.named == after.named && after.number > before.number && after.number - 1 == before.number &&
           (!after.named || after.number < FIRST_LONG_NAME);
}

const char *names_symbols(const line_trellis *lines, const word_list *symbols) {
    const value *all = lines->question->symbols.at;
    phrase_list runs = {0};
    size_t first = 0;
    for (size_t end; first < symbols->count && runs.count < LISTED_LABELS; first = end) {
        for (end = first + 1;
             end < symbols->count && follows(all[symbols->at[end - 1]], all[symbols->at[end]]);)
            end++;
        end = end - first < 4 ? first + 1 : end;
        const char *name = names_symbol(lines, symbols->at[first]);
        phrase_push(lines->book, &runs,
                    end - first > 1
                        ? phrase(lines->book, "%s..%s", name, names_symbol(lines, symbols->at[end - 1]))
                        : name);
    }
    if (first < symbols->count)
        phrase_add(lines->book, &runs, "%zu more", symbols->count - first);
    return phrase_series(lines->book, &runs, ", ", " or ");
}

const char *names_labels(const line_trellis *lines, const word_list *labels) {
    word_list symbols = {0};
    bool plain = lines->sweep.width == 1 && !lines->tiling;
    for (size_t k = 0; plain && k < labels->count; k++) {
        uint32_t symbol = *intern_words(&lines->labels, labels->at[k]);
        plain = symbol != NO_CHOICE && LIST_PUSH(lines->ctx, &symbols, symbol);
    }
    if (plain && symbols.count)
        qsort(symbols.at, symbols.count, sizeof *symbols.at, compare_words);
    const char *words = plain ? names_symbols(lines, &symbols) : NULL;
    LIST_FREE(lines->ctx, &symbols);
    if (words)
        return words;
    phrase_list names = {0};
    size_t most = lines->tiling ? LISTED_LABELS / 2 : LISTED_LABELS;
    size_t listed = labels->count > most + 1 ? most : labels->count;
    for (size_t k = 0; k < listed; k++)
        phrase_push(lines->book, &names, names_label(lines, labels->at[k]));
    if (listed < labels->count)
        phrase_add(lines->book, &names, "%zu more", labels->count - listed);
    return phrase_series(lines->book, &names, ", ", " or ");
}

const char *names_moves(const line_trellis *lines, uint32_t node, const uint32_t *groups, uint32_t group) {
    word_list labels = {0};
    for (size_t k = lines->nodes.at[node].first_move; k < lines->nodes.at[node].end_move; k++) {
        uint32_t reached = groups[lines->moves.at[k].to];
        if (reached != NO_ID && (group == NO_ID || reached == group))
            (void)LIST_PUSH(lines->ctx, &labels, lines->moves.at[k].label);
    }
    const char *words = names_labels(lines, &labels);
    LIST_FREE(lines->ctx, &labels);
    return words;
}

const char *names_in_turn(const line_trellis *lines, const uint32_t *labels, size_t count) {
    phrase_list names = {0};
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; count > LONGEST_STRETCH && end < count && labels[end] == labels[first];)
            end++;
        const char *name = names_label(lines, labels[first]);
        phrase_push(lines->book, &names,
                    end - first > 1 ? phrase(lines->book, "%s{%zu}", name, end - first) : name);
    }
    if (names.count > LONGEST_STRETCH) {
        names.at += names.count - LONGEST_STRETCH;
        names.count = LONGEST_STRETCH;
        names.at[0] = "...";
    }
    bool plain = lines->sweep.width == 1 && !lines->tiling;
    const char *between = !plain ? ", then " : symbols_are_short(lines->question) ? "" : " ";
    return phrase_join(lines->book, &names, between);
}
