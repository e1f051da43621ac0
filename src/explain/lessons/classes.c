/* The lesson of `up to`: Burnside's lemma. Its table goes through the outcomes of a small example. */
#include "symmetry/classes.h"

#include "explain/lessons/lessons.h"
#include "explain/worked/spelling.h"
#include "outcome/space.h"
#include "symmetry/outcomes/images.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_CELLS = 16, MOST_OUTCOMES = 600, MOST_MOTIONS = 16, MOST_RENAMED = 3, MOST_RENAMINGS = 6 };

/* The first k! of them move only the first k symbols. */
static const uint32_t RENAMINGS[MOST_RENAMINGS][MOST_RENAMED] = {{0, 1, 2}, {1, 0, 2}, {0, 2, 1},
                                                                 {2, 1, 0}, {1, 2, 0}, {2, 0, 1}};

typedef struct {
    motion_group group;
    size_t renamings;
    uint64_t fixed[MOST_MOTIONS][MOST_RENAMINGS];
} fixed_counts;

static const char *motion_words(worksheet *sheet, motion moved) {
    static const char *const turns[2][2][2] = {
        {{"", "mirror left-right"}, {"mirror top-bottom", "half turn"}},
        {{"mirror diagonal", "turn right"}, {"turn left", "mirror other diagonal"}}};
    bool in_line = sheet->sample->model->family == FAMILY_SEQUENCE;
    const char *turn = in_line && moved.flips[AXIS_ROWS]
                           ? "reverse"
                           : turns[moved.transposes][moved.flips[AXIS_ROWS]][moved.flips[AXIS_COLUMNS]];
    if (!moved.shifts[AXIS_ROWS] && !moved.shifts[AXIS_COLUMNS])
        return *turn ? turn : "stay";
    return sheet_phrase(sheet, "%s%sshift %" PRId64 "%s", turn, *turn ? " and " : "", moved.shifts[AXIS_ROWS],
                        in_line ? "" : sheet_phrase(sheet, " by %" PRId64, moved.shifts[AXIS_COLUMNS]));
}

static const char *renaming_words(worksheet *sheet, const fixed_counts *found, size_t index) {
    const problem *sample = sheet->sample;
    phrase_list images = {0};
    for (size_t k = 0; found->renamings > 1 && k < MIN(sample->symbols.count, (size_t)MOST_RENAMED); k++)
        phrase_push(&sheet->book, &images, phrase_symbol(&sheet->book, sample, RENAMINGS[index][k]));
    return phrase_join(&sheet->book, &images, " ");
}

static bool is_fixed(const outcome *item, const outcome *image, size_t renaming) {
    for (size_t k = 0; k < item->symbols.count; k++) {
        uint32_t symbol = image->symbols.at[k];
        if (item->symbols.at[k] != (renaming && symbol != NO_ID ? RENAMINGS[renaming][symbol] : symbol) ||
            (item->tiles.count && item->tiles.at[k] != image->tiles.at[k]))
            return false;
    }
    return true;
}

static bool count_fixed(ways_context *ctx, const problem *sample, fixed_counts *found) {
    space *all = space_new(ctx, sample);
    outcome_mover mover = {0};
    outcome item = {0};
    bool ok = all && mover_open(space_form(all), &found->group, &mover), more = true;
    for (size_t seen = 0; ok && more; seen++) {
        ok = seen <= MOST_OUTCOMES && space_next(all, &item, &more);
        for (uint64_t k = 0; ok && more && k < motions_count(&found->group); k++) {
            bool moved = mover_apply(&mover, &item, motions_at(&found->group, k), SIZE_MAX);
            for (size_t renaming = 0; moved && renaming < found->renamings; renaming++)
                found->fixed[k][renaming] += is_fixed(&item, &mover.image, renaming);
        }
    }
    outcome_free(ctx, &item);
    if (all)
        mover_close(&mover);
    space_free(all);
    return ok;
}

