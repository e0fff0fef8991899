# The passes are compiled once for each LLVM, and linked into its worker, its igc_opt stand-in and its plugin.
add_custom_target(irscope_plugins)

foreach(version IN LISTS IRSCOPE_LLVM_ENGINES)
  set(name irscope_passes_${version})
  add_library(${name} STATIC
    Building.cpp
    Context.cpp
    Registration.cpp
    Settings.cpp
    builtin-metadata/BuiltinMetadata.cpp
    cmabi/Cmabi.cpp
    cmabi/ConstantExpressions.cpp
    cmabi/FinalSteps.cpp
    cmabi/Globals.cpp
    cmabi/Kernels.cpp
    cmabi/Overlap.cpp
    cmabi/Signature.cpp
    cmabi/Subroutines.cpp
    image-analysis/ImageAnalysis.cpp
    image-analysis/Origin.cpp
    joint-matrix/AccessChains.cpp
    joint-matrix/Elements.cpp
    joint-matrix/Fill.cpp
    joint-matrix/JointMatrix.cpp
    joint-matrix/Limits.cpp
    joint-matrix/Lowering.cpp
    joint-matrix/Matrix.cpp
    joint-matrix/Memory.cpp
    joint-matrix/MultiplyAdd.cpp
    joint-matrix/Operation.cpp
    joint-matrix/SubGroupSize.cpp
    joint-matrix/Variables.cpp
    legalization/AddressSpaces.cpp
    legalization/BitCalls.cpp
    legalization/Booleans.cpp
    legalization/Division.cpp
    legalization/FloatCalls.cpp
    legalization/FloatCompares.cpp
    legalization/FloatOperations.cpp
    legalization/IllegalIntegers.cpp
    legalization/Legalization.cpp
    legalization/Memory.cpp
    legalization/Overflow.cpp
    legalization/Returns.cpp
    legalization/Rewriter.cpp
    legalization/Vectors.cpp
    metadata/Field.cpp
    metadata/FunctionList.cpp
    metadata/ModuleMetadata.cpp)
  irscope_compile_by_folder(${name})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(${name} PUBLIC LLVM::${version})
  target_precompile_headers(${name} PRIVATE
    Compat.h <llvm/IR/DiagnosticInfo.h> <llvm/IR/InstIterator.h> <llvm/IR/NoFolder.h> <llvm/IR/PatternMatch.h>)

  add_library(irscope-passes-${version} MODULE Plugin.cpp)
  set_target_properties(irscope-passes-${version} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/irscope")
  target_compile_definitions(irscope-passes-${version} PRIVATE IRSCOPE_VERSION="${PROJECT_VERSION}")
  target_link_libraries(irscope-passes-${version} PRIVATE ${name})
  add_dependencies(irscope_plugins irscope-passes-${version})
endforeach()
