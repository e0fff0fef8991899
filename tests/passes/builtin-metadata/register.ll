; RUN: igc_opt -igc-process-builtin-metaData -S %s | FileCheck %s --check-prefixes=CHECK,MEMORY
; RUN: igc_opt -igc-process-builtin-metaData -igc-serialize-metadata -S %s | FileCheck %s --check-prefixes=CHECK,WRITTEN
; RUN: igc_opt -igc-process-builtin-metaData --regkey FunctionControl -S %s | FileCheck %s --check-prefix=INLINED
; RUN: igc_opt -igc-process-builtin-metaData --regkey FunctionControl=1,SelectiveFunctionControl=0x2 -S %s | FileCheck %s

; CHECK: declare void @elsewhere(){{$}}
; CHECK: define void @kernel() #[[CONVERGENT:[0-9]+]]
; CHECK: define void @helper({{.*}}) #[[CONVERGENT]]
; CHECK: attributes #[[CONVERGENT]] = { convergent }
; CHECK: !igc.functions = !{!0, ![[HELPER:[0-9]+]]}
; CHECK: ![[HELPER]] = !{ptr @helper, ![[FACTS:[0-9]+]]}
; CHECK: ![[FACTS]] = !{![[TYPE:[0-9]+]]}
; CHECK: ![[TYPE]] = !{!"function_type", i32 2}
; MEMORY-NOT: FuncMD
; WRITTEN: !"FuncMDMap[0]", ptr @helper}
; WRITTEN: !"functionType", !"UserFunction"}
; WRITTEN: !"m_OpenCLArgAccessQualifiersVec[1]", !"none"}
; WRITTEN: !"m_OpenCLArgBaseTypesVec[0]", !"ptr addrspace(1)"}
; WRITTEN: !"m_OpenCLArgBaseTypesVec[1]", !"<4 x float>"}
; WRITTEN: !"m_OpenCLArgNamesVec[0]", !"data"}
; WRITTEN: !"m_OpenCLArgNamesVec[1]", !""}
; INLINED-NOT: {{convergent|i32 2}}

declare void @elsewhere()

define void @kernel() {
  ret void
}

define void @helper(ptr addrspace(1) %data, <4 x float>) {
  ret void
}

!igc.functions = !{!0, !1}
!0 = !{ptr @kernel, !{}}
!1 = !{null, !{}}
