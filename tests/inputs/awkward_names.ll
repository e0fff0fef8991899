; Names that look like something else: a value named as a type is, an unnamed type beside unnamed values,
; quoted names, and a percent sign in a string.
target triple = "amdgcn-amd-amdhsa"

%pair = type { i32, float }
%0 = type { i32, i32 }

define amdgpu_kernel void @named_like_a_type(ptr addrspace(1) %pair, i32 %n) #0 {
  %unused = add i32 %n, 1
  %at = getelementptr %pair, ptr addrspace(1) %pair, i32 %n, i32 1
  store float 1.0, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @unnamed_type(ptr addrspace(1) %0, i32 %1) #0 {
  %3 = add i32 %1, 1
  %4 = getelementptr %0, ptr addrspace(1) %0, i32 %1, i32 1
  store i32 %1, ptr addrspace(1) %4
  ret void
}

define amdgpu_kernel void @"quoted %name"(ptr addrspace(1) %"the out", i32 %"1st", i32 %a$b) #0 {
"the entry":
  %unused = add i32 %"1st", 1
  %square = mul i32 %"1st", %"1st"
  %"with \22quotes\22" = mul i32 %square, %a$b
  %kept = call i32 asm "; %square $0 $1", "=v,v"(i32 %"with \22quotes\22")
  switch i32 %kept, label %a_label_that_is_long_enough_to_reach_the_column_of_the_comment [
    i32 1, label %done
    i32 7, label %done
  ]

unreached:
  br label %done

a_label_that_is_long_enough_to_reach_the_column_of_the_comment:
  store i32 %kept, ptr addrspace(1) %"the out"
  br label %done

done:
  ret void
}

attributes #0 = { "target-cpu"="gfx1100" }
