; RUN: igc_opt -passes=CMABI -S %s | FileCheck %s

define internal i32 @read(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; A call that has only its own result keeps its whole name.
; CHECK-LABEL: @kernel(
; CHECK: %ret.val = call i32 @read(i32 %slot.val)
; CHECK-NEXT: store i32 %ret.val
define dllexport void @kernel(ptr addrspace(1) %out) {
  %slot = alloca i32
  store i32 1, ptr %slot
  %ret.val = call i32 @read(ptr %slot)
  store i32 %ret.val, ptr addrspace(1) %out
  ret void
}
