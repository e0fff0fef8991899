; Told to unroll this loop completely, LLVM eats memory until it is stopped.
define void @spin(ptr %p) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, 100000000
  br i1 %more, label %loop, label %done

done:
  ret void
}
