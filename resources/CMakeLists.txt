# irscope finds its examples relative to itself.
file(GLOB examples CONFIGURE_DEPENDS examples/*)
foreach(example IN LISTS examples)
  cmake_path(GET example FILENAME name)
  configure_file("${example}" "${PROJECT_BINARY_DIR}/share/irscope/examples/${name}" COPYONLY)
endforeach()

# And its manual.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/doc/irscope")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/docs" "${PROJECT_BINARY_DIR}/share/doc/irscope/docs" SYMBOLIC)
