; RUN: igc_opt -cmabi -S %s | FileCheck %s

@first = internal global i32 7, align 8
@second = internal global [2 x i32] undef
@text = internal constant [2 x i8] c"a\00"
@shared = internal global i32 0 #0
@far = internal addrspace(1) global i32 0

declare void @use(...)

; The last global ends up first, constant expressions become instructions, and booleans become bytes.
; CHECK-LABEL: define dllexport spir_kernel void @kernel(i8 %flag, i32 noundef %n, <2 x i8> %mask)
; CHECK-NEXT: %tobool{{.*}} = trunc <2 x i8> %mask to <2 x i1>
; CHECK-NEXT: %tobool = trunc i8 %flag to i1
; CHECK-NEXT: %second.local = alloca [2 x i32], align 1
; CHECK-NEXT: %first.local = alloca i32, align 8
; CHECK-NEXT: store i32 7, ptr %first.local, align 8
; CHECK-NEXT: [[ELEMENT:%.+]] = getelementptr {{.*}}ptr %second.local
; CHECK-NEXT: [[ADDRESS:%.+]] = ptrtoint ptr [[ELEMENT]] to i64
; CHECK-NEXT: [[LANES:%.+]] = insertelement <2 x ptr> <ptr null, ptr undef>, ptr %first.local, i64 1
; CHECK-NEXT: @use(i1 %tobool, i64 [[ADDRESS]], <2 x ptr> [[LANES]], ptr @text, ptr @shared, ptr addrspace(1) @far)
define dllexport spir_kernel void @kernel(i1 zeroext %flag, i32 noundef %n, <2 x i1> %mask) {
  call void (...) @use(i1 %flag, i64 ptrtoint (ptr getelementptr ([2 x i32], ptr @second, i32 0, i32 1) to i64),
                       <2 x ptr> <ptr null, ptr @first>, ptr @text, ptr @shared, ptr addrspace(1) @far)
  call void @visible()
  ret void
}

; A function with a fixed signature has copies of its own.
; CHECK-LABEL: define void @visible()
; CHECK-NEXT: %first.local = alloca
define void @visible() {
  store i32 1, ptr @first
  ret void
}

attributes #0 = { "genx_volatile" }

; CHECK: !{ptr @kernel, !"kernel"}
!genx.kernels = !{!0}
!0 = !{ptr @kernel, !"kernel"}
