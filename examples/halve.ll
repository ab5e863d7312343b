; Halves the low 24 bits of a word. SPIR-V has no i24, so llspv must rewrite this.
target triple = "spir64-unknown-unknown"

define spir_func i32 @halve(i32 %word) {
  %low = trunc i32 %word to i24
  %half = lshr i24 %low, 1
  %result = zext i24 %half to i32
  ret i32 %result
}
