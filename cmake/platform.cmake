# What differs between processors and linkers. What differs between C libraries is in src/base/system.c.
include(CheckCSourceCompiles)

# The compiler is asked, since CMAKE_SYSTEM_PROCESSOR may name the machine that builds.
function(check_holds result condition)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  set(CMAKE_REQUIRED_INCLUDES ${GMP_INCLUDE_DIR})
  check_c_source_compiles("#include <gmp.h>\n#include <stdint.h>\n_Static_assert(${condition}, \"\");" ${result})
endfunction()

check_holds(WAYS_64_BITS "sizeof(long) == 8 && sizeof(mp_limb_t) == 8")
if(NOT WAYS_64_BITS)
  message(FATAL_ERROR "ways needs a 64-bit `long`, and a GMP with 64-bit limbs; give Emscripten -sMEMORY64=2")
endif()
check_holds(WAYS_X86_64 "__x86_64__")
check_holds(WAYS_ELF "__ELF__")

# The sources hand arrays of uint64_t to GMP as limbs. Where uint64_t is `long long`, as on macOS, this has gmp.h
# call a limb that too. The width is the same, so the same GMP serves, and so does ways.h without the definition.
check_holds(WAYS_LIMB_IS_UINT64 "_Generic((mp_limb_t)0, uint64_t: 1, default: 0)")
if(NOT WAYS_LIMB_IS_UINT64)
  set(WAYS_LIMB_DEFINITION _LONG_LONG_LIMB)
  add_compile_definitions(${WAYS_LIMB_DEFINITION})
endif()

if(APPLE)
  set(WAYS_ICONV_LIBRARY iconv) # elsewhere it is part of the C library
  set(WAYS_DROP_UNUSED_LIBRARIES LINKER:-dead_strip_dylibs)
  set(CMAKE_REQUIRED_LINK_OPTIONS "LINKER:-exported_symbols_list,${PROJECT_SOURCE_DIR}/cmake/exports.list")
  check_c_source_compiles("void ways_f(void); void ways_f(void) {} int main(void) {}" WAYS_LINKER_TAKES_EXPORTS)
  if(WAYS_LINKER_TAKES_EXPORTS) # Apple's does, but zig's does not
    set(WAYS_EXPORT_ONLY_WAYS ${CMAKE_REQUIRED_LINK_OPTIONS})
  endif()
  unset(CMAKE_REQUIRED_LINK_OPTIONS)
elseif(WAYS_ELF)
  set(WAYS_DROP_UNUSED_LIBRARIES LINKER:--as-needed)
  set(WAYS_EXPORT_ONLY_WAYS "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
endif()
