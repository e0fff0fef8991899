<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.irscope.irscope</id>
  <name>irscope</name>
  <summary>Step through a GPU compilation, pass by pass</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      A debugger for GPU compiler pipelines. It takes a build command for HIP, CUDA or OpenCL C, or opens LLVM IR,
      SPIR-V or a Vulkan shader. It runs Intel Graphics Compiler, LLVM or Mesa on that, and shows what each pass did.
      It finds the pass that made a kernel spill or compute a wrong result, and exports a small, checked reproducer.
    </p>
  </description>
  <launchable type="desktop-id">org.irscope.irscope.desktop</launchable>
  <provides>
    <binary>irscope</binary>
    <mediatype>text/x-llvm-ir</mediatype>
    <mediatype>application/x-spirv</mediatype>
    <mediatype>application/x-irscope-trace</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
