; RUN: igc_opt --opaque-pointers -igc-joint-matrix-resolution --platformdg2 -S %s 2>&1 | FileCheck %s --check-prefixes=CHECK,NARROW
; RUN: igc_opt --opaque-pointers -igc-joint-matrix-resolution --platformpvc -S %s 2>&1 | FileCheck %s --check-prefixes=CHECK,WIDE

; NARROW: %tile.resolved = type { i32, [2 x <16 x i32>] }
; WIDE: %tile.resolved = type { i32, [2 x <8 x i32>] }
%tile = type { i32, [2 x target("spirv.CooperativeMatrixKHR", i16, 3, 16, 16, 1)] }

declare void @llvm.lifetime.start.p0(i64, ptr)

; CHECK-LABEL: @slices(
; NARROW-NEXT: %a{{[0-9]+}} = alloca <8 x i32>, align 8
; WIDE-NEXT: %a{{[0-9]+}} = alloca <8 x i16>, align 8
; NARROW-NEXT: alloca <2 x half>
; WIDE-NEXT: alloca half
; CHECK-NEXT: alloca <{{16|8}} x double>
; CHECK-NEXT: alloca { <64 x i32>, <64 x i32> }
; CHECK-NEXT: [[TILE:%.+]] = alloca %tile.resolved
; NARROW-NEXT: lifetime.start.p0({{(i64 192, )?}}ptr [[TILE]])
; NARROW-NEXT: getelementptr i8, ptr [[TILE]], i64 128
define void @slices() {
  %a = alloca target("spirv.JointMatrixINTEL", i16, 8, 16, 2, 3), align 8
  %row = alloca target("spirv.CooperativeMatrixKHR", half, 3, 1, 16, 2)
  %long = alloca target("spirv.CooperativeMatrixKHR", i64, 3, 8, 16, 0)
  %split = alloca target("spirv.CooperativeMatrixKHR", i32, 3, 32, 32, 2)
  %tile = alloca %tile
  call void @llvm.lifetime.start.p0(i64 24, ptr %tile)
  %third = getelementptr i8, ptr %tile, i64 16
  ret void
}

; CHECK-LABEL: @malformed_use(
; CHECK-NEXT: alloca target
; CHECK: error: {{.*}}Unexpected Matrix 'use' value: '7'. Unknown use type.
; CHECK: error: {{.*}}Unexpected Matrix integer size: '24'.
; CHECK: error: {{.*}}Malformed CooperativeMatrixLoadKHR: operand 2 must be a constant integer.
define void @malformed_use() {
  alloca target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 7)
  ret void
}

define void @malformed_element() {
  alloca target("spirv.CooperativeMatrixKHR", i24, 3, 8, 16, 0)
  ret void
}

declare target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0) @_Z32__spirv_CooperativeMatrixLoadKHR(ptr, i32, i64)

define void @malformed_operation(ptr %p, i32 %layout) {
  call target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0) @_Z32__spirv_CooperativeMatrixLoadKHR(ptr %p, i32 %layout, i64 16)
  ret void
}
