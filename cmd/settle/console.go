package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

const (
	barSteps = 1_000_000
	// barDelay keeps quick stages from flashing a bar.
	barDelay = 300 * time.Millisecond
)

// console is standard error: messages and, on a terminal, a bar for the stage in progress.
type console struct {
	out        io.Writer
	isTerminal bool

	stage string
	bars  *mpb.Progress
	bar   *mpb.Bar
}

func newConsole(out io.Writer) *console {
	file, isFile := out.(*os.File)
	return &console{out: out, isTerminal: isFile && term.IsTerminal(int(file.Fd()))}
}

// asFlags turns the names that the library's messages use into those of the command line.
var asFlags = strings.NewReplacer(
	"Sweep.From", "--from", "Sweep.Trials", "--trials", "Sweep.MaxSteps", "--max-steps", "Sweep.MaxStates", "--max-states",
	"Sweep.Observe", "--observe", "Sweep.At", "--at",
	"Claim.Formula", "--formula", "Claim.Table", "--table", "Claim.Of", "--of",
	"Runner.Out", "--out", "Runner.Shard", "--shard", "Runner.MaxTime", "--max-time",
	"Runner.Run", "settle run", "Runner.Solve", "settle exact", "Runner.Search", "settle search",
	"Runner.Counterexample for", "settle trace --counterexample",
	"bench.BuiltinStudy", "settle study --print",
)

func (c *console) say(message string) {
	c.clear()
	fmt.Fprintln(c.out, "settle:", asFlags.Replace(message))
}

func (c *console) progress(stage string, share float64) {
	if stage != c.stage {
		c.clear()
		shown := make(chan any)
		time.AfterFunc(barDelay, func() { close(shown) })
		c.stage, c.bars = stage, mpb.New(mpb.WithOutput(c.out), mpb.WithWidth(40), mpb.WithRenderDelay(shown))
		// The total is never reached, so that the bar stays until it is cleared.
		c.bar = c.bars.AddBar(barSteps+1,
			mpb.PrependDecorators(decor.Name(stage)),
			mpb.AppendDecorators(decor.Percentage(decor.WC{W: 5}), decor.Any(timeLeft(time.Now()))))
	}
	c.bar.SetCurrent(int64(share * barSteps))
}

func timeLeft(began time.Time) decor.DecorFunc {
	return func(s decor.Statistics) string {
		spent := time.Since(began)
		if s.Current == 0 {
			return fmt.Sprintf("  %v so far", spent.Round(time.Second))
		}
		left := time.Duration(float64(spent) * float64(s.Total-s.Current) / float64(s.Current))
		return fmt.Sprintf("  %v left", left.Round(time.Second))
	}
}

// clear takes the bar off the screen.
func (c *console) clear() {
	if c.bars != nil {
		c.bar.Abort(true)
		c.bars.Wait()
		c.stage, c.bars, c.bar = "", nil, nil
	}
}
