package bench

import (
	"context"
	"strings"
	"testing"
	"time"

	"example.org/settle/bench/internal/listing"
)

// sweepOf reads "model name=values...".
func sweepOf(tb testing.TB, text string) Sweep {
	tb.Helper()
	name, params, _ := strings.Cut(text, " ")
	model, err := Load(name)
	if err != nil {
		tb.Fatal(err)
	}
	return Sweep{Model: model, Params: params}
}

func TestParseCount(t *testing.T) {
	for text, want := range map[string]uint64{"1e6": 1e6, "1_000": 1000, "2.5e3": 2500, "18446744073709551615": 1<<64 - 1} {
		if got, err := ParseCount(text, 1, 1<<64-1); got != want || err != nil {
			t.Errorf("ParseCount(%q) = %d, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "0", "-1", "1.5", "1e-3", "18446744073709551616", "1e999999999", "1,000", "NaN"} {
		if got, err := ParseCount(text, 1, 1<<64-1); err == nil {
			t.Errorf("ParseCount(%q) = %d", text, got)
		}
	}
}

func TestParsePrecision(t *testing.T) {
	for text, want := range map[string]float64{"0.1%": 0.001, "0.001": 0.001, "5 %": 0.05, "0": 0, "1": 0, "100%": 0,
		"-1%": 0, "%": 0} {
		if got, err := ParsePrecision(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("ParsePrecision(%q) = %v, %v", text, got, err)
		}
	}
}

// fuzzed gives a reader a moment, and fails if it ends in anything but success or a refusal.
func fuzzed(t *testing.T, read func(context.Context) error) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if err := read(ctx); err != nil && !IsRefusal(err) && ctx.Err() == nil {
		t.Errorf("not a refusal: %v", err)
	}
}

func FuzzSweep(f *testing.F) {
	for _, seed := range []string{"n=5..13 k=1..n-1:2", "n=5,7 daemon=central,distributed start=home faults=1",
		"n=1..1e3:x3", "k=min(1,2"} {
		f.Add(seed)
	}
	sweeps := []Sweep{sweepOf(f, "kmutex-uni"), sweepOf(f, "coin")}
	f.Fuzz(func(t *testing.T, params string) {
		for _, sweep := range sweeps {
			sweep.Params = params
			fuzzed(t, func(ctx context.Context) error {
				_, err := listing.Of(ctx, sweep.Study(1))
				return err
			})
		}
	})
}

func FuzzClaimTable(f *testing.F) {
	for _, seed := range []string{"n,mean\n2,1.5\n", "title\nhands;n;variance;note\n3;2;0,75;x\n",
		"n,claimed\n3,9/4\n4,inf\n5,\n"} {
		f.Add(seed)
	}
	sweep := sweepOf(f, "janken")
	f.Fuzz(func(t *testing.T, table string) {
		fuzzed(t, func(ctx context.Context) error {
			return Runner{}.Validate(ctx, Claim{Sweep: sweep, Table: table}.Study(1))
		})
	})
}

func FuzzSchedule(f *testing.F) {
	for _, seed := range []string{"0=1+1=0 0:copy", "1:flip=1,2:1=0", "0=1/1"} {
		f.Add(seed)
	}
	sweep := sweepOf(f, "herman n=3 start=full daemon=distributed")
	f.Fuzz(func(t *testing.T, schedule string) {
		fuzzed(t, func(ctx context.Context) error {
			_, err := Runner{}.Replay(ctx, sweep, schedule)
			return err
		})
	})
}

func FuzzStudy(f *testing.F) {
	f.Add(smallStudy)
	f.Add("claim = [{name = 'a', model = 'herman', params = 'n=3'}]\nstyle.columns = 2\nprecision = '1%'")
	f.Fuzz(func(t *testing.T, text string) {
		fuzzed(t, func(ctx context.Context) error {
			study, err := ParseStudy("testdata/none/study.toml", text)
			if err != nil {
				return err
			}
			return Runner{}.Validate(ctx, study)
		})
	})
}
