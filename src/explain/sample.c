/* Finds a small problem to work a recurrence through on, and shows its table. */
#include "count/solve/solve.h"
#include "explain/example.h"
#include "explain/lesson.h"
#include "explain/worked/spelling.h"

#include <string.h>

enum { TRIES = 60, TRIAL_ROOM = 72, OWN_ROOM = 160, MOST_VALUES = 120 };
enum { TABLE_WIDTH = 94, MOST_ROWS = 16, FEW_ENTRIES = 9, MANY_ENTRIES = 40, ENOUGH_MERGES = 3 };

/* The merit of a whole table that fits on the page, and of one that is also a good example. */
enum { FITTING = 16, PERFECT = FITTING + 4 + 2 + 2 + ENOUGH_MERGES + 1 };

bool lesson_forgive(ways_context *ctx) {
    if (ctx->status == WAYS_INVALID || (ctx->status == WAYS_LIMIT && !ctx->out_of_memory))
        context_recover(ctx);
    return context_ok(ctx);
}

combining lesson_combining(const model *parsed) {
    return parsed->goal.kind == GOAL_MAXIMIZE   ? COMBINE_MAX
           : parsed->goal.kind == GOAL_MINIMIZE ? COMBINE_MIN
                                                : COMBINE_SUM;
}

static size_t place_in(const phrase_list *labels, const char *label) {
    size_t k = 0;
    while (k < labels->count && strcmp(labels->at[k], label) != 0)
        k++;
    return k;
}

bool lesson_place_of(const worked_table *worked, const sheet_entry *entry, size_t *row, size_t *column) {
    if (!entry->row)
        return false;
    *row = place_in(&worked->rows, worked->turned ? entry->column : entry->row);
    *column = place_in(&worked->columns, worked->turned ? entry->row : entry->column);
    return *row < worked->rows.count && *column < worked->columns.count;
}

/* Keeps the rows and columns that fit on the page, and returns whether those are all. */
static bool lay_out_as(worked_table *worked, bool turned) {
    worksheet *sheet = worked->sheet;
    worked->turned = turned;
    worked->rows = sheet_labels(sheet, !turned);
    worked->columns = sheet_labels(sheet, turned);
    size_t widths[MOST_ENTRIES] = {0}, width = 0, row, column, kept = 0;
    for (size_t k = 0; k < sheet->count; k++) {
        const sheet_entry *entry = &sheet->entries[k];
        size_t digits = mpz_sizeinbase(mpq_numref(entry->value), 10) + (mpq_sgn(entry->value) < 0);
        if (mpz_cmp_ui(mpq_denref(entry->value), 1))
            digits += mpz_sizeinbase(mpq_denref(entry->value), 10) + 1;
        if (lesson_place_of(worked, entry, &row, &column)) {
            widths[column] = MAX(widths[column], MAX(digits, strlen(worked->columns.at[column])));
            width = MAX(width, strlen(worked->rows.at[row]));
        }
    }
    while (kept < worked->columns.count && (width += widths[kept] + 2) <= TABLE_WIDTH)
        kept++;
    bool whole = kept == worked->columns.count && worked->rows.count <= MOST_ROWS;
    worked->columns.count = MIN(worked->columns.count, MAX(kept, 1));
    worked->rows.count = MIN(worked->rows.count, (size_t)MOST_ROWS);
    return whole;
}

static bool lay_out(worked_table *worked) {
    return lay_out_as(worked, false) || lay_out_as(worked, true) || lay_out_as(worked, false);
}

static bool has_few_values(const problem *sample) {
    size_t values = 0;
    for (size_t k = 0; k < sample->model->parameters.count; k++)
        if (sample->bindings[k].array && !parameter_is_hidden(&sample->model->parameters.at[k]))
            values += array_size(sample->bindings[k].array) + (size_t)sample->bindings[k].array->rows / 2;
    return values <= MOST_VALUES;
}

static bool has_plain_values(const problem *sample) {
    bool plain = true;
    for (size_t k = 0; k < sample->model->parameters.count; k++) {
        const array *items = sample->bindings[k].array;
        const parameter *declared = &sample->model->parameters.at[k];
        if (declared->kind == PARAMETER_WORD)
            plain &= items && items->rows > 2;
        else if (declared->kind == PARAMETER_INTEGER || declared->kind == PARAMETER_FREE)
            plain &= sample->bindings[k].number > 1 + example_sizes_depend_on(sample->model, k);
        for (size_t at = 0; items && items->integers && at < array_size(items); at++)
            plain &= items->integers[at] != 0;
    }
    return plain;
}

