package classpath

import (
	"cmp"
	"fmt"
	"io"

	"gojava/internal/zlib"
)

// maxDeflateRatio is how far deflate can expand its input: 258 bytes for every two bits.
const maxDeflateRatio = 1032

// inflate returns the size bytes that a stream claims to hold. As in java, what follows them is not looked at.
func inflate(z *zlib.Inflater, packed []byte, size uint64) ([]byte, error) {
	if size > uint64(len(packed))*maxDeflateRatio {
		return nil, fmt.Errorf("%d deflated bytes cannot hold %d", len(packed), size)
	}
	content := make([]byte, size)
	z.Reset()
	if progress, err := z.Inflate(packed, content); progress.Written < len(content) {
		return nil, fmt.Errorf("inflating: %w", cmp.Or(err, io.ErrUnexpectedEOF))
	}
	return content, nil
}
