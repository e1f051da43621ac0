/* A machine with its states numbered, and each state's successors worked out once for each kind of step.
 * State 0 is the start. */
#pragma once

#include "compile/machine/machine.h"
#include "compile/transition.h"

typedef struct diagram diagram;

/* What it takes to keep one transition of a state at one kind of step. */
enum { DIAGRAM_STATE_BYTES = sizeof(void *) + sizeof(uint32_t) + sizeof(transition) };

typedef struct {
    const transition *at; /* valid until the diagram is freed */
    size_t count;
    const uint32_t *prices; /* the machine's, one for each; NULL if they are all 0 */
} transitions;

static inline uint32_t transitions_price(const transitions *out, size_t index) {
    return out->prices ? out->prices[index] : 0;
}

/* A merged diagram joins the transitions that have the same ends, gain and price, and sorts them by those.
 * The machine must outlive it. */
diagram *diagram_new(ways_context *ctx, machine *compiled, bool merged);
void diagram_free(diagram *states);

size_t diagram_size(const diagram *states);

/* How often diagram_transitions has not found its answer ready. */
size_t diagram_expanded(const diagram *states);
bool diagram_transitions(diagram *states, uint32_t step, uint32_t from, transitions *out);

/* The packed state, valid until the diagram next grows. */
const uint64_t *diagram_state(const diagram *states, uint32_t id, size_t *words);

/* The number of a packed state, which is added if it is new. NO_ID on failure. */
uint32_t diagram_add(diagram *states, const uint64_t *state, size_t words);

bool diagram_faulty(const diagram *states, uint32_t id);
bool diagram_fail(diagram *states, uint32_t id);
bool diagram_viable(diagram *states, uint32_t id, position next);
