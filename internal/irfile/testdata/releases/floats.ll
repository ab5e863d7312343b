; oldest 20
; 14-22 has "denormal-fp-math"="preserve-sign" "denormal-fp-math-f32"="positive-zero,ieee"
; 23-23 has denormal_fpenv(preservesign, float: positivezero|ieee)
; 23-23 lacks denormal-fp-math
; 14-19 lacks nofpclass(inf)
; 17-23 has nofpclass(nan)
; 20-23 has call nofpclass(inf) { float, float } @pair({ float, float } nofpclass(inf) %x
; 14-18 has @llvm.experimental.vector.splice.v2f32
; 19-23 has @llvm.vector.splice.v2f32

declare nofpclass(inf) { float, float } @pair({ float, float } nofpclass(inf), float nofpclass(nan))

define void @f({ float, float } %x, <2 x float> %v) "denormal-fp-math"="preserve-sign" "denormal-fp-math-f32"="positive-zero,ieee" {
  %y = call nofpclass(inf) { float, float } @pair({ float, float } nofpclass(inf) %x, float 0.0)
  %w = call <2 x float> @llvm.experimental.vector.splice.v2f32(<2 x float> %v, <2 x float> %v, i32 1)
  ret void
}
