package expr

import (
	"crypto/md5"
	"encoding/hex"
)

type md5Sum = [md5.Size]byte

// sumMD5Portable stores the MD5 of each message in sums, which is as long.
func sumMD5Portable(sums []md5Sum, messages [][]byte) {
	for i, message := range messages {
		sums[i] = md5.Sum(message)
	}
}

func appendHexPortable(dst []byte, sums []md5Sum) []byte {
	for i := range sums {
		dst = hex.AppendEncode(dst, sums[i][:])
	}
	return dst
}
