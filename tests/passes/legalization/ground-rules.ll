; Only listed functions are touched, optnone ones too. Returns are merged, and no location is lost.
; RUN: igc_opt -igc-legalization -S %s | FileCheck %s
; RUN: igc_opt -enable-debugify -igc-legalization -disable-output %s 2>&1 | FileCheck %s --check-prefix=DEBUG
; DEBUG-NOT: Missing
; DEBUG: CheckModuleDebugify: PASS

; CHECK-LABEL: @unlisted(
; CHECK-NEXT: fcmp ugt
define i1 @unlisted(float %a) {
  %c = fcmp ugt float %a, %a
  ret i1 %c
}

; CHECK-LABEL: @two_returns(
; CHECK: fcmp ogt
; CHECK: early:
; CHECK-NEXT: br label %UnifiedReturnBlock
; CHECK: UnifiedReturnBlock:
; CHECK-NEXT: %UnifiedRetVal = phi i32 [ 1, %early ], [ 2, %late ]
; CHECK-NEXT: ret i32 %UnifiedRetVal
define i32 @two_returns(float %a) noinline optnone {
  %c = fcmp ugt float %a, 0.0
  br i1 %c, label %early, label %late
early:
  ret i32 1
late:
  ret i32 2
}

!igc.functions = !{!0}
!0 = !{ptr @two_returns, !{}}
