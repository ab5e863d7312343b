package term

// Not flips each bit.
func (b *Builder) Not(x *Term) *Term {
	switch {
	case x.Op == Const:
		return b.Word(x.Width, compute(Xor, x.Width, x.Value, Ones(x.Width)))
	case x.Op == Not:
		return x.Args[0]
	case x.IsChoice():
		return b.Ite(x.Args[0], b.Not(x.Args[1]), b.Not(x.Args[2]))
	}
	return b.node(Not, x.Width, x)
}

// And returns the bits that are set in both.
func (b *Builder) And(x, y *Term) *Term { return b.Binary(And, x, y) }

// Or returns the bits that are set in either.
func (b *Builder) Or(x, y *Term) *Term { return b.Binary(Or, x, y) }

// Xor returns the bits that differ.
func (b *Builder) Xor(x, y *Term) *Term { return b.Binary(Xor, x, y) }

// All returns the truth of every condition.
func (b *Builder) All(conditions ...*Term) *Term {
	all := b.True
	for _, c := range conditions {
		all = b.And(all, c)
	}
	return all
}

// Any returns the truth of some condition.
func (b *Builder) Any(conditions ...*Term) *Term {
	some := b.False
	for _, c := range conditions {
		some = b.Or(some, c)
	}
	return some
}

// Implies returns the truth of "if x then y".
func (b *Builder) Implies(x, y *Term) *Term { return b.Or(b.Not(x), y) }

func opposite(x, y *Term) bool { return x.Op == Not && x.Args[0] == y || y.Op == Not && y.Args[0] == x }

func (b *Builder) bitwise(op Op, x, y *Term) *Term {
	x, y = ordered(x, y)
	switch {
	case x == y && op == Xor, opposite(x, y) && op == And:
		return b.Zero(x.Width)
	case opposite(x, y):
		return b.Ones(x.Width)
	case x == y, y.Is(0) && op != And, op == And && y.IsOnes():
		return x
	case y.Is(0), op == Or && y.IsOnes():
		return y
	case y.IsOnes():
		return b.Not(x)
	case x.IsChoice() && y.Op == Const:
		return b.Ite(x.Args[0], b.Binary(op, x.Args[1], y), b.Binary(op, x.Args[2], y))
	case op == Xor && x.Op == Not:
		return b.Not(b.Xor(x.Args[0], y))
	case op == Xor && y.Op == Not:
		return b.Not(b.Xor(x, y.Args[0]))
	case op != Xor && x.Op == op && (x.Args[0] == y || x.Args[1] == y):
		return x
	case op != Xor && y.Op == op && (y.Args[0] == x || y.Args[1] == x):
		return y
	}
	if x.Op == Concat || y.Op == Concat || y.Op == Const {
		split := b.byFields(op, x, y)
		if split != nil {
			return split
		}
	}
	return b.node(op, x.Width, x, y)
}

// Ite returns x if the condition holds, and else y.
func (b *Builder) Ite(condition, x, y *Term) *Term {
	switch {
	case condition == b.True, x == y:
		return x
	case condition == b.False:
		return y
	case condition.Op == Not:
		return b.Ite(condition.Args[0], y, x)
	case x.Op == Ite && x.Args[0] == condition:
		return b.Ite(condition, x.Args[1], y)
	case y.Op == Ite && y.Args[0] == condition:
		return b.Ite(condition, x, y.Args[2])
	case x.Width > 1:
		return b.node(Ite, x.Width, condition, x, y)
	case x == b.True, x == condition:
		return b.Or(condition, y)
	case y == b.False, y == condition:
		return b.And(condition, x)
	case x == b.False:
		return b.And(b.Not(condition), y)
	case y == b.True:
		return b.Or(b.Not(condition), x)
	}
	return b.node(Ite, 1, condition, x, y)
}

// Eq returns the truth of x = y.
func (b *Builder) Eq(x, y *Term) *Term { return b.Binary(Eq, x, y) }

// IsZero returns the truth of x = 0.
func (b *Builder) IsZero(x *Term) *Term { return b.Eq(x, b.Zero(x.Width)) }

// Ult returns the truth of x < y, as unsigned numbers.
func (b *Builder) Ult(x, y *Term) *Term { return b.Binary(Ult, x, y) }

// Ule returns the truth of x ≤ y, as unsigned numbers.
func (b *Builder) Ule(x, y *Term) *Term { return b.Not(b.Ult(y, x)) }

// Slt returns the truth of x < y, as signed numbers.
func (b *Builder) Slt(x, y *Term) *Term {
	if y.Is(0) {
		return b.Sign(x)
	}
	return b.Xor(b.Ult(x, y), b.Xor(b.Sign(x), b.Sign(y)))
}

// Less returns the truth of x < y.
func (b *Builder) Less(signed bool, x, y *Term) *Term {
	if signed {
		return b.Slt(x, y)
	}
	return b.Ult(x, y)
}

func (b *Builder) equal(x, y *Term) *Term {
	x, y = ordered(x, y)
	width := max(x.spelled(), y.spelled(), 1)
	switch {
	case x == y:
		return b.True
	case x.Width == 1:
		return b.Not(b.Xor(x, y))
	case y.Op == Const && x.Max < y.Max:
		return b.False
	case width < x.Width:
		return b.Eq(b.Resize(x, width), b.Resize(y, width))
	case y.Op == Const && x.Op == Ite && (x.Args[1].Op == Const || x.Args[2].Op == Const):
		return b.Ite(x.Args[0], b.Eq(x.Args[1], y), b.Eq(x.Args[2], y))
	case y.Op == Const && x.Op == Concat && x.Args[0].Op == Const:
		low, rest := x.Args[0], x.Width-x.Args[0].Width
		return b.And(b.Eq(low, b.Resize(y, low.Width)),
			b.Eq(b.Extract(x, low.Width, rest), b.Extract(y, low.Width, rest)))
	case !x.isSum() && !y.isSum():
		return b.node(Eq, 1, x, y)
	}
	return b.sumIsZero(b.Sub(x, y))
}

// sumIsZero gives one form to the equations that say the same of a difference, such as those of two addresses.
func (b *Builder) sumIsZero(sum *Term) *Term {
	rest, offset := b.SplitOffset(sum)
	switch {
	case rest == nil:
		return b.Bool(offset.Is(0))
	case rest.Max < b.Neg(offset).Max:
		return b.False
	case !rest.isSum():
		return b.Eq(rest, b.Neg(offset))
	case rest.Op != Sub:
		return b.node(Eq, 1, rest, b.Neg(offset))
	}
	x, y := rest.Args[0], rest.Args[1]
	switch {
	case x.Is(0):
		return b.Eq(y, offset)
	case offset.Is(0) && !x.isSum() && !y.isSum():
		return b.Eq(x, y)
	case x.ID > y.ID:
		return b.node(Eq, 1, b.Sub(y, x), offset)
	}
	return b.node(Eq, 1, rest, b.Neg(offset))
}

func (b *Builder) less(x, y *Term) *Term {
	width := max(x.spelled(), y.spelled(), 1)
	switch {
	case x == y, y.Is(0), x.Op == Const && y.Max != Unbounded && y.Max <= x.Max:
		return b.False
	case y.Op == Const && x.Max < y.Max:
		return b.True
	case x.Width == 1:
		return b.And(b.Not(x), y)
	case width < x.Width:
		return b.Ult(b.Resize(x, width), b.Resize(y, width))
	case x.Is(0):
		return b.Not(b.IsZero(y))
	case y.Is(1):
		return b.IsZero(x)
	}
	return b.node(Ult, 1, x, y)
}
