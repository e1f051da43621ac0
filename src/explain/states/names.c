/* States in the model's words. A state is named by the last lines that lead to it, where those
 * determine it, and otherwise by what is left of the rules. */
#include "explain/states/dp.h"

#include "explain/states/residual.h"
#include "explain/states/suffix.h"
#include "explain/states/terms.h"

#include <inttypes.h>
#include <string.h>

enum { DEEPEST_OVERHANG = 64, MOST_CLAUSES = 8, LONGEST_NAME = 24 };

static const char *example_of(const line_trellis *lines, uint32_t node) {
    word_list labels = lines_witness(lines, node);
    return node ? names_in_turn(lines, labels.at, labels.count) : "the start";
}

static state_words overhang_words(const line_trellis *lines, uint32_t node) {
    phrasebook *book = lines->book;
    uint64_t covered[DEEPEST_OVERHANG];
    size_t reach = lines_overhang(lines, lines_witness(lines, node), covered, DEEPEST_OVERHANG);
    size_t drawn = MIN(reach, (size_t)DEEPEST_OVERHANG), solid = 0;
    if (!reach)
        return (state_words){"flush", "no tile sticks out", NULL};
    while (solid < drawn && covered[solid])
        solid++;
    if (lines->sweep.width == 1 && solid == reach)
        return (state_words){phrase(book, "out_%zu", reach),
                             reach > 1 ? phrase(book, "a tile covers the next %zu cells", reach)
                                       : "a tile covers the next cell",
                             NULL};
    phrase_list names = {0}, parts = {0};
    for (size_t ahead = 0; ahead < drawn; ahead++) {
        int64_t distance = ahead + 1 < DEEPEST_OVERHANG ? (int64_t)ahead : -1;
        phrase_push(book, &names, names_bits(lines, covered[ahead]));
        if (covered[ahead])
            phrase_push(book, &parts, names_cells_ahead(lines, covered[ahead], distance));
    }
    return (state_words){phrase(book, "out_%s", phrase_join(book, &names, "_")),
                         phrase(book, "tiles cover %s", phrase_series(book, &parts, "; ", ", and ")), NULL};
}

static void add_clause(phrasebook *book, phrase_list *clauses, const char *clause) {
    if (clause && !phrase_listed(clauses, clause))
        phrase_push(book, clauses, clause);
}

static const char *join_clauses(phrasebook *book, phrase_list clauses) {
    if (clauses.count > MOST_CLAUSES) {
        clauses.at[MOST_CLAUSES - 1] = phrase(book, "and %zu more demands", clauses.count - MOST_CLAUSES + 1);
        clauses.count = MOST_CLAUSES;
    }
    return clauses.count ? phrase_join(book, &clauses, "; ")
                         : "the rules ask nothing special of what follows";
}

static uint32_t reader_state(const word_list *readers, uint32_t which) {
    for (size_t k = 0; k < readers->count; k += 2)
        if (readers->at[k] == which)
            return readers->at[k + 1];
    return NO_ID;
}

/* An automaton's state is named by the shortest way into it. */
static void add_progress(const line_trellis *lines, uint32_t node, phrase_list *clauses) {
    word_list readers = {0}, earlier = {0};
    residual_readers(lines, node, &readers);
    for (size_t k = 0; k < readers.count && clauses->count < MOST_CLAUSES; k += 2) {
        uint32_t first = 0;
        while (first < node && residual_readers(lines, first, &earlier) &&
               reader_state(&earlier, readers.at[k]) != readers.at[k + 1])
            first++;
        const char *when =
            first ? phrase(lines->book, "it does after %s", example_of(lines, first)) : "at the start";
        add_clause(lines->book, clauses,
                   phrase(lines->book, "%s stands as %s", tell_pattern(lines, readers.at[k]), when));
    }
    LIST_FREE(lines->ctx, &readers, &earlier);
}

/* Which fields a description takes from their residuals. */
typedef struct {
    bool *silent; /* told in another way, or the same in every node */
    bool *local;  /* not silent, and local in every node */
    bool *either; /* one or the other */
    bool
        pending; /* some local rule is left half checked, which reads worse than the lines that it has read */
    bool patterns_told;
} field_use;

