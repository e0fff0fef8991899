; RUN: igc_opt -igc-joint-matrix-resolution --platformpvc -S %s 2>&1 | FileCheck %s --implicit-check-not=warning:
; RUN: igc_opt -igc-joint-matrix-resolution --platformpvc --regkey DisableDuplicateWarnings=0 -S %s 2>&1 | FileCheck %s --check-prefix=TWICE
; RUN: igc_opt -igc-joint-matrix-resolution --platformpvc --regkey DisableWarnings -S %s 2>&1 | FileCheck %s --check-prefix=SILENT
; RUN: igc_opt -igc-joint-matrix-resolution --regkey JointMatrixLoadStoreOpt=2 -S %s 2>&1 | FileCheck %s --check-prefix=OLD
; RUN: igc_opt -igc-joint-matrix-resolution --platformNvl -S %s 2>&1 | FileCheck %s --check-prefix=XE3P

declare target("spirv.CooperativeMatrixKHR", i8, 3, 32, 16, 1) @_Z32__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1), i32, i32)
declare void @_Z29__spirv_JointMatrixStoreINTEL(ptr addrspace(3), target("spirv.CooperativeMatrixKHR", i8, 3, 32, 16, 1), i64, i32)
declare void @_Z42__spirv_CooperativeMatrixStoreCheckedINTEL(ptr addrspace(1), i32, i32, target("spirv.CooperativeMatrixKHR", i8, 3, 32, 16, 1), i32, i32, i32, i64)
declare target("spirv.CooperativeMatrixKHR", float, 3, 9, 4, 0) @_Z28__spirv_JointMatrixLoadINTEL(ptr addrspace(1), i64, i32)
declare void @_Z38__spirv_CooperativeMatrixPrefetchINTEL(ptr addrspace(1), i32, i32, i32, i32, i32)

; CHECK-LABEL: @kernel(
; CHECK: [[STRIDE:%.+]] = zext i32 %stride to i64
; CHECK-NEXT: @__builtin_spriv_OpJointMatrixLoadINTEL_PackedB_PackedB_SG16_32x16_i8_8_global_v8i8_pi32_i32(ptr [[LOADED:%.+]], ptr addrspace(1) %streamed, i64 [[STRIDE]], i32 6)
; CHECK-NEXT: [[B:%.+]] = load <8 x i32>, ptr [[LOADED]]
; CHECK-NEXT: store <8 x i32> [[B]], ptr [[STORED:%.+]],
; CHECK-NEXT: @__builtin_spriv_OpJointMatrixStoreINTEL_PackedB_RowMajor_SG16_32x16_i8_8_local_pi64_v8i8(ptr addrspace(3) %local, ptr [[STORED]], i64 16, i32 0)
; CHECK: @__builtin_spriv_OpJointMatrixStoreCheckedINTEL_PackedB_ColumnMajor_SG16_32x16_i8_8_pi64_v8i8(ptr addrspace(1) %odd, ptr %{{.*}}, i32 1, i32 2, i32 3, i32 4, i64 5, i32 2)
; CHECK: @__builtin_spriv_OpJointMatrixPrefetchINTEL_SG16_8x16_i16(ptr addrspace(1) %halves, i32 %stride, i32 4)
; CHECK-NEXT: @__builtin_spriv_OpJointMatrixPrefetchINTEL_SG16_8x128_i16(ptr addrspace(1) %halves, i32 %stride, i32 2)
define void @kernel(ptr addrspace(1) %streamed, ptr addrspace(3) %local, i32 %stride) !spirv.ParameterDecorations !{!1} {
  %b = call target("spirv.CooperativeMatrixKHR", i8, 3, 32, 16, 1) @_Z32__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1) %streamed, i32 2, i32 %stride)
  call void @_Z29__spirv_JointMatrixStoreINTEL(ptr addrspace(3) %local, target("spirv.CooperativeMatrixKHR", i8, 3, 32, 16, 1) %b, i64 16, i32 0)
  %odd = getelementptr i8, ptr addrspace(1) %streamed, i32 1, !spirv.Decorations !2
  call void @_Z42__spirv_CooperativeMatrixStoreCheckedINTEL(ptr addrspace(1) %odd, i32 1, i32 2, target("spirv.CooperativeMatrixKHR", i8, 3, 32, 16, 1) %b, i32 1, i32 3, i32 4, i64 5)
  call target("spirv.CooperativeMatrixKHR", float, 3, 9, 4, 0) @_Z28__spirv_JointMatrixLoadINTEL(ptr addrspace(1) %odd, i64 8, i32 2)
  %halves = getelementptr { half }, ptr addrspace(1) %streamed, i32 1
  call void @_Z38__spirv_CooperativeMatrixPrefetchINTEL(ptr addrspace(1) %halves, i32 8, i32 16, i32 0, i32 0, i32 %stride)
  call void @_Z38__spirv_CooperativeMatrixPrefetchINTEL(ptr addrspace(1) %halves, i32 8, i32 128, i32 2, i32 0, i32 %stride)
  call void @_Z38__spirv_CooperativeMatrixPrefetchINTEL(ptr addrspace(1) %streamed, i32 8, i32 8, i32 2, i32 0, i32 %stride)
  ret void
}

; CHECK: error: in kernel 'kernel': Matrix checked store is not supported for ColumnMajor layout.
; CHECK: error: in kernel 'kernel': Unsupported JointMatrix operation: load matrix A <9 x 4 x i32> with packed layout
; CHECK-NEXT: -> unsupported number of rows: 9
; CHECK-NEXT: supported values: lower or equal 8
; CHECK-NEXT: -> unsupported number of columns: 4
; CHECK-NEXT: supported values: 8
; CHECK-NEXT: -> unsupported operation layout
; CHECK-NEXT: supported values: row major layout, column major layout
; CHECK: Unsupported column parameter for matrix prefetch: 128. Supported values: 8, 16, 32, 64.
; CHECK: Limit exceeded with values: 128 * 2B = 256B
; CHECK: Pointer type not found when resolving prefetch
; CHECK: warning: in kernel 'kernel': Unsupported cache controls configuration requested.
; TWICE-COUNT-2: warning:
; SILENT-NOT: warning:
; OLD: -> targeted GPU device does not support SYCL joint matrix API
; OLD: Matrix checked store requires Joint Matrix load/store flag (JointMatrixLoadStoreOpt) to be set to 3.
; OLD: SYCL Joint Matrix checked store API is not supported on targeted GPU device.
; XE3P-NOT: {{column parameter|Limit exceeded}}

!igc.functions = !{!0}
!IGCMetadata = !{!3}
!0 = !{ptr @kernel, !{!{!"function_type", i32 0}}}
!1 = !{!{i32 6442, i32 0, i32 2}}
!2 = !{!{i32 6443, i32 0, i32 3}, !{i32 6443, i32 1, i32 3}, !{i32 6442, i32 1, i32 2}}
!3 = !{!"ModuleMD", !{!"compOpt", !{!"LoadCacheDefault", i32 4}, !{!"StoreCacheDefault", i32 2}}}
