; LLVM IR for LLVM's SPIR-V back end: scales values and clamps them to [0, 1]
target triple = "spirv64-unknown-unknown"

define internal spir_func float @clamp01(float %x) {
entry:
  %negative = fcmp olt float %x, 0.0
  br i1 %negative, label %done, label %upper

upper:
  %large = fcmp ogt float %x, 1.0
  %limited = select i1 %large, float 1.0, float %x
  br label %done

done:
  %result = phi float [ 0.0, %entry ], [ %limited, %upper ]
  ret float %result
}

define spir_kernel void @saturate(ptr addrspace(1) %values, float %gain) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr inbounds float, ptr addrspace(1) %values, i64 %id
  %x = load float, ptr addrspace(1) %at
  %scaled = fmul float %x, %gain
  %y = call spir_func float @clamp01(float %scaled)
  store float %y, ptr addrspace(1) %at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32) nounwind
