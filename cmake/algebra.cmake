# FLINT is opened at run time, by the first call that needs it: linking it would add its start-up time, and
# that of the libraries behind it, to every small count. So the build needs its headers and its soname.
find_path(FLINT_INCLUDE_DIR flint/nmod_poly.h)
find_library(FLINT_LIBRARY flint)
if(NOT FLINT_INCLUDE_DIR OR NOT FLINT_LIBRARY)
  message(FATAL_ERROR "FLINT 2.8 or later was not found: run scripts/setup, "
                      "or name its prefix with -DCMAKE_PREFIX_PATH")
endif()

# Its file is the name of last resort. On macOS that is what is opened.
function(find_soname result library)
  set(headers "")
  if(WAYS_ELF AND CMAKE_OBJDUMP)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers ERROR_QUIET)
  endif()
  get_filename_component(file ${library} REALPATH)
  get_filename_component(name ${file} NAME)
  if(headers MATCHES "SONAME +([^ \n]+)")
    set(name ${CMAKE_MATCH_1})
  endif()
  set(${result} ${name} PARENT_SCOPE)
endfunction()

if(WAYS_LINK_FLINT)
  set(flint_definitions WAYS_LINK_FLINT)
  set(WAYS_ALGEBRA_LIBRARIES ${FLINT_LIBRARY})
  if(FLINT_LIBRARY MATCHES "\\.a$") # an archive does not bring what it needs
    find_library(MPFR_LIBRARY mpfr)
    if(MPFR_LIBRARY)
      list(APPEND WAYS_ALGEBRA_LIBRARIES ${MPFR_LIBRARY})
    endif()
    list(APPEND WAYS_ALGEBRA_LIBRARIES ways::gmp m)
  endif()
else()
  find_soname(WAYS_FLINT_SONAME ${FLINT_LIBRARY})
  get_filename_component(flint_folder ${FLINT_LIBRARY} DIRECTORY)
  set(flint_definitions "WAYS_FLINT_SONAME=\"${WAYS_FLINT_SONAME}\";WAYS_FLINT_FOLDER=\"${flint_folder}\"")
  set(WAYS_ALGEBRA_LIBRARIES ${CMAKE_DL_LIBS})
endif()

set(flint_options "")
if(NOT FLINT_INCLUDE_DIR IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES AND NOT FLINT_INCLUDE_DIR STREQUAL /usr/include)
  set(flint_options -isystem ${FLINT_INCLUDE_DIR})
endif()
if(WAYS_LIMB_DEFINITION) # FLINT's headers must see a limb as they did when it was built
  list(APPEND flint_options -U${WAYS_LIMB_DEFINITION})
endif()
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/algebra/flint.c PROPERTIES
                            COMPILE_OPTIONS "${flint_options}" COMPILE_DEFINITIONS "${flint_definitions}")
