/* Draws statements from the grammar, with its marks left in, and then writes them in each wording. */
#include "support/random_model.h"

#include "support/random_grammar.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STATEMENTS = 24, MOST_NESTING = 4, MOST_INPUT_CELLS = 400 };

typedef struct {
    const char *list;
    unsigned traits;
    int count;
    const char *values[4], *in_patterns[4];
} alphabet;

enum { BITS = NUMBERS | NATURAL | DIGITS };

static const alphabet alphabets[] = {
    {"0..1", BITS, 2, {"0", "1"}, {"0", "1"}},
    {"0, 1", BITS, 2, {"0", "1"}, {"<0>", "\\1"}},
    {"\"10\"", BITS, 2, {"'0'", "1"}, {"0", "1"}},
    {"0..2", BITS, 3, {"0", "1", "2"}, {"0", "1", "2"}},
    {"1..4", NUMBERS | NATURAL, 4, {"1", "2", "3", "4"}, {"1", "2", "3", "4"}},
    {"-1..1", NUMBERS | DIGITS, 3, {"-1", "0", "1"}, {"<-1>", "0", "1"}},
    {"12, 0, 1", BITS, 3, {"12", "0", "1"}, {"<12>", "0", "1"}},
    {"@0, @1", 0, 2, {"@0", "@1"}, {"@0", "@1"}},
    {"@0, @1, @2", 0, 3, {"@0", "@1", "@2"}, {"@0", "<@1>", "@2"}},
    {"0, @0, 1", DIGITS, 3, {"0", "@0", "1"}, {"0", "@0", "1"}},
    {"'h'..'i', \"*\"", 0, 3, {"h", "'i'", "'*'"}, {"h", "i", "\\*"}},
};
/* Rules name only four of them. */
static const alphabet six_numbers = {
    "1..6", NUMBERS | NATURAL, 4, {"1", "2", "4", "6"}, {"1", "2", "4", "6"}};
static const alphabet pieces[] = {{"empty, @0", 0, 2, {"empty", "@0"}, {0}},
                                  {"empty, @0, @1", 0, 3, {"empty", "@0", "@1"}, {0}}};
static const alphabet tile_names[] = {{"", 0, 1, {"@0"}, {0}}, {"", 0, 2, {"@0", "@1"}, {0}}};

typedef struct {
    uint64_t seed;
    random_options options;
    family family;
    const alphabet *symbols;
    unsigned traits, effects;
    int64_t sizes[2];
    int free_side; /* or -1 */
    char draft[2 * RANDOM_TEXT_SIZE];
    size_t starts[MOST_STATEMENTS], statements; /* each statement of the draft ends in '\0' */
    size_t size;
} generator;

static int64_t pick(generator *self, int64_t least, int64_t most) {
    return random_between(&self->seed, least, most);
}

static bool one_in(generator *self, int64_t odds) {
    return pick(self, 1, odds) == 1;
}

PRINTF_LIKE(2, 3) static void append(char *out, const char *format, ...) {
    size_t size = strlen(out);
    va_list arguments;
    va_start(arguments, format);
    int added = vsnprintf(out + size, RANDOM_TEXT_SIZE - size, format, arguments);
    va_end(arguments);
    assert_true(size + (size_t)added < RANDOM_TEXT_SIZE);
}

static const char *choose(generator *self, char nonterminal, int depth) {
    unsigned traits = self->traits | EFFECTS | (depth < MOST_NESTING ? DEEP : 0);
    unsigned matrices = USES_TABLE | USES_PAIRS | USES_GRID; /* `on` needs the map to be the only one */
    traits &= self->effects & USES_MAP ? ~matrices : self->effects & matrices ? ~(unsigned)USES_MAP : ~0U;
    const production *chosen = NULL;
    for (size_t k = 0, seen = 0; k < production_count; k++)
        if (productions[k].nonterminal == nonterminal && !(productions[k].traits & ~traits) &&
            one_in(self, (int64_t)++seen))
            chosen = &productions[k];
    if (!chosen)
        test_abandon("no production for %c", nonterminal);
    self->effects |= chosen->traits & EFFECTS;
    return chosen->text;
}

