; Pairs are sorted by id and argument, follow what was there, and are written in both forms.
; RUN: igc_opt -igc-image-func-analysis -igc-serialize-metadata -S %s | FileCheck %s

; CHECK: !"implicit_arg_desc", ![[R0:[0-9]+]], ![[HEIGHT:[0-9]+]], ![[WIDTH0:[0-9]+]], ![[WIDTH1:[0-9]+]], ![[SIZE:[0-9]+]], ![[MODE:[0-9]+]]}
; CHECK: ![[R0]] = !{i32 0}
; CHECK: ![[HEIGHT]] = !{i32 21, ![[SECOND:[0-9]+]]}
; CHECK: ![[SECOND]] = !{!"explicit_arg_num", i32 1}
; CHECK: ![[WIDTH0]] = !{i32 22, ![[FIRST:[0-9]+]]}
; CHECK: ![[WIDTH1]] = !{i32 22, ![[SECOND]]}
; CHECK: ![[SIZE]] = !{i32 27, ![[FIRST]]}
; CHECK: ![[MODE]] = !{i32 29,
; CHECK: !"implicitArgInfoListVec[5]"
; CHECK-NOT: !"implicitArgInfoListVec[6]"

declare i32 @__builtin_IB_get_image_width(i32)
declare i32 @__builtin_IB_get_image_height(i32)
declare i32 @__builtin_IB_get_image2d_array_size(i32)
declare i32 @__builtin_IB_get_address_mode(i32)

define void @k(i32 %a, i32 %b, i32 %sampler, i32 %number) {
  call i32 @__builtin_IB_get_address_mode(i32 %sampler)
  call i32 @__builtin_IB_get_address_mode(i32 16)
  call i32 @__builtin_IB_get_image_width(i32 %b)
  call i32 @__builtin_IB_get_image_width(i32 %a)
  call i32 @__builtin_IB_get_image_width(i32 %a)
  call i32 @__builtin_IB_get_image_width(i32 %number)
  call i32 @__builtin_IB_get_image2d_array_size(i32 %a)
  call i32 @__builtin_IB_get_image_height(i32 %b)
  ret void
}

!igc.functions = !{!0}
!IGCMetadata = !{!1}
!0 = !{ptr @k, !{!{!"implicit_arg_desc", !{i32 0}}}}
!1 = !{!"ModuleMD", !{!"FuncMD", !{!"FuncMDMap[0]", ptr @k}, !{!"FuncMDValue[0]", !2}}}
!2 = !{!"m_OpenCLArgBaseTypes", !{!"Vec[0]", !"image2d_array_t"}, !{!"Vec[1]", !"image2d_t"},
       !{!"Vec[2]", !"sampler_t"}, !{!"Vec[3]", !"int"}}
