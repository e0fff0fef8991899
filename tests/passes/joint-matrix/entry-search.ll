; Only the function next to the entry is cached. Recursion ends, and with no entry the size is forced from then on.
; RUN: igc_opt -igc-joint-matrix-resolution -igc-serialize-metadata --platformpvc -debug -S %s 2>&1 | FileCheck %s
; RUN: igc_opt -igc-joint-matrix-resolution --platformpvc --regkey EnableOCLSIMD16=0 -S %s | FileCheck %s --check-prefix=WIDE
; RUN: igc_opt -igc-joint-matrix-resolution --platformbmg --regkey ForceCSSIMD32 -S %s | FileCheck %s --check-prefix=WIDE
; RUN: igc_opt -igc-joint-matrix-resolution --platformdg2 --regkey ForceCSSIMD16 -S %s 2>&1 | FileCheck %s --check-prefix=FORCED
; RUN: igc_opt -igc-joint-matrix-resolution --platformpvc --regkey EnableOCLSIMD16=0 --regkey EnableOCLSIMD32=0 -S %s 2>&1 | FileCheck %s --check-prefix=NONE

; CHECK: {{^}} - CHECK PARENT FUNCTION: middle
; CHECK-NEXT: - CHECK PARENT FUNCTION: main
; CHECK-NEXT: - FOUND ENTRY FUNCTION: main
; CHECK-NEXT: - FOUND CACHED ENTRY FUNCTION: main
; CHECK-NEXT: - FUNCTION IS ENTRY FUNCTION
; CHECK-NEXT: - CHECK PARENT FUNCTION: circle
; CHECK-NEXT: - NOT FOUND ENTRY FUNCTION
; CHECK: alloca <8 x float>
; CHECK: !"requiredSubGroupSize", i32 16}
; CHECK: !"forcedSIMDSize", i8 16}
; CHECK: error: Sub group size 8 is forced by attribute but not supported by Joint Matrix on this platform.
; WIDE: alloca <4 x float>
; FORCED: alloca <16 x float>
; FORCED: error: Sub group size 16 is forced by flags but not
; NONE: error: Sub group sizes supported by Joint Matrix for this platform are disabled by flags

define void @leaf() {
  alloca target("spirv.JointMatrixINTEL", float, 8, 16, 3, 3, 2)
  ret void
}

define void @middle() {
  alloca target("spirv.JointMatrixINTEL", float, 8, 16, 3, 3, 2)
  call void @leaf()
  ret void
}

define void @main() {
  call void @middle()
  ret void
}

define void @narrow() {
  alloca target("spirv.JointMatrixINTEL", float, 8, 16, 3, 3, 2)
  ret void
}

define void @circle() {
  alloca target("spirv.JointMatrixINTEL", float, 8, 16, 3, 3, 2)
  call void @circle()
  ret void
}

!igc.functions = !{!0, !1}
!0 = !{ptr @main, !{!{!"function_type", i32 0}}}
!1 = !{ptr @narrow, !{!{!"function_type", i32 0}, !{!"sub_group_size", i32 8}}}
