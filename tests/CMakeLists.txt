find_package(GTest QUIET)
find_package(rapidcheck QUIET)
if(NOT TARGET GTest::gmock OR NOT rapidcheck_FOUND)
  message(STATUS "No tests: they need GoogleTest, GoogleMock and RapidCheck")
  return()
endif()
find_package(Qt6 REQUIRED COMPONENTS Test)

# It lies beside irscope, because that is where workers are looked for.
add_executable(irscope-tests
  app/CommandLineTest.cpp
  core/analysis/GraphsTest.cpp
  core/analysis/MetadataTest.cpp
  core/analysis/OutlineTest.cpp
  core/assembly/AssemblyTest.cpp
  core/diff/DiffPropertyTest.cpp
  core/diff/DiffTest.cpp
  core/engine/FailureTest.cpp
  core/engine/FidelityTest.cpp
  core/engine/PlannerTest.cpp
  core/engine/RecordingTest.cpp
  core/input/InputTest.cpp
  core/protocol/WireTest.cpp
  core/trace/TraceTest.cpp
  support/Fixtures.cpp
  support/main.cpp
  views/LexerTest.cpp
  views/LinkedPanesTest.cpp
  views/MainWindowTest.cpp
  views/WindowFixture.cpp)
target_link_libraries(irscope-tests PRIVATE irscope_views GTest::gmock rapidcheck Qt6::Test)
target_compile_definitions(irscope-tests PRIVATE IRSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(irscope-tests PRIVATE -O0) # their time goes into compilers; this halves their build
target_precompile_headers(irscope-tests PRIVATE <QCache> <QTemporaryDir> <QTest> <gmock/gmock.h> <tl/expected.hpp>)
add_dependencies(irscope-tests irscope)

include(GoogleTest)
gtest_discover_tests(irscope-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
