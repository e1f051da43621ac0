/* The lesson of `observe`. One observation of the whole outcome is a value to sort the outcomes by. Any
 * others go through sets of views, as in the subset construction. */
#include "count/observe/watch.h"
#include "explain/lessons/account/account.h"
#include "explain/lessons/evaluation.h"
#include "explain/lessons/lessons.h"
#include "outcome/space.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_CELLS = 8, MOST_VIEWS = 32, MOST_SYMBOLS_TRIED = 6, MOST_OUTCOMES = 600 };

/* Each entry from this one on is a different sight. */
static void count_entries(worksheet *sheet, size_t first) {
    mpq_set_ui(sheet->price, sheet->count - first, 1);
    sheet_start(sheet, sheet_answer(sheet));
}

static uint32_t value_entry(worksheet *sheet, int64_t filled, int64_t seen) {
    return sheet_entry_for(sheet, sheet_phrase(sheet, "dp[%" PRId64 "][%" PRId64 "]", filled, seen),
                           sheet_phrase(sheet, "i=%" PRId64, filled), sheet_phrase(sheet, "%" PRId64, seen));
}

/* For a sequence without rules, and a total whose terms each read one cell. */
static bool fill_sums(worksheet *sheet, const void *job) {
    const problem *sample = sheet->sample;
    const lowered *total = job;
    int64_t sums[MOST_ENTRIES] = {0};
    uint32_t symbols[MOST_CELLS] = {0}, first = 0;
    bool ok = sheet_sample_fits(sheet, MOST_CELLS, MOST_SYMBOLS_TRIED);
    sheet_start(sheet, value_entry(sheet, 0, 0));
    for (int64_t i = 1; ok && i <= sample->rows; i++)
        for (uint32_t end = (uint32_t)sheet->count; first < end; first++)
            for (symbols[i - 1] = 0; ok && symbols[i - 1] < sample->symbols.count; symbols[i - 1]++) {
                int64_t sum = 0;
                ok = (total->inner ? evaluation_value(sheet->book.ctx, sample, total->inner->condition,
                                                      total->inner->valued, (scope){NULL, i, 1, {0}}, symbols,
                                                      sheet->scratch)
                                   : evaluation_share(sheet->book.ctx, sample, total, NULL, symbols[i - 1],
                                                      sheet->scratch)) &&
                     fraction_is_word(sheet->scratch) &&
                     !__builtin_add_overflow(sums[first], mpz_get_si(mpq_numref(sheet->scratch)), &sum);
                uint32_t entry = value_entry(sheet, i, sum);
                sheet_add(sheet, entry, first, phrase_symbol(&sheet->book, sample, symbols[i - 1]));
                if ((ok &= entry != NO_ID))
                    sums[entry] = sum;
            }
    count_entries(sheet, first);
    return ok;
}

/* Only the last row, from the outcomes themselves. */
static bool fill_values(worksheet *sheet, const void *job) {
    ways_context *ctx = sheet->book.ctx;
    const problem *sample = sheet->sample;
    space *all = sheet_sample_fits(sheet, MOST_CELLS, MOST_SYMBOLS_TRIED) ? space_new(ctx, sample) : NULL;
    outcome item = {0};
    bool ok = all != NULL, more = true;
    for (size_t seen = 0; ok && more; seen++) {
        ok = seen <= MOST_OUTCOMES && space_next(all, &item, &more) &&
             (!more || (evaluation_value(ctx, sample, job, true, (scope){NULL, 1, 1, {0}}, item.symbols.at,
                                         sheet->scratch) &&
                        fraction_is_word(sheet->scratch)));
        if (ok && more)
            sheet_start(sheet, value_entry(sheet, sample->rows * sample->columns,
                                           mpz_get_si(mpq_numref(sheet->scratch))));
    }
    count_entries(sheet, 0);
    outcome_free(ctx, &item);
    space_free(all);
    return ok;
}

