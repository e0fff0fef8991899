; RUN: igc_opt -cmabi -S %s 2>&1 | FileCheck %s

@total = internal global i32 0, align 4, !dbg !3

; CHECK: define internal i32 @add(i32 %total.in) !dbg ![[SCOPE:[0-9]+]]
; CHECK-NEXT: %total.local = alloca i32, align 4{{$}}
; CHECK-NEXT: store i32 %total.in
; CHECK-NEXT: dbg{{.}}declare({{(metadata )?}}ptr %total.local, {{(metadata )?}}![[VARIABLE:[0-9]+]], {{.*}}![[PLACE:[0-9]+]]{{\)?$}}
; CHECK: load i32, ptr %total.local, align 4, !dbg
define internal void @add() !dbg !6 {
  store i32 1, ptr @total
  ret void, !dbg !7
}

; After the first call, both operands are written back to lane 1. After the second, their lanes differ.
declare <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32(<4 x i32>, <2 x i32>, i32, i32, i32, i16, i32, i1)
declare void @both(ptr, ptr)

define void @overlapping(<4 x i32> %v, ptr %a, ptr %b) !dbg !8 {
  call void @both(ptr %a, ptr %b), !dbg !9
  %from.a = load <2 x i32>, ptr %a, !dbg !9
  %with.a = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32(<4 x i32> %v, <2 x i32> %from.a, i32 0, i32 2, i32 1, i16 0, i32 0, i1 true), !dbg !9
  %from.b = load <2 x i32>, ptr %b, !dbg !9
  %with.b = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32(<4 x i32> %with.a, <2 x i32> %from.b, i32 0, i32 2, i32 1, i16 4, i32 0, i1 true), !dbg !9

  call void @both(ptr %a, ptr %b), !dbg !10
  %again.a = load <2 x i32>, ptr %a, !dbg !10
  %low = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32(<4 x i32> %v, <2 x i32> %again.a, i32 0, i32 2, i32 1, i16 0, i32 0, i1 true), !dbg !10
  %again.b = load <2 x i32>, ptr %b, !dbg !10
  %high = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32(<4 x i32> %low, <2 x i32> %again.b, i32 0, i32 2, i32 1, i16 8, i32 0, i1 true), !dbg !10
  ret void
}

; CHECK: ![[VARIABLE]] = !DILocalVariable(name: "total", scope: ![[SCOPE]], file: !{{[0-9]+}}, type: !{{[0-9]+}}, flags: DIFlagArtificial)
; CHECK: ![[PLACE]] = !DILocation(line: 5, scope: ![[SCOPE]])
; CHECK: error: CMABI failed for: <{{.*}}call void @both{{.*}} sum.cpp : 11 : 3>: by reference arguments 1 and 2 overlap
; CHECK-NOT: CMABI failed

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug, globals: !{!3})
!1 = !DIFile(filename: "sum.cpp", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression())
!4 = distinct !DIGlobalVariable(name: "total", scope: !0, file: !1, line: 1, type: !DIBasicType(name: "int", size: 32), isDefinition: true)
!5 = !DISubroutineType(types: !{})
!6 = distinct !DISubprogram(name: "add", file: !1, line: 4, scopeLine: 5, type: !5, unit: !0, spFlags: DISPFlagDefinition)
!7 = !DILocation(line: 6, scope: !6)
!8 = distinct !DISubprogram(name: "overlapping", file: !1, line: 10, type: !5, unit: !0, spFlags: DISPFlagDefinition)
!9 = !DILocation(line: 11, column: 3, scope: !8)
!10 = !DILocation(line: 12, column: 3, scope: !8)
