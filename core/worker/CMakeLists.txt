# What needs no LLVM is compiled once for all engines.
add_library(irscope_channel STATIC Channel.cpp Debugger.cpp OutputFile.cpp)
target_link_libraries(irscope_channel PUBLIC irscope_protocol)

file(GLOB_RECURSE interpreter CONFIGURE_DEPENDS interpreter/*.cpp validation/*.cpp)
add_library(irscope_interpreter STATIC ${interpreter})
irscope_compile_by_folder(irscope_interpreter)
target_link_libraries(irscope_interpreter PUBLIC irscope_channel)

# The recorder is compiled once for each engine, against that engine's LLVM.
function(irscope_add_engine name llvm_version)
  add_library(${name} OBJECT
    Backtrace.cpp
    Debugify.cpp
    Diagnostics.cpp
    FunctionFacts.cpp
    IrReader.cpp
    lowering/Constants.cpp
    lowering/Functions.cpp
    lowering/Instructions.cpp
    lowering/Kernels.cpp
    lowering/Types.cpp
    lowering/Versions.cpp
    lowering/WideIntegers.cpp
    probes/ProbedPipeline.cpp
    probes/Probes.cpp
    record/Fingerprint.cpp
    record/Focus.cpp
    record/FunctionLayout.cpp
    record/FunctionPrinter.cpp
    record/GlobalSnapshot.cpp
    record/LocalNames.cpp
    record/MachineFingerprint.cpp
    record/MachineLines.cpp
    record/MachinePrinter.cpp
    record/MachineWatcher.cpp
    record/ModuleWatcher.cpp
    record/Numbering.cpp
    record/Pipeline.cpp
    record/Recorder.cpp
    record/ValueIds.cpp
    ${ARGN})
  irscope_compile_by_folder(${name})
  target_link_libraries(${name} PUBLIC irscope_interpreter LLVM::${llvm_version} PkgConfig::Xxhash)
  target_precompile_headers(${name} PRIVATE Compat.h <llvm/Analysis/LoopInfo.h> <llvm/CodeGen/MachineFunction.h>)
endfunction()

foreach(version IN LISTS IRSCOPE_LLVM_ENGINES)
  irscope_add_engine(irscope_engine_llvm_${version} ${version}
    llvm/Analyses.cpp
    llvm/ClangPipeline.cpp
    llvm/CodeGenerator.cpp
    llvm/Retarget.cpp
    llvm/Engine.cpp
    llvm/LaunchBound.cpp
    llvm/MachineInput.cpp
    llvm/Optimizer.cpp
    llvm/PassCallbacks.cpp
    llvm/Targets.cpp)
  # The recorder's large texts, among the compiler's many small objects, slow the C library's allocator down. The Intel
  # worker has to keep that one: ocloc loads its libraries with RTLD_DEEPBIND, and so they would use both.
  if(TCMALLOC_LIBRARY)
    target_link_libraries(irscope_engine_llvm_${version} PUBLIC "${TCMALLOC_LIBRARY}")
  endif()

  add_library(irscope_opt_${version} STATIC llvm/OptDriver.cpp llvm/PassTools.cpp)
  irscope_compile_by_folder(irscope_opt_${version})
  target_link_libraries(irscope_opt_${version} PUBLIC irscope_protocol irscope_passes_${version})
  target_link_libraries(irscope_engine_llvm_${version} PUBLIC irscope_opt_${version})
endforeach()

# The newest LLVM reads the containers of all older ones.
if(IRSCOPE_LLVM_ENGINES)
  list(GET IRSCOPE_LLVM_ENGINES -1 newest)
  add_library(irscope_containers OBJECT containers/Unbundler.cpp)
  target_link_libraries(irscope_containers PUBLIC irscope_protocol LLVM::${newest})
endif()

if(IRSCOPE_IGC_LLVM)
  irscope_add_engine(irscope_engine_intel ${IRSCOPE_IGC_LLVM}
    intel/ChosenPasses.cpp
    intel/Engine.cpp
    intel/Host.cpp
    intel/Interceptor.cpp
    intel/Interposition.cpp
    intel/Listings.cpp
    intel/Ocloc.cpp
    intel/ProgramBinary.cpp
    intel/StreamLocale.cpp
    intel/TrueModule.cpp
    intel/WarmUp.cpp
    intel/WorkItems.cpp)
  target_include_directories(irscope_engine_intel SYSTEM PRIVATE "${OCLOC_INCLUDE_DIR}")
  target_link_libraries(irscope_engine_intel PUBLIC "${OCLOC_LIBRARY}" ${CMAKE_DL_LIBS})
endif()
