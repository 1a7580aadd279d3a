package accounts

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFindAccount(t *testing.T) {
	file := filepath.Join(t.TempDir(), "accounts")
	if err := os.WriteFile(file, []byte("#old:x:7:\n+\nbad:x:y:\nstaff:x:7:a,b\nalias:x:7:\nme:x:8:8::/home/me:/bin/sh\nhigh:x:4294967294:"), 0o600); err != nil {
		t.Fatal(err)
	}
	for id, want := range map[int]Account{7: {"staff", 7, ""}, 8: {"me", 8, "/home/me"}, -2: {"high", -2, ""}, 0: {ID: -1}} {
		if got, err := Database(file).find(func(a Account) bool { return a.ID == id }); got != want || err != nil {
			t.Errorf("account %d = %+v, %v; want %+v", id, got, err, want)
		}
	}
}
