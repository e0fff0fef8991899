; Errors follow the module, name the kernels that reach their function, and leave the status at 0.
; RUN: igc_opt -igc-image-func-analysis -S %s 2>&1 | FileCheck %s

; CHECK: !igc.functions =
; CHECK: error: in kernel 'first': __builtin_IB_get_image_width needs the image
; CHECK-NEXT: error: backend compiler failed build.
; CHECK: error: in function 'own()' called by kernel 'first':
; CHECK: error: in function 'shared' called by kernels: '{{first|second}}', '{{first|second}}':
; CHECK: error: in function 'orphan' called indirectly: {{.*}} (in file: orphan.cl:7)

declare i32 @__builtin_IB_get_image_width()

define void @first() {
  call i32 @__builtin_IB_get_image_width()
  call void @_Z3ownv()
  call void @shared()
  ret void
}

define void @second() {
  call void @shared()
  ret void
}

define void @_Z3ownv() {
  call i32 @__builtin_IB_get_image_width()
  ret void
}

define void @shared() {
  call i32 @__builtin_IB_get_image_width()
  ret void
}

define void @orphan() !dbg !5 {
  call i32 @__builtin_IB_get_image_width(), !dbg !DILocation(line: 7, scope: !5)
  ret void
}

!igc.functions = !{!0, !1}
!llvm.dbg.cu = !{!3}
!llvm.module.flags = !{!6}
!0 = !{ptr @first, !2}
!1 = !{ptr @second, !2}
!2 = !{!{!"function_type", i32 0}}
!3 = distinct !DICompileUnit(language: DW_LANG_C, file: !4)
!4 = !DIFile(filename: "orphan.cl", directory: "")
!5 = distinct !DISubprogram(name: "orphan", file: !4, unit: !3, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!6 = !{i32 2, !"Debug Info Version", i32 3}
