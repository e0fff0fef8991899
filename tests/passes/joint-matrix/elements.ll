; RUN: igc_opt -igc-joint-matrix-resolution --platformpvc -S %s 2>&1 | FileCheck %s

%Packed = type target("spirv.CooperativeMatrixKHR", half, 3, 16, 16, 1)
%Split = type target("spirv.CooperativeMatrixKHR", float, 3, 32, 64, 2)

declare ptr @_Z19__spirv_AccessChainPU3AS4CooperativeMatrixKHR_l(ptr, i64)
declare %Split @_Z27__spirv_VectorInsertDynamicCooperativeMatrixKHR_(%Split, float, i64)

; CHECK-LABEL: @through_access_chain(
; CHECK-NEXT: [[VARIABLE:%.+]] = alloca <8 x i32>
; CHECK-NEXT: [[SLICE:%.+]] = load <8 x i32>, ptr [[VARIABLE]]
; CHECK-NEXT: [[INDEX:%.+]] = udiv i64 %i, 2
; CHECK-NEXT: %matrix.element = extractelement <8 x i32> [[SLICE]], i64 [[INDEX]]
; CHECK-NEXT: urem i64 %i, 2
; CHECK-NEXT: mul i64 {{.*}}, 16
; CHECK-NEXT: [[OFFSET:%.+]] = trunc i64
; CHECK-NEXT: ashr i32 %matrix.element, [[OFFSET]]
; CHECK-NEXT: trunc i32 {{.*}} to i16
; CHECK-NEXT: [[OLD:%.+]] = bitcast i16 {{.*}} to half, !joint_matrix_apply
; CHECK-NEXT: %new = fneg half [[OLD]]
; CHECK: shl i32 65535,
; CHECK: [[UNIT:%.+]] = or i32
; CHECK-NEXT: [[CHANGED:%.+]] = insertelement <8 x i32> [[SLICE]], i32 [[UNIT]]
; CHECK-NEXT: store <8 x i32> [[CHANGED]], ptr [[VARIABLE]]
; CHECK-NEXT: ret void
define void @through_access_chain(i64 %i) {
  %variable = alloca %Packed
  %unused = call ptr @_Z19__spirv_AccessChainPU3AS4CooperativeMatrixKHR_l(ptr %variable, i64 0)
  %element = call ptr @_Z19__spirv_AccessChainPU3AS4CooperativeMatrixKHR_l(ptr %variable, i64 %i)
  %inner = getelementptr { half }, ptr %element, i32 0, i32 0
  %old = load half, ptr %inner
  %new = fneg half %old
  store half %new, ptr %element
  ret void
}

; The phi needs the write, and the write needs the phi.
; CHECK-LABEL: @in_loop(
; CHECK: [[HOME:%.+]] = alloca { <64 x float>, <64 x float> }
; CHECK: [[PHI:%.+]] = phi { <64 x float>, <64 x float> } [ undef, %entry ], [ [[NEXT:%.+]], %loop ]
; CHECK-NEXT: store {{.*}} [[PHI]], ptr [[HOME]]
; CHECK-NEXT: [[ADDRESS:%.+]] = getelementptr float, ptr [[HOME]], i64 %i
; CHECK-NEXT: store float 1.000000e+00, ptr [[ADDRESS]]
; CHECK-NEXT: [[NEXT]] = load { <64 x float>, <64 x float> }, ptr [[HOME]]
define void @in_loop(i64 %i) {
entry:
  br label %loop
loop:
  %matrix = phi %Split [ undef, %entry ], [ %next, %loop ]
  %next = call %Split @_Z27__spirv_VectorInsertDynamicCooperativeMatrixKHR_(%Split %matrix, float 1.0, i64 %i)
  br label %loop
}

; CHECK: error: {{.*}}__spirv_AccessChain call 1st argument must be pointer to target extension type
define half @unknown_pointee(ptr %p) {
  %element = call ptr @_Z19__spirv_AccessChainPU3AS4CooperativeMatrixKHR_l(ptr %p, i64 0)
  %value = load half, ptr %element
  ret half %value
}
