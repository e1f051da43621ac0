cmake_minimum_required(VERSION 3.16)
project(ways VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Counts the sequences, boards, tilings and paths that obey stated rules")

option(WAYS_TESTS "Build the tests, if cmocka is found" ON)
option(WAYS_MPI "Build ways-mpi, if MPI is found" ON)
option(WAYS_STATIC_GMP "Link GMP into the command, which then starts sooner, if libgmp.a is found" ON)
option(WAYS_LINK_FLINT "Link FLINT, instead of opening it when it is first needed" ${EMSCRIPTEN})
option(WAYS_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2") # the assertions stay: a wrong count is worse than none
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2
                    $<$<BOOL:${WAYS_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE WAYS_VERSION_TEXT="${PROJECT_VERSION}")

include(GNUInstallDirs)
find_package(Threads REQUIRED)
include(cmake/gmp.cmake)
if(NOT TARGET ways::gmp)
  message(FATAL_ERROR "GMP was not found: run scripts/setup, or name its prefix with -DCMAKE_PREFIX_PATH")
endif()
include(cmake/platform.cmake)
include(cmake/algebra.cmake)
include(cmake/library.cmake)
include(cmake/models.cmake OPTIONAL)
include(cmake/command.cmake)
include(cmake/install.cmake)
if(WAYS_TESTS)
  include(cmake/tests.cmake)
endif()
if(SKBUILD) # `pip install .`
  add_subdirectory(python)
endif()
