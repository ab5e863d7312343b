package tollvm

import "strings"

// libraryFunctions are the C functions that LLVM knows by name, beside those that start with one of libraryPrefixes.
const libraryFunctions = " abs acos acosh aligned_alloc asin asinh atan atan2 atanh atof atoi atol atoll bcmp bcopy " +
	"bzero cabs calloc cbrt ceil copysign cos cosh erf exit exp exp10 exp2 expm1 fabs fdim ffs ffsll floor fls " +
	"flsll fmax fmin fmod fprintf fputc fputs free frexp fwrite hypot ilogb isascii isdigit labs ldexp llabs log " +
	"log10 log1p log2 logb malloc modf nan nearbyint nextafter nexttoward pow printf putchar puts realloc " +
	"remainder remquo rint round roundeven scalbln scalbn sin sincos sinh snprintf sprintf sqrt tan tanh tgamma " +
	"toascii trunc valloc wcslen "

var libraryPrefixes = [...]string{"mem", "stp", "str", "_Zd", "_Zn"}

// isLibraryName reports whether LLVM may take a function of this name for the C library's, whatever its body does.
func isLibraryName(name string) bool {
	name = strings.TrimSuffix(strings.TrimPrefix(name, "__"), "_finite")
	for _, prefix := range libraryPrefixes {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	for _, suffix := range [...]string{"", "f", "l"} {
		base, ok := strings.CutSuffix(name, suffix)
		if ok && strings.Contains(libraryFunctions, " "+base+" ") {
			return true
		}
	}
	return false
}
