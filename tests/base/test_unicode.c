/* The widths of characters, by which carets and columns are lined up. */
#include "base/unicode.h"
#include "support/testing.h"

static void characters_have_the_widths_that_unicode_gives(void **state) {
    (void)state;
    static const uint32_t none[] = {0x300, 0x36F,  0x5B0,  0x64B,  0x941,
                                    0xE31, 0x1161, 0x20DD, 0x3099, 0xE01EF};
    static const uint32_t one[] = {'a', 0xAD, 0x2FF, 0x370, 0x600, 0x265E, 0x303F, 0xFF61, 0x1F321, 0x10FFFF};
    static const uint32_t two[] = {0x1100,  0x231A,  0x26AB,  0x2B1B, 0xAC00,
                                   0x17000, 0x1F004, 0x1F600, 0x3FFFD};
    for (size_t k = 0; k < COUNT_OF(none); k++)
        assert_int_equal(unicode_width(none[k]), 0);
    for (size_t k = 0; k < COUNT_OF(one); k++)
        assert_int_equal(unicode_width(one[k]), 1);
    for (size_t k = 0; k < COUNT_OF(two); k++)
        assert_int_equal(unicode_width(two[k]), 2);
    assert_int_equal(utf8_width("⬛⬜a", sizeof "⬛⬜a" - 1), 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(characters_have_the_widths_that_unicode_gives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
