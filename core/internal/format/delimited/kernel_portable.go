//go:build !(goexperiment.simd && (wasm || amd64))

package delimited

func classify(dst []mark, src []byte, a alphabet) { classifyPortable(dst, src, a) }

func swap(dst cursor, out int, src cursor, from, to int, old, flip byte) {
	swapPortable(dst, out, src, from, to, old, flip)
}

func plainlyValid(data []byte, from, to int) (valid, rare bool) {
	_, rare = screenPortable(data, from, to)
	return false, rare
}

func screen(data []byte, from, to int) (high, rare bool) { return screenPortable(data, from, to) }
