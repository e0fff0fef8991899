; RUN: igc_opt -igc-legalization -dce -S %s | FileCheck %s
target datalayout = "n8:16:32"

; CHECK-LABEL: @as_values(
; CHECK: [[T:%.+]] = zext i1 %a to i32
; CHECK-NEXT: [[F:%.+]] = zext i1 %b to i32
; CHECK-NEXT: [[WIDE:%.+]] = select i1 %c, i32 [[T]], i32 [[F]]
; CHECK-NEXT: [[PICKED:%.+]] = trunc i32 [[WIDE]] to i1
; CHECK-NEXT: [[EDGE:%.+]] = sext i1 [[PICKED]] to i32
; CHECK-NEXT: switch
; CHECK: [[PHI:%.+]] = phi i32 [ [[EDGE]], %entry ], [ [[EDGE]], %entry ], [ -1, %other ]
; CHECK-NEXT: [[MERGED:%.+]] = icmp ne i32 [[PHI]], 0
; CHECK-NEXT: [[L:%.+]] = sext i1 [[MERGED]] to i8
; CHECK-NEXT: [[R:%.+]] = sext i1 %a to i8
; CHECK-NEXT: icmp slt i8 [[L]], [[R]]
define i1 @as_values(i1 %c, i1 %a, i1 %b, i32 %n) {
entry:
  %picked = select i1 %c, i1 %a, i1 %b
  switch i32 %n, label %other [ i32 0, label %join
                                i32 1, label %join ]
other:
  br label %join
join:
  %merged = phi i1 [ %picked, %entry ], [ %picked, %entry ], [ true, %other ]
  %less = icmp slt i1 %merged, %a
  ret i1 %less
}

; CHECK-LABEL: @odd_width(
; CHECK-NEXT: [[LOW:%.+]] = and i32 %x, 31
; CHECK-NEXT: icmp ult i32 [[LOW]], 30
; CHECK-NEXT: [[UP:%.+]] = shl i32 %x, 27
; CHECK-NEXT: [[DOWN:%.+]] = ashr i32 [[UP]], 27
; CHECK-NEXT: icmp sgt i32 [[DOWN]], -2
define i1 @odd_width(i32 %x) {
  %narrow = trunc i32 %x to i5
  %u = icmp ult i5 %narrow, -2
  %s = icmp sgt i5 %narrow, -2
  %both = xor i1 %u, %s
  ret i1 %both
}

; CHECK-LABEL: @de_morgan(
; CHECK-NEXT: [[EITHER:%.+]] = or i1 %a, %b
; CHECK-NEXT: select i1 [[EITHER]], i32 2, i32 1
define i32 @de_morgan(i1 %a, i1 %b) {
  %not.a = xor i1 %a, true
  %not.b = xor i1 %b, true
  %neither = and i1 %not.a, %not.b
  %result = select i1 %neither, i32 1, i32 2
  ret i32 %result
}

; CHECK-LABEL: @bit_of_vector(
; CHECK-NEXT: [[LANE:%.+]] = extractelement <2 x half> %v, i32 1
; CHECK-NEXT: [[BITS:%.+]] = bitcast half [[LANE]] to i16
; CHECK-NEXT: [[SHIFTED:%.+]] = lshr i16 [[BITS]], 3
; CHECK-NEXT: [[BIT:%.+]] = and i16 [[SHIFTED]], 1
; CHECK-NEXT: trunc i16 [[BIT]] to i1
define i1 @bit_of_vector(<2 x half> %v) {
  %bits = bitcast <2 x half> %v to <32 x i1>
  %bit = extractelement <32 x i1> %bits, i32 19
  ret i1 %bit
}

!igc.functions = !{!0, !1, !2, !3}
!0 = !{ptr @as_values, !{}}
!1 = !{ptr @odd_width, !{}}
!2 = !{ptr @de_morgan, !{}}
!3 = !{ptr @bit_of_vector, !{}}
