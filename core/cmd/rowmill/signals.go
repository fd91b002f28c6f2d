package main

import (
	"os"
	"os/signal"
	"syscall"

	"rowmill/core/internal/table"
)

// handleSignals ends the program from a goroutine of its own, since the job may
// be blocked on a pipe.
func (a *app) handleSignals() {
	signal.Ignore(syscall.SIGPIPE) // the write fails instead
	signals := make(chan os.Signal, 1)
	a.signalled = make(chan os.Signal, 1)
	for _, ending := range endingSignals {
		if !signal.Ignored(ending) { // as under nohup
			signal.Notify(signals, ending)
			signal.Notify(a.signalled, ending)
		}
	}
	go func() {
		<-signals
		a.temps.sweepForGood()
		a.spools.sweepForGood()
		signal.Reset(endingSignals...) // a second one need not wait for the message
		a.failure(&table.Problem{Kind: table.Cancelled, Message: "interrupted before the end"})
		os.Exit(exitFailed)
	}()
}

var endingSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

// yieldToSignal does not return if a signal has come. Ctrl-C also ends the
// program that feeds standard input, and that end must not pass for the input's.
func (a *app) yieldToSignal() {
	probe := make(chan os.Signal, 1)
	signal.Notify(probe, syscall.SIGTERM)
	signal.Stop(probe) // waits until pending signals are in their channels
	if len(a.signalled) > 0 {
		select {}
	}
}
