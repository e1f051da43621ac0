/* What a machine has learned that gives its packed states their meaning: terms, each field's values and
 * bits, and the states of large patterns. Loaded into a new machine of the same problem, it makes those
 * states valid there. */
#pragma once

#include "base/table/record.h"
#include "compile/machine/machine.h"

/* For a machine that has taken no step: it differs between those that cannot share an archive. */
uint64_t archive_fingerprint(const machine *self);

/* About how many bytes archive_write appends. */
size_t archive_size(const machine *self);
bool archive_write(const machine *self, word_list *out);

/* False also if the words are not an archive, and then the context is left alone. */
bool archive_read(machine *self, record *rest);
