/* A slot is one count that the plain pass would keep: that of a cell of this line or a later one, or a
 * slide's running sum there. Here it holds no number, but a sum of multiples of the counts that the stage
 * began with. Moves within a line make those sums long, so a stage is closed early when they have grown
 * enough. */
#include "count/routes/lines.h"

enum { SPARE_ADDENDS = 256, MOST_TIMES = 1 << 20, BYTES_PER_SLOT = 200 };

bool paths_lines_open(const paths_view *view, const order *sweep, bool any_length, paths_lines *lines) {
    *lines = (paths_lines){.view = view, .sweep = *sweep, .longest = any_length ? INT64_MAX : sweep->lines};
    if (!zones_find(view->ctx, view->question, sweep, NULL, &lines->found))
        return false;
    int64_t unlike = sweep->lines;
    for (size_t k = 0; k < lines->found.repeating.count; k++) {
        const zone *part = &lines->found.repeating.at[k];
        unlike -= MAX(part->end - part->first - lines->found.period, 0);
    }
    lines->unlike_lines = (double)unlike;
    return true;
}

void paths_lines_close(paths_lines *lines) {
    zones_free(lines->view->ctx, &lines->found);
    LIST_FREE(lines->view->ctx, &lines->planes);
}

static int64_t offsets_moved(const paths_lines *lines, const path_step *step) {
    return lines->sweep.by_columns ? step->down : step->right;
}

static int128 lines_moved(const paths_lines *lines, const path_step *step) {
    return lines->sweep.by_columns ? step->right + (int128)lines->slant * step->down : step->down;
}

static bool can_land(const paths_lines *lines, const path_step *step) {
    int64_t across = offsets_moved(lines, step), along = lines->sweep.by_columns ? step->right : step->down;
    return across < lines->sweep.width && across > -lines->sweep.width && along < lines->longest &&
           along > -lines->longest;
}

static bool note_steps(paths_lines *lines, const step_list *steps, intern_table *known, step_list *distinct) {
    ways_context *ctx = lines->view->ctx;
    lines->step_count = MAX(lines->step_count, (double)steps->count);
    for (const path_step *step = steps->at; step < LIST_END(steps); step++) {
        if (!can_land(lines, step))
            continue;
        uint32_t key[] = {(uint32_t)step->down, (uint32_t)(step->down >> 32), (uint32_t)step->right,
                          (uint32_t)(step->right >> 32), step->slides};
        uint32_t id = intern_add(ctx, known, key, COUNT_OF(key));
        if (id == NO_ID || (id == distinct->count && !LIST_PUSH(ctx, distinct, *step)))
            return false;
    }
    return true;
}

static bool note_varying_steps(paths_lines *lines, intern_table *known, step_list *distinct) {
    const paths_view *view = lines->view;
    const zones *found = &lines->found;
    step_list steps = {0};
    size_t next_zone = 0;
    for (int64_t line = 0; line < lines->sweep.lines && context_poll(view->ctx, "reading the moves", -1);) {
        const zone *part = next_zone < found->repeating.count ? &found->repeating.at[next_zone] : NULL;
        if (part && (line >= part->end || line - part->first >= found->period)) {
            line = MAX(line, part->end);
            next_zone++;
            continue;
        }
        for (int64_t offset = 0; offset < lines->sweep.width && context_ok(view->ctx); offset++) {
            cell at = order_cell(&lines->sweep, (position){line, offset});
            unsigned marks;
            if (paths_marks(view, at, &marks) && !(marks & MARK_BLOCKED) && paths_steps(view, at, &steps))
                note_steps(lines, &steps, known, distinct);
        }
        line++;
    }
    LIST_FREE(view->ctx, &steps);
    return context_ok(view->ctx);
}

static bool find_planes(paths_lines *lines, const step_list *steps) {
    for (size_t k = 0; k < steps->count; k++)
        if (lines->sweep.by_columns && steps->at[k].right < 0)
            lines->slant = MAX(lines->slant, (-steps->at[k].right - 1) / steps->at[k].down + 1);
    if (!LIST_PUSH(lines->view->ctx, &lines->planes, (line_plane){0}))
        return false;
    for (size_t k = 0; k < steps->count; k++) {
        size_t reach = (size_t)MIN(lines_moved(lines, &steps->at[k]), INT64_MAX);
        if (!steps->at[k].slides)
            lines->planes.at[0].reach = MAX(lines->planes.at[0].reach, reach);
        else if (!LIST_PUSH(lines->view->ctx, &lines->planes, (line_plane){steps->at[k], reach, 0}))
            return false;
    }
    lines->states = FIRST_COUNT_STATE;
    for (size_t k = 0; k < lines->planes.count; k++)
        lines->states += (double)lines->planes.at[k].reach * (double)lines->sweep.width;
    return true;
}

