package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/assay/assay/server/jobs"
)

func parseWorker(t *testing.T, args ...string) (worker workerCommand) {
	t.Helper()
	if _, err := kong.Must(&worker, limitDefaults()).Parse(args); err != nil {
		t.Fatal(err)
	}
	return worker
}

func TestTheComposeFileHasAWorkerForImprovementsWhenItHasAModel(t *testing.T) {
	t.Parallel()
	var compose struct {
		Services map[string]struct {
			Command     []string          `yaml:"command"`
			Environment map[string]string `yaml:"environment"`
		} `yaml:"services"`
	}
	file, err := os.ReadFile("../../docs/compose.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if err := yaml.Unmarshal(file, &compose); err != nil {
		t.Fatal(err)
	}
	runner := compose.Services["runner"]
	for hasModel, want := range map[bool][]jobs.Trade{false: {jobs.Run}, true: {jobs.Run, jobs.Models}} {
		args := slices.Clone(runner.Command[1:])
		for i := range args {
			args[i] = os.Expand(args[i], func(name string) string {
				return map[bool]string{true: strings.TrimPrefix(name, "ASSAY_MODEL:+")}[hasModel]
			})
		}
		if diff := cmp.Diff(want, parseWorker(t, args...).Take); diff != "" {
			t.Error(diff)
		}
	}
	if key := runner.Environment["OPENAI_API_KEY"]; key != "${OPENAI_API_KEY:-}" {
		t.Errorf("its key is %q", key)
	}
}

func TestARunAndItsMutantsEachHaveATimeLimit(t *testing.T) {
	t.Parallel()
	for flags, want := range map[string][2]time.Duration{
		"":                 {15 * time.Minute, 30 * time.Minute},
		"--run-timeout=1h": {time.Hour, 30 * time.Minute},
		"--budget=1h":      {15 * time.Minute, time.Hour},
	} {
		worker := parseWorker(t, strings.Fields(flags)...)
		running := worker.Sandbox.running()
		if got := [2]time.Duration{running.Limits.Time, running.Budget}; got != want {
			t.Errorf("%q gave %v, want %v", flags, got, want)
		}
	}
}
