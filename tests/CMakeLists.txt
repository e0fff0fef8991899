if(IRSCOPE_FUZZ)
  add_subdirectory(fuzz)
  return()
endif()

find_package(Qt6 REQUIRED COMPONENTS Test)
add_subdirectory(bench)

option(IRSCOPE_REQUIRE_TESTS "Fail if the tests cannot be built" OFF)
find_package(GTest QUIET)
find_package(rapidcheck QUIET)
if(NOT TARGET GTest::gmock OR NOT rapidcheck_FOUND)
  if(IRSCOPE_REQUIRE_TESTS)
    message(FATAL_ERROR "The tests need GoogleTest, GoogleMock and RapidCheck: install the `test` packages of "
                        "packaging/packages.txt")
  endif()
  message(STATUS "No tests: they need GoogleTest, GoogleMock and RapidCheck")
  return()
endif()

# It lies beside irscope, because that is where workers are looked for.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *Test.cpp *Fixture.cpp)
add_executable(irscope-tests ${sources} fuzz/Targets.cpp support/Fixtures.cpp support/main.cpp)
target_link_libraries(irscope-tests PRIVATE irscope_views GTest::gmock rapidcheck Qt6::Test)
target_compile_definitions(irscope-tests PRIVATE IRSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(irscope-tests PRIVATE -O0) # their time goes into compilers; this halves their build
target_precompile_headers(irscope-tests PRIVATE <QCache> <QTemporaryDir> <QTest> <gmock/gmock.h> <tl/expected.hpp>)
add_dependencies(irscope-tests irscope)

# A pass as a user would write one, for the newest LLVM.
if(IRSCOPE_LLVM_ENGINES)
  list(GET IRSCOPE_LLVM_ENGINES -1 newest)
  add_library(irscope-test-plugin MODULE support/Plugin.cpp)
  target_link_libraries(irscope-test-plugin PRIVATE LLVM::${newest})
  target_include_directories(irscope-test-plugin PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_options(irscope-test-plugin PRIVATE -O0)
  add_dependencies(irscope-tests irscope-test-plugin)
  target_compile_definitions(irscope-tests PRIVATE IRSCOPE_TEST_PLUGIN="$<TARGET_FILE:irscope-test-plugin>")
else()
  target_compile_definitions(irscope-tests PRIVATE IRSCOPE_TEST_PLUGIN="")
endif()

include(GoogleTest)
gtest_discover_tests(irscope-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)

# The built-in passes have lit tests, which run on each LLVM.
list(TRANSFORM IRSCOPE_LLVM_ENGINES PREPEND lit- OUTPUT_VARIABLE lit_names)
list(TRANSFORM IRSCOPE_LLVM_TOOL_FOLDERS REPLACE "^[0-9]+=(.*)$" "\\1/../build/utils/lit" OUTPUT_VARIABLE lit_folders)
find_program(LIT NAMES ${lit_names} lit llvm-lit lit.py PATHS ${lit_folders}) # Debian's LLVM 16 has only the last
foreach(entry IN LISTS IRSCOPE_LLVM_TOOL_FOLDERS)
  string(REGEX MATCH "^([0-9]+)=(.*)$" entry "${entry}")
  if(NOT CMAKE_MATCH_1 IN_LIST IRSCOPE_LLVM_ENGINES)
    continue()
  endif()
  add_test(NAME passes-${CMAKE_MATCH_1}
           COMMAND "${LIT}" --succinct --verbose "-Dbuild=${PROJECT_BINARY_DIR}" -Dllvm=${CMAKE_MATCH_1}
                   "-Dtools=${CMAKE_MATCH_2}" "${CMAKE_CURRENT_SOURCE_DIR}/passes")
  if(NOT LIT AND NOT DEFINED ENV{CI})
    message(NOTICE "Without lit, the test passes-${CMAKE_MATCH_1} is disabled")
    set_tests_properties(passes-${CMAKE_MATCH_1} PROPERTIES DISABLED ON)
  endif()
endforeach()
