package ir

import "strings"

// HasForm reports whether a function type has one of the forms, which are written as for intrinsicForms.
func (t *Type) HasForm(forms string) bool {
	for form := range strings.SplitSeq(forms, "|") {
		if _, ok := matchForm(form, t); ok {
			return true
		}
	}
	return false
}

// Forms returns the forms that the verifier allows the intrinsic, or "" if it does not check it.
func (i Intrinsic) Forms() string { return intrinsicForms(i) }
