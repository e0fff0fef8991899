; Items are numbered anew, unknown fields stay, argument infos are filled up, and deleted functions go.
; RUN: igc_opt -globaldce --serialize-igc-metadata -S %s | FileCheck %s --implicit-check-not=obsolete

; CHECK: !"fromTheFuture", float 1.5
; CHECK: !"FuncMDMap[0]", ptr @kept}
; CHECK: !"FuncMDValue[0]",
; CHECK: !"argInfoListVec[0]", !{{[0-9]+}}, !{{[0-9]+}}, !{{[0-9]+}}, !{{[0-9]+}}, !{{[0-9]+}}}
; CHECK-NEXT: !"argId", i32 -1}
; CHECK-NEXT: !"explicitArgNum", i32 3}
; CHECK-NEXT: !"structArgOffset", i32 -1}
; CHECK: !"rowsVec[0]",
; CHECK-NEXT: !"rowsVec[0]Vec[0]", i8 7}
; CHECK: !"idsSet[0]", i32 5}
; CHECK-NEXT: !"idsSet[1]", i32 6}

define internal void @deleted() {
  ret void
}

define void @kept() {
  ret void
}

!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !{!"fromTheFuture", float 1.5}, !1}
!1 = !{!"FuncMD", !{!"FuncMDMap[0]", ptr @deleted}, !{!"FuncMDValue[0]", !{!"obsolete"}},
       !{!"FuncMDMap[1]", ptr @kept}, !{!"FuncMDValue[9]", !2, !3, !4}}
!2 = !{!"argInfoList", !{!"argInfoListVec[4]", !{!"explicitArgNum", i32 3}}}
!3 = !{!"rows", !{!"rowsVec[2]", !{!"rowsVec[2]Vec[8]", i8 7}}}
!4 = !{!"ids", !{!"idsSet[1]", i32 5}, !{!"idsSet[1]", i32 6}}
