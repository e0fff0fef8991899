; RUN: not igc_opt -S %s 2>&1 | FileCheck %s
; RUN: igc_opt -S -disable-verify %s | FileCheck %s --check-prefix=ANYWAY
; CHECK: broken-input.ll: error: input module is broken!
; ANYWAY: define i32 @circular

define i32 @circular() {
  %a = add i32 %a, 1
  ret i32 %a
}
