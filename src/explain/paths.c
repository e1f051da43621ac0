/* The lesson of a `paths` model, whose state is a cell. */
#include "explain/example.h"
#include "explain/lesson.h"
#include "explain/worked/spelling.h"

#include "count/routes/map/view.h"

#include <inttypes.h>
#include <string.h>

enum { TABLE_ROWS = 5, TABLE_COLUMNS = 8, WIDEST_WINDOW = 1000, MOST_ADDENDS = 24 };

/* The counts of the top left of the map. */
typedef struct {
    int64_t rows, columns;
    integers routes;
    unsigned marks[TABLE_ROWS][TABLE_COLUMNS];
} window;

static mpz_ptr routes_at(const window *part, cell at) {
    return part->routes.at[(at.row - 1) * part->columns + at.column - 1];
}

static bool hand_on(const paths_view *view, window *part, cell from, step_list *steps) {
    unsigned marks;
    if (!paths_marks(view, from, &marks))
        return false;
    if (from.column <= TABLE_COLUMNS)
        part->marks[from.row - 1][from.column - 1] = marks;
    if (marks & MARK_BLOCKED)
        return true;
    mpz_add_ui(routes_at(part, from), routes_at(part, from), (marks & MARK_START) != 0);
    if (!paths_steps(view, from, steps))
        return false;
    for (size_t k = 0; k < steps->count; k++)
        for (cell to = from; paths_advance(view->question, &to, &steps->at[k]) && to.row <= part->rows &&
                             to.column <= part->columns;) {
            bool blocked;
            if (!problem_blocked(view->ctx, view->question, to, &blocked))
                return false;
            if (!blocked)
                mpz_add(routes_at(part, to), routes_at(part, to), routes_at(part, from));
            if (blocked || !steps->at[k].slides)
                break;
        }
    return true;
}

/* How many columns decide the table. Moves to the left bring routes back into it from further right. */
static int64_t needed_columns(const paths_view *view) {
    int64_t left = 0;
    for (size_t k = 0; k < view->fixed.count; k++)
        left = MAX(left, -MAX(view->fixed.at[k].right, -WIDEST_WINDOW));
    return MIN(view->question->columns, TABLE_COLUMNS + TABLE_ROWS * left);
}

/* Leaves it without rows if it would be too wide. Free `routes` even after a failure. */
static bool fill_window(ways_context *ctx, const problem *question, window *part) {
    paths_view view;
    step_list steps = {0};
    *part = (window){0};
    if (paths_view_open(ctx, question, &view) && needed_columns(&view) <= WIDEST_WINDOW) {
        part->columns = needed_columns(&view);
        part->rows = part->columns ? MIN(question->rows, TABLE_ROWS) : 0;
    }
    int64_t cells = part->rows * part->columns; /* a route is a set of them */
    bool done = context_ok(ctx) && integers_resize(ctx, &part->routes, (size_t)cells) &&
                integers_expect(ctx, &part->routes, (double)cells);
    for (int64_t k = 0; done && k < cells; k++)
        done = hand_on(&view, part, (cell){k / part->columns + 1, k % part->columns + 1}, &steps);
    LIST_FREE(ctx, &steps);
    paths_view_close(&view);
    return done;
}

static bool uses_every_character(const problem *question) {
    size_t map = question->model->map;
    if (map == SIZE_MAX || !question->bindings[map].array->characters)
        return true;
    const array *items = question->bindings[map].array;
    character_list allowed = question->model->parameters.at[map].characters;
    for (size_t k = 0; k < allowed.count; k++) {
        int64_t at = 0;
        while (at < items->rows * items->columns && items->characters[at] != allowed.codes[k])
            at++;
        if (at == items->rows * items->columns)
            return false;
    }
    return true;
}

/* A good example has many routes to its last cell, few ends elsewhere, and shows every character. */
double lesson_score_map(ways_context *ctx, const problem *candidate) {
    window part;
    double score = 0, ends = 1;
    if (fill_window(ctx, candidate, &part) && part.rows) {
        cell last = {part.rows, MIN(part.columns, TABLE_COLUMNS)};
        for (int k = 0; k < TABLE_ROWS * TABLE_COLUMNS; k++)
            ends += (part.marks[k / TABLE_COLUMNS][k % TABLE_COLUMNS] & MARK_END) != 0;
        score = mpz_get_d(routes_at(&part, last)) / ends;
        score *= (part.marks[last.row - 1][last.column - 1] & MARK_END ? 100 : 1) *
                 (uses_every_character(candidate) ? 100 : 1);
    }
    integers_free(ctx, &part.routes);
    return score;
}

