; oldest 14
; 14-17 has lshr (
; 18-23 refuses no longer has lshr as a constant expression

@g = global i32 0
@page = global { i64 } { i64 lshr (i64 ptrtoint (i32* @g to i64), i64 12) }
