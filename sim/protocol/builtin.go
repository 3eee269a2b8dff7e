package protocol

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"example.org/settle/sim/input"
)

//go:embed builtin/*.toml
var builtinFiles embed.FS

// BuiltinNames lists the built-in protocols.
func BuiltinNames() []string {
	entries, _ := builtinFiles.ReadDir("builtin") // embedded, so it cannot fail
	var list []string
	for _, entry := range entries {
		list = append(list, strings.TrimSuffix(entry.Name(), ".toml"))
	}
	slices.Sort(list)
	return list
}

// BuiltinText returns the rule file of a built-in protocol, or "" if there is none of that name.
func BuiltinText(name string) string {
	text, _ := builtinFiles.ReadFile("builtin/" + name + ".toml")
	return string(text)
}

// Builtin returns a built-in protocol.
func Builtin(name string) (*Protocol, error) {
	text := BuiltinText(name)
	if text == "" {
		return nil, fmt.Errorf("unknown protocol %q%s", name, input.Suggest(name, BuiltinNames()))
	}
	return Parse(name+".toml", text)
}
