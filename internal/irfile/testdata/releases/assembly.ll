; oldest 23
; 14-22 has module asm "# first"
; 14-22 lacks x86-64
; 23-23 has module asm(target_features: "+sse", target_cpu: "x86-64")

module asm(target_features: "+sse", target_cpu: "x86-64")
    "# first"
module asm
    "# second"
