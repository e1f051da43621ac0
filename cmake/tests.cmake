# Under tests/, every test_NAME.c is a test program. Every test_NAME.sh or .py is run with the path of `ways`, and
# may exit with 77 to say that it lacks a tool.
find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
find_program(PYTHON_PROGRAM python3)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY OR NOT PYTHON_PROGRAM)
  message(STATUS "cmocka or Python 3 was not found, so the tests are not built")
  return()
endif()
enable_testing()
if(APPLE)
  add_compile_options(-Wno-format) # tests print an int64_t with %ld, which is as wide
endif()

file(GLOB support_sources CONFIGURE_DEPENDS tests/support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC tests ${CMOCKA_INCLUDE_DIR})
target_compile_definitions(test_support PUBLIC WAYS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               WAYS_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC ways_internal ${CMOCKA_LIBRARY})

function(add_ways_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
                                          ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests")
endfunction()

file(GLOB_RECURSE test_files CONFIGURE_DEPENDS tests/test_*.c tests/test_*.sh tests/test_*.py)
foreach(file IN LISTS test_files)
  get_filename_component(name "${file}" NAME_WE)
  if(file MATCHES "\\.c$")
    add_executable(${name} "${file}")
    target_link_libraries(${name} PRIVATE test_support)
    add_ways_test(${name} ${name})
  elseif(file MATCHES "\\.py$")
    add_ways_test(${name} ${PYTHON_PROGRAM} -B "${file}" "${PROJECT_BINARY_DIR}/ways")
  else()
    add_ways_test(${name} "${file}" "${PROJECT_BINARY_DIR}/ways")
  endif()
endforeach()

file(GLOB pages CONFIGURE_DEPENDS *.md docs/*.md)
foreach(page IN LISTS pages)
  get_filename_component(name "${page}" NAME_WE)
  add_ways_test(examples_${name} ${PYTHON_PROGRAM} "${PROJECT_SOURCE_DIR}/tests/run_examples.py"
                "${PROJECT_BINARY_DIR}/ways" "${page}")
endforeach()

file(GLOB example_sources CONFIGURE_DEPENDS examples/*.c)
foreach(file IN LISTS example_sources)
  get_filename_component(name "${file}" NAME_WE)
  add_executable(example_${name} "${file}")
  target_link_libraries(example_${name} PRIVATE ways_shared)
endforeach()

if(EXISTS "${PROJECT_SOURCE_DIR}/tests/fuzz/CMakeLists.txt")
  add_subdirectory(tests/fuzz)
endif()

# Only for the warnings and the linters: the benchmark compiles them itself, for the machine that it runs on.
file(GLOB_RECURSE bench_sources CONFIGURE_DEPENDS bench/*.c)
list(FILTER bench_sources EXCLUDE REGEX "/additions\\.c$")
add_library(bench_objects OBJECT ${bench_sources})

add_executable(bench_additions bench/additions.c)
target_link_libraries(bench_additions PRIVATE ways_internal)

# Likewise for the playground's bridge, which scripts/playground compiles to WebAssembly.
add_library(playground_bridge OBJECT web/engine/bridge.c)
target_link_libraries(playground_bridge PRIVATE ways_internal)
