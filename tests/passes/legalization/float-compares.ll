; RUN: igc_opt -igc-legalization -S %s | FileCheck %s --check-prefixes=CHECK,LOOSE
; RUN: igc_opt -igc-legalization --preserve-nan -S %s | FileCheck %s --check-prefixes=CHECK,EXACT

declare void @use(i1)

; CHECK-LABEL: @compares(
define float @compares(float %a, float %b) {
; LOOSE-NEXT: fcmp nsz une float %a, %b
; EXACT-NEXT: [[B:%.+]] = fcmp oeq float %b, %b
; EXACT-NEXT: [[A:%.+]] = fcmp oeq float %a, %a
; EXACT-NEXT: [[ORDERED:%.+]] = and i1 [[A]], [[B]]
; EXACT-NEXT: [[DIFFER:%.+]] = fcmp une float %a, %b
; EXACT-NEXT: and i1 [[ORDERED]], [[DIFFER]]
; CHECK-NEXT: call
  %one = fcmp nsz one float %a, %b
  call void @use(i1 %one)

; LOOSE-NEXT: @use(i1 false)
; EXACT-NEXT: [[NAN:%.+]] = fcmp une float %b, %b
; EXACT-NEXT: @use(i1 [[NAN]])
  %uno = fcmp uno float 1.0, %b
  call void @use(i1 %uno)

; FiniteMathOnly asks for this one to be exact.
; CHECK-NEXT: fcmp une float %a, %a
; CHECK-NEXT: call
  %isnan = fcmp uno float %a, 0.0
  call void @use(i1 %isnan)

; CHECK-NEXT: fcmp fast oeq float %a, %b
; CHECK-NEXT: call
  %fast = fcmp fast ueq float %a, %b
  call void @use(i1 %fast)

; LOOSE-NEXT: [[LESS:%.+]] = fcmp olt float %a, %b
; LOOSE-NEXT: select i1 [[LESS]], float %a, float %b
; EXACT-NEXT: [[NOT_LESS:%.+]] = fcmp oge float %a, %b
; EXACT-NEXT: select i1 [[NOT_LESS]], float %b, float %a
  %less = fcmp ult float %a, %b
  %least = select i1 %less, float %a, float %b
  ret float %least
}

!igc.functions = !{!0}
!IGCMetadata = !{!1}
!0 = !{ptr @compares, !{}}
!1 = !{!"ModuleMD", !{!"compOpt", !{!"FiniteMathOnly", i1 true}}}
