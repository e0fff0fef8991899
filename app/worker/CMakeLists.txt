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

# Mesa's drivers are loaded when a shader is compiled, so only headers are needed here.
find_path(IRSCOPE_VULKAN_HEADERS vulkan/vulkan.h)
find_path(IRSCOPE_DRM_HEADERS i915_drm.h PATH_SUFFIXES libdrm)
set(mesa "${PROJECT_SOURCE_DIR}/core/worker/mesa")
if(IRSCOPE_VULKAN_HEADERS AND IRSCOPE_DRM_HEADERS)
  add_library(irscope_engine_mesa OBJECT "${mesa}/CompilePipeline.cpp")
  target_include_directories(irscope_engine_mesa SYSTEM PUBLIC "${IRSCOPE_VULKAN_HEADERS}" "${IRSCOPE_DRM_HEADERS}")
  irscope_add_worker(irscope-worker-radv "" irscope_engine_mesa)
  irscope_add_worker(irscope-worker-anv "${mesa}/StandInI915.cpp" irscope_engine_mesa)
endif()

if(IRSCOPE_IGC_LLVM)
  irscope_add_worker(irscope-worker-intel IntelMain.cpp irscope_engine_intel)
endif()
