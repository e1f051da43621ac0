/* Each term is evaluated on every order of the cells that end with its last one. The tables then tell whether
 * only rises and falls matter, and whether they count something that insertion knows. */
#include "count/permutations/read/windows.h"

#include "lang/evaluate/evaluate.h"
#include "lower/named_cells.h"
#include "lower/segments/pairs.h"

enum { MOST_PATTERNS = 720, MOST_ENTRIES = 1 << 23, LARGEST_TERM = 1 << 10, MOST_TALLIES = 1 << 30 };

/* Layer 0 of the table counts the broken rules, and the others hold the totals. */
typedef struct {
    const form_reading *reading;
    bool forbidden;
    size_t layer, width, patterns;
    int64_t *table;    /* by layer, cell and pattern; NULL while the width is sought */
    uint32_t *outcome; /* with room for a window before the first cell */
    cell_list named;
    int64_t values[MOST_PATTERNS];
} window_reader;

static int64_t *table_row(const window_reader *reader, size_t layer, size_t end) {
    return reader->table + (layer * reader->reading->form->cells + end) * reader->patterns;
}

static bool tabulate(window_reader *reader, const lowered_rule *term, scope at, size_t end) {
    for (size_t pattern = 0; pattern < reader->patterns; pattern++) {
        value found;
        const expr *culprit;
        window_ranks(pattern, reader->width, reader->outcome + end);
        if (evaluate_value(reader->reading->ctx, reader->reading->question, term->condition->syntax, at,
                           reader->outcome + reader->width - 1, &found, &culprit) != FAULT_NONE ||
            found.named)
            return false;
        int64_t number = !reader->layer ? (found.number != 0) == reader->forbidden
                         : term->valued ? found.number
                                        : found.number != 0;
        if (number < -LARGEST_TERM || number > LARGEST_TERM)
            return false;
        reader->values[pattern] = number;
    }
    return true;
}

static bool is_same_everywhere(const lowered_rule *term) {
    bool same = !term->condition->bare_indices;
    for (size_t k = 0; same && k < term->read_count; k++)
        same = term->reads[k]->area && term->reads[k]->area->spreads[AXIS_ROWS] == SPREAD_MOVING;
    return same;
}

static bool read_term(void *job, const lowered_rule *term, linear_run *run) {
    window_reader *reader = job;
    if (!sees_only_order(term->condition))
        return false;
    if (run->moving != USES_ROW || !is_same_everywhere(term))
        run->reach = 0;
    bool tabulated = false;
    for (scope at = run->at; at.row <= run->at.row + run->reach; at.row++) {
        bool applies;
        if (!rule_named_cells(run->ctx, run->question, term, at, &applies, &reader->named))
            return false;
        const cell_list *named = &reader->named;
        size_t end = named->count ? (size_t)named->at[named->count - 1].row - 1 : 0,
               width = named->count ? end + 2 - (size_t)named->at->row : 0;
        if (width > WIDEST_WINDOW)
            return false;
        reader->width = MAX(reader->width, width);
        if (!applies || !reader->table)
            continue;
        if (!tabulated && !tabulate(reader, term, at, end))
            return false;
        tabulated = true;
        int64_t *row = table_row(reader, reader->layer, end);
        for (size_t pattern = 0; pattern < reader->patterns; pattern++)
            row[pattern] += reader->values[pattern];
    }
    return true;
}

static bool read_terms(window_reader *reader) {
    reader->layer = 0;
    if (!reading_visit_rules(reader->reading, read_term, reader, &reader->forbidden))
        return false;
    while (++reader->layer <= reader->reading->form->total_count)
        if (!reading_visit_total(reader->reading, reader->layer - 1, read_term, reader))
            return false;
    return true;
}

/* Takes each cell's least out of a total's layer, and adds the rest to the gains, at `worth` apiece. */
static bool add_gains(const window_reader *reader, size_t index, int64_t worth) {
    permutation_form *form = reader->reading->form;
    tallied_total *total = &form->totals[index];
    for (size_t end = 0; end < form->cells; end++) {
        const int64_t *row = table_row(reader, index + 1, end);
        int32_t *gains = form->gains.at + end * reader->patterns;
        int64_t least = row[0], most = row[0];
        for (size_t pattern = 0; pattern < reader->patterns; pattern++) {
            least = MIN(least, row[pattern]);
            most = MAX(most, row[pattern]);
        }
        total->base += least;
        if ((total->digits += most - least) > MOST_TALLIES / worth)
            return false;
        for (size_t pattern = 0; pattern < reader->patterns; pattern++)
            gains[pattern] += (int32_t)((row[pattern] - least) * worth);
    }
    return true;
}