/* A good example has no value that is too small to learn from, an answer that is no accident, and entries
 * that several terms meet in. */
static int merit_of(worked_table *worked) {
    worksheet *sheet = worked->sheet;
    size_t merges = 0, zeros = 0;
    for (size_t k = 0; k < sheet->count; k++) {
        merges += sheet->entries[k].row && sheet->entries[k].terms > 1;
        zeros += !mpq_sgn(sheet->entries[k].value);
    }
    int merit = 1 + (int)MIN(merges, (size_t)ENOUGH_MERGES);
    if (sheet->cut)
        return merit;
    bool telling = sheet_result(sheet, sheet->scratch) && mpq_sgn(sheet->scratch) &&
                   mpq_cmp_ui(sheet->scratch, 1, 1) != 0;
    merit += 4 * telling;
    if (sheet->count <= MANY_ENTRIES && 2 * zeros < sheet->count)
        merit += (sheet->count >= FEW_ENTRIES) + (sheet->count >= FEW_ENTRIES * 2 / 3);
    return merit + 2 * has_plain_values(sheet->sample) + (lay_out(worked) ? FITTING : 4);
}

/* 0 if the sample is of no use. */
static int try_sample(worked_table *worked, const worked_recipe *recipe, const problem *sample, size_t room) {
    worksheet *sheet = worked->sheet;
    ways_context *ctx = sheet->book.ctx;
    bool filled = sample && has_few_values(sample);
    if (filled) {
        sheet_reset(sheet, sample, recipe->measured ? COMBINE_SUM : lesson_combining(sample->model), room);
        filled = recipe->fill(sheet, recipe->job) && context_ok(ctx) && !sheet->full && sheet->count;
    }
    return lesson_forgive(ctx) && filled ? merit_of(worked) : 0;
}

static bool make_up(const lesson *told, worked_table *worked, const worked_recipe *recipe) {
    ways_context *ctx = told->ctx;
    const model *parsed = told->question->model;
    const binding *best_given = NULL;
    uint64_t best_seed = 0;
    int best = 0;
    bool has_some = false;
    for (size_t k = 0; k < parsed->parameters.count; k++)
        has_some |= told->lacks_values && told->given[k].given;
    for (int keeps = has_some; keeps >= 0 && best < FITTING; keeps--)
        for (uint64_t seed = 0; seed < (parsed->parameters.count ? TRIES : 1) && best < PERFECT; seed++) {
            problem *sample = example_varied(ctx, parsed, keeps ? told->given : NULL, seed);
            int merit = try_sample(worked, recipe, sample, TRIAL_ROOM);
            bool hopeless = (keeps && sample && !has_few_values(sample)) ||
                            (seed > TRIES / 4 && best && best <= ENOUGH_MERGES + 1);
            problem_free(ctx, sample);
            if (merit > best) {
                best = merit;
                best_seed = seed;
                best_given = keeps ? told->given : NULL;
            }
            if (!context_poll(ctx, "explaining", -1) || hopeless)
                break;
        }
    worked->sheet->owned = context_ok(ctx) ? example_varied(ctx, parsed, best_given, best_seed) : NULL;
    return try_sample(worked, recipe, worked->sheet->owned, best ? TRIAL_ROOM : MOST_ENTRIES) > 0;
}

static bool library_agrees(const worksheet *sheet, const measure *how) {
    ways_context *ctx = sheet->book.ctx;
    if (sheet->cut || sheet->sample->model->merging.source)
        return true;
    solve_options options = {{EXACT, METHOD_AUTO, NULL}, -1};
    solution solved = {.kind = ANSWER_FRACTION};
    measured found;
    mpq_t own;
    mpq_inits(solved.number, own, NULL);
    measured_init(&found);
    bool agrees = (how ? count_under(ctx, sheet->sample, &options.counting, *how, &found)
                       : solve_goal(ctx, sheet->sample, &options, &solved)) &&
                  (sheet_result(sheet, own)
                       ? solved.kind != ANSWER_NONE && mpq_equal(own, how ? found.sum : solved.number)
                       : solved.kind == ANSWER_NONE);
    measured_clear(&found);
    mpq_clears(solved.number, own, NULL);
    return lesson_forgive(ctx) && agrees;
}

