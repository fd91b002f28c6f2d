//go:build !(goexperiment.simd && wasm)

package expr

func sumMD5(sums []md5Sum, messages [][]byte) { sumMD5Portable(sums, messages) }

func appendHex(dst []byte, sums []md5Sum) []byte { return appendHexPortable(dst, sums) }
