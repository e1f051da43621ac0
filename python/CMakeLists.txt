# The native half of the Python package, and the command beside it. pyproject.toml says how pip builds them.
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
Python_add_library(ways_python MODULE ${native_sources})
target_link_libraries(ways_python PRIVATE ways_static)
set_target_properties(ways_python PROPERTIES OUTPUT_NAME _native C_VISIBILITY_PRESET hidden)

# One wheel serves every later Python. A build without the GIL has no stable ABI, and gets its own.
if(SKBUILD_SABI_VERSION)
  target_compile_definitions(ways_python PRIVATE Py_LIMITED_API=0x03090000)
  set_target_properties(ways_python PROPERTIES SUFFIX .abi3.so)
endif()

# GMP may be conda's or Homebrew's, where the loader would not look.
set_target_properties(ways ways_python PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ways_python LIBRARY DESTINATION ways COMPONENT python)
install(TARGETS ways RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
