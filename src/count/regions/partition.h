/* Which cells of the border hang together, in words: four bits for the regions that are closed, and four for
 * the label of each cell. Labels count from 1 by first appearance, and 0 is in no region. */
#pragma once

#include "compile/connect/border.h"

enum { MOST_LABEL = 15, MOST_BORDER = 31, PARTITION_WORDS = 2 };

/* The rule that the number of regions, `op` the bound, holds. */
typedef struct {
    operation op;
    int64_t bound; /* below MOST_LABEL */
    bool forbidden;
    bool *members; /* by symbol */
    sweep_border border;
} region_rule;

typedef enum { PARTITION_KEPT, PARTITION_REJECTED, PARTITION_TOO_FINE } partition_fate;

/* Takes the words past the cell that the border was last visited at, which has at most MOST_BORDER vertices.
 * After the last cell they are 0. */
partition_fate partition_advance(const region_rule *own, bool is_member, bool last, uint64_t *words);