static uint32_t set_entry(worksheet *sheet, size_t step, uint32_t views) {
    phrase_list members = {0};
    for (uint32_t left = views; left; left &= left - 1)
        phrase_add(&sheet->book, &members, "%d", __builtin_ctz(left));
    const char *label = sheet_phrase(sheet, "{%s}", phrase_join(&sheet->book, &members, ","));
    return sheet_entry_for(sheet, sheet_phrase(sheet, "dp[%zu][%s]", step, label),
                           sheet_phrase(sheet, "k=%zu", step), label);
}

static uint32_t views_after(const view_moves *found, uint32_t views, size_t sight) {
    uint32_t reached = 0;
    for (uint32_t left = views; left; left &= left - 1)
        for (size_t k = found->ends.at[__builtin_ctz(left)]; k < found->ends.at[__builtin_ctz(left) + 1]; k++)
            reached |= (uint32_t)(found->moves.at[k].seen == sight) << found->moves.at[k].view;
    return reached;
}

static bool fill_sets(worksheet *sheet, const void *job) {
    ways_context *ctx = sheet->book.ctx;
    const problem *sample = sheet->sample;
    (void)job;
    if (!sheet_sample_fits(sheet, MOST_CELLS, MOST_SYMBOLS_TRIED))
        return false;
    watcher watch;
    view_layer layer = {0};
    uint32_t sets[MOST_ENTRIES] = {1}, first = 0;
    bool ok = watcher_open(ctx, sample, order_of_outcomes(sample).by_columns, NULL, &watch) &&
              watch_start(&watch, &layer);
    sheet_start(sheet, set_entry(sheet, 0, 1));
    for (size_t step = 0; ok && step < watch.cells; step++) {
        view_layer next = {0};
        view_moves found = {0};
        ok = watch_step(&watch, &layer, &next, &found) && intern_count(&next.views) <= MOST_VIEWS;
        for (uint32_t end = (uint32_t)sheet->count; ok && first < end; first++)
            for (size_t sight = 0; ok && sight < found.sights; sight++) {
                uint32_t reached = views_after(&found, sets[first], sight),
                         entry = reached ? set_entry(sheet, step + 1, reached) : NO_ID;
                ok = !sheet->full;
                if (entry != NO_ID) {
                    sets[entry] = reached;
                    sheet_add(sheet, entry, first, "");
                }
            }
        SWAP(layer, next);
        view_layer_free(ctx, &next);
        LIST_FREE(ctx, &found.moves, &found.ends);
    }
    ok = ok && watch_finish(&watch, &layer);
    for (uint32_t end = (uint32_t)sheet->count, answer = sheet_answer(sheet); ok && first < end; first++)
        sheet_add(sheet, answer, first, "");
    view_layer_free(ctx, &layer);
    watcher_close(&watch);
    return ok;
}

static bool is_plain_sum(lesson *told, const lowered *seen) {
    const model *parsed = told->question->model;
    if (parsed->family != FAMILY_SEQUENCE || parsed->rules.count || parsed->blocked.count)
        return false;
    if (seen->kind == LOWERED_FOLD)
        return fold_traits_of(seen->fold)->adds && seen->area->shape == AREA_WHOLE &&
               !(seen->set && seen->set->uses);
    bool plain = seen->kind == LOWERED_PLACES;
    for (size_t k = 0; plain && k < seen->inner->read_count; k++)
        plain = strcmp(spell_node(told->book, seen->inner->reads[k]), "x[i]") == 0;
    return plain;
}