static void tell_table(lesson *told, const window *part) {
    const problem *question = told->question;
    phrasebook *book = told->book;
    const array *map =
        question->model->map == SIZE_MAX ? NULL : question->bindings[question->model->map].array;
    int64_t columns = MIN(part->columns, TABLE_COLUMNS);
    bool whole = part->rows == question->rows && columns == question->columns;
    mpz_t answer;
    mpz_init(answer);
    lesson_head(told, "%s", "");
    for (int64_t column = 1; column <= columns; column++)
        lesson_head(told, "j=%" PRId64, column);
    for (int64_t row = 1; row <= part->rows; row++) {
        lesson_cell(told, "i=%" PRId64, row);
        for (int64_t column = 1; column <= columns; column++) {
            mpz_ptr routes = routes_at(part, (cell){row, column});
            bool mapped = map && row <= map->rows && column <= map->columns;
            const char *letter =
                mapped ? phrase_value(book, question->model, array_at(map, row, column)) : "";
            lesson_cell(told, mapped ? "%s (%s)" : "%s%s", phrase_integer(book, routes), letter);
            if (part->marks[row - 1][column - 1] & MARK_END)
                mpz_add(answer, answer, routes);
        }
    }
    lesson_admit_examples(told);
    lesson_say(told, TOPIC_TABLE, "Here is `routes[i][j]` for %s%s.",
               whole ? "the whole map" : "the top left of the map",
               map ? ", with each cell's character in brackets" : "");
    if (whole)
        lesson_say(told, TOPIC_SHORT_ANSWERS, "For the table above, the sum is %s.",
                   phrase_integer(book, answer));
    mpz_clear(answer);
}

/* That the cell at this row and column is in the place; NULL for anywhere. */
static const char *place_words(lesson *told, const place *where, const char *row, const char *column) {
    phrasebook *book = told->book;
    const model *parsed = told->question->model;
    bool here = strcmp(row, "i") == 0 && strcmp(column, "j") == 0;
    if (where->kind == PLACE_AT)
        return phrase(book, "(%s, %s) is (%s, %s)", row, column, lesson_quantity(told, where->row),
                      lesson_quantity(told, where->column));
    if (where->kind == PLACE_WHERE) {
        const char *condition = phrase_source(book, expr_span(where->condition));
        return here ? condition : phrase(book, "%s holds at (%s, %s)", condition, row, column);
    }
    if (where->kind == PLACE_ANYWHERE)
        return NULL;
    phrase_list letters = {0};
    for (size_t k = 0; k < where->characters.count; k++)
        phrase_push(book, &letters,
                    phrase_value(book, parsed, value_of_character(where->characters.codes[k])));
    return phrase(book, "%s[%s][%s] is %s", parsed->parameters.at[parsed->map].name, row, column,
                  phrase_series(book, &letters, ", ", " or "));
}

static const char *either(lesson *told, const char *a, const char *b) {
    return a && b ? phrase(told->book, "%s, or %s", a, b) : NULL;
}

static const char *places_words(lesson *told, const place_list *places, const char *otherwise) {
    const char *words = otherwise;
    for (size_t k = 0; k < places->count; k++) {
        const char *one = place_words(told, &places->at[k], "i", "j");
        words = k ? either(told, words, one) : one;
    }
    return words;
}

/* The index from which one or two of these steps lead to `index`. */
static const char *stepped_back(lesson *told, const char *index, const char *step, bool twice) {
    const char *size = step + (*step == '-');
    bool simple = !strpbrk(size, "+-*/% <>=");
    if (strcmp(step, "0") == 0)
        return index;
    size = simple ? size : phrase(told->book, "(%s)", step);
    if (twice)
        size = strcmp(size, "1") == 0 ? "2" : phrase(told->book, "2*%s", size);
    return phrase(told->book, "%s%c%s", index, simple && *step == '-' ? '+' : '-', size);
}

typedef struct {
    const char *sum, *condition;
} addend;

static addend addend_of(lesson *told, const move_form *form) {
    phrasebook *book = told->book;
    const char *down = lesson_quantity(told, form->down), *right = lesson_quantity(told, form->right);
    const char *row = stepped_back(told, "i", down, false), *column = stepped_back(told, "j", right, false);
    addend made = {phrase(book, "routes[%s][%s]", row, column), place_words(told, &form->from, row, column)};
    if (form->slides) {
        made.sum = phrase(book, "%s + routes[%s][%s] + ...", made.sum, stepped_back(told, "i", down, true),
                          stepped_back(told, "j", right, true));
        const char *from = place_words(told, &form->from, "i'", "j'");
        made.condition = from ? phrase(book, "%s, for the cell (i', j') of each term", from) : NULL;
    }
    return made;
}

static size_t gather_addends(lesson *told, addend *addends) {
    const model *parsed = told->question->model;
    size_t count = 0;
    addends[count++] = (addend){"1", places_words(told, &parsed->starts, "(i, j) is (1, 1)")};
    for (size_t k = 0; k < parsed->moves.count && count < MOST_ADDENDS; k++) {
        addend next = addend_of(told, &parsed->moves.at[k]);
        size_t same = 1;
        while (same < count && strcmp(addends[same].sum, next.sum) != 0)
            same++;
        if (same < count)
            addends[same].condition = either(told, addends[same].condition, next.condition);
        else if (strcmp(next.sum, "routes[i][j]") != 0)
            addends[count++] = next;
    }
    return count;
}

