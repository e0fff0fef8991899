; RUN: igc_opt -debugify -igc-legalization -S %s | FileCheck %s

; The compare that stands for an extracted bit has that extractelement's location and debug value.
; CHECK-LABEL: @extracted(
; CHECK: [[BIT:%.+]] = icmp ne i32 {{.*}}, !dbg [[LOCATION:![0-9]+]]
; CHECK: %bit = extractelement <2 x i1> {{.*}}, !dbg [[LOCATION]]
; CHECK-NEXT: dbg{{[._]}}value({{(metadata )?}}i1 [[BIT]],
; CHECK: ret i1 [[BIT]]
define i1 @extracted(i1 %in, i32 %lane) {
  %v = insertelement <2 x i1> undef, i1 %in, i32 0
  %bit = extractelement <2 x i1> %v, i32 %lane
  ret i1 %bit
}

!igc.functions = !{!0}
!0 = !{ptr @extracted, !{}}
