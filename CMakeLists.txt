cmake_minimum_required(VERSION 3.25)
project(irscope VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "A debugger for GPU compiler pipelines")

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Compilers.cmake)

add_subdirectory(core/protocol)
add_subdirectory(core/worker)
add_subdirectory(core)
add_subdirectory(views)
add_subdirectory(resources)
add_subdirectory(app)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
