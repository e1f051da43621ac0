/* Every wording is written at once. Rules are drawn by lines and offsets, whichever way the strip lies. */
#include "support/local_model.h"

#include <stdio.h>
#include <string.h>

enum {
    SHORT = 1 << WORDING_SHORT,
    PLAIN = 1 << WORDING_PLAIN,
    SPELLED = 1 << WORDING_SPELLED,
    ALL = SHORT | PLAIN | SPELLED
};

typedef struct {
    uint64_t seed;
    local_model *made;
    strip_shape shape;
    bool board;
    int symbols;
    const char *line, *offset; /* the indices: i and j, in some order */
    const char *anchor;        /* what this rule's lines are counted from: the line's index, "1" or "n" */
    int first, last;           /* the lines that it may read */
} generator;

/* Lines are counted from the anchor, and offsets from the offset's index. */
typedef struct {
    int first, last, first_offset, last_offset;
} rectangle;

static int cells_of(rectangle area) {
    return (area.last - area.first + 1) * (area.last_offset - area.first_offset + 1);
}

static int pick(generator *self, int least, int most) {
    return (int)random_between(&self->seed, least, most);
}

static bool one_in(generator *self, int odds) {
    return pick(self, 1, odds) == 1;
}

static int any_symbol(generator *self) {
    return pick(self, 0, self->symbols - 1);
}

PRINTF_LIKE(3, 4) static void say(generator *self, unsigned wordings, const char *format, ...) {
    for (local_wording k = 0; k < WORDING_COUNT; k++) {
        char *out = self->made->wordings[k];
        size_t size = strlen(out), room = sizeof self->made->wordings[k] - size;
        va_list arguments;
        va_start(arguments, format);
        if (wordings >> k & 1)
            assert_true((size_t)vsnprintf(out + size, room, format, arguments) < room);
        va_end(arguments);
    }
}

/* The lines and the offsets as indices of x. */
static void say_cells(generator *self, unsigned wordings, const char *lines, const char *offsets) {
    if (self->board)
        say(self, wordings, "x[%s, %s]", self->shape.by_columns ? offsets : lines,
            self->shape.by_columns ? lines : offsets);
    else
        say(self, wordings, "x[%s]", lines);
}

static void say_cell(generator *self, unsigned wordings, const char *anchor, int line, int offset) {
    char lines[32], offsets[32];
    snprintf(lines, sizeof lines, line ? "%s%+d" : "%s", anchor, line);
    snprintf(offsets, sizeof offsets, offset ? "%s%+d" : "%s", self->offset, offset);
    say_cells(self, wordings, lines, offsets);
}

static void say_any_cell(generator *self) {
    int line = pick(self, self->first, self->last);
    say_cell(self, ALL, self->anchor, line, self->board && one_in(self, 3));
}

static void say_slice(generator *self, unsigned wordings, rectangle area) {
    char lines[64], offsets[64];
    snprintf(lines, sizeof lines, "%s%+d..%s%+d", self->anchor, area.first, self->anchor, area.last);
    snprintf(offsets, sizeof offsets, "%s%+d..%s%+d", self->offset, area.first_offset, self->offset,
             area.last_offset);
    say_cells(self, wordings, lines, offsets);
}

/* Each cell in reading order, between `before` and `after`. */
static void spell(generator *self, rectangle area, const char *before, const char *after) {
    int lines = area.last - area.first + 1, offsets = area.last_offset - area.first_offset + 1;
    bool by_columns = self->shape.by_columns;
    for (int k = 0; k < lines * offsets; k++) {
        say(self, SPELLED, "%s", before);
        say_cell(self, SPELLED, self->anchor, area.first + (by_columns ? k % lines : k / offsets),
                 area.first_offset + (by_columns ? k / lines : k % offsets));
        say(self, SPELLED, "%s", after);
    }
}

typedef enum { SUM, COUNT, LEAST, GREATEST, DISTINCT, NUMBER } total;

static void spell_total(generator *self, total kind, rectangle area, int symbol) {
    char equals[16];
    snprintf(equals, sizeof equals, " == %d)", symbol);
    if (kind == LEAST || kind == GREATEST) {
        say(self, SPELLED, kind == LEAST ? "min(9" : "max(0");
        spell(self, area, ", ", "");
    } else if (kind == NUMBER) {
        say(self, SPELLED, "%.*s(0", cells_of(area), "((((((((((((");
        spell(self, area, " * 3 + ", ")");
    } else if (kind == DISTINCT) {
        say(self, SPELLED, "(0");
        for (symbol = 0; symbol < self->symbols; symbol++) {
            snprintf(equals, sizeof equals, " == %d", symbol);
            say(self, SPELLED, " + max(0");
            spell(self, area, ", ", equals);
            say(self, SPELLED, ")");
        }
    } else {
        say(self, SPELLED, "(0");
        spell(self, area, kind == SUM ? " + " : " + (", kind == SUM ? "" : equals);
    }
    say(self, SPELLED, kind == NUMBER ? ") %% 4" : ")");
}

