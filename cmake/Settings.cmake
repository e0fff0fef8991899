# Language, warnings and build speed, for every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # for an LLVM outside the loader's folders
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

option(IRSCOPE_WERROR "Treat warnings as errors" OFF)
# Designated initialisers name only the members that matter, so -Wmissing-field-initializers is off.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${IRSCOPE_WERROR}>:-Werror>)
include_directories("${PROJECT_SOURCE_DIR}")

# What shares a process with LLVM gets no ASan: LLVM's inline allocators would differ from those in its library, and
# the stock `opt` could not load the plugins. core/ adds ASan for all the rest.
option(IRSCOPE_SANITIZE "Build with UBSan, and outside the compilers' processes with ASan too" OFF)
if(IRSCOPE_SANITIZE)
  add_compile_options(-D_GLIBCXX_ASSERTIONS -fsanitize=undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  add_link_options(-fsanitize=undefined)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without this sloppiness, ccache passes over every file that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime "${CCACHE}")
endif()

# Most of a file's time goes into the headers and templates that it shares with its neighbours, so the files of each
# folder are compiled as one. Two of them therefore cannot give one name to different private things.
option(IRSCOPE_UNITY "Compile the files of each folder as one" ON)
function(irscope_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${IRSCOPE_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    cmake_path(GET path PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
  # GCC objects to a private type as a member wherever the file that declares both is included by another.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=gold HAVE_GOLD)
if(HAVE_GOLD)
  add_link_options(-fuse-ld=gold)
endif()
