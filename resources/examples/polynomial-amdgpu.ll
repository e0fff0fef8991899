; LLVM IR for AMD: evaluates a polynomial, in the naive form that a front end leaves
target triple = "amdgcn-amd-amdhsa"

define internal i32 @global_id() #0 {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, 256
  %id = add i32 %first, %lane
  ret i32 %id
}

define internal float @horner(ptr addrspace(4) %coefficients, i32 %degree, float %x) #0 {
entry:
  %sum.slot = alloca float, addrspace(5)
  %i.slot = alloca i32, addrspace(5)
  store float 0.0, ptr addrspace(5) %sum.slot
  store i32 0, ptr addrspace(5) %i.slot
  br label %test

test:
  %i = load i32, ptr addrspace(5) %i.slot
  %more = icmp sle i32 %i, %degree
  br i1 %more, label %body, label %done

body:
  %at = getelementptr inbounds float, ptr addrspace(4) %coefficients, i32 %i
  %coefficient = load float, ptr addrspace(4) %at
  %sum = load float, ptr addrspace(5) %sum.slot
  %scaled = fmul contract float %sum, %x
  %next = fadd contract float %scaled, %coefficient
  store float %next, ptr addrspace(5) %sum.slot
  %i.next = add nsw i32 %i, 1
  store i32 %i.next, ptr addrspace(5) %i.slot
  br label %test

done:
  %result = load float, ptr addrspace(5) %sum.slot
  ret float %result
}

define amdgpu_kernel void @polynomial(ptr addrspace(1) %values, i32 %count, ptr addrspace(4) %coefficients, i32 %degree) #0 {
entry:
  %id = call i32 @global_id()
  %inside = icmp ult i32 %id, %count
  br i1 %inside, label %work, label %done

work:
  %at = getelementptr inbounds float, ptr addrspace(1) %values, i32 %id
  %x = load float, ptr addrspace(1) %at
  %y = call float @horner(ptr addrspace(4) %coefficients, i32 %degree, float %x)
  store float %y, ptr addrspace(1) %at
  br label %done

done:
  ret void
}

declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()

attributes #0 = { nounwind "target-cpu"="gfx1100" }
