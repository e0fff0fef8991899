# Language, warnings and build speed, for every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # for an LLVM outside the loader's folders
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

option(IRSCOPE_WERROR "Treat warnings as errors" OFF)
# Designated initialisers name only the members that matter, which is what the one exception objects to.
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

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=gold HAVE_GOLD)
if(HAVE_GOLD)
  add_link_options(-fuse-ld=gold)
endif()
