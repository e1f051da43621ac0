# The kernels and their tests alone, built for instructions that this machine lacks. See `run`.
cmake_minimum_required(VERSION 3.16)
project(ways_emulated LANGUAGES C)

set(CMAKE_C_STANDARD 11)
get_filename_component(root ${CMAKE_CURRENT_SOURCE_DIR}/../.. ABSOLUTE)
add_compile_options(-O1 -Wall -Wextra -Werror -Wno-psabi)
add_compile_definitions(_GNU_SOURCE)

# ways.h names GMP's types, though the kernels call none of it; the host's header serves a cross build too.
file(GLOB multiarch_includes /usr/include/*-linux-gnu)
find_file(GMP_HEADER gmp.h PATHS /usr/include ${multiarch_includes})
if(NOT GMP_HEADER)
  message(FATAL_ERROR "gmp.h was not found: install libgmp-dev")
endif()
configure_file(${GMP_HEADER} include/gmp.h COPYONLY)
include_directories(${root}/include ${root}/src ${root}/tests)
include_directories(SYSTEM ${CMAKE_CURRENT_BINARY_DIR}/include)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/kernel/*.c ${root}/src/base/*.c)
add_library(kernels STATIC ${sources})
if(CMAKE_CROSSCOMPILING)
  set(emulated_set neon)
else()
  set(emulated_set avx512)
  file(GLOB_RECURSE x86_sources CONFIGURE_DEPENDS ${root}/src/kernel/*_avx2.c ${root}/src/kernel/*_avx512.c)
  set_source_files_properties(${x86_sources} PROPERTIES COMPILE_OPTIONS "-include;${root}/tests/simde/avx512.h"
                                                        OBJECT_DEPENDS ${root}/tests/simde/avx512.h)
  set_source_files_properties(${root}/src/kernel/isa.c PROPERTIES COMPILE_OPTIONS
                              "-D__builtin_cpu_supports(feature)=1")
endif()

enable_testing()
file(GLOB test_sources CONFIGURE_DEPENDS ${root}/tests/kernel/test_*.c)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE kernels m pthread)
  add_test(NAME ${name} COMMAND ${name})
  # A test names each set once it has passed on it, and the emulated one comes last.
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${emulated_set}: ok\n$")
endforeach()
