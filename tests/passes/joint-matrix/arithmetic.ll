; RUN: igc_opt --opaque-pointers -igc-joint-matrix-resolution --platformpvc -S %s 2>&1 | FileCheck %s --implicit-check-not=error:
; RUN: igc_opt --opaque-pointers -igc-joint-matrix-resolution --platformpvc --device-id 0x0BD4 -S %s 2>&1 | FileCheck %s --check-prefix=NO-DPAS
; NO-DPAS: OpJointMatrixMadINTEL/OpCooperativeMatrixMulAddKHR is not supported on this platform!

%A = type target("spirv.CooperativeMatrixKHR", i8, 3, 2, 32, 0)
%B = type target("spirv.CooperativeMatrixKHR", i8, 3, 32, 16, 1)
%C = type target("spirv.CooperativeMatrixKHR", i32, 3, 2, 16, 2)
%Tall = type target("spirv.CooperativeMatrixKHR", i16, 3, 16, 16, 0)
%Wide = type target("spirv.CooperativeMatrixKHR", half, 3, 16, 16, 1)
%Sum = type target("spirv.CooperativeMatrixKHR", float, 3, 16, 16, 2)

declare %A @_Z26__spirv_CompositeConstructc(i8)
declare %C @_Z46__spirv_CooperativeMatrixConstructCheckedINTEL(i32, i32, i32, i32, i32)
declare %C @_Z29__spirv_JointMatrixUSMadINTEL(%A, %B, %C)
declare %C @_Z34__spirv_CooperativeMatrixMulAddKHR(%A, %B, %C, i32)
declare %Sum @_Z34__spirv_CooperativeMatrixMulAddKHR.large(%Tall, %Wide, %Sum)
declare i64 @_Z34__spirv_CooperativeMatrixLengthKHR(%B)
declare <2 x i32> @_Z45__spirv_CooperativeMatrixGetElementCoordINTEL(%A, i64)

; CHECK-LABEL: @small(
; CHECK: [[ONE:%.+]] = zext i8 %x to i16
; CHECK-NEXT: [[SHIFTED:%.+]] = shl i16 [[ONE]], 8
; CHECK-NEXT: [[UNIT:%.+]] = or i16 [[SHIFTED]], [[ONE]]
; CHECK-NEXT: [[HALF:%.+]] = insertelement <2 x i16> undef, i16 [[UNIT]], i64 0
; CHECK-NEXT: [[A:%.+]] = insertelement <2 x i16> [[HALF]], i16 [[UNIT]], i64 1
; CHECK-NEXT: @__builtin_spirv_OpJointMatrixFillCheckedINTEL_i32_i32_k16_wi2(ptr %{{.*}}, i32 1, i32 2, i32 3, i32 4, i32 5)
; CHECK-NEXT: [[C:%.+]] = load <2 x i32>
; CHECK-NEXT: [[D:%.+]] = call <2 x i32> @llvm.genx.GenISA.sub.group.dpas.v2i32.v2i32.v2i16.v8i32(<2 x i32> [[C]], <2 x i16> [[A]], <8 x i32> undef, i32 1, i32 4, i32 8, i32 2, i1 false)
; CHECK-NEXT: dpas{{.*}}(<2 x i32> [[D]], {{.*}}, i32 4, i32 1, i32 8, i32 2, i1 false)
; CHECK-NEXT: %get_coord = call <2 x i32> @__builtin_spirv_OpJointMatrixGetCoordINTEL_PackedA_SG16_2x32_i8(i32 3)
; CHECK-NEXT: ret i64 32
define i64 @small(i8 %x) {
  %a = call %A @_Z26__spirv_CompositeConstructc(i8 %x)
  %c = call %C @_Z46__spirv_CooperativeMatrixConstructCheckedINTEL(i32 1, i32 2, i32 3, i32 4, i32 5)
  %d = call %C @_Z29__spirv_JointMatrixUSMadINTEL(%A %a, %B undef, %C %c)
  %e = call %C @_Z34__spirv_CooperativeMatrixMulAddKHR(%A %a, %B undef, %C %d, i32 1)
  %place = call <2 x i32> @_Z45__spirv_CooperativeMatrixGetElementCoordINTEL(%A %a, i64 3)
  %length = call i64 @_Z34__spirv_CooperativeMatrixLengthKHR(%B undef)
  ret i64 %length
}

; CHECK-LABEL: @large(
; CHECK-NEXT: [[A:%.+]] = alloca <16 x i16>
; CHECK-NEXT: [[B:%.+]] = alloca <8 x i32>
; CHECK-NEXT: [[C:%.+]] = alloca <16 x float>
; CHECK-NEXT: [[D:%.+]] = alloca <16 x float>
; CHECK: call void @__builtin_spriv_OpJointMatrixMadINTEL_16x16x16_bf16_fp16_fp32_fp32(ptr [[A]], ptr [[B]], ptr [[C]], ptr [[D]])
; CHECK-NEXT: load <16 x float>, ptr [[D]]
; CHECK: declare spir_func void @__builtin_spriv_OpJointMatrixMadINTEL_16x16x16
define void @large() {
  call %Sum @_Z34__spirv_CooperativeMatrixMulAddKHR.large(%Tall undef, %Wide undef, %Sum undef)
  ret void
}
