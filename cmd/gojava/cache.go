package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"gojava/internal/cache"
)

const (
	cacheSetting    = "cache"
	cacheDirSetting = "cache-dir"
)

func newCacheCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cache",
		Short: "Show or clear the cache that makes programs start sooner",
		Long: "Shows where the start-up cache is, whether it is in use, and how much it holds.\n\n" +
			"GOJAVA_CACHE=off turns the cache off, and GOJAVA_CACHE_DIR moves it. In the config file they are\n" +
			"cache and cache-dir.",
		Args: cobra.NoArgs,
		RunE: showCache,
	}
	cmd.AddCommand(&cobra.Command{Use: "clear", Short: "Remove all that the start-up cache holds", Args: cobra.NoArgs, RunE: clearCache})
	return cmd
}

// cacheFolder returns the folder that has the cache, or "" if there is none, and whether the cache is on.
func (s settings) cacheFolder() (folder string, isOn bool, err error) {
	switch value := s.path(cacheSetting); value {
	case "", "on":
		isOn = true
	case "off":
	default:
		if isOn, err = strconv.ParseBool(value); err != nil {
			return "", false, fmt.Errorf("the setting %s is %q, which is neither on nor off", cacheSetting, value)
		}
	}
	if s.path(cacheDirSetting) == "" {
		return cache.DefaultFolder(), isOn, nil
	}
	folder, _ = filepath.Abs(s.path(cacheDirSetting)) // A relative folder is nowhere if the current one is gone.
	return folder, isOn, nil
}

func findCache(cmd *cobra.Command) (store *cache.Store, isOn bool, err error) {
	settings, err := loadSettings(cmd)
	if err != nil {
		return nil, false, err
	}
	folder, isOn, err := settings.cacheFolder()
	if err == nil && folder == "" {
		err = errors.New("there is no cache folder: set HOME, XDG_CACHE_HOME or GOJAVA_CACHE_DIR")
	}
	return cache.At(folder), isOn, err
}

func showCache(cmd *cobra.Command, _ []string) error {
	store, isOn, err := findCache(cmd)
	if err != nil {
		return err
	}
	state := "on"
	entries, err := store.Entries()
	switch trouble := store.Check(); {
	case !isOn:
		state = "off"
	case trouble != nil && !errors.Is(trouble, fs.ErrNotExist):
		state = "not used, as " + trouble.Error()
	case err != nil:
		return err
	}
	var size int64
	count := map[cache.Kind]int{}
	for _, e := range entries {
		size += e.Size
		count[e.Kind]++
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Folder:   %s\nState:    %s\nBoots:    %d\nPrograms: %d\nSize:     %.1f MiB of at most %d MiB\n",
		printable(store.Folder), state, count[cache.Boot], count[cache.Program], float64(size)/(1<<20), cache.MaxBytes>>20)
	return err
}

// printable quotes a path that has control characters.
func printable(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(path)
	}
	return path
}

func clearCache(cmd *cobra.Command, _ []string) error {
	store, _, err := findCache(cmd)
	if err != nil {
		return err
	}
	return store.Clear()
}
