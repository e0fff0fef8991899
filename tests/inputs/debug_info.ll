; Debug info, as clang would write it for debug_info.cl.
target triple = "amdgcn-amd-amdhsa"

define internal float @twice(float %x) !dbg !10 {
  %doubled = fadd float %x, %x, !dbg !11
  ret float %doubled, !dbg !12
}

define amdgpu_kernel void @scale(ptr addrspace(1) %p) !dbg !20 {
  %slot = alloca float, addrspace(5)
  call void @llvm.dbg.declare(metadata ptr addrspace(5) %slot, metadata !21, metadata !DIExpression()), !dbg !23
  %value = load float, ptr addrspace(1) %p, !dbg !23
  store float %value, ptr addrspace(5) %slot, !dbg !23
  %unused = fmul float %value, 3.0, !dbg !24
  call void @llvm.dbg.value(metadata float %unused, metadata !22, metadata !DIExpression()), !dbg !24
  %again = load float, ptr addrspace(5) %slot, !dbg !25
  %result = call float @twice(float %again), !dbg !25
  store float %result, ptr addrspace(1) %p, !dbg !26
  ret void, !dbg !27
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "debug_info.cl", directory: ".")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DISubroutineType(types: !{})
!5 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!10 = distinct !DISubprogram(name: "twice", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!11 = !DILocation(line: 2, column: 14, scope: !10)
!12 = !DILocation(line: 2, column: 5, scope: !10)
!20 = distinct !DISubprogram(name: "scale", file: !1, line: 5, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!21 = !DILocalVariable(name: "value", scope: !20, file: !1, line: 6, type: !5)
!22 = !DILocalVariable(name: "unused", scope: !20, file: !1, line: 7, type: !5)
!23 = !DILocation(line: 6, column: 19, scope: !20)
!24 = !DILocation(line: 7, column: 26, scope: !20)
!25 = !DILocation(line: 8, column: 10, scope: !20)
!26 = !DILocation(line: 8, column: 8, scope: !20)
!27 = !DILocation(line: 9, column: 1, scope: !20)