/* Returns the most that it can be, but at least 1. */
static int say_total(generator *self, total kind) {
    static const char *const names[] = {"sum", "count", "min", "max", "distinct", "number"};
    rectangle area = {.first = pick(self, self->first, self->last - 1)};
    area.last = kind <= COUNT && one_in(self, 8) ? area.first - 1 : pick(self, area.first + 1, self->last);
    area.first_offset = self->board ? -one_in(self, 3) : 0;
    area.last_offset = area.first_offset + (self->board && one_in(self, 2));
    int symbol = any_symbol(self);
    say(self, SHORT | PLAIN, kind == COUNT ? "%s(%d, " : "%s(", names[kind], symbol);
    say_slice(self, SHORT | PLAIN, area);
    say(self, SHORT | PLAIN, kind == NUMBER ? ", 3) %% 4" : ")");
    spell_total(self, kind, area, symbol);
    int cells = MAX(cells_of(area), 1), greatest = self->symbols - 1;
    return kind == SUM        ? cells * greatest
           : kind == COUNT    ? cells
           : kind == DISTINCT ? MIN(cells, self->symbols)
           : kind == NUMBER   ? 3
                              : greatest;
}

/* A slice from near the end up to this line, or from this line up to near the start. It may never begin. */
static void say_count_at_an_end(generator *self) {
    bool prefix = one_in(self, 2);
    int symbol = any_symbol(self);
    int reach = prefix ? pick(self, -3, -self->first) : pick(self, 0, self->last);
    self->made->longest = MIN(self->made->longest, INT64_MAX + MIN(reach, 0));
    char lines[32];
    if (prefix)
        snprintf(lines, sizeof lines, "n%+d..%s", -reach, self->line);
    else
        snprintf(lines, sizeof lines, "%s..%d", self->line, 1 + reach);
    say(self, SHORT | PLAIN, "count(%d, ", symbol);
    say_cells(self, SHORT | PLAIN, lines, self->offset);
    say(self, SHORT | PLAIN, ")");
    say(self, SPELLED, "(0");
    for (int k = 0; k <= reach; k++) {
        say(self, SPELLED, prefix ? " + (%s >= n - %d and " : " + (%s <= 1 + %d and ", self->line, k);
        say_cell(self, SPELLED, prefix ? "n" : "1", prefix ? -k : k, 0);
        say(self, SPELLED, " == %d)", symbol);
    }
    say(self, SPELLED, ")");
}

/* Its period divides TRANSFER_PERIOD. */
static void say_position(generator *self) {
    static const char *const forms[][2] = {{"", " % 2 =="},     {"", " % 3 =="}, {"(n - ", ") % 3 =="},
                                           {"", " / 3 % 2 =="}, {"", " > 2 +"},  {"", " < n -"}};
    const char *const *form = forms[pick(self, 0, COUNT_OF(forms) - 1)];
    say(self, ALL, "%s%s%s %d", form[0], self->line, form[1], pick(self, 0, 1));
}

static void say_comparison(generator *self) {
    static const char *const signs[] = {"==", "==", "!=", "<", ">="};
    bool moves = self->anchor == self->line;
    int kind = pick(self, 0, 7), most = 2;
    if (kind == 0 && moves && self->first < 0 && self->last > 0)
        say(self, ALL, "count(%d, around(%s))", any_symbol(self), one_in(self, 2) ? "wazir" : "king");
    else if (kind == 1 && moves && !self->shape.ring)
        say_count_at_an_end(self);
    else if (kind <= 5)
        most = say_total(self, (total)pick(self, SUM, NUMBER));
    else
        say_any_cell(self);
    say(self, ALL, " %s ", signs[pick(self, 0, COUNT_OF(signs) - 1)]);
    if (one_in(self, 4))
        say_any_cell(self);
    else
        say(self, ALL, "%d", pick(self, 1, most));
}

/* A rule caps a total, or needs a certain symbol to be there, so that few of them forbid everything. */
static void add_rule(generator *self) {
    int span = self->shape.behind + self->shape.ahead, where = pick(self, 0, 5);
    self->anchor = where == 0 ? "1" : where == 1 ? "n" : self->line;
    self->first = where == 0 ? 0 : where == 1 ? -span : -self->shape.behind;
    self->last = self->first + span;
    if (one_in(self, 3)) {
        say(self, ALL, "; require ");
        int most = say_total(self, (total)pick(self, SUM, LEAST));
        say(self, ALL, " < %d", pick(self, most / 2 + 1, most));
        return;
    }
    say(self, ALL, "; forbid ");
    say_any_cell(self);
    say(self, ALL, " == %d and ", any_symbol(self));
    say_comparison(self);
    if (where > 1 && one_in(self, 3)) {
        say(self, ALL, " and ");
        say_position(self);
    } else if (one_in(self, 3)) {
        say(self, ALL, " and ");
        say_comparison(self);
    }
}

