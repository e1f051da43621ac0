#include "lang/pattern/habits.h"

#include <string.h>

static bool begins(span rest, const char *prefix) {
    return rest.length >= strlen(prefix) &&
           memcmp(rest.source->text + rest.offset, prefix, strlen(prefix)) == 0;
}

static regex_habit found(span rest, size_t length, const char *meaning, const char *advice) {
    return (regex_habit){{rest.source, rest.offset, length}, meaning, advice};
}

regex_habit habit_of_escape(span rest) {
    static const char *const escapes[][2] = {
        {"d", "for a digit, write [0-9]"},
        {"D", "for anything but a digit, write [^0-9]"},
        {"w", "for a letter or a digit, write [a-zA-Z0-9]"},
        {"W", "for anything but a letter or a digit, write [^a-zA-Z0-9]"},
        {"sh", "for a space, write <' '>"},
        {"SH", "for anything but a space, write [^<' '>]"},
        {"bB", "there are no word boundaries; name what stands there, as in (^|[^a-z]) or ([^a-z]|$)"},
        {"AG", "for the start, write ^"},
        {"Zz", "for the end, write $"},
        {"123456789kg", "there are no back-references; repeat the rule, as in \"<v><v>\" for v in 0..9, or "
                        "compare cells, as in x[i] == x[i+2]"},
        {"pPX", "there are no Unicode properties; list the symbols, as in [a-z]"},
        {"0xuUcnrtfvRN", "there are no character codes; write the character itself"},
        {"QE", "put a `\\` before each mark that is meant as a symbol"}};
    for (size_t k = 0; rest.length > 1 && begins(rest, "\\") && k < COUNT_OF(escapes); k++)
        if (strchr(escapes[k][0], rest.source->text[rest.offset + 1]))
            return found(rest, 2, "is just the character after the `\\`", escapes[k][1]);
    return (regex_habit){0};
}

regex_habit habit_of_class(span rest) {
    static const char other[] = "list the symbols, as in [a-z0-9]";
    static const char *const classes[][2] = {{"[:digit:]", "for a digit, write [0-9]"},
                                             {"[:lower:]", "for a small letter, write [a-z]"},
                                             {"[:upper:]", "for a capital, write [A-Z]"},
                                             {"[:alpha:]", "for a letter, write [a-zA-Z]"},
                                             {"[:alnum:]", "for a letter or a digit, write [a-zA-Z0-9]"},
                                             {"[:word:]", "for a letter or a digit, write [a-zA-Z0-9]"},
                                             {"[:xdigit:]", "for a hexadecimal digit, write [0-9a-fA-F]"},
                                             {"[:space:]", "for a space, write <' '>"},
                                             {"[:blank:]", "for a space, write <' '>"},
                                             {"[:punct:]", other},
                                             {"[:graph:]", other},
                                             {"[:print:]", other},
                                             {"[:cntrl:]", other},
                                             {"[:ascii:]", other}};
    for (size_t k = 0; begins(rest, "[:") && k < COUNT_OF(classes); k++)
        if (begins(rest, classes[k][0]))
            return found(rest, strlen(classes[k][0]), "only lists these characters", classes[k][1]);
    if (begins(rest, "&&["))
        return found(rest, 3, "only lists these characters", other);
    return (regex_habit){0};
}

regex_habit habit_of_space(span rest) {
    return found(rest, 1, "only keeps symbols apart, and matches nothing", "for a space, write <' '>");
}

regex_habit habit_of_repeat(span rest) {
    if (begins(rest, "?"))
        return found(rest, 1, "makes the repeat before it optional, not lazy",
                     "drop it, as a lazy repeat matches the same sequences; or use a group, as in (a+)?");
    if (begins(rest, "+"))
        return found(rest, 1, "repeats the repeat before it, and does not make it possessive",
                     "drop it, or use a group, as in (a{2})+");
    return (regex_habit){0};
}
