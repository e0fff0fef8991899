# Finds the compilers to build engines for. Any of them may be missing.
#
#   IRSCOPE_LLVM_ENGINES   the versions of LLVM that get an engine
#   IRSCOPE_IGC_LLVM       the version that the installed IGC is built on, if it can be hosted
#   IRSCOPE_LLVM_TOOL_FOLDERS   N=folder, for the programs of each LLVM
#
# find_package(LLVM) works once in a project, so each version comes from its llvm-config, as the target LLVM::N.

function(irscope_import_llvm version)
  if(TARGET LLVM::${version})
    return()
  endif()
  find_program(LLVM_CONFIG_${version} NAMES llvm-config-${version} llvm-config${version} llvm-config)
  set(config "${LLVM_CONFIG_${version}}")
  if(config)
    foreach(query version includedir libfiles bindir)
      execute_process(COMMAND "${config}" --link-shared --${query}
                      OUTPUT_VARIABLE llvm_${query} OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    endforeach()
  endif()
  if(NOT llvm_version MATCHES "^${version}\\." OR NOT EXISTS "${llvm_includedir}/llvm/IR/Module.h"
     OR NOT EXISTS "${llvm_libfiles}")
    unset(LLVM_CONFIG_${version} CACHE) # look again next time
    return()
  endif()
  set(IRSCOPE_LLVM_TOOL_FOLDERS ${IRSCOPE_LLVM_TOOL_FOLDERS} "${version}=${llvm_bindir}" PARENT_SCOPE)
  # Debian's is a link into a folder that the loader searches anyway, which spares the programs an RPATH.
  file(REAL_PATH "${llvm_libfiles}" llvm_libfiles)
  add_library(LLVM::${version} SHARED IMPORTED GLOBAL)
  set_target_properties(LLVM::${version} PROPERTIES
    IMPORTED_LOCATION "${llvm_libfiles}" INTERFACE_INCLUDE_DIRECTORIES "${llvm_includedir}")
endfunction()

set(IRSCOPE_LLVM_ENGINES "")
foreach(version RANGE 16 30)
  irscope_import_llvm(${version})
  if(TARGET LLVM::${version})
    list(APPEND IRSCOPE_LLVM_ENGINES ${version})
  endif()
endforeach()

# IGC can be hosted only if it takes its pass managers from a shared libLLVM.
find_library(IGC_LIBRARY libigc.so.1)
find_library(OCLOC_LIBRARY ocloc)
find_path(OCLOC_INCLUDE_DIR ocloc_api.h)
set(IRSCOPE_IGC_LLVM "")
if(IGC_LIBRARY AND OCLOC_LIBRARY AND OCLOC_INCLUDE_DIR)
  execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${IGC_LIBRARY}" OUTPUT_VARIABLE igc_headers)
  if(igc_headers MATCHES "NEEDED +libLLVM[-.a-z]*([0-9]+)")
    set(version ${CMAKE_MATCH_1})
    irscope_import_llvm(${version})
    if(TARGET LLVM::${version})
      set(IRSCOPE_IGC_LLVM ${version})
    endif()
  endif()
endif()

message(STATUS "LLVM engines: [${IRSCOPE_LLVM_ENGINES}]; Intel engine on LLVM: [${IRSCOPE_IGC_LLVM}]")