static void add_pattern(generator *self) {
    int length = pick(self, 2, self->shape.behind + self->shape.ahead + 1);
    int where = self->shape.ring ? 2 : pick(self, 0, 3);
    say(self, SHORT, "; forbid \"%s", where == 0 ? "^" : "");
    say(self, PLAIN | SPELLED, "; forbid ");
    for (int k = 0; k < length; k++) {
        int symbol = any_symbol(self), kind = k ? pick(self, 0, 3) : 3;
        say(self, SHORT, kind == 0 ? "." : kind == 1 ? "[^%d]" : "%d", symbol);
        say(self, PLAIN | SPELLED, "%s", k ? " and " : "");
        say_cell(self, PLAIN | SPELLED,
                 where == 0   ? "1"
                 : where == 1 ? "n"
                              : "i",
                 k - (where == 0   ? 0
                      : where == 1 ? length - 1
                                   : MIN(self->shape.behind, length - 1)),
                 0);
        say(self, PLAIN | SPELLED, " %s %d", kind == 0 ? ">=" : kind == 1 ? "!=" : "==", kind ? symbol : 0);
    }
    say(self, SHORT, "%s\"", where == 1 ? "$" : "");
}

static void add_piece(generator *self) {
    say(self, SHORT, "; piece a attacks ");
    say(self, PLAIN | SPELLED, " of 0..1");
    for (int left = pick(self, 1, 3); left > 0; left--) {
        int lines = pick(self, 1, self->shape.behind + self->shape.ahead), offsets = pick(self, -1, 1);
        int sign = one_in(self, 2) ? 1 : -1, first = -MIN(self->shape.behind, lines);
        say(self, SHORT, "(%d, %d)%s", sign * (self->shape.by_columns ? offsets : lines),
            sign * (self->shape.by_columns ? lines : offsets), left > 1 ? ", " : "");
        say(self, PLAIN | SPELLED, "; forbid ");
        say_cell(self, PLAIN | SPELLED, self->line, first, 0);
        say(self, PLAIN | SPELLED, " == 1 and ");
        say_cell(self, PLAIN | SPELLED, self->line, first + lines, offsets);
        say(self, PLAIN | SPELLED, " == 1");
    }
}

/* A slice leaves a blocked cell out, but a rule that names one is skipped. So slices are not spelled out. */
static void add_blocked_cells(generator *self) {
    memcpy(self->made->wordings[WORDING_SPELLED], self->made->wordings[WORDING_PLAIN],
           sizeof self->made->wordings[0]);
    say(self, ALL, "; blocked where %s == %d and ", self->offset, pick(self, 1, 2));
    if (one_in(self, 2))
        say(self, ALL, "%s == n - %d", self->line, pick(self, 0, 2));
    else
        say(self, ALL, "%s %% 3 == 2", self->line);
}

/* A ring's states remember its first lines too, so it reads fewer. */
static int choose_shape(generator *self) {
    static const struct {
        int width, symbols, span, ring_span;
    } kinds[] = {{1, 2, 2, 2}, {1, 2, 4, 3}, {1, 3, 2, 2}, {1, 3, 3, 1},
                 {2, 2, 1, 1}, {2, 2, 2, 1}, {3, 2, 1, 1}, {2, 3, 1, 1}};
    int kind = pick(self, 0, COUNT_OF(kinds) - 1);
    self->board = kinds[kind].width > 1;
    self->symbols = kinds[kind].symbols;
    self->shape.ring = one_in(self, 4);
    self->shape.by_columns = self->board && one_in(self, 2);
    int span = self->shape.ring ? kinds[kind].ring_span : kinds[kind].span;
    self->shape.behind = pick(self, span > 2, span - (span > 2));
    self->shape.ahead = span - self->shape.behind;
    self->line = self->shape.by_columns ? "j" : "i";
    self->offset = self->shape.by_columns ? "i" : "j";
    return kinds[kind].width;
}

void local_model_make(local_model *made, uint64_t seed) {
    generator self = {.seed = random_word(&seed), .made = made};
    memset(made, 0, sizeof *made);
    int width = choose_shape(&self);
    made->shape = self.shape;
    made->longest = INT64_MAX;
    say(&self, ALL,
        !self.board             ? "sequence n"
        : self.shape.by_columns ? "board %d by n"
                                : "board n by %d",
        width);
    bool pieces = self.board && self.symbols == 2 && one_in(&self, 4);
    if (pieces)
        add_piece(&self);
    else
        say(&self, ALL, " of 0..%d", self.symbols - 1);
    for (int left = pieces ? 0 : pick(&self, 1, 3); left > 0; left--)
        (!self.board && one_in(&self, 4) ? add_pattern : add_rule)(&self);
    bool tube = self.board && one_in(&self, 4);
    if (self.shape.ring || tube)
        say(&self, ALL, "; wrap %s%s%s", self.board && self.shape.ring ? self.line : "",
            self.shape.ring && tube ? ", " : "", tube ? self.offset : "");
    if (self.board && one_in(&self, 5))
        add_blocked_cells(&self);
}
