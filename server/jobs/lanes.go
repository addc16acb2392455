package jobs

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/server/jobs/queue"
	"github.com/assay/assay/store"
)

// Trade is a sort of work that a process may take. Any other word, such as "none", adds nothing.
type Trade string

// The trades.
const (
	Read   Trade = "read"
	Run    Trade = "run"
	Models Trade = "models"
)

// Each sort of slowness has a queue of its own, so that no slow host, suite or model holds up an upload.
const (
	readQueue = "read"
	gitQueue  = "git"
	// keyQueue has the fetches whose worker could not open their credential. Servers take them, whatever else they take.
	keyQueue     = "private_git"
	rescoreQueue = "rescore"
	runQueue     = "run"
	// improveQueue is one for all models, since its slots are sandboxes.
	improveQueue = "improve"
	// obligationsQueue takes the work for models that is no one reviewer's.
	obligationsQueue   = "obligations"
	obligationsWorkers = 4
)

func reviewerQueue(model string) string { return "review_" + modelKey(model) }

func improveNeeds(model string) string { return improveQueue + ":" + modelKey(model) }

func modelKey(name string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.ToLower(name))))
}

// rescoreNeeds keeps the job from a worker of another version, as there may be during an upgrade.
func rescoreNeeds() string { return fmt.Sprintf("%s+formula%d", rescoreQueue, scoring.Formula) }

func (c Config) takes(trade Trade) bool { return len(c.Take) == 0 || slices.Contains(c.Take, trade) }

func (c Config) lanes(server bool) (all []queue.Lane) {
	plain := func(needs string, slots int) { all = append(all, queue.Lane{Offers: []string{needs}, Slots: slots}) }
	// A service manager signals every process of a worker, so from then on a sound test may seem to have crashed.
	sandboxed := func(offers []string) {
		all = append(all, queue.Lane{Offers: offers, Slots: c.Running.Workers, Sandboxed: true, Abrupt: true})
	}
	if server {
		plain(keyQueue, c.Workers)
	}
	if c.takes(Read) {
		plain(readQueue, c.Workers)
		plain(gitQueue, c.Workers)
		// One at a time leaves the other turns to those who are waiting.
		all = append(all, queue.Lane{Offers: []string{rescoreNeeds()}, Slots: 1, Abrupt: true})
	}
	var improvements []string
	tools := c.Running.toolchains()
	if c.takes(Models) && len(c.Models.Models) > 0 {
		plain(obligationsQueue, obligationsWorkers)
		for _, model := range c.Models.Models {
			plain(reviewerQueue(model.Name), model.Concurrency)
			improvements = append(improvements, combinations(improveNeeds(model.Name), tools)...)
		}
	}
	if c.takes(Run) && c.Running.Workers > 0 {
		sandboxed(combinations(runQueue, tools))
		if improvements != nil {
			sandboxed(improvements)
		}
	}
	return all
}

// ability says what a job needs, as in "a worker that ...".
func ability(job store.Job) string {
	name, tools := splitNeeds(job.Needs)
	var having string
	if len(tools) > 0 {
		having = " and has " + english.WordSeries(tools, "and")
	}
	switch {
	case job.Reviewer != "":
		return fmt.Sprintf("has the model %q", job.Reviewer)
	case job.Model != "":
		return fmt.Sprintf("runs tests in a sandbox%s, with the model %q", having, job.Model)
	case name == obligationsQueue:
		return "has a model"
	case name == runQueue:
		return "runs tests in a sandbox" + having
	case name == rescoreQueue:
		return "reads suites by this version's formula"
	case name == keyQueue:
		return "can open git credentials, as a server can"
	case name == readQueue || name == gitQueue:
		return "reads suites"
	}
	return "takes " + name + " jobs" + having
}
