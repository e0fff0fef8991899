; Bindless images need no width. A constant sampler is recorded once, decoded: 0x23 is normalized, clamps to
; the edge, and is linear.
; RUN: igc_opt -igc-image-func-analysis -igc-serialize-metadata -S %s | FileCheck %s --implicit-check-not="i32 22"

; CHECK: !"implicit_arg_desc", ![[SAMPLER:[0-9]+]]}
; CHECK: ![[SAMPLER]] = !{i32 32, ![[VALUE:[0-9]+]]}
; CHECK: ![[VALUE]] = !{!"explicit_arg_num", i32 35}
; CHECK: !"inlineSamplersMD", !{{[0-9]+}}}
; CHECK: !"m_Value", i32 35}
; CHECK-NEXT: !"addressMode", i32 2}
; CHECK-NEXT: !"index", i32 0}
; CHECK-NEXT: !"TCXAddressMode", i32 2}
; CHECK: !"MagFilterType", i32 1}
; CHECK: !"NormalizedCoords", i32 8}

target triple = "spir64"
@sampler = addrspace(2) constant { i32 } { i32 35 }
declare i32 @__builtin_IB_get_image_width(i32)
declare void @__builtin_IB_OCL_2d_sample_l(i32, i32)

define void @k(i32 %image) {
  call i32 @__builtin_IB_get_image_width(i32 %image)
  call void @__builtin_IB_OCL_2d_sample_l(i32 %image, i32 35)
  %again = load i32, ptr addrspace(2) @sampler
  call void @__builtin_IB_OCL_2d_sample_l(i32 %image, i32 %again)
  ret void
}

!igc.functions = !{!0}
!IGCMetadata = !{!1}
!0 = !{ptr @k, !{}}
!1 = !{!"ModuleMD", !{!"UseBindlessImage", i1 true}, !{!"UseBindlessImageWithSamplerTracking", i1 true},
       !{!"FuncMD", !{!"FuncMDMap[0]", ptr @k}, !{!"FuncMDValue[0]", !{!"m_OpenCLArgBaseTypes", !{!"Vec[0]", !"image2d_t"}}}}}
