//go:build linux && (amd64 || arm64)

package logical_test

import (
	"math"
	"math/bits"
	"slices"
)

func sum(words []uint32) (total uint32) {
	for _, word := range words {
		total += word
	}
	return total
}

func collatzModel(i uint32, out, in []uint32, _ [][]uint32) {
	for _, n := range []uint32{in[i], in[i&^7|(i+1)%8]} {
		for ; n > 1; out[i]++ {
			n = []uint32{n / 2, 3*n + 1}[n%2]
		}
	}
}

func flowModel(i uint32, out, in []uint32, _ [][]uint32) {
	n := in[i]
	if n%6 == 3 && n&8 != 0 {
		out[i] = 77
		return
	}
	out[i] = []uint32{11, 10, 1100, 1100, 1000, 1100}[n%6]
	for a := uint32(1); a < 9; a++ {
		for b := uint32(0); b < a && (n+b)%7 != 0; b++ {
			if (n^(a*b))%11 == 3 {
				out[i] += a*16 + b
				return
			}
			n += 3 * (1 - b&1)
		}
	}
	out[i] += n
}

func recordsModel(i uint32, out, in []uint32, others [][]uint32) {
	const a, b, weight = 1, 4, 7
	n, record := in[i], others[0][8*i:][:8]
	pair := [2][]uint32{slices.Clone(record), record}
	pair[n&1][b+n%3] += 5
	record[a+n%3] += pair[0][b+n%3]
	out[i] = []uint32{record[a+2], record[0]}[n>>1&1]
	record[weight] = math.Float32bits(2)
	record[b+2-n%3]++
}

func constantsModel(i uint32, out, in []uint32, others [][]uint32) {
	n, settings := in[i], others[0]
	out[i] = settings[0] + settings[2]*3 + settings[4+4*(n%3)]*(2+i%3) + settings[13]*[]uint32{2, 3, 5, 7,
		11}[n%5] + 1000 + 5
}

func choicesModel(i uint32, out, in []uint32, others [][]uint32) {
	old := others[2][i]
	others[1][i], others[2][i] = old, old+2*in[i]
	[][]uint32{others[0], out}[in[i]&1][i] = old + 2*in[i]
}

func mathModel(i uint32, out, in []uint32, _ [][]uint32) {
	n := in[i] % 32
	x := float64(n)
	r := x + 16 + x + x + 2 + math.Floor(x/4) + x + 1 + min(x, 1) + math.Abs(3-x) + math.Pow(-2, float64(n%4)) + x
	out[i] = uint32(r)*256 + uint32(bits.OnesCount32(n)+bits.Len32(n+1)-1) + max(n, 9) + bits.Reverse32(n)>>27
	out[i] += uint32((3-int32(n))%int32(i+2) + 32)
}

func wavesModel(i uint32, out, in []uint32, _ [][]uint32) {
	n, wave := in[i], in[i&^3:][:4]
	var largest uint32
	for _, other := range wave {
		if n&other&1 != 0 {
			largest = max(largest, other)
		}
		if other%3 == 0 {
			out[i] += 1000
		}
	}
	out[i] += sum(wave) + wave[2] + largest + i%4
}

func breaksModel(i uint32, out, in []uint32, _ [][]uint32) {
	for _, other := range in[i&^3:][:4] {
		if other%3 == in[i]%3 {
			out[i] += other
		}
	}
}

func fillsModel(i uint32, out, in []uint32, _ [][]uint32) {
	n, seeds := in[i], []uint32{3, 1, 4, 1}
	row := append(slices.Repeat([]uint32{0x01010101}, int(n%40)), make([]uint32, 40-n%40)...)
	seeds[n%4] += n
	if n%6 == 1 {
		copy(row[8:], seeds)
	}
	for _, word := range row {
		out[i] = out[i]*3 + word
	}
}

