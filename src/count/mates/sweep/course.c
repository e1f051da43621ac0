#include "count/mates/sweep/course.h"

#include "count/saving/saver.h"

#include <assert.h>

static const priced_edge TO_APEX = {{NO_VERTEX, NO_VERTEX}, {1, 1}, 0};

typedef struct {
    uint32_t degree, had, parting;
    uint8_t slot;
    bool finished, has_loop, reaches_apex;
} vertex_progress;

typedef struct {
    ways_context *ctx;
    const neighbourhood *graph;
    edge_course *course;
    vertex_progress *vertices;
    uint32_t apex; /* or NO_VERTEX */
    LIST(uint32_t) ends;
} course_builder;

static bool push_edge(course_builder *self, const priced_edge *edge, uint32_t a, uint32_t b) {
    uint32_t ends[] = {a, b};
    for (int k = 0; k < 2; k++)
        self->vertices[ends[k]].parting = 2 * (uint32_t)self->course->edges.count + (uint32_t)k;
    self->vertices[a].degree++;
    self->vertices[b].degree += a != b;
    self->vertices[b].has_loop |= a == b;
    return LIST_PUSH(self->ctx, &self->course->edges, (course_edge){.edge = edge}) &&
           LIST_APPEND(self->ctx, &self->ends, ends, 2);
}

/* The edge to the apex comes late, so that the vertex has few cases for long; but before the last edge, so
 * that a vertex that is still bare by then is known to be of no use. */
static bool reach_apex(course_builder *self, uint32_t vertex) {
    vertex_progress *own = &self->vertices[vertex];
    if (self->apex == NO_VERTEX || vertex == self->course->task->from || own->reaches_apex ||
        own->degree + 1 < neighbour_count(self->graph, vertex))
        return true;
    own->reaches_apex = true;
    return push_edge(self, &TO_APEX, vertex, self->apex);
}

/* Edges to vertices on the frontier come first, as they may free a slot. */
static bool finish_vertex(course_builder *self, uint32_t vertex) {
    const neighbour *first = neighbours_of(self->graph, vertex),
                    *end = neighbours_of(self->graph, vertex + 1);
    for (int round = 0; round < 2; round++)
        for (const neighbour *n = first, *group = first; n != end; group = n) {
            uint32_t other = group->vertex;
            while (n != end && n->vertex == other)
                n++;
            vertex_progress *own = &self->vertices[other];
            bool brings = !own->degree && (uint32_t)(n - group) < neighbour_count(self->graph, other);
            if (own->finished || own->had == vertex + 1 || (brings && round == 0))
                continue;
            own->had = vertex + 1; /* a mark, for the second round */
            for (; group != n; group++)
                if (!push_edge(self, &self->course->task->edges.at[group->edge], vertex, other) ||
                    !reach_apex(self, vertex) || !reach_apex(self, other))
                    return false;
        }
    self->vertices[vertex].finished = true;
    return true;
}

static bool is_terminal(const course_builder *self, uint32_t vertex) {
    const edge_task *task = self->course->task;
    return task->from != NO_VERTEX && (vertex == task->from || vertex == task->to || vertex == self->apex);
}

static bool is_required(const course_builder *self, uint32_t vertex) {
    return self->course->task->spanning || vertex == self->apex || is_terminal(self, vertex);
}

static void give_slots(course_builder *self) {
    edge_course *course = self->course;
    const edge_task *task = course->task;
    bool keeps_ends = task->shape == SHAPE_JOINED;
    uint64_t taken = keeps_ends ? 3 : 0;
    uint32_t unmet = 0, load = 0;
    course->slots = 2;
    for (uint32_t v = 0; v < task->vertices + (self->apex != NO_VERTEX); v++) {
        self->vertices[v].had = 0;
        unmet += is_required(self, v);
        if (keeps_ends && is_terminal(self, v))
            self->vertices[v].parting = UINT32_MAX - (v == task->from);
    }
    for (size_t k = 0; k < self->ends.count / 2; k++) {
        course_edge *edge = &course->edges.at[k];
        const uint32_t *ends = self->ends.at + 2 * k;
        uint64_t freed = 0;
        for (int side = 0; side < 1 + (ends[0] != ends[1]); side++) {
            vertex_progress *own = &self->vertices[ends[side]];
            bool terminal = is_terminal(self, ends[side]), stays = keeps_ends && terminal;
            bool enters = own->had++ == 0, required = is_required(self, ends[side]);
            if (enters)
                own->slot = (uint8_t)(stays ? ends[side] != task->from : __builtin_ctzll(~taken));
            assert(own->slot < STATE_SLOTS);
            uint8_t left = (uint8_t)(stays ? 2 : MIN((own->degree - own->had) << own->has_loop, 2));
            taken |= (uint64_t)1 << own->slot;
            freed |= (uint64_t)!left << own->slot;
            unmet -= enters && required;
            load += vertex_load(own->had, own->degree) - vertex_load(own->had - 1, own->degree);
            course->slots = MAX(course->slots, own->slot + 1U);
            edge->ends[1] = edge->ends[side] =
                (edge_end){own->parting, own->slot, left, enters, required, terminal};
        }
        if (edge->ends[0].parting > edge->ends[1].parting)
            SWAP(edge->ends[0], edge->ends[1]);
        taken &= ~freed;
        edge->may_close = !unmet;
        course->most_load = MAX(course->most_load, load);
        if (10 * load >= 9 * course->most_load)
            course->last_widest = k;
    }
}

static bool starts_whole(const edge_task *task) {
    if (task->from != NO_VERTEX && task->from == task->to)
        return !task->spanning || task->vertices == 1;
    return task->spanning && task->vertices == 1 && task->shape != SHAPE_CYCLE && task->shape != SHAPE_CYCLES;
}

bool course_make(ways_context *ctx, const edge_task *task, const neighbourhood *graph, const uint32_t *order,
                 edge_course *course) {
    bool has_apex = task->shape == SHAPE_PATH && task->to == NO_VERTEX;
    *course = (edge_course){task, has_apex && task->from == NO_VERTEX ? SHAPE_CYCLE : task->shape,
                            .starts_whole = starts_whole(task)};
    course_builder self = {ctx, graph, course,
                           memory_new(ctx, (size_t)task->vertices + 1, sizeof(vertex_progress)),
                           .apex = has_apex ? task->vertices : NO_VERTEX};
    bool ok = self.vertices != NULL;
    for (uint32_t k = 0; ok && k < task->vertices; k++)
        ok = finish_vertex(&self, order[k]);
    if (ok)
        give_slots(&self);
    MEMORY_FREE_ALL(ctx, self.vertices, self.ends.at);
    return ok;
}

uint64_t course_fingerprint(const edge_course *course) {
    const edge_task *task = course->task;
    uint64_t hash = FINGERPRINT(0, task->shape, task->spanning, task->scored, task->from, task->to,
                                course->slots, course->starts_whole);
    for (size_t k = 0; k < course->edges.count; k++) {
        const course_edge *own = &course->edges.at[k];
        hash = FINGERPRINT(hash, own->edge->weights[0], own->edge->weights[1], (uint64_t)own->edge->score,
                           own->may_close);
        for (const edge_end *end = own->ends; end != own->ends + 2; end++)
            hash = FINGERPRINT(hash, end->parting, end->slot, end->edges_left, end->enters, end->required,
                               end->terminal);
    }
    return hash;
}
