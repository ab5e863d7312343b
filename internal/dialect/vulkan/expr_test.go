package vulkan

import (
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/limit"
)

func TestExprsReadBack(t *testing.T) {
	for _, text := range []string{
		"8", "id3=4", "id0=1,id1=2,1", "IMul(id3=4,8)", "Select(id1=1:1,2,3)", "UConvert(id2=255:8)",
		"Select(ULessThan(id0=1,4):1,SNegate(id0=1),4294967295)",
	} {
		list, ok := ParseExprs(text)
		if !ok || FormatExprs(list) != text {
			t.Errorf("%s: read %v, as %s", text, ok, FormatExprs(list))
		}
	}
}

func TestBadExprsAreRefused(t *testing.T) {
	deep := strings.Repeat("Not(", limit.Nesting) + "1" + strings.Repeat(")", limit.Nesting)
	for _, text := range []string{
		"", "1,", "-1", "4294967296", "256:8", "1:7", "x3=4", "id3=", "IMul(1)", "IMul(1,2", "IMul(1,2))", "FAdd(1,2)",
		"IAdd(1,2:16)", "Select(1,2,3)", "IEqual(1,2)", "UConvert(1)", deep,
	} {
		_, ok := ParseExprs(text)
		if ok {
			t.Errorf("%.40s was read", text)
		}
	}
}
