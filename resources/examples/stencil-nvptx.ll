; LLVM IR for NVIDIA, with typed pointers: a three-point stencil through shared memory
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [128 x float] undef, align 4

define internal float @tile_at(i32 %index) #0 {
  %low = call i32 @llvm.smax.i32(i32 %index, i32 0)
  %clamped = call i32 @llvm.smin.i32(i32 %low, i32 127)
  %generic = addrspacecast [128 x float] addrspace(3)* @tile to [128 x float]*
  %at = getelementptr inbounds [128 x float], [128 x float]* %generic, i32 0, i32 %clamped
  %value = load float, float* %at
  ret float %value
}

define void @stencil(float* noalias %in, float* noalias %out) #0 {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %first = mul i32 %block, 128
  %id = add i32 %first, %lane
  %from = getelementptr inbounds float, float* %in, i32 %id
  %own = load float, float* %from
  %slot = getelementptr inbounds [128 x float], [128 x float] addrspace(3)* @tile, i32 0, i32 %lane
  store float %own, float addrspace(3)* %slot
  call void @llvm.nvvm.barrier0()
  br label %loop

loop:
  %offset = phi i32 [ -1, %entry ], [ %offset.next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %sum.next, %loop ]
  %index = add nsw i32 %lane, %offset
  %neighbour = call float @tile_at(i32 %index)
  %sum.next = fadd float %sum, %neighbour
  %offset.next = add nsw i32 %offset, 1
  %more = icmp sle i32 %offset.next, 1
  br i1 %more, label %loop, label %done

done:
  %mean = fdiv float %sum.next, 3.0
  %to = getelementptr inbounds float, float* %out, i32 %id
  store float %mean, float* %to
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare void @llvm.nvvm.barrier0()
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.smin.i32(i32, i32)

attributes #0 = { convergent nounwind "target-cpu"="sm_80" }

!nvvm.annotations = !{!0}
!0 = !{void (float*, float*)* @stencil, !"kernel", i32 1}
