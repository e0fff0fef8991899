; UNSUPPORTED: llvm-17-plus
; RUN: igc_opt -igc-joint-matrix-resolution --platformpvc -S %s 2>&1 | FileCheck %s

%spirv.JointMatrixINTEL._float_8_16_3_3_2 = type opaque
%intel.joint_matrix_packedB_16x16_i16_ = type opaque
; CHECK: %node.resolved = type { <8 x float>, %node.resolved* }
%node = type { %spirv.JointMatrixINTEL._float_8_16_3_3_2*, %node* }

; CHECK-LABEL: @copy_as_integer(
; CHECK-NEXT: alloca <8 x i32>
; CHECK-NEXT: [[NODE:%.+]] = alloca %node.resolved
; CHECK-NEXT: [[PLACE:%.+]] = bitcast %node.resolved* [[NODE]] to <8 x float>*
; CHECK-NEXT: store <8 x float> zeroinitializer, <8 x float>* [[PLACE]], align 8
; CHECK-NEXT: ret void
; CHECK: error: {{.*}}A matrix cannot take part in icmp as if it were a pointer.
declare %spirv.JointMatrixINTEL._float_8_16_3_3_2* @_Z26__spirv_CompositeConstructf(float)

define void @copy_as_integer() {
  %legacy = alloca %intel.joint_matrix_packedB_16x16_i16_*
  %node = alloca %node
  %zero = call %spirv.JointMatrixINTEL._float_8_16_3_3_2* @_Z26__spirv_CompositeConstructf(float 0.0)
  %integer = ptrtoint %spirv.JointMatrixINTEL._float_8_16_3_3_2* %zero to i64
  %place = bitcast %node* %node to i64*
  store i64 %integer, i64* %place, align 8
  %null = icmp eq %spirv.JointMatrixINTEL._float_8_16_3_3_2* %zero, null
  ret void
}
