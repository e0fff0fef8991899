; One dash or two, passes in order, both ways to name them, and options that only igc_opt's tests care about.
; RUN: igc_opt --igc-legalization -dce -S %s | FileCheck %s
; RUN: igc_opt -passes=igc-legalization,dce -S -o %t - < %s && FileCheck %s --input-file %t
; RUN: igc_opt --inputocl --neo -march=genx64 -mcpu XeHPG -enable-new-pm=0 -verify-each -igc-legalization %s -o %t.bc
; RUN: igc_opt -dce -S %t.bc | FileCheck %s
; RUN: igc_opt -dce -igc-legalization -S %s | FileCheck %s --check-prefix=KEPT
; RUN: igc_opt -igc-legalization -S -disable-output %s | FileCheck %s --check-prefix=NOTHING --allow-empty
; RUN: igc_opt -enable-debugify -igc-legalization -S %s 2>&1 | FileCheck %s --check-prefix=DEBUGIFY
; RUN: igc_opt -debugify %s | igc_opt -strip-debug -S | FileCheck %s --check-prefix=STRIPPED
; RUN: not igc_opt -igc-legalisation %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; RUN: not igc_opt --platformpvc --device-id 0x1 %s 2>&1 | FileCheck %s --check-prefix=DEVICE
; RUN: igc_opt --list-passes | FileCheck %s --check-prefix=LIST

; CHECK: load i8
; CHECK-NOT: load i1
; KEPT: load i1
; NOTHING-NOT: define
; DEBUGIFY: CheckModuleDebugify: PASS
; DEBUGIFY: load i8, {{.*}} !dbg
; STRIPPED-NOT: !dbg
; UNKNOWN: Did you mean 'igc-legalization'?
; DEVICE: device-id option
; LIST: cmabi
; LIST: igc-legalization

define i1 @flag(ptr %p) {
  %flag = load i1, ptr %p
  ret i1 %flag
}

!igc.functions = !{!0}
!0 = !{ptr @flag, !{}}