bool paths_lines_survey(paths_lines *lines) {
    intern_table known = {0};
    step_list distinct = {0};
    bool done = note_steps(lines, &lines->view->fixed, &known, &distinct) &&
                (!lines->view->varying.count || note_varying_steps(lines, &known, &distinct)) &&
                find_planes(lines, &distinct);
    intern_free(lines->view->ctx, &known);
    LIST_FREE(lines->view->ctx, &distinct);
    return done;
}

/* A plane has a slot for each cell of the current line, and then one for each of its states. */
bool paths_lines_number_slots(paths_lines *lines) {
    double slots = lines->states + (double)lines->planes.count * (double)lines->sweep.width;
    if (!memory_fits(lines->view->ctx, slots * BYTES_PER_SLOT))
        return false;
    if (slots > INT32_MAX / 4 || (double)lines->slant * (double)lines->sweep.width > INT32_MAX)
        return fail_at(
            lines->view->ctx, WAYS_LIMIT, lines->view->question->model->shape,
            "the moves reach too far for a map of this length\ntry shorter moves, or smaller sizes");
    lines->slots = FIRST_COUNT_STATE;
    for (size_t k = 0; k < lines->planes.count; k++) {
        lines->planes.at[k].first_slot = lines->slots;
        lines->slots += (lines->planes.at[k].reach + 1) * (size_t)lines->sweep.width;
    }
    return true;
}

typedef struct {
    uint32_t source, next; /* a slot has a linked list of them, which ends in 0 */
    uint64_t times;
} addend;

typedef struct {
    ways_context *ctx;
    paths_lines *lines;
    chain *links;
    uint32_t *first_addend; /* for each slot */
    uint32_t *addend_of;    /* for each source: its addend in the slot that is being added to, or 0 */
    LIST(addend) addends;
    size_t sources;
    uint64_t most_times;
    step_list steps;
} stage_builder;

/* The slot's state when a line begins, or the state that it becomes when the line ends; NO_ID for none. */
static uint32_t state_of(const paths_lines *lines, size_t slot, bool at_end) {
    if (slot < FIRST_COUNT_STATE)
        return (uint32_t)slot;
    size_t k = lines->planes.count - 1, width = (size_t)lines->sweep.width;
    while (lines->planes.at[k].first_slot > slot)
        k--;
    size_t ahead = (slot - lines->planes.at[k].first_slot) / width;
    if (ahead == (at_end ? 0 : lines->planes.at[k].reach))
        return NO_ID;
    return (uint32_t)(slot - (k + at_end) * width);
}

static bool add_addend(stage_builder *build, size_t slot, uint32_t origin, uint64_t times) {
    if (!LIST_PUSH(build->ctx, &build->addends, (addend){origin, build->first_addend[slot], times}))
        return false;
    build->first_addend[slot] = (uint32_t)build->addends.count - 1;
    return true;
}

static bool add_slot(stage_builder *build, size_t to, size_t from) {
    for (uint32_t k = build->first_addend[to]; k; k = build->addends.at[k].next)
        build->addend_of[build->addends.at[k].source] = k;
    for (uint32_t k = build->first_addend[from]; k; k = build->addends.at[k].next) {
        addend added = build->addends.at[k];
        uint32_t same = build->addend_of[added.source];
        if (!same && !add_addend(build, to, added.source, added.times))
            return false;
        if (same) {
            build->addends.at[same].times += added.times;
            build->most_times = MAX(build->most_times, build->addends.at[same].times);
        }
    }
    for (uint32_t k = build->first_addend[to]; k; k = build->addends.at[k].next)
        build->addend_of[build->addends.at[k].source] = 0;
    return true;
}

/* Before the line's end, the slots that hold something become the next stage's sources. */
static bool close_stage(stage_builder *build, bool at_end) {
    if (!LIST_PUSH(build->ctx, &build->links->stages, (chain_stage){.sources = build->sources}))
        return false;
    chain_stage *stage = &build->links->stages.at[build->links->stages.count - 1];
    uint32_t used = 0;
    for (size_t slot = 0; slot < build->lines->slots; slot++) {
        if (!build->first_addend[slot])
            continue;
        uint32_t to = at_end ? state_of(build->lines, slot, true) : used++;
        for (uint32_t k = build->first_addend[slot]; k; k = build->addends.at[k].next)
            if (!LIST_PUSH(build->ctx, &stage->entries,
                           (chain_entry){build->addends.at[k].source, to, build->addends.at[k].times}))
                return false;
    }
    build->sources = stage->targets = at_end ? build->links->states : used;
    build->addends.count = build->most_times = 1;
    for (size_t slot = 0, next = 0; !at_end && slot < build->lines->slots; slot++)
        if (build->first_addend[slot]) {
            build->first_addend[slot] = 0;
            add_addend(build, slot, (uint32_t)next++, 1); /* there were at least so many addends before */
        }
    return context_poll(build->ctx, "reading the moves", -1);
}

