; Asks for an image's width in a function that IGC's metadata calls a kernel and says nothing else about.
%image = type opaque
declare i32 @__builtin_IB_get_image_width(i32)
define i32 @width_of(%image addrspace(1)* %picture) {
  %address = ptrtoint %image addrspace(1)* %picture to i32
  %width = call i32 @__builtin_IB_get_image_width(i32 %address)
  ret i32 %width
}
!igc.functions = !{!0}
!0 = !{i32 (%image addrspace(1)*)* @width_of, !{!{!"function_type", i32 0}}}
