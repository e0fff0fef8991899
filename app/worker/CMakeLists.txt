add_custom_target(irscope_workers)

function(irscope_add_worker name main engine)
  add_executable(${name} ${main})
  target_link_libraries(${name} PRIVATE ${engine})
  # Backtraces get their names from exported symbols, and the Intel worker's overrides must be found.
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
  add_dependencies(irscope_workers ${name})
endfunction()

foreach(version IN LISTS IRSCOPE_LLVM_ENGINES)
  irscope_add_worker(irscope-worker-llvm-${version} LlvmMain.cpp irscope_engine_llvm_${version})
endforeach()

if(IRSCOPE_LLVM_ENGINES)
  irscope_add_worker(irscope-unbundler UnbundlerMain.cpp irscope_containers)
endif()
if(IRSCOPE_IGC_LLVM)
  irscope_add_worker(irscope-worker-intel IntelMain.cpp irscope_engine_intel)
endif()
