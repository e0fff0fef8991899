; What the integer sequences compute is checked by running them, in LegalizationPropertyTest.cpp.
; RUN: igc_opt -igc-legalization -S %s 2>&1 | FileCheck %s --check-prefixes=CHECK,SMALL
; RUN: igc_opt -igc-legalization --platformpvc -S %s 2>&1 | FileCheck %s --check-prefixes=CHECK,PVC,NO-BYTES
; RUN: igc_opt -igc-legalization --platformpvc --rev-id B -S %s 2>&1 | FileCheck %s --check-prefixes=CHECK,PVC-B,NO-BYTES

declare void @llvm.assume(i1)
declare float @llvm.genx.GenISA.FPBinaryOperator.f32.f32.f32.i32(float, float, i32)
declare i64 @llvm.genx.GenISA.umulH.i64(i64, i64)
declare half @llvm.ceil.f16(half)
declare bfloat @llvm.minnum.bf16(bfloat, bfloat)
declare <2 x half> @llvm.copysign.v2f16(<2 x half>, <2 x half>)
declare i8 @llvm.sadd.sat.i8(i8, i8)

; CHECK-LABEL: @calls(
define void @calls(i1 %c, float %f, i64 %n, half %h, bfloat %b, <2 x half> %v, i8 %byte) {
; CHECK-NEXT: %difference = fsub nnan float %f, 1.0
  call void @llvm.assume(i1 %c)
  %difference = call nnan float @llvm.genx.GenISA.FPBinaryOperator.f32.f32.f32.i32(float %f, float 1.0, i32 2)

; CHECK-NEXT: FPBinaryOperator{{.*}}, i32 3)
  %unknown = call float @llvm.genx.GenISA.FPBinaryOperator.f32.f32.f32.i32(float %f, float %f, i32 3)

; PVC-NEXT: umulH.i64
; PVC-B-NEXT: %u.lo32 = and i64 %n, 4294967295
; SMALL-NEXT: %u.lo32 = and i64 %n, 4294967295
; SMALL: %uv = add i64
  %high = call i64 @llvm.genx.GenISA.umulH.i64(i64 %n, i64 %n)

; CHECK: call float @llvm.ceil.f32
; CHECK: call float @llvm.minnum.f32
  %up = call half @llvm.ceil.f16(half %h)
  %least = call bfloat @llvm.minnum.bf16(bfloat %b, bfloat %b)

; CHECK: extractelement <2 x half> %v, i64 0
; CHECK: and i16 {{.*}}, 32767
; CHECK-NEXT: and i16 {{.*}}, -32768
  %signed = call <2 x half> @llvm.copysign.v2f16(<2 x half> %v, <2 x half> %v)

; CHECK: bitcast i8 %byte to i8
; SMALL: icmp slt i8 %{{.*}}, 0
; NO-BYTES: and i8 %{{.*}}, -128
; CHECK: [[POSITIVE:%.+]] = icmp slt i8 0,
; CHECK-NEXT: select i1 [[POSITIVE]], i8 127, i8 -128
  %sum = call i8 @llvm.sadd.sat.i8(i8 %byte, i8 %byte)
  ret void
}
; CHECK: error: {{.*}}FPBinaryOperator takes

!igc.functions = !{!0}
!0 = !{ptr @calls, !{}}
