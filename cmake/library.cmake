# The sources are compiled once, for three libraries: ways_internal, whose every function the tests can call,
# and the shared and static libways, which export only the names that begin with ways_.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|mpi)/([a-z]+/)?[^/]*$")

# Only these files may use the wider instruction sets; the CPU is asked before they are called.
if(WAYS_X86_64)
  file(GLOB_RECURSE avx2_sources CONFIGURE_DEPENDS src/kernel/*_avx2.c)
  file(GLOB_RECURSE avx512_sources CONFIGURE_DEPENDS src/kernel/*_avx512.c)
  set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi2")
  set_source_files_properties(${avx512_sources} PROPERTIES COMPILE_OPTIONS
                              "-mavx512f;-mavx512bw;-mavx512vl;-mavx512dq;-mbmi2")
endif()

add_library(ways_objects OBJECT ${library_sources})
set_target_properties(ways_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(ways_objects PRIVATE $<$<BOOL:${WAYS_ELF}>:-fno-semantic-interposition>
                                            -Wswitch-enum) # a `default` must not hide a new kind
target_include_directories(ways_objects PRIVATE include src)
target_link_libraries(ways_objects PRIVATE ways::gmp)
set(system_libraries m Threads::Threads ${WAYS_ICONV_LIBRARY} ${WAYS_ALGEBRA_LIBRARIES})

add_library(ways_internal STATIC $<TARGET_OBJECTS:ways_objects>)
target_include_directories(ways_internal PUBLIC include src)
target_link_libraries(ways_internal PUBLIC ways::gmp ${system_libraries})

# An archive has no export list. So the objects are joined into one, whose other names are then made local.
# Without the tools for that, the archive keeps them all.
if(WAYS_ELF AND CMAKE_LINKER AND CMAKE_OBJCOPY)
  add_custom_command(
    OUTPUT libways.o
    COMMAND ${CMAKE_LINKER} -r -o libways.o --whole-archive $<TARGET_FILE:ways_internal>
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=ways_* libways.o
    DEPENDS ways_internal
    VERBATIM)
  add_library(ways_static STATIC ${PROJECT_BINARY_DIR}/libways.o)
else()
  add_library(ways_static STATIC $<TARGET_OBJECTS:ways_objects>)
endif()
set_target_properties(ways_static PROPERTIES LINKER_LANGUAGE C)
set(public_libraries ways_static)

if(NOT EMSCRIPTEN)
  add_library(ways_shared SHARED $<TARGET_OBJECTS:ways_objects>)
  set_target_properties(ways_shared PROPERTIES EXPORT_NAME ways VERSION ${PROJECT_VERSION}
                                               SOVERSION ${PROJECT_VERSION_MAJOR})
  target_link_options(ways_shared PRIVATE ${WAYS_EXPORT_ONLY_WAYS})
  list(APPEND public_libraries ways_shared)
endif()

foreach(library IN LISTS public_libraries)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME ways)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PUBLIC ways::gmp PRIVATE ${system_libraries})
endforeach()
