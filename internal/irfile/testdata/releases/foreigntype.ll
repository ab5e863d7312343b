; oldest 16
; 14-15 refuses has no type target("vendor.thing")
; 16-23 has target("vendor.thing")

declare void @f(target("vendor.thing"))
