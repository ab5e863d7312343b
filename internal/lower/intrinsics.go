package lower

import "github.com/llspv/llspv/internal/llvm/ir"

func (c *Context) needsOfIntrinsic(*ir.Value, *ir.Func) needs { return 0 }
