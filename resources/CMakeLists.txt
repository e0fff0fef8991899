# irscope finds its examples relative to itself.
file(GLOB_RECURSE examples CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" examples/*)
foreach(example IN LISTS examples)
  configure_file("${example}" "${PROJECT_BINARY_DIR}/share/irscope/${example}" COPYONLY)
endforeach()

# And its manual.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/doc/irscope")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/docs" "${PROJECT_BINARY_DIR}/share/doc/irscope/docs" SYMBOLIC)

# And the sources from which `irscope engines add` builds a worker.
set(worker "${PROJECT_BINARY_DIR}/share/irscope/worker")
file(MAKE_DIRECTORY "${worker}")
foreach(path app core passes resources/worker/Makefile)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${path}" "${worker}/${name}" SYMBOLIC)
endforeach()
