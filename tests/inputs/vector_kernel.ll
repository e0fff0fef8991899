; A kernel for Intel's vector compiler, with a global that cmabi turns into a local.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
target triple = "spir64-unknown-unknown"

@running = internal global <8 x i32> zeroinitializer

define dllexport spir_kernel void @accumulate(i32 %buffer, i32 %offset) #0 {
  %loaded = call <8 x i32> @llvm.genx.oword.ld.v8i32(i32 0, i32 %buffer, i32 %offset)
  %before = load <8 x i32>, <8 x i32>* @running
  %square = mul <8 x i32> %loaded, %loaded
  %sum = add <8 x i32> %before, %square
  store <8 x i32> %sum, <8 x i32>* @running
  call void @llvm.genx.oword.st.v8i32(i32 %buffer, i32 %offset, <8 x i32> %sum)
  ret void
}

declare <8 x i32> @llvm.genx.oword.ld.v8i32(i32, i32, i32)
declare void @llvm.genx.oword.st.v8i32(i32, i32, <8 x i32>)

attributes #0 = { noinline nounwind "CMGenxMain" "oclrt"="1" }

!genx.kernels = !{!0}
!genx.kernel.internal = !{!4}
!0 = !{void (i32, i32)* @accumulate, !"accumulate", !1, i32 0, i32 0, !2, !3, i32 0}
!1 = !{i32 2, i32 0}
!2 = !{i32 0, i32 0}
!3 = !{!"buffer_t read_write", !""}
!4 = !{void (i32, i32)* @accumulate, null, null, !{}, null}
