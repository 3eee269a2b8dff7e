package store

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Version is the version of the stored format that this package writes, and the latest that it reads.
const Version = 1

const (
	planPrefix = "plan-"
	workPrefix = "work-"
	latestFile = "latest.json"
)

// body is the content of one kind of file.
type body interface {
	latest | Plan | work | graphs
	validate() error
}

func digest(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// encode wraps a body in its version and checksum.
func encode[T body](content T) ([]byte, error) {
	text, err := json.Marshal(content)
	if err != nil {
		return nil, fmt.Errorf("cannot store the results: %w", err)
	}
	return fmt.Appendf(nil, `{"version":%d,"sha256":"%s","body":%s}`+"\n", Version, digest(text), text), nil
}

// decode checks a file's version and checksum, and returns its body.
func decode[T body](path string, text []byte) (content T, err error) {
	var file struct {
		Version int             `json:"version"`
		SHA256  string          `json:"sha256"`
		Body    json.RawMessage `json:"body"`
	}
	err = json.Unmarshal(text, &file)
	switch {
	case file.Version > Version: // whatever else has changed
		return content, &VersionError{path, file.Version}
	case err != nil:
	case file.Version < 1:
		err = errors.New("it has no version")
	case file.SHA256 != digest(file.Body):
		err = errors.New("its checksum does not match")
	default:
		if err = json.Unmarshal(file.Body, &content); err == nil {
			err = content.validate()
		}
	}
	if err != nil {
		return content, &DamagedError{path, err}
	}
	return content, nil
}

func readFile[T body](path string) (content T, err error) {
	var text []byte
	err = retry(func() (err error) {
		text, err = os.ReadFile(path)
		return err
	})
	if err != nil {
		return content, fmt.Errorf("cannot read the stored results: %w", err)
	}
	return decode[T](path, text)
}

// writeFile replaces a file atomically, by writing a temporary file and renaming it.
func writeFile[T body](path string, content T) error {
	text, err := encode(content)
	if err != nil {
		return err
	}
	temporary := path + "." + rand.Text() + ".tmp"
	if err = writeSynced(temporary, text); err == nil {
		err = retry(func() error { return os.Rename(temporary, path) })
	}
	if err != nil {
		os.Remove(temporary)
		return fmt.Errorf("cannot store the results: %w; "+
			"what was stored before is intact, and the same command will go on from there", err)
	}
	return nil
}

func writeSynced(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if _, err = file.Write(text); err == nil {
		err = file.Sync() // NFS may report a full disk only now
	}
	return cmp.Or(err, file.Close())
}

// retry repeats an operation for about a quarter of a second, in case it clashed with another process. A read fails
// on NFS if the file is replaced meanwhile, and on Windows a file cannot be replaced while it is read.
func retry(do func() error) error {
	err := do()
	const longest = 200 * time.Millisecond
	for pause := time.Millisecond; err != nil && !errors.Is(err, fs.ErrNotExist) && pause < longest; pause *= 2 {
		time.Sleep(pause)
		err = do()
	}
	return err
}
