package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/report"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/versus"
)

// settings are what the flags ask for.
type settings struct {
	versus.Options
	workloads []workload
	chart     string
}

func bench(ctx context.Context, args []string) error {
	s, err := plan(args)
	if err != nil {
		return err
	}
	for _, name := range []string{"GOGC", "GOMEMLIMIT", "GOMAXPROCS", "GODEBUG", "NODE_OPTIONS"} {
		if value := os.Getenv(name); value != "" {
			defer fmt.Printf("Not the defaults: every program ran with %s=%q.\n", name, value)
		}
	}
	if err := proc.Supported(); err != nil {
		return err
	}
	failures := s.install(ctx)
	if err := proc.PinLoad(ctx, s.Cores); err != nil {
		return errors.Join(failures, err)
	}
	var all report.Report
	began := time.Now()
	for _, w := range s.workloads {
		fmt.Fprintf(os.Stderr, "\nRunning %s, %.0f s in\n", w.Name, time.Since(began).Seconds())
		part, err := w.Run(ctx, s.Options)
		part.WriteRuns(os.Stderr)
		if len(s.workloads) > 1 {
			part.WriteTable(os.Stderr)
		}
		all.Add(part)
		failures = errors.Join(failures, err)
		if ctx.Err() != nil {
			break
		}
	}
	fmt.Fprintf(os.Stderr, "\nDone after %.0f s\n", time.Since(began).Seconds())
	all.WriteTable(os.Stdout)
	if s.chart != "" {
		failures = errors.Join(failures, os.WriteFile(s.chart, all.Chart(), 0o644)) //nolint:gosec // it is for publishing
	}
	return failures
}

func plan(args []string) (settings, error) {
	s := settings{Options: versus.Options{Progress: os.Stderr}}
	workloadName := func(w workload) string { return w.Name }
	serverName := func(c drive.Contender) string { return c.Name }
	flags := newFlags("bench [flags]\n       bench load URL [flags]")
	only := flags.String("only", tableWorkloads, "the workloads to run, of "+names(workloads(), workloadName))
	servers := flags.String("servers", names(contenders(false, false), serverName), "the servers to compare")
	baseline := flags.String("baseline", "", "a `commit` whose Throwdown runs as one more server")
	plain := flags.Bool("json", false, "take Throwdown's patches as JSON, not by the compact subprotocol")
	flags.BoolVar(&s.Short, "short", false, "measure once and briefly, with the full numbers of players")
	flags.Float64Var(&s.Scale, "scale", 1, "shrinks every count: above 0 and at most 1")
	flags.DurationVar(&s.Duration, "duration", 0, "the measured time of each run (default: the workload's own)")
	flags.IntVar(&s.Repeats, "repeats", 0, "how many times each server runs each game (default: 3, or 1 with -short)")
	flags.BoolVar(&s.Together, "together", false, "run the servers at once, to compare their CPU on a busy machine")
	flags.IntVar(&s.Cores, "cores", 1, "the cores of each server; the load shares one if there is none to spare")
	flags.StringVar(&s.Profiles, "profile", "", "a `folder` for Throwdown's CPU, heap, allocs, mutex and block profiles; taking them spoils its figures")
	flags.StringVar(&s.chart, "chart", "", "a `file` in which to draw the ratios and their targets, as SVG")
	if err := parse(flags, args); err != nil {
		return s, err
	}
	if valid := s.Scale > 0 && s.Scale <= 1 && s.Cores > 0 && s.Duration >= 0 && s.Repeats >= 0; !valid {
		return s, errors.New("-scale must be above 0 and at most 1, -cores at least 1, and -duration and -repeats cannot be negative")
	}
	if s.Repeats == 0 {
		s.Repeats = map[bool]int{false: 3, true: 1}[s.Short]
	}
	var onlyErr, serversErr error
	s.workloads, onlyErr = pick("-only", *only, workloads(), workloadName)
	s.Contenders, serversErr = pick("-servers", *servers, contenders(*plain, s.Short), serverName)
	s.Partial = len(s.Contenders) < len(contenders(*plain, s.Short))
	if commit := strings.TrimSpace(*baseline); commit != "" {
		earlier := contenders(*plain, s.Short)[0]
		earlier.Spec = proc.Baseline(versus.Baseline, commit)
		earlier.Workloads = slices.DeleteFunc(earlier.Workloads, func(name string) bool { return name == "snake" || name == "plain" })
		s.Contenders = append(s.Contenders, earlier)
	}
	return s, errors.Join(onlyErr, serversErr)
}

// install builds the servers while every core is still free for it. One that fails is left out of the runs.
func (s *settings) install(ctx context.Context) (failures error) {
	var installed []drive.Contender
	for _, c := range s.Contenders {
		var err error
		for _, w := range s.workloads {
			if slices.Contains(c.Workloads, w.Name) && err == nil {
				err = proc.Install(ctx, versus.SpecFor(c, w.Name))
			}
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			failures, s.Partial = errors.Join(failures, err), true
			continue
		}
		installed = append(installed, c)
	}
	s.Contenders = installed
	return errors.Join(failures, proc.Install(ctx, proc.Throwdown()))
}

func names[T any](all []T, name func(T) string) string {
	var list []string
	for _, item := range all {
		list = append(list, name(item))
	}
	return strings.Join(list, ",")
}

// pick returns the items that a flag's comma-separated list names, in their usual order.
func pick[T any](flag, typed string, all []T, name func(T) string) ([]T, error) {
	wanted := strings.Fields(strings.ReplaceAll(strings.ToLower(typed), ",", " "))
	for i, word := range wanted {
		wanted[i] = cmp.Or(otherNames[word], word)
	}
	unknown := func(word string) bool {
		return !slices.ContainsFunc(all, func(item T) bool { return name(item) == word })
	}
	if len(wanted) == 0 || slices.ContainsFunc(wanted, unknown) {
		return nil, fmt.Errorf("%s %q: choose from %s", flag, typed, names(all, name))
	}
	return slices.DeleteFunc(all, func(item T) bool { return !slices.Contains(wanted, name(item)) }), nil
}
