; Legalization makes `ord` of two compares that the hardware has.
; RUN: igc_opt -igc-legalization --preserve-nan -S < %s | FileCheck %s
; RUN: igc_opt -igc-legalization -S %s -o %t
; RUN: FileCheck %s --check-prefix=LOOSE --input-file %t

; CHECK-LABEL: @ordered(
; CHECK-NEXT: [[B:%.+]] = fcmp oeq float %b, %b
; CHECK-NEXT: [[A:%.+]] = fcmp oeq float %a, %a
; CHECK-NEXT: and i1 [[A]], [[B]]
; CHECK-NOT: fcmp ord
; LOOSE: ret i1 true
define i1 @ordered(float %a, float %b) {
  %c = fcmp ord float %a, %b
  ret i1 %c
}

!igc.functions = !{!0}
!0 = !{i1 (float, float)* @ordered, !{}}
