/* Finds the commas in a model that were probably meant to mark thousands. */
#pragma once

#include "lang/syntax/lexer.h"

/* Fails at `10,000`, and warns of the first that may be meant either way, such as `{1,500}`. The tokens are
 * all those that lexer_read made of one text. */
bool thousands_check(ways_context *ctx, const source *from, const token_list *tokens);
