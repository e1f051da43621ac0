#include "quotes.h"

#include "report.h"

#include <stdio.h>
#include <string.h>

/* How the first quoted text begins, which is enough to find it in a message; or empty. */
static char opening[8];
static bool is_parted;

/* The quote that begins the word, or its value after `=`, unless it is that of a symbol such as 'a'. */
static const char *opening_quote(const char *word) {
    const char *equals = word + strcspn(word, "= '"), *quote = *equals == '=' ? equals + 1 : word;
    if (*quote != '\'' || !quote[1])
        return NULL;
    const char *after = quote + 2;
    while ((*after & 0xC0) == 0x80) /* the rest of a character */
        after++;
    return *after == '\'' && after[1] ? NULL : quote;
}

void quotes_look(int count, char **words) {
    for (int first = 1; first < count; first++) {
        const char *quote = opening_quote(words[first]);
        for (int last = first; quote && last < count; last++)
            if (*words[last] && words[last][strlen(words[last]) - 1] == '\'') {
                snprintf(opening, sizeof opening, "%.*s", (int)strcspn(quote, " ,/.:"), quote);
                is_parted = last > first;
                return;
            }
    }
}

void quotes_explain_failure(void) {
    if (*opening)
        report_replace_hint(
            is_parted ? "" : opening,
            "the shell has passed the single quotes on, as cmd.exe does; there, write \"...\", "
            "with \\\" for a quote inside, or put the model in a file");
}
