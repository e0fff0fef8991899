; Machine code of each kind that is printed in its own way: calls with register masks, bundles, stack slots, inline
; assembly that looks like registers, a switch, a loop with two entries, and a block with a weight.
target triple = "amdgcn-amd-amdhsa"

declare hidden float @far(float, ptr addrspace(5))
declare hidden float @"far $vgpr0 %1"(float)

define amdgpu_kernel void @calls(ptr addrspace(1) %out, float %x, i32 %n) {
entry:
  %slot = alloca float, addrspace(5)
  %a = call float @far(float %x, ptr addrspace(5) %slot)
  %b = call float @"far $vgpr0 %1"(float %a)
  %c = call float asm "v_mov_b32 $0, $1 ; %1 $$vgpr0", "=v,v"(float %b)
  switch i32 %n, label %done [ i32 1, label %left
                               i32 7, label %right ]
left:
  store volatile float %c, ptr addrspace(1) %out
  %goes = load volatile i32, ptr addrspace(1) %out
  %on = icmp eq i32 %goes, 0
  br i1 %on, label %right, label %done
right:
  store volatile float %a, ptr addrspace(1) %out
  br label %left
done:
  %d = call float @far(float %c, ptr addrspace(5) %slot)
  store float %d, ptr addrspace(1) %out
  ret void, !irr_loop !0
}

!0 = !{!"loop_header_weight", i64 100}
