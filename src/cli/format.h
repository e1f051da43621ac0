/* The format that is written: the one that was asked for, else the one that suits where it goes. */
#pragma once

#include "ways.h"

/* For the library, so NULL is the command's default; for `emit`, the language. The output must be open. */
const char *format_choose(const ways_model *model, bool warns);
