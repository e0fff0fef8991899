; Functions with matrices in their signatures are cloned, and the originals go once nothing uses them.
; RUN: igc_opt -igc-joint-matrix-resolution --platformpvc -S %s | FileCheck %s --implicit-check-not=target

%M = type target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2)

; CHECK-LABEL: define void @kernel(
; CHECK-NEXT: [[VARIABLE:%.+]] = alloca <8 x float>
; CHECK-NEXT: dbg{{.}}value({{(metadata )?}}ptr [[VARIABLE]], {{(metadata )?}}![[DESCRIBED:[0-9]+]]
; CHECK: call spir_func <8 x float> @outer_resolved(<8 x float> noundef %{{.*}}, i1 true)
; CHECK: define internal spir_func <8 x float> @outer_resolved(<8 x float> noundef %m, i1 %c) #[[ATTRIBUTES:[0-9]+]]
; CHECK-NEXT: [[INNER:%.+]] = call <8 x float> @inner_resolved()
; CHECK-NEXT: select i1 %c, <8 x float> %m, <8 x float> [[INNER]]
; CHECK: define <8 x float> @inner_resolved()
; CHECK: attributes #[[ATTRIBUTES]] = { noinline }
; CHECK: ![[DESCRIBED]] = !DILocalVariable(name: "tile", {{.*}}line: 2, type: ![[TYPE:[0-9]+]])
; CHECK: ![[TYPE]] = !DIDerivedType(tag: DW_TAG_pointer_type, name: "ptr"
define internal spir_func %M @outer(%M noundef %m, i1 %c) noinline {
  %inner = call %M @inner()
  %picked = select i1 %c, %M %m, %M %inner
  ret %M %picked
}

define %M @inner() {
  ret %M undef
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)

define void @kernel() !dbg !3 {
  %tile = alloca %M
  call void @llvm.dbg.declare(metadata ptr %tile, metadata !4, metadata !DIExpression()), !dbg !DILocation(line: 2, scope: !3)
  %m = load %M, ptr %tile
  %result = call spir_func %M @outer(%M noundef %m, i1 true)
  store %M %result, ptr %tile
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "tile.cpp", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "kernel", file: !1, type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "tile", scope: !3, file: !1, line: 2)
