package opencl

import (
	"fmt"
	"testing"

	"github.com/llspv/llspv/internal/irfile"
)

func TestOnlyABuiltinsSignatureMakesABuiltin(t *testing.T) {
	for declaration, want := range map[string]string{
		"float @_Z4stepff(float, float)":                                     "step",
		"<4 x float> @_Z4stepfDv4_f(float, <4 x float>)":                     "step",
		"<2 x i32> @_Z3maxDv2_jS_(<2 x i32>, <2 x i32>)":                     "max unsigned",
		"i32 @_Z8atom_minPU3AS1Vjj(ptr addrspace(1), i32)":                   "atomic_min unsigned",
		"i64 @_Z20__spirv_ocl_u_mul_hill(i64, i64)":                          "mul_hi unsigned",
		"<2 x i8> @_Z22convert_uchar2_sat_rteDv2_f(<2 x float>)":             "convert_uchar2_sat_rte",
		"<2 x float> @_Z6sincosDv2_fPU3AS4S_(<2 x float>, ptr addrspace(4))": "sincos",

		"void @_Z4stepP5State(ptr)":                               "",
		"float @_Z4stepf(float)":                                  "",
		"i32 @_Z4stepii(i32, i32)":                                "",
		"void @_Z4stepff(float, float)":                           "",
		"float @_Z4stepff(double, double)":                        "",
		"float @_Z4stepfd(float, double)":                         "",
		"float @_Z4stepff(float, float, ...)":                     "",
		"<2 x float> @_Z3minDv2_fDv4_f(<2 x float>, <4 x float>)": "",
		"i64 @_Z11convert_intf(float)":                            "",
		"float @_Z3sinS_(float)":                                  "",
		"float @_Z99sinf(float)":                                  "",
	} {
		m, err := irfile.Read(t.Context(), fmt.Append(nil, "declare ", declaration))
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		b, ok := Lookup(m.Funcs[0])
		if ok {
			got = b.Name
			if b.SignMatters && b.Params[0].IsUnsigned() {
				got += " unsigned"
			}
		}
		if got != want {
			t.Errorf("%s is %q, want %q", declaration, got, want)
		}
	}
}
