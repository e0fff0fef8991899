; RUN: igc_opt -igc-legalization -dce -S %s | FileCheck %s --check-prefixes=CHECK,SPLIT
; RUN: igc_opt -igc-legalization -dce --platformpvc -S %s | FileCheck %s --check-prefixes=CHECK,NATIVE
; RUN: igc_opt -igc-legalization -dce --platformpvc --regkey ForceDPEmulation -S %s | FileCheck %s --check-prefixes=CHECK,SPLIT

; CHECK-LABEL: @into_constant(
; CHECK-NEXT: [[FIRST:%.+]] = insertelement <3 x i32> undef, i32 4, i32 0
; CHECK-NEXT: [[THIRD:%.+]] = insertelement <3 x i32> [[FIRST]], i32 6, i32 2
; CHECK-NEXT: insertelement <3 x i32> [[THIRD]], i32 %x, i32 %lane
define <3 x i32> @into_constant(i32 %x, i32 %lane) {
  %v = insertelement <3 x i32> <i32 4, i32 undef, i32 6>, i32 %x, i32 %lane
  ret <3 x i32> %v
}

; CHECK-LABEL: @promoted(
; CHECK-NEXT: [[WIDE:%.+]] = sext i1 %bit to i32
; CHECK-NEXT: [[VECTOR:%.+]] = insertelement <2 x i32> undef, i32 [[WIDE]], i32 0
; CHECK-NEXT: [[LANE:%.+]] = extractelement <2 x i32> [[VECTOR]], i32 %lane
; CHECK-NEXT: ret i32 [[LANE]]
define i32 @promoted(i1 %bit, i32 %lane) {
  %v = insertelement <2 x i1> undef, i1 %bit, i32 0
  %back = extractelement <2 x i1> %v, i32 %lane
  %mask = sext i1 %back to i32
  ret i32 %mask
}

; Two lanes of %a stay, so it is the start. One lane is known from an insert, and one has to be extracted.
; CHECK-LABEL: @shuffled(
; CHECK: [[KNOWN:%.+]] = insertelement <4 x i8> %a, i8 %x, i32 1
; CHECK-NEXT: [[FIRST:%.+]] = extractelement <4 x i8> %a, i32 0
; CHECK-NEXT: insertelement <4 x i8> [[KNOWN]], i8 [[FIRST]], i32 3
define <4 x i8> @shuffled(<4 x i8> %a, <4 x i8> %b, i8 %x) {
  %c = insertelement <4 x i8> %b, i8 %x, i32 2
  %v = shufflevector <4 x i8> %a, <4 x i8> %c, <4 x i32> <i32 0, i32 6, i32 2, i32 0>
  ret <4 x i8> %v
}

; CHECK-LABEL: @selected(
; CHECK-NEXT: select i1 %c, <2 x float> %a, <2 x float> %b, !vectorized
; CHECK-NEXT: [[C:%.+]] = extractelement <2 x i1> %cs, i32 0
; CHECK-NEXT: [[T:%.+]] = extractelement <2 x float> %whole, i32 0
; CHECK-NEXT: [[F:%.+]] = extractelement <2 x float> %b, i32 0
; CHECK-NEXT: [[LANE:%.+]] = select i1 [[C]], float [[T]], float [[F]]
; CHECK-NEXT: insertelement <2 x float> undef, float [[LANE]], i32 0
define <2 x float> @selected(i1 %c, <2 x i1> %cs, <2 x float> %a, <2 x float> %b) {
  %whole = select i1 %c, <2 x float> %a, <2 x float> %b, !vectorized !{}
  %v = select <2 x i1> %cs, <2 x float> %whole, <2 x float> %b
  ret <2 x float> %v
}

; CHECK-LABEL: @selected_double(
; NATIVE-NEXT: select i1 %c, double
; SPLIT-COUNT-2: select i1 %c, i32
; SPLIT: bitcast <2 x i32> {{.*}} to double
define double @selected_double(i1 %c, double %a, double %b) {
  %v = select i1 %c, double %a, double %b
  ret double %v
}

!igc.functions = !{!0, !1, !2, !3, !4}
!0 = !{ptr @into_constant, !{}}
!1 = !{ptr @promoted, !{}}
!2 = !{ptr @shuffled, !{}}
!3 = !{ptr @selected, !{}}
!4 = !{ptr @selected_double, !{}}
