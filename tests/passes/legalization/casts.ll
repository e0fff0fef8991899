; RUN: igc_opt -igc-legalization -dce -S %s | FileCheck %s --check-prefixes=CHECK,WIDENED
; RUN: igc_opt -igc-legalization -dce --platformCri -S %s | FileCheck %s --check-prefixes=CHECK,NATIVE
target datalayout = "n8:16:32"

; CHECK-LABEL: @constant_pair(
; CHECK-NEXT: ret double 2.000000e+00
define double @constant_pair() {
  %d = bitcast <2 x float> <float 0.0, float 2.0> to double
  ret double %d
}

; CHECK-LABEL: @through_i48(
; CHECK-NEXT: [[FOUR:%.+]] = bitcast i64 %x to <4 x i16>
; CHECK-COUNT-3: extractelement <4 x i16> [[FOUR]]
; CHECK: [[LOW:%.+]] = zext i16
; CHECK: [[HIGH:%.+]] = shl i32 {{.*}}, 16
; CHECK-NEXT: or i32 [[HIGH]], [[LOW]]
; CHECK-NOT: i48
define i32 @through_i48(i64 %x) {
  %narrow = trunc i64 %x to i48
  %three = bitcast i48 %narrow to <3 x i16>
  %whole = bitcast <3 x i16> %three to i48
  %shifted = lshr i48 %whole, 16
  %two = trunc i48 %shifted to i32
  ret i32 %two
}

; CHECK-LABEL: @pieces(
; CHECK-NEXT: [[LANE:%.+]] = extractelement <4 x float> %v, i32 2
; CHECK-NEXT: store float [[LANE]]
; CHECK-NEXT: [[LONGS:%.+]] = bitcast <4 x float> %v to <2 x i64>
; CHECK-NEXT: extractelement <2 x i64> [[LONGS]], i32 1
define i64 @pieces(<4 x float> %v, ptr %p) {
  %whole = bitcast <4 x float> %v to i128
  %third = lshr i128 %whole, 64
  %bits = trunc i128 %third to i32
  %lane = bitcast i32 %bits to float
  store float %lane, ptr %p
  %upper = lshr i128 %whole, 64
  %long = trunc i128 %upper to i64
  ret i64 %long
}

; CHECK-LABEL: @bfloats(
; CHECK-NEXT: [[FLOAT:%.+]] = sitofp <2 x i32> %n to <2 x float>
; CHECK-NEXT: [[SHORT:%.+]] = fptrunc <2 x float> [[FLOAT]] to <2 x bfloat>
; WIDENED-NEXT: fpext <2 x bfloat> [[SHORT]] to <2 x float>
; WIDENED-NEXT: fneg nnan <2 x float>
; WIDENED-NEXT: fptrunc
; NATIVE-NEXT: fneg nnan <2 x bfloat>
; CHECK-NEXT: fpext <2 x bfloat> {{.*}} to <2 x float>
; CHECK-NEXT: fpext <2 x float> {{.*}} to <2 x double>
define <2 x double> @bfloats(<2 x i32> %n) {
  %short = sitofp <2 x i32> %n to <2 x bfloat>
  %negated = fneg nnan <2 x bfloat> %short
  %long = fpext <2 x bfloat> %negated to <2 x double>
  ret <2 x double> %long
}

; CHECK-LABEL: @remainder(
; CHECK: [[S:%.+]] = select i1 {{.*}}, half %b,
; CHECK-NEXT: [[R:%.+]] = fdiv half 0xH3C00, [[S]]
; CHECK-NEXT: [[Q:%.+]] = fmul half %a, [[R]]
; CHECK-NEXT: [[F:%.+]] = call half @llvm.floor.f16(half [[Q]])
; CHECK-NEXT: [[D:%.+]] = fsub half [[Q]], [[F]]
; CHECK-NEXT: fmul half [[D]], [[S]]
define half @remainder(half %a, half %b) {
  %r = frem half %a, %b
  ret half %r
}

!igc.functions = !{!0, !1, !2, !3, !4}
!0 = !{ptr @constant_pair, !{}}
!1 = !{ptr @through_i48, !{}}
!2 = !{ptr @pieces, !{}}
!3 = !{ptr @bfloats, !{}}
!4 = !{ptr @remainder, !{}}