static bool fill_classes(worksheet *sheet, const void *job) {
    const problem *sample = sheet->sample;
    ways_context *ctx = sheet->book.ctx;
    bool renames = sample->model->up_to & UP_TO_RENAMING;
    double cells = (double)sample->rows * (double)sample->columns, fillings = 1;
    fixed_counts found = {.renamings = !renames || sample->symbols.count < 2 ? 1
                                       : sample->symbols.count == 2          ? 2
                                                                             : MOST_RENAMINGS};
    (void)job;
    for (int k = 0; k < MIN(cells, MOST_CELLS) && model_lists_symbols(sample->model) && !sample->rules.count;
         k++)
        fillings *= (double)sample->symbols.count;
    bool ok = cells >= 3 && cells <= MOST_CELLS && fillings <= MOST_OUTCOMES &&
              sample->symbols.count <= (renames ? MOST_RENAMED : MOST_CELLS) &&
              motions_find(ctx, sample, &found.group) && motions_count(&found.group) <= MOST_MOTIONS &&
              count_fixed(ctx, sample, &found) && classes_check(ctx, sample);
    for (uint64_t k = 0; ok && k < motions_count(&found.group); k++)
        for (size_t renaming = 0; renaming < found.renamings; renaming++) {
            const char *moved = motion_words(sheet, motions_at(&found.group, k)),
                       *renamed = renaming_words(sheet, &found, renaming);
            mpq_set_ui(sheet->price, found.fixed[k][renaming], 1);
            sheet_start(sheet,
                        sheet_entry_for(
                            sheet,
                            sheet_phrase(sheet, *renamed ? "fixed[%s][%s]" : "fixed[%s]%s", moved, renamed),
                            moved, *renamed ? sheet_phrase(sheet, "to %s", renamed) : "fixed"));
        }
    uint32_t count = (uint32_t)sheet->count, sum = sheet_entry_for(sheet, "sum", NULL, NULL);
    for (uint32_t k = 0; k < count; k++)
        sheet_add(sheet, sum, k, "");
    mpq_set_ui(sheet->price, 1, MAX(count, 1));
    sheet_add(sheet, sheet_answer(sheet), sum, "");
    LIST_FREE(ctx, &found.group.listed);
    return ok;
}

static void tell_fixed(lesson *told, bool is_free) {
    const model *parsed = told->question->model;
    const char *symbols = lesson_symbol_count(told), *length = lesson_size(told, parsed->rows);
    bool renames = parsed->up_to & UP_TO_RENAMING;
    lesson_say(told, TOPIC_DEFINITION,
               "A motion moves the cells round in orbits. An outcome is fixed just if one cell of each orbit "
               "decides the others%s. %s",
               renames ? ", and its symbol comes back to itself after so many renamings as the orbit is long"
                       : "",
               is_free ? "With no rules the orbits are independent:"
                       : "So the fixed outcomes are those of a smaller model, which has the same rules, and "
                         "a DP counts them:");
    if (!is_free)
        lesson_say(
            told, TOPIC_EQUATIONS,
            "fixed[g] = the ways to fill one cell of each orbit of g, copy it round, and obey the rules");
    else if (renames)
        lesson_say(
            told, TOPIC_EQUATIONS,
            "fixed[g] = product(the symbols that come back after len(o) renamings, for each orbit o of g)");
    else
        lesson_say(told, TOPIC_EQUATIONS, "fixed[g] = %s^orbits(g)",
                   spell_bound(told->book, symbols, BINDS_ATOM));
    if (parsed->family == FAMILY_SEQUENCE && parsed->up_to & UP_TO_SHIFT)
        lesson_say(told, TOPIC_REMARKS,
                   "A shift by s has `gcd(s, %s)` orbits. So only the divisors d of `%s` need be tried, each "
                   "for the `phi(%s / d)` shifts with d orbits.",
                   length, length, length);
    if (parsed->family != FAMILY_SEQUENCE && parsed->up_to & UP_TO_ROTATION)
        lesson_say(told, TOPIC_REMARKS,
                   "A quarter turn has orbits of four cells, and a half turn of two. A cell in the very "
                   "middle is an orbit by itself.");
    if (parsed->up_to & UP_TO_REFLECTION)
        lesson_say(told, TOPIC_REMARKS,
                   "A mirror has orbits of two cells, and of one where the cell lies on it.");
}

void lesson_of_classes(lesson *told) {
    const model *parsed = told->question->model;
    bool is_free = lesson_has_no_rules(parsed);
    lesson_tell_task(told);
    lesson_say(told, TOPIC_PROBLEM,
               "By `%s`, outcomes count as one if a motion takes one to the other. The rules must have that "
               "symmetry, which a count checks.",
               phrase_source(told->book, parsed->merging));
    lesson_define(told, "fixed[g]", "the number of outcomes that the motion g leaves as they are",
                  "Count the pairs of a motion and an outcome that it fixes. If a class has c outcomes, each "
                  "is fixed by one in c of the motions, so every class has as many pairs as there are "
                  "motions. That is Burnside's lemma.");
    tell_fixed(told, is_free);
    lesson_say(told, TOPIC_ANSWER, "Take the mean over all the motions%s:",
               parsed->up_to & UP_TO_RENAMING ? ", each with each renaming" : "");
    lesson_say(told, TOPIC_ANSWER_EQUATION, "answer = sum(fixed[g] for g in motions) / len(motions)");
    if (told->modulus)
        lesson_say(told, TOPIC_SHORT_ANSWERS,
                   "To divide modulo `%s`, add up modulo that times the number of motions.", told->modulus);
    lesson_say(told, TOPIC_COST, "Motions that must fix equally many are counted once. Each kind takes %s.",
               is_free ? "a few powers"
                       : "one DP, of which the largest is that of the model without its symmetry");
    lesson_work(told, TOPIC_TABLE, (worked_recipe){fill_classes, .shows = "`fixed`"});
}
