package config

import (
	"os"
	"path/filepath"
	"slices"
)

// BootClassPath returns JDK 8's sun.boot.class.path.
func (c *Config) BootClassPath() []string {
	path := c.BootPath
	if path == nil {
		path = c.JDK.BootPath()
	}
	return slices.Concat(c.BootPrepend, path, c.BootAppend)
}

// ExtensionDirs returns the folders of java.ext.dirs.
func (c *Config) ExtensionDirs() []string {
	if c.ExtDirs != nil {
		return c.ExtDirs
	}
	return c.JDK.ExtDirs()
}

// ExtensionPath returns the extension loader's class path: every entry of every extension folder.
func (c *Config) ExtensionPath() (path []string) {
	for _, dir := range c.ExtensionDirs() {
		entries, _ := os.ReadDir(dir) // A folder that is missing is skipped.
		for _, entry := range entries {
			if entry.Name() != "meta-index" {
				path = append(path, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return path
}
