; UNSUPPORTED: llvm-17-plus
; RUN: igc_opt -igc-legalization -S %s | FileCheck %s

declare void @escape(i1*)

; CHECK-LABEL: @flags(
; CHECK-NEXT: [[VARIABLE:%.+]] = alloca i8
; CHECK-NEXT: [[OLD_TYPE:%.+]] = bitcast i8* [[VARIABLE]] to i1*
; CHECK-NEXT: @escape(i1* [[OLD_TYPE]])
; CHECK-NEXT: [[BYTES:%.+]] = bitcast i1 addrspace(1)* %p to i8 addrspace(1)*
; CHECK-NEXT: load i8, i8 addrspace(1)* [[BYTES]]
define i1 @flags(i1 addrspace(1)* %p) {
  %variable = alloca i1
  call void @escape(i1* %variable)
  %flag = load i1, i1 addrspace(1)* %p
  ret i1 %flag
}

!igc.functions = !{!0}
!0 = !{i1 (i1 addrspace(1)*)* @flags, !{}}
