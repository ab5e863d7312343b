; oldest 23
; 14-22 has inttoptr i64 %b
; 14-22 has store i8 3
; 23-23 has bitcast b64 %b

define ptr @f(b64 %b) {
  %p = bitcast b64 %b to ptr
  store b8 3, ptr %p
  ret ptr %p
}
