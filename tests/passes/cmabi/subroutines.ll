; RUN: igc_opt -passes=CMABI -S %s | FileCheck %s --check-prefixes=CHECK,SMALL
; RUN: igc_opt -CMABILegacy -vc-max-cmabi-byval-size=4 -S %s | FileCheck %s --check-prefixes=CHECK,LARGE

%pair = type { i32, float }
@count = internal global i32 0
@table = internal global [4 x i32] zeroinitializer
@register = internal global <8 x i32> zeroinitializer #0

; CHECK-LABEL: define internal { float, <8 x i32>, i32 } @update(<8 x i32> %0, i32 noundef %n, i32 %1, i32 %count.in, ptr %table.in)
; CHECK-NEXT: %count.local = alloca i32
; CHECK-NEXT: store i32 %count.in, ptr %count.local
; CHECK-NEXT: %v = alloca <8 x i32>
; CHECK-NEXT: store <8 x i32> %0, ptr %v
; CHECK-NEXT: [[READ:%.+]] = alloca i32
; CHECK-NEXT: store i32 %1, ptr [[READ]]
; CHECK-NEXT: %far = addrspacecast ptr [[READ]] to ptr addrspace(4)
; CHECK: store i32 %x, ptr %table.in
; CHECK-NEXT: [[V:%.+]] = load <8 x i32>, ptr %v
; CHECK-NEXT: insertvalue { float, <8 x i32>, i32 } { float 1.0{{.*}} }, <8 x i32> [[V]], 1
; CHECK-NEXT: load i32, ptr %count.local
define internal float @update(ptr nocapture %v, i32 noundef %n, ptr addrspace(4) %far) {
  store <8 x i32> zeroinitializer, ptr %v
  %x = load i32, ptr addrspace(4) %far
  store i32 %n, ptr @count
  store i32 %x, ptr @table
  ret float 1.0
}

; SMALL-LABEL: define internal %pair @copy(%pair %0)
; LARGE-LABEL: define internal void @copy(ptr sret(%pair) %out, ptr byval(%pair) %in)
; LARGE-NEXT: %in.byval = alloca %pair
; LARGE-NEXT: [[TO:%.+]] = bitcast ptr %in.byval to ptr
; LARGE-NEXT: [[FROM:%.+]] = bitcast ptr %in to ptr
; LARGE-NEXT: @llvm.memcpy.p0.p0.i64(ptr [[TO]], ptr [[FROM]], i64 8, i1 false)
define internal void @copy(ptr sret(%pair) %out, ptr byval(%pair) %in) {
  store i32 1, ptr %in
  store i32 2, ptr %out
  ret void
}

; Its users disagree about the first, and step out of the second.
; CHECK-LABEL: define internal void @stays(ptr %mixed, ptr %array)
define internal void @stays(ptr %mixed, ptr %array) {
  store i32 1, ptr %mixed
  store i16 1, ptr %mixed
  %next = getelementptr <2 x i32>, ptr %array, i32 1
  ret void
}

; CHECK-LABEL: define spir_kernel void @kernel(
; CHECK: %register.val = call <8 x i32> @llvm.genx.vload.v8i32.p0(ptr @register)
; CHECK-NEXT: %far.val = load i32, ptr addrspace(4) %far
; CHECK-NEXT: %count.val = load i32, ptr %count.local
; CHECK-NEXT: %result = tail call {{.*}} @update(<8 x i32> %register.val, i32 3, i32 %far.val, i32 %count.val, ptr %table.local)
; CHECK-NEXT: %ret = extractvalue {{.*}} %result, 0
; CHECK-NEXT: [[V:%.+]] = extractvalue {{.*}} %result, 1
; CHECK-NEXT: @llvm.genx.vstore.v8i32.p0(<8 x i32> [[V]], ptr @register)
; CHECK-NEXT: [[COUNT:%.+]] = extractvalue {{.*}} %result, 2
; CHECK-NEXT: store i32 [[COUNT]], ptr %count.local
; CHECK-NEXT: store float %ret
; SMALL: [[COPY:%.+]] = call %pair @copy(%pair %p.val)
; SMALL-NEXT: store %pair [[COPY]], ptr %p
define spir_kernel void @kernel(ptr addrspace(4) %far, ptr %p) {
  %result = tail call float @update(ptr @register, i32 3, ptr addrspace(4) %far)
  store float %result, ptr %p
  call void @copy(ptr sret(%pair) %p, ptr byval(%pair) %p)
  ret void
}

; Both pass the global on, and neither goes back to the global itself.
; CHECK-LABEL: define internal i32 @ping(i32 %count.in)
; CHECK: load i32, ptr %count.local
; CHECK-NEXT: call i32 @pong
; CHECK-LABEL: define internal i32 @pong(i32 %count.in)
; CHECK-NOT: @count
; CHECK: call i32 @ping
; CHECK-NOT: @count
define internal void @ping() {
  call void @pong()
  store i32 1, ptr @count
  ret void
}

define internal void @pong() {
  call void @ping()
  ret void
}

; CHECK: define { [1 x <4 x i1>] } @masks(<4 x i1> %mask) #[[MASKS:[0-9]+]]
; CHECK: attributes #[[MASKS]] = { "VC.SimdCFArg" "VC.SimdCFRet" }
define { [1 x <4 x i1>] } @masks(<4 x i1> %mask) {
  ret { [1 x <4 x i1>] } zeroinitializer
}

attributes #0 = { "genx_volatile" }

!genx.kernels = !{!0}
!0 = !{ptr @kernel}