static bool sort_fields(const line_trellis *lines, const uint32_t *live, field_use *use) {
    size_t fields = machine_field_count(lines->compiled);
    use->local = book_new(lines->book, 3 * fields + 1, sizeof(bool));
    if (!use->local)
        return false;
    use->silent = use->local + fields;
    use->either = use->silent + fields;
    for (size_t field = 0; field < fields; field++) {
        field_info info = machine_field(lines->compiled, field);
        use->local[field] = true;
        use->silent[field] =
            info.kind == FIELD_FAULT || info.values == 1 || (info.kind == FIELD_CELLS && lines->tiling);
        const char *first = NULL;
        bool varies = !live;
        for (uint32_t node = 0; live && !use->silent[field] && node < lines->nodes.count; node++) {
            if (live[node] == NO_ID)
                continue;
            use->local[field] &= residual_is_local(lines, node, field);
            const char *words = varies ? NULL : residual_words(lines, node, field);
            first = first ? first : words ? words : "";
            varies |= strcmp(first, words ? words : "") != 0;
        }
        use->silent[field] |= !varies;
        use->local[field] &= !use->silent[field];
        use->either[field] = use->local[field] || use->silent[field];
        use->pending |= use->local[field] && info.kind == FIELD_RULE;
    }
    return context_ok(lines->ctx);
}

static void add_residuals(const line_trellis *lines, uint32_t node, const field_use *use,
                          phrase_list *clauses) {
    residual_of_cells(lines, node, use->silent, clauses);
    for (size_t field = 0; field < machine_field_count(lines->compiled); field++)
        if (!use->silent[field] && machine_field(lines->compiled, field).kind != FIELD_CELLS)
            add_clause(lines->book, clauses, residual_words(lines, node, field));
    if (!use->patterns_told)
        add_progress(lines, node, clauses);
}

state_words names_of_node(const line_trellis *lines, uint32_t node) {
    field_use use = {0};
    phrase_list clauses = {0};
    if (lines->tiling)
        add_clause(lines->book, &clauses, overhang_words(lines, node).meaning);
    if (sort_fields(lines, NULL, &use))
        add_residuals(lines, node, &use, &clauses);
    return (state_words){NULL, join_clauses(lines->book, clauses), example_of(lines, node)};
}

/* The nodes of a DP by their local fields, and perhaps their patterns too: what the last lines may determine.
 */
typedef struct {
    const small_dp *dp;
    uint32_t *lasting; /* for each node, its state if that lasts; else NO_ID */
    uint32_t *block;
    state_words *words; /* for each block; NULL if the last lines determine nothing */
    field_use use;
} recent_past;

static size_t group_nodes(recent_past *past, bool with_patterns) {
    const line_trellis *lines = past->dp->lines;
    intern_table groups = {0};
    word_list key = {0}, start = {0};
    residual_readers(lines, 0, &start);
    for (uint32_t node = 0; node < lines->nodes.count; node++) {
        key.count = 0;
        if (with_patterns)
            residual_readers(lines, node, &key);
        bool counts = past->dp->state_of[node] != NO_ID && (!with_patterns || key.count || !start.count);
        for (size_t field = 0; field < machine_field_count(lines->compiled); field++)
            if (past->use.local[field])
                (void)LIST_PUSH(lines->ctx, &key, residual_value(lines, node, field));
        past->block[node] = counts && LIST_PUSH(lines->ctx, &key, 0)
                                ? intern_add(lines->ctx, &groups, key.at, key.count)
                                : NO_ID;
    }
    size_t count = intern_count(&groups);
    intern_free(lines->ctx, &groups);
    LIST_FREE(lines->ctx, &key, &start);
    return count;
}

static void name_recent_past(recent_past *past) {
    const line_trellis *lines = past->dp->lines;
    for (int with_patterns = 1; with_patterns >= 0 && !past->words && !lines->tiling; with_patterns--) {
        partition blocks = {lines, past->block, group_nodes(past, with_patterns), NULL};
        blocks.words = book_new(lines->book, blocks.count + 1, sizeof *blocks.words);
        if (!blocks.words || blocks.count < 2 ||
            !(suffix_by_last_line(&blocks) || suffix_by_longest_end(&blocks) ||
              (past->use.pending && suffix_by_last_two(&blocks))))
            continue;
        past->words = blocks.words;
        past->use.patterns_told = with_patterns;
    }
}

static state_words describe(recent_past *past, uint32_t node) {
    const line_trellis *lines = past->dp->lines;
    bool told = past->words && past->block[node] != NO_ID;
    state_words recent = lines->tiling ? overhang_words(lines, node)
                         : told        ? past->words[past->block[node]]
                                       : (state_words){0};
    field_use use = past->use;
    use.silent = told ? use.either : use.silent;
    phrase_list clauses = {0};
    add_clause(lines->book, &clauses, recent.meaning);
    add_residuals(lines, node, &use, &clauses);
    return (state_words){clauses.count == 1 && recent.name ? recent.name : "",
                         join_clauses(lines->book, clauses), NULL};
}

/* A state may stand for several nodes, which then have the same future, and for only some lines of a period.
 */
