package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"rowmill/core"
)

// progress is the bar on a terminal. A signal may clear it at any time.
type progress struct {
	mutex sync.Mutex
	bar   *progressbar.ProgressBar
	last  core.Progress
}

// track returns a Job's OnProgress, which is nil where no bar is wanted.
func (c *console) track(title string) func(core.Progress) {
	if c.quiet || !isTerminal(os.Stderr) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	const patience, longestTitle = 200 * time.Millisecond, 20
	if letters := []rune(strings.Map(visible, filepath.Base(title))); len(letters) > longestTitle {
		title = string(letters[:longestTitle-1]) + "…"
	} else {
		title = string(letters)
	}
	start := time.Now()
	return func(now core.Progress) {
		if time.Since(start) > patience {
			c.show(title, now)
		}
	}
}

func (p *progress) show(title string, now core.Progress) {
	if now.Phase != p.last.Phase || now.Total != p.last.Total || now.Done < p.last.Done {
		p.clearProgress()
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.last = now
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(cmp.Or(now.Total, -1),
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription(now.Phase+" "+title),
			progressbar.OptionShowBytes(now.Phase != "finishing"),
			progressbar.OptionSetWidth(15),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionSetSpinnerChangeInterval(0), // or it draws from a goroutine
			progressbar.OptionUseANSICodes(true),
		)
	}
	if now.Total == 0 || now.Done < now.Total { // a full bar would end its line
		_ = p.bar.Set64(now.Done)
	}
}

func (p *progress) clearProgress() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