static bool find_gains(const window_reader *reader) {
    permutation_form *form = reader->reading->form;
    size_t entries = form->cells * reader->patterns;
    if (!LIST_RESERVE(reader->reading->ctx, &form->gains, entries))
        return false;
    form->gains.count = entries;
    for (size_t k = 0; k < form->total_count; k++)
        if (!add_gains(reader, k, k ? form->totals[0].digits : 1))
            return false;
    for (size_t k = 0; k < entries; k++)
        form->gains.at[k] = reader->table[k] ? FORBIDDEN_GAIN : form->gains.at[k];
    return true;
}

/* Numbers the gains by rises and falls, if they depend on nothing else. */
static bool reduce_to_signs(permutation_form *form) {
    enum { MOST_WORDS = 1 << (WIDEST_WINDOW - 1) };
    size_t patterns = window_patterns(form->window), words = (size_t)1 << (form->window - 1),
           word_of[MOST_PATTERNS] = {0}, example[MOST_WORDS] = {0};
    for (size_t pattern = 0; pattern < patterns; pattern++) {
        uint32_t ranks[WIDEST_WINDOW];
        window_ranks(pattern, form->window, ranks);
        for (size_t k = 1; k < form->window; k++)
            word_of[pattern] = 2 * word_of[pattern] + (ranks[k - 1] < ranks[k]);
        example[word_of[pattern]] = pattern;
    }
    for (const int32_t *row = form->gains.at; row < LIST_END(&form->gains); row += patterns)
        for (size_t pattern = 0; pattern < patterns; pattern++)
            if (row[pattern] != row[example[word_of[pattern]]])
                return false;
    for (size_t end = 0; end < form->cells; end++) {
        int32_t row[MOST_WORDS];
        for (size_t word = 0; word < words; word++)
            row[word] = form->gains.at[end * patterns + example[word]];
        list_copy(form->gains.at + end * words, row, words * sizeof *row);
    }
    form->gains.count = form->cells * words;
    return true;
}

/* Whether the tally counts the whole windows whose signs are among these, which have a bit each. */
static bool counts_words(const permutation_form *form, size_t window, unsigned counted) {
    size_t words = (size_t)1 << (window - 1);
    bool counts = form->window == window && form->total_count == 1;
    for (size_t k = 0; counts && k < form->gains.count; k++)
        counts = form->gains.at[k] == (k / words + 1 >= window && counted >> k % words & 1);
    return counts;
}

static void prefer_insertion(permutation_form *form) {
    enum { FALL = 1 << 0, RISE = 1 << 1, VALLEY = 1 << 1, PEAK = 1 << 2 };
    static const struct {
        size_t window;
        unsigned counted;
        inserted_total inserted;
    } known[] = {{2, FALL, INSERTED_DESCENTS},
                 {2, RISE, INSERTED_DESCENTS},
                 {3, PEAK, INSERTED_PEAKS},
                 {3, VALLEY, INSERTED_PEAKS},
                 {3, PEAK | VALLEY, INSERTED_TURNS}};
    for (size_t k = 0; k < COUNT_OF(known); k++) {
        if (!counts_words(form, known[k].window, known[k].counted))
            continue;
        form->shortcut = SHORTCUT_INSERTION;
        form->inserted = known[k].inserted;
        if (form->inserted == INSERTED_PEAKS)
            form->totals[0].digits = (int64_t)(form->cells + 1) / 2;
    }
}

bool windows_read(form_reading *reading) {
    permutation_form *form = reading->form;
    window_reader reader = {reading, .width = 2};
    bool found = form->cells > 1 && !reading->question->model->wrap_rows && read_terms(&reader);
    form->window = reader.width;
    reader.patterns = window_patterns(reader.width);
    size_t entries = form->cells * reader.patterns;
    found =
        found && entries <= MOST_ENTRIES &&
        (reader.table = memory_new(reading->ctx, entries * (form->total_count + 1), sizeof *reader.table)) &&
        (reader.outcome = memory_new(reading->ctx, form->cells + reader.width, sizeof *reader.outcome)) &&
        read_terms(&reader) && find_gains(&reader);
    MEMORY_FREE_ALL(reading->ctx, reader.table, reader.outcome, reader.named.at);
    form->shortcut = found && reduce_to_signs(form) ? SHORTCUT_SIGNS : SHORTCUT_PATTERNS;
    if (form->shortcut == SHORTCUT_SIGNS)
        prefer_insertion(form);
    return found;
}
