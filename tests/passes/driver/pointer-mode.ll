; UNSUPPORTED: llvm-17-plus
; RUN: igc_opt -S %s | FileCheck %s --check-prefix=TYPED
; RUN: igc_opt %s | igc_opt -S | FileCheck %s --check-prefix=TYPED
; RUN: igc_opt -S --opaque-pointers --typed-pointers %s | FileCheck %s --check-prefix=OPAQUE
; RUN: igc_opt --opaque-pointers %s | igc_opt -S | FileCheck %s --check-prefix=OPAQUE
; TYPED: (i32* %ptr)
; OPAQUE: (ptr %ptr)

; Neither this comment's ptr nor the name decides.
define void @f(i32* %ptr) {
  ret void
}
