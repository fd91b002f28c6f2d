package expr

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"

	"github.com/twmb/murmur3"
)

func hashFunctions() []definition {
	definitions := []definition{
		{names: "stringToBytes string2bytes", params: "text", summary: "The text's UTF-8. Null and other types fail.",
			example: "stringToBytes('é')", result: "0xc3a9", gives: kindBytes, operation: operation{onNull: nullFails, unary: stringToBytes, vector: stringToBytesLane}},
		{names: "base64Encode base64", params: "bytes", summary: "URL-safe Base64 without padding. Text fails.",
			example: "base64Encode(stringToBytes('a?>b'))", result: "YT8-Yg", gives: kindText, operation: passingNull(base64Encode)},
		{names: "base64Decode", params: "text", summary: "The bytes of URL-safe Base64, with or without padding.",
			example: "base64Decode('YT8-Yg==')", result: "0x613f3e62", gives: kindBytes, operation: passingNull(base64Decode)},
		{names: "md5", params: "data", summary: "The MD5 of bytes or text, as 32 hex digits. Null fails, as in all hashes.",
			example: "md5('abc')", result: "900150983cd24fb0d6963f7d28e17f72", gives: kindText, bind: bindMD5},
		{names: "murmur3_32", params: "data", summary: "The 32-bit MurmurHash3, as an int.", example: "murmur3_32('hello')", result: "613153351",
			gives: kindInt, operation: hashing(func(_ *machine, data []byte) value { return wholeOf(kindInt, int64(int32(murmur3.Sum32(data)))) })},
		{names: "murmur3_64 murmur3_128", params: "data", summary: "The first half of the 128-bit MurmurHash3, as a long.",
			example: "murmur3_64('hello')", result: "-3758069500696749310",
			gives: kindLong, operation: hashing(func(_ *machine, data []byte) value { return wholeOf(kindLong, int64(murmur3.Sum64(data))) })},
		{names: "murmurHash3", params: "data", summary: "The 128-bit MurmurHash3, as 32 hex digits.",
			example: "murmurHash3('hello')", result: "029bbd41b3a7d8cb191dae486a901e5b", gives: kindText, operation: hashing(murmurHex)},
	}
	for i := range definitions {
		definitions[i].takesText = everyArgument
	}
	return definitions
}

func stringToBytes(m *machine, v value) value {
	if v.kind != kindText {
		return m.fail(v, notText)
	}
	v.kind = kindBytes
	return v
}

func base64Encode(m *machine, args []value) value {
	if args[0].kind != kindBytes {
		return m.fail(args[0], "is not bytes")
	}
	return m.made(kindText, base64.RawURLEncoding.AppendEncode(m.text, m.bytes(args[0])))
}

func base64Decode(m *machine, args []value) value {
	if args[0].kind == kindText {
		text, encoding := m.bytes(args[0]), base64.RawURLEncoding
		if bytes.HasSuffix(text, []byte("=")) {
			encoding = base64.URLEncoding
		}
		// Go passes over line breaks, and Java does not.
		if grown, err := encoding.AppendDecode(m.text, text); err == nil && !bytes.ContainsAny(text, "\r\n") {
			return m.made(kindBytes, grown)
		}
	}
	return m.fail(args[0], "is not URL-safe Base64")
}

const notData = "is neither bytes nor text"

func hashing(hash func(m *machine, data []byte) value) operation {
	return strictUnary(func(m *machine, v value) value {
		if !v.is(kindText | kindBytes) {
			return m.fail(v, notData)
		}
		return hash(m, m.bytes(v))
	})
}

func murmurHex(m *machine, data []byte) value {
	var sum [16]byte
	first, second := murmur3.Sum128(data)
	binary.LittleEndian.PutUint64(sum[:], first)
	binary.LittleEndian.PutUint64(sum[8:], second)
	return m.made(kindText, hex.AppendEncode(m.text, sum[:]))
}

// bindMD5 hashes a strip's rows together, since several can share a vector.
func bindMD5(k call) *mistake {
	var messages [][]byte
	var sums []md5Sum
	// The rows that are hashed get a place for their digits first.
	k.operation = hashing(func(*machine, []byte) value { return value{kind: kindText} })
	k.vector = func(m *machine, s *step, rows int) {
		const digits = 2 * uint32(len(md5Sum{}))
		messages = messages[:0]
		at := uint32(len(m.text))
		for row, v := range s.args[0].out[:rows] {
			if !v.is(kindText|kindBytes) || len(s.args) > 1 {
				s.out[row] = s.eval(m, row)
				if s.out[row].is(kindFault) {
					continue
				}
			}
			messages = append(messages, m.bytes(v))
			s.out[row], at = spanOf(kindText, 0, at, at+digits), at+digits
		}
		sums = resize(sums, len(messages))
		sumMD5(sums, messages)
		m.text = appendHex(m.text, sums)
	}
	return nil
}
