; oldest 14
; 14-14 has udiv (
; 15-23 has = udiv i64
; 15-23 has = insertelement <2 x i64>
; 14-20 has mul (
; 21-23 has = mul i64
; 14-16 has select (
; 17-23 has = select i1
; 14-18 has inrange
; 19-23 lacks inrange

@g = global [2 x i32] zeroinitializer
@h = extern_weak global i32
@ranged = global i32* getelementptr inbounds ([2 x i32], [2 x i32]* @g, i64 0, inrange i64 1)

define i64 @f(i32 %n, <2 x i64>* %out) {
entry:
  store <2 x i64> <i64 1, i64 udiv (i64 7, i64 ptrtoint (i32* @h to i64))>, <2 x i64>* %out
  switch i32 %n, label %join [ i32 0, label %join ]
join:
  %v = phi i64 [ mul (i64 ptrtoint (i32* @h to i64), i64 3), %entry ], [ mul (i64 ptrtoint (i32* @h to i64), i64 3), %entry ]
  %w = add i64 %v, select (i1 icmp eq (i32* @h, i32* null), i64 1, i64 2)
  ret i64 %w
}
