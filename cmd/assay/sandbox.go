package main

import (
	"errors"
	"time"

	"github.com/assay/assay/scoring/sandbox"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/jobs"
)

// sandboxFlags says how a server runs tests, for the teams that have turned that on.
type sandboxFlags struct {
	RunWorkers       uint8         `env:"ASSAY_RUN_WORKERS"       default:"1"     help:"Suites that are run at once. With 0, no team can run tests."`
	RunTimeout       time.Duration `env:"ASSAY_RUN_TIMEOUT"       default:"15m"   help:"Longest time for running a suite, reruns included."`
	Budget           time.Duration `env:"ASSAY_BUDGET"            default:"30m"   help:"Longest time for a submission's mutants. Past it, the result is a random sample."`
	RunMemory        byteSize      `env:"ASSAY_RUN_MEMORY"        default:"4GB"   help:"Most memory for a run."`
	RunProcesses     uint16        `env:"ASSAY_RUN_PROCESSES"     default:"2048"  help:"Most processes and threads for a run."`
	RunDisk          byteSize      `env:"ASSAY_RUN_DISK"          default:"10GB"  help:"Most disk for a run, with its files and dependencies."`
	Toolchain        []string      `env:"ASSAY_TOOLCHAIN"         placeholder:"DIR"   type:"existingdir" help:"A further folder that tests may read, with its bin on their PATH."`
	RegistrySettings string        `env:"ASSAY_REGISTRY_SETTINGS" placeholder:"DIR"   type:"existingdir" help:"A folder with any of go.env, npmrc, pip.conf, cargo.toml and settings.xml."`
	RegistryAllow    []string      `env:"ASSAY_REGISTRY_ALLOW"    placeholder:"PLACE" help:"What fetching may reach besides public hosts: a host or a range of addresses."`
}

// AfterApply is called by kong.
func (f *sandboxFlags) AfterApply() error {
	if f.RunTimeout <= 0 || f.Budget <= 0 || f.RunProcesses == 0 {
		return errors.New("--run-timeout, --budget and --run-processes must be above zero")
	}
	return nil
}

func (f *sandboxFlags) running() jobs.Running {
	limits := sandbox.DefaultLimits()
	limits.Time, limits.Memory, limits.Processes, limits.Disk = f.RunTimeout, int64(f.RunMemory), int(f.RunProcesses), int64(f.RunDisk)
	return jobs.Running{Workers: int(f.RunWorkers), Budget: f.Budget, Config: sandbox.Config{
		Limits: limits, Toolchains: f.Toolchain,
		Registries: sandbox.Registries{Settings: f.RegistrySettings, Reach: source.Fetcher{Allow: f.RegistryAllow}},
	}}
}