static const char *replacement(generator *self, char nonterminal, int depth) {
    switch (nonterminal) {
    case 'R':
        return self->free_side == 0 ? "n" : "r";
    case 'C':
        return self->free_side == 1 ? "n" : "c";
    case 'v':
        return self->symbols->values[pick(self, 0, self->symbols->count - 1)];
    case 's':
        return self->symbols->in_patterns[pick(self, 0, self->symbols->count - 1)];
    default:
        return choose(self, nonterminal, depth);
    }
}

static void expand(generator *self, const char *form, int depth, char *out) {
    for (; *form; form++) {
        if (*form == '$' && *++form != '$')
            expand(self, replacement(self, *form, depth), depth + 1, out);
        else
            append(out, "%c", *form);
    }
}

PRINTF_LIKE(2, 3) static void state(generator *self, const char *format, ...) {
    char form[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(form, sizeof form, format, arguments);
    va_end(arguments);
    assert_true(self->statements < MOST_STATEMENTS && self->size < RANDOM_TEXT_SIZE);
    char *out = self->draft + (self->starts[self->statements++] = self->size);
    expand(self, form, 0, out);
    self->size += strlen(out) + 1;
}

/* So many that brute force takes a few milliseconds. */
static int64_t most_cells(const generator *self) {
    static const int64_t by_symbols[] = {0, 0, 12, 8, 6};
    return self->family == FAMILY_PATHS   ? 20
           : self->family == FAMILY_TILES ? 12
                                          : by_symbols[self->symbols->count];
}

static void choose_sizes(generator *self) {
    int64_t cells = most_cells(self), width = 1, least = !one_in(self, 30);
    if (self->family != FAMILY_SEQUENCE)
        width = MIN(pick(self, least, 3) + one_in(self, 2), cells / 2);
    int64_t length = cells / MAX(width, 1);
    length = one_in(self, 3) ? pick(self, least, length) : length - pick(self, 0, length / 4);
    int along = self->family != FAMILY_SEQUENCE && one_in(self, 2);
    self->sizes[along] = length;
    self->sizes[!along] = self->options.free_length ? MAX(width, 1) : width;
    self->free_side = self->options.free_length ? along : -1;
    if (self->options.rows)
        self->sizes[0] = self->options.rows;
    if (self->options.columns && self->family != FAMILY_SEQUENCE)
        self->sizes[1] = self->options.columns;
    for (int side = 0; side < (self->family == FAMILY_SEQUENCE ? 1 : 2); side++)
        if (side != self->free_side)
            state(self, "let %c = %" PRId64, side ? 'c' : 'r', self->sizes[side]);
}

static void choose_traits(generator *self) {
    int64_t cells = self->sizes[0] * self->sizes[1];
    bool sized = !self->options.free_length;
    self->traits = self->symbols->traits | (self->family == FAMILY_SEQUENCE ? LINE : GRID) |
                   (self->options.local ? 0 : FAR) | (sized ? SIZED : 0) | (cells ? FILLED : 0) |
                   (self->options.faults ? FAULTY : 0) | (cells && cells <= MOST_INPUT_CELLS ? SMALL : 0);
    self->traits |= self->family == FAMILY_TILES ? 0 : SEES_CELLS;
    self->traits |= self->options.wider && self->family != FAMILY_PATHS ? WIDER | DEFINED : 0;
    if (!cells)
        self->traits &= ~DIGITS;
    bool wraps = self->family != FAMILY_PATHS && !self->options.no_wrap && one_in(self, 4);
    if (wraps)
        state(self, "wrap%s",
              self->traits & LINE ? "" : (const char *[]){" @i", " @j", " i, j"}[pick(self, 0, 2)]);
    self->traits |= wraps ? (sized ? ANY_REPEAT : 0) : OPEN | ANY_REPEAT;
    while (self->traits & GRID && self->statements < 6 && one_in(self, 4)) {
        state(self, "blocked $W");
        self->traits &= ~FILLED;
    }
}

static void add_piece(generator *self, int index) {
    char named[RANDOM_TEXT_SIZE] = "", down[8], right[8];
    snprintf(down, sizeof down, "%d", (int)pick(self, -2, 2));
    snprintf(right, sizeof right, "%d", (int)(down[0] == '0' ? pick(self, 1, 2) : pick(self, -2, 2)));
    bool slides = self->traits & FAR && self->traits & SIZED && one_in(self, 3), leaps = one_in(self, 2);
    expand(self, slides ? "$A" : "$L", 0, named);
    char attacks[RANDOM_TEXT_SIZE] = "", rules[RANDOM_TEXT_SIZE] = "";
    if (!leaps || one_in(self, 2)) {
        append(attacks, "%s", named);
        append(rules, "forbid $h == @%d and count({%s}, around(%s)) > 0", index,
               self->symbols->list + strlen("empty, "), named);
    }
    if (leaps) {
        append(attacks, "%s(@(%s@,%s@))", *attacks ? ", " : "", down, right);
        append(rules, "%sforbid $h == @%d and x[@(@i + %s@,@j + %s@)] != empty", *rules ? "; " : "", index,
               down, right);
    }
    state(self, "@(piece @%d attacks %s@p%s@)", index, attacks, rules);
}

static void add_tiles(generator *self) {
    state(self, "tile @0 = %s", one_in(self, 2) ? "1 by 1" : "1 by 2");
    if (self->symbols->count > 1)
        state(self, "tile @1 = $u%s", (const char *[]){"", " fixed", " rotated"}[pick(self, 0, 2)]);
    for (int64_t more = pick(self, self->symbols->count == 1, 2 - self->symbols->count / 2); more > 0; more--)
        state(self, "$T");
    if (one_in(self, 2))
        state(self, "$G");
}

static void add_moves(generator *self) {
    state(self, "$H");
    state(self, "$D");
    if (one_in(self, 2))
        state(self, "$B");
    for (int k = 0; k < 4; k++)
        if (one_in(self, k < 2 ? 2 : 6))
            state(self, "%s $X", k % 2 ? "start" : "end");
}

static void add_body(generator *self) {
    const char *list = self->symbols->list;
    if (self->family == FAMILY_PATHS || self->family == FAMILY_TILES) {
        state(self, "%s @($R@x$C@)", self->family == FAMILY_PATHS ? "paths" : "board");
        (self->family == FAMILY_PATHS ? add_moves : add_tiles)(self);
        return;
    }
    bool has_pieces = self->family == FAMILY_PIECES;
    state(self, "%s@(%s%s@p of %s@)", self->traits & LINE ? "sequence $R" : "board @($R@x$C@)",
          has_pieces ? "" : " of ", has_pieces ? "" : list, list);
    for (int k = 0; has_pieces && k + 1 < self->symbols->count; k++)
        add_piece(self, k);
    for (int64_t rules = pick(self, 1, 2) + one_in(self, 4) - has_pieces; rules > 0; rules--)
        state(self, "$r");
    if (self->options.all_different)
        state(self, "require distinct(x) == $R");
    if (self->options.local && one_in(self, 4))
        state(self, "require count($v) $o $N + $n");
}

/* Adds a matrix of these characters to the input; `turned` if the transposed model reads it transposed. */
static void add_data(generator *self, random_model *made, int64_t rows, int64_t columns,
                     const char *characters, const char *gap, bool turned) {
    char data[MOST_INPUT_CELLS];
    for (int64_t k = 0; k < rows * columns; k++)
        data[k] = characters[pick(self, 0, (int64_t)strlen(characters) - 1)];
    for (int64_t k = 0; k < rows * columns; k++) {
        append(made->input, "%c%s", data[k], (k + 1) % columns ? gap : "\n");
        append(made->transposed_input, "%c%s", data[turned ? k % rows * columns + k / rows : k],
               (k + 1) % (turned ? rows : columns) ? gap : "\n");
    }
}

static void add_definitions(generator *self) {
    self->traits &= ~(unsigned)DEFINED;
    if (self->effects & USES_CARRIED)
        state(self, "$K");
    if (self->effects & USES_NAMED)
        state(self, "let near[%s] = $t; let whole = $Z", self->traits & LINE ? "i" : "i, j");
}

/* One statement holds them all, since their order matters. */
static void add_inputs(generator *self, random_model *made) {
    int64_t rows = self->sizes[0], columns = self->sizes[1];
    const struct {
        unsigned effect;
        const char *declaration;
        int64_t rows, columns;
        const char *characters, *gap;
    } inputs[] = {{USES_LIST, "list[3]", 1, 3, "0123", " "},
                  {USES_TABLE, "table[3, 3]", 3, 3, "011", " "},
                  {USES_PAIRS, "pairs[2, 2]", 2, 2, "012", " "},
                  {USES_GRID, self->traits & LINE ? "grid[r, 1]" : "grid[r, c]", rows, columns, "0112", " "},
                  {USES_MAP, "map[@(r@,c@)] of \"#.ES\"", rows, columns, "#....ES", ""},
                  {USES_WORD, "word as text", 1, rows, "01", ""},
                  {USES_WORDS, "words[2] as text", 2, pick(self, 2, 4), "001127", ""}};
    char declared[RANDOM_TEXT_SIZE] = "";
    for (size_t k = 0; k < COUNT_OF(inputs); k++)
        if (self->effects & inputs[k].effect) {
            append(declared, "%sinput %s", *declared ? "; " : "", inputs[k].declaration);
            add_data(self, made, inputs[k].rows, inputs[k].columns, inputs[k].characters, inputs[k].gap,
                     inputs[k].effect == USES_MAP);
        }
    if (*declared || (self->options.free_length && self->options.length_is_input))
        state(self, "%s", *declared ? declared : "input n");
    if (self->effects & USES_K)
        state(self, "let k = $N");
}

typedef enum { AS_DRAWN, TRANSPOSED, RENAMED, REORDERED, PIECES_AS_RULES } wording;

/* Writes up to the end, or to a mark that divides or closes a group, and returns what follows its `@`. */
static const char *reword(const char *draft, wording how, char *out) {
    static const char *const names[2][3] = {{"a", "b", "ab"}, {"zebra", "é", "z9"}};
    for (; *draft; draft++) {
        if (*draft != '@') {
            append(out, "%c", *draft);
        } else if (strchr("ij", *++draft)) {
            append(out, "%c", (*draft == 'i') == (how == TRANSPOSED) ? 'j' : 'i');
        } else if (strchr("012", *draft)) {
            append(out, "%s", names[how == RENAMED][*draft - '0']);
        } else if (*draft == '(') {
            char halves[2][RANDOM_TEXT_SIZE];
            halves[0][0] = halves[1][0] = '\0';
            const char *divider = reword(draft + 1, how, halves[0]);
            draft = reword(divider + 1, how, halves[1]);
            bool second = how == (*divider == 'p' ? PIECES_AS_RULES : TRANSPOSED);
            append(out, "%s", halves[second]);
            if (strchr(",x", *divider))
                append(out, "%s%s", *divider == ',' ? ", " : " by ", halves[!second]);
        } else {
            break;
        }
    }
    return draft;
}

static void write_model(generator *self, wording how, char *out) {
    size_t starts[MOST_STATEMENTS] = {0};
    for (size_t k = 0; k < self->statements; k++) {
        size_t other = how == REORDERED ? (size_t)pick(self, 0, (int64_t)k) : k;
        starts[k] = starts[other];
        starts[other] = self->starts[k];
    }
    for (size_t k = 0; k < self->statements; k++) {
        append(out, "%s", k ? "; " : "");
        reword(self->draft + starts[k], how, out);
    }
}

static void add_prices(generator *self, random_model *made) {
    static const char *const goals[] = {
        [GOAL_MAXIMIZE] = "maximize $Z", [GOAL_MINIMIZE] = "minimize $Z", [GOAL_AVERAGE] = "average $Q"};
    if (!self->options.weights && !self->options.goal)
        return;

    for (int64_t left = self->options.weights ? 1 + one_in(self, 3) : 0; left > 0; left--)
        state(self, "weight $J");
    if (self->options.goal)
        state(self, "%s", goals[self->options.goal]);
    char draft[RANDOM_TEXT_SIZE] = "";
    expand(self, "$Z", 0, draft);
    reword(draft, AS_DRAWN, made->statistic);
}

static void choose_family(generator *self) {
    static const family weighted[] = {FAMILY_SEQUENCE, FAMILY_SEQUENCE, FAMILY_SEQUENCE, FAMILY_BOARD,
                                      FAMILY_BOARD,    FAMILY_PIECES,   FAMILY_TILES,    FAMILY_PATHS};
    do
        self->family = weighted[pick(self, 0, COUNT_OF(weighted) - 1)];
    while (self->options.families && !(self->options.families & FAMILY_BIT(self->family)));
    if (self->options.all_different)
        self->symbols = &six_numbers;
    else if (self->family == FAMILY_PIECES)
        self->symbols = &pieces[one_in(self, 3)];
    else if (self->family == FAMILY_TILES)
        self->symbols = &tile_names[one_in(self, 2)];
    else /* boards mostly have two symbols, to have more cells */
        self->symbols = &alphabets[pick(
            self, 0, self->family == FAMILY_BOARD && one_in(self, 2) ? 2 : COUNT_OF(alphabets) - 1)];
}

void random_model_make(random_model *made, uint64_t seed, random_options options) {
    generator self = {.seed = random_word(&seed), .options = options};
    memset(made, 0, sizeof *made);
    choose_family(&self);
    choose_sizes(&self);
    choose_traits(&self);
    add_body(&self);
    add_prices(&self, made);
    add_definitions(&self);
    add_inputs(&self, made);
    made->family = self.family;
    if (options.free_length) {
        made->length = self.sizes[self.free_side];
        snprintf(made->arguments, sizeof made->arguments, "n=%" PRId64, made->length);
    }
    write_model(&self, AS_DRAWN, made->text);
    write_model(&self, REORDERED, made->reordered);
    if (self.traits & GRID && !(self.effects & ONE_WAY))
        write_model(&self, TRANSPOSED, made->transposed);
    if (self.family != FAMILY_PATHS && (self.family == FAMILY_TILES || strchr(self.symbols->list, '@')))
        write_model(&self, RENAMED, made->renamed);
    if (self.family == FAMILY_PIECES)
        write_model(&self, PIECES_AS_RULES, made->pieces_as_rules);
}

void random_model_open(ways_context *ctx, const random_model *made, sample_problem *opened) {
    if (!sample_open(ctx, opened, made->text, made->arguments, made->input))
        test_abandon("%s\nis refused: %s", random_model_command(made), ctx->message);
}

const char *random_model_command(const random_model *made) {
    static char command[RANDOM_TEXT_SIZE];
    command[0] = '\0';
    append(command, "%s", *made->input ? "printf '" : "");
    for (const char *at = made->input; *at; at++)
        append(command, "%.*s", *at == '\n' ? 2 : 1, *at == '\n' ? "\\n" : at);
    append(command, "%sways count -e '", *made->input ? "' | " : "");
    for (const char *at = made->text; *at; at++)
        append(command, "%.*s", *at == '\'' ? 4 : 1, *at == '\'' ? "'\\''" : at);
    append(command, "' %s", made->arguments);
    return command;
}

static uint64_t setting(const char *name, uint64_t otherwise) {
    const char *typed = getenv(name);
    return typed && *typed ? strtoull(typed, NULL, 10) : otherwise;
}

uint64_t random_first_seed(void) {
    return setting("WAYS_FIRST_SEED", 1);
}

uint64_t random_end_seed(uint64_t usual_number) {
    return random_first_seed() + setting("WAYS_SEEDS", usual_number);
}
