package classpath

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io/fs"
	"strings"
	"testing"
)

// The strings of imageOf, and the offsets of the compressors' names.
const (
	imageStrings  = "\x00m\x00a\x00B\x00class\x00zip\x00compact-cp\x00(L;)V\x00"
	zipName       = 13
	compactCPName = 17
)

// imageOf builds an image whose one resource is /m/a/B.class.
func imageOf(content []byte, packed bool) []byte {
	attributes := []byte{attrModule << 3, 1, attrParent << 3, 3, attrBase << 3, 5, attrExtension << 3, 7, attrSize << 3, byte(len(content))}
	if packed {
		attributes = append(attributes, attrPackedSize<<3, byte(len(content)))
	}
	attributes = append(attributes, attrEnd)
	const firstSlot = 0xFFFFFFFF
	header := []uint32{imageMagic, imageMajor << 16, 0, 1, 1, uint32(len(attributes)), uint32(len(imageStrings)), firstSlot, 0}
	return bytes.Join([][]byte{must(binary.Append(nil, binary.LittleEndian, header)), attributes, []byte(imageStrings), content}, nil)
}

func compressed(compressor uint32, size int, packed []byte) []byte {
	header := struct {
		magic        uint32
		packed, size uint64
		name, config uint32
		terminal     bool
	}{compressedMagic, uint64(len(packed)), uint64(size), compressor, 0, true}
	return append(must(binary.Append(nil, binary.LittleEndian, header)), packed...)
}

func zipped(content []byte) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	must(w.Write(content))
	check(w.Close())
	return compressed(zipName, len(content), packed.Bytes())
}

// A class file with a shared string, a long and a shared descriptor, before and after sharing.
const (
	classStart  = "\xCA\xFE\xBA\xBE\x00\x00\x00\x37\x00\x05"
	plainClass  = classStart + "\x01\x00\x05class" + "\x0512345678" + "\x01\x00\x08(La/B;)V" + "rest"
	sharedClass = classStart + "\x17\xA7" + "\x0512345678" + "\x19\xC0\x1C\xA5\xA3\x00\x00\x00\x05" + "rest"
)

func shared(class string) []byte { return compressed(compactCPName, len(plainClass), []byte(class)) }

func TestImageRead(t *testing.T) {
	stored := imageOf([]byte(plainClass), false)
	for _, tt := range []struct {
		rule  string
		image []byte
		fault string
	}{
		{"stored", stored, ""},
		{"zipped", imageOf(zipped([]byte(plainClass)), true), ""},
		{"with shared strings", imageOf(shared(sharedClass), true), ""},
		{"shared and zipped", imageOf(zipped(shared(sharedClass)), true), ""},
		{"not an image", []byte(plainClass), "not a module image"},
		{"cut in the index", stored[:40], "cut short"},
		{"cut in the resource", stored[:len(stored)-1], "past the end"},
		{"cut in the constants", imageOf(shared(sharedClass[:24]), true), "damaged"},
		{"too large", imageOf(compressed(zipName, MaxFileSize+1, nil), true), "limit"},
		{"packed by a stranger", imageOf(compressed(1, 1, nil), true), `unknown compressor "m"`},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			var got []byte
			image, err := newImage("modules", tt.image)
			if err == nil {
				got, err = image.Read("m", class)
			}
			if tt.fault == "" && string(got) != plainClass || tt.fault != "" && (err == nil || !strings.Contains(err.Error(), tt.fault)) {
				t.Errorf("Read = %q, %v; want the fault %q", got, err, tt.fault)
			}
		})
	}
}

func TestImageChecksTheNameBehindAHash(t *testing.T) {
	image := must(newImage("modules", imageOf(nil, false)))
	for _, absent := range [][2]string{{"n", class}, {"m", "a/C.class"}} {
		if _, err := image.Read(absent[0], absent[1]); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("Read(%q): %v", absent, err)
		}
	}
}

func FuzzImage(f *testing.F) {
	f.Add(imageOf([]byte(plainClass), false))
	f.Add(imageOf(shared(sharedClass), true))
	f.Add(imageOf(zipped(shared(sharedClass)), true))
	f.Fuzz(func(t *testing.T, data []byte) {
		image, err := newImage("", data)
		if err != nil {
			return
		}
		image.ModuleOf("a")
		for module, name := range image.All() {
			if content, _ := image.Read(module, name); len(content) > max(MaxFileSize, len(data)) {
				t.Errorf("/%s/%s has %d bytes", module, name, len(content))
			}
		}
	})
}
