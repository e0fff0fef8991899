; Every case of entry resolution, and a function whose name needs escaping everywhere.
define spir_func void @"a\22b<i>c"() {
  ret void
}

define spir_func void @shared() {
  call spir_func void @"a\22b<i>c"()
  ret void
}

define spir_func void @again(i1 %more) {
entry:
  br label %loop
loop:
  call spir_func void @again(i1 false)
  br i1 %more, label %loop, label %done
done:
  ret void
}

define internal spir_func void @pointed_at() {
  ret void
}

define internal spir_func void @unused() {
  call spir_func void @shared()
  ret void
}

define spir_func void @wide(ptr %slot) {
  call spir_func void @shared()
  call spir_func void @"a\22b<i>c"()
  store ptr @pointed_at, ptr %slot
  ret void
}

define spir_kernel void @narrow(ptr %callback) !intel_reqd_sub_group_size !{i32 8} {
  call spir_func void @shared()
  call spir_func void @again(i1 true)
  call spir_func void %callback()
  call spir_func void @external()
  ret void
}

define spir_kernel void @demoted() {
  ret void
}

declare spir_func void @external()

!igc.functions = !{!0, !1}
!0 = !{ptr @wide, !{!{!"function_type", i32 0}, !{!"sub_group_size", i32 32}}}
!1 = !{ptr @demoted, !{!{!"function_type", i32 2}}}
