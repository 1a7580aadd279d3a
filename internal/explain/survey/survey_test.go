package survey

import (
	"slices"
	"testing"

	et "gojava/internal/explain/explaintest"
	"gojava/internal/explain/search"
)

func open(t *testing.T, classPath string, files ...et.File) *Survey {
	t.Helper()
	path, err := search.New(et.Layout(t, classPath, files...))
	if err != nil {
		t.Fatal(err)
	}
	return New(path)
}

func TestHoldingPutsALibraryBeforeItsBundle(t *testing.T) {
	wanted := et.Empty(t, "org/acme/json/Mapper")
	s := open(t, "app.jar", et.Jar(t, "app.jar", wanted),
		et.Jar(t, "bundle.jar", wanted, et.Empty(t, "tool/A"), et.Empty(t, "tool/B")),
		et.Jar(t, "json.jar", wanted),
		et.Jar(t, "misplaced.jar", et.File{Name: wanted.Name, Data: et.Empty(t, "Other").Data}))
	var got []string
	for _, place := range s.Holding(wanted.Name) {
		got = append(got, place.Real)
	}
	if want := []string{search.RealPath("json.jar"), search.RealPath("bundle.jar")}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestClassesInTheWrongPlace(t *testing.T) {
	s := open(t, "app.jar", et.Jar(t, "app.jar", et.Empty(t, "shop/Basket").Under("classes"), et.Empty(t, "old/Basket"), et.Empty(t, "shop/Prices")))
	if got := s.Namesakes(s.path, "shop.Basket"); len(got) != 2 {
		t.Errorf("the namesakes are %v", got)
	}
	if got := s.Buried(s.path, "shop.Basket"); len(got) != 1 || got[0].Name != "classes/shop/Basket.class" {
		t.Errorf("the buried files are %v", got)
	}
	if got, _ := s.NearName(s.path, "shop.Price"); got != "shop.Prices" {
		t.Errorf("the near name is %q", got)
	}
}

func TestLikeliestEntry(t *testing.T) {
	for _, tt := range []struct{ rule, entry, want string }{
		{"another version", "lib/json-1.0.jar", "lib/json-2.17.3.jar"},
		{"a misspelling", "lib/loging.jar", "lib/logging.jar"},
		{"nothing alike", "lib/database.jar", ""},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			s := open(t, tt.entry, et.Jar(t, "lib/json-2.17.3.jar"), et.Jar(t, "lib/logging.jar"))
			if got := s.Likeliest(s.path.Places[len(s.path.Places)-1]); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}
