# The .deb and the tarball.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_CONTACT "${IRSCOPE_MAINTAINER}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "debugger for GPU compiler pipelines")
set(CPACK_PACKAGE_DESCRIPTION [[
irscope takes a build command for HIP, CUDA or OpenCL C, or opens LLVM IR,
SPIR-V or a Vulkan shader. It runs LLVM, Intel Graphics Compiler or Mesa on
that, and shows what each pass did. It finds the pass that made a kernel spill
or compute a wrong result, and exports a small, checked reproducer. It needs
no GPU.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# dpkg-shlibdeps finds the libraries that are linked. These are loaded or started later.
set(depends graphviz qt6-qpa-plugins fonts-dejavu-core)
set(recommends spirv-tools glslang-tools mesa-vulkan-drivers g++ make libxxhash-dev) # the last three are for `irscope engines add`
foreach(version IN LISTS IRSCOPE_LLVM_ENGINES IRSCOPE_IGC_LLVM)
  list(APPEND recommends llvm-${version} llvm-${version}-tools)
endforeach()
if(IRSCOPE_LLVM_ENGINES)
  list(GET IRSCOPE_LLVM_ENGINES -1 newest)
  list(APPEND recommends clang-${newest} libclc-${newest} "llvm-spirv-${newest} | llvm-spirv-15")
endif()
if(IRSCOPE_IGC_LLVM)
  list(APPEND depends intel-opencl-icd)
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
list(JOIN recommends ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS gdb)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)

include(CPack)
