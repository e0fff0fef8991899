; RUN: opt -load-pass-plugin %plugin -passes=igc-legalization,igc-process-builtin-metaData -preserve-nan \
; RUN:     -pass-remarks=igc -S %s 2>&1 | FileCheck %s
; CHECK: remark: {{.*}} fcmp ugt became native compares that agree with it on NaN
; CHECK: remark: {{.*}} made convergent
; CHECK: fcmp ole float

define i1 @f(float %a, float %b) {
  %c = fcmp ugt float %a, %b
  ret i1 %c
}

!igc.functions = !{!0}
!0 = !{ptr @f, !{}}
