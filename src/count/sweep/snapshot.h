/* Saves a sweep between two cells, and takes it up again. */
#pragma once

#include "count/sweep/sweeper.h"

/* For a sweep that has just been opened: it goes on from its snapshot, if the ledger has one, and from now on
 * saves one whenever that is due. The ledger may be NULL. */
bool sweep_resume(sweeper *run, ledger *book);

/* A snapshot needs a copy of the layer, and is left out if that does not fit. */
bool sweep_save(sweeper *run);
