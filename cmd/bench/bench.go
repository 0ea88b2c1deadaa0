package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/throwdown-games/throwdown/cmd/bench/internal/alone"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/drive"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/peers"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/proc"
	"github.com/throwdown-games/throwdown/cmd/bench/internal/versus"
)

type workload struct {
	Name string
	Run  func(context.Context, versus.Options) ([]versus.Row, error)
}

func bench(ctx context.Context, args []string) error {
	chosen, options, err := plan(args)
	if err != nil {
		return err
	}
	for _, name := range []string{"GOGC", "GOMEMLIMIT", "GOMAXPROCS", "GODEBUG", "NODE_OPTIONS"} {
		if value := os.Getenv(name); value != "" {
			defer fmt.Printf("Not the defaults: every program ran with %s=%q.\n", name, value)
		}
	}
	if err := prepare(ctx, options.Contenders); err != nil {
		return err
	}
	var table []versus.Row
	var failures error
	for _, w := range chosen {
		fmt.Fprintf(os.Stderr, "Running %s\n", w.Name)
		rows, err := w.Run(ctx, options)
		printLines(os.Stderr, rows, options.Contenders)
		table, failures = append(table, rows...), errors.Join(failures, err)
		if ctx.Err() != nil {
			break
		}
	}
	printTable(os.Stdout, table, options.Contenders)
	return failures
}

func plan(args []string) ([]workload, versus.Options, error) {
	o := versus.Options{Progress: os.Stderr}
	workloadName := func(w workload) string { return w.Name }
	serverName := func(c versus.Contender) string { return c.Name }
	flags := newFlags("bench [flags]\n       bench load URL [flags]")
	only := flags.String("only", names(workloads(), workloadName), "the workloads to run")
	servers := flags.String("servers", names(contenders(), serverName), "the servers to compare in games, crowd and idle")
	flags.Float64Var(&o.Scale, "scale", 1, "shrinks every count: above 0 and at most 1")
	flags.DurationVar(&o.Duration, "duration", 0, "the measured time of each run (default: the workload's own)")
	flags.IntVar(&o.Repeats, "repeats", 3, "how many times games and crowd run each server alone")
	flags.StringVar(&o.Profiles, "profile", "", "a `folder` for Throwdown's CPU and heap profiles: games, crowd and idle get an extra run for them")
	if err := parse(flags, args); err != nil {
		return nil, o, err
	}
	if valid := o.Scale > 0 && o.Scale <= 1 && o.Duration >= 0 && o.Repeats >= 0; !valid {
		return nil, o, errors.New("-scale must be above 0 and at most 1, and -duration and -repeats cannot be negative")
	}
	chosen, onlyErr := pick("-only", *only, workloads(), workloadName)
	var serversErr error
	o.Contenders, serversErr = pick("-servers", *servers, contenders(), serverName)
	o.Partial = len(o.Contenders) < len(contenders())
	return chosen, o, errors.Join(onlyErr, serversErr)
}

// prepare installs the servers while every core is still free for it, and then pins the load.
func prepare(ctx context.Context, contenders []versus.Contender) error {
	if err := proc.Supported(); err != nil {
		return err
	}
	for _, c := range contenders {
		fmt.Fprintf(os.Stderr, "Installing %s\n", c.Name)
		if err := proc.Install(ctx, c.Spec); err != nil {
			return err
		}
	}
	return proc.PinLoad(ctx)
}

func contenders() []versus.Contender {
	all := []versus.Contender{
		{Spec: proc.Throwdown(), Driver: drive.Throwdown{}, Games: true, Crowd: true, Idle: true},
		{Spec: proc.Floor(), Driver: drive.Floor{}, Games: true, Crowd: true, Idle: true},
	}
	for _, peer := range peers.All {
		all = append(all, versus.Contender(peer))
	}
	return all
}

func workloads() []workload {
	var all []workload
	for _, w := range versus.Workloads {
		all = append(all, workload(w))
	}
	for _, w := range alone.Workloads {
		all = append(all, workload{w.Name, func(ctx context.Context, o versus.Options) ([]versus.Row, error) {
			rows, err := w.Run(ctx, o.Scale, o.Duration, o.Profiles)
			return inOurColumn(rows), err
		}})
	}
	return all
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
	unknown := func(word string) bool {
		return !slices.ContainsFunc(all, func(item T) bool { return name(item) == word })
	}
	if len(wanted) == 0 || slices.ContainsFunc(wanted, unknown) {
		return nil, fmt.Errorf("%s %q: choose from %s", flag, typed, names(all, name))
	}
	return slices.DeleteFunc(all, func(item T) bool { return !slices.Contains(wanted, name(item)) }), nil
}
