; Each argument reaches its query another way. The last two queries have no single origin.
; RUN: igc_opt -igc-image-func-analysis -S %s | FileCheck %s

; CHECK: !"explicit_arg_num", i32 0}
; CHECK: !"explicit_arg_num", i32 1}
; CHECK: !"explicit_arg_num", i32 2}
; CHECK: !"explicit_arg_num", i32 3}
; CHECK: !"explicit_arg_num", i32 4}
; CHECK-NOT: explicit_arg_num

%pair = type { i32, i32 }
declare i32 @__builtin_IB_get_image_width(i32)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @fill(ptr %slot, i32 %image) {
  store i32 %image, ptr %slot
  ret void
}

define void @k(i32 %looped, i64 %in.vector, i32 %in.field, i32 %copied, i32 %by.callee, i32 %other, i1 %c) {
entry:
  %lanes = insertelement <2 x i64> undef, i64 %in.vector, i32 1
  %halves = bitcast <2 x i64> %lanes to <4 x i32>
  %lane = extractelement <4 x i32> %halves, i32 2
  call i32 @__builtin_IB_get_image_width(i32 %lane)

  %both = alloca %pair
  %left = getelementptr %pair, ptr %both, i32 0, i32 0
  %right = getelementptr %pair, ptr %both, i32 0, i32 1
  store i32 %in.field, ptr %left
  store i32 %copied, ptr %right
  %field = load i32, ptr %left
  call i32 @__builtin_IB_get_image_width(i32 %field)

  %copy = alloca %pair
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %both, i64 8, i1 false)
  %copy.right = getelementptr %pair, ptr %copy, i32 0, i32 1
  %from.copy = load i32, ptr %copy.right
  call i32 @__builtin_IB_get_image_width(i32 %from.copy)

  %slot = alloca i32
  call void @fill(ptr %slot, i32 %by.callee)
  %filled = load i32, ptr %slot
  call i32 @__builtin_IB_get_image_width(i32 %filled)
  br label %loop

loop:
  %same = phi i32 [ %looped, %entry ], [ %tagged, %loop ]
  %either = phi i32 [ %other, %entry ], [ %looped, %loop ]
  %tagged = or i32 %same, 1
  call i32 @__builtin_IB_get_image_width(i32 %tagged)
  call i32 @__builtin_IB_get_image_width(i32 %either)
  %sum = add i32 %other, %looped
  call i32 @__builtin_IB_get_image_width(i32 %sum)
  br i1 %c, label %loop, label %done

done:
  ret void
}

!igc.functions = !{!0}
!IGCMetadata = !{!1}
!0 = !{ptr @k, !{}}
!1 = !{!"ModuleMD", !{!"FuncMD", !{!"FuncMDMap[0]", ptr @k}, !{!"FuncMDValue[0]", !2}}}
!2 = !{!"m_OpenCLArgBaseTypes", !3, !3, !3, !3, !3, !3}
!3 = !{!"Vec[0]", !"image2d_t"}