static void teach_one_value(lesson *told, const lowered *seen) {
    phrasebook *book = told->book;
    const model *parsed = told->question->model;
    bool plain = is_plain_sum(told, seen);
    const char *s = spell_fresh(book, parsed, "s"), *length = lesson_size(told, parsed->rows);
    lesson_define(told, phrase(book, "dp[i][%s]", s),
                  prose(book, "the number of ways to fill the first i cells so that `%s` is `%s` so far",
                        spell_node(book, seen), s),
                  plain
                      ? "Only whether that is 0 matters, so a bit would do."
                      : "The state also holds what the rules ask, and all that the value still depends on.");
    lesson_list_memory(told);
    lesson_say(told, TOPIC_DEFINITION, "Each entry hands its count on:");
    lesson_list(told, TOPIC_EQUATIONS, 0,
                plain ? phrase(book, "for i in 1..%s:", length) : "for each cell i:");
    lesson_list(told, TOPIC_EQUATIONS, 1, phrase(book, "for each %s in dp[i-1]:", s));
    lesson_list(told, TOPIC_EQUATIONS, 2,
                plain ? phrase(book, "for x[i] in %s:", spell_symbols(book, parsed))
                      : "for each choice that breaks no rule:");
    lesson_list(told, TOPIC_EQUATIONS, 3,
                phrase(book, "dp[i][%s] += dp[i-1][%s]",
                       plain ? phrase(book, "%s + %s", s,
                                      spell_bound(book, spell_term(book, seen, "x[i]"), BINDS_SUM))
                             : "the new state",
                       s));
    lesson_say(told, TOPIC_BASE, "%s Before the first cell there is one:", lesson_empty_words(told));
    lesson_say(told, TOPIC_BASE_EQUATIONS, "dp[0][0] = 1");
    lesson_say(told, TOPIC_ANSWER, "Count the values that are reached, however often:");
    lesson_say(told, TOPIC_ANSWER_EQUATION, "answer = len(dp[%s])",
               parsed->columns && parsed->family != FAMILY_SEQUENCE ? "the last cell" : length);
    lesson_say(told, TOPIC_COST,
               "Each cell tries each symbol from each value that `%s` can take, which is what makes the "
               "states many.",
               spell_node(book, seen));
    lesson_work(told, TOPIC_TABLE,
                (worked_recipe){plain ? fill_sums : fill_values, seen,
                                .shows = plain ? "`dp`" : "the last row of `dp`"});
}

static void teach_sets(lesson *told) {
    lesson_define(
        told, "dp[k][S]",
        "the number of different things that the first k cells can show, after which just the views in S are "
        "possible",
        "A view is what the rules still ask, with the symbols that later observations need. Many outcomes "
        "look alike, but each thing that can be seen leads to exactly one such set, so it is counted once.");
    lesson_list_memory(told);
    lesson_say(told, TOPIC_DEFINITION, "Go by what is seen, and not by the symbol:");
    lesson_list(told, TOPIC_EQUATIONS, 0, "for each cell k in turn, and each set S in dp[k-1]:");
    lesson_list(told, TOPIC_EQUATIONS, 1, "for each value of the observations that this cell completes:");
    lesson_list(told, TOPIC_EQUATIONS, 2,
                "T = the views that some view in S and some symbol lead to, while they show that");
    lesson_list(told, TOPIC_EQUATIONS, 2, "if T is not empty: dp[k][T] += dp[k-1][S]");
    lesson_say(told, TOPIC_BASE, "%s Before the first cell there is one view:", lesson_empty_words(told));
    lesson_say(told, TOPIC_BASE_EQUATIONS, "dp[0][{0}] = 1");
    lesson_say(told, TOPIC_ANSWER, "Only views that obey the rules get past the last cell:");
    lesson_say(told, TOPIC_ANSWER_EQUATION, "answer = the sum of the last entries");
    lesson_say(told, TOPIC_COST,
               "With V views there may be 2^V sets, though few are usually reached. The views are "
               "exponential in the cells that an `observe` spans, which is what makes the states many.");
    lesson_work(told, TOPIC_TABLE,
                (worked_recipe){fill_sets,
                                .shows = "`dp`, where the views of each row are numbered as they are met"});
}

void lesson_of_observations(lesson *told) {
    const model *parsed = told->question->model;
    const rule_form *first = parsed->observed.at;
    phrase_list seen = {0};
    for (size_t k = 0; k < parsed->observed.count; k++)
        phrase_push(told->book, &seen, spell_expr(told->book, first[k].condition));
    told->line = "cell";
    lesson_tell_task(told);
    lesson_say(told, TOPIC_PROBLEM, "Outcomes count as one if they have the same %s%s.",
               lesson_codes(told->book, &seen), rule_lowered(first)->indices ? " at every place" : "");
    if (parsed->observed.count == 1 && !rule_lowered(first)->indices && !first->statement->loop_count)
        teach_one_value(told, lowered_of(first->condition));
    else
        teach_sets(told);
    lesson_tell_form_of_answer(told);
}
