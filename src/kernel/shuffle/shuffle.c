#include "kernel/shuffle/shuffle.h"

size_t shuffles_add(shuffle *list, size_t count, size_t from, size_t to) {
    size_t block = to - to % SHUFFLE_WORDS;
    if (!count || list[count - 1].to != block || from - list[count - 1].from >= SHUFFLE_WORDS)
        list[count++] = (shuffle){(uint16_t)block, (uint16_t)from, {0}};
    list[count - 1].lanes[to - block] = (uint8_t)(SHUFFLE_WORDS + from - list[count - 1].from);
    return count;
}

const shuffle_kernel *shuffle_kernel_for(isa set, bool wide) {
#if defined(__x86_64__)
    if (set == ISA_AVX2 || set == ISA_AVX512)
        return &shuffle_avx2[wide];
#endif
    (void)set, (void)wide;
    return NULL;
}
