/* The text of `ways help language`. */
#pragma once

/* Each is whole lines, and NULL follows the last. */
extern const char *const language_sections[];
