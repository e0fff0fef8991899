; RUN: igc_opt -igc-legalization -S %s | FileCheck %s

declare void @use(...)

; CHECK-LABEL: @divisions(
define void @divisions(float %x, float %y, half %h, double %d) {
; CHECK-NEXT: %unused = fdiv float %x, %y
; CHECK-NEXT: %reciprocal = fdiv float 1.0
; CHECK-NEXT: %long = fdiv double
  %unused = fdiv float %x, %y
  %reciprocal = fdiv float 1.0, %y
  %long = fdiv double %d, %d

; CHECK-NEXT: fmul float 2.500000e-01, %x
; CHECK-NEXT: [[R:%.+]] = fdiv arcp half 0xH3C00, %h
; CHECK-NEXT: fmul arcp half [[R]], 0xH4000
  %quarter = fdiv float %x, 4.0
  %allowed = fdiv arcp half 2.0, %h

; CHECK-NEXT: [[Y:%.+]] = fpext half %h to float
; CHECK-NEXT: [[BITS:%.+]] = bitcast float [[Y]] to i32
; CHECK-NEXT: [[E:%.+]] = and i32 [[BITS]], 2139095040
; CHECK: icmp uge i32 [[E]], 1677721600
; CHECK-NEXT: [[S:%.+]] = select i1 {{.*}}, float 0x3DF0000000000000,
; CHECK-NEXT: fmul float [[Y]], [[S]]
; CHECK: [[Q:%.+]] = fmul float {{.*}}, [[S]]
; CHECK-NEXT: fcmp oeq float 3.000000e+00, [[Y]]
; CHECK: [[RESULT:%.+]] = select i1 {{.*}}, float 1.000000e+00, float [[Q]]
; CHECK-NEXT: fptrunc float [[RESULT]] to half
  %scaled = fdiv half 3.0, %h
  call void (...) @use(float %reciprocal, double %long, float %quarter, half %allowed, half %scaled)
  ret void
}

!igc.functions = !{!0}
!0 = !{ptr @divisions, !{}}
