/* Proves or refutes a claim about a model's counts, without looking for their least recurrence. */
#pragma once

#include "count/entry/claim.h"
#include "count/entry/offset.h"

/* Sets *n to the n from which the claim is proved. If it is false, the failure is WAYS_REJECTED, and *n is
 * the first n at which it fails. A model without a formula is refused as by formula_find. */
bool claim_prove(const entry *counts, const claim *made, int64_t *n);
