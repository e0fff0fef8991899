add_custom_target(irscope_opts)

foreach(version IN LISTS IRSCOPE_LLVM_ENGINES)
  add_executable(irscope-opt-${version} BuiltInMain.cpp)
  target_link_libraries(irscope-opt-${version} PRIVATE irscope_opt_${version})
  add_dependencies(irscope_opts irscope-opt-${version})
endforeach()

if(IRSCOPE_IGC_LLVM)
  add_executable(irscope-opt-intel IntelMain.cpp)
  target_link_libraries(irscope-opt-intel PRIVATE irscope_cli)
  add_dependencies(irscope-opt-intel irscope-worker-intel)
  add_dependencies(irscope_opts irscope-opt-intel)
endif()