static void tell_recurrence(lesson *told) {
    const model *parsed = told->question->model;
    addend addends[MOST_ADDENDS];
    size_t count = gather_addends(told, addends), widest = 0;
    for (size_t k = 0; k < count; k++)
        widest = MAX(widest, strlen(addends[k].sum));
    lesson_say(told, TOPIC_DEFINITION,
               "A route that reaches a cell either starts there, or comes by one move from an earlier cell. "
               "So go through the cells row by row, from left to right:");
    for (size_t k = 0; k < count; k++) {
        const char *condition = addends[k].condition,
                   *when = condition ? phrase(told->book, "if %s", condition) : "";
        const char *note = k           ? when
                           : condition ? phrase(told->book, "%s: the route that starts here", when)
                                       : "(the route that starts here)";
        lesson_say(told, TOPIC_EQUATIONS, "%s %-*s%s%s",
                   k ? "             +" : "routes[i][j] =", *note ? (int)widest : 0, addends[k].sum,
                   *note ? "   " : "", note);
        (void)LIST_PUSH(told->ctx, &told->transitions,
                        (lesson_transition){k ? addends[k].sum : "start", "routes[i][j]", when, 1});
    }
    told->complete = count < MOST_ADDENDS;
    if (!told->complete)
        lesson_say(told, TOPIC_EQUATIONS, "             + ...   (and so on for any other moves)");
    bool slides = false, may_meet = false;
    for (size_t k = 0; k < parsed->moves.count; k++) {
        const move_form *form = &parsed->moves.at[k];
        slides |= form->slides;
        may_meet |= !expr_is_known(parsed, told->given, form->down) ||
                    !expr_is_known(parsed, told->given, form->right);
    }
    if (slides)
        lesson_say(
            told, TOPIC_REMARKS,
            "A sum with dots goes back to the edge, or to the first blocked cell. Keep it as a "
            "running sum for each line in that direction, and a slide costs no more than a single step.");
    if (may_meet)
        lesson_say(told, TOPIC_REMARKS,
                   "A cell counts once even if two moves lead from it to here, and (0, 0) is no move.");
}

static void tell_ends(lesson *told, const char *last_cell) {
    const model *parsed = told->question->model;
    lesson_say(told, TOPIC_BASE, "The 1 for a start is the base case. No route reaches these cells:");
    lesson_say(told, TOPIC_BASE_EQUATIONS, "routes[i][j] = 0   if (i, j) is off the map");
    const char *blocked = places_words(told, &parsed->blocked, NULL);
    if (parsed->blocked.count)
        lesson_say(told, TOPIC_BASE_EQUATIONS, "routes[i][j] = 0   %s",
                   blocked ? phrase(told->book, "if %s", blocked) : "anywhere");
    const char *end = places_words(told, &parsed->ends, NULL);
    lesson_say(told, TOPIC_ANSWER, "%s",
               parsed->ends.count ? "Add up the routes that reach an end:" : "Read off the last cell:");
    lesson_conclude(told, !parsed->ends.count ? last_cell
                          : end               ? phrase(told->book, "the sum of routes[i][j] where %s", end)
                                              : "the sum of every routes[i][j]");
}

void lesson_of_paths(lesson *told) {
    const model *parsed = told->question->model;
    const char *rows = lesson_quantity(told, parsed->rows), *columns = lesson_quantity(told, parsed->columns);
    lesson_say(told, TOPIC_PROBLEM,
               "Count the routes from a start to an end, over a map of `%s` by `%s` cells. Rows are numbered "
               "`i` from the top, and columns `j` from the left, both from 1.",
               rows, columns);
    lesson_say(told, TOPIC_STATE,
               "Where a route can go next depends only on the cell that it is on, and not on how it came "
               "there. So the state is a cell, and `routes[i][j]` is the number of routes that reach it.");
    (void)LIST_PUSH(
        told->ctx, &told->states,
        (lesson_state){.words = {"routes[i][j]", "the number of routes that reach the cell", NULL}});
    tell_recurrence(told);
    tell_ends(told, phrase(told->book, "routes[%s][%s]", rows, columns));
    lesson_say(told, TOPIC_COST,
               "There are `%s * %s` cells, and each takes one addition for each move. Only the rows that a "
               "move can reach need be kept.",
               spell_expr_bound(told->book, parsed->rows, BINDS_PRODUCT),
               spell_expr_bound(told->book, parsed->columns, BINDS_PRODUCT));
    window part;
    if (fill_window(told->ctx, told->question, &part) && part.rows)
        tell_table(told, &part);
    integers_free(told->ctx, &part.routes);
}
