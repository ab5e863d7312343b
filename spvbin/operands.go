package spvbin

// Walk splits words into the operands that i lists, and calls visit with each:
// the halves of a pair, an enumerant's parameters, and the operands of the
// opcode in OpSpecConstantOp come on their own. caseWords is the length of a
// literal in OpSwitch, and is otherwise unused. The operands of an extended
// instruction come as IDs; [Set.Inst] knows better.
//
// Walk returns the words that are left over, and false if an operand is cut
// short, is missing or has an enumerant that the grammar lacks.
func (i *Info) Walk(words []uint32, caseWords int, visit func(kind Kind, words []uint32)) ([]uint32, bool) {
	return walkOperands(i.Operands, words, max(caseWords, 1), visit)
}

func walkOperands(operands []Operand, words []uint32, caseWords int, visit func(Kind, []uint32)) ([]uint32, bool) {
	for _, operand := range operands {
		if operand.Count == One && len(words) == 0 {
			return nil, false
		}
		for more := len(words) > 0; more; more = operand.Count == Many && len(words) > 0 {
			var ok bool
			words, ok = walkOperand(operand.Kind, words, caseWords, visit)
			if !ok {
				return words, false
			}
		}
	}
	return words, true
}

func walkOperand(kind Kind, words []uint32, caseWords int, visit func(Kind, []uint32)) ([]uint32, bool) {
	length, second := 1, Kind(0)
	switch kind {
	case KindLiteralString:
		length = stringWords(words)
	case KindLiteralContextDependentNumber:
		length = len(words)
	case KindPairLiteralIntegerIDRef:
		kind, length, second = KindLiteralInteger, caseWords, KindIDRef
	case KindPairIDRefLiteralInteger:
		kind, second = KindIDRef, KindLiteralInteger
	case KindPairIDRefIDRef:
		kind, second = KindIDRef, KindIDRef
	}
	if length == 0 || length > len(words) || second != 0 && length == len(words) {
		return words, false
	}
	visit(kind, words[:length])
	value, rest := words[0], words[length:]
	category := kind.Category()
	switch {
	case second != 0:
		visit(second, rest[:1])
		return rest[1:], true
	case kind == KindLiteralSpecConstantOpInteger:
		inner := Op(value).Info()
		if value > 0xffff || inner == nil || !inner.HasType() || Op(value) == OpSpecConstantOp {
			return rest, false
		}
		return walkOperands(inner.Operands[2:], rest, caseWords, visit)
	case category == CategoryValueEnum || category == CategoryBitEnum:
		return walkParameters(kind, value, rest, visit)
	}
	return rest, true
}

func walkParameters(kind Kind, value uint32, words []uint32, visit func(Kind, []uint32)) (_ []uint32, ok bool) {
	for enumerant := range kind.Enumerants(value) {
		if enumerant == nil {
			return words, false
		}
		words, ok = walkOperands(enumerant.Operands, words, 1, visit)
		if !ok {
			return words, false
		}
	}
	return words, true
}