func texelsModel(i uint32, out, in []uint32, others [][]uint32) {
	slices.Reverse(others[0][4*i:][:4])
	others[2][i] = []uint32{others[2][i] - others[1][2*i+1], -others[1][2*i]}[in[i]&1]
	counter := others[4]
	if i%4 == 0 {
		others[3][counter[0]] = 9
		counter[0]++
	}
	out[i] = others[1][2*i+1]
}

func texturesModel(i uint32, out, in []uint32, others [][]uint32) {
	for lane := range uint32(4) {
		across, own := others[0][4*(i%4*4+i/4)+lane], others[0][4*i+lane]
		others[2][4*i+lane] = math.Float32bits(math.Float32frombits(across) + math.Float32frombits(own))
	}
	slices.Reverse(others[3][2*i:][:2])
	out[0] += in[i] + imageSide*imageSide + threads
}

func tablesModel(i uint32, out, in []uint32, others [][]uint32) {
	out[i] = others[0][in[i]%3*4+in[i]%2] + others[0][6]*in[i&^7]
}

func truth(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

func quadsModel(i uint32, _, in []uint32, others [][]uint32) {
	lane, wave := int(i%4), in[i&^3:][:4]
	var before, ballot, or, xor int32
	productBefore, product, aroundProduct, and := int32(1), int32(1), int32(1), int32(-1)
	var around []int32
	var wrapped []uint32
	for k, word := range wave {
		n := int32(word)
		if k < lane {
			before, productBefore = before+n, productBefore*n
		}
		product, aroundProduct, and, or, xor = product*n, aroundProduct*(n-50), and&n, or|n, xor^n
		ballot, around, wrapped = ballot|truth(n > 50)<<k, append(around, n-50), append(wrapped, word-50)
	}
	least, most := slices.Min(around), slices.Max(around)
	for k, n := range []int32{
		int32(wave[lane^1]), int32(wave[lane^2]), int32(wave[lane^3]),
		before, productBefore, int32(bits.OnesCount32(uint32(ballot) & (1<<lane - 1))), before - 50*int32(lane),
		product, and, or, xor,
		least, most, int32(slices.Min(wrapped)), int32(slices.Max(wrapped)),
		least, most, int32(sum(wrapped)), aroundProduct,
		ballot, truth(most > 40), truth(least > -40),
		truth(least == most), 1, truth(lane == 0), 1,
	} {
		others[0][26*int(i)+k] = uint32(n)
	}
}

func matricesModel(i uint32, out, in []uint32, _ [][]uint32) {
	n := in[i]
	a, b := [2][3]uint32{{1, 2, 3}, {4, 5, n}}, [4][2]uint32{{n, 1}, {2, 3}, {5, 7}, {11, 13}}
	row := a[i%2]
	out[i] = row[n%3] + 100*(row[0]+2*row[1]+3*row[2]) + 100000*(b[i%4][0]*a[0][n%3]+b[i%4][1]*a[1][n%3])
}

func gathersModel(i uint32, _, _ []uint32, others [][]uint32) {
	x, y, each := int(i%4), int(i/4), others[4][20*i:]
	edge := func(n int) int { return min(max(n, 0), imageSide-1) }
	texel := func(x, y int) []uint32 { return others[0][16*edge(y)+4*edge(x):][:4] }
	compared := func(x, y int) uint32 {
		return math.Float32bits(float32(truth(math.Float32frombits(others[2][16*edge(y)+edge(x)]) > 0.5)))
	}
	for k, step := range [4][2]int{{0, 1}, {1, 1}, {1, 0}, {0, 0}} {
		each[k], each[4+k], each[8+k] = texel(x+step[0], y+step[1])[0], texel(x+step[0]-1, y+step[1])[2],
			compared(x+step[0], y+step[1])
	}
	copy(each[12:], texel(x, y+1))
	copy(each[16:], texel(x/2+1, y/2+2))
	each[16] = compared(x, y)
}
