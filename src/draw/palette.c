#include "draw/palette.h"

#include <string.h>
#include <strings.h>

enum { FIRST_NAMED = 9 };

const paint palette[] = {
    {{"#f3f5f8", "#e2e7ee"}, {255, 252}, false, {NULL}},
    {{"#a5d0f3", "#63a8e2"}, {117, 75}, false, {NULL}},
    {{"#ffd98a", "#f7ab4f"}, {222, 215}, false, {NULL}},
    {{"#b2e2b0", "#74c385"}, {151, 114}, false, {NULL}},
    {{"#f9b8ae", "#ee8579"}, {217, 210}, false, {NULL}},
    {{"#d2c1f2", "#a88fe0"}, {183, 141}, false, {NULL}},
    {{"#a4e5df", "#5cc4bd"}, {123, 80}, false, {NULL}},
    {{"#f8c3e0", "#e992c1"}, {218, 212}, false, {NULL}},
    {{"#e0d5b0", "#c2b07b"}, {187, 144}, false, {NULL}},
    [FIRST_NAMED] = {{"#d93636", "#b52424"}, {160, 124}, true, {"red"}},
    {{"#1f8a44", "#176b34"}, {28, 22}, true, {"green"}},
    {{"#2b63d9", "#1f4bab"}, {27, 20}, true, {"blue"}},
    {{"#ffe433", "#f0cc00"}, {226, 220}, false, {"yellow"}},
    {{"#ff9a26", "#f07f00"}, {214, 208}, false, {"orange"}},
    {{"#8e44c4", "#7030a0"}, {92, 55}, true, {"purple", "violet"}},
    {{"#ffa6c9", "#ff85b5"}, {218, 211}, false, {"pink"}},
    {{"#94602f", "#754a21"}, {130, 94}, true, {"brown"}},
    {{"#3fe0f0", "#14c4d9"}, {51, 44}, false, {"cyan", "turquoise"}},
    {{"#cc2bb8", "#a61f96"}, {164, 127}, true, {"magenta"}},
    {{"#e6be45", "#cfa425"}, {178, 172}, false, {"gold"}},
    {{"#d0d3d6", "#bcc0c4"}, {251, 249}, false, {"silver"}},
    {{"#a3a3a3", "#8f8f8f"}, {247, 245}, false, {"grey", "gray"}},
    {{"#1a1a1a", "#000000"}, {234, 16}, true, {"black"}},
    {{"#fafafa", "#f0f0f0"}, {231, 255}, false, {"white"}},
};

uint8_t palette_in_turn(size_t number) {
    return (uint8_t)(1 + number % (FIRST_NAMED - 1));
}

uint8_t palette_named(const char *name, size_t size) {
    for (size_t colour = FIRST_NAMED; size > 2 && colour < sizeof palette / sizeof *palette; colour++)
        for (size_t k = 0; k < 2; k++) {
            const char *known = palette[colour].names[k];
            if (known && strlen(known) == size && strncasecmp(known, name, size) == 0)
                return (uint8_t)colour;
        }
    return 0;
}