static bool add_step(stage_builder *build, const line_plane *plane, int64_t offset, const path_step *step,
                     size_t from) {
    const paths_lines *lines = build->lines;
    int64_t landing = offset + offsets_moved(lines, step);
    return landing < 0 || landing >= lines->sweep.width ||
           add_slot(build,
                    plane->first_slot + (size_t)(lines_moved(lines, step) * lines->sweep.width + landing),
                    from);
}

static bool leave_cell(stage_builder *build, cell at, int64_t offset, unsigned marks) {
    const paths_lines *lines = build->lines;
    const line_plane *moves = lines->planes.at, *end = LIST_END(&lines->planes);
    size_t here = moves->first_slot + (size_t)offset;
    for (const line_plane *plane = moves + 1; plane < end; plane++)
        if (!add_slot(build, here, plane->first_slot + (size_t)offset))
            return false;
    if (((marks & MARK_START) && !add_slot(build, here, STATE_ONE)) ||
        ((marks & MARK_END) && !add_slot(build, STATE_ENDED, here)) ||
        !paths_steps(lines->view, at, &build->steps))
        return false;
    for (const path_step *step = build->steps.at; step < LIST_END(&build->steps); step++) {
        if (!step->slides && can_land(lines, step) && !add_step(build, moves, offset, step, here))
            return false;
        for (const line_plane *plane = moves + 1; step->slides && plane < end; plane++)
            if (step_equal(&plane->slide, step) && !add_slot(build, plane->first_slot + (size_t)offset, here))
                return false;
    }
    for (const line_plane *plane = moves + 1; plane < end; plane++)
        if (!add_step(build, plane, offset, &plane->slide, plane->first_slot + (size_t)offset))
            return false;
    return true;
}

static bool add_cell(stage_builder *build, uint64_t line, int64_t offset) {
    paths_lines *lines = build->lines;
    int128 unslanted = (int128)line - (int128)lines->slant * offset;
    if (unslanted >= 0 && unslanted < lines->sweep.lines) {
        cell at = order_cell(&lines->sweep, (position){(int64_t)unslanted, offset});
        unsigned marks;
        if (!paths_marks(lines->view, at, &marks) ||
            (!(marks & MARK_BLOCKED) && !leave_cell(build, at, offset, marks)))
            return false;
        lines->seen |= marks;
    }
    for (size_t k = 0; k < lines->planes.count; k++)
        build->first_addend[lines->planes.at[k].first_slot + (size_t)offset] = 0;
    return true;
}

static bool build_line(stage_builder *build, uint64_t line) {
    const paths_lines *lines = build->lines;
    if (!LIST_PUSH(build->ctx, &build->addends, (addend){0}))
        return false;
    for (size_t slot = 0; slot < lines->slots; slot++) {
        uint32_t state = state_of(lines, slot, false);
        if (state != NO_ID && !add_addend(build, slot, state, 1))
            return false;
    }
    size_t most_addends = (size_t)(lines->step_count + 2) * lines->slots + SPARE_ADDENDS;
    for (int64_t offset = 0; offset < lines->sweep.width; offset++) {
        bool full = build->addends.count > MIN(most_addends, INT32_MAX) || build->most_times > MOST_TIMES;
        if ((full && !close_stage(build, false)) || !add_cell(build, line, offset))
            return false;
    }
    return close_stage(build, true);
}

bool paths_lines_add(paths_lines *lines, uint64_t line, chain *links) {
    ways_context *ctx = lines->view->ctx;
    stage_builder build = {.ctx = ctx, .lines = lines, .links = links, .sources = links->states};
    build.first_addend = memory_new(ctx, lines->slots, 2 * sizeof(uint32_t));
    if (!build.first_addend)
        return false;
    build.addend_of = build.first_addend + lines->slots;
    bool done = build_line(&build, line);
    memory_free(ctx, build.first_addend);
    LIST_FREE(ctx, &build.addends, &build.steps);
    return done;
}