static void fill_table(phrasebook *book, worked_table *worked) {
    const worksheet *sheet = worked->sheet;
    lesson_table *table = &worked->table;
    phrase_push(book, &table->heads, "");
    for (size_t column = 0; column < worked->columns.count; column++)
        phrase_push(book, &table->heads, worked->columns.at[column]);
    for (size_t row = 0; row < worked->rows.count; row++)
        for (size_t column = 0; column < table->heads.count; column++)
            phrase_push(book, &table->cells, column ? "-" : worked->rows.at[row]);
    for (size_t k = 0, row, column; k < sheet->count && context_ok(book->ctx); k++)
        if (sheet->entries[k].terms && lesson_place_of(worked, &sheet->entries[k], &row, &column))
            table->cells.at[row * table->heads.count + column + 1] =
                phrase_fraction(book, sheet->entries[k].value);
}

static const char *sample_words(const lesson *told, const worksheet *sheet) {
    const model *parsed = told->question->model;
    phrase_list values = {0};
    for (size_t k = 0; k < parsed->parameters.count; k++) {
        const parameter *declared = &parsed->parameters.at[k];
        if (declared->kind != PARAMETER_CASES && declared->kind != PARAMETER_LET &&
            (!parameter_is_hidden(declared) || declared->kind == PARAMETER_VERTICES))
            prose_add(told->book, &values, "`%s = %s`", declared->name,
                      spell_binding(told->book, sheet->sample, k));
    }
    const char *lead = !sheet->owned        ? "The input is"
                       : told->lacks_values ? "Not every value is given, so this assumes"
                                            : "The input is too large to show, so this assumes";
    return values.count
               ? phrase(told->book, "%s %s. ", lead, phrase_series(told->book, &values, ", ", " and "))
               : "";
}

/* The last entry that a few terms meet in, and then the answer. */
static void tell_equations(lesson *told, topic subject, worksheet *sheet) {
    uint32_t chosen = NO_ID;
    size_t most = 2;
    for (uint32_t k = 0; k < sheet->count; k++) {
        size_t terms = sheet->entries[k].terms, merit = terms > 3 ? 2 : terms > 1 ? 3 : terms;
        if (sheet->entries[k].row && merit >= most) {
            chosen = k;
            most = merit;
        }
    }
    const uint32_t shown[] = {chosen, sheet->divisor, sheet->answer};
    for (size_t k = 0; k < COUNT_OF(shown); k++)
        if (shown[k] != NO_ID && (sheet->entries[shown[k]].terms || sheet->combine == COMBINE_SUM))
            lesson_say(told, subject, "%s", sheet_equation(sheet, shown[k]));
    if (sheet->divisor != NO_ID && sheet_result(sheet, sheet->scratch))
        lesson_say(told, subject, "answer = %s / %s = %s", sheet->entries[sheet->answer].name,
                   sheet->entries[sheet->divisor].name, phrase_fraction(told->book, sheet->scratch));
}

void lesson_work(lesson *told, topic subject, worked_recipe recipe) {
    ways_context *ctx = told->ctx;
    worked_table *worked = subject == TOPIC_TABLE ? &told->worked : &told->shortcut_worked;
    if (!context_ok(ctx) || !(worked->sheet = worksheet_new(ctx)))
        return;
    ways_warning_callback *warn = ctx->on_warning; /* an example's oddities are not the user's */
    ctx->on_warning = NULL;
    bool found = ((!told->lacks_values && try_sample(worked, &recipe, told->question, OWN_ROOM) > FITTING) ||
                  make_up(told, worked, &recipe)) &&
                 library_agrees(worked->sheet, recipe.measured);
    ctx->on_warning = warn;
    if (!found) {
        worksheet_free(worked->sheet);
        *worked = (worked_table){0};
        return;
    }
    bool whole = lay_out(worked) && !worked->sheet->cut, has_dash = false;
    fill_table(told->book, worked);
    for (size_t k = 0; k < worked->table.cells.count; k++)
        has_dash |= strcmp(worked->table.cells.at[k], "-") == 0;
    const phrase_list *letters = &worked->sheet->letters;
    lesson_say(told, subject, "%s%sHere is %s%s.%s", sample_words(told, worked->sheet),
               letters->count ? phrase(told->book, "Then %s. ", lesson_codes(told->book, letters)) : "",
               whole ? "" : "the start of ", prose_of(told->book, recipe.shows),
               has_dash ? " A dash is an entry that nothing reaches." : "");
    tell_equations(told, subject == TOPIC_TABLE ? TOPIC_WORKED : TOPIC_SHORTCUT_WORKED, worked->sheet);
}
