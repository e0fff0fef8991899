; RUN: igc_opt -igc-legalization -S %s | FileCheck %s --check-prefixes=CHECK,SPLIT
; RUN: igc_opt -igc-legalization --regkey EnableTestSplitI64 -S %s | FileCheck %s --check-prefixes=CHECK,WHOLE
target datalayout = "n8:16:32"

declare void @escape(ptr)

; CHECK-LABEL: @stores(
; CHECK-NEXT: [[BYTE:%.+]] = zext i1 %flag to i8
; CHECK-NEXT: store volatile i8 [[BYTE]], ptr %p, align 4, !nontemporal
; CHECK-NEXT: [[ZERO:%.+]] = insertelement <1 x i32> undef, i32 0, i32 0
; CHECK-NEXT: store <1 x i32> [[ZERO]], ptr %p
; CHECK-NEXT: [[PIECES:%.+]] = bitcast i48 %odd to <3 x i16>
; CHECK-NEXT: [[FRESH:%.+]] = inttoptr i64 %address to ptr
; CHECK-NEXT: store <3 x i16> [[PIECES]], ptr [[FRESH]], align 2
; SPLIT-NEXT: bitcast i64 %address to <2 x i32>
; SPLIT-NEXT: bitcast ptr %p to ptr
; SPLIT-NEXT: store <2 x i32>
; WHOLE-NEXT: store i64
; CHECK-NEXT: store i7
define void @stores(ptr %p, i1 %flag, i48 %odd, i64 %address) {
  store volatile i1 %flag, ptr %p, align 4, !nontemporal !{i32 1}
  store <1 x i32> zeroinitializer, ptr %p
  %q = inttoptr i64 %address to ptr
  store i48 %odd, ptr %q, align 2
  store i64 %address, ptr %p
  store i7 1, ptr %p
  ret void
}

; CHECK-LABEL: @variable(
; CHECK-NEXT: [[NEW:%.+]] = alloca { i32, [2 x i8] }
; CHECK-NEXT: [[FIELD:%.+]] = getelementptr { i32, [2 x i8] }, ptr [[NEW]], i32 0, i32 1, i32 %i
; CHECK-NEXT: [[BYTE:%.+]] = zext i1 %flag to i8
; CHECK-NEXT: store i8 [[BYTE]], ptr [[FIELD]]
; CHECK-NEXT: @escape(ptr [[NEW]])
; CHECK-NEXT: [[BACK:%.+]] = load i8, ptr [[FIELD]]
; CHECK-NEXT: [[BIT:%.+]] = and i8 [[BACK]], 1
; CHECK-NEXT: icmp ne i8 [[BIT]], 0
; CHECK-NEXT: ret
%flags = type { i32, [2 x i1] }
define i1 @variable(i1 %flag, i32 %i) {
  %flags = alloca %flags
  %field = getelementptr %flags, ptr %flags, i32 0, i32 1, i32 %i
  store i1 %flag, ptr %field
  call void @escape(ptr %flags)
  %back = load i1, ptr %field
  ret i1 %back
}

; CHECK-LABEL: @local_pointers(
; CHECK-NEXT: store ptr addrspace(1) null
; CHECK-NEXT: [[OFFSET:%.+]] = ptrtoint ptr addrspace(3) %local to i16
; CHECK-NEXT: [[WIDE:%.+]] = zext i16 [[OFFSET]] to i64
; CHECK-NEXT: [[START:%.+]] = ptrtoint ptr addrspace(1) %window to i64
; CHECK-NEXT: [[SUM:%.+]] = add i64 [[START]], [[WIDE]]
; CHECK-NEXT: inttoptr i64 [[SUM]] to ptr addrspace(4)
define ptr addrspace(4) @local_pointers(ptr %p, ptr addrspace(3) %local, ptr addrspace(1) %window, i32 %size) {
  %global = addrspacecast ptr addrspace(3) %local to ptr addrspace(1)
  store ptr addrspace(1) %global, ptr %p
  %generic = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  ret ptr addrspace(4) %generic
}

!igc.functions = !{!0, !1, !2}
!0 = !{ptr @stores, !{}}
!1 = !{ptr @variable, !{}}
!2 = !{ptr @local_pointers, !{!{!"implicit_arg_desc", !{i32 44}, !{i32 45}}}}