static state_words describe_state(recent_past *past, uint32_t state) {
    const line_trellis *lines = past->dp->lines;
    phrasebook *book = lines->book;
    phrase_list meanings = {0}, phases = {0};
    state_words words = {0};
    for (size_t k = 1; k <= lines->nodes.count && context_ok(lines->ctx); k++) {
        uint32_t node = (uint32_t)(k % lines->nodes.count); /* the start is the worst example */
        bool in_body = lines->nodes.at[node].line >= lines->body.first;
        if (past->lasting[node] != state || (meanings.count && !(node && in_body)))
            continue;
        if (in_body)
            add_clause(book, &phases, phrase(book, "%" PRId64, lines->nodes.at[node].line % lines->period));
        if (meanings.count > 1)
            continue;
        state_words one = describe(past, node);
        if (!meanings.count)
            words = (state_words){one.name, one.meaning, example_of(lines, node)};
        add_clause(book, &meanings, one.meaning);
    }
    if (!meanings.count)
        return (state_words){"", "", ""};
    if (meanings.count > 1)
        words.meaning = phrase(book, "%s (or anything with the same future)", words.meaning);
    if (phases.count && (int64_t)phases.count < lines->period) {
        words.name = *words.name ? phrase(book, "%s_at_%s", words.name, phrase_join(book, &phases, "_")) : "";
        words.meaning = phrase(book, "k %% %" PRId64 " is %s; %s", lines->period,
                               phrase_series(book, &phases, ", ", " or "), words.meaning);
    }
    if (lines->tiling && !lines->question->rules.count && !lines->sweep.lines_wrap)
        words.example = NULL;
    return words;
}

/* If some name is missing, long or shared, all the states that last are numbered instead. */
static void settle_names(const small_dp *dp, state_words *words) {
    const line_trellis *lines = dp->lines;
    phrase_list names = {0};
    size_t missing = 0;
    for (size_t state = 0; state < dp->lasting; state++)
        missing += !*words[state].name;
    bool fit = true;
    for (size_t state = 0; state < dp->lasting; state++) {
        if (!*words[state].name && missing == 1)
            words[state].name = dp->lasting > 1 ? "rest" : "any";
        const char *name = words[state].name;
        fit &= *name && name[strlen(name) - 1] != '_' && strlen(name) <= LONGEST_NAME &&
               !phrase_listed(&names, name);
        phrase_push(lines->book, &names, name);
    }
    for (size_t state = 0; state < dp->lasting && !fit; state++)
        words[state].name = phrase(lines->book, "s%zu", state);
    for (size_t state = dp->lasting; state < dp->count; state++) {
        uint32_t node = dp->node_of[state];
        words[state].name = node || phrase_listed(&names, "start")
                                ? phrase(lines->book, "opening%zu", state - dp->lasting)
                                : "start";
        words[state].meaning = node ? phrase(lines->book, "among the first %ss, as after %s", lines->noun,
                                             example_of(lines, node))
                                    : "nothing is filled yet";
    }
}

const char *names_of_states(small_dp *dp) {
    state_words *words = dp->words;
    const line_trellis *lines = dp->lines;
    phrasebook *book = lines->book;
    recent_past past = {dp, .lasting = book_new(book, 2 * lines->nodes.count, sizeof(uint32_t))};
    for (size_t state = 0; state < dp->count; state++)
        words[state] = (state_words){"", "", NULL};
    if (!past.lasting)
        return NULL;
    past.block = past.lasting + lines->nodes.count;
    for (size_t node = 0; node < lines->nodes.count; node++)
        past.lasting[node] = dp->state_of[node] < dp->lasting ? dp->state_of[node] : NO_ID;
    const char *line = lines->noun, *idea = NULL;
    partition lasting = {lines, past.lasting, dp->lasting, words};
    dp->by_last_line = !lines->tiling && suffix_by_last_line(&lasting);
    if (dp->lasting == 1 && !lines->tiling) {
        words[0] = (state_words){"any", phrase(book, "whatever the %ss so far hold", line), NULL};
        idea = "nothing at all";
    } else if (dp->by_last_line) {
        idea = phrase(book, "only the last %s", line);
    } else if (!lines->tiling && suffix_by_longest_end(&(partition){lines, dp->state_of, dp->count, words})) {
        idea = phrase(book, "how the %ss so far end: the longest of the ends below that fits them", line);
    } else if (sort_fields(lines, past.lasting, &past.use)) {
        if (past.use.pending && !lines->tiling && suffix_by_last_two(&lasting))
            idea = phrase(book, "the last two %ss, and pairs after which the same can follow share a state",
                          line);
        else
            name_recent_past(&past);
        for (uint32_t state = 0; !idea && state < dp->lasting; state++)
            words[state] = describe_state(&past, state);
    }
    settle_names(dp, words);
    return idea;
}
