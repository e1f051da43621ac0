/* Multiplies vectors by a chain's stages. */
#pragma once

#include "algebra/vector.h"
#include "count/chain/stages.h"

/* What only saves time is tried only with this much memory to spare for each entry. */
enum { SPARE_BYTES_PER_ENTRY = 400 };

typedef struct stepper stepper;

/* The chain's stages must outlive it. */
stepper *stepper_new(ways_context *ctx, const chain *links);
void stepper_free(stepper *steps);

/* Tells that many steps will follow, so that it pays to prepare for them at once. */
void stepper_expect_many(stepper *steps);

/* Takes the vector through every stage once. It polls the context. */
bool stepper_step(stepper *steps, vector *state);

/* The same without polling, so a worker thread may call it. `again` says that the vector is as this stepper's
 * last step left it, which is faster. */
bool stepper_advance(stepper *steps, vector *state, bool again);

/* Polls the context, if the steps since it last did were long enough. */
bool stepper_poll(stepper *steps);

/* Replaces the vector v by the sum of coefficients[k] v T^k, where T is one step. */
bool stepper_combine(stepper *steps, const vector *coefficients, vector *state);
